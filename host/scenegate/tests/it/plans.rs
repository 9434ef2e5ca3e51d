//! A plan shows a call's changes, and applying it sends exactly those.

use serde_json::{Value, json};

use crate::support::component::Component;
use crate::support::*;

fn create(name: &str) -> Value {
    json!({"tool": "gameobject.create", "params": {"name": name}})
}

pub fn script() -> Value {
    json!({"calls": [{"tool": "scene.getActive"}, create("A"), {"tool": "input.click", "params": {"name": "Play"}}]})
}

#[track_caller]
pub fn plan(gateway: &Gateway, tool: &str, parameters: &Value) -> Value {
    let mut reply = gateway.execute(json!({"tool": tool, "parameters": parameters, "plan": true}));
    assert_eq!((&reply["success"], &reply["executed"]), (&json!(true), &json!(false)), "{reply}");
    reply["plan"].take()
}

pub fn applying(tool: &str, parameters: &Value, plan: &Value) -> Value {
    json!({"tool": tool, "parameters": parameters, "confirm": true, "planId": plan["id"]})
}

#[track_caller]
pub fn assert_drift(reply: &Value, what: &str) {
    assert_failure(reply, "refused", "no longer does what its plan showed");
    assert_eq!(reply["details"]["differences"][0]["what"], what, "{reply}");
}

#[test]
fn a_plan_reads_live_and_sends_no_change_and_applies_once_as_one_atomic_batch() {
    let scratch = Scratch::with_probe().opted_in();
    let gateway = scratch.serve(&[]);
    let editor = gateway.stand_in("/a");
    let plan = plan(&gateway, "probe.change", &script());
    assert_eq!(
        plan["changes"],
        json!([{"tool": "gameobject.create", "parameters": {"name": "A"}, "undoable": true},
               {"tool": "input.clickUI", "parameters": {"name": "Play"}, "undoable": false}])
    );
    assert_eq!(editor.take_tools(), ["scene.getActive", "session.getInfo"]);

    let unconfirmed = json!({"tool": "probe.change", "parameters": script(), "planId": plan["id"]});
    assert_eq!(gateway.execute(unconfirmed)["gate"]["reason"], "confirmation-missing");
    editor.assert_untouched();

    let applied = result_of(gateway.execute(applying("probe.change", &script(), &plan)));
    assert_eq!(applied[1], json!({"ok": {"planned": true}}));
    let commands = json!([create("A"), {"tool": "input.clickUI", "params": {"name": "Play"}}]);
    assert_eq!(
        editor.take_received(),
        [
            json!({"tool": "scene.getActive", "arguments": {}}),
            json!({"tool": "batch.execute", "arguments": {"commands": commands, "atomic": true, "stopOnError": true}})
        ]
    );
    assert_failure(&gateway.execute(applying("probe.change", &script(), &plan)), "refused", "has been applied");
    editor.assert_untouched();
}

#[test]
fn planning_needs_the_opt_in_and_keeps_every_rule_of_the_grant() {
    let scratch = Scratch::with_probe();
    let gateway = scratch.serve(&[]);
    let editor = gateway.stand_in("/a");
    let request = json!({"tool": "probe.change", "parameters": script(), "plan": true});
    assert_eq!(gateway.execute(request.clone())["gate"]["reason"], "operator-opt-in-missing");
    editor.assert_untouched();

    let scratch = Scratch::with_probe().opted_in();
    let gateway = scratch.serve(&[]);
    let editor = gateway.stand_in("/a");
    assert_eq!(plan(&gateway, "probe.read", &json!({"calls": [create("A")]}))["changes"], json!([]));
    assert_eq!(plan(&gateway, "probe.change", &json!({"calls": [{"tool": "scene.save"}]}))["changes"], json!([]));
    let preview =
        gateway.execute(json!({"tool": "probe.change", "parameters": script(), "plan": true, "dryRun": true}));
    assert_eq!((&preview["gate"]["reason"], &preview["plan"]), (&json!("planned"), &Value::Null));
    for keys in [json!({"plan": "maybe"}), json!({"plan": true, "planId": "x"})] {
        let mut request = json!({"tool": "scene.save", "confirm": true});
        request.as_object_mut().unwrap().extend(keys.as_object().unwrap().clone());
        assert_failure(&gateway.execute(request), "invalid-arguments", "plan");
    }
    assert_eq!(gateway.execute(json!({"tool": "editor.pause", "plan": true, "confirm": true}))["executed"], false);
    editor.assert_untouched();
}

