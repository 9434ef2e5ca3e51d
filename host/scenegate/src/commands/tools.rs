//! `scenegate tools`

use anyhow::{Result, ensure};
use serde_json::{Value, json};

use crate::Exit;
use crate::cli::{Setup, Tools};
use crate::fields::{list, text};
use crate::gateway::narrow;
use crate::terminal::{self, complain, outline, say, table};

pub fn run(arguments: &Tools) -> Result<Exit> {
    let mut listing = listing(&arguments.setup)?;
    if let (Some(query), Some(Value::Array(tools))) = (&arguments.query, listing.get_mut("tools")) {
        narrow(tools, query);
    }
    if arguments.output.json {
        terminal::say_json(&listing);
        return Ok(Exit::Done);
    }
    warn_of_plugins(&listing);
    let tools = list(&listing, "tools");
    ensure!(!tools.is_empty(), "No tool matches. `scenegate tools` lists them all.");
    match tools {
        [only] => say(&describe(only)),
        _ => {
            say(&table(tools.iter().map(|tool| ["name", "risk", "description"].map(|key| text(tool, key).to_owned()))))
        }
    }
    Ok(Exit::Done)
}

pub fn listing(setup: &Setup) -> Result<Value> {
    let project = setup.project_folder()?;
    super::with_access(setup, async |access| Ok(access.tools(project.as_deref()).await?))
}

pub fn warn_of_plugins(listing: &Value) {
    for plugin in list(listing, "plugins") {
        terminal::warn_of(plugin);
        match text(plugin, "state") {
            "untrusted" => complain(&format!("warning: {}: {}", text(plugin, "origin"), text(plugin, "error"))),
            "refused" => complain(&format!("warning: {}", text(plugin, "error"))),
            _ => {}
        }
    }
}

fn describe(tool: &Value) -> String {
    let mut parts = vec![format!("{} ({})\n{}", text(tool, "name"), text(tool, "risk"), text(tool, "description"))];
    let schema = tool.get("inputSchema").unwrap_or(&Value::Null);
    let properties = schema.get("properties").and_then(Value::as_object).filter(|properties| !properties.is_empty());
    parts.extend(properties.map(|properties| {
        table(properties.iter().map(|(name, property)| {
            let need = if list(schema, "required").contains(&json!(name)) { "required" } else { "" };
            [format!("  {name}"), type_of(property), need.into(), text(property, "description").into()]
        }))
    }));
    let details = ["example", "declaredAccess", "editorTools", "readsProjectFiles", "sha256"];
    let details = details.into_iter().filter_map(|key| match tool.get(key)? {
        example @ Value::Object(_) => Some(format!("{key}: scenegate call {} '{example}'", text(tool, "name"))),
        value => Some(outline(&json!({key: value}))),
    });
    parts.push(details.collect::<Vec<_>>().join("\n"));
    parts.join("\n\n").trim_end().into()
}

fn type_of(property: &Value) -> String {
    let names = if property.get("enum").is_some() { list(property, "enum") } else { list(property, "type") };
    let names: Vec<&str> = names.iter().filter_map(Value::as_str).filter(|name| *name != "null").collect();
    if names.is_empty() { text(property, "type").into() } else { names.join("|") }
}
