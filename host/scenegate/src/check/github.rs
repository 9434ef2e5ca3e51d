//! The commands by which a step of GitHub Actions annotates a file.

use super::finding::{Finding, Severity};
use super::report::Report;

pub fn annotation(report: &Report, finding: &Finding) -> String {
    let command = match finding.severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Note => "notice",
    };
    let file = report.path_in_repository(finding);
    let line = finding.line.filter(|_| file.is_some()).map(|line| line.to_string());
    let properties = [("file", file), ("line", line), ("title", Some(finding.description.kind.clone()))];
    let properties = properties.into_iter().filter_map(|(name, value)| {
        Some(format!("{name}={}", escape(&value?).replace(':', "%3A").replace(',', "%2C")))
    });
    format!("::{command} {}::{}", Vec::from_iter(properties).join(","), escape(&finding.description.sentence()))
}

fn escape(text: &str) -> String {
    text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")
}
