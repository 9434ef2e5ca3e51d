//! Says where two JSON values first differ.

use serde_json::Value;

const MAX_SHOWN_CHARS: usize = 200;

/// `place` names the values. Key order does not count, and 1 equals 1.0: languages differ in both.
pub fn first(place: &str, expected: &Value, actual: &Value) -> Option<String> {
    compare(place, Some(expected), Some(actual))
}

fn compare(place: &str, expected: Option<&Value>, actual: Option<&Value>) -> Option<String> {
    match (expected, actual) {
        (Some(Value::Object(expected)), Some(Value::Object(actual))) => {
            let mut keys = expected.keys().chain(actual.keys().filter(|key| !expected.contains_key(*key)));
            keys.find_map(|key| compare(&format!("{place}.{key}"), expected.get(key), actual.get(key)))
        }
        (Some(Value::Array(expected)), Some(Value::Array(actual))) => (0..expected.len().max(actual.len()))
            .find_map(|index| compare(&format!("{place}[{index}]"), expected.get(index), actual.get(index))),
        (Some(Value::Number(expected)), Some(Value::Number(actual)))
            if expected.is_f64() != actual.is_f64() && expected.as_f64() == actual.as_f64() =>
        {
            None
        }
        _ => (expected != actual).then(|| format!("{place}: expected {}, got {}", show(expected), show(actual))),
    }
}

pub fn show(value: Option<&Value>) -> String {
    let text = value.map_or("nothing".into(), Value::to_string);
    let shown: String = text.chars().take(MAX_SHOWN_CHARS).collect();
    if shown.len() < text.len() { format!("{shown}…") } else { shown }
}
