//! Calls as the page gets them. Every value of a caller's is text here, since a browser would round a large number.

use std::time::{Duration, SystemTime};

use scenegate_gate::catalogue::BATCH;
use scenegate_gate::{Command, Question, StepPreview};
use scenegate_home::audit::Record;
use serde_json::{Value, json};

use crate::fields::merged;

const GIST_CHARS: usize = 200;

/// A row of the activity or of the audit log.
pub fn call(record: &Record) -> Value {
    let gist: String = record.parameters().to_string().chars().take(GIST_CHARS).collect();
    let whole = json!(record);
    let text = format!("{whole:#}");
    merged(without(whole, &["parameters"]), json!({"gist": gist, "text": text}))
}

/// A card.
pub fn question(question: &Question) -> Value {
    let Question { tool, parameters, preview, changes, .. } = question;
    let kind = match changes {
        Some(_) => "plan",
        None if question.is_run() => "run",
        None if tool == BATCH => "batch",
        None => "call",
    };
    let shown = json!({
        "kind": kind,
        "projectName": preview.project,
        // A single call's own are those of its one step.
        "arguments": (kind != "call").then(|| arguments(Command { tool, parameters }, &StepPreview::default())),
        "steps": question.steps().into_iter().zip(&preview.steps).map(|(command, preview)| step(command, preview)).collect::<Value>(),
        "summary": preview.summary,
        "warnings": preview.warnings,
    });
    let facts = without(json!(question), &["parameters", "changes", "preview"]);
    with_deadline(merged(facts, shown), question.expires_in_ms)
}

/// A tab that opens later gets this from another tab, when the time that was left no longer holds.
pub fn with_deadline(item: Value, expires_in_ms: u64) -> Value {
    let deadline = SystemTime::now().checked_add(Duration::from_millis(expires_in_ms));
    let since_epoch = deadline.and_then(|deadline| deadline.duration_since(SystemTime::UNIX_EPOCH).ok());
    merged(item, json!({"expiresAt": since_epoch.map(|time| time.as_secs_f64() * 1000.0)}))
}

pub fn step(command: Command<'_>, preview: &StepPreview) -> Value {
    merged(json!(preview), json!({"tool": command.tool, "arguments": arguments(command, preview)}))
}

fn arguments(command: Command<'_>, step: &StepPreview) -> Value {
    let argument = |(name, value): (&String, &Value)| match value {
        Value::Array(commands) if command.tool == BATCH => {
            json!({"name": name, "json": format!("(the {} below)", commands.len())})
        }
        Value::String(text) if text.contains('\n') || step.has_in_diff(name) => {
            json!({"name": name, "lines": text, "isInDiff": step.has_in_diff(name)})
        }
        _ => json!({"name": name, "json": value.to_string()}),
    };
    command.parameters.iter().map(argument).collect()
}

fn without(mut object: Value, keys: &[&str]) -> Value {
    if let Value::Object(fields) = &mut object {
        fields.retain(|key, _| !keys.contains(&key.as_str()));
    }
    object
}
