//! Helps a new user to allowlist the bundled plugin's reads, which the gate treats like any other plugin's tools.

use anyhow::{Result, ensure};
use scenegate_gate::names;
use scenegate_plugins::{Listing, PluginState, Scope, allowlist};

use super::flags::GatewayFlags;
use super::installation::Installation;
use crate::terminal::{agrees, say};

pub const PLUGIN: &str = "project";

/// Those that are still refused. None if another plugin has taken the name.
pub fn awaiting(listing: &Listing) -> Vec<&str> {
    let waiting = listing.tools.iter().filter(|tool| tool.family() == PLUGIN && tool.awaits_allowing());
    waiting.filter(|_| is_in_use(listing)).map(|tool| tool.name.as_str()).collect()
}

fn is_in_use(listing: &Listing) -> bool {
    let mut loaded = listing.plugins.iter().filter(|plugin| plugin.is(PluginState::Loaded));
    loaded.any(|plugin| plugin.name == PLUGIN && plugin.scope == Some(Scope::Bundled))
}

pub fn allow(flags: &GatewayFlags) -> Result<()> {
    let installation = Installation::locate(flags)?;
    let listing = installation.listing()?;
    ensure!(
        is_in_use(&listing),
        "Nothing was allowed, because the bundled plugin is not the {PLUGIN} in use. `scenegate plugin list` says why."
    );
    let (entries, config) = (allowlist::entries_for(PLUGIN, &listing)?, installation.config());
    config.allow(&entries)?;
    say(&format!("Allowed the bundled plugin's {} read-only tools in {}.", entries.len(), config.file.display()));
    Ok(())
}

/// Says nothing to a user who has chosen among those tools already. A faulty config is for `doctor` to report.
pub fn offer(flags: &GatewayFlags) -> Result<()> {
    let Ok(installation) = Installation::as_named(flags) else { return Ok(()) };
    if installation.rules.policy.allowlist.entries().any(|entry| names::family(&entry.tool).as_deref() == Some(PLUGIN))
    {
        return Ok(());
    }
    let question = "Allow the bundled plugin's read-only tools, which find references and check the project?";
    if agrees(question)? == Some(true) {
        return allow(flags);
    }
    say(&format!(
        "To allow the bundled plugin's reads, run `scenegate allow add {PLUGIN}`, or add --allow-bundled here."
    ));
    Ok(())
}
