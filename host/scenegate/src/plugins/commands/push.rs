//! `scenegate plugin push`

use anyhow::{Context, Result, ensure};
use clap::Args;
use scenegate_gate::{Code, Digest, Failure};
use serde_json::json;

use super::{Installation, no_such_plugin, plugin_of, print};
use crate::Exit;
use crate::cli::{Output, Setup};
use crate::commands::block_on_one_thread;
use crate::fields::text;
use crate::plugins::inventory::Kind;
use crate::plugins::source::{Source, transfer};
use crate::plugins::{files, registry};
use crate::terminal::complain;

#[derive(Args)]
pub struct Push {
    /// A .wasm file, or the name of a WASM plugin
    #[arg(value_name = "FILE|NAME")]
    plugin: String,
    /// Where to publish it, such as ghcr.io/team/tool:1.0.0
    reference: String,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    setup: Setup,
}

pub fn run(arguments: &Push) -> Result<Exit> {
    let (given, reference) = (&arguments.plugin, registry::reference(&arguments.reference)?);
    ensure!(reference.digest().is_none(), "Push to a tag, such as :1.0.0. The registry gives the digest.");
    let installation = Installation::locate(&arguments.setup)?;
    let bytes = if given.contains(['/', '\\', '.']) {
        files::read(given.as_ref(), installation.max_component_bytes())
            .with_context(|| format!("{given} cannot be read"))?
    } else {
        let named = installation.named(given);
        let first = named.first().with_context(|| no_such_plugin(given))?;
        let found = named.iter().find(|found| found.holds_its_name(&installation.settings));
        let found = found.ok_or_else(|| Failure::new(Code::Refused, first.how_to_trust()))?;
        complain(&format!("Pushing {}.", found.origin()));
        ensure!(found.kind == Kind::Wasm, "Only a WASM plugin can be pushed, and {} is not one.", found.origin());
        found.component(&installation.settings)?
    };
    let report = installation.examine(None, &bytes).with_context(|| format!("{given} is not a usable plugin"))?;
    let (plugin, digest) = (plugin_of(&report), Digest::of(&bytes));

    let target = Source::Registry(reference.clone());
    let manifest_digest = block_on_one_thread(transfer(&target, "pushed", registry::push(&reference, bytes, plugin)))??;
    let pinned = reference.clone_with_digest(manifest_digest).to_string();
    let name = text(plugin, "name");
    let outcome =
        json!({"name": name, "sha256": digest, "reference": reference.to_string(), "pinnedReference": pinned});
    let lines = [
        format!("Pushed {name} to {reference}. To install exactly these bytes:"),
        format!("  scenegate plugin add {reference} --sha256 {digest}"),
    ];
    print(arguments.output, &outcome, &lines);
    Ok(Exit::Done)
}
