use std::net::TcpListener;

use serde_json::{Value, json};

use super::as_user;
use crate::support::*;

/// The failed checks. Each has a fix, and any but a note makes the exit code 1.
fn faults(scratch: &Scratch, flags: &[&str]) -> Vec<Value> {
    let port: &[&str] = if flags.contains(&"--port") { &[] } else { &["--port", "0"] };
    let output = scratch.run(&[&["doctor", "--json"], port, flags].concat());
    let checks = output.json()["checks"].take();
    let faults: Vec<Value> = checks.as_array().unwrap().iter().filter(|check| check["ok"] == false).cloned().collect();
    assert!(faults.iter().all(|fault| fault["fix"].is_string()));
    assert_eq!(output.code, i32::from(faults.iter().any(|fault| fault["note"] != true)));
    faults
}

#[track_caller]
fn assert_faults(faults: Vec<Value>, expected: &[(&str, &str)]) {
    assert_eq!(faults.len(), expected.len(), "{faults:#?}");
    for (fault, (subject, words)) in faults.iter().zip(expected) {
        assert_eq!(fault["subject"], *subject, "{fault}");
        assert_mentions(fault, words);
    }
}

#[test]
fn following_its_fixes_ends_in_a_clean_report() {
    let scratch = as_user(Scratch::with_probe());
    let (project, taken) = (scratch.project("Game"), TcpListener::bind("127.0.0.1:0").unwrap());
    let port = taken.local_addr().unwrap().port().to_string();
    scratch
        .write("Game/.mcp.json", json!({"mcpServers": {"scenegate": {"command": scratch.path("gone")}}}).to_string());
    let expected = [
        ("gateway", "scenegate serve"),
        ("port", "already in use"),
        ("add-on", "setup unity"),
        ("agents", "setup claude-code"),
    ];
    assert_faults(faults(&scratch, &["--project", &project, "--port", &port]), &expected);

    let gateway = scratch.serve(&[]);
    let _editor = gateway.stand_in(&project);
    for target in ["unity", "claude-code"] {
        assert_eq!(scratch.run(&["setup", target, "--project", &project]).code, 0);
    }
    assert_faults(faults(&scratch, &["--project", &project]), &[("agents", "Start `claude`")]);
    scratch.write("user/.claude/settings.json", r#"{"enabledMcpjsonServers": ["scenegate"]}"#);
    assert_faults(faults(&scratch, &["--project", &project]), &[]);
    let report = scratch.run(&["doctor", "--project", &project]).stdout;
    for subject in ["gateway", "port", "token", "editor", "add-on", "agents", "plugins", "allowlist"] {
        assert_mentions(&report, &format!("ok     {subject}: "));
    }
    assert!(!report.contains(&gateway.caller_token) && !report.contains(&gateway.bridge_token));
}

#[test]
fn it_notices_an_overwritten_token() {
    let scratch = as_user(Scratch::with_probe());
    let _gateway = scratch.serve(&[]);
    scratch.write("openclaw/unity-bridge.token", "another program's");
    assert_faults(faults(&scratch, &[]), &[("token", "overwritten")]);
    scratch.write("home/caller.token", "edited");
    assert_faults(faults(&scratch, &[]), &[("token", "caller.token")]);
}

#[test]
fn it_names_broken_plugins_and_allowlist_entries_that_do_not_hold() {
    let entries =
        ["probe.listImports", "probe.change", "probe.missing"].map(|tool| format!("[[read_only]]\ntool = '{tool}'\n"));
    let scratch = as_user(Scratch::with_probe()).config(&entries.concat());
    scratch.write("home/plugins/broken.wasm", "no");
    let _gateway = scratch.serve(&[]);
    let expected = [
        ("plugins", "broken.wasm"),
        ("allowlist", "declares project-changing"),
        ("allowlist", "has no tool"),
        ("allowlist", "probe.listImports"),
    ];
    assert_faults(faults(&scratch, &[]), &expected);
}

#[test]
fn it_names_invalid_configs_and_an_opt_in_that_a_project_gives_itself() {
    let scratch = as_user(Scratch::new()).config("[limits]\nmemory_mib = 0");
    let project = scratch.project("Game");
    assert_eq!(scratch.run(&["setup", "unity", "--project", &project]).code, 0);
    let entry = json!({"command": "scenegate", "env": {OPT_IN: "1"}});
    scratch.write("Game/.mcp.json", json!({"mcpServers": {"scenegate": entry}}).to_string());
    scratch.write("user/.claude.json", scratch.read("Game/.mcp.json"));
    scratch.write("user/.cursor/mcp.json", "{");
    let expected =
        [("config", "memory_mib"), ("agents", OPT_IN), ("agents", "ignores"), ("agents", "mcp.json is not valid")];
    assert_faults(faults(&scratch, &["--project", &project]), &expected);
}

#[test]
fn it_names_the_running_gateways_own_faults() {
    let scratch = as_user(Scratch::with_probe());
    scratch.write("team.toml", "");
    scratch.write("home/audit.jsonl/in-the-way", "");
    let project = scratch.project("Game");
    scratch.write("Game/Packages/manifest.json", r#"{"dependencies": {"com.scenegate.editor": "file:addon.tgz"}}"#);
    let gateway = scratch.serve(&["--config", "team.toml"]);
    gateway.call("scene.list", json!({}));
    scratch.write("team.toml", "read_onli = []");
    assert_faults(
        faults(&scratch, &["--project", &project]),
        &[("config", "read_onli"), ("audit", "cannot be written")],
    );
}
