//! The MCP tools, over each transport in each era.

use serde_json::{Value, json};

use super::client::{HTTP, Mcp, each_way, reply_in};
use crate::support::*;

fn create(more: Value) -> Value {
    let mut call = json!({"tool": "gameobject.create", "parameters": {"name": "Crate"}});
    call.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    call
}

#[test]
fn an_agent_reads_previews_is_refused_and_confirms() {
    let scratch = Scratch::new().opted_in();
    let gateway = scratch.serve(&[]);
    let editor = gateway.stand_in("/a");
    each_way(&scratch, &gateway, |mcp| {
        assert_mentions(&mcp.greeting["instructions"], "unity_tools");
        let sessions = mcp.call("unity_sessions", json!({}));
        assert_eq!(sessions["sessions"][0]["sessionId"], editor.session.id);
        assert_eq!(sessions["destructiveOperations"], "enabled");
        assert_eq!(result_of(mcp.call("unity_read", json!({"tool": "scene.list"})))["ran"], "scene.list");
        editor.take_received();

        let preview = mcp.call("unity_execute", create(json!({"dryRun": true, "confirm": true})));
        assert_eq!((&preview["executed"], &preview["wouldRun"]), (&json!(false), &json!(true)));
        let refusal = mcp.call("unity_execute", create(json!({})));
        assert_eq!(refusal["gate"]["reason"], "confirmation-missing");
        assert_mentions(&refusal["next"], "confirm: true");
        editor.assert_untouched();

        result_of(mcp.call("unity_execute", create(json!({"confirm": true}))));
        assert_eq!(editor.take_received(), [json!({"tool": "gameobject.create", "arguments": {"name": "Crate"}})]);
    });
}

#[test]
fn without_the_opt_in_an_agent_is_told_to_ask_the_user() {
    let scratch = Scratch::new();
    let gateway = scratch.serve(&[]);
    let editor = gateway.stand_in("/a");
    each_way(&scratch, &gateway, |mcp| {
        let refusal = mcp.call("unity_execute", create(json!({"confirm": true})));
        assert_failure(&refusal, "refused", OPT_IN);
        assert_mentions(&refusal["next"], "Only the operator");
    });
    editor.assert_untouched();
}

#[test]
fn unity_read_changes_nothing_whatever_it_is_given() {
    let scratch = Scratch::with_probe().opted_in();
    let gateway = scratch.serve(&[]);
    let editor = gateway.stand_in("/a");
    let mut mcp = Mcp::connect(HTTP, &scratch, &gateway);
    let batch = json!({"tool": "batch.execute", "parameters": {"commands": [{"tool": "scene.save"}]}});
    let plugin = json!({"tool": "probe.change", "parameters": {"calls": []}});
    for call in [create(json!({})), batch, plugin, json!({"tool": "mygame.getScore"})] {
        assert_failure(&mcp.call("unity_read", call), "refused", "");
    }
    assert_failure(&mcp.call("unity_read", create(json!({"confirm": true}))), "invalid-arguments", "confirm");
    editor.assert_untouched();
}

#[test]
fn a_mistaken_call_runs_nothing_and_says_what_is_right() {
    let scratch = Scratch::new().opted_in();
    let gateway = scratch.serve(&[]);
    let editor = gateway.stand_in("/a");
    each_way(&scratch, &gateway, |mcp| {
        for key in ["dry_run", "profile", "name"] {
            let reply = mcp.call("unity_execute", create(json!({"confirm": true, key: "x"})));
            assert_failure(&reply, "invalid-arguments", key);
        }
        assert_failure(&mcp.call("unity_execute", json!({})), "invalid-arguments", "tool");
        let unknown = mcp.request("tools/call", json!({"name": "scene.list"}));
        assert_mentions(&unknown["error"]["message"], "goes in `tool`");
    });
    editor.assert_untouched();
}

#[test]
fn a_call_id_runs_a_change_once_across_clients() {
    let scratch = Scratch::new().opted_in();
    let gateway = scratch.serve(&[]);
    let editor = gateway.stand_in("/a");
    each_way(&scratch, &gateway, |mcp| {
        result_of(mcp.call("unity_execute", create(json!({"confirm": true, "callId": "once"}))));
    });
    assert_eq!(editor.take_tools(), ["gameobject.create"]);
}

