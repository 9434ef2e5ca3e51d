//! The operator's `config.toml`.

use std::collections::BTreeMap;
use std::num::NonZeroU32;
use std::path::{Path, PathBuf};

use scenegate_gate::{AllowlistEntry, Digest, Grant, Limits, Profile};
use scenegate_system::PathMap;
use serde::{Deserialize, Serialize};

use crate::error::HomeError;
use crate::host_name::HostName;
use crate::outside_projects::ensure_outside_projects;
use crate::profiles::Profiles;
use crate::publishers::Publisher;
use crate::secrets;

/// An unknown key is an error, so that a mistyped pin or limit is never silently lost.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Config {
    pub read_only: Vec<AllowlistEntry>,
    pub trusted: Vec<Trusted>,
    pub plugins: BTreeMap<String, Grant>,
    pub publishers: Vec<Publisher>,
    /// Whether a WASM plugin loads only with a known publisher's signature.
    pub require_signatures: bool,
    pub limits: Limits,
    /// Folders outside a project that its links and `file:` packages may lead to.
    pub linked_folders: Vec<PathBuf>,
    /// Names besides loopback's that a caller's `Host` header may give.
    pub allowed_hosts: Vec<HostName>,
    /// A Unix socket for callers, opened when the gateway starts.
    pub socket: Option<PathBuf>,
    pub path_map: PathMap,
    pub approval: Approval,
    pub approval_by_elicitation: bool,
    pub unity_cli: scenegate_unity_cli::Settings,
    pub skills: Skills,
    pub audit: Audit,
    pub history: HistoryMode,
    pub history_keep_days: Bound<30>,
    pub history_max_mib: Bound<10_240>,
    pub default_profile: Option<String>,
    pub profiles: BTreeMap<String, Profile>,
}

/// Where `skill fetch` gets Unity's own skills.
#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Skills {
    /// Empty turns fetching off.
    pub repository: String,
    #[serde(rename = "ref")]
    pub revision: String,
}

impl Default for Skills {
    fn default() -> Self {
        Self {
            repository: "https://github.com/Unity-Technologies/skills".into(),
            revision: "14ec283e62c449cc889f018b864a04d683579bfa".into(),
        }
    }
}

#[derive(Clone, Debug, Deserialize, PartialEq)]
#[serde(default, deny_unknown_fields)]
pub struct Audit {
    /// How long changes, denials and the operator's edits stay on record.
    pub keep_days: NonZeroU32,
}

impl Default for Audit {
    fn default() -> Self {
        Self { keep_days: const { NonZeroU32::new(90).unwrap() } }
    }
}

/// Whether the files that a change touches are kept.
#[derive(Clone, Copy, Debug, Default, Deserialize, Eq, Ord, PartialEq, PartialOrd)]
#[serde(try_from = "String")]
pub enum HistoryMode {
    Off,
    #[default]
    On,
    /// A change whose files cannot be kept is refused.
    Required,
}

impl TryFrom<String> for HistoryMode {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        match text.trim().to_ascii_lowercase().as_str() {
            "off" => Ok(Self::Off),
            "on" => Ok(Self::On),
            "required" => Ok(Self::Required),
            _ => Err(r#"history is "on", "required" or "off""#),
        }
    }
}

/// A number from 1 up, with its default.
#[derive(Clone, Copy, Debug, Deserialize, Eq, Ord, PartialEq, PartialOrd)]
#[serde(transparent)]
pub struct Bound<const DEFAULT: u32>(pub NonZeroU32);

impl<const DEFAULT: u32> Default for Bound<DEFAULT> {
    fn default() -> Self {
        Self(const { NonZeroU32::new(DEFAULT).unwrap() })
    }
}

/// A project's plugin that may load.
#[derive(Clone, Debug, Deserialize, PartialEq)]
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
    pub(crate) fn parse(text: &str, file: &Path) -> Result<Self, HomeError> {
        ensure_outside_projects("The config", file)?;
        let mut config: Self =
            toml::from_str(text).map_err(|error| invalid(file, &secrets::word_fault(text, &error)))?;
        for folder in &mut config.linked_folders {
            *folder = file.parent().unwrap_or(file).join(&folder);
        }
        for (plugin, grant) in &mut config.plugins {
            grant.check(plugin).map_err(|why| invalid(file, &why))?;
            for path in grant.secrets.values_mut().filter_map(|secret| secret.file.as_mut()) {
                if path.starts_with("~") {
                    return Err(invalid(file, &"a secret's file is absolute, or relative to this file, with no ~"));
                }
                *path = file.parent().unwrap_or(file).join(&path);
            }
        }
        if let Some(socket) = &mut config.socket {
            if socket.file_name().is_none() || socket.starts_with("~") {
                return Err(invalid(
                    file,
                    &"socket must be a file's path: absolute, or relative to this file, with no ~",
                ));
            }
            *socket = file.parent().unwrap_or(file).join(&socket);
        }
        Publisher::check_all(&config.publishers).map_err(|why| invalid(file, &why))?;
        config.profiles(file).map(|_| config)
    }

    pub(crate) fn history_max_bytes(&self) -> u64 {
        u64::from(self.history_max_mib.0.get()) << 20
    }

    pub(crate) fn profiles(&self, file: &Path) -> Result<Profiles, HomeError> {
        Profiles::new(self.default_profile.as_deref(), &self.profiles, file).map_err(|why| invalid(file, &why))
    }
}

/// A missing file is an empty one.
pub(crate) fn read(file: &Path) -> Result<String, HomeError> {
    match scenegate_system::read::text(file) {
        Err(error) if error.is_not_found() => Ok(String::new()),
        text => Ok(text?),
    }
}

pub(crate) fn invalid(file: &Path, why: &impl ToString) -> HomeError {
    HomeError::ConfigInvalid { file: file.into(), why: why.to_string() }
}
