//! The home that the release left is read whole, and still means the same.

use std::time::Duration;

use serde_json::json;

use super::machine::Machine;
use super::pattern::Names;
use super::samples::{self, json_lines};
use super::transcript::Player;
use crate::support::{assert_failure, result_of};

#[test]
fn its_settings_pins_trust_and_installed_plugin_hold() {
    Player::on(Machine::upgraded()).play("home-opens");
}

#[test]
fn its_plans_apply_once_and_send_what_they_showed() {
    Player::on(Machine::upgraded()).play("home-plans");
}

#[test]
fn its_log_answers_every_filter_as_before() {
    Player::on(Machine::upgraded()).play("home-audit");
}

#[cfg(unix)]
#[test]
fn its_trusted_program_and_unitys_cli_are_started_as_before() {
    Player::on(Machine::upgraded()).play("home-programs");
}

#[test]
fn its_log_gives_every_record_with_every_key_before_and_after_new_ones() {
    let machine = Machine::upgraded();
    let files = ["home/audit.1.jsonl", "home/audit.jsonl"];
    let stored = json_lines(&machine.names.fill_quoted(&files.map(samples::text).concat()));
    let shown = || json_lines(&machine.run(&["audit", "--json"]).stdout);
    assert_eq!(Names::default().compare(&json!(stored), &json!(shown())), Ok(()));

    let gateway = machine.scratch.serve(&["--project", "Game"]);
    result_of(gateway.call("scene.list", json!({})));
    let mut later = shown();
    assert_eq!(later.last().unwrap()["tool"], "scene.list");
    let newer = later.split_off(stored.len());
    assert_eq!(Names::default().compare(&json!(stored), &json!(later)), Ok(()));
    assert!(!newer.is_empty() && newer.iter().all(|new| stored.iter().all(|old| old["id"] != new["id"])), "{newer:?}");
}

#[test]
fn a_change_that_the_release_sent_just_now_is_not_sent_again() {
    let machine = Machine::upgraded();
    let mut records = json_lines(&machine.scratch.read("home/audit.jsonl"));
    machine.run(&["call", "scene.list", "--project", "Game"]);
    let now = machine.run(&["audit", "-n", "1", "--json"]).json()["time"].take();
    records.iter_mut().for_each(|record| record["time"] = now.clone());

    let scratch = Machine::upgraded().scratch.opted_in();
    scratch.write("home/audit.jsonl", records.iter().map(|record| format!("{record}\n")).collect::<String>());
    let gateway = scratch.serve(&[]);
    let editor = gateway.register_addon("editor", &scratch.text_path("Game"), &[]);
    let sent = records.iter().find(|record| record["outcome"] == "sending" && record["callId"].is_string()).unwrap();
    let retry =
        json!({"tool": sent["tool"], "parameters": sent["parameters"], "callId": sent["callId"], "confirm": true});
    assert_failure(&gateway.execute(retry), "outcome-unknown", "");
    editor.assert_idle();
}

#[test]
fn its_plans_still_expire() {
    let machine = Machine::upgraded();
    machine.age_plans(Duration::from_secs(24 * 60 * 60));
    let scratch = machine.scratch.opted_in();
    let records = json_lines(&scratch.read("home/audit.jsonl"));
    let plan = records.iter().rfind(|record| record["outcome"] == "planned" && record["planId"].is_string()).unwrap();
    let request =
        json!({"tool": plan["tool"], "parameters": plan["parameters"], "planId": plan["planId"], "confirm": true});
    // A plan that is alive would get needs-live-editor.
    assert_failure(&scratch.serve(&["--project", "Game"]).execute(request), "refused", "");
}

/// The bundled plugin's exception is for released builds alone.
#[test]
fn a_pin_on_bytes_that_were_never_released_does_not_hold() {
    let machine = Machine::upgraded();
    for tool in ["project.checkMetas", "survey.count"] {
        let risk = || machine.run(&["call", tool, "--dry-run", "--json"]).json()["risk"].take();
        assert_eq!(risk(), "read-only", "{tool}");
        let (config, entry) = (machine.scratch.read("home/config.toml"), format!("\"{tool}\"\nsha256 = \""));
        let (before, after) = config.split_once(&entry).unwrap();
        machine.scratch.write("home/config.toml", [before, &entry, &"0".repeat(64), after.split_at(64).1].concat());
        assert_eq!(risk(), "project-changing", "{tool}");
    }
}
