//! `scenegate plugin build`

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use scenegate_gate::{Digest, names};
use scenegate_plugins::authoring::{SourceCode, advice, toolchain};
use scenegate_plugins::report::Report;
use scenegate_plugins::{ToolEntry, project_plugins};
use scenegate_system::FileContext;
use serde_json::json;

use super::flags::AuthorFlags;
use super::gateway_access::with_own_gateway;
use super::installation::{Installation, load_component};
use super::plugin_watch;
use crate::exit::Exit;
use crate::terminal::{complain, say, shell_word, table, warn};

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
    flags: AuthorFlags,
}

pub fn run(build: &Build) -> Result<Exit> {
    let installation = Installation::locate(&build.flags.gateway())?;
    let source = SourceCode::find(build.plugin.as_deref(), installation.project(), installation.home())?;
    let once = || {
        let component = toolchain::compile(&source, complain)?;
        let (report, bytes) = with_own_gateway(installation.settings()?, async |gateway| {
            let (loaded, bytes) = load_component(&gateway, &component).await?;
            let is_plugin = |name: &str| !installation.search().named(name).is_empty();
            advice::on_editor_tools(&loaded.plugin, &is_plugin).iter().for_each(warn);
            Ok((gateway.report(&loaded, None), bytes))
        })?;
        report.plugin.warnings().iter().for_each(warn);
        let Some(output) = &build.output else { return install(build, &source, &installation, &bytes, &report) };
        std::fs::write(output, &bytes).cannot_be("written", output)?;
        say(&format!("Wrote {}, with sha256 {}.", output.display(), Digest::of(&bytes)));
        Ok(())
    };
    if build.watch { plugin_watch::repeat(&source, once) } else { once().map(|()| Exit::Done) }
}

fn install(
    build: &Build,
    source: &SourceCode,
    installation: &Installation,
    bytes: &[u8],
    report: &Report,
) -> Result<()> {
    let (owner, name, digest) = (source.owner(), &report.plugin.name, Digest::of(bytes));
    let folder = owner.as_deref().map_or_else(|| installation.home().plugins(), project_plugins);
    let file = scenegate_plugins::install(&folder, name, bytes, None)?;
    installation.record("plugin.build", &json!({"plugin": name, "sha256": digest, "file": file.to_string_lossy()}));
    say(&format!("Installed {}.", file.display()));
    say(&table(report.tools.iter().map(|tool| [format!("  {}", tool.name), risk_now(tool)])));

    if owner.is_some() && !installation.settings()?.rules().trusts(name, digest) {
        if build.trust {
            installation.config().trust(name, digest)?;
            say("This build is now trusted.");
        } else {
            say(&format!("It is the project's, so it is not loaded until you run: scenegate plugin trust {name}"));
        }
    }
    if installation.rules.config.require_signatures {
        say(&format!(
            "It is not loaded until it is signed: scenegate plugin sign {} --key KEY",
            shell_word(&file.to_string_lossy())
        ));
    }
    if report.tools.iter().any(ToolEntry::awaits_allowing) {
        say(&format!("To allowlist this build: scenegate allow add {name}   # with --no-pin, later builds too"));
    }
    Ok(())
}

fn risk_now(tool: &ToolEntry) -> String {
    if tool.awaits_allowing() { "declares read-only, and is not allowlisted".into() } else { names::word(&tool.risk) }
}
