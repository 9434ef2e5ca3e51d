//! What a person's answer, or the lack of one, does to a plan.

use super::*;
use crate::operators::write_plugin;
use crate::plans::{applying, assert_drift, plan, script};

#[track_caller]
fn answered(scratch: &Scratch, gateway: &Gateway, request: &Value, flags: &[&str]) -> Value {
    let call = gateway.start(request.clone());
    assert_eq!(scratch.run(&[&["approve", &await_question(scratch)], flags].concat()).code, 0);
    call.join().unwrap()
}

#[test]
fn an_empty_plan_asks_unless_its_tool_is_allowlisted() {
    let scratch = Scratch::new().opted_in().config(ASK);
    write_plugin(&scratch, "home/plugins/score.wasm", "score", 7);
    let gateway = scratch.serve(&[]);
    let planned = || {
        let reply = gateway.execute(json!({"tool": "score.get", "plan": true}));
        assert_eq!((&reply["plan"]["changes"], &reply["result"]), (&json!([]), &Value::Null), "{reply}");
        applying("score.get", &json!({}), &reply["plan"])
    };
    let denied = answered(&scratch, &gateway, &planned(), &["--deny"]);
    assert_failure(&denied, "refused", "denied");
    assert_eq!(denied["result"], Value::Null);
    assert_eq!(result_of(answered(&scratch, &gateway, &planned(), &[])), 7);

    assert_eq!(scratch.run(&["allow", "add", "score.get"]).code, 0);
    assert_eq!(result_of(gateway.execute(planned())), 7);
}

#[test]
fn a_plan_outlives_an_approval_that_times_out() {
    let scratch = Scratch::with_probe().opted_in().config(&format!("{ASK}[limits]\napproval_timeout_ms = 1"));
    let gateway = scratch.serve(&[]);
    let editor = gateway.stand_in("/a");
    let request = applying("probe.change", &script(), &plan(&gateway, "probe.change", &script()));
    assert_failure(&gateway.execute(request.clone()), "refused", "approval_timeout_ms");
    scratch.write("home/config.toml", ASK);
    result_of(answered(&scratch, &gateway, &request, &[]));
    assert_eq!(editor.take_tools(), ["scene.getActive", "session.getInfo", "scene.getActive", "batch.execute"]);
}

#[test]
fn a_plan_outlives_a_gateway_that_stops_or_dies_while_it_waits() {
    let scratch = Scratch::new().opted_in().config(ASK);
    let project = scratch.project("Game");
    let start = || {
        let gateway = scratch.serve(&[]);
        (gateway.register_addon("one", &project, &[]).answer_with(&project, stock_reply), gateway)
    };
    let (_, gateway) = start();
    let request = applying("scene.save", &json!({}), &plan(&gateway, "scene.save", &json!({})));
    let call = gateway.start(request.clone());
    await_question(&scratch);
    assert_eq!(scratch.run(&["stop"]).code, 0);
    assert_failure(&call.join().unwrap(), "refused", "shut down");

    let (_, gateway) = start();
    let _caller = gateway.start_droppable(request.clone());
    await_question(&scratch);
    drop(gateway);

    let (editor, gateway) = start();
    result_of(answered(&scratch, &gateway, &request, &[]));
    assert_eq!(editor.take_tools(), ["batch.execute"]);
}

#[cfg(unix)]
#[test]
fn a_plan_outlives_ctrl_c_while_its_changes_are_queued() {
    use rustix::process::{Pid, Signal, kill_process};

    let scratch = Scratch::new().opted_in();
    let project = scratch.project("Game");
    let mut gateway = scratch.serve(&[]);
    gateway.register_addon("one", &project, &[]);
    let request = applying("scene.save", &json!({}), &plan(&gateway, "scene.save", &json!({})));
    let call = gateway.start(request.clone());
    gateway.await_queued(1);
    kill_process(Pid::from_child(&gateway.process), Signal::INT).unwrap();
    assert_failure(&call.join().unwrap(), "no-editor", "shutting down");
    gateway.process.wait().unwrap();

    let gateway = scratch.serve(&[]);
    let editor = gateway.register_addon("one", &project, &[]).answer_with(&project, stock_reply);
    result_of(gateway.execute(request));
    assert_eq!(editor.take_tools(), ["batch.execute"]);
}

#[test]
fn a_later_gateway_applies_a_plan_only_to_the_process_and_project_that_it_was_made_with() {
    let scratch = Scratch::new().opted_in();
    let [game, other] = ["Game", "Other"].map(|name| scratch.project(name));
    let gateway = scratch.serve(&[]);
    let editor = gateway.stand_in(&game);
    let planning = json!({"tool": "scene.save", "plan": true, "project": game});
    let [same, restarted, elsewhere] =
        [(); 3].map(|()| applying("scene.save", &json!({}), &gateway.execute(planning.clone())["plan"]));
    drop((editor, gateway));

    let gateway = scratch.serve(&[]);
    let editor = gateway.stand_in(&game);
    result_of(gateway.execute(same));
    drop((editor, gateway));

    let gateway = scratch.serve(&[]);
    gateway.register_addon("another process", &game, &[]);
    assert_drift(&gateway.execute(restarted), "editor");
    drop(gateway);

    let gateway = scratch.serve(&[]);
    let _editor = gateway.stand_in(&other);
    assert_drift(&gateway.execute(elsewhere), "editor");
}

#[test]
fn a_denial_or_a_difference_spends_the_plan() {
    let scratch = Scratch::new().opted_in().config(ASK);
    let gateway = scratch.serve(&[]);
    let editor = gateway.stand_in("/a");
    let (tool, parameters) = ("gameobject.create", json!({"name": "A"}));
    let [denied, drifted] = [(); 2].map(|()| plan(&gateway, tool, &parameters));
    let denial = answered(&scratch, &gateway, &applying(tool, &parameters, &denied), &["--deny"]);
    assert_failure(&denial, "refused", "denied");
    assert_drift(&answered(&scratch, &gateway, &applying(tool, &json!({"name": "B"}), &drifted), &[]), "parameters");
    for spent in [denied, drifted] {
        assert_failure(&gateway.execute(applying(tool, &parameters, &spent)), "refused", "Plan again");
    }
    editor.assert_untouched();
}
