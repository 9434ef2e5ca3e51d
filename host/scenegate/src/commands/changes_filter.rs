//! The flags with which `changes` and `revert` pick changes.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use scenegate_home::Settings;
use scenegate_home::history::Filter;

use super::audit_filter::parse_when;
use super::flags::GatewayFlags;

#[derive(Args)]
pub struct Selection {
    /// The ids of changes. That of a plugin's run or a plan stands for all its changes
    #[arg(value_name = "ID")]
    ids: Vec<String>,
    /// Only this token's changes, or those of a caller without a named token that gave this agent id
    #[arg(long, value_name = "NAME")]
    agent: Option<String>,
    /// Only since a while ago (2h), today, yesterday, a date, or a time in UTC ("2026-12-24 18:00")
    #[arg(long, value_name = "WHEN", value_parser = |text: &str| parse_when(text).map(|span| span.0))]
    since: Option<String>,
    /// Only before that. A day counts to its end
    #[arg(long, value_name = "WHEN", value_parser = |text: &str| parse_when(text).map(|span| span.1))]
    until: Option<String>,
    /// Only changes to this project [default: all]
    #[arg(long, value_name = "DIR")]
    project: Option<PathBuf>,
    /// The operator's config, while no gateway runs [default: config.toml in SCENEGATE_HOME]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
}

impl Selection {
    pub fn filter(&self, path: Option<String>) -> Result<Filter> {
        // A project that has since been deleted still has a history.
        let real = |folder: &PathBuf| dunce::canonicalize(folder).or_else(|_| std::path::absolute(folder));
        let project = self.project.as_ref().map(real).transpose()?.map(|folder| folder.to_string_lossy().into_owned());
        let (ids, agent, since, until) = (self.ids.clone(), self.agent.clone(), self.since.clone(), self.until.clone());
        Ok(Filter { ids, agent, since, until, path, project })
    }

    pub fn settings(&self) -> Result<Settings> {
        GatewayFlags { config: self.config.clone(), ..GatewayFlags::default() }.settings()
    }
}
