//! `scenegate plugin remove`

use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Context, Result, bail};
use clap::Args;
use scenegate_gate::names;
use serde_json::json;

use super::{Installation, no_such_plugin, print};
use crate::Exit;
use crate::cli::{Output, Setup};
use crate::fields::merged;
use crate::plugins::inventory::{Found, Kind, Scope};
use crate::plugins::{bundle, config_edit, source};

/// A script or an executable may be its author's only copy, so it is moved here and not deleted.
const REMOVED_FOLDER: &str = ".removed";

#[derive(Args)]
pub struct Remove {
    name: String,
    /// Remove the user's plugin, even if the project has one of that name
    #[arg(short, long)]
    global: bool,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    setup: Setup,
}

pub fn run(arguments: &Remove) -> Result<Exit> {
    let installation = Installation::locate(&arguments.setup)?;
    let mut others = installation.named(&arguments.name);
    let is_meant = |found: &Found| found.scope == Scope::User || (found.scope == Scope::Project && !arguments.global);
    let found = match (others.iter().position(is_meant), others.first()) {
        (Some(index), _) => others.remove(index),
        (None, Some(other)) => bail!("That plugin is not one that you installed: it is {}.", other.origin()),
        (None, None) => bail!(no_such_plugin(&arguments.name)),
    };

    // The grants go first: left behind, one without a pin would pass to whatever takes the name next.
    let revoked = revoke_grants(&installation, &found, &others)?;
    let kept_in = take_away(&found).with_context(|| format!("{} cannot be removed", found.origin()))?;

    let mut lines = vec![format!("Removed {}.", found.origin())];
    lines.extend(kept_in.iter().map(|folder| format!("Its files are now in {}.", folder.display())));
    lines.extend(revoked.iter().map(|tool| format!("{tool} is no longer on the allowlist.")));
    let is_its_name = |name: &str| names::fold(name) == found.name;
    if found.scope == Scope::Project
        && installation.settings.rules().config.trusted.iter().any(|entry| is_its_name(&entry.plugin))
    {
        let advice = "Other bytes of that name are still trusted, with their allowlist entries. To drop the trust";
        lines.push(format!("{advice}: scenegate plugin trust {} --revoke", found.name));
    }
    lines.extend(others.iter().map(|other| format!("Another plugin has that name: {}", other.origin())));
    let outcome = json!({"keptIn": kept_in.as_deref().map(Path::to_string_lossy), "revoked": revoked});
    print(arguments.output, &merged(super::list::identity(&found), outcome), &lines);
    Ok(Exit::Done)
}

/// Gives the tools that were taken off the allowlist.
fn revoke_grants(installation: &Installation, found: &Found, others: &[Found]) -> Result<Vec<String>> {
    let settings = &installation.settings;
    let is_in_use = |other: &&Found| other.kind == Kind::Wasm && other.holds_its_name(settings);
    let successors: Vec<_> = others.iter().filter(is_in_use).collect();
    let digests: Vec<_> = successors.iter().filter_map(|other| other.digest(settings).ok()).collect();
    let was_serving = is_in_use(&found) && successors.iter().all(|other| other.scope > found.scope);

    let mut revoked = Vec::new();
    for entry in settings.rules().config.read_only.iter().filter(|_| was_serving) {
        let is_its_own = names::family(&entry.tool).as_ref() == Some(&found.name)
            && entry.sha256.is_none_or(|pin| !digests.contains(&pin));
        if is_its_own && config_edit::revoke(&settings.config_file, &entry.tool)? {
            revoked.push(entry.tool.clone());
        }
    }
    if found.scope == Scope::Project && found.holds_its_name(settings) {
        config_edit::distrust(&settings.config_file, &found.name)?;
    }
    Ok(revoked)
}

/// In one step, so that a kill leaves the plugin whole or gone.
fn take_away(found: &Found) -> io::Result<Option<PathBuf>> {
    let (parent, file_name) = (found.path.parent().unwrap_or(&found.path), found.path.file_name().unwrap_or_default());
    let folder = bundle::open_folder(parent, found.project.as_deref())?;
    if found.kind == Kind::Wasm {
        folder.remove_file(file_name)?;
        let _ = folder.remove_file(source::receipt_file(file_name.as_ref()));
        return Ok(None);
    }
    let time = humantime::format_rfc3339_millis(SystemTime::now()).to_string().replace(':', "-");
    let keep = Path::new(REMOVED_FOLDER).join(time);
    folder.create_dir_all(&keep)?;
    folder.rename(file_name, &folder, keep.join(file_name))?;
    Ok(Some(parent.join(keep)))
}