#[test]
fn a_batch_is_planned_by_its_changes_and_a_tools_batch_still_reads() {
    let scratch = Scratch::with_probe().opted_in();
    let gateway = scratch.serve(&[]);
    let editor = gateway.stand_in("/a");
    let inner = json!({"tool": "batch.execute", "params": {"commands": [create("B")]}});
    let batch = json!({"commands": [create("A"), {"tool": "scene.list"}, inner]});
    let names = |plan: Value| {
        Vec::from_iter(plan["changes"].as_array().unwrap().iter().map(|c| c["parameters"]["name"].clone()))
    };
    assert_eq!(names(plan(&gateway, "batch.execute", &batch)), ["A", "B"]);
    assert_eq!(plan(&gateway, "scene.list", &json!({}))["changes"], json!([]));
    editor.assert_untouched();

    let script = json!({"calls": [{"tool": "batch.execute", "params": batch}]});
    assert_eq!(names(plan(&gateway, "probe.change", &script)), ["A", "B"]);
    assert_eq!(editor.take_tools(), ["scene.list"]);
}

#[test]
fn other_arguments_another_tool_or_another_editor_send_nothing() {
    let scratch = Scratch::new().opted_in();
    let gateway = scratch.serve(&[]);
    let editor = gateway.stand_in("/a");
    let (a, b) = (json!({"name": "A"}), json!({"name": "B"}));
    let planned = || plan(&gateway, "gameobject.create", &a);
    assert_drift(&gateway.execute(applying("gameobject.create", &b, &planned())), "parameters");
    assert_drift(&gateway.execute(applying("gameobject.destroy", &a, &planned())), "tool");

    let mut elsewhere = applying("gameobject.create", &a, &planned());
    let other = gateway.register("Other");
    elsewhere["sessionId"] = json!(other.id);
    assert_drift(&gateway.execute(elsewhere), "editor");
    other.assert_idle();
    editor.assert_untouched();
}

#[test]
fn new_bytes_of_the_plugin_cannot_apply_the_old_ones_plan() {
    let scratch = Scratch::new().opted_in();
    let gateway = scratch.serve(&[]);
    scratch.write("home/plugins/tool.wasm", Component::new("tool", "1").build());
    let plan = plan(&gateway, "tool.get", &json!({}));
    scratch.write("home/plugins/tool.wasm", Component::new("tool", "2").build());
    assert_drift(&gateway.execute(applying("tool.get", &json!({}), &plan)), "sha256");
}

#[test]
fn a_tool_that_acts_differently_the_second_time_sends_nothing_and_the_reply_shows_how() {
    let scratch = Scratch::with_probe().opted_in();
    let gateway = scratch.serve(&[]);
    let mut x = 0.4;
    let editor = gateway.register("Game").answer_with("/a", move |command| {
        x += 1.0;
        let position = json!({"x": x, "y": 0, "z": 0});
        let crate_ = json!({"name": "Crate", "active": true, "components": ["Transform"], "position": position,
                            "transform": {"position": position}});
        match command["tool"].as_str().unwrap() {
            "scene.getData" => json!({"result": {"name": "Main", "rootObjects": [crate_]}}),
            _ => json!({"result": {"name": "Main"}}),
        }
    });
    let plan = plan(&gateway, "project.snapToGrid", &json!({"gridSize": 1}));
    let reply = gateway.execute(applying("project.snapToGrid", &json!({"gridSize": 1}), &plan));
    assert_drift(&reply, "change 1");
    let difference = &reply["details"]["differences"][0];
    assert_eq!(difference["planned"], plan["changes"][0]);
    assert!(difference["now"]["parameters"]["x"].as_f64() > difference["planned"]["parameters"]["x"].as_f64());
    assert!(editor.take_tools().iter().all(|tool| tool.starts_with("scene.")));
}

#[test]
fn with_the_stock_addon_a_failure_half_way_says_what_was_applied() {
    let scratch = Scratch::new().opted_in();
    let gateway = scratch.serve(&[]);
    let results = json!([{"success": true, "tool": "gameobject.create", "result": {"success": true}},
                         {"success": false, "tool": "gameobject.create", "error": "No."}]);
    let _editor = gateway.register("Game").answer_with("/a", move |_| json!({"result": {"results": results}}));
    let batch = json!({"commands": [create("A"), create("B"), create("C")]});
    let reply = gateway.execute(applying("batch.execute", &batch, &plan(&gateway, "batch.execute", &batch)));
    assert_failure(&reply, "tool-failed", "No.");
    assert_eq!(
        reply["changes"],
        json!([{"tool": "gameobject.create", "parameters": {"name": "A"}, "rolledBack": false}])
    );
}

