//! `scenegate studio`

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use clap::{Args, Subcommand};
use scenegate_gate::{AllowlistEntry, Digest, names};
use scenegate_home::studio::{STUDIO_FILE, StudioFile, StudioPlugin, StudioStore};
use scenegate_plugins::signature::Namespace;
use scenegate_plugins::studio::{self, ProjectFile};
use scenegate_plugins::{Scope, source};
use serde_json::json;

use super::flags::{AuthorFlags, Output};
use super::installation::Installation;
use super::plugin_sign::open_key;
use super::studio_drift::studio_project;
use crate::exit::Exit;
use crate::terminal::warn;

/// Tells a file that may be written again from one that a person wrote.
const HEADING: &str = "# Written by `scenegate studio write`. It has no effect until `scenegate sync` accepts it.\n";

#[derive(Subcommand)]
pub enum Command {
    /// Write the project's studio file from your plugins, allowlist, grants and profiles, with the next serial
    Write {
        /// Sign it with this SSH private key
        #[arg(long, value_name = "PRIVATE_KEY_FILE")]
        key: Option<PathBuf>,
        /// Replace a file that this command did not write
        #[arg(long)]
        force: bool,
        #[command(flatten)]
        common: Common,
    },
    /// Check and sign the project's studio file as it is
    Sign {
        /// An SSH private key
        #[arg(long, value_name = "PRIVATE_KEY_FILE")]
        key: PathBuf,
        #[command(flatten)]
        common: Common,
    },
    /// End the plugins, entries and profiles of the file that was accepted for the project
    Forget(Common),
}

#[derive(Args)]
pub struct Common {
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    flags: AuthorFlags,
}

pub fn run(command: &Command) -> Result<Exit> {
    let (Command::Write { common, .. } | Command::Sign { common, .. } | Command::Forget(common)) = command;
    let installation = Installation::locate(&common.flags.gateway())?;
    let project = &studio_project(&installation)?;
    match command {
        Command::Write { key, force, .. } => write(&installation, project, key.as_deref(), *force, common.output),
        Command::Sign { key, .. } => sign(project, key, common.output),
        Command::Forget(_) => forget(&installation, project, common.output),
    }?;
    Ok(Exit::Done)
}

fn write(installation: &Installation, project: &Path, key: Option<&Path>, force: bool, output: Output) -> Result<()> {
    let (path, earlier) = (project.join(STUDIO_FILE), ProjectFile::read(project)?);
    ensure!(
        force || earlier.as_ref().is_none_or(|earlier| earlier.text.starts_with(HEADING)),
        "{} was not written by this command. Sign it with `scenegate studio sign`, or replace it with --force.",
        path.display()
    );
    if let Some(fault) = &installation.rules.fault {
        anyhow::bail!("Nothing was written. {fault}");
    }
    let before = match earlier.map(|earlier| earlier.parse()) {
        Some(Err(fault)) if !force => anyhow::bail!(
            "Nothing was written, because the last serial is not known. Mend the file, or start anew with --force. {}",
            fault.message
        ),
        parsed => parsed.and_then(Result::ok).unwrap_or_default(),
    };
    let accepted = StudioStore::new(installation.home()).of(project)?;
    let accepted_serial = accepted.and_then(|accepted| StudioFile::parse(&accepted.text).ok()).map(|file| file.serial);

    let (mut file, warnings) = gather(installation, project)?;
    file.serial = before.serial.max(accepted_serial.unwrap_or_default()).saturating_add(1);
    let text = file.to_text().and_then(|text| StudioFile::parse(&text).map(|_| format!("{HEADING}{text}")));
    let text = text.map_err(|why| anyhow!("Nothing was written, because the file would not be valid: {why}."))?;
    let key = key.map(|key| open_key(key, Namespace::Studio)).transpose()?;
    ProjectFile::write(project, &text, key.as_ref())?;

    let (digest, differences) = (Digest::of(text.as_bytes()), studio::differences(&before, &file)?);
    let mut lines = vec![format!("Wrote {}, serial {}.", path.display(), file.serial)];
    lines.extend(differences.iter().map(|line| format!("  {line}")));
    lines.push(match key {
        Some(_) => "Signed it. Commit it with studio.toml.sig.".into(),
        None => format!("It is not signed. To accept it: scenegate sync --sha256 {digest}"),
    });
    let outcome = json!({"file": path.to_string_lossy(), "sha256": digest, "serial": file.serial,
                         "signed": key.is_some(), "differences": differences, "warnings": warnings});
    output.print(&outcome, &lines);
    warnings.iter().for_each(warn);
    Ok(())
}

