//! The plugins of a studio file, all fetched and checked before any is installed.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use scenegate_gate::{Allowlist, AllowlistEntry, Build, Risk, Signer, names};
use scenegate_home::studio::{Accepted, AcceptedPlugin, StudioFile};
use scenegate_plugins::report::Report;
use scenegate_plugins::source::{Fetched, Source};
use serde_json::{Value, json};

use super::installation::Installation;

pub struct Staged {
    pub plugin: AcceptedPlugin,
    pub fetched: Fetched,
    report: Report,
}

impl Staged {
    pub fn to_json(&self) -> Value {
        let AcceptedPlugin { name, version, source, sha256, .. } = &self.plugin;
        let publisher = self.fetched.signed.publisher().map(|publisher| &publisher.name);
        json!({"name": name, "version": version, "source": source, "sha256": sha256, "publisher": publisher})
    }

    fn signer(&self) -> Option<Signer> {
        let publisher = self.fetched.signed.publisher()?.name.clone();
        Some(Signer { publisher, first_asks: Some(self.plugin.first_asks.clone()) })
    }
}

pub fn stage(
    installation: &Installation,
    project: &Path,
    file: &StudioFile,
    earlier: Option<&Accepted>,
) -> Result<Vec<Staged>> {
    let mut staged: Vec<Staged> = Vec::new();
    let earlier_asks = earlier.map(Accepted::first_asks).unwrap_or_default();
    for listed in &file.plugins {
        let source = Source::parse_from(project, &listed.source)?;
        let fetched = installation.fetch(&source, Some(listed.sha256))?;
        fetched.signed.admit(&source, &installation.rules)?;
        let report =
            installation.examine(None, &fetched.bytes).with_context(|| format!("{source} is not a usable plugin"))?;
        let (name, version) = (report.plugin.name.clone(), report.plugin.version.clone().unwrap_or_default());
        ensure!(
            staged.iter().all(|other| other.plugin.name != name),
            "The studio file lists two plugins named {name}."
        );
        let (asks, source) = (report.asks(), source.to_string());
        let first_asks = earlier_asks.get(&name).unwrap_or(&asks).clone();
        let plugin = AcceptedPlugin { name, version, source, sha256: listed.sha256, asks, first_asks };
        staged.push(Staged { plugin, fetched, report });
    }
    Ok(staged)
}

/// What became of each plugin, and what it asks for that the one before it did not.
pub fn lines(staged: &[Staged], earlier: Option<&Accepted>) -> Vec<String> {
    let earlier = earlier.map_or(&[][..], |earlier| &earlier.plugins);
    let mut lines = Vec::new();
    for Staged { plugin, fetched, report } in staged {
        let (name, version, signed) = (&plugin.name, &plugin.version, &fetched.signed);
        let old = earlier.iter().find(|old| old.name == *name);
        let asked = report.newly_asked(&old.map(|old| old.asks.clone()).unwrap_or_default());
        lines.push(match old {
            None => format!("\nInstalled {name} {version}, signed {signed}."),
            Some(old) if old.sha256 == plugin.sha256 => format!("\nKept {name} {version}, signed {signed}."),
            Some(old) => format!("\nUpdated {name} from {} to {version}, signed {signed}.", old.version),
        });
        lines.extend(asked.iter().map(|asked| format!("  {asked}")));
    }
    let gone = earlier.iter().filter(|old| staged.iter().all(|new| new.plugin.name != old.name));
    lines.extend(gone.map(|old| format!("\nRemoved {} {}.", old.name, old.version)));
    lines
}

/// One sentence for each of the file's entries that does nothing for the file's own plugins on this machine.
pub fn idle_entries(file: &StudioFile, staged: &[Staged]) -> Vec<String> {
    let allowlist = Allowlist::new(file.read_only.iter().cloned());
    let fault = |entry: &AllowlistEntry| {
        let staged = staged.iter().find(|staged| names::family(&entry.tool).as_ref() == Some(&staged.plugin.name))?;
        let (signer, AcceptedPlugin { sha256, asks, .. }) = (staged.signer(), &staged.plugin);
        let build = Build { digest: *sha256, earlier_builds: &[], signer: signer.as_ref(), asks };
        let why = match staged.report.tool(&entry.tool).map(|tool| tool.declared_access) {
            None => "its plugin has no such tool".into(),
            Some(Some(Risk::ProjectChanging)) => "the tool declares project-changing".into(),
            Some(_) => entry.lapse(Some(build))?.to_string(),
        };
        Some(format!("The allowlist entry {} does not hold: {why}.", names::quote(&entry.tool)))
    };
    allowlist.ignored().iter().cloned().chain(allowlist.entries().filter_map(fault)).collect()
}