#[test]
fn a_plan_expires_and_has_a_size_limit() {
    let scratch = Scratch::with_probe().opted_in().config("[limits]\nplan_timeout_ms = 1\nmax_changes_per_run = 2");
    let gateway = scratch.serve(&[]);
    let editor = gateway.stand_in("/a");
    let plan = plan(&gateway, "editor.pause", &json!({}));
    std::thread::sleep(std::time::Duration::from_millis(2));
    assert_failure(&gateway.execute(applying("editor.pause", &json!({}), &plan)), "refused", "expired");
    let many = json!({"calls": [create("A"), create("B"), create("C")]});
    let reply = gateway.execute(json!({"tool": "probe.change", "parameters": many, "plan": true}));
    assert_failure(&reply, "limit-exceeded", "at most 2 changes");
    editor.assert_untouched();
}

#[test]
fn a_plan_made_with_unity_closed_is_printed_and_applies_once_that_project_is_open() {
    let scratch = Scratch::new().opted_in();
    let project = scratch.project("game");
    let call = |flags: &[&str]| {
        scratch.run(&[&["call", "gameobject.create", r#"{"name": "A"}"#, "--project", &project], flags].concat())
    };
    let printed = call(&["--plan"]).stdout;
    assert_mentions(&printed, "   1. gameobject.create {\"name\":\"A\"}\n");
    let id = printed.split_whitespace().find(|word| word.starts_with("plan-")).unwrap();
    call(&["--confirm", "--plan-id", id]).assert_stopped(4, "open the project in Unity");

    let gateway = scratch.serve(&[]);
    let results = json!({"results": [{"success": true, "tool": "gameobject.create", "result": {"name": "A"}}]});
    let editor = gateway.register("Game").answer_with(&project, move |_| json!({"result": results}));
    assert_eq!(call(&["--confirm", "--plan-id", id]).stdout, "name: A\n");
    assert_eq!(editor.take_tools(), ["session.getInfo", "batch.execute"]);
}

#[test]
fn a_plan_outlives_a_caller_that_leaves_before_it_is_delivered_and_not_after() {
    let scratch = Scratch::new().opted_in();
    let gateway = scratch.serve(&[]);
    let editor = gateway.register_addon("one", "/a", &[]);
    let apply = applying("scene.save", &json!({}), &plan(&gateway, "scene.save", &json!({})));
    let leave = |caller, outcome: &str| {
        drop(caller);
        let last = || serde_json::from_str::<Value>(scratch.read("home/audit.jsonl").lines().last()?).ok();
        let record = eventually(|| last().filter(|record| record["outcome"] == outcome && record["parent"].is_null()));
        assert_eq!((&record["reason"], &record["planId"]), (&json!("confirmed"), &apply["planId"]));
    };
    let caller = gateway.start_droppable(apply.clone());
    gateway.await_queued(1);
    leave(caller, "cancelled");

    let caller = gateway.start_droppable(apply.clone());
    assert_eq!(editor.next_command()["tool"], "batch.execute");
    leave(caller, "outcome-unknown");
    assert_failure(&gateway.execute(apply), "refused", "has been applied");
}

#[test]
fn a_custom_tool_is_applied_in_a_batch_and_its_warnings_and_failure_are_reported() {
    let scratch = Scratch::new().opted_in();
    let gateway = scratch.serve(&[]);
    let editor = gateway.register_addon("one", &scratch.project("Game"), &[]);
    let apply = |keys: Value| {
        let reply = gateway.start(applying("mygame.set", &json!({}), &plan(&gateway, "mygame.set", &json!({}))));
        let command = editor.next_command();
        assert_eq!(command["arguments"]["atomic"], true);
        editor.finish(&command, keys);
        reply.join().unwrap()
    };
    let done = apply(json!({"result": {"results": [{"success": true, "result": 1, "warnings": ["Hm."]}]}}));
    assert_eq!((&done["result"], &done["warnings"]), (&json!(1), &json!(["Hm."])));
    let details = json!({"results": [{"success": false, "error": "No."}], "rolledBack": true});
    let failed = apply(json!({"success": false, "error": "No.", "result": details}));
    assert_eq!(failed["changes"], json!([{"tool": "mygame.set", "parameters": {}, "rolledBack": false}]));

    let batch = json!({"commands": [create("A"), {"tool": "editor.undo"}]});
    let reply = gateway.execute(json!({"tool": "batch.execute", "parameters": batch, "plan": true}));
    assert_mentions(&reply["warnings"], "no batch can hold editor.undo");
}

#[test]
fn a_plan_that_names_ids_from_saved_files_says_that_it_must_be_made_again() {
    let scratch = Scratch::with_probe().opted_in();
    let project = repository().join("examples/demo-project");
    let output = scratch.run(&["call", "project.snapToGrid", "--plan", "--project", project.to_str().unwrap()]);
    output.assert_stopped(0, "Plan again once Unity is open");
}
