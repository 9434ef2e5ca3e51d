//! The file of accepted findings. Each line stands alone and the lines are sorted, so that git merges it well.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use scenegate_project::{Guid, OwnAsset};
use scenegate_system::read::{self, BOM};
use scenegate_system::write::{self, Readers};
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::finding::{Description, Finding};

const FORMAT: u32 = 1;
const MAX_BYTES: usize = 256 << 20;
const CONFLICT_MARKERS: [&str; 4] = ["<<<<<<<", "|||||||", "=======", ">>>>>>>"];

#[derive(Default)]
pub struct Baseline {
    pub findings: Vec<Description>,
    /// The project's own assets that were in use. Without a package cache, only this tells that one was deleted.
    pub resolved: BTreeSet<Guid>,
}

#[derive(Deserialize, Serialize)]
#[serde(untagged, rename_all_fields = "camelCase")]
enum Line {
    Heading { scenegate_baseline: u32 },
    Finding(Box<Description>),
    Asset { resolved: String },
}

impl Baseline {
    pub fn read(file: &Path) -> Result<Self> {
        ensure!(file.exists(), "The baseline {} does not exist. Add --update-baseline to write it.", file.display());
        Self::parse(file, |_| false)
    }

    /// Takes both sides of a merge conflict. A file that is no baseline is still an error, and so is not overwritten.
    pub fn read_for_update(file: &Path) -> Result<Self> {
        if file.exists() { Self::parse(file, is_conflict_marker) } else { Ok(Self::default()) }
    }

    fn parse(file: &Path, is_skipped: fn(&str) -> bool) -> Result<Self> {
        let name = file.display();
        let text = read::utf8(read::bytes(file, MAX_BYTES)?).with_context(|| format!("{name} cannot be read"))?;
        let mut baseline = Self::default();
        let lines = text.trim_start_matches(BOM).lines().map(str::trim).zip(1..);
        for (line, number) in lines.filter(|(line, _)| !line.is_empty() && !is_skipped(line)) {
            ensure!(
                !is_conflict_marker(line),
                "{name} has a merge conflict on line {number}. Keep both sides, or run this with --update-baseline."
            );
            let malformed = || format!("Line {number} of {name} is not a baseline's. Mend it, or name another file.");
            match serde_json::from_str(line).ok().with_context(malformed)? {
                Line::Heading { scenegate_baseline } => {
                    ensure!(scenegate_baseline <= FORMAT, "{name} is from a later release of scenegate. Upgrade.");
                }
                Line::Finding(finding) => baseline.findings.push(*finding),
                Line::Asset { resolved } => {
                    _ = baseline.resolved.insert(Guid::parse(resolved).with_context(malformed)?)
                }
            }
        }
        Ok(baseline)
    }

    /// With these findings in place of those of the tools that were run.
    pub fn updated(mut self, was_run: impl Fn(&str) -> bool, findings: &[Finding], assets: &[OwnAsset]) -> Self {
        self.findings.retain(|finding| !was_run(&finding.tool));
        self.findings.extend(findings.iter().map(|finding| finding.description.clone()));
        self.findings.sort();
        // An accepted deletion stays a finding, so that a new use of that asset is one too.
        let named: BTreeSet<Guid> = self.findings.iter().filter_map(|one| Guid::parse(one.guid.as_ref()?)).collect();
        self.resolved.retain(|guid| named.contains(guid));
        self.resolved.extend(assets.iter().filter(|asset| asset.is_used).map(|asset| asset.guid));
        self
    }

    pub fn write(&self, file: &Path) -> Result<()> {
        let findings = self.findings.iter().map(|finding| Line::Finding(finding.clone().into()));
        let assets = self.resolved.iter().map(|guid| Line::Asset { resolved: guid.to_string() });
        let lines = [Line::Heading { scenegate_baseline: FORMAT }].into_iter().chain(findings).chain(assets);
        let text: String = lines.map(|line| json!(line).to_string() + "\n").collect();
        Ok(write::replace(file, text.as_bytes(), Readers::AsBeforeOrUsual)?)
    }
}

fn is_conflict_marker(line: &str) -> bool {
    CONFLICT_MARKERS.iter().any(|marker| line.starts_with(marker))
}
