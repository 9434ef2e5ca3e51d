//! What the operator gives a plugin: the `[plugins.NAME]` tables.

use std::collections::BTreeMap;
use std::ops::Not;
use std::path::PathBuf;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::needs::check_secret_name;
use crate::{AllowlistEntry, Asks, Build, Digest, GrantedHost, Lapse, Object, PluginTool, names};

/// One `[plugins.NAME]` table. A tool gets only as much of it as the tool declares.
#[derive(Clone, Debug, Default, Deserialize, PartialEq, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct Grant {
    /// The build for which `hosts` and `secrets` hold.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sha256: Option<Digest>,
    /// Or the publisher whose builds have them, while those ask for no more than `asks`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub publisher: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub asks: Option<Asks>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub hosts: Vec<GrantedHost>,
    /// Whether a plan, which nobody confirms, may GET and HEAD.
    #[serde(skip_serializing_if = "Not::not")]
    pub in_plans: bool,
    /// Whether a read-only tool may do more than GET and HEAD.
    #[serde(skip_serializing_if = "Not::not")]
    pub any_method: bool,
    /// `false` closes the plugin's store.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub state: Option<bool>,
    #[serde(skip_serializing_if = "Object::is_empty")]
    pub settings: Object,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub secrets: BTreeMap<String, SecretGrant>,
}

/// Where a secret's value is, and the one host that may get it.
#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
#[serde(deny_unknown_fields)]
pub struct SecretGrant {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub env: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<PathBuf>,
    pub host: GrantedHost,
}

/// The grants in force, by plugin. Of one plugin's, the user's own comes first.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Grants(Arc<Vec<(String, Grant)>>);

impl Grant {
    /// An error completes "The config is not valid: …".
    pub fn check(&self, plugin: &str) -> Result<(), String> {
        names::check_plugin_name(plugin).map_err(|why| format!("under [plugins], {why}"))?;
        if self.gives_network() && !self.names_builds() {
            return Err(format!(
                "[plugins.{plugin}] has hosts or secrets, so it needs the sha256 or the publisher of the build that gets them. \
                 `scenegate plugin inspect {plugin}` shows it"
            ));
        }
        for (name, secret) in &self.secrets {
            check_secret_name(name).map_err(|why| format!("[plugins.{plugin}] has {why}"))?;
            if secret.env.is_some() == secret.file.is_some() {
                return Err(format!("[plugins.{plugin}.secrets.{name}] needs either env or file"));
            }
            // It is not repeated, because `--env $KEY` puts the value itself there.
            if secret.env.as_deref().is_some_and(|variable| check_secret_name(variable).is_err()) {
                return Err(format!(
                    "env of [plugins.{plugin}.secrets.{name}] must be a variable's name, not its value"
                ));
            }
        }
        Ok(())
    }

    pub fn gives_network(&self) -> bool {
        !self.hosts.is_empty() || !self.secrets.is_empty()
    }

    /// Its switches count, since they would pass to the next build that is given a host.
    pub fn concerns_network(&self) -> bool {
        self.gives_network() || self.in_plans || self.any_method
    }

    /// What is left when the rest has ended. It only takes away.
    #[must_use]
    pub fn restrictions(&self) -> Self {
        Self { state: self.state.filter(|is_open| !is_open), ..Self::default() }
    }

    /// Why its hosts and secrets are not for this build, if they are not. The rules are an allowlist entry's.
    pub fn lapse(&self, build: Build<'_>) -> Option<Lapse> {
        self.conditions().lapse(Some(build)).or_else(|| (!self.names_builds()).then_some(Lapse::OtherBytes))
    }

    pub fn conditions(&self) -> AllowlistEntry {
        let (publisher, asks) = (self.publisher.clone(), self.asks.clone());
        AllowlistEntry { tool: String::new(), sha256: self.sha256, publisher, asks }
    }

    /// Its hosts and secrets, but not where those are kept.
    pub fn network_in_words(&self) -> Option<String> {
        let hosts = self.hosts.iter().map(ToString::to_string);
        let secrets = self.secrets.iter().map(|(name, secret)| format!("the secret {name} for {}", secret.host));
        let switches = [(self.in_plans, "requests in plans"), (self.any_method, "any method for read-only tools")];
        let switches = switches.into_iter().filter(|(is_on, _)| *is_on).map(|(_, words)| words.to_owned());
        self.gives_network().then(|| Vec::from_iter(hosts.chain(secrets).chain(switches)).join(", "))
    }

    fn names_builds(&self) -> bool {
        self.sha256.is_some() || self.publisher.is_some()
    }

    fn narrow_to(&mut self, other: &Self) {
        let is_for_same_builds = self.conditions() == other.conditions();
        self.hosts.retain(|host| is_for_same_builds && other.hosts.iter().any(|theirs| theirs.covers(host)));
        self.secrets.retain(|name, secret| is_for_same_builds && other.secrets.get(name) == Some(secret));
        self.in_plans &= other.in_plans;
        self.any_method &= other.any_method;
    }
}

impl Grants {
    /// These come after those that it has.
    #[must_use]
    pub fn with(mut self, more: &BTreeMap<String, Grant>) -> Self {
        if !more.is_empty() {
            Arc::make_mut(&mut self.0).extend(more.clone());
        }
        self
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &Grant)> {
        self.0.iter().map(|(plugin, grant)| (plugin.as_str(), grant))
    }

    pub fn of<'a>(&'a self, plugin: &'a str) -> impl Iterator<Item = &'a Grant> {
        self.iter().filter(move |(name, _)| *name == plugin).map(|(_, grant)| grant)
    }

    /// Those whose hosts and secrets are for this tool's build.
    pub fn holding_for<'a>(&'a self, tool: &'a PluginTool) -> impl Iterator<Item = &'a Grant> {
        self.of(tool.plugin()).filter(|grant| grant.lapse(tool.build()).is_none())
    }

    /// Of two values for one setting, the earlier grant's holds.
    pub fn settings_of(&self, plugin: &str) -> Object {
        let mut settings = Object::new();
        for (key, value) in self.of(plugin).flat_map(|grant| &grant.settings) {
            settings.entry(key).or_insert_with(|| value.clone());
        }
        settings
    }

    /// `None` unless the operator has closed the plugin's store.
    pub fn why_no_state(&self, plugin: &str) -> Option<String> {
        (!self.allows_state(plugin)).then(|| {
            let command = names::grant_command(plugin, "--state");
            format!("{plugin} may keep no state. Unless a studio file has closed it, the operator can run {command}.")
        })
    }

    fn allows_state(&self, plugin: &str) -> bool {
        self.of(plugin).all(|grant| grant.state != Some(false))
    }

    /// Takes away whatever `other` does not give too. Neither of two settings is the stricter, so those stay.
    pub fn narrow_to(&mut self, other: &Self) {
        let closed = other.iter().filter(|(plugin, _)| self.allows_state(plugin) && !other.allows_state(plugin));
        let closed = Vec::from_iter(closed.map(|(plugin, _)| plugin.to_owned()));
        let grants = Arc::make_mut(&mut self.0);
        for (plugin, grant) in grants.iter_mut() {
            grant.narrow_to(other.of(plugin).next().unwrap_or(&Grant::default()));
        }
        grants.extend(closed.into_iter().map(|plugin| (plugin, Grant { state: Some(false), ..Grant::default() })));
    }
}
