//! A profile: rules that take rights away from the callers that it binds. `ruling.rs` applies them.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::names::quote;
use crate::{ToolRule, WritePath};

pub const BUILT_IN_PROFILES: [&str; 2] = ["read-only", "careful"];

/// In order of strictness.
#[derive(Clone, Copy, Debug, Deserialize, Eq, Ord, PartialEq, PartialOrd, Serialize)]
#[serde(try_from = "String", rename_all = "lowercase")]
pub enum Permission {
    Allow,
    Ask,
    Deny,
}

/// One `[profiles.NAME]` table.
#[derive(Clone, Debug, Deserialize, PartialEq)]
#[serde(deny_unknown_fields)]
pub struct Profile {
    #[serde(skip)]
    pub name: String,
    pub changes: Permission,
    #[serde(default)]
    pub deny: Vec<ToolRule>,
    #[serde(default, deserialize_with = "rules_about_changes")]
    pub ask: Vec<ToolRule>,
    pub write_paths: Option<Vec<WritePath>>,
    /// Exempt from `write_paths`, and from nothing else.
    #[serde(default)]
    pub allow: Vec<ToolRule>,
    /// Canonical.
    pub projects: Option<Vec<PathBuf>>,
    /// Why it cannot be used. It then denies every call.
    #[serde(skip)]
    pub fault: Option<String>,
}

/// A profile's rules in the operator's words, for those who are bound by it or oversee it.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ProfileSummary {
    pub name: String,
    pub changes: Permission,
    pub deny: Vec<String>,
    pub ask: Vec<String>,
    pub write_paths: Option<Vec<String>>,
    pub allow: Vec<String>,
    pub projects: Option<Vec<String>>,
    pub fault: Option<String>,
}

impl TryFrom<String> for Permission {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        match text.trim().to_ascii_lowercase().as_str() {
            "allow" => Ok(Self::Allow),
            "ask" => Ok(Self::Ask),
            "deny" => Ok(Self::Deny),
            _ => Err(r#"changes is "allow", "ask" or "deny""#),
        }
    }
}

impl Profile {
    /// `name` is folded.
    pub fn built_in(name: &str) -> Option<Self> {
        match name {
            "read-only" => Some(Self::new(name, Permission::Deny)),
            "careful" => {
                let ask = ["@delete", "@code"].map(|rule| ToolRule::try_from(rule.to_owned()).ok());
                Some(Self { ask: ask.into_iter().collect::<Option<_>>()?, ..Self::new(name, Permission::Allow) })
            }
            _ => None,
        }
    }

    /// Stands in for a profile that is unknown or unreadable. `why` is a whole sentence.
    pub fn unusable(name: &str, why: String) -> Self {
        Self { fault: Some(why), ..Self::new(name, Permission::Deny) }
    }

    pub fn summary(&self) -> ProfileSummary {
        let texts = |rules: &[ToolRule]| rules.iter().map(|rule| rule.text().to_owned()).collect();
        ProfileSummary {
            name: self.name.clone(),
            changes: self.changes,
            deny: texts(&self.deny),
            ask: texts(&self.ask),
            write_paths: self.write_paths.as_ref().map(|paths| paths.iter().map(|path| path.text().into()).collect()),
            allow: texts(&self.allow),
            projects: self
                .projects
                .as_ref()
                .map(|folders| folders.iter().map(|folder| folder.to_string_lossy().into()).collect()),
            fault: self.fault.clone(),
        }
    }

    fn new(name: &str, changes: Permission) -> Self {
        let (deny, ask, allow) = Default::default();
        Self { name: name.into(), changes, deny, ask, write_paths: None, allow, projects: None, fault: None }
    }
}

fn rules_about_changes<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<Vec<ToolRule>, D::Error> {
    let rules = Vec::<ToolRule>::deserialize(deserializer)?;
    match rules.iter().find(|rule| rule.names_only_reads()) {
        Some(rule) => Err(serde::de::Error::custom(format!(
            "the rule {} can match no tool, because ask covers only changes. To stop a read, use deny.",
            quote(rule.text())
        ))),
        None => Ok(rules),
    }
}
