//! What the operator has set, from flags, the config and the environment. None of it comes from a project.

mod config;
pub mod environment;
pub mod home;

use std::path::{self, Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use scenegate_gate::{Allowlist, AllowlistEntry, Digest, Policy};
use scenegate_project::enclosing_project;

use crate::cli::Setup;
use config::Config;
use home::Home;

pub struct Settings {
    pub home: Home,
    pub policy: Policy,
    /// The file in force, if there is one.
    pub config_file: Option<PathBuf>,
    pub linked_folders: Vec<PathBuf>,
    /// The `--plugins` folders, then the user's.
    pub plugin_folders: Vec<PathBuf>,
    /// Answers calls that name no project while no Editor is connected.
    pub project: Option<PathBuf>,
}

impl Settings {
    pub fn resolve(setup: &Setup) -> Result<Self> {
        let home = Home::locate()?;
        home.create()?;
        let config_file = setup.config.clone().or_else(|| Some(home.config()).filter(|file| file.exists()));
        let config_file = config_file.map(path::absolute).transpose()?;
        let config = config_file.as_deref().map_or_else(|| Ok(Config::default()), Config::read)?;

        let unpinned = environment::read_only_tools().into_iter().map(|tool| AllowlistEntry { tool, sha256: None });
        let policy = Policy {
            allow_changes: environment::switch("ALLOW_DESTRUCTIVE"),
            allowlist: Allowlist::new(config.read_only.into_iter().chain(unpinned)),
            limits: config.limits,
        };
        policy.allowlist.ignored().iter().for_each(|entry| tracing::warn!("{entry}"));

        let mut plugin_folders = Vec::new();
        for folder in &setup.plugins {
            ensure!(folder.is_dir(), "--plugins takes a folder of .wasm files, and {} is not one.", folder.display());
            plugin_folders.push(path::absolute(folder)?);
        }
        plugin_folders.push(home.plugins());
        let project = setup.project_folder()?;
        Ok(Self { home, policy, config_file, linked_folders: config.linked_folders, plugin_folders, project })
    }

    /// Equal for two processes that would allow the same things.
    pub fn policy_digest(&self) -> Digest {
        Digest::of(format!("{:?}", (&self.policy, &self.linked_folders, &self.plugin_folders)).as_bytes())
    }
}

impl Setup {
    pub fn project_folder(&self) -> Result<Option<PathBuf>> {
        project_folder(self.project.as_deref())
    }

    /// These flags set policy, which a running gateway takes from no caller.
    pub fn needs_own_gateway(&self) -> bool {
        self.config.is_some() || !self.plugins.is_empty()
    }
}

/// The folder that `--project` named, else the project around the working directory.
pub fn project_folder(named: Option<&Path>) -> Result<Option<PathBuf>> {
    match named {
        Some(folder) => dunce::canonicalize(folder)
            .map(Some)
            .with_context(|| format!("The project folder {} cannot be opened", folder.display())),
        None => Ok(std::env::current_dir().ok().as_deref().and_then(enclosing_project)),
    }
}

/// Whoever can commit to a project must not be able to grant anything, so this holds for every project.
fn ensure_outside_projects(what: &str, path: &Path) -> Result<()> {
    // Each existing step is resolved: a link inside a project is the project's to redirect.
    let path = path::absolute(path)?;
    let real_steps = path.ancestors().filter(|step| step.is_symlink() || *step == path);
    let places = real_steps.flat_map(|step| [Some(step), step.parent()]).flatten();
    for place in places.filter_map(|place| place.ancestors().find_map(|step| dunce::canonicalize(step).ok())) {
        if let Some(project) = enclosing_project(&place) {
            bail!(
                "{what} {} is inside the Unity project {}, which must not be able to grant itself anything. \
                 Keep it outside.",
                path.display(),
                project.display()
            );
        }
    }
    Ok(())
}
