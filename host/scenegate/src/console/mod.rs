//! The operator's console, and the routes that only the operator's token opens.

use std::sync::Arc;

use axum::Router;

use crate::gateway::Gateway;

/// Served under `/v1/operator`, behind the operator's token.
pub fn operator_routes(_gateway: Arc<Gateway>) -> Router {
    Router::new()
}
