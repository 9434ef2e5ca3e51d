//! `mcp --handle-after`: calls that outlive their request.

use serde_json::{Value, json};

use super::client::{Era, Mcp, reply_in};
use crate::support::*;

const FLAGS: [&str; 2] = ["--handle-after", "1"];

fn save() -> Value {
    json!({"tool": "scene.save", "confirm": true})
}

#[track_caller]
fn handle_in(reply: &Value) -> Value {
    assert_eq!((&reply["pending"], reply.get("success")), (&json!(true), None), "{reply}");
    json!({"handle": reply["handle"]})
}

fn final_reply(mcp: &mut Mcp, handle: &Value) -> Value {
    eventually(|| Some(mcp.call("unity_wait", handle.clone())).filter(|reply| reply["pending"] != true))
}

#[test]
fn a_long_change_gives_a_handle_runs_once_and_keeps_its_reply() {
    for era in [Era::Of2025, Era::Of2026] {
        let scratch = Scratch::new().opted_in();
        let gateway = scratch.serve(&[]);
        let editor = gateway.register("Game");
        let mut mcp = Mcp::launch_as("tests", era, json!({}), &scratch, &FLAGS);
        let handle = handle_in(&mcp.call("unity_execute", save()));
        assert_eq!(handle_in(&mcp.call("unity_wait", handle.clone())), handle);

        // A client that gives up on one wait can try another.
        let given_up = mcp.start_call("unity_wait", handle.clone());
        mcp.cancel(given_up);
        gateway.await_queued(1);
        let editor = editor.answer_with("/a", |_| json!({"result": "saved"}));
        assert_eq!(result_of(final_reply(&mut mcp, &handle)), "saved");
        assert_eq!(result_of(mcp.call("unity_cancel", handle)), "saved");
        assert_eq!(editor.take_tools(), ["session.getInfo", "scene.save"]);
    }
}

#[test]
fn a_cancelled_handle_withdraws_its_change_and_an_unknown_one_proves_nothing() {
    let scratch = Scratch::new().opted_in();
    let mut mcp = Mcp::launch(&scratch, &FLAGS);
    let gateway = scratch.await_host(mcp.process().id());
    let editor = gateway.register("Game");
    let handle = handle_in(&mcp.call("unity_execute", save()));
    gateway.await_queued(1);
    mcp.call("unity_cancel", handle.clone());
    assert_failure(&final_reply(&mut mcp, &handle), "outcome-unknown", "stopped");
    gateway.await_queued(0);
    editor.assert_idle();

    assert_failure(&mcp.call("unity_wait", json!({"handle": "0"})), "outcome-unknown", "No call has that handle");
    assert_failure(&mcp.call("unity_wait", json!({})), "invalid-arguments", "handle");
}

#[test]
fn a_change_that_waits_for_a_person_says_so_and_outlasts_the_request() {
    let scratch = Scratch::new().opted_in().config("approval = 'ask'");
    let gateway = scratch.serve(&[]);
    let editor = gateway.stand_in("/a");
    let mut mcp = Mcp::launch(&scratch, &FLAGS);
    let handle = handle_in(&mcp.call("unity_execute", save()));
    eventually(|| (mcp.call("unity_wait", handle.clone())["awaitsApproval"] == true).then_some(()));
    assert!(!editor.take_tools().contains(&"scene.save".into()));
}

#[test]
fn the_clients_user_is_still_asked_and_the_approved_call_gets_a_handle() {
    let scratch = Scratch::new().opted_in().config("approval = 'ask'\napproval_by_elicitation = true");
    let gateway = scratch.serve(&[]);
    let editor = gateway.register_addon("editor", "/a", &[]);
    let mut mcp = Mcp::launch_as("tests", Era::Of2026, json!({"elicitation": {"form": {}}}), &scratch, &FLAGS);
    let mut request = json!({"name": "unity_execute", "arguments": save()});
    let state = eventually(|| {
        let response = mcp.request("tools/call", request.clone());
        let state = response["result"].get("requestState").cloned();
        if state.is_none() {
            request = json!({"name": "unity_wait", "arguments": handle_in(&reply_in(&response))});
        }
        state
    });
    request["requestState"] = state;
    request["inputResponses"] = json!({"approval": {"action": "accept", "content": {"approve": true}}});
    handle_in(&reply_in(&mcp.request("tools/call", request)));
    assert_eq!(editor.next_command()["tool"], "scene.save");
}

#[test]
fn only_the_flag_brings_the_two_tools() {
    let scratch = Scratch::new();
    let listed = |flags: &[&str]| Mcp::launch(&scratch, flags).request("tools/list", json!({})).to_string();
    let (with, without) = (listed(&FLAGS), listed(&[]));
    assert!(["unity_wait", "unity_cancel"].iter().all(|tool| with.contains(tool) && !without.contains(tool)));
    scratch.run(&["mcp", "--handle-after", "0"]).assert_stopped(2, "--handle-after");
}
