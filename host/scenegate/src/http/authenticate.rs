//! Checks the token of each request.

use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::{StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use scenegate_bridge::http::{HttpError, json_response};
use scenegate_gate::{Code, Digest};
use scenegate_gateway::{Gateway, Identity};
use scenegate_system::Secret;
use serde_json::json;

/// Takes the home's own token or a named one, and leaves the caller's [`Identity`] on the request.
pub async fn callers_only(
    State((gateway, own)): State<(Arc<Gateway>, Secret)>,
    mut request: Request,
    next: Next,
) -> Response {
    let agent = match bearer(&request) {
        Some(given) if own.matches(given.as_bytes()) => None,
        Some("") | None => {
            return unauthorized(request, "The request's token is missing or empty. ", "caller.token").await;
        }
        Some(given) => match gateway.tokens().holder(Digest::of(given.as_bytes())) {
            Ok(Some(agent)) => Some(agent),
            Ok(None) => return unauthorized(request, "The token is not known. ", "caller.token").await,
            Err(failure) => {
                let HttpError(status, error) = HttpError::new(StatusCode::UNAUTHORIZED, failure.to_string())
                    .after_draining(request.into_body())
                    .await;
                return (status, json_response(json!({"error": error, "code": Code::Refused}).to_string()))
                    .into_response();
            }
        },
    };
    request.extensions_mut().insert(Identity { agent, profile: None });
    next.run(request).await
}

pub async fn operators_only(State(token): State<Secret>, request: Request, next: Next) -> Response {
    match bearer(&request) {
        Some(given) if token.matches(given.as_bytes()) => next.run(request).await,
        _ => unauthorized(request, "", "operator.token").await,
    }
}

fn bearer(request: &Request) -> Option<&str> {
    let (scheme, token) = request.headers().get(header::AUTHORIZATION)?.to_str().ok()?.split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then(|| token.trim())
}

async fn unauthorized(request: Request, why: &str, file: &str) -> Response {
    let message = format!("{why}Send the text of {file}, in SCENEGATE_HOME, as `Authorization: Bearer <token>`.");
    HttpError::new(StatusCode::UNAUTHORIZED, message).after_draining(request.into_body()).await.into_response()
}
