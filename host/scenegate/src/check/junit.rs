//! JUnit's XML: a suite for each tool, with a case for each finding, or one that passes.

use scenegate_gate::names;

use super::finding::Finding;
use super::report::{Report, line_of, one_line};

pub fn document(report: &Report) -> String {
    let mut lines = vec![r#"<?xml version="1.0" encoding="UTF-8"?>"#.into(), r#"<testsuites name="scenegate">"#.into()];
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
    lines.push("</testsuites>".into());
    lines.join("\n")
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

/// XML cannot hold most control characters, even as references.
fn escape(text: &str) -> String {
    let text = one_line(text).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;");
    text.replace(|letter: char| letter.is_control() || matches!(letter, '\u{fffe}' | '\u{ffff}'), "\u{fffd}")
}
