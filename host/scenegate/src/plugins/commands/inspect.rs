//! `scenegate plugin inspect`

use anyhow::{Context, Result};
use clap::Args;
use scenegate_gate::{Digest, names};
use serde_json::{Value, json};

use super::{Installation, no_such_plugin, parse_digest, plugin_of, print};
use crate::Exit;
use crate::cli::{Output, Setup};
use crate::commands::block_on_one_thread;
use crate::fields::{list, merged, text};
use crate::plugins::executables::Executable;
use crate::plugins::inventory::{Found, Kind, Scope};
use crate::plugins::report;
use crate::plugins::scripts::Script;
use crate::plugins::source::{self, Source};

#[derive(Args)]
pub struct Inspect {
    /// A plugin's name, or whatever `plugin add` takes
    #[arg(value_name = "NAME|SOURCE")]
    plugin: String,
    /// Of several plugins with that name, the one with this digest; for a source, the digest that it must have
    #[arg(long, value_name = "DIGEST", value_parser = parse_digest)]
    sha256: Option<Digest>,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    setup: Setup,
}

pub fn run(arguments: &Inspect) -> Result<Exit> {
    let installation = Installation::locate(&arguments.setup)?;
    if arguments.plugin.contains(['/', '\\', '.']) {
        let candidate = Candidate::fetch(&installation, &Source::parse(&arguments.plugin)?, arguments.sha256)?;
        print(arguments.output, &candidate.to_json(), &candidate.lines());
        return Ok(Exit::Done);
    }
    let named = installation.named(&arguments.plugin);
    let is_meant =
        |found: &&Found| arguments.sha256.is_none_or(|meant| found.digest(&installation.settings).ok() == Some(meant));
    let mut report = match named.iter().find(is_meant) {
        Some(found) => examine(&installation, found)?.1,
        None => json!({"plugin": {"name": names::fold(&arguments.plugin), "sha256": arguments.sha256}}),
    };
    // The running gateway knows each risk better: it has its own environment and --plugins.
    if named.iter().find(is_meant).is_none_or(|found| found.kind == Kind::Wasm) {
        report = as_served(report, &installation.listing()?);
    }
    anyhow::ensure!(report.get("tools").is_some(), no_such_plugin(&arguments.plugin));
    let others = named.iter().filter(|other| other.origin() != text(plugin_of(&report), "origin")).map(|other| {
        let choice = other.digest(&installation.settings).map(|digest| format!(" (--sha256 {digest})"));
        format!("\nAnother plugin has that name: {}{}", other.origin(), choice.unwrap_or_default())
    });
    print(arguments.output, &report, &[report::show(&report)].into_iter().chain(others).collect::<Vec<_>>());
    Ok(Exit::Done)
}

/// Takes the tools from the listing, if that serves these bytes.
fn as_served(report: Value, listing: &Value) -> Value {
    let own = plugin_of(&report);
    let is_same = |entry: &&Value| {
        text(entry, "name") == text(own, "name") && ["", text(entry, "sha256")].contains(&text(own, "sha256"))
    };
    let served = list(listing, "plugins").iter().filter(|entry| text(entry, "state") == "loaded").find(is_same);
    let Some(served) = served else { return report };
    let tools = list(listing, "tools").iter().filter(|tool| text(tool, "sha256") == text(served, "sha256"));
    let plugin = if report.get("tools").is_some() { own } else { served };
    report::with_ways_out(json!({"plugin": plugin, "tools": Value::from_iter(tools.cloned())}))
}

/// Reads a plugin once, trusted or not. The report is of the bytes that have the digest.
pub fn examine(installation: &Installation, found: &Found) -> Result<(Digest, Value)> {
    let (digest, report, details) = match found.kind {
        Kind::Wasm => {
            let bytes = found.component(&installation.settings)?;
            let (digest, report) = (Digest::of(&bytes), installation.examine(Some(&found.name), &bytes)?);
            // A project could write its own receipt.
            let source = source::recorded(&found.path, digest).filter(|_| found.scope == Scope::User);
            (digest, report, json!({"source": source}))
        }
        Kind::Script => {
            let script = Script::load(found)?;
            (script.plugin.digest, script.report(found), json!({"files": script.files}))
        }
        Kind::Executable => {
            let Executable { digest, files, .. } = Executable::load(found)?;
            (digest, json!({"plugin": {"name": found.name, "sha256": digest}, "tools": []}), json!({"files": files}))
        }
    };
    let state = if found.is_trusted_as(digest, &installation.settings) { "loaded" } else { "untrusted" };
    let details = merged(super::list::identity(found), merged(details, json!({"state": state})));
    Ok((digest, with_details(report, details)))
}

pub fn with_details(report: Value, details: Value) -> Value {
    let plugin = merged(plugin_of(&report).clone(), details);
    report::with_ways_out(merged(report, json!({"plugin": plugin})))
}

/// A component that is not installed, compared with the one that it would replace.
pub struct Candidate {
    pub bytes: Vec<u8>,
    pub report: Value,
    pub replaces: Option<Digest>,
    newly_asked: Vec<String>,
}

impl Candidate {
    pub fn fetch(installation: &Installation, source: &Source, expected: Option<Digest>) -> Result<Self> {
        let bytes = block_on_one_thread(source.fetch(expected, installation.max_component_bytes()))??;
        let report = installation.examine(None, &bytes).with_context(|| format!("{source} is not a usable plugin"))?;
        let details =
            json!({"kind": Kind::Wasm, "sandboxed": true, "source": source.to_string(), "origin": null, "state": null});
        let report = with_details(report, details);

        let name = text(plugin_of(&report), "name");
        let is_replaced =
            |found: &Found| found.kind == Kind::Wasm && matches!(found.scope, Scope::User | Scope::Bundled);
        let old = installation.named(name).into_iter().find(is_replaced);
        let old = old.and_then(|old| old.component(&installation.settings).ok());
        // Beside a file that does not load, everything is new.
        let old_report = old.as_ref().map(|old| installation.examine(Some(name), old).unwrap_or_default());
        let newly_asked = old_report.map(|old| report::newly_asked(&old, &report)).unwrap_or_default();
        Ok(Self { replaces: old.as_deref().map(Digest::of), newly_asked, bytes, report })
    }

    pub fn to_json(&self) -> Value {
        merged(self.report.clone(), json!({"replaces": self.replaces, "newlyAsks": self.newly_asked}))
    }

    pub fn lines(&self) -> Vec<String> {
        let mut lines = vec![report::show(&self.report)];
        if let Some(old) = self.replaces.filter(|old| *old != Digest::of(&self.bytes)) {
            let verdict = if self.newly_asked.is_empty() { "asks for nothing new." } else { "newly asks for this:" };
            lines.push(format!("\nBeside the build {old}, it {verdict}"));
            lines.extend(self.newly_asked.iter().map(|asked| format!("  {asked}")));
        }
        lines
    }
}
