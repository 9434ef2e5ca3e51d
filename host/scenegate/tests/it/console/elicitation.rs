use serde_json::{Value, json};

use super::*;
use crate::agents::client::{Era, Mcp, WAYS, Way, reply_in};

const BY_ELICITATION: &str = "approval = 'ask'\napproval_by_elicitation = true\n";

fn connect(way: Way, scratch: &Scratch, gateway: &Gateway) -> Mcp {
    Mcp::capable_of(json!({"elicitation": {}}), way, scratch, gateway)
}

fn yes() -> Value {
    json!({"action": "accept", "content": {"approve": true}})
}

fn retry(mcp: &mut Mcp, arguments: Value, state: &Value, answer: Value) -> Value {
    let responses = json!({"approval": answer});
    mcp.request(
        "tools/call",
        json!({"name": "unity_execute", "arguments": arguments, "requestState": state, "inputResponses": responses}),
    )
}

fn state_of_question(mcp: &mut Mcp) -> Value {
    let id = mcp.start_call("unity_execute", create());
    let mut result = mcp.response(id)["result"].take();
    assert_eq!(result["resultType"], "input_required");
    assert_mentions(&result["inputRequests"]["approval"]["params"]["message"], "Crate");
    result["requestState"].take()
}

/// Makes the change, gives this answer to its question, and returns the reply.
fn answering(mcp: &mut Mcp, answer: Value) -> Value {
    if mcp.era == Era::Of2026 {
        let state = state_of_question(mcp);
        return reply_in(&retry(mcp, create(), &state, answer));
    }
    let id = mcp.start_call("unity_execute", create());
    let question = mcp.next(|message| message["method"] == "elicitation/create");
    assert_mentions(&question["params"]["message"], "Crate");
    mcp.send(json!({"id": question["id"], "result": answer}));
    reply_in(&mcp.response(id))
}

#[test]
fn only_a_ticked_box_approves_and_only_that_call() {
    let scratch = Scratch::new().opted_in().config(BY_ELICITATION);
    let gateway = scratch.serve(&[]);
    let editor = gateway.stand_in("/a");
    for way in WAYS {
        let mcp = &mut connect(way, &scratch, &gateway);
        result_of(answering(mcp, yes()));
        assert_eq!(editor.take_tools(), ["gameobject.create"], "{way:?}");
        for (action, content) in
            [("accept", json!({})), ("accept", json!({"approve": "true"})), ("decline", yes()["content"].take())]
        {
            assert_failure(&answering(mcp, json!({"action": action, "content": content})), "refused", "denied");
        }
        editor.assert_untouched();
    }
    assert_mentions(&scratch.read("home/audit.jsonl"), r#""approvedBy":"elicitation""#);
}

#[test]
fn nobody_is_asked_without_the_setting_the_capability_or_room_to_show_the_call() {
    let long = json!({"tool": "gameobject.create", "parameters": {"name": "x".repeat(20_000)}, "confirm": true});
    let forms = || json!({"elicitation": {"form": {}}});
    let cases = [
        (ASK, forms(), create()),
        (BY_ELICITATION, json!({"elicitation": {"url": {}}}), create()),
        (BY_ELICITATION, forms(), long),
    ];
    let scratch = Scratch::new().opted_in();
    let gateway = scratch.serve(&[]);
    let editor = gateway.stand_in("/a");
    for (config, capabilities, call) in cases {
        scratch.write("home/config.toml", config);
        for way in WAYS {
            let mut mcp = Mcp::capable_of(capabilities.clone(), way, &scratch, &gateway);
            let id = mcp.start(
                "tools/call",
                json!({"name": "unity_execute", "arguments": call, "_meta": {"progressToken": 1}}),
            );
            mcp.next(|message| message["params"]["message"].to_string().contains("scenegate approve"));
            scratch.run(&["approve", &await_question(&scratch), "--deny"]);
            let outcome = mcp.next(|message| message["method"] == "elicitation/create" || message["id"] == id);
            assert_failure(&reply_in(&outcome), "refused", "denied");
        }
    }
    editor.assert_untouched();
}

#[test]
fn a_request_state_works_once_for_its_own_call() {
    let scratch = Scratch::new().opted_in().config(BY_ELICITATION);
    let gateway = scratch.serve(&[]);
    let editor = gateway.stand_in("/a");
    for way in [Way::Stdio(Era::Of2026), Way::Http(Era::Of2026)] {
        let mcp = &mut connect(way, &scratch, &gateway);
        let assert_rejected = |response: Value| assert_mentions(&response["error"]["message"], "approved nothing");
        let state = state_of_question(mcp);
        assert_rejected(retry(mcp, create(), &json!(await_question(&scratch)), yes()));
        assert_rejected(retry(mcp, json!({"tool": "scene.save", "confirm": true}), &state, yes()));
        assert_rejected(retry(mcp, create(), &state, yes()));
        eventually(|| waiting(&scratch).is_empty().then_some(()));
        editor.assert_untouched();

        let state = state_of_question(mcp);
        result_of(reply_in(&retry(mcp, create(), &state, yes())));
        assert_rejected(retry(mcp, create(), &state, yes()));
        assert_eq!(editor.take_tools(), ["gameobject.create"]);
    }
}

#[test]
fn an_answer_from_the_terminal_comes_first_and_closes_the_dialog() {
    let scratch = Scratch::new().opted_in().config(BY_ELICITATION);
    let gateway = scratch.serve(&[]);
    let editor = gateway.stand_in("/a");
    let deny = || scratch.run(&["approve", &await_question(&scratch), "--deny"]);

    let mcp = &mut connect(Way::Stdio(Era::Of2025), &scratch, &gateway);
    let id = mcp.start_call("unity_execute", create());
    let question = mcp.next(|message| message["method"] == "elicitation/create");
    deny();
    assert_eq!(
        mcp.next(|message| message["method"] == "notifications/cancelled")["params"]["requestId"],
        question["id"]
    );
    assert_failure(&reply_in(&mcp.response(id)), "refused", "denied");

    let mcp = &mut connect(Way::Http(Era::Of2026), &scratch, &gateway);
    let state = state_of_question(mcp);
    deny();
    assert_failure(&reply_in(&retry(mcp, create(), &state, yes())), "refused", "denied");
    editor.assert_untouched();
}
