//! A component that is not installed, compared with the one that it would replace.

use anyhow::{Context, Result};
use scenegate_gate::{Asks, Digest, Signer};
use scenegate_plugins::replacement::{self, Concern, Provenance};
use scenegate_plugins::report::Report;
use scenegate_plugins::signature::{self, Namespace, Signature, Signed};
use scenegate_plugins::source::{self, Fetched, Source};
use scenegate_plugins::{Found, Kind, PluginEntry, Scope};
use serde_json::{Value, json};

use super::installation::Installation;
use crate::fields::merged;
use crate::terminal::table;

pub struct Candidate {
    pub fetched: Fetched,
    pub digest: Digest,
    pub report: Report,
    /// For its receipt.
    pub first_asks: Option<Asks>,
    pub concerns: Vec<Concern>,
    provenance: Provenance,
    old: Option<Old>,
}

/// The user's or the bundled plugin of the same name.
struct Old {
    /// `None` if it cannot be read.
    digest: Option<Digest>,
    provenance: Provenance,
    asks: Asks,
}

impl Candidate {
    pub fn examine(installation: &Installation, source: &Source, fetched: Fetched) -> Result<Self> {
        let is_replaced =
            |found: &Found| found.kind == Kind::Wasm && matches!(found.scope, Scope::User | Scope::Bundled);
        let replaced = |report: &Report| installation.search().named(&report.plugin.name).into_iter().find(is_replaced);
        let first_asks = |report: &Report| {
            let recorded =
                replaced(report).filter(|old| old.scope == Scope::User).and_then(|old| source::first_asks(&old.path));
            recorded.or_else(|| fetched.signature.as_ref().map(|_| report.asks()))
        };
        let signer = |report: &Report| {
            Some(Signer { publisher: fetched.signed.publisher()?.name.clone(), first_asks: first_asks(report) })
        };
        let report = installation.examine_signed(None, &fetched.bytes, signer);
        let mut report = report.with_context(|| format!("{source} is not a usable plugin"))?;
        let (version, source) = (report.plugin.version.clone(), Some(source.to_string()));
        report.plugin = PluginEntry {
            kind: Some(Kind::Wasm),
            sandboxed: Some(true),
            source: Some(source.clone()),
            state: None,
            ..report.plugin
        };

        let provenance = Provenance { version, source, signed: fetched.signed.clone() };
        let old = replaced(&report).map(|found| Old::examine(installation, &found));
        let concerns = old.iter().flat_map(|old| replacement::concerns(&old.provenance, &provenance)).collect();
        let (digest, first_asks) = (Digest::of(&fetched.bytes), first_asks(&report));
        Ok(Self { fetched, digest, report, first_asks, concerns, provenance, old })
    }

    pub fn replaces(&self) -> Option<Digest> {
        self.old.as_ref()?.digest
    }

    pub fn to_json(&self) -> Value {
        let old = self.old.as_ref().map(|Old { provenance: Provenance { version, source, signed }, .. }| {
            json!({"version": version, "source": source, "publisher": signed.publisher().map(|known| &known.name)})
        });
        let warnings = Vec::from_iter(self.concerns.iter().map(|concern| &concern.message));
        let comparison =
            json!({"replaces": self.replaces(), "old": old, "newlyAsks": self.newly_asked(), "warnings": warnings});
        merged(json!(self.report), comparison)
    }

    pub fn lines(&self) -> Vec<String> {
        let mut lines = vec![self.report.to_text()];
        let is_news = |old: &&Old| old.digest != Some(self.digest) || !self.concerns.is_empty();
        let Some(old) = self.old.as_ref().filter(is_news) else { return lines };
        let facts = |label: &str, Provenance { version, source, signed }: &Provenance| {
            let unknown = || "unknown".to_owned();
            let (version, source) = (version.clone().unwrap_or_else(unknown), source.clone().unwrap_or_else(unknown));
            let signer = match signed {
                Signed::Missing(_) => "none".into(),
                Signed::By(publisher) => publisher.name.clone(),
                Signed::Mismatch(publisher) => format!("{} (does not match)", publisher.name),
            };
            [label.to_owned(), version, signer, source]
        };
        let heading = ["", "VERSION", "PUBLISHER", "SOURCE"].map(str::to_owned);
        lines.push(format!("\n{}", table([heading, facts("old", &old.provenance), facts("new", &self.provenance)])));
        if let Some(digest) = old.digest.filter(|digest| *digest != self.digest) {
            let asked = self.newly_asked();
            let verdict = if asked.is_empty() { "asks for nothing new." } else { "newly asks for this:" };
            lines.push(format!("\nBeside the build {digest}, it {verdict}"));
            lines.extend(asked.iter().map(|asked| format!("  {asked}")));
        }
        lines
    }

    fn newly_asked(&self) -> Vec<String> {
        self.old.iter().flat_map(|old| self.report.newly_asked(&old.asks)).collect()
    }
}

impl Old {
    fn examine(installation: &Installation, found: &Found) -> Self {
        let bytes = installation.search().component_bytes(found).ok();
        // Beside a file that does not load, everything is new.
        let report =
            bytes.as_ref().and_then(|bytes| installation.examine(Some(&found.name), bytes).ok()).unwrap_or_default();
        let digest = bytes.as_deref().map(Digest::of);
        let (claim, source) = match found.scope {
            Scope::Bundled => (signature::none(), Some(found.origin())),
            _ => (
                Signature::beside(&found.path, Namespace::Plugin),
                digest.and_then(|digest| source::recorded(&found.path, digest)),
            ),
        };
        let matches = |signature: &Signature| bytes.as_ref().is_some_and(|bytes| signature.matches(bytes));
        let signed = Signed::judge(&claim, &installation.rules, matches);
        Self { digest, asks: report.asks(), provenance: Provenance { version: report.plugin.version, source, signed } }
    }
}
