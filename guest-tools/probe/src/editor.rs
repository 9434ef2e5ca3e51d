//! Makes whatever Editor calls a test asks for, and reports how each ended.

use scenegate_sdk::{Context, EditorError, Result, Value, json};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::attempts::{Attempt, attempt};

#[derive(Deserialize, JsonSchema)]
pub struct Script {
    calls: Vec<Call>,
    /// What to do after the calls.
    then: Option<Attempt>,
}

#[derive(Deserialize, JsonSchema)]
struct Call {
    tool: String,
    #[serde(default)]
    params: Value,
}

pub fn relay(context: &Context, script: Script) -> Result<Vec<Value>> {
    let outcomes = script.calls.into_iter().map(|call| match context.call::<Value>(&call.tool, call.params) {
        Ok(result) => json!({"ok": result}),
        Err(EditorError::Denied(message)) => json!({"denied": message}),
        Err(EditorError::Unavailable(message)) => json!({"unavailable": message}),
        Err(EditorError::OutcomeUnknown(message)) => json!({"outcomeUnknown": message}),
        Err(EditorError::LimitExceeded(message)) => json!({"limitExceeded": message}),
        Err(other) => json!({"failed": other.to_string()}),
    });
    let outcomes = outcomes.collect();
    if let Some(then) = script.then {
        attempt(context, then)?;
    }
    Ok(outcomes)
}
