//! `scenegate plugin build`

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::Args;
use scenegate_gate::Digest;
use serde_json::Value;

use super::source::{Source, plugins_of};
use super::{Scope, read_component, toolchain, watch};
use crate::Exit;
use crate::commands::with_own_gateway;
use crate::fields::{list, text};
use crate::gateway::Gateway;
use crate::plugins::commands::Installation;
use crate::plugins::{self, config_edit};
use crate::terminal::{self, say, table};

#[derive(Args)]
#[command(after_help = "A build runs the folder's own scripts with your rights, outside the sandbox.")]
pub struct Build {
    /// The plugin's name or folder [default: the working directory]
    plugin: Option<PathBuf>,
    /// Trust what is built. A project's plugin is not loaded until it is trusted
    #[arg(long)]
    trust: bool,
    /// Build again at each change. A running gateway uses the new build from its next call
    #[arg(long)]
    watch: bool,
    /// Write the checked component here instead of installing it
    #[arg(short, long, value_name = "FILE", conflicts_with = "trust")]
    output: Option<PathBuf>,
    #[command(flatten)]
    scope: Scope,
}

pub fn run(build: &Build) -> Result<Exit> {
    let mut setup = build.scope.setup();
    setup.config = Some(Installation::locate(&setup)?.settings.config_file).filter(|file| file.is_file());
    let source = Source::find(build.plugin.as_deref(), setup.project_folder()?.as_deref())?;
    let once = || {
        let component = toolchain::compile(&source)?;
        with_own_gateway(&setup, async |gateway| {
            let bytes = read_component(&gateway, &component)?;
            let report = gateway.inspect(None, &bytes).await?;
            terminal::warn_of(plugin_of(&report));
            let Some(output) = &build.output else { return install(build, &source, &gateway, &bytes, &report) };
            fs::write(output, &bytes).with_context(|| format!("{} cannot be written", output.display()))?;
            say(&format!("Wrote {}, with sha256 {}.", output.display(), Digest::of(&bytes)));
            Ok(())
        })
    };
    if build.watch { watch::repeat(&source, once) } else { once().map(|()| Exit::Done) }
}

fn install(build: &Build, source: &Source, gateway: &Gateway, bytes: &[u8], report: &Value) -> Result<()> {
    let (settings, owner) = (&gateway.settings, source.owner());
    let (name, digest) = (text(plugin_of(report), "name"), Digest::of(bytes));
    let file = plugins::install(&owner.as_deref().map_or_else(|| settings.home.plugins(), plugins_of), name, bytes)?;
    say(&format!("Installed {}.", file.display()));
    let tools = list(report, "tools");
    say(&table(tools.iter().map(|tool| [format!("  {}", text(tool, "name")), standing(tool).into()])));

    if owner.is_some() && !settings.rules().trusts(name, digest) {
        if build.trust {
            config_edit::trust(&settings.config_file, name, digest)?;
            say("This build is now trusted.");
        } else {
            say(&format!("It is the project's, so it is not loaded until you run: scenegate plugin trust {name}"));
        }
    }
    if tools.iter().any(awaits_allowing) {
        say(&format!("To allowlist this build: scenegate allow add {name}   # with --no-pin, later builds too"));
    }
    Ok(())
}

fn plugin_of(report: &Value) -> &Value {
    report.get("plugin").unwrap_or(&Value::Null)
}

fn awaits_allowing(tool: &Value) -> bool {
    text(tool, "declaredAccess") != text(tool, "risk")
}

fn standing(tool: &Value) -> &str {
    if awaits_allowing(tool) { "declares read-only, and is not allowlisted" } else { text(tool, "risk") }
}
