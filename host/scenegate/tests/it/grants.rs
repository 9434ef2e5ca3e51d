//! A plugin's Editor calls pass the gate again, under its run's grant.

use serde_json::{Value, json};

use crate::support::*;

fn create(name: &str) -> Value {
    json!({"tool": "gameobject.create", "params": {"name": name}})
}

fn batch(commands: &[Value]) -> Value {
    json!({"tool": "batch.execute", "params": {"commands": commands}})
}

fn read() -> Value {
    json!({"tool": "scene.getActive"})
}

/// How each of the run's Editor calls ended: `ok`, `denied` and so on.
fn endings(reply: Value) -> Vec<String> {
    result_of(reply).as_array().unwrap().iter().flat_map(|ending| ending.as_object().unwrap().keys().cloned()).collect()
}

#[test]
fn a_tools_read_and_its_confirmed_change_reach_the_editor_once() {
    let scratch = Scratch::with_probe().opted_in();
    let gateway = scratch.serve(&[]);
    let editor = gateway.stand_in("/a");
    let find = json!({"tool": "GameObject.find", "params": {"componentType": "Light", "depth": "2"}});
    assert_eq!(
        gateway.call("probe.read", json!({"calls": [find]})),
        json!({"success": true, "result": [{"ok": {"success": true, "ran": "gameobject.find"}}], "source": "editor"})
    );
    assert_eq!(
        editor.take_received(),
        [json!({"tool": "gameobject.find", "arguments": {"type": "Light", "depth": 2}})]
    );

    let script = json!({"calls": [create("A"), {"tool": "input.clickUI", "params": {"name": "Play"}}]});
    assert_eq!(gateway.call("probe.change", script.clone())["gate"]["reason"], "confirmation-missing");
    editor.assert_untouched();
    assert_eq!(endings(gateway.confirm("probe.change", script)), ["ok", "ok"]);
    assert_eq!(editor.take_tools(), ["gameobject.create", "session.getInfo", "input.clickUI"]);
}

#[test]
fn a_tool_that_declares_changes_is_refused_without_the_opt_in_even_when_allowlisted() {
    let scratch = Scratch::with_probe().config("[[read_only]]\ntool = 'probe.change'");
    let gateway = scratch.serve(&[]);
    let editor = gateway.stand_in("/a");
    assert_failure(&gateway.confirm("probe.change", json!({"calls": [read()]})), "refused", "declares itself");
    editor.assert_untouched();
}

#[test]
fn a_read_only_tool_cannot_change_anything_even_when_confirmed() {
    for allowlist in ["probe.read", ""] {
        let scratch = Scratch::with_probe().opted_in().env("OPENCLAW_UNITY_READONLY_CUSTOM_TOOLS", allowlist);
        let gateway = scratch.serve(&[]);
        let editor = gateway.stand_in("/a");
        let calls = json!([create("A"), batch(&[read(), create("B")]), {"tool": "mygame.getScore"}, read()]);
        assert_eq!(
            endings(gateway.confirm("probe.read", json!({"calls": calls}))),
            ["denied", "denied", "denied", "ok"]
        );
        assert_eq!(editor.take_tools(), ["scene.getActive"]);
    }
}

#[test]
fn an_undeclared_tool_another_plugin_and_a_path_outside_are_out_of_reach() {
    let scratch = Scratch::with_probe().opted_in();
    let gateway = scratch.serve(&[]);
    let editor = gateway.stand_in("/a");
    let undeclared = json!({"tool": "app.getState"});
    let outside = json!({"tool": "script.read", "params": {"path": "../home/caller.token"}});
    let calls = json!([undeclared, batch(&[read(), undeclared.clone()]), {"tool": "probe.echo"}, outside, read()]);
    let reply = gateway.confirm("probe.change", json!({"calls": calls}));
    assert_eq!(endings(reply), ["denied", "denied", "failed", "failed", "ok"]);
    assert_eq!(editor.take_tools(), ["scene.getActive"]);
}

#[test]
fn a_failed_run_reports_its_changes_and_its_calls_warnings() {
    let scratch = Scratch::with_probe().opted_in();
    let gateway = scratch.serve(&[]);
    let _editor = gateway.stand_in("/a");
    let getter = json!({"tool": "component.get", "params": {"name": "A", "type": "B"}});
    let reply = gateway.confirm("probe.change", json!({"calls": [create("A"), getter], "then": {"do": "panic"}}));
    assert_failure(&reply, "tool-failed", "the probe gave up");
    assert_eq!(
        reply["changes"],
        json!([{"tool": "gameobject.create", "parameters": {"name": "A"}, "rolledBack": false}])
    );
    assert_mentions(&reply["warnings"], "getters");
}

