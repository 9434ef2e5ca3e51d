//! `scenegate plugin trust`

use anyhow::{Context, Result, ensure};
use clap::Args;
use scenegate_gate::names::quote;
use scenegate_gate::{Code, Digest, Failure};
use serde_json::json;

use super::{Installation, inspect, parse_digest, print};
use crate::Exit;
use crate::cli::{Output, Setup};
use crate::plugins::inventory::{Found, Scope};
use crate::plugins::{config_edit, report};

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
    setup: Setup,
}

pub fn run(arguments: &Trust) -> Result<Exit> {
    let installation = Installation::locate(&arguments.setup)?;
    let (settings, name) = (&installation.settings, quote(&arguments.name));
    let config = &settings.config_file;
    if arguments.revoke {
        ensure!(config_edit::distrust(config, &arguments.name)?, "{} trusts no plugin {name}.", config.display());
        let outcome = json!({"revoked": arguments.name, "config": config.to_string_lossy()});
        print(arguments.output, &outcome, &[format!("{} no longer trusts {name}.", config.display())]);
        return Ok(Exit::Done);
    }

    ensure!(settings.project.is_some(), "Run this inside a Unity project, or name one with --project.");
    let mut own = installation.named(&arguments.name);
    own.retain(|found| found.scope == Scope::Project);
    let is_meant = |found: &&Found| arguments.sha256.is_some() && found.digest(settings).ok() == arguments.sha256;
    let found = own.iter().find(is_meant).or(own.first());
    let found =
        found.with_context(|| format!("The project has no plugin {name}. Only a project's own needs trust."))?;
    let (digest, report) = inspect::examine(&installation, found)?;
    let changed = format!("{} now has the digest {digest}. Nothing was trusted: inspect it again.", found.origin());
    ensure!(arguments.sha256.is_none_or(|meant| meant == digest), Failure::new(Code::Refused, changed));

    if !arguments.keep_earlier {
        config_edit::trust(config, &found.name, digest)?;
    } else if !found.is_trusted_as(digest, settings) {
        config_edit::trust_also(config, &found.name, digest)?;
    }
    let report = inspect::with_details(report, json!({"state": "trusted"}));
    let done = format!("\n{} now trusts these bytes. Any change to them ends that.", config.display());
    print(arguments.output, &report, &[report::show(&report), done]);
    Ok(Exit::Done)
}
