//! A reply's JSON, as the entrances print it. A missing key is as good as an empty one.

use scenegate_gate::Failure;
use scenegate_gateway::Reply;
use serde_json::{Value, json};

pub fn text<'a>(object: &'a Value, key: &str) -> &'a str {
    object.get(key).and_then(Value::as_str).unwrap_or_default()
}

pub fn list<'a>(object: &'a Value, key: &str) -> &'a [Value] {
    object.get(key).and_then(Value::as_array).map_or(&[], Vec::as_slice)
}

pub fn is_true(object: &Value, key: &str) -> bool {
    object.get(key).and_then(Value::as_bool).unwrap_or_default()
}

/// `object`, with the keys of `more` added.
pub fn merged(mut object: Value, more: Value) -> Value {
    if let (Value::Object(fields), Value::Object(more)) = (&mut object, more) {
        fields.extend(more);
    }
    object
}

pub fn failed(failure: Failure) -> Value {
    Reply::from(failure).into_json()
}

pub fn with_warnings(mut reply: Value, warnings: impl IntoIterator<Item = String>) -> Value {
    for warning in warnings {
        if let Some(Value::Array(earlier)) =
            reply.as_object_mut().map(|fields| fields.entry("warnings").or_insert(json!([])))
        {
            earlier.push(warning.into());
        }
    }
    reply
}
