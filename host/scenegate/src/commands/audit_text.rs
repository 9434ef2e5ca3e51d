//! A record of the audit log, for a person.

use scenegate_home::audit::Record;
use serde_json::{Value, json};

use super::audit_filter::Filter;

/// Each long value is shortened by itself, so that none can hide the next.
const MAX_VALUE_CHARS: usize = 160;
const MAX_PARAMETER_CHARS: usize = 1_000;
const MAX_COMMANDS: usize = 10;

/// One line, and for a batch one more for each command: those that `filter` names, or else the first few.
pub fn lines(record: &Record, filter: &Filter) -> Vec<String> {
    let [time, caller, outcome, tool, run] =
        ["time", "caller", "outcome", "tool", "parentTool"].map(|key| record.text(key));
    let via = if run.is_empty() { String::new() } else { format!("{run} > ") };
    let commands = record.commands();
    let what = if commands.is_empty() { shown(record.parameters()) } else { format!("({} commands)", commands.len()) };
    let mut lines = vec![format!("{time}  {caller:<4}  {outcome:<9}  {via}{tool} {what}{}", particulars(record))];

    let numbered = || (1..).zip(&commands);
    let mut chosen: Vec<_> = numbered().filter(|(_, (tool, _))| filter.names(tool)).collect();
    if chosen.is_empty() {
        chosen.extend(numbered().take(MAX_COMMANDS));
    }
    lines
        .extend(chosen.iter().map(|(number, (tool, parameters))| format!("{number:>8}. {tool} {}", shown(parameters))));
    if chosen.len() < commands.len() {
        lines.push(format!(
            "          {} more commands are left out; --json gives them all.",
            commands.len() - chosen.len()
        ));
    }
    lines.into_iter().map(|line| line.replace('\n', r"\n")).collect()
}

fn particulars(record: &Record) -> String {
    let labels = [
        ("agentId", "agent"),
        ("agent", "token"),
        ("profile", "profile"),
        ("rule", "rule"),
        ("project", "project"),
        ("approvedBy", "approvedBy"),
        ("standingApproval", "standingApproval"),
        ("deniedBy", "deniedBy"),
        ("editedBy", "editedBy"),
    ];
    let known = labels.into_iter().filter(|(key, _)| !record.text(key).is_empty());
    known.map(|(key, label)| format!("  {label}={}", json!(record.text(key)))).collect()
}

fn shown(parameters: &Value) -> String {
    shortened(&with_short_values(parameters).to_string(), MAX_PARAMETER_CHARS)
}

fn with_short_values(value: &Value) -> Value {
    match value {
        Value::String(text) => shortened(text, MAX_VALUE_CHARS).into(),
        Value::Array(items) => items.iter().map(with_short_values).collect(),
        Value::Object(fields) => fields.iter().map(|(key, value)| (key, with_short_values(value))).collect(),
        plain => plain.clone(),
    }
}

fn shortened(text: &str, max_chars: usize) -> String {
    let start: String = text.chars().take(max_chars).collect();
    if start.len() < text.len() { start + "…" } else { start }
}
