//! `.ci/suites/check.sh` also holds these formats to other people's schema and parser.

use serde_json::json;

use super::*;
use crate::support::assert_mentions;

/// The project is in a subfolder of its repository, and the finding's words mean something in each format.
fn report(format: &str) -> String {
    let game = Checkout::new();
    game.commit();
    let finding = json!({"kind": "odd", "severity": "warning", "path": "Assets/é 1,2.cs", "line": 7, "object": "<A&B>",
                         "message": "100%\n::error::\"no\"", "cost": 3});
    game.install("lint", &json!({"findings": [finding], "warnings": ["Half was read."]}));
    let output = game.check(&["lint.get", "project.checkMetas", "--format", format]);
    output.assert_stopped(1, "warning: Half was read.");
    output.stdout
}

#[test]
fn text_and_github_give_a_line_for_each_finding() {
    assert_eq!(report("text"), "warning[odd] Assets/é 1,2.cs:7: <A&B>: 100% ::error::\"no\"\nNew findings: 1.\n");
    assert_eq!(
        report("github"),
        "::warning file=Game/Assets/é 1%2C2.cs,line=7,title=odd::<A&B>: 100%25%0A::error::\"no\"\nNew findings: 1.\n"
    );
}

#[test]
fn json_keeps_a_tool_s_own_keys() {
    let report: Value = serde_json::from_str(&report("json")).unwrap();
    assert_eq!((&report["ok"], &report["warnings"]), (&json!(false), &json!(["Half was read."])));
    assert_eq!((&report["findings"][0]["tool"], &report["findings"][0]["cost"]), (&json!("lint.get"), &json!(3)));
}

#[test]
fn sarif_has_addresses_from_the_repository_s_root() {
    let log: Value = serde_json::from_str(&report("sarif")).unwrap();
    let result = &log["runs"][0]["results"][0];
    assert_eq!((&result["ruleId"], &result["level"]), (&json!("lint.get/odd"), &json!("warning")));
    let location = &result["locations"][0]["physicalLocation"];
    assert_eq!(location["artifactLocation"]["uri"], "Game/Assets/%C3%A9%201%2C2.cs");
    assert_eq!(location["region"]["startLine"], 7);
}

#[test]
fn junit_has_a_suite_for_each_tool() {
    let document = report("junit");
    assert_mentions(&document, r#"<testsuite name="lint.get" tests="1" failures="1""#);
    assert_mentions(&document, r#"<testsuite name="project.checkMetas" tests="1" failures="0""#);
    assert_mentions(&document, "&lt;A&amp;B&gt;: 100% ::error::&quot;no&quot;</failure>");
}

#[test]
fn a_broken_reference_has_its_line() {
    let game = Checkout::new();
    game.edit(PLAYER, "hand: {fileID: 2101}", "hand: {fileID: 77}");
    let line = game.read(PLAYER).lines().position(|line| line.contains("hand:")).unwrap() + 1;
    assert_mentions(
        &game.check(&[]).stdout,
        &format!("error[missing-object] {PLAYER}:{line}: Player > Player > hand: "),
    );
}