#[test]
fn after_an_unknown_outcome_changes_are_denied_and_the_reply_says_so_whatever_the_tool_returns() {
    let scratch = Scratch::with_probe().opted_in().config("[limits]\ncommand_timeout_ms = 1000");
    let gateway = scratch.serve(&[]);
    let editor = gateway.register("Game");
    let script = json!({"calls": [create("A"), create("B"), read()]});
    let run = gateway.start(json!({"tool": "probe.change", "parameters": script, "confirm": true}));
    assert_eq!(editor.next_command()["arguments"]["name"], "A");
    let next = editor.next_command();
    assert_eq!(next["tool"], "scene.getActive");
    editor.finish(&next, stock_reply(&next));
    let reply = run.join().unwrap();
    assert_failure(&reply, "outcome-unknown", "may have run");
    assert_eq!(reply["changes"].as_array().unwrap().len(), 1);
}

#[test]
fn a_run_that_fails_for_want_of_an_editor_keeps_that_code() {
    let scratch = Scratch::with_probe();
    let gateway = scratch.serve(&[]);
    assert_eq!(endings(gateway.call("probe.read", json!({"calls": [read()]}))), ["unavailable"]);
    let failing = json!({"calls": [read()], "then": {"do": "fail"}});
    assert_failure(&gateway.call("probe.read", failing.clone()), "no-editor", "the probe says no");
    let _editors = [gateway.register("A"), gateway.register("B")];
    assert_eq!(gateway.call("probe.read", failing)["code"], "ambiguous-editor");
    assert_eq!(gateway.call("probe.echo", json!({"text": "needs none"}))["source"], "sandbox");
}

#[test]
fn a_run_stays_with_its_editor_and_reads_that_editors_files() {
    let scratch = Scratch::with_probe();
    let gateway = scratch.serve(&["--project", &scratch.project("default")]);
    let editor = gateway.register("Game");
    let run = gateway.start(json!({"tool": "probe.read", "parameters": {"calls": [read(), read()]}}));
    let first = editor.next_command();
    let latecomer = gateway.register("Other");
    editor.finish(&first, stock_reply(&first));
    let editor = editor.answer_with(&scratch.project("open"), stock_reply);
    assert_eq!(endings(run.join().unwrap()), ["ok", "ok"]);
    latecomer.assert_idle();

    let attempt = json!({"do": "read", "path": "/project/Assets/Note.txt"});
    let reply = gateway.execute(json!({"tool": "probe.files", "parameters": attempt, "sessionId": editor.session.id}));
    assert_eq!(result_of(reply), "open");
}

#[test]
fn changes_and_calls_in_a_run_are_limited() {
    let limits = "[limits]\nmax_changes_per_run = 2\nmax_editor_calls_per_run = 5";
    let scratch = Scratch::with_probe().opted_in().config(limits);
    let gateway = scratch.serve(&[]);
    let editor = gateway.stand_in("/a");
    let calls = json!([create("A"), batch(&[create("B"), create("C")]), create("D"), create("E"), read(), read()]);
    let reply = gateway.confirm("probe.change", json!({"calls": calls}));
    assert_eq!(endings(reply), ["ok", "limitExceeded", "ok", "limitExceeded", "ok", "limitExceeded"]);
    assert_eq!(editor.take_tools(), ["gameobject.create", "gameobject.create", "scene.getActive"]);
    let failing = json!({"calls": calls, "then": {"do": "fail"}});
    assert_eq!(gateway.confirm("probe.change", failing)["code"], "limit-exceeded");
}

#[test]
fn waiting_for_the_editor_counts_against_the_run_and_not_against_the_guest() {
    let scratch = Scratch::with_probe().opted_in().config("[limits]\nguest_timeout_ms = 1000\nrun_timeout_ms = 4000");
    let gateway = scratch.serve(&[]);
    let editor = gateway.register("Game");
    let script = json!({"calls": [read(), create("A")]});
    let run = gateway.start(json!({"tool": "probe.change", "parameters": script, "confirm": true}));
    let slow = editor.next_command();
    assert_eq!(editor.poll(1_500).status, 204);
    editor.finish(&slow, stock_reply(&slow));
    assert_eq!(editor.next_command()["tool"], "gameobject.create");
    assert_failure(&run.join().unwrap(), "outcome-unknown", "run_timeout_ms");

    let reply = gateway.call("probe.read", json!({"calls": [read()]}));
    assert_failure(&reply, "limit-exceeded", "run_timeout_ms");
    editor.assert_idle();
}
