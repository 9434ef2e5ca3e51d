//! Plugins that were built once, against WIT 1.0.0, must run for ever, and their test cases too.
//!
//! Building their sources needs toolchains, so `.ci/suites/authors.sh` does that.

use std::fs;

use serde_json::{Value, json};

use super::machine::Machine;
use super::pattern::Names;
use super::samples::{self, files_in};
use crate::support::{assert_mentions, repository, result_of};

#[test]
fn a_plugin_built_against_wit_1_0_0_still_describes_itself_and_calls_the_editor() {
    let scratch = Machine::new().scratch.env("OPENCLAW_UNITY_READONLY_CUSTOM_TOOLS", "frozen.tagged");
    scratch.write("home/plugins/frozen.wasm", fs::read(samples::path("plugins/frozen.wasm")).unwrap());
    let reply = scratch.run(&["call", "frozen.tagged", r#"{"tag": "Enemy"}"#, "--json", "--project", "Game"]);
    assert_eq!(result_of(reply.json()), json!({"count": 2, "names": ["Grunt", "Boss"]}));

    let without_editor = scratch.run(&["call", "frozen.tagged", "--json"]);
    assert_eq!((without_editor.code, &without_editor.json()["code"]), (4, &json!("no-editor")));
}

#[test]
fn the_text_of_wit_1_0_0_is_still_published_unchanged() {
    let declarations = |text: &str| -> Vec<String> {
        text.lines().flat_map(|line| line.split("//").next().unwrap().split_whitespace()).map(str::to_owned).collect()
    };
    let (folder, released) = (repository().join("wit"), declarations(&samples::text("plugin.wit")));
    let is_released = |file: &String| declarations(&fs::read_to_string(folder.join(file)).unwrap()) == released;
    assert!(files_in(&folder).iter().any(is_released), "a changed interface needs a new version beside 1.0.0");
}

#[test]
fn released_cases_and_recordings_still_pass() {
    let folders = ["cases", "sdk/rust/tests"].map(samples::path);
    let [shared, own] = [0, 1].map(|index| folders[index].to_str().unwrap());
    let output = Machine::new().run(&["plugin", "test", "downloads/survey.wasm", shared, own]);
    assert_eq!(output.code, 0, "{}{}", output.stdout, output.stderr);
    folders.iter().flat_map(|folder| files_in(folder)).for_each(|case| assert_mentions(&output.stdout, &case));
}

#[test]
fn a_released_case_still_fails_when_the_plugin_does_otherwise() {
    let machine = Machine::new();
    machine.scratch.write("wrong.json", samples::text("cases/recorded.json").replacen("Grunt", "Imp", 1));
    assert_eq!(machine.run(&["plugin", "test", "downloads/survey.wasm", "wrong.json"]).code, 1);
}

#[test]
fn a_new_recording_holds_all_that_the_released_one_does() {
    let machine = Machine::upgraded();
    machine.run(&["call", "survey.count", r#"{"tag": "Enemy"}"#, "--project", "Game", "--record", "new.json"]);
    let [mut released, new] = [samples::text("cases/recorded.json"), machine.scratch.read("new.json")]
        .map(|text| serde_json::from_str::<Value>(&text).unwrap());
    // An id holds only for one saved state of its file.
    released["editorCalls"][0]["result"]
        .as_array_mut()
        .unwrap()
        .iter_mut()
        .for_each(|found| found["id"] = json!("{{text}}"));
    assert_eq!(Names::default().compare(&released, &new), Ok(()));
}

#[test]
fn a_released_plugin_and_recording_still_make_a_standalone_component() {
    let (machine, recording) = (Machine::new(), samples::path("cases/recorded.json"));
    let plugin = ["plugin", "standalone", "downloads/survey.wasm", "-o", "alone.wasm"];
    let output = machine.run(&[&plugin[..], &["--recording", recording.to_str().unwrap()]].concat());
    assert_eq!(output.code, 0, "{}", output.stderr);
    assert_mentions(&output.stdout, r#"run("survey.count""#);
    assert!(fs::read(machine.scratch.path("alone.wasm")).unwrap().starts_with(b"\0asm"));
}
