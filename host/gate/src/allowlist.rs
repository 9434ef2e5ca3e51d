//! The operator's list of third-party tools that count as read-only.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::Digest;
use crate::names::{self, quote};

/// One `[[read_only]]` table.
#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
#[serde(deny_unknown_fields)]
pub struct AllowlistEntry {
    pub tool: String,
    /// With a digest, the entry holds for that component's bytes alone.
    pub sha256: Option<Digest>,
}

#[derive(Clone, Debug, Default, PartialEq)]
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

    /// Keeps what both lists exempt. Where only one of them pins a tool, the pin holds.
    pub fn narrow_to(&mut self, other: &Self) {
        self.entries_by_name.retain(|name, entries| {
            let mut shared = Vec::new();
            for (own, theirs) in entries.iter().flat_map(|own| other.entries_for(name).iter().map(move |x| (own, x))) {
                let entry = AllowlistEntry { tool: own.tool.clone(), sha256: own.sha256.or(theirs.sha256) };
                if theirs.sha256.is_none_or(|pin| entry.sha256 == Some(pin)) && !shared.contains(&entry) {
                    shared.push(entry);
                }
            }
            if !entries.iter().all(|own| shared.contains(own)) {
                *entries = shared;
            }
            !entries.is_empty()
        });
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
