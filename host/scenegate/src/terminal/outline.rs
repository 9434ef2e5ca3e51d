//! JSON as an indented outline, for people.

use serde_json::Value;

/// An object of plain values stays on one line up to this length.
const MAX_INLINE_CHARS: usize = 60;

pub fn outline(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Array(items) if items.is_empty() => "(none)".into(),
        Value::Array(items) => lines(items.iter().map(|item| format!("- {}", indent_rest(&outline(item))))),
        _ if is_picture(value) => {
            format!("({} picture; --json gives its data)", crate::fields::text(value, "mimeType"))
        }
        Value::Object(fields) if !fields.is_empty() => lines(fields.iter().map(|(key, value)| field(key, value))),
        plain => plain.to_string(),
    }
}

fn field(key: &str, value: &Value) -> String {
    let text = inline(value).filter(|_| !is_picture(value)).unwrap_or_else(|| outline(value));
    let is_nested = value.is_array() || value.is_object();
    if text.contains('\n') || (is_nested && !text.starts_with(['(', '{'])) {
        return format!("{key}:\n  {}", indent_rest(&text));
    }
    format!("{key}: {text}")
}

fn is_picture(value: &Value) -> bool {
    value.get("mimeType").is_some() && value.get("data").is_some()
}

/// Vectors and colours: `{x: 0, y: 1, z: 0}`.
fn inline(value: &Value) -> Option<String> {
    let fields =
        value.as_object().filter(|fields| fields.values().all(|value| !value.is_object() && !value.is_array()))?;
    let pairs: Vec<String> = fields.iter().map(|(key, value)| format!("{key}: {}", outline(value))).collect();
    let text = format!("{{{}}}", pairs.join(", "));
    (text.len() <= MAX_INLINE_CHARS).then_some(text)
}

fn lines(parts: impl Iterator<Item = String>) -> String {
    parts.collect::<Vec<_>>().join("\n")
}

fn indent_rest(text: &str) -> String {
    text.trim_end_matches('\n').replace('\n', "\n  ")
}
