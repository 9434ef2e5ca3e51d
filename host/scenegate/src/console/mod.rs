//! The operator's console, and the routes that only the operator's token opens.

mod api;
mod door;
mod limits;
mod live;
mod question;

use std::sync::Arc;

use axum::Router;
use axum::body::Body;
use axum::extract::State;
use axum::http::StatusCode;
use axum::response::Response;
use axum::routing::{get, post};
use scenegate_bridge::http::{HttpError, Received, json_response};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tokio::sync::OnceCell;

use crate::gateway::{Approver, Gateway};
use door::Door;
pub use door::LINK_LIFETIME;
pub use question::{answer_remotely, describe};

const MAX_BODY_BYTES: usize = 16 << 10;

type Reply = Result<Response, HttpError>;

struct Operator {
    gateway: Arc<Gateway>,
    /// No port is open until someone asks for a link.
    door: OnceCell<Arc<Door>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Answer {
    id: String,
    approve: bool,
    by: Approver,
}

/// Served under `/v1/operator`, behind the operator's token.
pub fn operator_routes(gateway: Arc<Gateway>) -> Router {
    Router::new()
        .route("/approvals", get(waiting).post(answer))
        .route("/console", post(link))
        .with_state(Arc::new(Operator { gateway, door: OnceCell::new() }))
}

async fn waiting(State(operator): State<Arc<Operator>>) -> Reply {
    reply(json!({"waiting": operator.gateway.approvals.waiting()}))
}

async fn answer(State(operator): State<Arc<Operator>>, body: Body) -> Reply {
    let Answer { id, approve, by } = read(body).await?;
    operator.gateway.approvals.answer(&id, approve, by).map_err(bad_request)?;
    reply(json!({"id": id, "approved": approve}))
}

async fn link(State(operator): State<Arc<Operator>>) -> Reply {
    let door = operator.door.get_or_try_init(|| Door::open(api::routes(operator.gateway.clone()))).await;
    let unopened =
        |error| HttpError::new(StatusCode::INTERNAL_SERVER_ERROR, format!("The console has no port: {error}."));
    reply(json!({"url": door.map_err(unopened)?.link()}))
}

async fn read<T: DeserializeOwned>(body: Body) -> Result<T, HttpError> {
    Received::read(body, MAX_BODY_BYTES).await?.parse()
}

fn reply(value: Value) -> Reply {
    Ok(json_response(value.to_string()))
}

fn bad_request(error: impl Into<anyhow::Error>) -> HttpError {
    HttpError::new(StatusCode::BAD_REQUEST, format!("{:#}", error.into()))
}
