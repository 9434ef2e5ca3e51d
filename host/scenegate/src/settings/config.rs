//! The operator's `config.toml`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use scenegate_gate::{AllowlistEntry, Digest, Limits};
use serde::{Deserialize, Serialize};

use crate::commands::skill_fetch;

/// An unknown key is an error, so that a mistyped pin or limit is never silently lost.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Config {
    pub read_only: Vec<AllowlistEntry>,
    pub trusted: Vec<Trusted>,
    pub limits: Limits,
    /// Folders outside a project that its links and `file:` packages may lead to.
    pub linked_folders: Vec<PathBuf>,
    pub approval: Approval,
    pub approval_by_elicitation: bool,
    pub unity_cli: scenegate_unity_cli::Settings,
    pub skills: skill_fetch::Settings,
}

/// A project's plugin that may load.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Trusted {
    pub plugin: String,
    pub sha256: Digest,
}

/// Whether a confirmed change also waits for a person.
#[derive(Clone, Copy, Debug, Default, Deserialize, PartialEq, Serialize)]
#[serde(try_from = "String", rename_all = "lowercase")]
pub enum Approval {
    #[default]
    Off,
    Ask,
}

impl TryFrom<String> for Approval {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        match text.trim().to_ascii_lowercase().as_str() {
            "off" => Ok(Self::Off),
            "ask" => Ok(Self::Ask),
            _ => Err(r#"approval is "ask" or "off""#),
        }
    }
}

impl Config {
    /// `file` is where `text` lies, or will.
    pub fn parse(text: &str, file: &Path) -> Result<Self> {
        super::ensure_outside_projects("The config", file)?;
        let mut config: Self =
            toml::from_str(text).with_context(|| format!("The config {} is not valid", file.display()))?;
        for folder in &mut config.linked_folders {
            *folder = file.parent().unwrap_or(file).join(&folder);
        }
        Ok(config)
    }
}
