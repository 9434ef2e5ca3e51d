//! The operator's list of third-party tools that count as read-only.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::Digest;
use crate::names::{self, quote};

/// One `[[read_only]]` table.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct AllowlistEntry {
    pub tool: String,
    /// With a digest, the entry holds for that component's bytes alone.
    pub sha256: Option<Digest>,
}

#[derive(Clone, Debug, Default)]
pub struct Allowlist {
    entries_by_name: BTreeMap<String, Vec<AllowlistEntry>>,
    ignored: Vec<String>,
    ignored_entries: Vec<AllowlistEntry>,
}

impl Allowlist {
    pub fn new(entries: impl IntoIterator<Item = AllowlistEntry>) -> Self {
        let mut allowlist = Self::default();
        for mut entry in entries {
            entry.tool = entry.tool.trim().to_owned();
            let is_pattern = entry.tool.is_empty() || entry.tool.contains(['*', '?']);
            let pattern = is_pattern.then(|| "entries are exact names, without wildcards".to_owned());
            match pattern.or_else(|| names::never_exempt(&entry.tool)) {
                Some(why) => {
                    allowlist.ignored.push(format!("The allowlist entry {} is ignored: {why}.", quote(&entry.tool)));
                    allowlist.ignored_entries.push(entry);
                }
                None => allowlist.entries_by_name.entry(names::fold(&entry.tool)).or_default().push(entry),
            }
        }
        allowlist
    }

    /// One sentence for each entry that can never hold.
    pub fn ignored(&self) -> &[String] {
        &self.ignored
    }

    pub fn ignored_entries(&self) -> &[AllowlistEntry] {
        &self.ignored_entries
    }

    /// The entries that can hold.
    pub fn entries(&self) -> impl Iterator<Item = &AllowlistEntry> {
        self.entries_by_name.values().flatten()
    }

    pub fn entries_for(&self, tool: &str) -> &[AllowlistEntry] {
        self.entries_by_name.get(&names::fold(tool)).map_or(&[], Vec::as_slice)
    }
}
