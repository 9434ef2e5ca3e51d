//! `/v1/operator/*`: what only the operator's token opens.

use std::sync::Arc;

use axum::Router;
use axum::body::Body;
use axum::extract::State;
use axum::http::StatusCode;
use axum::routing::{get, post};
use scenegate_bridge::http::HttpError;
use scenegate_gate::Approver;
use scenegate_gateway::Gateway;
use scenegate_home::HostKind;
use serde::Deserialize;
use serde_json::json;
use tokio::sync::{OnceCell, watch};

use crate::client::{StopReason, Stopping, Waiting};
use crate::console::{ConsolePort, Reply, answer_call, read, reply, revoke_standing};

pub struct Operator {
    pub gateway: Arc<Gateway>,
    pub host: HostKind,
    /// Gets the reason when the operator asks the gateway to stop.
    pub stop: watch::Sender<Option<StopReason>>,
    /// Closes when the gateway's ports must.
    pub closing: watch::Receiver<()>,
    /// No port is open until someone asks for a link.
    pub console: OnceCell<Arc<ConsolePort>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Answer {
    id: String,
    approve: bool,
    by: Approver,
    /// For an approval that is to stand.
    minutes: Option<u32>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Revocation {
    id: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Stop {
    reason: StopReason,
}

pub fn routes(operator: Operator) -> Router {
    let history = super::history::routes(operator.gateway.clone());
    Router::new()
        .route("/approvals", get(waiting).post(answer))
        .route("/approvals/revoke", post(revoke))
        .route("/console", post(link))
        .route("/stop", post(stop))
        .with_state(Arc::new(operator))
        .merge(history)
}

async fn waiting(State(operator): State<Arc<Operator>>) -> Reply {
    let approvals = operator.gateway.approvals();
    reply(json!(Waiting { waiting: approvals.waiting(), standing: approvals.standing() }))
}

async fn answer(State(operator): State<Arc<Operator>>, body: Body) -> Reply {
    let Answer { id, approve, by, minutes } = read(body).await?;
    answer_call(&operator.gateway, &id, approve, minutes, by)
}

async fn revoke(State(operator): State<Arc<Operator>>, body: Body) -> Reply {
    let Revocation { id } = read(body).await?;
    revoke_standing(&operator.gateway, &id, Approver::Terminal)
}

async fn link(State(operator): State<Arc<Operator>>) -> Reply {
    let open = || ConsolePort::open(operator.gateway.clone(), operator.closing.clone());
    let unopened =
        |error| HttpError::new(StatusCode::INTERNAL_SERVER_ERROR, format!("The console has no port: {error}."));
    reply(json!({"url": operator.console.get_or_try_init(open).await.map_err(unopened)?.link()}))
}

async fn stop(State(operator): State<Arc<Operator>>, body: Body) -> Reply {
    let Stop { reason } = read(body).await?;
    if reason == StopReason::MakeWay && operator.host == HostKind::Serve {
        return Err(HttpError::new(StatusCode::BAD_REQUEST, "A `scenegate serve` does not make way for another."));
    }
    let changes_in_flight = operator.gateway.stop_taking_changes();
    let log = || operator.gateway.log().record_edit(Approver::Terminal, "gateway.stop", &json!({"reason": reason}));
    tokio::task::block_in_place(log);
    operator.stop.send_replace(Some(reason));
    reply(json!(Stopping { changes_in_flight }))
}
