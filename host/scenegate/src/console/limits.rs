//! The limits that the console can change: the timeouts, and the output cap.

use std::sync::Arc;

use axum::body::Body;
use axum::extract::State;
use scenegate_gate::names::quote;
use scenegate_gate::{Limits, Object};
use scenegate_gateway::Gateway;
use serde_json::{Value, json};

use super::exchange::{Reply, bad_request, edit_config, read, reply};
use crate::mcp::MIN_CAP_BYTES;

/// Each one's key, label and least value.
const EDITABLE: [(&str, &str, usize); 9] = [
    ("command_timeout_ms", "One Editor call", 1),
    ("job_timeout_ms", "A compile, test run, build or package change", 1),
    ("guest_timeout_ms", "A plugin's own running time", 1),
    ("run_timeout_ms", "A plugin's whole run, with its waiting", 1),
    ("compile_timeout_ms", "Compiling a plugin", 1),
    ("approval_timeout_ms", "Waiting for your approval", 1),
    ("plan_timeout_ms", "How long a plan can be applied", 1),
    ("session_timeout_ms", "Silence until an Editor counts as gone", 1),
    ("output_max_bytes", "The text of one reply over MCP", MIN_CAP_BYTES),
];
const MOST: u32 = u32::MAX;

pub async fn show(State(gateway): State<Arc<Gateway>>) -> Reply {
    let (defaults, in_force) = (json!(Limits::default()), json!(gateway.rules().policy.limits));
    let in_file = edit_config(&gateway, |config| config.limits_set())?;
    let describe = |(key, label, least): (&str, &str, usize)| {
        json!({
            "key": key, "label": label, "least": least, "most": MOST,
            "default": defaults.get(key), "value": in_file.get(key), "inForce": in_force.get(key),
        })
    };
    reply(EDITABLE.into_iter().map(describe).collect())
}

/// Null resets a limit. One invalid value, and none is saved.
pub async fn save(State(gateway): State<Arc<Gateway>>, body: Body) -> Reply {
    let values: Object = read(body).await?;
    let edits = values.iter().map(|(key, value)| Ok((key, checked(key, value)?)));
    let edits = edits.collect::<Result<Vec<_>, String>>().map_err(bad_request)?;
    edit_config(&gateway, |config| edits.iter().try_for_each(|(key, value)| config.set_limit(key, *value)))?;
    show(State(gateway)).await
}

fn checked(key: &str, value: &Value) -> Result<Option<i64>, String> {
    let limit = EDITABLE.iter().find(|(editable, ..)| *editable == key);
    let (.., least) = limit.ok_or_else(|| format!("Nothing was saved: the console cannot change {}.", quote(key)))?;
    match value.as_i64() {
        Some(number) if (*least as i64..=MOST.into()).contains(&number) => Ok(Some(number)),
        None if value.is_null() => Ok(None),
        _ => Err(format!("Nothing was saved: {key} must be a whole number from {least} to {MOST}.")),
    }
}
