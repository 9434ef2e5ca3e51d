use serde_json::json;

use super::*;

#[test]
fn a_change_waits_until_a_person_approves_it_once() {
    let scratch = Scratch::new().opted_in().config(ASK);
    let gateway = scratch.serve(&[]);
    let editor = gateway.stand_in("/a");
    assert_mentions(&scratch.run(&["approve"]).stdout, "No call is waiting");
    let call = gateway.start(create());
    let id = await_question(&scratch);
    let listing = scratch.run(&["approve"]).stdout;
    assert!(listing.contains(r#"gameobject.create {"name":"Crate"}"#) && listing.contains(&id), "{listing}");
    assert_mentions(&listing, r#"Project: "Game""#);
    result_of(gateway.call("scene.list", json!({})));
    assert_eq!(editor.take_tools(), ["scene.list"]);

    assert_eq!(scratch.run(&["approve", &id]).code, 0);
    result_of(call.join().unwrap());
    assert_eq!(editor.take_tools(), ["gameobject.create"]);
    assert_mentions(&scratch.read("home/audit.jsonl"), r#""approvedBy":"terminal""#);
    scratch.run(&["approve", &id]).assert_stopped(2, "No call with that id");
}

#[test]
fn denial_expiry_and_a_caller_that_leaves_all_send_nothing() {
    let scratch = Scratch::new().opted_in().config(ASK);
    let gateway = scratch.serve(&[]);
    let editor = gateway.stand_in("/a");
    let denied = gateway.start(create());
    assert_eq!(scratch.run(&["approve", &await_question(&scratch), "--deny"]).code, 0);
    assert_failure(&denied.join().unwrap(), "refused", "denied");

    let caller = gateway.start_droppable(create());
    let abandoned = await_question(&scratch);
    drop(caller);
    eventually(|| waiting(&scratch).is_empty().then_some(()));
    assert_eq!(scratch.run(&["approve", &abandoned]).code, 2);

    scratch.write("home/config.toml", format!("{ASK}[limits]\napproval_timeout_ms = 1"));
    assert_failure(&gateway.execute(create()), "refused", "approval_timeout_ms");
    assert!(waiting(&scratch).is_empty());
    editor.assert_untouched();
}

#[test]
fn approval_stands_in_for_neither_the_opt_in_nor_confirm() {
    for (scratch, confirm) in [(Scratch::new(), true), (Scratch::new().opted_in(), false)] {
        let scratch = scratch.config(ASK);
        let gateway = scratch.serve(&[]);
        let _editor = gateway.stand_in("/a");
        let reply = gateway.execute(json!({"tool": "scene.save", "confirm": confirm}));
        assert_eq!(reply["gate"]["reason"], if confirm { "operator-opt-in-missing" } else { "confirmation-missing" });
    }
}

#[test]
fn no_token_but_the_operators_can_approve_or_open_the_console() {
    let scratch = Scratch::new().opted_in().config(ASK);
    let gateway = scratch.serve(&[]);
    let editor = gateway.stand_in("/a");
    let _call = gateway.start_droppable(create());
    let answer = |by: &str| json!({"id": await_question(&scratch), "approve": true, "by": by}).to_string();
    let post = |route: &str, bearer: &str, body: &str| {
        gateway.http.send("POST", &format!("/v1/operator/{route}"), &[("Authorization", bearer)], body).status
    };
    for bearer in [gateway.bearer(), format!("Bearer {}", gateway.bridge_token), Page::open(&scratch, &gateway).bearer]
    {
        assert_eq!([post("approvals", &bearer, &answer("terminal")), post("console", &bearer, "")], [401, 401]);
    }
    let operator = format!("Bearer {}", scratch.read("home/operator.token"));
    assert_eq!(post("approvals", &operator, &answer("elicitation")), 400);
    assert_eq!(waiting(&scratch).len(), 1);
    editor.assert_untouched();
}

#[test]
fn a_person_sees_a_plugins_plan_or_that_it_has_none_and_no_forged_line() {
    let scratch = Scratch::with_probe().opted_in().config(ASK);
    let gateway = scratch.serve(&[]);
    let _editor = gateway.stand_in("/a");
    let calls = json!([{"tool": "gameobject.create", "params": {"name": "Crate\nForged\u{202e}"}}]);
    let mut request =
        json!({"tool": "probe.change", "parameters": {"calls": calls}, "agentId": "\nForged", "plan": true});
    let plan = gateway.execute(request.clone())["plan"].take();
    (request["plan"], request["confirm"]) = (json!(false), json!(true));
    for (plan_id, words) in [(&plan["id"], "1. gameobject.create"), (&json!(null), "has no plan")] {
        request["planId"] = plan_id.clone();
        let call = gateway.start(request.clone());
        let id = await_question(&scratch);
        let listing = scratch.run(&["approve"]).stdout;
        assert!(listing.contains(words) && !listing.contains("\nForged") && !listing.contains('\u{202e}'), "{listing}");
        scratch.run(&["approve", &id, "--deny"]);
        assert_failure(&call.join().unwrap(), "refused", "denied");
    }
}

#[test]
fn the_console_follows_a_call_from_its_question_to_its_picture() {
    let scratch = Scratch::new().opted_in().config(ASK);
    let gateway = scratch.serve(&[]);
    let picture = |_: &Value| json!({"result": {"image": {"mimeType": "image/png", "data": "AAAA"}}});
    let _editor = gateway.register("Game").answer_with("/a", picture);
    let page = Page::open(&scratch, &gateway);
    let mut updates = page.updates();
    let first = updates.next().unwrap();
    assert_eq!((&first["editors"][0]["state"], &first["standing"]["asksForApproval"]), (&json!("ready"), &json!(true)));

    let call = gateway.start(create());
    let id = updates.find_map(|update| update["approvals"][0]["id"].as_str().map(str::to_owned)).unwrap();
    assert_eq!(page.post(&format!("approvals/{id}"), &json!({"approve": true})).status, 200);
    result_of(call.join().unwrap());
    let done = updates.find(|update| update["calls"][0]["hasPicture"] == true).unwrap()["calls"][0].take();
    assert_eq!(done["approvedBy"], "console");
    assert_eq!(page.get(&format!("pictures/{}", done["id"].as_str().unwrap()))["url"], "data:image/png;base64,AAAA");
    assert_eq!(page.get("audit")["entries"][0]["id"], done["id"]);
}

#[test]
fn both_commands_need_a_gateway() {
    for command in ["approve", "console"] {
        Scratch::new().run(&[command]).assert_stopped(4, "scenegate serve");
    }
}

#[test]
fn an_approved_run_stays_with_the_editor_that_was_shown() {
    let scratch = Scratch::with_probe().opted_in().config(ASK);
    let gateway = scratch.serve(&[]);
    let shown = gateway.register_addon("one", "/a", &[]);
    let calls = json!([{"tool": "gameobject.create", "params": {"name": "A"}}]);
    let run = gateway.start(json!({"tool": "probe.change", "parameters": {"calls": calls}, "confirm": true}));
    let id = await_question(&scratch);
    assert_eq!(waiting(&scratch)[0]["sessionId"], shown.id);
    shown.heartbeat(json!({"state": "quitting"}));
    let other = gateway.register_addon("other", "/b", &[]);
    assert_eq!(scratch.run(&["approve", &id]).code, 0);
    assert!(run.join().unwrap()["result"][0]["unavailable"].is_string());
    other.assert_idle();
}
