//! What a project's `.scenegate/studio.toml` may say.

use std::collections::BTreeMap;
use std::path::Path;

use scenegate_gate::names::quote;
use scenegate_gate::{AllowlistEntry, Digest, Grant, Profile};
use serde::{Deserialize, Serialize};

use crate::profiles::Profiles;

/// From the project's folder.
pub const STUDIO_FILE: &str = ".scenegate/studio.toml";
const KEYS: [&str; 6] = ["serial", "plugin", "plugins", "read_only", "profiles", "default_profile"];
const MAX_PLUGINS: usize = 100;

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct StudioFile {
    pub serial: u64,
    #[serde(rename = "plugin")]
    pub plugins: Vec<StudioPlugin>,
    #[serde(rename = "plugins")]
    pub grants: BTreeMap<String, Grant>,
    pub read_only: Vec<AllowlistEntry>,
    pub default_profile: Option<String>,
    pub profiles: BTreeMap<String, Profile>,
}

/// One `[[plugin]]` table.
#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
#[serde(deny_unknown_fields)]
pub struct StudioPlugin {
    /// Whatever `plugin add` takes. A relative path starts at the project's folder.
    pub source: String,
    pub sha256: Digest,
}

impl StudioFile {
    /// An error completes "The studio file is not valid: …".
    pub fn parse(text: &str) -> Result<Self, String> {
        let explain = |error: toml::de::Error| error.to_string().trim_end().to_owned();
        let table: toml::Table = toml::from_str(text).map_err(explain)?;
        if let Some(key) = table.keys().find(|key| !KEYS.contains(&key.as_str())) {
            return Err(format!("it holds {}, {}", quote(key), why_refused(key)));
        }
        let mut grants = table.get("plugins").and_then(toml::Value::as_table).into_iter().flatten();
        if let Some((plugin, _)) = grants.find(|(_, grant)| grant.get("secrets").is_some()) {
            return Err(format!("it holds secrets for {}, {}", quote(plugin), why_refused("secrets")));
        }
        let file: Self = toml::from_str(text).map_err(explain)?;
        if file.plugins.len() > MAX_PLUGINS {
            return Err(format!("it lists more than {MAX_PLUGINS} plugins"));
        }
        file.grants.iter().try_for_each(|(plugin, grant)| grant.check(plugin))?;
        let profiles = file.profiles_in(Path::new(""))?;
        match profiles.default_name().filter(|name| profiles.fault_of(name).is_some()) {
            Some(name) => Err(format!("its default_profile {} is neither built in nor one of its own", quote(name))),
            None => Ok(file),
        }
    }

    /// A relative path in `projects` starts at the project's folder, as a plugin's does.
    pub(crate) fn profiles_in(&self, project: &Path) -> Result<Profiles, String> {
        Profiles::new(self.default_profile.as_deref(), &self.profiles, &project.join("studio.toml"))
    }
}

fn why_refused(key: &str) -> String {
    match key {
        "secrets" => "and a studio file can never name a secret's value or source. Take it out".into(),
        _ => format!("which a studio file cannot set. It may hold only {}", KEYS.join(", ")),
    }
}
