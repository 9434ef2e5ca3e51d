//! The small requests and replies of the operator's routes.

use axum::body::Body;
use axum::http::StatusCode;
use axum::response::Response;
use scenegate_bridge::http::{HttpError, Received, json_response};
use scenegate_gate::Approver;
use scenegate_gateway::Gateway;
use scenegate_home::{ConfigEditor, HomeError};
use serde::de::DeserializeOwned;
use serde_json::Value;

const MAX_BODY_BYTES: usize = 16 << 10;

pub type Reply = Result<Response, HttpError>;

pub async fn read<T: DeserializeOwned>(body: Body) -> Result<T, HttpError> {
    Received::read(body, MAX_BODY_BYTES).await?.parse()
}

pub fn reply(value: Value) -> Reply {
    Ok(json_response(value.to_string()))
}

pub fn bad_request(error: impl ToString) -> HttpError {
    HttpError::new(StatusCode::BAD_REQUEST, error.to_string())
}

pub fn edit_config<T>(
    gateway: &Gateway,
    edit: impl FnOnce(ConfigEditor<'_>) -> Result<T, HomeError>,
) -> Result<T, HttpError> {
    let editor = ConfigEditor { file: gateway.settings().config_file(), log: gateway.log(), by: Approver::Console };
    tokio::task::block_in_place(|| edit(editor)).map_err(bad_request)
}
