//! The operator's `config.toml`.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use scenegate_gate::{AllowlistEntry, Limits};
use serde::Deserialize;

/// An unknown key is an error, so that a mistyped pin or limit is never silently lost.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Config {
    pub read_only: Vec<AllowlistEntry>,
    pub limits: Limits,
    /// Folders outside a project that its links and `file:` packages may lead to.
    pub linked_folders: Vec<PathBuf>,
}

impl Config {
    pub fn read(file: &Path) -> Result<Self> {
        super::ensure_outside_projects("The config", file)?;
        let text = fs::read_to_string(file)
            .with_context(|| format!("The config {} cannot be read as UTF-8 text", file.display()))?;
        let mut config: Self =
            toml::from_str(&text).with_context(|| format!("The config {} is not valid", file.display()))?;
        for folder in &mut config.linked_folders {
            *folder = file.parent().unwrap_or(file).join(&folder);
        }
        Ok(config)
    }
}
