//! `scenegate plugin push`

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::Args;
use scenegate_gate::{Code, Digest, Failure};
use scenegate_plugins::signature::{self, Namespace, Signature};
use scenegate_plugins::{Kind, registry};
use scenegate_system::read;
use serde_json::json;

use super::flags::{GatewayFlags, Output};
use super::gateway_access::block_on_one_thread;
use super::installation::{Installation, no_such_plugin};
use super::plugin_sign::open_key;
use crate::exit::Exit;
use crate::terminal::{complain, warn};

#[derive(Args)]
pub struct Push {
    /// A .wasm file, or the name of a WASM plugin
    #[arg(value_name = "FILE|NAME")]
    plugin: String,
    /// Where to publish it, such as ghcr.io/team/tool:1.0.0
    reference: String,
    /// Sign it with this SSH private key [default: send the FILE.sig that lies beside it, if any]
    #[arg(long, value_name = "PRIVATE_KEY_FILE")]
    sign: Option<PathBuf>,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    flags: GatewayFlags,
}

pub fn run(arguments: &Push) -> Result<Exit> {
    let (given, reference) = (&arguments.plugin, registry::reference(&arguments.reference)?);
    ensure!(reference.digest().is_none(), "Push to a tag, such as :1.0.0. The registry gives the digest.");
    let installation = Installation::locate(&arguments.flags)?;
    let (file, bytes) = if given.contains(['/', '\\', '.']) {
        (PathBuf::from(given), read::bytes(given.as_ref(), installation.max_component_bytes())?)
    } else {
        let named = installation.search().named(given);
        let first = named.first().with_context(|| no_such_plugin(given))?;
        let found = named.iter().find(|found| installation.search().holds_its_name(found));
        let found = found.ok_or_else(|| Failure::new(Code::Refused, first.how_to_trust()))?;
        complain(&format!("Pushing {}.", found.origin()));
        ensure!(found.kind == Kind::Wasm, "Only a WASM plugin can be pushed, and {} is not one.", found.origin());
        (found.path.clone(), installation.search().component_bytes(found)?)
    };
    let report = installation.examine(None, &bytes).with_context(|| format!("{given} is not a usable plugin"))?;
    let (plugin, digest) = (&report.plugin, Digest::of(&bytes));

    let signature = match &arguments.sign {
        Some(key) => Some(open_key(key, Namespace::Plugin)?.sign(Namespace::Plugin, &bytes)?),
        None => signature_beside(&file, &bytes)?,
    };

    let pushed = block_on_one_thread(registry::push(&reference, bytes, plugin, signature.as_ref()))??;
    let pinned = reference.clone_with_digest(pushed.manifest_digest).to_string();
    let (name, key) = (&plugin.name, signature.map(|signature| signature.key().to_string()));
    let outcome = json!({"name": name, "sha256": digest, "reference": reference.to_string(), "pinnedReference": pinned,
                         "fingerprint": key, "warnings": pushed.warnings});
    let signed = key.map(|key| format!(", signed with the key {key}")).unwrap_or_default();
    let lines = [
        format!("Pushed {name} to {reference}{signed}. To install exactly these bytes:"),
        format!("  scenegate plugin add {reference} --sha256 {digest}"),
    ];
    arguments.output.print(&outcome, &lines);
    pushed.warnings.iter().for_each(warn);
    Ok(Exit::Done)
}

fn signature_beside(file: &Path, bytes: &[u8]) -> Result<Option<Signature>> {
    let beside = signature::file_beside(file);
    if !beside.is_file() {
        return Ok(None);
    }
    let signature = Signature::beside(file, Namespace::Plugin);
    let signature = signature.inspect_err(|why| warn(format!("The plugin is pushed unsigned: {why}."))).ok();
    let stale = format!("{} is the signature of other bytes. Nothing was pushed: sign again.", beside.display());
    ensure!(signature.iter().all(|signature| signature.matches(bytes)), Failure::new(Code::Refused, stale));
    Ok(signature)
}
