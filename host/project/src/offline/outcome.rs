//! What a tool gives back: a JSON result, or a failure.

use scenegate_gate::{Code, Failure};
use scenegate_unity_files::ReadError;
use serde_json::Value;

pub(super) type Outcome<T = Value> = Result<T, Failure>;

pub(super) fn failed(message: impl Into<String>) -> Failure {
    Failure::new(Code::ToolFailed, message)
}

/// The failure for a file that the answer needs.
pub(super) fn unreadable(path: &str) -> impl Fn(ReadError) -> Failure {
    move |error| {
        let code = if matches!(error, ReadError::TooLarge(_)) { Code::LimitExceeded } else { Code::ToolFailed };
        Failure::new(code, format!("{path} {error}."))
    }
}

/// Builds an object from values that `json!` would copy.
pub(super) fn object<'a>(entries: impl IntoIterator<Item = (&'a str, Value)>) -> Value {
    entries.into_iter().collect()
}
