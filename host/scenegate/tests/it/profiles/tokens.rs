use super::*;
use crate::agents::client::{Era, Mcp, Way};

#[test]
fn a_token_has_its_own_profile_in_place_of_the_default_and_only_its_hash_is_kept() {
    let scratch = Scratch::new()
        .opted_in()
        .config("default_profile = 'read-only'\n[profiles.builder]\nchanges = 'allow'\ndeny = ['@delete']");
    let mut gateway = scratch.serve(&[]);
    let _editor = gateway.stand_in("/a");
    let bot = token(&scratch, "bøt", "Builder");
    let create = confirmed("gameobject.create", json!({"name": format!("leaks {bot}")}));
    assert_denied(&gateway.execute(create.clone()), "changes");
    result_of(execute_as(&gateway, &bot, create));
    assert_denied(&execute_as(&gateway, &bot, destroy()), "@delete");

    let line = audit(&scratch).pop().unwrap();
    assert_eq!(json!([line["agent"], line["profile"], line["rule"]]), json!(["bøt", "builder", "@delete"]));
    assert!(line["user"].is_string() && line["host"].is_string(), "{line}");
    for file in ["home/tokens.json", "home/audit.jsonl"] {
        assert!(!scratch.read(file).contains(&bot[4..]), "{file}");
    }
    assert_eq!(scratch.run(&["token", "list", "--json"]).json()["tokens"][0]["profile"], "builder");

    gateway.endpoint.caller_token = bot;
    for era in [Era::Of2025, Era::Of2026] {
        assert_denied(&Mcp::connect(Way::Http(era), &scratch, &gateway).call("unity_execute", destroy()), "@delete");
    }
    let operator = gateway.http.send("GET", "/v1/operator/approvals", &[("Authorization", &gateway.bearer())], "");
    assert_eq!(operator.status, 401);
    assert_mentions(
        &execute_as(&gateway, &gateway.caller_token, json!({"tool": "scene.list", "agent": null}))["error"],
        "unknown field",
    );
}

#[test]
fn a_revoked_empty_or_unreadable_token_is_refused_and_told_why() {
    let scratch = Scratch::new().opted_in();
    let gateway = scratch.serve(&[]);
    let editor = gateway.stand_in("/a");
    let (first, other) = (token(&scratch, "bot", "careful"), token(&scratch, "other", "careful"));
    scratch.run(&["token", "create", "BOT", "--profile", "careful"]).assert_stopped(2, "already");
    scratch.run(&["token", "create", "a b", "--profile", "careful"]).assert_stopped(2, "not a token's name");
    scratch.run(&["token", "create", "new", "--profile", ""]).assert_stopped(2, "empty");
    scratch.run(&["token", "revoke", "nobody"]).assert_stopped(2, "There is no token");

    let waiting = start_as(&gateway, &first, destroy());
    await_question(&scratch);
    assert_eq!(scratch.run(&["token", "revoke", "Bot"]).code, 0);
    answer(&scratch, &[]);
    assert_failure(&waiting.join().unwrap(), "refused", "was revoked");
    token(&scratch, "bot", "careful");
    let error_for = |token: &str| execute_as(&gateway, token, json!({"tool": "scene.list"}))["error"].take();
    assert_mentions(&error_for(&first), "was revoked");
    assert_mentions(&error_for(""), "missing or empty");
    assert_mentions(&error_for("sgt_0"), "not known");
    scratch.write("home/tokens.json", "{");
    assert_mentions(&error_for(&other), "tokens.json");
    editor.assert_untouched();
    result_of(gateway.call("scene.list", json!({})));
    assert_mentions(&scratch.run(&["audit", "--edits"]).stdout, "token.revoke");
}

#[test]
fn call_ids_and_plans_belong_to_their_token() {
    let scratch = Scratch::new().opted_in();
    let tokens =
        [token(&scratch, "one", "careful"), token(&scratch, "two", "careful"), token(&scratch, "three", "careful")];
    let create = json!({"tool": "gameobject.create", "confirm": true, "callId": "same"});
    {
        let gateway = scratch.serve(&[]);
        let editor = gateway.stand_in("/a");
        for token in [&tokens[0], &tokens[1], &tokens[0], &gateway.caller_token] {
            result_of(execute_as(&gateway, token, create.clone()));
        }
        assert_eq!(editor.take_tools(), ["gameobject.create"; 3]);

        let plan = execute_as(&gateway, &tokens[0], json!({"tool": "scene.save", "plan": true}))["plan"]["id"].take();
        let apply = json!({"tool": "scene.save", "confirm": true, "planId": plan});
        for stranger in [&tokens[1], &gateway.caller_token] {
            assert_failure(&execute_as(&gateway, stranger, apply.clone()), "refused", "is unknown");
        }
        result_of(execute_as(&gateway, &tokens[0], apply));
    }
    let gateway = scratch.serve(&[]);
    let _editor = gateway.stand_in("/a");
    assert_failure(&execute_as(&gateway, &tokens[0], create.clone()), "outcome-unknown", "earlier gateway");
    result_of(execute_as(&gateway, &tokens[2], create));
}
