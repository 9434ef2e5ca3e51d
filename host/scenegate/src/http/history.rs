//! `/v1/operator/history/*`: what `scenegate changes` and `scenegate revert` need of the running gateway.

use std::sync::Arc;

use axum::Router;
use axum::body::Body;
use axum::extract::State;
use axum::routing::post;
use scenegate_bridge::http::Received;
use scenegate_gate::Approver;
use scenegate_gateway::Gateway;
use serde_json::json;

use crate::client::Reverting;
use crate::console::{Reply, reply};

/// Enough for tens of thousands of ids.
const MAX_BODY_BYTES: usize = 2 << 20;

pub fn routes(gateway: Arc<Gateway>) -> Router {
    Router::new().route("/history/settle", post(settle)).route("/history/revert", post(revert)).with_state(gateway)
}

async fn settle(State(gateway): State<Arc<Gateway>>) -> Reply {
    reply(json!(tokio::task::block_in_place(|| gateway.settle_history())))
}

async fn revert(State(gateway): State<Arc<Gateway>>, body: Body) -> Reply {
    let Reverting { request, confirm } = Received::read(body, MAX_BODY_BYTES).await?.parse()?;
    reply(json!(match confirm {
        true => gateway.revert(request, Approver::Terminal).await,
        false => gateway.preview_revert(request).await,
    }))
}
