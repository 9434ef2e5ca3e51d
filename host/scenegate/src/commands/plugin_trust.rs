//! `scenegate plugin trust`

use anyhow::{Context, Result, ensure};
use clap::Args;
use scenegate_gate::names::quote;
use scenegate_gate::{Code, Digest, Failure};
use scenegate_plugins::{Found, PluginState, Scope};
use serde_json::json;

use super::flags::{GatewayFlags, Output, parse_digest};
use super::installation::Installation;
use super::plugin_inspect::examine;
use crate::exit::Exit;

#[derive(Args)]
pub struct Trust {
    /// A plugin in the project's .scenegate/plugins or .unityctl/plugins
    name: String,
    /// The digest that `plugin inspect` showed; nothing is trusted if the plugin has changed since
    #[arg(long, value_name = "DIGEST", value_parser = parse_digest)]
    sha256: Option<Digest>,
    /// Go on trusting the earlier bytes of that name, for another project or branch
    #[arg(long)]
    keep_earlier: bool,
    /// Stop trusting any bytes of that name
    #[arg(long, conflicts_with_all = ["sha256", "keep_earlier"])]
    revoke: bool,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    flags: GatewayFlags,
}

pub fn run(arguments: &Trust) -> Result<Exit> {
    let installation = Installation::locate(&arguments.flags)?;
    let (search, config, name) = (installation.search(), installation.config(), quote(&arguments.name));
    if arguments.revoke {
        ensure!(config.distrust(&arguments.name)?, "{} trusts no plugin {name}.", config.file.display());
        let outcome = json!({"revoked": arguments.name, "config": config.file.to_string_lossy()});
        arguments.output.print(&outcome, &[format!("{} no longer trusts {name}.", config.file.display())]);
        return Ok(Exit::Done);
    }

    ensure!(installation.project().is_some(), "Run this inside a Unity project, or name one with --project.");
    let mut own = search.named(&arguments.name);
    own.retain(|found| found.scope == Scope::Project);
    let is_meant = |found: &&Found| arguments.sha256.is_some() && search.digest(found).ok() == arguments.sha256;
    let found = own.iter().find(is_meant).or(own.first());
    let found =
        found.with_context(|| format!("The project has no plugin {name}. Only a project's own needs trust."))?;
    let (digest, mut report) = examine(&installation, found)?;
    let changed = format!("{} now has the digest {digest}. Nothing was trusted: inspect it again.", found.origin());
    ensure!(arguments.sha256.is_none_or(|meant| meant == digest), Failure::new(Code::Refused, changed));

    if !arguments.keep_earlier {
        config.trust(&found.name, digest)?;
    } else if !search.trusts(found, digest) {
        config.trust_also(&found.name, digest)?;
    }
    report.plugin.state = Some(PluginState::Trusted);
    let done = format!("\n{} now trusts these bytes. Any change to them ends that.", config.file.display());
    arguments.output.print(&report, &[report.to_text(), done]);
    Ok(Exit::Done)
}
