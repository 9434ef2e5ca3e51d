//! `scenegate plugin inspect`

use anyhow::{Context, Result};
use clap::Args;
use scenegate_gate::{Digest, names};
use scenegate_plugins::executables::Executable;
use scenegate_plugins::report::Report;
use scenegate_plugins::scripts::Script;
use scenegate_plugins::source::{self, Source};
use scenegate_plugins::{Found, Kind, PluginEntry, PluginState, Scope};
use scenegate_sandbox::Origin;

use super::candidate::Candidate;
use super::flags::{GatewayFlags, Output, parse_digest};
use super::installation::{Installation, no_such_plugin};
use crate::exit::Exit;
use crate::terminal::warn;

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
        let source = Source::parse(&arguments.plugin)?;
        let candidate = Candidate::examine(&installation, &source, installation.fetch(&source, arguments.sha256)?)?;
        arguments.output.print(&candidate.to_json(), &candidate.lines());
        candidate.concerns.iter().for_each(|concern| warn(&concern.message));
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
        if let Some(served) = Report::as_served(&name, digest, installation.listing()?) {
            let given = served.plugin.given.clone();
            let plugin = PluginEntry { given, ..report.map_or(served.plugin, |own| own.plugin) };
            report = Some(Report { plugin, tools: served.tools });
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

/// Reads a plugin once, trusted or not. The report is of the bytes that have the digest.
pub fn examine(installation: &Installation, found: &Found) -> Result<(Digest, Report)> {
    let (digest, plugin, tools) = match found.kind {
        Kind::Wasm => {
            let bytes = installation.search().component_bytes(found)?;
            let digest = Digest::of(&bytes);
            let origin = Origin::Project(found.path.clone(), digest);
            let verified = (found.scope != Scope::Bundled).then(|| installation.search().verify(&found.name, origin));
            let (signer, error) = match verified.transpose() {
                Ok(verified) => (verified.and_then(|verified| verified.signer), None),
                Err(failure) => (None, Some(failure.message.clone())),
            };
            let report = installation.examine_signed(Some(&found.name), &bytes, |_| signer)?;
            let source = match found.scope {
                Scope::User => source::recorded(&found.path, digest),
                Scope::Studio => {
                    let listed = installation.search().studio().and_then(|studio| studio.plugin(&found.path));
                    listed.filter(|listed| listed.sha256 == digest).map(|listed| listed.source.clone())
                }
                // A project could write its own receipt.
                Scope::Named | Scope::Project | Scope::Bundled => None,
            };
            (digest, PluginEntry { source: Some(source), error, ..report.plugin }, report.tools)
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
    let state = match installation.search().trusts(found, digest) {
        false => PluginState::Untrusted,
        true if plugin.error.is_some() => PluginState::Refused,
        true => PluginState::Loaded,
    };
    Ok((digest, Report::new(PluginEntry { state: Some(state), ..plugin.at(found) }, tools)))
}
