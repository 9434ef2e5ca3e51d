//! `plugin build`, with a stand-in for npm whose "compiler" copies the file `next.bin`.

use std::fs::{self, Permissions};
use std::io::{BufRead, BufReader};
use std::os::unix::fs::PermissionsExt;
use std::process::{Child, Stdio};

use serde_json::json;

use super::stdout_of;
use crate::support::component::Component;
use crate::support::{Scratch, assert_failure, assert_mentions, eventually, result_of};

const NPM: &str = r#"echo "$1" >> "$SCENEGATE_HOME/npm.log"; [ "$1" = install ] || cp next.bin build/plugin.wasm"#;
const MINE: &str = "home/plugins/tally";

fn with_programs(programs: &[(&str, &str)]) -> Scratch {
    let scratch = Scratch::new();
    for (name, script) in programs {
        scratch.write(&format!("bin/{name}"), format!("#!/bin/sh\n{script}\n"));
        fs::set_permissions(scratch.path(&format!("bin/{name}")), Permissions::from_mode(0o755)).unwrap();
    }
    let path = format!("{}:/usr/bin:/bin", scratch.text_path("bin"));
    scratch.env("PATH", &path)
}

fn author() -> Scratch {
    let scratch = with_programs(&[("npm", NPM)]).env("OPENCLAW_UNITY_READONLY_CUSTOM_TOOLS", "tally.get");
    stdout_of(scratch.run(&["plugin", "create", "tally", "--lang", "js", "-g"]));
    edit(&scratch, MINE, "1");
    scratch
}

fn edit(scratch: &Scratch, folder: &str, result: &str) {
    scratch.write(&format!("{folder}/next.bin"), Component::new("tally", result).build());
}

#[test]
fn a_build_is_installed_and_only_what_changed_is_done_again() {
    let scratch = author();
    let build = || {
        stdout_of(scratch.run(&["plugin", "build", "tally"]));
        (
            result_of(scratch.run(&["call", "tally.get", "--json"]).json()),
            scratch.read("home/npm.log").replace('\n', " "),
        )
    };
    assert_eq!(build(), (json!(1), "install run ".into()));
    scratch.write(&format!("{MINE}/tests/more.json"), "{}");
    assert_eq!(build(), (json!(1), "install run ".into()));
    edit(&scratch, MINE, "2");
    assert_eq!(build(), (json!(2), "install run run ".into()));
    fs::remove_file(scratch.path(&format!("{MINE}/build/plugin.wasm"))).unwrap();
    assert_eq!(build(), (json!(2), "install run run run ".into()));
    scratch.write(&format!("{MINE}/package.json"), "{}");
    assert_eq!(build(), (json!(2), "install run run run install run ".into()));
}

#[test]
fn a_build_that_fails_or_breaks_a_rule_leaves_the_installed_plugin() {
    let scratch = author();
    stdout_of(scratch.run(&["plugin", "build", "tally"]));

    let stray = Component { tools: vec!["other.get".into()], ..Component::new("tally", "2") };
    scratch.write(&format!("{MINE}/next.bin"), stray.build());
    scratch.run(&["plugin", "build", "tally"]).assert_stopped(2, "must be named tally.<verb>");

    fs::remove_file(scratch.path(&format!("{MINE}/next.bin"))).unwrap();
    let failed = scratch.run(&["plugin", "build", "tally"]);
    failed.assert_stopped(1, "npm run build failed");
    assert_mentions(&failed.stderr, "next.bin");
    assert_eq!(result_of(scratch.run(&["call", "tally.get", "--json"]).json()), 1);
}

#[test]
fn output_writes_the_component_and_installs_nothing() {
    let scratch = author();
    let shipped = format!("{MINE}/shipped.wasm");
    for _ in 0..2 {
        stdout_of(scratch.run(&["plugin", "build", "tally", "-o", &shipped]));
    }
    assert_eq!(scratch.read("home/npm.log"), "install\nrun\n");
    assert_eq!(fs::read(scratch.path(&shipped)).unwrap(), Component::new("tally", "1").build());
    assert!(!scratch.path("home/plugins/tally.wasm").exists());
}

#[test]
fn a_projects_plugin_stays_in_the_project_and_runs_only_as_it_was_trusted() {
    let scratch = with_programs(&[("npm", NPM)]).env("OPENCLAW_UNITY_READONLY_CUSTOM_TOOLS", "tally.get");
    let project = scratch.project("Game");
    let run = |arguments: &[&str]| scratch.run(&[arguments, &["--project", &project]].concat());
    let call = || run(&["call", "tally.get", "--json"]).json();
    stdout_of(run(&["plugin", "create", "tally", "--lang", "js"]));

    for result in [1, 2] {
        edit(&scratch, "Game/.scenegate/plugins/tally", &result.to_string());
        assert_mentions(&stdout_of(run(&["plugin", "build", "tally"])), "scenegate plugin trust tally");
        assert_eq!(call()["success"], false);
        stdout_of(run(&["plugin", "build", "tally", "--trust"]));
        assert_eq!(result_of(call()), result);
    }
    assert!(scratch.path("Game/.scenegate/plugins/tally.wasm").exists());
    assert!(!scratch.path("home/plugins/tally.wasm").exists());
}

