//! A plugin's settings: the operator's values, held to the manifest's schema.

use serde_json::Value;

use crate::json_schema;
use crate::names::{grant_command, nearest, quote};
use crate::{Code, Failure, Object};

/// An error completes "The plugin cannot be loaded: …".
pub(crate) fn parse_schema(text: &str) -> Result<Object, String> {
    let schema = json_schema::parse_object_schema(text).map_err(|why| format!("its settings schema {why}"))?;
    // A name is typed on a command line, and printed within one.
    let is_plain = |name: &str| {
        name.starts_with(|first: char| first.is_ascii_alphabetic())
            && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(&byte))
    };
    let odd = properties(&schema).map(|(name, _)| name.as_str()).chain(required(&schema)).find(|name| !is_plain(name));
    match odd.map(quote) {
        Some(name) => {
            Err(format!("it has the setting {name}: name it with a letter, then letters, digits, `_` and `-`"))
        }
        None => Ok(schema),
    }
}

/// For some of a plugin's settings. Those that are required may still be given later.
pub fn check_settings(plugin: &str, schema: &Object, given: &Object) -> Result<(), Failure> {
    let mut schema = schema.clone();
    schema.remove("required");
    complete(plugin, &schema, given.clone()).map(drop)
}

/// The `given` values, and the schema's defaults for the rest.
pub(crate) fn complete(plugin: &str, schema: &Object, given: Object) -> Result<Object, Failure> {
    let refuse = |why: String| Failure::new(Code::Refused, format!("The settings of {plugin} are not valid: {why}"));
    let is_open = schema.get("additionalProperties").is_some_and(|more| *more != false)
        || ["allOf", "anyOf", "oneOf", "$ref"].iter().any(|key| schema.contains_key(*key));
    let names = || properties(schema).map(|(name, _)| name.as_str());
    if let Some(unknown) = given.keys().find(|key| !is_open && !names().any(|name| name == *key)) {
        let meant = nearest(unknown, names()).map(|name| format!(" Did you mean {name}?")).unwrap_or_default();
        return Err(refuse(format!("it has no setting {}.{meant} See [plugins.{plugin}].", quote(unknown))));
    }
    let mut settings = given;
    for (name, property) in properties(schema) {
        if let Some(default) = property.get("default").filter(|default| !default.is_null()) {
            settings.entry(name).or_insert_with(|| default.clone());
        }
    }
    if let Some(missing) = required(schema).find(|name| !settings.contains_key(*name)) {
        let command = grant_command(plugin, &format!("--setting {missing}=VALUE"));
        return Err(refuse(format!("{missing} is missing. The operator can run {command}.")));
    }
    let command = grant_command(plugin, "--setting NAME=VALUE");
    json_schema::check(&Value::Object(schema.clone()), &Value::Object(settings.clone()), "settings")
        .map_err(|why| refuse(format!("{why}. The operator can run {command}.")))?;
    Ok(settings)
}

fn properties(schema: &Object) -> impl Iterator<Item = (&String, &Value)> {
    schema.get("properties").and_then(Value::as_object).into_iter().flatten()
}

fn required(schema: &Object) -> impl Iterator<Item = &str> {
    schema.get("required").and_then(Value::as_array).into_iter().flatten().filter_map(Value::as_str)
}
