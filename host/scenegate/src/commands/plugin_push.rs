//! `scenegate plugin push`

use anyhow::{Context, Result, ensure};
use clap::Args;
use scenegate_gate::{Code, Digest, Failure};
use scenegate_plugins::{Kind, registry};
use scenegate_system::read;
use serde_json::json;

use super::flags::{GatewayFlags, Output};
use super::gateway_access::block_on_one_thread;
use super::installation::{Installation, no_such_plugin};
use crate::exit::Exit;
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
    flags: GatewayFlags,
}

pub fn run(arguments: &Push) -> Result<Exit> {
    let (given, reference) = (&arguments.plugin, registry::reference(&arguments.reference)?);
    ensure!(reference.digest().is_none(), "Push to a tag, such as :1.0.0. The registry gives the digest.");
    let installation = Installation::locate(&arguments.flags)?;
    let bytes = if given.contains(['/', '\\', '.']) {
        read::bytes(given.as_ref(), installation.max_component_bytes())?
    } else {
        let named = installation.search().named(given);
        let first = named.first().with_context(|| no_such_plugin(given))?;
        let found = named.iter().find(|found| installation.search().holds_its_name(found));
        let found = found.ok_or_else(|| Failure::new(Code::Refused, first.how_to_trust()))?;
        complain(&format!("Pushing {}.", found.origin()));
        ensure!(found.kind == Kind::Wasm, "Only a WASM plugin can be pushed, and {} is not one.", found.origin());
        installation.search().component_bytes(found)?
    };
    let report = installation.examine(None, &bytes).with_context(|| format!("{given} is not a usable plugin"))?;
    let (plugin, digest) = (&report.plugin, Digest::of(&bytes));

    let manifest_digest = block_on_one_thread(registry::push(&reference, bytes, plugin))??;
    let pinned = reference.clone_with_digest(manifest_digest).to_string();
    let name = &plugin.name;
    let outcome =
        json!({"name": name, "sha256": digest, "reference": reference.to_string(), "pinnedReference": pinned});
    let lines = [
        format!("Pushed {name} to {reference}. To install exactly these bytes:"),
        format!("  scenegate plugin add {reference} --sha256 {digest}"),
    ];
    arguments.output.print(&outcome, &lines);
    Ok(Exit::Done)
}
