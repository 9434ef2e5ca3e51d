//! When a profile asks a person: about a call, a batch, each call of a run, and a plan.

use super::*;
use crate::agents::client::{Era, Mcp, Way, reply_in};

const ASK_TO_PLAY: &str = "changes = 'allow'\nask = ['@play']";

fn click(name: &str) -> Value {
    json!({"tool": "input.click", "params": {"name": name}})
}

fn script() -> Value {
    json!({"calls": [{"tool": "gameobject.create"}, click("A"), click("B")]})
}

#[test]
fn careful_asks_only_before_deleting_or_running_code() {
    let scratch = Scratch::new().opted_in().config("default_profile = 'careful'");
    let gateway = scratch.serve(&[]);
    let editor = gateway.stand_in(&scratch.project("Game"));
    result_of(gateway.confirm("console.clear", json!({})));
    let call = gateway.start(confirmed(
        "batch.execute",
        json!({"commands": [{"tool": "scene.save"}, {"tool": "script.execute", "params": {"code": "1"}}]}),
    ));
    assert_mentions(&answer(&scratch, &["--deny"])["why"], "script.execute");
    assert_failure(&call.join().unwrap(), "refused", "denied");
    assert_eq!(editor.take_tools(), ["console.clear", "session.getInfo"]);

    scratch.write("Game/Assets/Tools/Deep/Run.CS", "");
    scratch.write("Game/Assets/Art/a.png", "");
    let copy = |folder: &str| confirmed("asset.copy", json!({"source": folder, "destination": "Assets/Copy"}));
    result_of(gateway.execute(copy("Assets/Art")));
    let call = gateway.start(copy("Assets/Tools"));
    assert_mentions(&answer(&scratch, &[])["why"], "@code");
    result_of(call.join().unwrap());
}

#[test]
fn a_run_is_asked_about_call_by_call_and_waits_outside_its_time_limit() {
    let scratch = Scratch::with_probe()
        .opted_in()
        .config(&(by_default(ASK_TO_PLAY) + "[limits]\nrun_timeout_ms = 3000\nguest_timeout_ms = 3000"));
    let gateway = scratch.serve(&[]);
    let editor = gateway.stand_in("/a");
    let run = gateway.start(confirmed("probe.change", script()));
    let first = await_question(&scratch);
    assert_eq!(
        json!([first["tool"], first["parameters"], first["partOf"]]),
        json!(["input.clickUI", {"name": "A"}, "probe.change"])
    );
    eventually(|| {
        (await_question(&scratch)["expiresInMs"].as_u64()? + 3_200 < first["expiresInMs"].as_u64()?).then_some(())
    });
    answer(&scratch, &["--deny"]);
    assert_eq!(answer(&scratch, &[])["parameters"]["name"], "B");

    let outcomes = result_of(run.join().unwrap());
    assert_mentions(&outcomes[1]["denied"], "a person denied it");
    assert_eq!(editor.take_tools(), ["gameobject.create", "session.getInfo", "input.clickUI"]);
}

#[test]
fn approving_a_run_does_not_answer_for_a_call_that_a_rule_names() {
    let scratch = Scratch::with_probe()
        .opted_in()
        .config(&format!("approval = 'ask'\napproval_by_elicitation = true\n{}", by_default(ASK_TO_PLAY)));
    let gateway = scratch.serve(&[]);
    let editor = gateway.stand_in("/a");
    let mut mcp = Mcp::capable_of(json!({"elicitation": {}}), Way::Stdio(Era::Of2025), &scratch, &gateway);
    let id = mcp.start_call("unity_execute", confirmed("probe.change", script()));
    for shown in ["probe.change {", r#"input.clickUI {\"name\":\"A\"}"#, r#"input.clickUI {\"name\":\"B\"}"#] {
        let question = mcp.next(|message| message["method"] == "elicitation/create");
        assert_mentions(&question["params"]["message"], shown);
        mcp.send(json!({"id": question["id"], "result": {"action": "accept", "content": {"approve": true}}}));
    }
    result_of(reply_in(&mcp.response(id)));
    assert_eq!(editor.take_tools(), ["gameobject.create", "session.getInfo", "input.clickUI", "input.clickUI"]);
}

#[test]
fn a_denied_call_of_a_run_is_reported_even_if_the_tool_hides_it() {
    let scratch =
        Scratch::with_probe().opted_in().config(&by_default("changes = 'allow'\ndeny = ['@play', 'probe.echo']"));
    let gateway = scratch.serve(&[]);
    let editor = gateway.stand_in("/a");
    assert_denied(&gateway.call("probe.echo", json!({"text": "a"})), "probe.echo");
    assert_mentions(
        &gateway.confirm("probe.change", json!({"calls": [click("A")]}))["warnings"],
        "denies input.clickUI",
    );
    assert_denied(&gateway.confirm("probe.change", json!({"calls": [click("A")], "then": {"do": "fail"}})), "@play");
    editor.assert_untouched();
}

#[test]
fn a_plan_asks_once_for_the_whole_and_is_judged_again_when_applied() {
    let scratch = Scratch::with_probe().opted_in().config(&by_default(ASK_TO_PLAY));
    let gateway = scratch.serve(&[]);
    let editor = gateway.stand_in("/a");
    let applying = || {
        let plan =
            gateway.execute(json!({"tool": "probe.change", "parameters": script(), "plan": true}))["plan"]["id"].take();
        json!({"tool": "probe.change", "parameters": script(), "confirm": true, "planId": plan})
    };
    let (first, second) = (applying(), applying());
    let call = gateway.start(first);
    assert_eq!(answer(&scratch, &[])["changes"].as_array().unwrap().len(), 3);
    result_of(call.join().unwrap());
    assert_eq!(editor.take_tools(), ["session.getInfo", "batch.execute"]);

    scratch.write("home/config.toml", by_default("changes = 'allow'\ndeny = ['@play']"));
    assert_denied(&gateway.execute(second), "@play");
    assert_denied(&gateway.execute(json!({"tool": "editor.play", "plan": true})), "@play");
    editor.assert_untouched();
}
