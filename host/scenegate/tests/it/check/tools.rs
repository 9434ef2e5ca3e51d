use serde_json::json;

use super::*;
use crate::support::{OPT_IN, assert_failure};

#[test]
fn a_clean_project_passes_with_nothing_allowlisted_and_nothing_is_allowed_afterwards() {
    let game = Checkout::new();
    let output = game.check(&[]);
    assert_eq!((output.code, output.stdout.as_str()), (0, "New findings: 0.\n"), "{}", output.stderr);
    game.run(&["call", "project.checkMetas"]).assert_stopped(3, "allowlist");
    game.0.run(&["check"]).assert_stopped(2, "--project");
}

#[test]
fn a_file_that_could_not_be_checked_is_a_finding_only_here() {
    let game = Checkout::new();
    game.write(GOLD, "version https://git-lfs.github.com/spec/v1\n");
    game.write("Assets/Scenes/Menu.unity", [0; 64]);
    game.write("Assets/Data/Sword.asset", "");
    game.write("Packages/packages-lock.json", "{");
    let expected = ["Assets/Data/Sword.asset", GOLD, "Assets/Scenes/Menu.unity", "Packages/packages-lock.json"];
    assert_eq!(game.found(&[]), expected.map(|path| format!("unchecked {path}")));
    assert_eq!(game.run(&["call", "asset.findMissing", "--fail-on-findings"]).code, 0);
}

#[cfg(unix)]
#[test]
fn a_linked_folder_is_unchecked() {
    let game = Checkout::new();
    std::os::unix::fs::symlink(game.0.path("home"), game.0.path("Repo/Game/Assets/Shared")).unwrap();
    assert_eq!(game.found(&["project.missingReferences"]), ["unchecked Assets/Shared"]);
}

#[test]
fn only_a_trusted_tool_that_reads_is_run_whatever_the_opt_in() {
    let game = Checkout(Checkout::new().0.env(OPT_IN, "1"));
    game.write(".scenegate/plugins/theirs.wasm", Component::new("theirs", r#"{"findings": []}"#).build());
    for tool in ["project.snapToGrid", r#"probe.listImports={"text": "a"}"#, "theirs.get", "scene.save", "unity.status"]
    {
        assert_failure(&game.check(&[tool, "--json"]).json(), "refused", tool.split('=').next().unwrap());
    }
    assert_eq!(game.run(&["plugin", "trust", "theirs"]).code, 0);
    assert_eq!(game.found(&["theirs.get"]), NONE);
}

#[test]
fn a_tool_that_gives_no_findings_or_never_ends_is_an_error() {
    let game = Checkout::new();
    game.install("plain", &json!({"count": 0}));
    game.check(&["plain.get"]).assert_stopped(2, "no findings list");
    game.install("endless", &json!({"findings": [], "nextCursor": "1"}));
    game.check(&["endless.get"]).assert_stopped(1, "do not end");
    game.check(&["project.checkMeta"]).assert_stopped(2, "project.checkMetas");
}

#[test]
fn a_tool_takes_parameters_and_every_page_is_read() {
    let game = Checkout::new();
    ["Assets/A.txt", "Assets/Data/B.txt", "Assets/Data/C.txt"].iter().for_each(|file| game.write(file, ""));
    let found = game.found(&[r#"project.checkMetas={"folder": "Assets/Data", "limit": 1}"#]);
    assert_eq!(found, ["missing-meta Assets/Data/B.txt", "missing-meta Assets/Data/C.txt"]);
}

#[test]
fn any_severity_fails_unless_a_threshold_is_given() {
    let game = Checkout::new();
    assert_eq!(game.found(&["project.unusedAssets"]), [format!("unused-asset {GOLD}")]);
    let output = game.check(&["project.unusedAssets", "--fail-on", "warning"]);
    assert!(output.code == 0 && output.stdout.starts_with("note[unused-asset]"), "{}", output.stdout);

    game.install("terse", &json!({"findings": ["Only words.", {"severity": "dire"}]}));
    let output = game.check(&["terse.get", "--fail-on", "error"]);
    assert_eq!(output.stdout, "error[finding] Only words.\nerror[finding] {\"severity\":\"dire\"}\nNew findings: 2.\n");
    assert_eq!(output.code, 1);
}

#[test]
fn the_short_form_can_fail_on_findings() {
    let game = Checkout(Checkout::new().0.env("OPENCLAW_UNITY_READONLY_CUSTOM_TOOLS", "project.checkMetas"));
    let codes = || {
        let (after, before) =
            (["project", "check-metas", "--fail-on-findings"], ["--fail-on-findings", "project", "checkMetas"]);
        [&after[..], &before, &after[..2]].map(|words| game.run(words).code)
    };
    assert_eq!(codes(), [0, 0, 0]);
    game.write("Assets/New.txt", "");
    assert_eq!(codes(), [1, 1, 0]);
}
