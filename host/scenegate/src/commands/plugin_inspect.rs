//! `scenegate plugin inspect`

use anyhow::{Context, Result};
use clap::Args;
use scenegate_gate::{Digest, names};
use scenegate_plugins::executables::Executable;
use scenegate_plugins::report::Report;
use scenegate_plugins::scripts::Script;
use scenegate_plugins::source::{self, Source};
use scenegate_plugins::{Found, Kind, Listing, PluginEntry, PluginState, Scope};
use serde_json::{Value, json};

use super::flags::{GatewayFlags, Output, parse_digest};
use super::gateway_access::block_on_one_thread;
use super::installation::{Installation, no_such_plugin};
use crate::exit::Exit;
use crate::fields::merged;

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
    flags: GatewayFlags,
}

pub fn run(arguments: &Inspect) -> Result<Exit> {
    let installation = Installation::locate(&arguments.flags)?;
    if arguments.plugin.contains(['/', '\\', '.']) {
        let candidate = Candidate::fetch(&installation, &Source::parse(&arguments.plugin)?, arguments.sha256)?;
        arguments.output.print(&candidate.to_json(), &candidate.lines());
        return Ok(Exit::Done);
    }
    let (search, name) = (installation.search(), names::fold(&arguments.plugin));
    let named = search.named(&name);
    let meant =
        named.iter().find(|found| arguments.sha256.is_none_or(|meant| search.digest(found).ok() == Some(meant)));
    let mut report = meant.map(|found| examine(&installation, found)).transpose()?.map(|(_, report)| report);
    // The running gateway knows each risk better: it has its own environment and --plugins.
    if meant.is_none_or(|found| found.kind == Kind::Wasm) {
        let digest = report.as_ref().map_or(arguments.sha256, |report| report.plugin.sha256);
        if let Some(served) = as_served(&name, digest, installation.listing()?) {
            report = Some(Report { plugin: report.map_or(served.plugin, |own| own.plugin), tools: served.tools });
        }
    }
    let report = report.with_context(|| no_such_plugin(&arguments.plugin))?;
    let others = named.iter().filter(|other| other.origin() != report.plugin.origin()).map(|other| {
        let choice = search.digest(other).map(|digest| format!(" (--sha256 {digest})"));
        format!("\nAnother plugin has that name: {}{}", other.origin(), choice.unwrap_or_default())
    });
    arguments.output.print(&report, &Vec::from_iter([report.to_text()].into_iter().chain(others)));
    Ok(Exit::Done)
}

/// What a listing says of the plugin with this name, if it serves these bytes.
fn as_served(name: &str, digest: Option<Digest>, Listing { mut tools, plugins, .. }: Listing) -> Option<Report> {
    let is_same = |entry: &PluginEntry| entry.name == name && digest.is_none_or(|digest| entry.sha256 == Some(digest));
    let served = plugins.into_iter().filter(|entry| entry.is(PluginState::Loaded)).find(is_same)?;
    tools.retain(|tool| tool.sha256 == served.sha256);
    Some(Report::new(served, tools))
}

/// Reads a plugin once, trusted or not. The report is of the bytes that have the digest.
pub fn examine(installation: &Installation, found: &Found) -> Result<(Digest, Report)> {
    let (digest, plugin, tools) = match found.kind {
        Kind::Wasm => {
            let bytes = installation.search().component_bytes(found)?;
            let (digest, report) = (Digest::of(&bytes), installation.examine(Some(&found.name), &bytes)?);
            // A project could write its own receipt.
            let source = source::recorded(&found.path, digest).filter(|_| found.scope == Scope::User);
            (digest, PluginEntry { source: Some(source), ..report.plugin }, report.tools)
        }
        Kind::Script => {
            let script = Script::load(found).map_err(|failure| anyhow::anyhow!("{failure}"))?;
            let plugin = PluginEntry { files: Some(script.files.clone()), ..PluginEntry::loaded(&script.plugin) };
            (script.plugin.digest, plugin, script.tools())
        }
        Kind::Executable => {
            let Executable { digest, files, .. } = Executable::load(found)?;
            (digest, PluginEntry { sha256: Some(digest), files: Some(files), ..PluginEntry::default() }, Vec::new())
        }
    };
    let state = if installation.search().trusts(found, digest) { PluginState::Loaded } else { PluginState::Untrusted };
    Ok((digest, Report::new(PluginEntry { state: Some(state), ..plugin.at(found) }, tools)))
}

/// A component that is not installed, compared with the one that it would replace.
pub struct Candidate {
    pub bytes: Vec<u8>,
    pub report: Report,
    pub replaces: Option<Digest>,
    newly_asked: Vec<String>,
}

impl Candidate {
    pub fn fetch(installation: &Installation, source: &Source, expected: Option<Digest>) -> Result<Self> {
        let bytes = block_on_one_thread(source.fetch(expected, installation.max_component_bytes()))??;
        let mut report =
            installation.examine(None, &bytes).with_context(|| format!("{source} is not a usable plugin"))?;
        let source = Some(Some(source.to_string()));
        report.plugin =
            PluginEntry { kind: Some(Kind::Wasm), sandboxed: Some(true), source, state: None, ..report.plugin };

        let (search, name) = (installation.search(), &report.plugin.name);
        let is_replaced =
            |found: &Found| found.kind == Kind::Wasm && matches!(found.scope, Scope::User | Scope::Bundled);
        let old = search.named(name).into_iter().find(is_replaced);
        let old = old.and_then(|old| search.component_bytes(&old).ok());
        // Beside a file that does not load, everything is new.
        let old_report = old.as_ref().map(|old| installation.examine(Some(name), old).unwrap_or_default());
        let newly_asked = old_report.map(|old| report.newly_asked(&old)).unwrap_or_default();
        Ok(Self { replaces: old.as_deref().map(Digest::of), newly_asked, bytes, report })
    }

    pub fn to_json(&self) -> Value {
        merged(json!(self.report), json!({"replaces": self.replaces, "newlyAsks": self.newly_asked}))
    }

    pub fn lines(&self) -> Vec<String> {
        let mut lines = vec![self.report.to_text()];
        if let Some(old) = self.replaces.filter(|old| *old != Digest::of(&self.bytes)) {
            let verdict = if self.newly_asked.is_empty() { "asks for nothing new." } else { "newly asks for this:" };
            lines.push(format!("\nBeside the build {old}, it {verdict}"));
            lines.extend(self.newly_asked.iter().map(|asked| format!("  {asked}")));
        }
        lines
    }
}
