//! The gateway's half of protocol 1, which the scenegate add-on speaks.

use serde_json::{Value, json};

use crate::support::*;

fn change(name: &str) -> Value {
    json!({"tool": "gameobject.create", "parameters": {"name": name, "parent": "C:\\new\\"}, "confirm": true})
}

#[test]
fn a_resumed_session_keeps_held_calls_and_gets_unheld_ones_again() {
    let scratch = Scratch::new().opted_in();
    let gateway = scratch.serve(&[]);
    let before = gateway.register_addon("one", "/a", &[]);
    let started_call = gateway.start(change("started"));
    let started = before.next_command();
    assert!(started["expiresInMs"].as_u64().unwrap() < 60_000);
    let lost_call = gateway.start(change("lost"));
    let lost = before.next_command();

    let after = gateway.register_addon("one", "/a", &[&started]);
    assert_eq!((&after.id, &after.greeting["resumed"]), (&before.id, &json!(true)));
    assert_eq!(before.poll(0).status, 401);
    assert_eq!(after.next_command()["toolCallId"], lost["toolCallId"]);
    after.assert_idle();
    for (command, call) in [(started, started_call), (lost, lost_call)] {
        assert_eq!(after.finish(&command, json!({"result": 1})), 200);
        assert_eq!(call.join().unwrap(), json!({"success": true, "result": 1, "source": "editor"}));
    }
}

#[test]
fn a_poll_left_open_gets_nothing_after_a_resume() {
    let scratch = Scratch::new();
    let gateway = scratch.serve(&[]);
    let before = gateway.register_addon("one", "/a", &[]);
    let old_poll = std::thread::spawn(move || before.poll(60_000).status);
    let after = gateway.register_addon("one", "/a", &[]);
    let _call = gateway.start_droppable(json!({"tool": "scene.list"}));
    assert_eq!(old_poll.join().unwrap(), 401);
    assert_eq!(after.next_command()["tool"], "scene.list");
}

#[test]
fn a_failure_carries_the_addons_code_details_and_warnings() {
    let scratch = Scratch::new().opted_in();
    let gateway = scratch.serve(&[]);
    let editor = gateway.register_addon("one", "/a", &[]);
    for (code, expected) in [("timeout", "timeout"), ("outcome-unknown", "outcome-unknown"), ("refused", "tool-failed")]
    {
        let call = gateway.start(change("A"));
        let keys = json!({"success": false, "error": "No.", "code": code, "result": {"line": 3}, "warnings": ["Hm."]});
        editor.finish(&editor.next_command(), keys);
        assert_eq!(
            call.join().unwrap(),
            json!({"success": false, "error": "No.", "code": expected, "details": {"line": 3}, "warnings": ["Hm."]})
        );
    }
}

#[test]
fn status_and_timeouts_say_why_an_editor_does_not_answer() {
    let scratch = Scratch::new().config("[limits]\ncommand_timeout_ms = 50");
    let gateway = scratch.serve(&[]);
    let editor = gateway.register_addon("one", "/a", &[]);
    for (heartbeat, words) in [
        (json!({"state": "ready", "mainThreadIdleMs": 3_000}), "is connected"),
        (json!({"state": "ready", "mainThreadIdleMs": 9_000}), "perhaps by a dialog"),
        (json!({"state": "compiling", "mainThreadIdleMs": 9_000}), "is compiling"),
        (json!({"state": "reloading"}), "is reloading"),
    ] {
        assert_eq!(editor.heartbeat(heartbeat).json(), json!({"ok": true, "destructiveOperations": "blocked"}));
        assert_mentions(&scratch.run(&["status"]).stdout, words);
        assert_failure(&gateway.call("scene.list", json!({})), "timeout", words);
    }
    editor.heartbeat(json!({"state": "ready", "tools": [{"name": "mygame.late", "custom": true}]}));
    assert_eq!(gateway.status()["sessions"][0]["customTools"], json!(["mygame.late"]));
    eventually(|| (gateway.status()["sessions"][0]["state"] == "gone").then_some(()));
    editor.heartbeat(json!({"state": "quitting"}));
    assert_eq!(gateway.status()["sessionCount"], 0);
}

#[test]
fn an_editor_restarted_after_a_crash_replaces_its_old_session() {
    let scratch = Scratch::new();
    let gateway = scratch.serve(&[]);
    gateway.register_addon("one", "/a", &[]).assert_idle();
    gateway.register_addon("other", "/b", &[]).assert_idle();
    gateway.register_addon("one again", "/a", &[]).assert_idle();
    gateway.await_sessions(2);
    let sessions = gateway.status()["sessions"].take();
    assert_eq!(json!([sessions[0]["projectPath"], sessions[1]["processId"]]), json!(["/b", "one again".len()]));
}

#[test]
fn a_blocked_editors_replies_name_the_call_and_the_likely_dialogs() {
    let scratch = Scratch::new().config("[limits]\ncommand_timeout_ms = 50");
    let gateway = scratch.serve(&[]);
    let editor = gateway.register_addon("one", "/a", &[]);
    let blocked_by = json!({"tool": "editor.refresh", "isRunning": true, "likelyDialogs": ["Script Updating Consent"]});
    for state in ["ready", "importing"] {
        editor.heartbeat(json!({"state": state, "mainThreadIdleMs": 9000, "blockedBy": blocked_by}));
        let error = gateway.call("scene.list", json!({}))["error"].take();
        for words in ["perhaps by a dialog", "editor.refresh", "Script Updating Consent"] {
            assert_mentions(&error, words);
        }
    }
    editor.heartbeat(json!({"state": "importing", "mainThreadIdleMs": 10}));
    assert_eq!(gateway.status()["sessions"][0]["detail"], "The Editor is importing assets.");
}
