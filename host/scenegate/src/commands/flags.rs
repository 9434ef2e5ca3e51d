//! The flags that many commands share.

use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::Args;
use scenegate_gate::Digest;
use scenegate_home::{Home, Launch, Options, Settings, project_folder};
use scenegate_system::is_absolute_anywhere;
use serde::Serialize;

use crate::remote;
use crate::terminal::{say, say_json};

#[derive(Args, Clone, Copy, Default)]
pub struct Output {
    /// Print JSON, and nothing else, on standard output
    #[arg(long)]
    pub json: bool,
}

/// What a gateway is built from.
#[derive(Args, Clone, Default)]
pub struct GatewayFlags {
    /// The Unity project [default: the one around the working directory]
    #[arg(long, value_name = "DIR")]
    pub project: Option<PathBuf>,
    /// A folder of .wasm plugins, ahead of the installed ones; may be repeated
    #[arg(long, value_name = "DIR")]
    pub plugins: Vec<PathBuf>,
    /// The operator's config [default: config.toml in SCENEGATE_HOME]
    #[arg(long, value_name = "FILE")]
    pub config: Option<PathBuf>,
}

/// The same for an author's commands, which are given their plugin.
#[derive(Args)]
pub struct AuthorFlags {
    /// The Unity project [default: the one around the working directory]
    #[arg(long, value_name = "DIR")]
    project: Option<PathBuf>,
    /// The operator's config [default: config.toml in SCENEGATE_HOME]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
}

impl Output {
    pub fn print(self, json: &impl Serialize, lines: &[String]) {
        if self.json { say_json(json) } else { say(&lines.join("\n")) }
    }
}

impl GatewayFlags {
    pub fn options(&self) -> Options {
        let Self { project, plugins, config } = self.clone();
        Options { project, plugins, config, allow_changes: false }
    }

    pub fn launch(&self) -> Result<Launch> {
        remote::ensure_unset()?;
        Ok(Launch::new(Home::locate()?, &self.options())?)
    }

    pub fn settings(&self) -> Result<Settings> {
        Ok(self.launch()?.settings()?)
    }

    pub fn project_folder(&self) -> Result<Option<PathBuf>> {
        match &self.project {
            // The project need not be mounted where its caller runs.
            Some(named) if remote::variable_in_use().is_some() && is_absolute_anywhere(named) && !named.exists() => {
                Ok(Some(named.clone()))
            }
            named => Ok(project_folder(named.as_deref())?),
        }
    }

    /// These flags set policy, which a running gateway takes from no caller.
    pub fn need_own_gateway(&self) -> bool {
        self.config.is_some() || !self.plugins.is_empty()
    }
}

impl AuthorFlags {
    pub fn gateway(&self) -> GatewayFlags {
        GatewayFlags { project: self.project.clone(), plugins: Vec::new(), config: self.config.clone() }
    }
}

pub fn parse_digest(given: &str) -> Result<Digest> {
    Digest::try_from(given.to_owned()).ok().context("a sha256 is 64 hexadecimal digits")
}
