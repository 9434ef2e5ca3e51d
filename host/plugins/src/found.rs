//! A plugin's place on disk. Nothing here has been checked, or is trusted.

use std::path::{Path, PathBuf};

use scenegate_gate::{Failure, names};
use scenegate_sandbox::Bundled;
use serde::{Deserialize, Serialize};

pub(crate) const BUNDLED: [(&str, Bundled); 1] = [(
    "project",
    Bundled {
        bytes: include_bytes!("../../../guest-tools/built/project.wasm"),
        builds: include_str!("../../../guest-tools/built/project.builds"),
    },
)];

#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Wasm,
    Script,
    Executable,
}

/// In order of precedence.
#[derive(Clone, Copy, Debug, Deserialize, PartialEq, PartialOrd, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Scope {
    /// From `--plugins`.
    Named,
    Project,
    /// From the project's studio file, and stored in the home.
    Studio,
    User,
    Bundled,
}

#[derive(Clone)]
pub struct Found {
    pub name: String,
    pub kind: Kind,
    pub scope: Scope,
    /// A script plugin's folder, or another's file. Empty for a bundled one.
    pub path: PathBuf,
    /// For a project's plugin, the folder that no link may lead out of.
    pub project: Option<PathBuf>,
}

/// The folder of a project's own plugins.
pub fn project_plugins(project: &Path) -> PathBuf {
    project.join(".scenegate/plugins")
}

impl Found {
    pub fn origin(&self) -> String {
        if self.scope == Scope::Bundled { "bundled".into() } else { self.path.to_string_lossy().into() }
    }

    pub fn how_to_trust(&self) -> String {
        let name = if names::check_plugin_name(&self.name).is_ok() { &self.name } else { "NAME" };
        format!(
            "A project's own plugin is not used until you trust its present bytes. Read `scenegate plugin inspect \
             {name}`, then run `scenegate plugin trust {name}`."
        )
    }

    pub(crate) fn unloadable(&self, why: &str) -> Failure {
        crate::invalid(format!("The plugin {} ({}) cannot be loaded: {why}", self.name, self.origin()))
    }
}
