//! The stock add-on's local bridge, for scripts written against it. Unlike the original, it passes the gate.

use std::sync::Arc;

use axum::Router;
use axum::extract::{self, State};
use axum::http::{Method, StatusCode};
use axum::response::Response;
use axum::routing::any;
use scenegate_bridge::http::{HttpError, Received, json_response};
use scenegate_gate::Caller;
use scenegate_gateway::{Gateway, Identity, Request};
use scenegate_system::Secret;
use serde::Deserialize;
use serde_json::{Value, json};

const TOKEN_HEADER: &str = "X-OpenClaw-Token";

struct LocalBridge {
    gateway: Arc<Gateway>,
    token: Secret,
    port: u16,
}

pub fn router(gateway: Arc<Gateway>, token: Secret, port: u16) -> Router {
    // One handler, because the original's paths ignore case and most take any method.
    super::guarded(Router::new().route("/{route}", any(answer)).with_state(Arc::new(LocalBridge {
        gateway,
        token,
        port,
    })))
}

async fn answer(State(bridge): State<Arc<LocalBridge>>, request: extract::Request) -> Result<Response, HttpError> {
    let (head, body) = request.into_parts();
    let has_token = head.headers.get(TOKEN_HEADER).is_some_and(|given| bridge.token.matches(given.as_bytes()));
    let (status, message) = match (head.uri.path().to_ascii_lowercase().as_str(), head.method) {
        (_, Method::OPTIONS) => (StatusCode::METHOD_NOT_ALLOWED, "Wrong method."),
        _ if !has_token => (StatusCode::UNAUTHORIZED, "Send the text of unity-mcp-bridge.token as X-OpenClaw-Token."),
        ("/tool", Method::POST) => {
            let fields = Received::read(body, bridge.gateway.rules().policy.limits.body_bytes()).await?.parse()?;
            return Ok(json_response(
                bridge.gateway.clone().execute(to_request(fields)?, None).await.into_json().to_string(),
            ));
        }
        ("/tool", _) => (StatusCode::METHOD_NOT_ALLOWED, "Wrong method."),
        ("/tools", _) => return Ok(json_response(bridge.tools().await.to_string())),
        ("/status", _) => return Ok(json_response(bridge.status().to_string())),
        ("/poll", _) => return Ok(json_response("{}")),
        _ => (StatusCode::NOT_FOUND, "There is no such route."),
    };
    Err(HttpError::new(status, message).after_draining(body).await)
}

/// Its body is that of `/v1/execute`, with `arguments` for `parameters`.
fn to_request(mut fields: scenegate_gate::Object) -> Result<Request, HttpError> {
    if !fields.contains_key("parameters") {
        let arguments = fields.remove("arguments").unwrap_or_default();
        fields.insert("parameters".into(), arguments);
    }
    Request::deserialize(Value::Object(fields))
        .map(|request| Request { caller: Caller::LocalBridge, ..request })
        .map_err(|error| HttpError::new(StatusCode::BAD_REQUEST, format!("The body cannot be read: {error}.")))
}

impl LocalBridge {
    async fn tools(&self) -> Value {
        let tools = self.gateway.tools(None, &Identity::default()).await.tools;
        let tools =
            Vec::from_iter(tools.iter().map(|tool| json!({"name": tool.name, "description": tool.description})));
        json!({"count": tools.len(), "tools": tools})
    }

    /// The original lives inside its one Editor. Without exactly one, those keys are null.
    fn status(&self) -> Value {
        let status = self.gateway.bridge().status();
        let editor = match status.sessions.as_slice() {
            [only] => Some(only),
            _ => None,
        };
        json!({
            "running": true,
            "port": self.port,
            "unity_version": editor.map(|editor| &editor.version),
            "project": editor.map(|editor| &editor.project),
            "mode": editor.map(|editor| if editor.is_playing == Some(true) { "play" } else { "edit" }),
        })
    }
}
