//! What an operator does is on record: who denied, and each edit of what is allowed.

use serde_json::json;

use super::*;
use crate::console::{ASK, Page, await_question, create};
use crate::operators::{json_of, write_plugin};

#[test]
fn a_denial_says_where_it_was_given() {
    let scratch = Scratch::new().opted_in().config(ASK);
    let gateway = scratch.serve(&[]);
    let _editor = gateway.stand_in("/a");
    let page = Page::open(&scratch, &gateway);
    let call = gateway.start(create());
    scratch.run(&["approve", &await_question(&scratch), "--deny"]);
    call.join().unwrap();
    let call = gateway.start(create());
    page.post(&format!("approvals/{}", await_question(&scratch)), &json!({"approve": false}));
    call.join().unwrap();
    assert_eq!(column(&records(&scratch, &[]), &["outcome", "deniedBy"]), ["refused terminal", "refused console"]);
    assert_mentions(&scratch.run(&["audit"]).stdout, r#"deniedBy="console""#);
}

#[test]
fn each_command_that_edits_leaves_a_record_with_no_gateway_running() {
    let scratch = Scratch::new();
    let project = scratch.project("Game");
    let digest = write_plugin(&scratch, "download.wasm", "score", 1);
    write_plugin(&scratch, "Game/.scenegate/plugins/lookup.wasm", "lookup", 1);
    for command in [
        &["plugin", "add", "download.wasm"][..],
        &["allow", "add", "score.get"],
        &["allow", "remove", "score.get"],
        &["plugin", "trust", "lookup", "--project", &project],
        &["plugin", "trust", "lookup", "--revoke", "--project", &project],
        &["plugin", "remove", "score"],
    ] {
        json_of(&scratch, command);
    }
    scratch.run(&["call", "scene.list"]);
    assert_eq!(scratch.run(&["allow", "add", "scene.save"]).code, 2);

    let edits = records(&scratch, &["--edits"]);
    assert_eq!(
        column(&edits, &["tool"]),
        ["plugin.add", "allow.add", "allow.remove", "plugin.trust", "plugin.distrust", "plugin.remove"]
    );
    assert!(edits.iter().all(|edit| edit["editedBy"] == "terminal"));
    assert_eq!(edits[0]["parameters"]["sha256"], digest);
    assert_eq!(
        edits[1]["parameters"],
        json!({"entries": [{"tool": "score.get", "sha256": digest}], "config": scratch.text_path("home/config.toml")})
    );
    std::fs::remove_file(scratch.path("home/audit.jsonl")).unwrap();
    assert_eq!(records(&scratch, &[]), edits, "edits are kept as changes are");
}

#[test]
fn the_consoles_edits_and_a_stop_leave_records() {
    let scratch = Scratch::new();
    let digest = write_plugin(&scratch, "home/plugins/score.wasm", "score", 1);
    let gateway = scratch.serve(&[]);
    let page = Page::open(&scratch, &gateway);
    for (route, body) in [
        ("allow", json!({"tool": "score.get", "sha256": digest})),
        ("revoke", json!({"tool": "score.get"})),
        ("limits", json!({"command_timeout_ms": 5_000})),
    ] {
        assert_eq!(page.post(route, &body).status, 200);
    }
    json_of(&scratch, &["stop"]);
    let edits = records(&scratch, &["--edits"]);
    assert_eq!(
        column(&edits, &["tool", "editedBy"]),
        ["allow.add console", "allow.remove console", "limits.set console", "gateway.stop terminal"]
    );
    assert_eq!(
        json!([edits[2]["parameters"]["key"], edits[2]["parameters"]["value"]]),
        json!(["command_timeout_ms", 5_000])
    );
}

#[test]
fn a_call_that_is_named_like_an_edit_is_not_shown_as_one() {
    let scratch = Scratch::new();
    scratch.run(&["call", "allow.add"]);
    assert_eq!((records(&scratch, &[]).len(), records(&scratch, &["--edits"]).len()), (1, 0));
}
