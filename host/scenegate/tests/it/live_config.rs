//! An edit of the config applies to the next call.

use serde_json::json;

use crate::support::component::Component;
use crate::support::*;

const ALLOW: &str = "[[read_only]]\ntool = 'tool.get'\n";

fn with_tool() -> Scratch {
    let scratch = Scratch::new();
    scratch.write("home/plugins/tool.wasm", Component::new("tool", "1").build());
    scratch
}

#[test]
fn the_allowlist_and_limits_apply_live() {
    let scratch = with_tool();
    let gateway = scratch.serve(&[]);
    let call = || gateway.call("tool.get", json!({}));
    assert_eq!(call()["code"], "refused");
    for saved in [ALLOW.to_owned(), format!("\u{feff}{}", ALLOW.replace('\n', "\r\n").replace("get", "GET"))] {
        scratch.write("home/config.toml", saved);
        assert_eq!(result_of(call()), 1);
        scratch.write("home/config.toml", ALLOW.replace("get", "set"));
        assert_eq!(call()["code"], "refused");
    }
    scratch.write("home/config.toml", format!("{ALLOW}[limits]\ncommand_timeout_ms = 7"));
    let _editor = gateway.register("Game");
    assert_failure(&gateway.call("scene.list", json!({})), "timeout", "7ms");
    std::fs::remove_file(scratch.path("home/config.toml")).unwrap();
    assert_eq!(call()["code"], "refused");
}

#[test]
fn an_invalid_edit_keeps_the_last_good_config_and_shows_in_status() {
    let scratch = with_tool().config(ALLOW);
    let gateway = scratch.serve(&[]);
    let utf16: Vec<u8> = "\u{feff}[limits]".encode_utf16().flat_map(u16::to_le_bytes).collect();
    for (edit, cause) in [
        (&b"[limits]\nmemory_mb = 1"[..], "memory_mb"),
        (b"[limits]\nmemory_mib = 0", "from 1 to"),
        (b"approval = 'asks'", "\"ask\" or \"off\""),
        (b"[[read_only", "not valid"),
        (&utf16, "UTF-8"),
    ] {
        scratch.write("home/config.toml", edit);
        assert_eq!(result_of(gateway.call("tool.get", json!({}))), 1);
        let status = scratch.run(&["status"]).stderr;
        assert_mentions(&status, cause);
        assert_mentions(&status, "last good config");
    }
    scratch.write("home/config.toml", ALLOW);
    assert_eq!(scratch.run(&["status", "--json"]).json()["configError"], json!(null));
}

#[test]
fn approval_stays_on_while_an_editor_has_emptied_the_file_to_save_it() {
    let scratch = Scratch::new().config("approval = 'Ask'");
    let _gateway = scratch.serve(&[]);
    let approval = || scratch.run(&["status", "--json"]).json()["approval"].take();
    scratch.write("home/config.toml", "");
    assert_eq!(approval(), "ask");
    scratch.write("home/config.toml", "# Nothing is set.");
    assert_eq!(approval(), "off");
}

#[test]
fn a_plugin_refused_under_one_limit_loads_once_it_is_raised() {
    let scratch = with_tool().config(&format!("{ALLOW}[limits]\ncompile_timeout_ms = 1"));
    let gateway = scratch.serve(&[]);
    assert_failure(&gateway.call("tool.get", json!({})), "tool-failed", "compile_timeout_ms");
    scratch.write("home/config.toml", ALLOW);
    assert_eq!(result_of(gateway.call("tool.get", json!({}))), 1);
}
