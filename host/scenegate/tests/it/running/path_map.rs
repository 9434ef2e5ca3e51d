use serde_json::{Value, json};

use super::{caller, taken_over};
use crate::support::*;

/// A drive that no machine is likely to have, in either spelling.
const ON_WINDOWS: &str = "Q:/scenegate tests/Game";

fn mapping(theirs: &str, ours: &str) -> String {
    format!("[path_map]\n'{theirs}' = '{ours}'\n")
}

fn read(gateway: &Gateway, project: &str) -> Value {
    gateway.execute(json!({"tool": "scene.list", "project": project}))
}

fn checks(scratch: &Scratch, project: &str, subject: &str) -> Vec<Value> {
    let checks = scratch.run(&["doctor", "--json", "--project", project]).json()["checks"].take();
    checks.as_array().unwrap().iter().filter(|check| check["subject"] == subject).cloned().collect()
}

#[test]
fn a_callers_path_reaches_the_gateways_folder_and_its_editor() {
    let scratch = Scratch::with_probe();
    let (project, gateway) = (scratch.project("Games/Game"), scratch.serve(&[]));
    scratch.write("Games/Game/.scenegate/plugins/census.wasm", "not trusted");
    let (caller, view) = (caller(&gateway.http.url, &gateway.caller_token), "/scenegate tests/Game");
    let call = || caller.run(&["call", "scene.list", "--json", "--project", view]).json();
    assert_failure(&call(), "invalid-arguments", "The project");
    assert_eq!(checks(&caller, view, "project")[0]["ok"], false);

    scratch.write("home/config.toml", mapping("/scenegate tests", &scratch.text_path("Games")));
    assert_eq!(call()["source"], "offline");
    assert_mentions(&caller.run(&["tools", "--project", view]).stderr, "census");
    let _editor = gateway.stand_in(&project);
    assert_eq!(call()["source"], "editor");
    assert_mentions(&checks(&caller, view, "project")[0]["message"], "An Editor answers");
    assert_eq!(scratch.run(&["audit", "--json", "-n", "1"]).json()["project"], project);
}

#[test]
fn an_editor_under_another_path_is_named_and_the_advised_entry_connects_it() {
    let scratch = Scratch::with_probe();
    let (project, gateway) = (scratch.project("Checkout"), scratch.serve(&[]));
    scratch.write(
        "Checkout/ProjectSettings/ProjectSettings.asset",
        "%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n--- !u!129 &1\nPlayerSettings:\n  productName: Game\n",
    );
    let _editor = gateway.stand_in(ON_WINDOWS);
    let reply = read(&gateway, &project);
    assert_eq!(reply["source"], "offline");
    assert_mentions(&reply["warnings"], ON_WINDOWS);
    let live_only = gateway.execute(json!({"tool": "app.getState", "project": project}));
    assert_mentions(&live_only["warnings"], "connected under another path");
    assert_eq!(checks(&caller(&gateway.http.url, &gateway.caller_token), &project, "project")[0]["ok"], false);

    let check = checks(&scratch, &project, "editor").remove(0);
    let entry = check["fix"].as_str().unwrap().split_once("add ").unwrap().1.split_once(" under [").unwrap().0;
    scratch.write("home/config.toml", format!("[path_map]\n{entry}"));
    let reply = read(&gateway, &project);
    assert_eq!(reply["source"], "editor");
    assert!(!reply.to_string().contains("another path"));
    assert_eq!(checks(&scratch, &project, "editor")[0]["ok"], true);
}

#[test]
fn a_profiles_projects_are_checked_against_the_gateways_own_path() {
    let scratch = Scratch::new();
    let (project, _) = (scratch.project("Games/Game"), scratch.project("Games/Other"));
    let profile = format!("default_profile = 'one'\n[profiles.one]\nchanges = 'deny'\nprojects = ['{project}']\n");
    scratch.write("home/config.toml", profile + &mapping("/scenegate tests", &scratch.text_path("Games")));
    let gateway = scratch.serve(&[]);
    assert_eq!(read(&gateway, "/scenegate tests/Game")["success"], true);
    for view in ["/scenegate tests/Other", "/scenegate tests/Game/../Other"] {
        assert_eq!(read(&gateway, view)["gate"]["reason"], "profile-denied", "{view}");
    }
}

#[test]
fn our_addon_is_mapped_as_it_registers() {
    let scratch = Scratch::new();
    let project = scratch.project("Game");
    let scratch = scratch.config(&mapping(r"q:\Scenegate Tests\game", &project));
    let gateway = scratch.serve(&[]);
    let _editor = gateway.register_addon("one", ON_WINDOWS, &[]).answer_with(ON_WINDOWS, stock_reply);
    assert_eq!(gateway.status()["sessions"][0]["projectPath"], project);
    for view in [project.as_str(), ON_WINDOWS, "/mnt/q/scenegate tests/Game"] {
        assert_eq!(read(&gateway, view)["source"], "editor", "{view}");
    }
}

#[test]
fn a_second_checkout_is_mentioned_without_being_a_fault_and_another_project_is_not() {
    let scratch = Scratch::with_probe();
    let gateway = scratch.serve(&[]);
    let _editor = gateway.stand_in(&scratch.project("first/Game"));
    let second = scratch.project("second/Game");
    let warnings = read(&gateway, &second)["warnings"].to_string();
    assert!(warnings.contains("another path") && !warnings.contains("path_map"), "{warnings}");
    assert_eq!(checks(&scratch, &second, "editor")[0]["ok"], true);
    assert!(!read(&gateway, &scratch.project("Other")).to_string().contains("another path"));
}

#[test]
fn a_relative_path_on_either_side_is_an_error() {
    let ours = Scratch::new().text_path("Game");
    for config in [mapping("Game", &ours), mapping("/a/../b", &ours), mapping("/work", "Game")] {
        Scratch::new().config(&config).run(&["serve", "--port", "0"]).assert_stopped(2, "must be an absolute path");
    }
}

#[test]
fn a_takeover_maps_nothing_new() {
    let scratch = Scratch::new();
    scratch.write("wider.toml", mapping(ON_WINDOWS, &scratch.project("Game")));
    let (_mcp, after) = taken_over(&scratch, scratch.serve(&[]), &["--config", "wider.toml"]);
    assert_mentions(&after["rulesNotice"], "fewer paths are mapped");
    let caller = caller(after["url"].as_str().unwrap(), &scratch.read("home/caller.token"));
    caller.run(&["call", "scene.list", "--project", ON_WINDOWS]).assert_stopped(2, "cannot be used");
}
