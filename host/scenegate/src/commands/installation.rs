//! The plugins and the config that a command works on.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use scenegate_gate::{Approver, Digest, Signer, names};
use scenegate_gateway::{Gateway, Identity};
use scenegate_home::audit::AuditLog;
use scenegate_home::{ConfigEditor, Home, Launch, Rules, Settings};
use scenegate_plugins::reach;
use scenegate_plugins::report::Report;
use scenegate_plugins::source::{Fetched, Source};
use scenegate_plugins::{Finder, Listing, Search};
use scenegate_sandbox::{Loaded, Origin};
use serde_json::Value;

use super::flags::GatewayFlags;
use super::gateway_access::{block_on_one_thread, listing, with_own_gateway};
use crate::client::Client;

pub struct Installation {
    /// As typed, so that they still find the running gateway.
    flags: GatewayFlags,
    /// With the config in force.
    pub launch: Launch,
    /// As they were when the command started.
    pub rules: Arc<Rules>,
    /// Whether the config is the running gateway's.
    shares_config: bool,
    finder: Finder,
    log: AuditLog,
}

impl Installation {
    /// Without `--config`, the config is the running gateway's: an edit of any other would do nothing.
    pub fn locate(flags: &GatewayFlags) -> Result<Self> {
        let Some(client) = Client::find(&Home::locate()?)?.filter(|_| flags.config.is_none()) else {
            return Self::as_named(flags);
        };
        Self::beside_gateway(flags, block_on_one_thread(client.status())??.config.map(PathBuf::from))
    }

    /// `config` is the running gateway's.
    pub fn beside_gateway(flags: &GatewayFlags, config: Option<PathBuf>) -> Result<Self> {
        let config = config.filter(|file| file.is_file());
        Self::new(flags, GatewayFlags { config, ..flags.clone() }.launch()?, true)
    }

    /// Asks no gateway.
    pub fn as_named(flags: &GatewayFlags) -> Result<Self> {
        Self::new(flags, flags.launch()?, false)
    }

    fn new(flags: &GatewayFlags, launch: Launch, shares_config: bool) -> Result<Self> {
        let (finder, log) = (Finder::new(&launch.home), AuditLog::new(&launch.home));
        let mut installation = Self { flags: flags.clone(), launch, rules: Arc::default(), shares_config, finder, log };
        installation.rules = installation.settings()?.rules();
        Ok(installation)
    }

    /// As they are now.
    pub fn settings(&self) -> Result<Settings> {
        let launch = self.launch.clone();
        Ok(if self.shares_config { launch.settings_beside_gateway() } else { launch.settings() }?)
    }

    pub fn home(&self) -> &Home {
        &self.launch.home
    }

    pub fn project(&self) -> Option<&Path> {
        self.launch.project.as_deref()
    }

    pub fn search(&self) -> Search<'_> {
        self.finder.search(&self.rules, self.project())
    }

    pub fn search_in<'a>(&'a self, project: &'a Path) -> Search<'a> {
        self.finder.search(&self.rules, Some(project))
    }

    pub fn config(&self) -> ConfigEditor<'_> {
        ConfigEditor { file: self.launch.config_file(), log: &self.log, by: Approver::Terminal }
    }

    /// For an edit that is not one of the config.
    pub fn record(&self, action: &str, details: &Value) {
        self.log.record_edit(Approver::Terminal, action, details);
    }

    pub fn listing(&self) -> Result<Listing> {
        listing(&self.flags)
    }

    pub fn max_component_bytes(&self) -> usize {
        self.rules.policy.limits.component_bytes()
    }

    pub fn fetch(&self, source: &Source, expected: Option<Digest>) -> Result<Fetched> {
        Ok(block_on_one_thread(source.fetch(expected, &self.rules))??)
    }

    /// Compiles and checks a component. Without a name, its manifest's counts.
    pub fn examine(&self, name: Option<&str>, bytes: &[u8]) -> Result<Report> {
        self.examine_signed(name, bytes, |_| None)
    }

    /// `signer` is shown the report of the same bytes unsigned.
    pub fn examine_signed(
        &self,
        name: Option<&str>,
        bytes: &[u8],
        signer: impl FnOnce(&Report) -> Option<Signer>,
    ) -> Result<Report> {
        with_own_gateway(self.settings()?, async |gateway| {
            let loaded = gateway.examine(name, bytes).await?;
            let unsigned = gateway.report(&loaded, None);
            let mut report = signer(&unsigned).map_or(unsigned, |signer| gateway.report(&loaded, Some(signer)));
            // Listing the others compiles them.
            let others = match report.tools.iter().any(|tool| !tool.needs.plugin_tools.is_empty()) {
                true => gateway.tools(self.project(), &Identity::default()).await.tools,
                false => Vec::new(),
            };
            reach::annotate(&mut report.tools, &others);
            Ok(report)
        })
    }
}

/// Compiles and checks an author's file, and gives its bytes too.
pub async fn load_component(gateway: &Gateway, file: &Path) -> Result<(Loaded, Vec<u8>)> {
    let read = Origin::File(file.into()).read(gateway.rules().policy.limits.component_bytes());
    let (_, bytes) = read.map_err(|why| anyhow::anyhow!("{} cannot be loaded: {why}.", file.display()))?;
    Ok((gateway.examine(None, &bytes).await?, bytes))
}

pub fn no_such_plugin(name: &str) -> String {
    format!("There is no plugin {}. `scenegate plugin list` shows those that there are.", names::quote(name))
}
