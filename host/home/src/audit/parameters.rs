//! A call's parameters, made short enough for the log without losing what the call did.

use scenegate_gate::Digest;
use serde::Serialize;
use serde_json::{Value, json};

/// Parameters within this are recorded whole.
const MAX_BYTES: usize = 16 << 10;
/// No path is longer.
const MAX_VALUE_BYTES: usize = 4 << 10;
/// A record must still parse inside its line, and inside a reply that lists lines. JSON may nest 128 deep.
const MAX_DEPTH: usize = 120;
/// Of a call that is no change. A mere read or refusal must not be able to fill the log with one line.
const MAX_BYTES_WITHOUT_CHANGE: usize = 256 << 10;

/// As JSON text.
#[derive(Clone, Default)]
pub struct Parameters(Option<String>);

impl Parameters {
    /// Of a confirmed change, every key and command is kept, and only long strings are cut.
    pub fn new(parameters: &impl Serialize, is_change: bool) -> Self {
        let text = serde_json::to_string(parameters).unwrap_or_default();
        if text.len() <= MAX_BYTES {
            let is_too_deep = text.matches(['[', '{']).count() > MAX_DEPTH && depth(&json!(parameters)) > MAX_DEPTH;
            return Self(Some(if is_too_deep { excerpt(&text, MAX_BYTES).to_string() } else { text }));
        }
        let shortened = shorten(json!(parameters), MAX_DEPTH - 1).to_string();
        let fits = is_change || shortened.len() <= MAX_BYTES_WITHOUT_CHANGE;
        Self(Some(if fits { shortened } else { excerpt(&text, MAX_BYTES).to_string() }))
    }

    pub(super) fn as_json(&self) -> &str {
        self.0.as_deref().unwrap_or("{}")
    }
}

fn shorten(value: Value, depth_left: usize) -> Value {
    match value {
        Value::String(text) if text.len() > MAX_VALUE_BYTES => excerpt(&text, MAX_VALUE_BYTES),
        Value::Array(_) | Value::Object(_) if depth_left == 0 => excerpt(&value.to_string(), MAX_VALUE_BYTES),
        Value::Array(items) => items.into_iter().map(|item| shorten(item, depth_left - 1)).collect(),
        Value::Object(fields) => fields.into_iter().map(|(key, value)| (key, shorten(value, depth_left - 1))).collect(),
        plain => plain,
    }
}

fn depth(value: &Value) -> usize {
    match value {
        Value::Array(items) => 1 + items.iter().map(depth).max().unwrap_or_default(),
        Value::Object(fields) => 1 + fields.values().map(depth).max().unwrap_or_default(),
        _ => 0,
    }
}

fn excerpt(text: &str, max_bytes: usize) -> Value {
    json!({"cut": cut(text, max_bytes), "bytes": text.len(), "sha256": Digest::of(text.as_bytes())})
}

/// Never in the middle of a word, since the start of a token would not be recognised and concealed.
pub fn cut(text: &str, max_bytes: usize) -> String {
    match text.get(..text.floor_char_boundary(max_bytes)).filter(|start| start.len() < text.len()) {
        Some(start) => format!("{}…", start.trim_end_matches(|letter: char| letter.is_ascii_alphanumeric())),
        None => text.into(),
    }
}
