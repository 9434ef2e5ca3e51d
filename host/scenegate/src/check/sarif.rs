//! SARIF 2.1.0, which code-scanning services read.

use std::collections::{BTreeSet, HashMap};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use scenegate_gate::Digest;
use serde_json::{Value, json};

use super::finding::Finding;
use super::matching::essence;
use super::report::Report;
use crate::fields::merged;

const SCHEMA: &str = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";
const NOT_IN_A_URI: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'~');
/// GitHub refuses a result that has no location.
const WHOLE_PROJECT: &str = "ProjectSettings/ProjectVersion.txt";

pub fn log(report: &Report) -> Value {
    let rules: BTreeSet<String> = report.findings.iter().map(rule).collect();
    let mut repeats: HashMap<String, usize> = HashMap::new();
    let results = report.findings.iter().map(|finding| {
        let digest =
            Digest::of(json!((&finding.description.path, essence(&finding.description))).to_string().as_bytes());
        let count = repeats.entry(digest.to_string()).and_modify(|count| *count += 1).or_insert(1);
        json!({
            "ruleId": rule(finding),
            "level": finding.severity,
            "message": message(&finding.description.sentence()),
            "locations": [{"physicalLocation": location(report, finding)}],
            "partialFingerprints": {"scenegate/v1": format!("{digest}:{count}")},
        })
    });
    let notifications = report.warnings.iter().map(|warning| json!({"level": "warning", "message": message(warning)}));
    json!({
        "$schema": SCHEMA,
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {
                "name": "scenegate",
                "version": env!("CARGO_PKG_VERSION"),
                "rules": Value::from_iter(rules.iter().map(|id| json!({"id": id}))),
            }},
            "invocations": [{"executionSuccessful": true, "toolExecutionNotifications": Value::from_iter(notifications)}],
            "results": Value::from_iter(results),
        }],
    })
}

fn rule(finding: &Finding) -> String {
    format!("{}/{}", finding.description.tool, finding.description.kind)
}

/// A viewer takes `[words](address)` for a link.
fn message(text: &str) -> Value {
    json!({"text": text.replace("](", "] (")})
}

fn location(report: &Report, finding: &Finding) -> Value {
    let path = report.path_in_repository(finding).unwrap_or_else(|| format!("{}{WHOLE_PROJECT}", report.prefix));
    let uri = utf8_percent_encode(path.trim_start_matches('/'), NOT_IN_A_URI).to_string();
    let region = finding.line.map(|line| json!({"region": {"startLine": line}}));
    merged(json!({"artifactLocation": {"uri": uri, "uriBaseId": "%SRCROOT%"}}), region.unwrap_or_default())
}
