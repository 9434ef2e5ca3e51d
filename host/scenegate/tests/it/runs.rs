//! A changing run has its Editor to itself, and is one Undo step on our add-on.

use serde_json::{Value, json};

use crate::support::*;

fn run(names: &[&str], then: Value) -> Value {
    let create = |name| json!({"tool": "gameobject.create", "params": {"name": name}});
    json!({"tool": "probe.change", "parameters": {"calls": Vec::from_iter(names.iter().map(create)), "then": then}, "confirm": true})
}

#[track_caller]
fn answer(editor: &Session, tool: &str, result: Value) -> Value {
    let command = editor.next_command();
    assert_eq!(command["tool"], tool, "{command}");
    editor.finish(&command, json!({"result": result}));
    command
}

#[test]
fn a_run_is_marked_and_ended_and_a_failed_one_says_what_was_rolled_back() {
    let scratch = Scratch::with_probe().opted_in();
    let gateway = scratch.serve(&[]);
    let editor = gateway.register_addon("one", "/a", &[]);
    for (then, rolls_back) in [(Value::Null, false), (json!({"do": "fail"}), true)] {
        let reply = gateway.start(run(&["A", "B"], then));
        let [first, second] = [(); 2].map(|()| answer(&editor, "gameobject.create", json!({}))["run"].take());
        let end = answer(&editor, "run.end", json!({"rolledBack": [second["step"]]}));
        assert_eq!([&second["id"], &end["run"]["id"]], [&first["id"]; 2]);
        assert_eq!((&end["run"]["ends"], &end["arguments"]), (&json!(true), &json!({"rollBack": rolls_back})));
        let changes = reply.join().unwrap()["changes"].take();
        let expected = if rolls_back { json!([false, true]) } else { json!([null, null]) };
        assert_eq!(json!([changes[0]["rolledBack"], changes[1]["rolledBack"]]), expected);
    }
}

#[test]
fn a_run_whose_caller_leaves_is_rolled_back() {
    let scratch = Scratch::with_probe().opted_in();
    let gateway = scratch.serve(&[]);
    let editor = gateway.register_addon("one", "/a", &[]);
    let caller = gateway.start_droppable(run(&["A"], json!({"do": "sleep", "ms": 600_000})));
    answer(&editor, "gameobject.create", json!({}));
    drop(caller);
    assert_eq!(answer(&editor, "run.end", json!({}))["arguments"]["rollBack"], true);
}

#[test]
fn no_other_change_lands_inside_a_run_while_reads_pass() {
    let scratch = Scratch::with_probe().opted_in();
    let gateway = scratch.serve(&[]);
    let editor = gateway.register("Game");
    let first = gateway.start(run(&["A1", "A2"], Value::Null));
    let held = editor.next_command();
    let second = gateway.start(run(&["B1", "B2"], Value::Null));
    let single = gateway.start(json!({"tool": "gameobject.create", "parameters": {"name": "C"}, "confirm": true}));
    let read = gateway.start(json!({"tool": "scene.list"}));
    answer(&editor, "scene.list", json!([]));
    assert_eq!(editor.poll(500).status, 204);

    editor.finish(&held, stock_reply(&held));
    let names = [(); 4].map(|()| answer(&editor, "gameobject.create", json!({}))["arguments"]["name"].take());
    assert!(names == ["A2", "B1", "B2", "C"] || names == ["A2", "C", "B1", "B2"], "{names:?}");
    for call in [first, second, single, read] {
        result_of(call.join().unwrap());
    }
    editor.assert_idle();
}

#[test]
fn a_failed_run_lists_a_change_that_failed_and_never_invites_a_repeat() {
    let scratch = Scratch::with_probe().opted_in().config("[limits]\ncommand_timeout_ms = 3000");
    let gateway = scratch.serve(&[]);
    let editor = gateway.register("Game");
    let reply = gateway.start(run(&["A", "never taken"], json!({"do": "fail"})));
    editor.finish(&editor.next_command(), json!({"success": false, "error": "Half done."}));
    let reply = reply.join().unwrap();
    assert_failure(&reply, "tool-failed", "the probe says no");
    assert_eq!(
        reply["changes"],
        json!([{"tool": "gameobject.create", "parameters": {"name": "A"}, "rolledBack": false}])
    );
}

#[test]
fn a_change_that_was_never_delivered_is_not_unknown_when_its_run_times_out() {
    let scratch = Scratch::with_probe().opted_in().config("[limits]\nrun_timeout_ms = 500");
    let gateway = scratch.serve(&[]);
    let editor = gateway.register("Game");
    let reply = gateway.execute(run(&["A"], Value::Null));
    assert_failure(&reply, "limit-exceeded", "run_timeout_ms");
    assert_eq!(reply["changes"], json!([]));
    editor.assert_idle();
}

#[test]
fn call_records_a_runs_editor_calls() {
    let scratch = Scratch::with_probe();
    let gateway = scratch.serve(&[]);
    let _editor = gateway.stand_in("/a");
    let script = json!({"calls": [{"tool": "scene.list", "params": {}}, {"tool": "scene.save", "params": {}}]});
    assert_eq!(scratch.run(&["call", "probe.read", &script.to_string(), "--record", "cases/é.json"]).code, 0);
    let case: Value = serde_json::from_str(&scratch.read("cases/é.json")).unwrap();
    assert_eq!(
        json!([case["tool"], case["parameters"], case["result"][0]["ok"]["ran"]]),
        json!(["probe.read", script, "scene.list"])
    );
    let answered = json!({"tool": "scene.list", "parameters": {}, "result": {"success": true, "ran": "scene.list"}});
    assert_eq!((&case["editorCalls"][0], &case["editorCalls"][1]["code"]), (&answered, &json!("refused")));

    scratch.run(&["call", "probe.change", "--record", "cases/é.json"]).assert_stopped(2, "was not written");
    assert_mentions(&scratch.read("cases/é.json"), "probe.read");
}

#[test]
fn a_recording_is_cut_at_the_limit_and_the_run_goes_on() {
    let scratch = Scratch::with_probe().opted_in().config("[limits]\nmax_body_mib = 1");
    let gateway = scratch.serve(&[]);
    let editor = gateway.register("Game").answer_with("/a", |_| json!({"result": "x".repeat(400 << 10)}));
    let mut request = run(&["A", "B", "C", "D"], json!({"do": "fail"}));
    request["record"] = json!(true);
    let reply = gateway.execute(request);
    assert_eq!((editor.take_tools().len(), reply["editorCalls"].as_array().unwrap().len()), (4, 2));
    assert_mentions(&reply["warnings"], "lacks the later calls");
}
