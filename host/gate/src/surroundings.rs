//! What the gate is told of the world, since it looks at nothing itself.

use std::path::PathBuf;

/// What normalising needs to know.
pub trait Surroundings {
    /// Whether a plugin's file reserves this name.
    fn is_plugin(&self, plugin: &str) -> bool;

    /// The custom tools that the Editor announced.
    fn custom_tools(&self) -> &[String];

    /// Where a project path really leads, or `None` when the project's folder is not known.
    /// Fails when a link leads out of the folders that tools may use.
    fn resolve_links(&self, path: &str, for_change: bool) -> Result<Option<PathBuf>, String>;

    /// What lies at a project path, or `None` when the project's files cannot be seen.
    fn look_at(&self, _path: &str) -> Option<OnDisk> {
        None
    }

    /// Whether a folder that [`Self::look_at`] has found holds code, at any depth.
    fn holds_code(&self, _folder: &str) -> bool {
        true
    }

    /// Where the call is going. `None` until its Editor has been chosen, when the gate must be asked again.
    fn site(&self) -> Option<Site> {
        None
    }
}

#[derive(Clone, Debug)]
pub struct OnDisk {
    /// With links resolved. Relative to the project, unless it lies outside.
    pub real_path: String,
    pub exists: bool,
    pub is_folder: bool,
}

/// The project and the Editor that a call has been addressed to.
#[derive(Clone, Debug)]
pub struct Site {
    /// Canonical. `None` if the Editor does not say.
    pub project: Option<PathBuf>,
    pub addon: Addon,
}

#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum Addon {
    /// The saved project, or Unity's CLI.
    None,
    Stock,
    /// A release of ours from before `write_paths`.
    Unconfined,
    /// Ours, which checks a change against the paths that it is sent.
    Confining,
}
