//! The caller's side of the gateway: `/v1/*` and `/mcp`.

mod authenticate;
mod history;
pub mod local_bridge;
mod operator;
pub mod outside_callers;

use std::convert::Infallible;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::body::Body;
use axum::extract::rejection::QueryRejection;
use axum::extract::{Extension, Query, State};
use axum::http::{HeaderMap, StatusCode, header};
use axum::middleware;
use axum::response::{IntoResponse, Response};
use axum::routing::{any_service, get, post};
use futures_util::{FutureExt, stream};
use scenegate_bridge::http::{HttpError, Received, STREAM_TYPE, json_response, local_programs_only};
use scenegate_gate::Progress;
use scenegate_gateway::{Gateway, Identity, Request};
use scenegate_system::Secret;
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::sync::watch;

use crate::mcp;
pub use operator::Operator;

const PROGRESS_INTERVAL: Duration = Duration::from_millis(50);

pub fn router(operator: Operator, caller_token: Secret, operator_token: Secret) -> Router {
    let gateway = operator.gateway.clone();
    let bridge = scenegate_bridge::routes(gateway.bridge().clone());
    let authenticated = middleware::from_fn_with_state((gateway.clone(), caller_token), authenticate::callers_only);
    let operators_only = middleware::from_fn_with_state(operator_token, authenticate::operators_only);
    let operator = operator::routes(operator).fallback(no_such_route).layer(operators_only);
    let routes = Router::new()
        .route("/v1/execute", post(execute).route_layer(authenticated.clone()))
        .route("/v1/status", get(status).route_layer(authenticated.clone()))
        .route("/v1/tools", get(tools).route_layer(authenticated.clone()))
        .route("/mcp", any_service(mcp::http_service(gateway.clone())).layer(authenticated));
    guarded(routes.with_state(gateway).merge(bridge).nest("/v1/operator", operator))
}

/// What holds on every port.
fn guarded(routes: Router) -> Router {
    routes
        .method_not_allowed_fallback(|body| {
            HttpError::new(StatusCode::METHOD_NOT_ALLOWED, "Wrong method.").after_draining(body)
        })
        .fallback(no_such_route)
        .layer(middleware::from_fn(local_programs_only))
}

async fn no_such_route(body: Body) -> HttpError {
    HttpError::new(StatusCode::NOT_FOUND, "There is no such route.").after_draining(body).await
}

async fn execute(
    State(gateway): State<Arc<Gateway>>,
    Extension(identity): Extension<Identity>,
    headers: HeaderMap,
    body: Body,
) -> Result<Response, HttpError> {
    let request: Request = Received::read(body, gateway.rules().policy.limits.body_bytes()).await?.parse()?;
    let request = Request { agent: identity.agent, ..request };
    if headers.get(header::ACCEPT).is_some_and(|accepted| accepted == STREAM_TYPE) {
        return Ok(([(header::CONTENT_TYPE, STREAM_TYPE)], streamed(gateway, request)).into_response());
    }
    Ok(json_response(gateway.execute(request, None).await.into_json().to_string()))
}

/// Lines of `{"progress"}`, then one `{"reply"}`.
fn streamed(gateway: Arc<Gateway>, request: Request) -> Body {
    let (sender, progress) = watch::channel(Progress::default());
    let reply = gateway.execute(request, Some(sender)).boxed();
    Body::from_stream(stream::unfold(Some((reply, progress)), async |state| {
        let (mut reply, mut progress) = state?;
        let next_progress = async {
            tokio::time::sleep(PROGRESS_INTERVAL).await;
            progress.changed().await
        };
        let (line, state) = tokio::select! {
            reply = &mut reply => (Value::from_iter([("reply", reply.into_json())]), None),
            Ok(()) = next_progress => {
                let line = json!({"progress": *progress.borrow_and_update()});
                (line, Some((reply, progress)))
            }
        };
        Some((Ok::<_, Infallible>(format!("{line}\n")), state))
    }))
}

async fn status(State(gateway): State<Arc<Gateway>>) -> Response {
    json_response(json!(gateway.status()).to_string())
}

#[derive(Deserialize)]
struct ToolsQuery {
    project: Option<PathBuf>,
    profile: Option<String>,
}

async fn tools(
    State(gateway): State<Arc<Gateway>>,
    Extension(identity): Extension<Identity>,
    query: Result<Query<ToolsQuery>, QueryRejection>,
) -> Result<Response, HttpError> {
    let Query(ToolsQuery { project, profile }) = query?;
    Ok(json_response(json!(gateway.tools(project.as_deref(), &Identity { profile, ..identity }).await).to_string()))
}
