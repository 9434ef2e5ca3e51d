//! The operator's list of third-party tools that count as read-only.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};

use crate::names::{self, quote};
use crate::{Asks, Digest, Signer};

/// One `[[read_only]]` table. It holds while every condition that it has is met.
#[derive(Clone, Debug, Default, Deserialize, PartialEq, Serialize)]
#[serde(deny_unknown_fields)]
pub struct AllowlistEntry {
    pub tool: String,
    /// With a digest, the entry holds for that component's bytes alone.
    pub sha256: Option<Digest>,
    /// With a publisher, it holds for the builds which that publisher has signed, while they ask for nothing new.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub publisher: Option<String>,
    /// What the build that was allowed asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub asks: Option<Asks>,
}

/// What an entry's conditions look at.
#[derive(Clone, Copy)]
pub struct Build<'a> {
    pub digest: Digest,
    pub earlier_builds: &'a [Digest],
    pub signer: Option<&'a Signer>,
    pub asks: &'a Asks,
}

/// Why an entry does not hold for a tool of its name.
#[derive(Clone, Debug, PartialEq)]
pub enum Lapse {
    /// The tool is an Editor's.
    NoPlugin,
    OtherBytes,
    NotSignedBy(String),
    AsksForMore,
    /// The entry has no `asks`, and the build has no earlier one to be measured against.
    AsksUnknown,
}

impl fmt::Display for Lapse {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoPlugin => formatter.write_str("it is for a plugin's tool, and this is an Editor custom tool"),
            Self::OtherBytes => formatter.write_str("it is pinned to other bytes"),
            Self::NotSignedBy(name) => {
                write!(formatter, "no known publisher named {} has signed this build", quote(name))
            }
            Self::AsksForMore => formatter.write_str("this build asks for more than the one that was allowed"),
            Self::AsksUnknown => formatter.write_str("nothing records what the build that was allowed asked for"),
        }
    }
}

impl AllowlistEntry {
    /// With no condition.
    pub fn named(tool: &str) -> Self {
        Self { tool: tool.into(), ..Self::default() }
    }

    /// Whether it can hold only for a WASM plugin's tool.
    pub fn has_conditions(&self) -> bool {
        self.sha256.is_some() || self.publisher.is_some() || self.asks.is_some()
    }

    /// `None` while it holds. `build` is `None` for an Editor's tool, which meets no condition.
    pub fn lapse(&self, build: Option<Build<'_>>) -> Option<Lapse> {
        let Some(build) = build else { return self.has_conditions().then_some(Lapse::NoPlugin) };
        if self.sha256.is_some_and(|pin| pin != build.digest && !build.earlier_builds.contains(&pin)) {
            return Some(Lapse::OtherBytes);
        }
        let mut allowed = self.asks.as_ref();
        if let Some(publisher) = &self.publisher {
            let signer = build.signer.filter(|signer| names::fold(&signer.publisher) == names::fold(publisher));
            let Some(signer) = signer else { return Some(Lapse::NotSignedBy(publisher.clone())) };
            if self.uses_first_asks() {
                let Some(first) = &signer.first_asks else { return Some(Lapse::AsksUnknown) };
                allowed = Some(first);
            }
        }
        allowed.is_some_and(|allowed| !build.asks.is_within(allowed)).then_some(Lapse::AsksForMore)
    }

    /// Whether it names a publisher, and says nothing of the build that was allowed.
    pub fn uses_first_asks(&self) -> bool {
        self.publisher.is_some() && self.asks.is_none() && self.sha256.is_none()
    }

    /// An entry that holds only where both do. `None` if no one entry can say that.
    fn shared_with(&self, other: &Self) -> Option<Self> {
        fn agreed<T: PartialEq>(own: Option<T>, theirs: Option<T>) -> Option<Option<T>> {
            (own.is_none() || theirs.is_none() || own == theirs).then(|| own.or(theirs))
        }
        let folded = |entry: &Self| entry.publisher.as_deref().map(names::fold);
        agreed(folded(self), folded(other))?;
        let asks = match (&self.asks, &other.asks) {
            (Some(own), Some(theirs)) => Some(own.shared_with(theirs)),
            (own, theirs) => own.clone().or(theirs.clone()),
        };
        let shared = Self {
            tool: self.tool.clone(),
            sha256: agreed(self.sha256, other.sha256)?,
            publisher: self.publisher.clone().or(other.publisher.clone()),
            asks,
        };
        (shared.uses_first_asks() || !(self.uses_first_asks() || other.uses_first_asks())).then_some(shared)
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Allowlist {
    entries_by_name: BTreeMap<String, Vec<AllowlistEntry>>,
    ignored: Vec<String>,
    ignored_entries: Vec<AllowlistEntry>,
}

impl Allowlist {
    pub fn new(entries: impl IntoIterator<Item = AllowlistEntry>) -> Self {
        Self::default().with(entries)
    }

    #[must_use]
    pub fn with(mut self, entries: impl IntoIterator<Item = AllowlistEntry>) -> Self {
        for mut entry in entries {
            entry.tool = entry.tool.trim().to_owned();
            let is_pattern = entry.tool.is_empty() || entry.tool.contains(['*', '?']);
            let pattern = is_pattern.then(|| "entries are exact names, without wildcards".to_owned());
            match pattern.or_else(|| names::never_exempt(&entry.tool)) {
                Some(why) => {
                    self.ignored.push(format!("The allowlist entry {} is ignored: {why}.", quote(&entry.tool)));
                    self.ignored_entries.push(entry);
                }
                None => self.entries_by_name.entry(names::fold(&entry.tool)).or_default().push(entry),
            }
        }
        self
    }

    /// Keeps what both lists exempt. Where only one of them has a condition, such as a pin, that holds.
    pub fn narrow_to(&mut self, other: &Self) {
        self.entries_by_name.retain(|name, entries| {
            let mut shared = Vec::new();
            for (own, theirs) in entries.iter().flat_map(|own| other.entries_for(name).iter().map(move |x| (own, x))) {
                let entry = own.shared_with(theirs).filter(|entry| !shared.contains(entry));
                shared.extend(entry);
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
