//! What a check has found.

use scenegate_gate::names;

use super::finding::{Finding, Severity};

pub struct Report {
    pub tools: Vec<String>,
    /// The new ones.
    pub findings: Vec<Finding>,
    /// How many more the baseline or the earlier revision has too.
    pub known: usize,
    /// How many of the baseline's are gone.
    pub mended: usize,
    pub warnings: Vec<String>,
    pub fail_on: Severity,
    /// Where the project is in its repository. Code hosts want paths from the repository's root.
    pub prefix: String,
}

impl Report {
    pub fn fails(&self) -> bool {
        self.findings.iter().any(|finding| finding.severity >= self.fail_on)
    }

    pub fn path_in_repository(&self, finding: &Finding) -> Option<String> {
        Some(format!("{}{}", self.prefix, finding.description.path.as_ref()?))
    }

    pub fn summary(&self) -> String {
        let mut sentences = vec![format!("New findings: {}.", self.findings.len())];
        sentences.extend((self.known > 0).then(|| format!("Known: {}.", self.known)));
        sentences.extend((self.mended > 0).then(|| format!("Gone since the baseline: {}.", self.mended)));
        sentences.join(" ")
    }
}

/// On one line, so that a name in a project cannot begin a line that a CI runner would obey.
pub fn line_of(finding: &Finding) -> String {
    let (description, line) = (&finding.description, finding.line.map(|line| format!(":{line}")).unwrap_or_default());
    let place = description.path.as_ref().map(|path| format!("{path}{line}: ")).unwrap_or_default();
    one_line(&format!("{}[{}] {place}{}", names::word(&finding.severity), description.kind, description.sentence()))
}

/// GitHub's and Azure's runners obey their older commands anywhere in a line.
pub fn one_line(text: &str) -> String {
    text.replace(['\r', '\n'], " ").replace("##[", "## [").replace("##vso[", "## vso[")
}
