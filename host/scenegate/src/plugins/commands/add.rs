//! `scenegate plugin add`

use anyhow::{Result, ensure};
use clap::Args;
use scenegate_gate::{Digest, names};
use serde_json::{Value, json};

use super::inspect::Candidate;
use super::{Installation, parse_digest, plugin_of, print};
use crate::Exit;
use crate::cli::{Output, Setup};
use crate::fields::{list, merged, text};
use crate::plugins::inventory::{Kind, Scope};
use crate::plugins::source::Source;
use crate::plugins::{self, allowlist};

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
    setup: Setup,
}

pub fn run(arguments: &Add) -> Result<Exit> {
    let source = Source::parse(&arguments.source)?;
    ensure!(
        arguments.sha256.is_some() || !matches!(source, Source::Https(_)),
        "A URL needs the digest that its publisher gives: add --sha256 DIGEST. Nothing was downloaded."
    );
    let installation = Installation::locate(&arguments.setup)?;
    let candidate = Candidate::fetch(&installation, &source, arguments.sha256)?;
    let (name, digest) = (text(plugin_of(&candidate.report), "name"), Digest::of(&candidate.bytes));

    let file = plugins::install(&installation.settings.home.plugins(), name, &candidate.bytes)?;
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
    print(arguments.output, &merged(candidate.to_json(), outcome), &lines);
    Ok(Exit::Done)
}

fn precedence_notes(installation: &Installation, name: &str) -> Vec<String> {
    let mut others = installation.named(name);
    others.retain(|other| other.holds_its_name(&installation.settings));
    let note = |other: &plugins::inventory::Found| match (other.kind, other.scope) {
        (Kind::Wasm, Scope::User) => None,
        (Kind::Wasm, Scope::Named | Scope::Project) => Some(format!("Here, {} is used in its place.", other.origin())),
        _ => Some(format!("It shadows another plugin of that name: {}.", other.origin())),
    };
    others.iter().filter_map(note).collect()
}

fn allowlist_notes(installation: &Installation, candidate: &Candidate) -> Vec<String> {
    let (name, digest) = (text(plugin_of(&candidate.report), "name"), Digest::of(&candidate.bytes));
    let rules = installation.settings.rules();
    let mut notes = Vec::new();
    for entry in rules.policy.allowlist.entries().filter(|entry| names::family(&entry.tool).as_deref() == Some(name)) {
        let tool = allowlist::find_tool(&entry.tool, &candidate.report).unwrap_or(&Value::Null);
        match (entry.sha256, text(tool, "risk") == "read-only") {
            (None, true) if candidate.replaces != Some(digest) => {
                notes.push(format!("{} is allowed without a pin, so these bytes inherit that.", entry.tool));
            }
            (Some(pin), false) if pin != digest => {
                notes.push(format!("{} is no longer exempt: its entry is pinned to other bytes.", entry.tool));
            }
            _ => {}
        }
    }
    let could_be_allowed = |tool: &Value| {
        text(tool, "risk") != text(tool, "declaredAccess") && names::never_exempt(text(tool, "name")).is_none()
    };
    if list(&candidate.report, "tools").iter().any(could_be_allowed) {
        notes.push(format!("To let its read-only tools run without confirmation: scenegate allow add {name}"));
    }
    notes
}
