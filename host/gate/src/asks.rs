//! What a build of a plugin asks for. Whatever is given to a publisher, and not to bytes, is measured against this.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Not;

use serde::{Deserialize, Serialize};

use crate::{DeclaredSecret, Risk, catalogue, names};

/// By each tool's verb, folded.
#[derive(Clone, Debug, Default, Deserialize, PartialEq, Serialize)]
pub struct Asks(BTreeMap<String, ToolAsks>);

#[derive(Clone, Debug, Default, Deserialize, PartialEq, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct ToolAsks {
    #[serde(skip_serializing_if = "Not::not")]
    pub changes: bool,
    #[serde(skip_serializing_if = "Not::not")]
    pub files: bool,
    /// Editor tools, folded and with aliases resolved.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub calls: BTreeSet<String>,
    /// Other plugins' tools, folded.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub uses: BTreeSet<String>,
    #[serde(skip_serializing_if = "Not::not")]
    pub state: bool,
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub hosts: BTreeSet<String>,
    /// Each with its host and its header, since a server may well echo another header.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub secrets: BTreeSet<String>,
}

/// The known publisher whose signature matches a build.
#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Signer {
    pub publisher: String,
    /// What the first signed build that was installed asked for. An entry without `asks` is measured against it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub first_asks: Option<Asks>,
}

impl Asks {
    /// Takes each tool with its whole name.
    pub fn of<'a>(tools: impl IntoIterator<Item = (&'a str, ToolAsks)>) -> Self {
        Self(tools.into_iter().map(|(name, asks)| (verb(name), asks)).collect())
    }

    pub fn tool(&self, name: &str) -> Option<&ToolAsks> {
        self.0.get(&verb(name))
    }

    /// Whether this asks for nothing that `allowed` does not. A new tool is something.
    pub fn is_within(&self, allowed: &Self) -> bool {
        *self == self.shared_with(allowed)
    }

    /// What both ask for.
    #[must_use]
    pub fn shared_with(&self, other: &Self) -> Self {
        let shared = |(verb, own): (&String, &ToolAsks)| Some((verb.clone(), own.shared_with(other.0.get(verb)?)));
        Self(self.0.iter().filter_map(shared).collect())
    }
}

impl ToolAsks {
    pub fn new(access: Risk, reads_files: bool, editor_tools: &[String]) -> Self {
        let calls = editor_tools.iter().map(|name| canonical(name)).collect();
        Self { changes: access == Risk::ProjectChanging, files: reads_files, calls, ..Self::default() }
    }

    /// With what the interface 1.1.0 adds.
    #[must_use]
    pub fn needing(
        self,
        plugin_tools: &[String],
        keeps_state: bool,
        hosts: &[String],
        secrets: &[DeclaredSecret],
    ) -> Self {
        let folded = |names: &[String]| names.iter().map(|name| names::fold(name)).collect();
        let secrets = secrets.iter().map(ToString::to_string).collect();
        Self { uses: folded(plugin_tools), state: keeps_state, hosts: folded(hosts), secrets, ..self }
    }

    pub fn calls(&self, editor_tool: &str) -> bool {
        self.calls.contains(&canonical(editor_tool))
    }

    fn shared_with(&self, other: &Self) -> Self {
        Self {
            changes: self.changes && other.changes,
            files: self.files && other.files,
            calls: &self.calls & &other.calls,
            uses: &self.uses & &other.uses,
            state: self.state && other.state,
            hosts: &self.hosts & &other.hosts,
            secrets: &self.secrets & &other.secrets,
        }
    }
}

fn verb(tool: &str) -> String {
    names::fold(tool.split_once('.').map_or(tool, |(_, verb)| verb))
}

fn canonical(editor_tool: &str) -> String {
    names::fold(catalogue::find(editor_tool).map_or(editor_tool, |tool| &tool.name))
}
