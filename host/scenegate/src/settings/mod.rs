//! What the operator has set, from flags, the config and the environment. None of it comes from a project.

pub mod config;
pub mod environment;
pub mod home;
mod rules;

use std::path::{self, Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use parking_lot::Mutex;
use scenegate_gate::Digest;
use scenegate_project::enclosing_project;

use crate::cli::Setup;
use home::Home;
use rules::LiveRules;
pub use rules::Rules;

/// Below a project's folder.
pub const PROJECT_PLUGINS: &str = ".scenegate/plugins";

pub struct Settings {
    pub home: Home,
    /// It may not exist.
    pub config_file: PathBuf,
    /// The `--plugins` folders, then the user's.
    pub plugin_folders: Vec<PathBuf>,
    /// Answers calls that name no project while no Editor is connected.
    pub project: Option<PathBuf>,
    rules: Mutex<LiveRules>,
}

impl Settings {
    pub fn resolve(setup: &Setup) -> Result<Self> {
        let home = Home::locate()?;
        home.create()?;
        let config_file = path::absolute(setup.config.clone().unwrap_or_else(|| home.config()))?;
        ensure!(setup.config.is_none() || config_file.exists(), "The config {} does not exist.", config_file.display());
        let rules = Mutex::new(LiveRules::start(&config_file)?);
        let project = setup.project_folder()?;
        // A folder that is named as the project counts as one, even without Unity's own files.
        if let (Some(project), Ok(file)) = (&project, dunce::canonicalize(&config_file)) {
            let is_inside = file.starts_with(project) && project.join("Assets").is_dir();
            ensure!(!is_inside, "The config {} is inside the project. Keep it outside.", file.display());
        }

        let mut plugin_folders = Vec::new();
        for folder in &setup.plugins {
            ensure!(folder.is_dir(), "--plugins takes a folder of .wasm files, and {} is not one.", folder.display());
            plugin_folders.push(path::absolute(folder)?);
        }
        plugin_folders.push(home.plugins());
        Ok(Self { home, config_file, plugin_folders, project, rules })
    }

    pub fn rules(&self) -> Arc<Rules> {
        self.rules.lock().current(&self.config_file)
    }

    /// Equal for two processes that allow the same things, and will after an edit of the config.
    pub fn policy_digest(&self) -> Digest {
        let fixed = (environment::switch("ALLOW_DESTRUCTIVE"), environment::read_only_tools());
        Digest::of(format!("{:?}", (fixed, &self.config_file, &self.plugin_folders)).as_bytes())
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
pub fn ensure_outside_projects(what: &str, path: &Path) -> Result<()> {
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