/// What the operator has set up, and a warning for whatever other machines could not follow.
fn gather(installation: &Installation, project: &Path) -> Result<(StudioFile, Vec<String>)> {
    let (rules, search) = (&installation.rules, installation.search());
    let mut file = StudioFile { default_profile: rules.config.default_profile.clone(), ..StudioFile::default() };
    rules.profiles.defined().for_each(|profile| file.adopt_profile(profile, project));
    file.read_only.clone_from(&rules.config.read_only);
    file.grants.clone_from(&rules.config.plugins);

    let mut warnings = Vec::new();
    let mut installed = Vec::from_iter(search.components().filter(|found| found.scope == Scope::User));
    installed.sort_by(|left, right| left.name.cmp(&right.name));
    installed.dedup_by(|later, first| later.name == first.name);
    for found in installed {
        let (name, sha256) = (&found.name, search.digest(&found)?);
        let is_its_own = |entry: &AllowlistEntry| names::family(&entry.tool).as_ref() == Some(name);
        let Some(source) = source::recorded(&found.path, sha256) else {
            warnings.push(format!(
                "{name} and its allowlist entries are left out, because it has no source. Push it, then install it with \
                 `scenegate plugin add`."
            ));
            file.read_only.retain(|entry| !is_its_own(entry));
            file.grants.remove(name);
            continue;
        };
        // In a studio file, such an entry would be measured against whichever build each machine got first.
        for entry in file.read_only.iter_mut().filter(|entry| is_its_own(entry) && entry.uses_first_asks()) {
            entry.asks = Some(source::first_asks(&found.path).unwrap_or_default());
        }
        if let Some(grant) = file.grants.get_mut(name).filter(|grant| grant.conditions().uses_first_asks()) {
            grant.asks = Some(source::first_asks(&found.path).unwrap_or_default());
        }
        let in_project = dunce::canonicalize(&source).ok().and_then(|file| {
            Some(format!("./{}", file.strip_prefix(project).ok()?.to_str()?.replace(std::path::MAIN_SEPARATOR, "/")))
        });
        if in_project.is_none() && Path::new(&source).is_absolute() {
            warnings.push(format!("{name} comes from {source}, which every machine must be able to read."));
        }
        file.plugins.push(StudioPlugin { source: in_project.unwrap_or(source), sha256 });
    }
    for (plugin, grant) in &mut file.grants {
        let left_out = std::mem::take(&mut grant.secrets).into_keys();
        warnings.extend(
            left_out.map(|name| format!("The secret {name} of {plugin} is left out: each user grants their own.")),
        );
    }
    Ok((file, warnings))
}

fn sign(project: &Path, key: &Path, output: Output) -> Result<()> {
    let file = ProjectFile::read(project)?.with_context(|| format!("The project has no {STUDIO_FILE}."))?;
    let parsed = file.parse()?;
    let contents = studio::describe(&parsed)?;
    file.sign(project, &open_key(key, Namespace::Studio)?)?;

    let mut lines = vec![format!("Signed {}, serial {}.", file.path.display(), parsed.serial)];
    lines.extend(contents.iter().map(|line| format!("  {line}")));
    let outcome = json!({"file": file.path.to_string_lossy(), "sha256": file.digest(), "serial": parsed.serial, "contents": contents});
    output.print(&outcome, &lines);
    Ok(())
}

fn forget(installation: &Installation, project: &Path, output: Output) -> Result<()> {
    let store = StudioStore::new(installation.home());
    let held = store.lock()?;
    let accepted =
        store.of(project)?.with_context(|| format!("No studio file was accepted for {}.", project.display()))?;
    store.replace(&held, project, None)?;

    let outcome = json!({"project": project.to_string_lossy(), "sha256": accepted.digest()});
    installation.record("studio.forget", &outcome);
    output.print(&outcome, &[format!("The studio file of {} no longer has any effect.", project.display())]);
    Ok(())
}
