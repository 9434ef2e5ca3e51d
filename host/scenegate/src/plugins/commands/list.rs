//! `scenegate plugin list`

use std::collections::HashMap;

use anyhow::Result;
use clap::Args;
use serde_json::{Value, json};

use super::{Installation, external, plugin_of, print};
use crate::Exit;
use crate::cli::{Output, Setup};
use crate::fields::{is_true, list, merged, text};
use crate::plugins::inventory::{Found, Kind, Scope};
use crate::plugins::scripts::Script;
use crate::terminal::table;

#[derive(Args)]
pub struct List {
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    setup: Setup,
}

pub fn run(arguments: &List) -> Result<Exit> {
    let installation = Installation::locate(&arguments.setup)?;
    let listing = installation.listing()?;
    let mut holders: HashMap<String, String> = HashMap::new();
    let mut entries = Vec::new();
    for found in with_gateways_own(installation.plugins(), &listing) {
        let state = if !found.holds_its_name(&installation.settings) {
            json!({"state": "untrusted", "error": found.how_to_trust()})
        } else if let Some(holder) = holders.get(&found.name) {
            json!({"state": "shadowed", "shadowedBy": holder})
        } else {
            holders.insert(found.name.clone(), found.origin());
            merged(load(&found, &listing), beside_built_in(&found))
        };
        entries.push(merged(identity(&found), state));
    }
    entries.sort_by(|left, right| text(left, "name").cmp(text(right, "name")));

    let heading = ["NAME", "KIND", "SANDBOX", "STATE", "VERSION", "PLACE"].map(str::to_owned);
    let mut lines = vec![table([heading].into_iter().chain(entries.iter().map(row)))];
    lines.extend(entries.iter().flat_map(notes));
    print(arguments.output, &json!({"plugins": entries}), &lines);
    Ok(Exit::Done)
}

pub fn identity(found: &Found) -> Value {
    let sandboxed = found.kind == Kind::Wasm;
    json!({"name": found.name, "kind": found.kind, "sandboxed": sandboxed, "scope": found.scope, "origin": found.origin()})
}

/// The running gateway may have `--plugins` folders, which come first.
fn with_gateways_own(local: Vec<Found>, listing: &Value) -> Vec<Found> {
    let is_unknown = |entry: &&Value| {
        text(entry, "kind") != "script" && !local.iter().any(|found| found.origin() == text(entry, "origin"))
    };
    let found = |entry: &Value| Found {
        name: text(entry, "name").into(),
        kind: Kind::Wasm,
        scope: Scope::Named,
        path: text(entry, "origin").into(),
        project: None,
    };
    let served = list(listing, "plugins").iter().filter(|entry| text(entry, "state") != "untrusted");
    [served.filter(is_unknown).map(found).collect(), local].concat()
}

fn load(found: &Found, listing: &Value) -> Value {
    let refused = |error: String| json!({"state": "refused", "error": error});
    match found.kind {
        Kind::Wasm => {
            let entry = list(listing, "plugins").iter().find(|entry| text(entry, "origin") == found.origin());
            entry.cloned().unwrap_or_else(|| refused("The running gateway does not load it. Restart that.".into()))
        }
        Kind::Script => Script::load(found)
            .map_or_else(|error| refused(format!("{error:#}.")), |script| plugin_of(&script.report(found)).clone()),
        Kind::Executable => json!({"state": "loaded"}),
    }
}

/// A built-in takes the command. A plugin's tools are still there for `scenegate call`.
fn beside_built_in(found: &Found) -> Value {
    let shadowed_by = json!({"shadowedBy": format!("the built-in `scenegate {}`", found.name)});
    match (external::is_built_in(&found.name), found.kind) {
        (false, _) => Value::Null,
        (true, Kind::Executable) => merged(shadowed_by, json!({"state": "shadowed"})),
        (true, _) => shadowed_by,
    }
}

fn row(entry: &Value) -> [String; 6] {
    let sandbox = if is_true(entry, "sandboxed") { "yes" } else { "NO" };
    let cell = |key| text(entry, key);
    [cell("name"), cell("kind"), sandbox, cell("state"), cell("version"), cell("origin")].map(str::to_owned)
}

fn notes(entry: &Value) -> Vec<String> {
    let shadowed = match (text(entry, "shadowedBy"), text(entry, "state")) {
        ("", _) => String::new(),
        (holder, "shadowed") => format!("It is shadowed by {holder}."),
        (holder, _) => format!("Its command is shadowed by {holder}. `scenegate call` reaches its tools."),
    };
    let warnings = list(entry, "warnings").iter().filter_map(Value::as_str);
    let notes = [text(entry, "error"), &shadowed].into_iter().chain(warnings).filter(|note| !note.is_empty());
    notes.map(|note| format!("\n{}\n  {}", text(entry, "origin"), note.replace('\n', " "))).collect()
}
