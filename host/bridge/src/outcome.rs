//! Reads what an Editor posted as success or failure, whichever shape it came in.

use scenegate_gate::catalogue::BATCH;
use scenegate_gate::{Answer, Code, Failure, Object};
use serde::Deserialize;
use serde_json::{Value, json};

/// The body of `POST /unity/result`.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Posted {
    pub session_id: String,
    pub tool_call_id: String,
    pub nonce: Option<String>,
    success: Option<bool>,
    #[serde(default)]
    result: Value,
    #[serde(default)]
    error: Value,
    #[serde(default)]
    code: Value,
    warnings: Option<Vec<String>>,
}

impl Posted {
    pub fn into_outcome(self, tool: &str) -> Result<Answer, Failure> {
        let mut result = self.result;
        let warnings = self.warnings.unwrap_or_default();
        let inner_error = failure_in(tool, &mut result);
        let Some(message) = failure_of(tool, self.success, &self.error).or(inner_error) else {
            return Ok(Answer { result, warnings });
        };
        let code = match Code::deserialize(self.code) {
            Ok(code @ (Code::InvalidArguments | Code::Timeout | Code::OutcomeUnknown)) => code,
            _ => Code::ToolFailed,
        };
        let mut failure = Failure::new(code, message);
        failure.warnings = warnings;
        let says_more = |(key, _): (&String, &Value)| key != "success" && key != "error";
        let has_details = result.as_object().map_or(!result.is_null(), |fields| fields.iter().any(says_more));
        failure.details = has_details.then_some(result);
        Err(failure)
    }
}

/// `success: false` fails even without an error text, and an error text fails unless `success` is true.
fn failure_of(tool: &str, success: Option<bool>, error: &Value) -> Option<String> {
    let text = error.as_str().or_else(|| error.get("message")?.as_str()).filter(|text| !text.is_empty());
    match (success, text) {
        (Some(true), _) | (None, None) => None,
        (_, Some(text)) => Some(text.into()),
        (Some(false), None) => Some(format!("{tool} failed, and the Editor gave no reason. See its Console.")),
    }
}

fn failure_of_object(tool: &str, object: &Value) -> Option<String> {
    failure_of(tool, object.get("success").and_then(Value::as_bool), object.get("error").unwrap_or(&Value::Null))
}

/// The failure that a result holds, if any. Corrects the result to say so.
fn failure_in(tool: &str, result: &mut Value) -> Option<String> {
    if reveals_config(tool, result) {
        *result = Value::Null;
        return Some(
            "An OpenClawConfig asset or an apiToken field can hold a token. Open it in Unity's Inspector.".into(),
        );
    }
    let in_batch = if tool == BATCH { failure_in_batch(result) } else { None };
    in_batch.or_else(|| failure_of_object(tool, result))
}

/// The gate refuses that asset's path, but a search by name can still end there.
fn reveals_config(tool: &str, result: &Value) -> bool {
    let text = |key| result.get(key).and_then(Value::as_str).unwrap_or_default();
    match tool {
        "scriptableobject.load" => text("type").ends_with("OpenClawConfig") || text("name") == "OpenClawConfig",
        "scriptableobject.getField" => text("field") == "apiToken",
        _ => false,
    }
}

/// The stock add-on counts a command as a success unless it threw.
fn failure_in_batch(result: &mut Value) -> Option<String> {
    let batch = result.as_object_mut()?;
    number_unrestored_commands(batch);
    let mut failures = Vec::new();
    for (index, item) in batch.get_mut("results")?.as_array_mut()?.iter_mut().enumerate() {
        let tool = item.get("tool").and_then(Value::as_str).unwrap_or_default().to_owned();
        let inner_error = item.get_mut("result").and_then(|result| failure_in(&tool, result));
        if let (Some(error), Some(item)) = (failure_of_object(&tool, item).or(inner_error), item.as_object_mut()) {
            failures.push(format!("command {} ({tool}): {error}", index + 1));
            item.extend([("success".into(), json!(false)), ("error".into(), json!(error))]);
        }
    }
    let first = failures.first()?;
    batch.extend([("success".into(), json!(false)), ("errors".into(), json!(failures.len()))]);
    Some(format!("{} of the batch's commands failed, first {first}", failures.len()))
}

/// The add-on 0.1.0 gives these numbers only as the fixed start of each note, `command N (`. Its text is frozen, so it
/// is put into today's form here, and nothing past the bridge reads a note.
fn number_unrestored_commands(batch: &mut Object) {
    let Some(notes) = batch.get("notRestored").and_then(Value::as_array) else { return };
    let number = |note: &Value| note.as_str()?.strip_prefix("command ")?.split_once(" (")?.0.parse::<usize>().ok();
    let mut numbers: Vec<usize> = notes.iter().filter_map(number).collect();
    numbers.dedup();
    batch.entry("notRestoredCommands").or_insert(json!(numbers));
}
