//! `[unity_cli]`, the program that it names, and that program's environment.

use std::{env, fs};

use serde_json::json;

use super::{PROGRAM, Rig, config};
use crate::support::{Scratch, assert_failure, result_of};

#[test]
fn credentials_reach_the_cli_only_when_the_config_names_them() {
    let removed =
        ["GITHUB_TOKEN", "aws_secret_access_key", "OPENAI_API_KEY", "DB_PASSWORD", "UNITY_SERVICE_ACCOUNT_ID"];
    let scratch = removed.iter().fold(Scratch::new(), |scratch, name| scratch.env(name, "made-up"));
    let scratch =
        scratch.env("DATABASE_URL", "db://me:made-up@localhost/a").env("XAUTHORITY", "kept").env("CI_TOKEN", "passed");
    let settings = config("env = { UNITY_SERVICE_ACCOUNT_SECRET = 'given', CI_TOKEN = true }");
    let rig = Rig::on(scratch.opted_in().config(&settings));

    let seen = result_of(rig.command("environment", json!({})));
    let leaked: Vec<_> = removed.iter().chain(&["DATABASE_URL"]).filter(|name| seen.get(name).is_some()).collect();
    assert!(leaked.is_empty(), "{leaked:?}");
    assert_eq!(
        [&seen["XAUTHORITY"], &seen["CI_TOKEN"], &seen["UNITY_SERVICE_ACCOUNT_SECRET"]],
        ["kept", "passed", "given"]
    );
}

#[test]
fn a_changed_setting_remakes_the_shell() {
    let rig = Rig::new("");
    let before = rig.pid();
    let project = rig.scratch.project("Default");
    rig.scratch.write("home/config.toml", config("env = { ADDED = 'later' }"));
    assert_eq!(result_of(rig.command("environment", json!({})))["ADDED"], "later");
    assert_ne!(rig.pid(), before);
    rig.await_processes(1);

    rig.scratch.write("home/config.toml", config(&format!("project_path = {}", json!(project))));
    assert_eq!(result_of(rig.command("get_info", json!({})))["argv"][6], project);
    rig.await_processes(1);
}

#[test]
fn the_program_is_found_on_path_but_never_in_a_project() {
    let scratch = Scratch::new().opted_in();
    let project = scratch.project("Game");
    let planted = scratch.path("Game").join(PROGRAM.file_name().unwrap());
    fs::copy(&*PROGRAM, &planted).unwrap();
    let path = env::join_paths([project.as_str(), "Game"]).unwrap();
    let Rig { gateway, scratch } = Rig::on(scratch.env("PATH", path.to_str().unwrap()));
    assert_failure(&gateway.call("unity.status", json!({})), "no-editor", "set bin under [unity_cli]");
    scratch.write("home/config.toml", format!("[unity_cli]\nbin = {}", json!(planted)));
    assert_failure(&gateway.call("unity.status", json!({})), "no-editor", "inside a Unity project");
    drop(gateway);

    let folder = PROGRAM.parent().unwrap().to_str().unwrap();
    let path = env::join_paths([project.as_str(), ".", folder]).unwrap();
    let rig = Rig::on(scratch.config("").env("PATH", path.to_str().unwrap()));
    assert_eq!(result_of(rig.command("environment", json!({})))["PATH"], folder);
    let status = result_of(rig.gateway.execute(json!({"tool": "unity.status", "project": project})));
    assert_ne!(status["cwd"], project);
}

#[test]
fn the_editor_itself_is_never_run_as_the_cli() {
    let scratch = Scratch::new().opted_in();
    scratch.write("Editor/Data/Managed/UnityEditor.dll", "");
    scratch.write("Unity.app/Contents/MacOS/other", "");
    let editors =
        [scratch.path("Editor").join(PROGRAM.file_name().unwrap()), scratch.path("Unity.app/Contents/MacOS/Unity")];
    for editor in &editors {
        fs::copy(&*PROGRAM, editor).unwrap();
    }
    let path = env::join_paths([&scratch.path("Editor"), PROGRAM.parent().unwrap()]).unwrap();
    let rig = Rig::on(scratch.env("PATH", path.to_str().unwrap()));
    let status = result_of(rig.gateway.call("unity.status", json!({})));
    assert_eq!(status["cwd"], json!(PROGRAM.parent().unwrap()));

    for editor in editors.iter().take(if cfg!(windows) { 1 } else { 2 }) {
        rig.scratch.write("home/config.toml", format!("[unity_cli]\nbin = {}", json!(editor)));
        assert_failure(&rig.gateway.call("unity.status", json!({})), "no-editor", "is the Unity Editor");
    }
    assert_eq!(rig.requests().len(), 1);
}

#[test]
fn a_wrong_setting_is_named() {
    let cases = [
        ("bin = 'tools/unity'", "absolute path"),
        ("project_path = 'Game'", "absolute path"),
        ("cli_timeout_ms = 0", "cli_timeout_ms"),
        ("shell_idle_ms = -1", "shell_idle_ms"),
        ("env = { A = 1 }", "a variable is a string"),
        ("warmShell = true", "warm_shell"),
    ];
    for (line, words) in cases {
        Scratch::new().config(&format!("[unity_cli]\n{line}")).run(&["call", "unity.status"]).assert_stopped(2, words);
    }
}
