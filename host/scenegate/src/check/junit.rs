//! JUnit's XML: a suite for each tool, with a case for each finding, or one that passes.

use scenegate_gate::names;

use super::finding::Finding;
use super::report::{Report, line_of, one_line};
use crate::terminal::junit;

pub fn document(report: &Report) -> String {
    let mut lines = Vec::new();
    let mut tools = Vec::from_iter(&report.tools);
    tools.sort();
    tools.dedup();
    for tool in tools {
        let findings = Vec::from_iter(report.findings.iter().filter(|finding| finding.description.tool == *tool));
        let failures = findings.iter().filter(|finding| finding.severity >= report.fail_on).count();
        let (name, tests, skipped) = (escape(tool), findings.len().max(1), findings.len() - failures);
        lines.push(format!(r#"  <testsuite name="{name}" tests="{tests}" failures="{failures}" skipped="{skipped}">"#));
        lines.extend(
            findings.is_empty().then(|| format!(r#"    <testcase classname="{name}" name="No new findings"/>"#)),
        );
        lines.extend(findings.iter().map(|finding| case(report, finding)));
        lines.push("  </testsuite>".into());
    }
    junit::document(lines)
}

fn case(report: &Report, finding: &Finding) -> String {
    let [tool, name, message] =
        [&finding.description.tool, &line_of(finding), &finding.description.message].map(|text| escape(text));
    let file = report.path_in_repository(finding).map(|path| format!(r#" file="{}""#, escape(&path)));
    let outcome = match finding.severity >= report.fail_on {
        true => format!(r#"<failure type="{}" message="{message}">{name}</failure>"#, names::word(&finding.severity)),
        false => format!(r#"<skipped message="{message}"/>"#),
    };
    format!(r#"    <testcase classname="{tool}" name="{name}"{}>{outcome}</testcase>"#, file.unwrap_or_default())
}

fn escape(text: &str) -> String {
    junit::escape(&one_line(text))
}
