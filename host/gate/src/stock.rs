//! What the stock OpenClaw add-on would misread, ignore or do on the side.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::catalogue::BATCH;
use crate::names::quote;
use crate::{Command, EditorCall, Failure, Object, catalogue};

const GETTER_TOOLS: [&str; 3] = ["component.get", "scriptableobject.load", "scriptableobject.getField"];

/// Fails when the add-on's parser would read the call differently from the gate; else gives the caller's warnings.
///
/// That parser splits on commas and decodes few escapes, so text inside an argument could pass for the tool's name.
pub fn check(call: &EditorCall) -> Result<Vec<String>, Failure> {
    let command = call.command();
    check_object(command.parameters).map_err(|problem| {
        Failure::invalid(format!(
            "{}: nothing was sent, because the stock OpenClaw add-on would misread {problem}. Change that, or use the \
             scenegate add-on.",
            command.tool
        ))
    })?;
    let warnings: BTreeSet<String> = command.flatten().into_iter().flat_map(warnings).collect();
    Ok(warnings.into_iter().collect())
}

/// For a change of several steps.
pub const NO_ROLLBACK: &str = "The stock add-on cannot roll back: if one change fails, the others stay.";

/// About this command, and not about those that are nested in it.
pub fn warnings(command: Command<'_>) -> Vec<String> {
    let Command { tool, parameters } = command;
    let Some(entry) = catalogue::find(tool) else {
        return Vec::new();
    };
    if !entry.stock {
        return vec![format!("{tool} is not one of the stock add-on's tools: it needs the scenegate add-on.")];
    }
    let is_ignored = |name: &&String| {
        let is_overridden = tool == "prefab.instantiate" && *name == "name" && parameters.contains_key("path");
        is_overridden || entry.signature.params.get(*name).is_some_and(|param| !param.stock)
    };
    let ignored = parameters.keys().filter(is_ignored);
    let getters = GETTER_TOOLS.contains(&tool).then(|| {
        format!("The stock add-on runs property getters for {tool}, which can clone materials or run project code.")
    });
    let ignored = ignored.map(|name| format!("The stock add-on ignores the parameter \"{name}\" of {tool}."));
    ignored.chain(getters).chain(batch_warnings(command)).collect()
}

fn batch_warnings(batch: Command<'_>) -> impl Iterator<Item = String> {
    let stopping =
        (batch.tool == BATCH && batch.parameters.get("stopOnError") == Some(&Value::Bool(true))).then(|| {
            "The stock add-on stops a batch only for a command that throws, not for one that reports failure.".into()
        });
    let custom = batch.commands().filter(|command| catalogue::find(command.tool).is_none());
    custom
        .map(|command| format!("The stock add-on cannot run the custom tool {} in a batch.", command.tool))
        .chain(stopping)
}

fn check_object(object: &Object) -> Result<(), String> {
    object.iter().try_for_each(|(key, value)| {
        if key.is_empty() || !key.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_') {
            return Err(format!("the key {}, which is not all letters, digits and underscores", quote(key)));
        }
        match misread_part(value) {
            Some(part) => Err(format!("{part} in \"{key}\"")),
            None => nested_objects(value).try_for_each(check_object),
        }
    })
}

fn nested_objects(value: &Value) -> impl Iterator<Item = &Object> {
    value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice).iter().filter_map(Value::as_object)
}

fn misread_part(value: &Value) -> Option<&'static str> {
    match value {
        Value::String(text) if text.ends_with('\\') => Some("a string that ends in a backslash"),
        Value::String(text) if [r"\n", r"\r", r"\t"].iter().any(|pair| text.contains(pair)) => {
            Some("a backslash before n, r or t")
        }
        Value::String(text) if text.contains(|letter| letter < ' ' && !matches!(letter, '\n' | '\r' | '\t')) => {
            Some("a control character")
        }
        Value::Number(number) => {
            let fits = match number.as_i64() {
                Some(whole) => i32::try_from(whole).is_ok(),
                None => number.is_f64() && number.as_f64().is_some_and(|real| (real as f32).is_finite()),
            };
            (!fits).then_some("a number that needs more than 32 bits")
        }
        Value::Array(items) if items.iter().any(Value::is_array) => Some("an array directly inside an array"),
        Value::Array(items) => items.iter().find_map(misread_part),
        _ => None,
    }
}