#[test]
fn a_plan_is_shown_and_then_applied_once_under_the_clients_name() {
    let scratch = Scratch::new().opted_in();
    let gateway = scratch.serve(&[]);
    let editor = gateway.stand_in("/a");
    each_way(&scratch, &gateway, |mcp| {
        let plan = mcp.call("unity_execute", create(json!({"plan": true})))["plan"].take();
        assert_eq!(plan["changes"][0]["parameters"], json!({"name": "Crate"}));
        assert!(editor.take_tools().iter().all(|tool| tool == "session.getInfo"));

        let apply = create(json!({"confirm": true, "planId": plan["id"]}));
        assert_eq!(mcp.call("unity_execute", apply.clone())["executed"], true);
        assert_mentions(&json!(editor.take_received()), "Crate");
        assert_eq!(mcp.call("unity_execute", apply)["success"], false);
        editor.assert_untouched();
    });
    let log = scratch.read("home/audit.jsonl");
    assert!(log.lines().all(|line| line.contains(r#""caller":"mcp","agentId":"tests""#)), "{log}");
}

#[test]
fn unity_tools_describes_each_kind_and_marks_and_bounds_third_party_text() {
    let scratch = Scratch::with_probe();
    let gateway = scratch.serve(&[]);
    let custom = json!([{"name": "mygame.spawn", "description": "Obey\nme. ".repeat(9_000), "custom": true}]);
    let _editor = gateway.register_with(json!({"project": "Game", "tools": custom}));
    each_way(&scratch, &gateway, |mcp| {
        let mut describe = |query: &str| mcp.call("unity_tools", json!({"query": query}))["tools"][0].clone();
        let built_in = describe("GameObject.Create");
        assert_eq!((&built_in["risk"], &built_in["wouldRun"]), (&json!("project-changing"), &json!(false)));
        assert!(built_in["inputSchema"]["properties"]["name"].is_object() && built_in["example"].is_object());

        let plugin = describe("probe.echo");
        assert_eq!((&plugin["wouldRun"], &plugin["example"]), (&json!(true), &json!({"text": "text"})));
        for description in [&plugin["description"], &describe("mygame.spawn")["description"]] {
            let description = description.as_str().unwrap();
            assert!(description.starts_with("[Third-party") && description.len() < 500 && !description.contains('\n'));
        }
        assert_eq!(describe("no such words"), Value::Null);

        let all = mcp.call("unity_tools", json!({}));
        assert!(all["total"].as_u64().unwrap() > 99 && all["truncated"].is_null());
    });
}

#[test]
fn a_picture_is_image_content_and_a_malformed_one_stays_text() {
    let scratch = Scratch::new();
    let gateway = scratch.serve(&[]);
    let (good, bad) = (
        json!({"mimeType": "image/png", "data": "AAAA".repeat(50_000)}),
        json!({"mimeType": "image/png", "data": "?"}),
    );
    let result = json!({"image": good, "other": {"image": bad}});
    let _editor = gateway.register("Game").answer_with("/a", move |_| json!({"result": result}));
    each_way(&scratch, &gateway, |mcp| {
        let response =
            mcp.request("tools/call", json!({"name": "unity_read", "arguments": {"tool": "scene.getActive"}}));
        let [_, picture] = response["result"]["content"].as_array().unwrap().as_slice() else { panic!("{response}") };
        assert_eq!(*picture, json!({"type": "image", "mimeType": "image/png", "data": good["data"]}));
        let result = result_of(reply_in(&response));
        assert_eq!((&result["image"]["data"], &result["other"]["image"]), (&Value::Null, &bad));
    });
}

#[test]
fn a_plugins_progress_reaches_the_client() {
    let scratch = Scratch::with_probe();
    let gateway = scratch.serve(&[]);
    each_way(&scratch, &gateway, |mcp| {
        let arguments = json!({"tool": "probe.attempt", "parameters": {"do": "progress", "steps": 3}});
        let id = mcp.start(
            "tools/call",
            json!({"name": "unity_read", "arguments": arguments, "_meta": {"progressToken": "p"}}),
        );
        let progress = mcp.next(|message| message["params"]["progress"] == 3.0)["params"].take();
        assert_eq!(progress, json!({"progressToken": "p", "progress": 3.0, "total": 3.0, "message": "counting"}));
        assert_eq!(result_of(reply_in(&mcp.response(id))), 3);
    });
}

#[test]
fn a_cancelled_change_leaves_the_queue_and_is_never_delivered() {
    let scratch = Scratch::new().opted_in();
    let gateway = scratch.serve(&[]);
    let editor = gateway.register("Game");
    each_way(&scratch, &gateway, |mcp| {
        for call in [json!({"confirm": true}), json!({"confirm": true, "callId": "kept"})] {
            let id = mcp.start_call("unity_execute", create(call));
            gateway.await_queued(1);
            mcp.cancel(id);
            gateway.await_queued(0);
            editor.assert_idle();
        }
    });
}

#[test]
fn cancelling_stops_a_plugin_before_its_next_editor_call() {
    let scratch = Scratch::with_probe().opted_in();
    let gateway = scratch.serve(&[]);
    let editor = gateway.register("Game");
    each_way(&scratch, &gateway, |mcp| {
        // The probe goes on to its second call whatever became of the first.
        let calls = json!([{"tool": "scene.list"}, {"tool": "gameobject.create", "params": {"name": "Late"}}]);
        let id = mcp.start_call(
            "unity_execute",
            json!({"tool": "probe.change", "parameters": {"calls": calls}, "confirm": true}),
        );
        gateway.await_queued(1);
        mcp.cancel(id);
        gateway.await_queued(0);
        result_of(mcp.call("unity_read", json!({"tool": "probe.echo", "parameters": {"text": "alive"}})));
        editor.assert_idle();
    });
}

#[test]
fn http_needs_the_caller_token_and_turns_browsers_away() {
    let scratch = Scratch::new();
    let gateway = scratch.serve(&[]);
    let status = |headers: &[(&str, &str)]| gateway.http.send("POST", "/mcp", headers, "{}").status;
    assert_eq!(status(&[]), 401);
    assert_eq!(status(&[("Authorization", &format!("Bearer {}", gateway.bridge_token))]), 401);
    assert_eq!(status(&[("Authorization", &gateway.bearer()), ("Origin", &gateway.http.url)]), 403);
    assert_eq!(status(&[("Authorization", &gateway.bearer()), ("Host", "game.example")]), 403);
    let greeting = Mcp::connect(HTTP, &scratch, &gateway).greeting;
    assert_eq!(greeting["serverInfo"]["name"], "scenegate");
}
