//! A file that cannot be used is named, and what a killed writer left is cleared away.

use serde_json::json;

use crate::operators::{json_of, write_plugin};
use crate::support::*;

const SERVE: &[&str] = &["serve", "--port", "0"];
const ALLOW: &[&str] = &["allow", "add", "mygame.getScore"];

#[test]
fn a_home_that_cannot_be_made_is_named() {
    let scratch = Scratch::new();
    scratch.write("home", "in the way");
    for command in [SERVE, ALLOW, &["mcp", "--port", "0"], &["call", "scene.list"], &["plugin", "list"]] {
        scratch.run(command).assert_stopped(2, &scratch.text_path("home"));
    }
}

/// Permissions would not stop a test that runs as root, so a folder stands in each file's way.
#[test]
fn each_file_that_cannot_be_written_is_named() {
    let add: &[&str] = &["plugin", "add", "download.wasm"];
    for (file, command) in [
        ("home/gateway.lock", SERVE),
        ("home/caller.token", SERVE),
        ("home/operator.token", SERVE),
        ("home/rules.json", SERVE),
        ("home/gateway.json", SERVE),
        ("openclaw/unity-bridge.token", SERVE),
        ("home/config.toml", ALLOW),
        ("home/config.toml.lock", ALLOW),
        ("home/plugins/score.wasm", add),
    ] {
        let scratch = Scratch::new();
        write_plugin(&scratch, "download.wasm", "score", 1);
        scratch.write(&format!("{file}/in the way"), "");
        scratch.start(command).finish().assert_stopped(2, &format!("{} cannot be", file.rsplit('/').next().unwrap()));
    }
}

#[test]
fn a_utf_16_config_is_named_with_the_remedy() {
    for start in ["\u{feff}", ""] {
        let scratch = Scratch::new();
        let text = format!("{start}approval = 'ask'\r\n");
        scratch.write("home/config.toml", Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes)));
        for command in [SERVE, ALLOW, &["call", "scene.list"]] {
            let output = scratch.run(command);
            output.assert_stopped(2, "config.toml cannot be read");
            assert_mentions(&output.stderr, "save it as UTF-8");
        }
        assert_mentions(&scratch.run(&["doctor", "--port", "0"]).stdout, "config.toml cannot be read");
    }
}

#[test]
fn a_script_plugins_keys_may_have_any_letter_case_but_only_one() {
    let scratch = Scratch::new();
    let command = json!({"Name": "show", "Handler": {"Type": "script", "File": "show.cs"}});
    scratch.write("home/plugins/notes/show.cs", "");
    scratch.write("home/plugins/notes/plugin.json", json!({"Name": "notes", "Commands": [command]}).to_string());
    assert_mentions(&scratch.run(&["notes", "--help"]).stdout, "show");

    let twice = json!({"name": "notes", "commands": [], "Commands": [command]});
    scratch.write("home/plugins/notes/plugin.json", twice.to_string());
    assert_mentions(&scratch.run(&["plugin", "list"]).stdout, "twice");
}

#[test]
fn the_next_edit_install_or_start_removes_abandoned_partial_files() {
    let scratch = Scratch::new();
    write_plugin(&scratch, "download.wasm", "score", 1);
    let assert_cleared = |folders: &[&str], action: &dyn Fn()| {
        let files =
            Vec::from_iter(folders.iter().map(|folder| format!("{folder}/.scenegate-partial-0123456789abcdef")));
        files.iter().for_each(|file| scratch.write(file, "half"));
        action();
        files.iter().for_each(|file| assert!(!scratch.path(file).exists(), "{file}"));
    };
    // The second edit changes nothing.
    (0..2).for_each(|_| assert_cleared(&["home"], &|| drop(json_of(&scratch, ALLOW))));
    assert_cleared(&["home/plugins"], &|| drop(json_of(&scratch, &["plugin", "add", "download.wasm"])));
    assert_cleared(&["home", "home/plugins", "openclaw"], &|| drop(scratch.serve(&[])));
}