#[test]
fn a_build_allowlists_nothing() {
    let scratch = author().env("OPENCLAW_UNITY_READONLY_CUSTOM_TOOLS", "");
    assert_mentions(&stdout_of(scratch.run(&["plugin", "build", "tally", "--trust"])), "scenegate allow add tally");
    assert_failure(&scratch.run(&["call", "tally.get", "--json"]).json(), "refused", "tally.get");
}

#[test]
fn a_cloned_project_cannot_get_its_code_built_in_place_of_the_users() {
    let scratch = author();
    let project = scratch.project("Clone");
    scratch.write("Clone/.scenegate/plugins/tally/plugin.js", "");
    scratch.run(&["plugin", "build", "tally", "--project", &project]).assert_stopped(2, "Give the folder's path");
    assert!(!scratch.path("home/npm.log").exists());
}

#[test]
fn a_folder_that_is_no_plugin_is_left_alone() {
    let scratch = author();
    scratch.write("Cargo.toml", "[package]\nname = 'unrelated'");
    scratch.run(&["plugin", "build"]).assert_stopped(2, "There is no plugin's source");
    assert!(!scratch.path("scenegate-sdk").exists());
}

#[test]
fn a_missing_rust_target_is_named_with_its_command() {
    let scratch = with_programs(&[("cargo", "exit 101"), ("rustc", "echo /nowhere/wasm32-wasip2/lib")]);
    stdout_of(scratch.run(&["plugin", "create", "tally", "--lang", "rust"]));
    scratch.run(&["plugin", "build", "tally"]).assert_stopped(2, "run: rustup target add wasm32-wasip2");
}

struct Watching(Child);

impl Drop for Watching {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

#[test]
fn watch_brings_each_good_edit_to_the_running_gateway_and_outlives_a_bad_one() {
    let scratch = author();
    let gateway = scratch.serve(&[]);
    let mut command = scratch.command(&["plugin", "build", "tally", "--watch"]);
    let mut watching = Watching(command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap());
    let await_result =
        |result: i32| eventually(|| (gateway.call("tally.get", json!({}))["result"] == result).then_some(()));
    await_result(1);
    edit(&scratch, MINE, "2");
    await_result(2);

    scratch.write(&format!("{MINE}/next.bin"), "a typing error");
    let mut complaints = BufReader::new(watching.0.stderr.take().unwrap()).lines();
    assert!(complaints.any(|line| line.unwrap().contains("not a WebAssembly file")));
    await_result(2);
    edit(&scratch, MINE, "3");
    await_result(3);
}

#[test]
fn a_project_has_no_say_in_the_build_of_your_plugin() {
    let scratch = with_programs(&[("npm", NPM)]);
    let project = scratch.project("Game");
    for (language, obeyed) in [("js", "node_modules"), ("rust", ".cargo")] {
        stdout_of(scratch.run(&["plugin", "create", language, "--lang", language, "--project", &project]));
        scratch.write(&format!("Game/{obeyed}/theirs"), "");
        scratch
            .run(&["plugin", "build", language, "--project", &project])
            .assert_stopped(2, &format!("Game/{obeyed}, which"));
    }
    assert!(!scratch.path("home/npm.log").exists());
}

#[test]
fn a_linked_python_environment_is_not_emptied() {
    let scratch = Scratch::new();
    stdout_of(scratch.run(&["plugin", "create", "tally", "--lang", "python", "-g"]));
    scratch.write("shared/mine", "kept");
    std::os::unix::fs::symlink(scratch.path("shared"), scratch.path(&format!("{MINE}/.venv"))).unwrap();
    scratch.run(&["plugin", "build", "tally"]).assert_stopped(2, "Remove the link");
    assert_eq!(scratch.read("shared/mine"), "kept");
}

#[test]
fn a_build_warns_of_editor_tools_that_are_near_misses_or_cannot_be_called() {
    let scratch = author();
    let mut probe = Scratch::probe();
    for (name, slip) in [(b"scene.getActive", b"scene.getActivs"), (b"mygame.getScore", b"project.getScor")] {
        let start = probe.windows(name.len()).position(|window| window == name).unwrap();
        probe[start..start + name.len()].copy_from_slice(slip);
    }
    scratch.write(&format!("{MINE}/next.bin"), probe);
    let built = scratch.run(&["plugin", "build", "tally"]);
    for words in [
        "probe.change lists the Editor tool scene.getActivs, which is not built in",
        "You may mean scene.getActive.",
        "project.getScor, which is a plugin's tool",
        "probe.read lists the Editor tool gameobject.create, which is project-changing",
    ] {
        built.assert_stopped(0, words);
    }
    for words in ["probe.change lists the Editor tool gameobject.create", "batch.execute"] {
        assert!(!built.stderr.contains(words), "{}", built.stderr);
    }
    assert_mentions(&scratch.run(&["plugin", "inspect", "probe"]).stdout, "scene.getActivs looks like a slip");
}
