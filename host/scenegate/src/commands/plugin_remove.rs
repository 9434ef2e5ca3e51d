//! `scenegate plugin remove`

use std::path::Path;

use anyhow::{Result, bail};
use clap::Args;
use scenegate_gate::{Digest, Grant, names};
use scenegate_home::{Revoked, StateStore};
use scenegate_plugins::{Found, Kind, PluginEntry, Scope, take_away};
use serde_json::json;

use super::flags::{GatewayFlags, Output};
use super::installation::{Installation, no_such_plugin};
use crate::exit::Exit;
use crate::fields::merged;

#[derive(Args)]
pub struct Remove {
    name: String,
    /// Remove the user's plugin, even if the project has one of that name
    #[arg(short, long)]
    global: bool,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    flags: GatewayFlags,
}

pub fn run(arguments: &Remove) -> Result<Exit> {
    let installation = Installation::locate(&arguments.flags)?;
    let mut others = installation.search().named(&arguments.name);
    let is_meant = |found: &Found| found.scope == Scope::User || (found.scope == Scope::Project && !arguments.global);
    let found = match (others.iter().position(is_meant), others.first()) {
        (Some(index), _) => others.remove(index),
        (None, Some(other)) => bail!("That plugin is not one that you installed: it is {}.", other.origin()),
        (None, None) => bail!(no_such_plugin(&arguments.name)),
    };

    let was_trusted = installation.search().holds_its_name(&found);
    // The grants go first: left behind, one without a pin would pass to whatever takes the name next.
    let revoked = revoke_grants(&installation, &found, &others)?;
    let (lost_network, lost_state) =
        (revoke_network(&installation, &found, &others)?, delete_state(&installation, &found, was_trusted)?);
    let kept_in = take_away(&found)?;
    installation.record("plugin.remove", &json!({"plugin": found.name, "file": found.origin()}));

    let mut lines = vec![format!("Removed {}.", found.origin())];
    lines.extend(kept_in.iter().map(|folder| format!("Its files are now in {}.", folder.display())));
    lines.extend(revoked.iter().map(|tool| format!("{tool} is no longer on the allowlist.")));
    lines.extend(lost_network.then(|| "Its hosts and secrets are no longer granted.".into()));
    lines.extend(lost_state.then(|| "Its state was deleted.".into()));
    if found.scope == Scope::Project && installation.settings()?.rules().trusted_digests(&found.name).next().is_some() {
        let advice = "Other bytes of that name are still trusted, with their allowlist entries. To drop the trust";
        lines.push(format!("{advice}: scenegate plugin trust {} --revoke", found.name));
    }
    lines.extend(others.iter().map(|other| format!("Another plugin has that name: {}", other.origin())));
    let outcome = json!({"keptIn": kept_in.as_deref().map(Path::to_string_lossy), "revoked": revoked,
                         "revokedNetwork": lost_network, "deletedState": lost_state});
    arguments.output.print(&merged(json!(PluginEntry::default().at(&found)), outcome), &lines);
    Ok(Exit::Done)
}

/// Gives the tools that were taken off the allowlist.
fn revoke_grants(installation: &Installation, found: &Found, others: &[Found]) -> Result<Vec<String>> {
    let (search, config) = (installation.search(), installation.config());
    let is_in_use = |other: &&Found| other.kind == Kind::Wasm && search.holds_its_name(other);
    let successors: Vec<_> = others.iter().filter(is_in_use).collect();
    let digests: Vec<_> = successors.iter().flat_map(|other| search.pins(other)).collect();
    let was_serving = is_in_use(&found) && successors.iter().all(|other| other.scope > found.scope);

    let mut revoked = Vec::new();
    for entry in installation.rules.config.read_only.iter().filter(|_| was_serving) {
        let is_its_own = names::family(&entry.tool).as_ref() == Some(&found.name)
            && entry.sha256.is_none_or(|pin| !digests.contains(&pin));
        if is_its_own && config.revoke(&entry.tool)? {
            revoked.push(entry.tool.clone());
        }
    }
    if found.scope == Scope::Project && search.holds_its_name(found) {
        config.distrust(&found.name)?;
    }
    Ok(revoked)
}

/// Unless they are for another plugin of that name. Its settings stay, since they give it nothing.
fn revoke_network(installation: &Installation, found: &Found, others: &[Found]) -> Result<bool> {
    let search = installation.search();
    let grant = installation.rules.config.plugins.get(&found.name).filter(|_| found.kind == Kind::Wasm);
    let in_studios = Vec::from_iter(studio_builds(installation, &found.name).map(|(_, digest)| digest));
    let is_for_another = |grant: &Grant| match grant.sha256 {
        Some(pin) => in_studios.contains(&pin) || others.iter().any(|other| search.pins(other).contains(&pin)),
        None => !in_studios.is_empty() || others.iter().any(|other| search.usable_origin(other).is_some()),
    };
    let is_its_own = grant.is_some_and(|grant| grant.concerns_network() && !is_for_another(grant));
    if is_its_own {
        installation.config().revoke_grant(&found.name, &[Revoked::Network])?;
    }
    Ok(is_its_own)
}

/// A store that belongs to another plugin of that name stays.
fn delete_state(installation: &Installation, found: &Found, was_trusted: bool) -> Result<bool> {
    let store = |project| StateStore::new(installation.home(), &found.name, project);
    Ok(match (found.kind, found.scope) {
        (Kind::Wasm, Scope::Project) => was_trusted && store(installation.project()).delete()?,
        (Kind::Wasm, _) => {
            let kept = studio_builds(installation, &found.name).map(|(project, _)| store(Some(project)));
            StateStore::delete_all(installation.home(), &found.name, &Vec::from_iter(kept))?
        }
        _ => false,
    })
}

/// Each project whose studio file has a plugin of this name, with that plugin's digest.
fn studio_builds<'a>(installation: &'a Installation, name: &'a str) -> impl Iterator<Item = (&'a Path, Digest)> {
    installation.rules.studios.iter().filter_map(move |studio| {
        let (plugin, _) = studio.plugins.iter().find(|(plugin, _)| plugin.name == name)?;
        Some((studio.project.as_path(), plugin.sha256))
    })
}
