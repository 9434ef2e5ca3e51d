//! Holds a result to its tool's published schema, and more strictly than that: a key that the schema lacks is a fault.
//!
//! The gate's tests keep the schemas to the few keywords that are read here, so a validator's build time is spared.

use scenegate_gate::{Object, catalogue};
use serde_json::Value;

/// A batch's commands are held to their own schemas too.
pub fn faults(tool: &str, result: &Value) -> Vec<String> {
    let schema = catalogue::find(tool).unwrap().output_schema();
    let mut found = mismatches(&schema, &schema, result, tool);
    if tool == catalogue::BATCH {
        let rows = result["results"].as_array().into_iter().flatten();
        for row in rows.filter(|row| row["success"] == true || !row["result"].is_null()) {
            found.extend(faults(row["tool"].as_str().unwrap(), &row["result"]));
        }
    }
    found
}

fn mismatches(root: &Value, schema: &Value, value: &Value, place: &str) -> Vec<String> {
    if let Some(target) = schema["$ref"].as_str() {
        return mismatches(root, root.pointer(target.trim_start_matches('#')).unwrap(), value, place);
    }
    if let Some(forms) = schema["anyOf"].as_array() {
        let mut found = Vec::new();
        for faults in forms.iter().map(|form| mismatches(root, form, value, place)) {
            if faults.is_empty() {
                return faults;
            }
            found.extend(faults);
        }
        return found;
    }
    if schema["enum"].as_array().is_some_and(|allowed| !allowed.contains(value)) {
        return vec![format!("{place} is {value}, not one of {}", schema["enum"])];
    }
    if !has_type(value, &schema["type"]) {
        return vec![format!("{place} is {value}, not {}", schema["type"])];
    }
    match value {
        Value::Array(items) if schema.get("items").is_some() => {
            let check = |(index, item)| mismatches(root, &schema["items"], item, &format!("{place}[{index}]"));
            items.iter().enumerate().flat_map(check).collect()
        }
        Value::Object(members) if schema.get("properties").is_some() => key_mismatches(root, schema, members, place),
        _ => Vec::new(),
    }
}

fn key_mismatches(root: &Value, schema: &Value, members: &Object, place: &str) -> Vec<String> {
    let required = schema["required"].as_array().into_iter().flatten().filter_map(Value::as_str);
    let absent = required.filter(|key| !members.contains_key(*key)).map(|key| format!("{place}.{key} is missing"));
    let wrong = members.iter().flat_map(|(key, value)| {
        match schema["properties"].get(key).or_else(|| schema.get("additionalProperties")) {
            Some(schema) => mismatches(root, schema, value, &format!("{place}.{key}")),
            None => vec![format!("{place}.{key} is not in the schema")],
        }
    });
    absent.chain(wrong).collect()
}

fn has_type(value: &Value, types: &Value) -> bool {
    match types {
        Value::Null => true,
        Value::Array(types) => types.iter().any(|one| has_type(value, one)),
        name => match name.as_str().unwrap() {
            "null" => value.is_null(),
            "boolean" => value.is_boolean(),
            "integer" => value.is_i64() || value.is_u64(),
            "number" => value.is_number(),
            "string" => value.is_string(),
            "array" => value.is_array(),
            "object" => value.is_object(),
            other => panic!("JSON Schema has no type {other}"),
        },
    }
}
