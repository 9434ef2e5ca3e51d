//! `scenegate plugin list`

use std::collections::HashMap;

use anyhow::Result;
use clap::Args;
use scenegate_gate::names::word;
use scenegate_plugins::scripts::Script;
use scenegate_plugins::{Found, Kind, Listing, PluginEntry, PluginState, Scope};
use serde_json::json;

use super::flags::{GatewayFlags, Output};
use super::installation::Installation;
use super::plugin_command::is_built_in;
use crate::exit::Exit;
use crate::terminal::table;

#[derive(Args)]
pub struct List {
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    flags: GatewayFlags,
}

pub fn run(arguments: &List) -> Result<Exit> {
    let installation = Installation::locate(&arguments.flags)?;
    let listing = installation.listing()?;
    let mut holders: HashMap<String, String> = HashMap::new();
    let mut entries = Vec::new();
    for found in with_gateways_own(installation.search().all(), &listing) {
        let entry = if !installation.search().holds_its_name(&found) {
            PluginEntry::unusable(PluginState::Untrusted, found.how_to_trust())
        } else if let Some(holder) = holders.get(&found.name) {
            PluginEntry {
                state: Some(PluginState::Shadowed),
                shadowed_by: Some(holder.clone()),
                ..PluginEntry::default()
            }
        } else {
            holders.insert(found.name.clone(), found.origin());
            beside_built_in(&found, load(&found, &listing))
        };
        entries.push(entry.at(&found));
    }
    entries.sort_by(|left, right| left.name.cmp(&right.name));

    let heading = ["NAME", "KIND", "SANDBOX", "STATE", "VERSION", "PLACE"].map(str::to_owned);
    let mut lines = vec![table([heading].into_iter().chain(entries.iter().map(row)))];
    lines.extend(entries.iter().flat_map(notes));
    arguments.output.print(&json!({"plugins": entries}), &lines);
    Ok(Exit::Done)
}

/// The running gateway may have `--plugins` folders, which come first.
fn with_gateways_own(local: Vec<Found>, listing: &Listing) -> Vec<Found> {
    let is_unknown = |entry: &&PluginEntry| {
        entry.kind != Some(Kind::Script) && !local.iter().any(|found| found.origin() == entry.origin())
    };
    let found = |entry: &PluginEntry| Found {
        name: entry.name.clone(),
        kind: Kind::Wasm,
        scope: Scope::Named,
        path: entry.origin().into(),
        project: None,
    };
    let served = listing.plugins.iter().filter(|entry| !entry.is(PluginState::Untrusted));
    [served.filter(is_unknown).map(found).collect(), local].concat()
}

fn load(found: &Found, listing: &Listing) -> PluginEntry {
    let refused = |error: &str| PluginEntry::unusable(PluginState::Refused, error.into());
    match found.kind {
        Kind::Wasm => {
            let entry = listing.plugins.iter().find(|entry| entry.origin() == found.origin());
            entry.cloned().unwrap_or_else(|| refused("The running gateway does not load it. Restart that."))
        }
        Kind::Script => {
            Script::load(found).map_or_else(|why| refused(&why.message), |script| PluginEntry::loaded(&script.plugin))
        }
        Kind::Executable => PluginEntry { state: Some(PluginState::Loaded), ..PluginEntry::default() },
    }
}

/// A built-in takes the command. A plugin's tools are still there for `scenegate call`.
fn beside_built_in(found: &Found, entry: PluginEntry) -> PluginEntry {
    if !is_built_in(&found.name) {
        return entry;
    }
    let state = if found.kind == Kind::Executable { Some(PluginState::Shadowed) } else { entry.state };
    PluginEntry { state, shadowed_by: Some(format!("the built-in `scenegate {}`", found.name)), ..entry }
}

fn row(entry: &PluginEntry) -> [String; 6] {
    let sandbox = if entry.sandboxed == Some(true) { "yes" } else { "NO" };
    let version = entry.version.clone().unwrap_or_default();
    [entry.name.clone(), word(&entry.kind), sandbox.into(), word(&entry.state), version, entry.origin().into()]
}

fn notes(entry: &PluginEntry) -> Vec<String> {
    let shadowed = match (&entry.shadowed_by, is_built_in(&entry.name)) {
        (None, _) => String::new(),
        (Some(holder), false) => format!("It is shadowed by {holder}."),
        (Some(holder), true) => {
            format!("It is shadowed by {holder}. `scenegate plugin run {}` reaches it.", entry.name)
        }
    };
    let notes = [entry.error(), &shadowed].into_iter().chain(entry.warnings().iter().map(String::as_str));
    notes
        .filter(|note| !note.is_empty())
        .map(|note| format!("\n{}\n  {}", entry.origin(), note.replace('\n', " ")))
        .collect()
}
