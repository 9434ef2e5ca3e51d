//! The config in force. Its file is looked at for each call, so an edit applies at once and nothing polls.

use std::fs;
use std::io::ErrorKind;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result};
use scenegate_gate::{Allowlist, AllowlistEntry, Digest, Policy, names};
use scenegate_sandbox::{ProjectPlugins, Stamp};

use super::config::Config;
use super::environment;

/// A call keeps the rules that it began with.
pub struct Rules {
    pub policy: Policy,
    pub config: Arc<Config>,
    /// Why the file's present text is not in force. The last good one is.
    pub fault: Option<String>,
}

pub(super) struct LiveRules {
    rules: Arc<Rules>,
    /// What vouches for `text` without reading the file again. `Some(None)`: there is no file.
    seen: Option<Option<Stamp>>,
    text: Option<String>,
}

impl Rules {
    fn new(config: Arc<Config>, fault: Option<String>) -> Arc<Self> {
        let unpinned = environment::read_only_tools().into_iter().map(|tool| AllowlistEntry { tool, sha256: None });
        let policy = Policy {
            allow_changes: environment::switch("ALLOW_DESTRUCTIVE"),
            allowlist: Allowlist::new(config.read_only.iter().cloned().chain(unpinned)),
            limits: config.limits,
        };
        fault.iter().chain(policy.allowlist.ignored()).for_each(|warning| tracing::warn!("{warning}"));
        Arc::new(Self { policy, config, fault })
    }

    pub fn trusts(&self, plugin: &str, digest: Digest) -> bool {
        self.config
            .trusted
            .iter()
            .any(|entry| entry.sha256 == digest && names::fold(&entry.plugin) == names::fold(plugin))
    }

    pub fn project_plugins(&self, project: &Path) -> ProjectPlugins<'_> {
        ProjectPlugins {
            folder: project.join(super::PROJECT_PLUGINS),
            trusted: self.config.trusted.iter().map(|entry| (entry.plugin.as_str(), entry.sha256)).collect(),
            max_bytes: self.policy.limits.component_bytes(),
        }
    }
}

impl LiveRules {
    /// At the start there is no last good config, so a fault is an error.
    pub fn start(file: &Path) -> Result<Self> {
        let text = read(file)?;
        Ok(Self { rules: Rules::new(Arc::new(Config::parse(&text, file)?), None), seen: None, text: Some(text) })
    }

    pub fn current(&mut self, file: &Path) -> Arc<Rules> {
        let stamp = Stamp::of(file);
        if self.seen != Some(stamp) {
            self.seen = Some(stamp).filter(|stamp| stamp.is_none_or(|stamp| stamp.is_settled()));
            self.reload(file);
        }
        self.rules.clone()
    }

    fn reload(&mut self, file: &Path) {
        let text = read(file);
        // A failed read may be a passing one, as while another program holds the file.
        self.seen = self.seen.filter(|_| text.is_ok());
        if text.as_ref().ok() == self.text.as_ref() {
            return;
        }
        self.text = text.as_ref().ok().cloned();
        self.rules = match text.and_then(|text| Ok((Config::parse(&text, file)?, text.is_empty()))) {
            Ok((mut config, is_empty)) => {
                // Editors empty or remove a file for an instant while they save it.
                if is_empty {
                    config.approval = self.rules.config.approval;
                }
                Rules::new(Arc::new(config), None)
            }
            Err(error) => {
                let fault = format!("{}\nThe last good config is still in force.", format!("{error:#}").trim_end());
                Rules::new(self.rules.config.clone(), Some(fault))
            }
        };
    }
}

/// A missing file is an empty one.
fn read(file: &Path) -> Result<String> {
    match fs::read_to_string(file) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(String::new()),
        read => read.with_context(|| format!("The config {} cannot be read as UTF-8 text", file.display())),
    }
}
