//! `scenegate setup deepseek`. `.ci/suites/clients.sh` runs what it installs in the real harness.

use serde_json::{Value, json};

use super::as_user;
use crate::support::*;

const PATCH: &str = "user/.dsh/cordis.patch.yml";
const PLUGIN: &str = "user/.dsh/plugins/scenegate";

fn agent_check(scratch: &Scratch) -> Value {
    let checks = scratch.run(&["doctor", "--json", "--port", "0"]).json()["checks"].take();
    checks.as_array().unwrap().iter().find(|check| check["subject"] == "agents").unwrap().clone()
}

#[test]
fn the_users_patch_keeps_its_lines_and_gains_one() {
    let rows = "\u{feff}# Café\r\n---\r\n- id: web\r\n  config:\r\n    port: !!js 1 + 1\r\n";
    for (theirs, kept) in [("", ""), ("# Mine\n[]\n", "# Mine\n"), (rows, rows), ("- id: a", "- id: a\n")] {
        let scratch = as_user(Scratch::new());
        scratch.write(PATCH, theirs);
        assert_eq!(scratch.run(&["setup", "deepseek"]).code, 0);
        let text = scratch.read(PATCH);
        let ours: Value = serde_json::from_str(text.strip_prefix(kept).unwrap().strip_prefix("- ").unwrap()).unwrap();
        assert_mentions(&ours["insert"][0]["name"], "/.dsh/plugins/scenegate/index.js");
        assert_eq!(text.ends_with("\r\n"), theirs.contains('\r'));
        assert!(!scratch.run(&["setup", "deepseek"]).stdout.contains("Wrote"));
    }
}

#[test]
fn a_patch_in_another_form_and_the_original_plugin_each_stop_it() {
    let scratch = as_user(Scratch::new());
    for theirs in ["[{id: a}]", "  - id: a", "a: b", "- id: a\n---\n- id: b", "- insert:\n  - id: scenegate-plugin"] {
        scratch.write(PATCH, theirs);
        scratch.run(&["setup", "deepseek"]).assert_stopped(2, "cordis.patch.yml must be a list");
        assert_eq!(scratch.read(PATCH), theirs);
    }
    scratch.write(PATCH, "[]");
    scratch.write("user/.dsh/profiles/web/package.json", r#"{"dependencies": {"@opdsh/unity-plugin": "1"}}"#);
    scratch.run(&["setup", "deepseek"]).assert_stopped(2, "dsh plugin --profile web remove @opdsh/unity-plugin");
    assert!(!scratch.path(PLUGIN).exists());
}

#[test]
fn it_holds_a_named_project_and_profile_and_doctor_notices_another_version() {
    let scratch = as_user(Scratch::new());
    let project = scratch.project("Game");
    assert_mentions(&scratch.run(&["setup", "deepseek", "--print"]).stdout, "scenegate-plugin");
    assert!(!scratch.path("user/.dsh").exists());

    assert_eq!(scratch.run(&["setup", "deepseek", "--project", &project, "--profile", "careful"]).code, 0);
    let launch: Value = serde_json::from_str(&scratch.read(&format!("{PLUGIN}/launch.json"))).unwrap();
    assert_eq!(launch["args"], json!(["mcp", "--project", project, "--profile", "careful"]));
    assert_mentions(&agent_check(&scratch)["message"], "cordis.patch.yml has an entry");
    scratch.write(&format!("{PLUGIN}/index.js"), "// An earlier release's.");
    assert_mentions(&agent_check(&scratch)["fix"], "scenegate setup deepseek");
}
