//! `scenegate tools`

use anyhow::{Result, ensure};
use clap::Args;
use scenegate_gate::Permission;
use scenegate_gate::names::word;
use scenegate_gateway::Identity;
use scenegate_plugins::{Listing, PluginState, ToolEntry};
use serde_json::{Value, json};

use super::flags::{GatewayFlags, Output};
use super::gateway_access::with_access;
use crate::exit::Exit;
use crate::fields::{list, text};
use crate::terminal::{outline, say, say_json, table, warn};

#[derive(Args)]
pub struct Tools {
    /// A tool's name, or words to search for
    query: Option<String>,
    /// Show what a call under this profile may do
    #[arg(long, value_name = "NAME")]
    profile: Option<String>,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    flags: GatewayFlags,
}

pub fn run(arguments: &Tools) -> Result<Exit> {
    let project = arguments.flags.project_folder()?;
    let identity = Identity { profile: arguments.profile.clone(), agent: None };
    let mut listing =
        with_access(&arguments.flags, async |access| Ok(access.tools_for(project.as_deref(), &identity).await?))?;
    if let Some(query) = &arguments.query {
        listing.narrow(query);
    }
    if arguments.output.json {
        say_json(&listing);
        return Ok(Exit::Done);
    }
    warn_of_plugins(&listing);
    listing.profiles.iter().filter_map(|profile| profile.fault.as_ref()).for_each(warn);
    ensure!(!listing.tools.is_empty(), "No tool matches. `scenegate tools` lists them all.");
    match listing.tools.as_slice() {
        [only] => say(&describe(only)),
        tools => say(&table(tools.iter().map(|tool| [tool.name.clone(), rights(tool), tool.description.clone()]))),
    }
    Ok(Exit::Done)
}

pub fn warn_of_plugins(listing: &Listing) {
    for plugin in &listing.plugins {
        plugin.warnings().iter().for_each(warn);
        match plugin.state {
            Some(PluginState::Untrusted) => warn(format!("{}: {}", plugin.origin(), plugin.error())),
            Some(PluginState::Refused) => warn(plugin.error()),
            _ => {}
        }
    }
}

/// Its risk, unless a profile has more to say.
fn rights(tool: &ToolEntry) -> String {
    match tool.ruling.as_ref().map(|ruling| ruling.decision) {
        Some(Permission::Deny) => "denied".into(),
        Some(Permission::Ask) => "asks-a-person".into(),
        Some(Permission::Allow) | None => word(&tool.risk),
    }
}

fn describe(tool: &ToolEntry) -> String {
    let why = tool.ruling.as_ref().map(|ruling| format!("\n{}", ruling.why)).unwrap_or_default();
    let heading = format!("{} ({})\n{}{why}", tool.name, word(&tool.risk), tool.description);
    let parameters = table(tool.parameters().map(|(name, property)| {
        let need = if tool.requires(name) { "required" } else { "" };
        [format!("  {name}"), type_of(property), need.into(), text(property, "description").into()]
    }));
    let example = tool.example.as_ref().map(|example| format!("example: scenegate call {} '{example}'", tool.name));
    let facts = [
        ("declaredAccess", json!(tool.declared_access)),
        ("editorTools", json!(tool.editor_tools)),
        ("readsProjectFiles", json!(tool.reads_project_files)),
        ("sha256", json!(tool.sha256)),
    ];
    let facts = facts.into_iter().filter(|(_, fact)| !fact.is_null()).map(|(key, fact)| outline(&json!({key: fact})));
    let details = example.into_iter().chain(facts).collect::<Vec<_>>().join("\n");
    [heading, parameters, details].into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n\n")
}

fn type_of(property: &Value) -> String {
    let names = if property.get("enum").is_some() { list(property, "enum") } else { list(property, "type") };
    let names: Vec<&str> = names.iter().filter_map(Value::as_str).filter(|name| *name != "null").collect();
    if names.is_empty() { text(property, "type").into() } else { names.join("|") }
}
