//! What the stock add-on posts, and what the caller gets.

use serde_json::{Value, json};

use crate::support::*;

/// The reply to `request` when the Editor's post ends in `tail`, which need not be valid JSON.
fn reply_when_posted(request: Value, tail: impl AsRef<[u8]>) -> Value {
    let scratch = Scratch::new().opted_in().config("[limits]\nmax_body_mib = 1");
    let gateway = scratch.serve(&[]);
    let editor = gateway.register("Game");
    let call = gateway.start(request);
    let envelope = editor.envelope(&editor.next_command(), json!({})).to_string();
    editor.post("/unity/result", [envelope.trim_end_matches('}').as_bytes(), b",", tail.as_ref(), b"}"].concat());
    call.join().unwrap()
}

fn reply_to_read(tail: impl AsRef<[u8]>) -> Value {
    reply_when_posted(json!({"tool": "app.getState"}), tail)
}

#[test]
fn all_four_shapes_of_failure_are_failures() {
    for (tail, words) in [
        (r#""success":false,"error":"Unknown tool","result":null"#, "Unknown tool"),
        (r#""success":true,"error":null,"result":{"success":false,"error":"No scene"}"#, "No scene"),
        (r#""success":true,"result":{"error":"Not found"}"#, "Not found"),
        (r#""success":true,"result":{"success":false,"path":"Assets/a"}"#, "gave no reason"),
    ] {
        assert_failure(&reply_to_read(tail), "tool-failed", words);
    }
}

#[test]
fn a_null_error_a_bare_array_and_a_string_are_successes() {
    for result in [json!({"success": true, "error": null}), json!([{"error": "a field"}]), json!("▶ Main Camera")] {
        assert_eq!(result_of(reply_to_read(format!(r#""success":true,"error":null,"result":{result}"#))), result);
    }
}

#[test]
fn a_batch_fails_when_a_command_in_it_did() {
    let request = json!({"tool": "batch.execute", "parameters": {"commands": [{"tool": "scene.list"}]}});
    let results = json!([
        {"success": true, "tool": "scene.list", "result": []},
        {"success": true, "tool": "gameobject.getData", "result": {"error": "Not found"}},
    ]);
    let reply = reply_when_posted(
        request,
        format!(r#""result":{}"#, json!({"success": true, "errors": 0, "results": results})),
    );
    assert_failure(&reply, "tool-failed", "command 2 (gameobject.getData): Not found");
    let details = &reply["details"];
    assert_eq!(
        json!([details["errors"], details["results"][0]["success"], details["results"][1]["success"]]),
        json!([1, true, false])
    );
}

#[test]
fn bare_non_numbers_and_raw_control_characters_give_a_value() {
    let reply = reply_to_read("\"result\":{\"fps\":Infinity,\"force\":-Infinity,\"x\":NaN,\"name\":\"a\u{1b}b\"}");
    assert_eq!(result_of(reply), json!({"fps": "Infinity", "force": "-Infinity", "x": "NaN", "name": "a\u{1b}b"}));
}

#[test]
fn a_result_that_cannot_be_read_ends_the_call_at_once() {
    let too_deep = format!(r#""result":{}{}"#, "[".repeat(200), "]".repeat(200));
    for tail in [&br#""result":{"a"b":1}"#[..], b"\"result\":\"\xff\"", r#""result":∞"#.as_bytes(), too_deep.as_bytes()]
    {
        assert_failure(&reply_to_read(tail), "tool-failed", "reply was refused");
    }
    let too_large = format!(r#""result":"{}""#, "x".repeat(3 << 20));
    assert_failure(&reply_to_read(&too_large), "limit-exceeded", "max_body_mib");
    let change = json!({"tool": "editor.pause", "confirm": true});
    assert_failure(&reply_when_posted(change, &too_large), "outcome-unknown", "max_body_mib");
}

#[test]
fn the_addons_config_is_withheld_when_a_search_by_name_finds_it() {
    let config = json!({"success": true, "type": "OpenClawConfig", "fields": {"apiToken": "hunter2"}});
    let load = json!({"tool": "scriptableobject.load", "parameters": {"name": "Claw"}});
    let in_batch = json!({"results": [{"success": true, "tool": "scriptableobject.load", "result": config}]});
    let batch = json!({"tool": "batch.execute", "parameters": {"commands": [load]}});
    for (request, result) in [(load, config), (batch, in_batch)] {
        let reply = reply_when_posted(request, format!(r#""result":{result}"#));
        assert_failure(&reply, "tool-failed", "OpenClawConfig");
        assert!(!reply.to_string().contains("hunter2"));
    }
}
