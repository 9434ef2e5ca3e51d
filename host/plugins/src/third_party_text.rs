//! Bounds what a plugin or a project says about its tools, since an agent will read it.

use scenegate_gate::Object;
use serde_json::{Value, json};

const MAX_PROSE_CHARS: usize = 400;
const MAX_SCHEMA_BYTES: usize = 8 << 10;
const MAX_EXAMPLE_BYTES: usize = 1 << 10;

/// One short line.
pub fn prose(text: &str) -> String {
    let mut letters = text.trim().chars().map(|letter| if letter.is_control() { ' ' } else { letter });
    let mut line: String = letters.by_ref().take(MAX_PROSE_CHARS).collect();
    line.extend(letters.next().map(|_| '…'));
    line
}

pub fn schema(schema: &Object) -> Value {
    let bounded = with_short_strings(&json!(schema));
    if bounded.to_string().len() > MAX_SCHEMA_BYTES {
        return json!({"type": "object", "description": "The plugin's schema is too large to show."});
    }
    bounded
}

fn with_short_strings(value: &Value) -> Value {
    match value {
        Value::String(text) => json!(prose(text)),
        Value::Array(items) => items.iter().map(with_short_strings).collect(),
        Value::Object(fields) => fields.iter().map(|(key, value)| (prose(key), with_short_strings(value))).collect(),
        plain => plain.clone(),
    }
}

/// The schema's own example, or else one with a value of the right type for each required parameter.
pub fn example(schema: &Object) -> Value {
    let example = sample(&json!(schema));
    if example.is_object() && example.to_string().len() <= MAX_EXAMPLE_BYTES { example } else { json!({}) }
}

fn sample(schema: &Value) -> Value {
    let stated = ["/examples/0", "/const", "/enum/0", "/default", "/minimum"].iter().find_map(|at| schema.pointer(at));
    if let Some(stated) = stated.filter(|stated| !stated.is_null()) {
        return stated.clone();
    }
    if let Some(alternative) = ["/oneOf/0", "/anyOf/0"].iter().find_map(|at| schema.pointer(at)) {
        return sample(alternative);
    }
    match schema.pointer("/type/0").or(schema.get("type")).and_then(Value::as_str) {
        Some("string") => json!("text"),
        Some("integer" | "number") => json!(1),
        Some("boolean") => json!(true),
        Some("array") => json!([]),
        _ => {
            let required = schema.get("required").and_then(Value::as_array).into_iter().flatten();
            let required = required.filter_map(Value::as_str);
            let property = |name: &str| schema.get("properties")?.get(name);
            required.map(|name| (name, property(name).map_or(json!("text"), sample))).collect()
        }
    }
}
