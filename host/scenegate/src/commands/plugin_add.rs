//! `scenegate plugin add`

use anyhow::{Result, ensure};
use clap::Args;
use scenegate_gate::{Digest, Risk, names};
use scenegate_plugins::source::Source;
use scenegate_plugins::{Found, Kind, Scope, ToolEntry, install};
use serde_json::json;

use super::flags::{GatewayFlags, Output, parse_digest};
use super::installation::Installation;
use super::plugin_inspect::Candidate;
use crate::exit::Exit;
use crate::fields::merged;

#[derive(Args)]
pub struct Add {
    /// A .wasm file, an https:// URL, or an OCI reference such as ghcr.io/team/tool:1.0.0
    source: String,
    /// The digest that the component must have; a URL needs it
    #[arg(long, value_name = "DIGEST", value_parser = parse_digest)]
    sha256: Option<Digest>,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    flags: GatewayFlags,
}

pub fn run(arguments: &Add) -> Result<Exit> {
    let source = Source::parse(&arguments.source)?;
    ensure!(
        arguments.sha256.is_some() || !matches!(source, Source::Https(_)),
        "A URL needs the digest that its publisher gives: add --sha256 DIGEST. Nothing was downloaded."
    );
    let installation = Installation::locate(&arguments.flags)?;
    let candidate = Candidate::fetch(&installation, &source, arguments.sha256)?;
    let (name, digest) = (candidate.report.plugin.name.as_str(), Digest::of(&candidate.bytes));

    let file = install(&installation.home().plugins(), name, &candidate.bytes)?;
    let edit = json!({"plugin": name, "sha256": digest, "source": source.to_string(), "replaces": candidate.replaces});
    installation.record("plugin.add", &edit);
    let mut notes: Vec<String> = source.record(&file, digest).err().iter().map(|error| format!("{error:#}.")).collect();
    notes.extend(precedence_notes(&installation, name));
    notes.extend(allowlist_notes(&installation, &candidate));

    let (action, verb) = match candidate.replaces {
        None => ("installed", "Installed"),
        Some(old) if old == digest => ("unchanged", "Already up to date:"),
        Some(_) => ("updated", "Updated"),
    };
    let outcome = json!({"action": action, "file": file.to_string_lossy(), "notes": notes});
    let lines = [candidate.lines(), vec![format!("\n{verb} {}.", file.display())], notes].concat();
    arguments.output.print(&merged(candidate.to_json(), outcome), &lines);
    Ok(Exit::Done)
}

fn precedence_notes(installation: &Installation, name: &str) -> Vec<String> {
    let mut others = installation.search().named(name);
    others.retain(|other| installation.search().holds_its_name(other));
    let note = |other: &Found| match (other.kind, other.scope) {
        (Kind::Wasm, Scope::User) => None,
        (Kind::Wasm, Scope::Named | Scope::Project) => Some(format!("Here, {} is used in its place.", other.origin())),
        _ => Some(format!("It shadows another plugin of that name: {}.", other.origin())),
    };
    others.iter().filter_map(note).collect()
}

fn allowlist_notes(installation: &Installation, candidate: &Candidate) -> Vec<String> {
    let (name, digest) = (candidate.report.plugin.name.as_str(), Digest::of(&candidate.bytes));
    let rules = &installation.rules;
    let mut notes = Vec::new();
    for entry in rules.policy.allowlist.entries().filter(|entry| names::family(&entry.tool).as_deref() == Some(name)) {
        match (entry.sha256, candidate.report.tool(&entry.tool).is_some_and(|tool| tool.risk == Risk::ReadOnly)) {
            (None, true) if candidate.replaces != Some(digest) => {
                notes.push(format!("{} is allowed without a pin, so these bytes inherit that.", entry.tool));
            }
            (Some(pin), false) if pin != digest => {
                notes.push(format!("{} is no longer exempt: its entry is pinned to other bytes.", entry.tool));
            }
            _ => {}
        }
    }
    let could_be_allowed = |tool: &ToolEntry| tool.awaits_allowing() && names::never_exempt(&tool.name).is_none();
    if candidate.report.tools.iter().any(could_be_allowed) {
        notes.push(format!("To let its read-only tools run without confirmation: scenegate allow add {name}"));
    }
    notes
}
