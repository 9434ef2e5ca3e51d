//! A plugin's store, and its settings.

use super::*;

#[test]
fn each_plugin_and_project_has_its_own_store_which_outlasts_the_gateway() {
    let scratch = machine();
    let [game, other] = ["Game", "Other"].map(|name| scratch.project(name));
    let step = |gateway: &Gateway, tool, project: &str, step| {
        result_of(gateway.execute(with(request(tool, &[must(step)]), "project", project)))[0]["ok"].take()
    };
    step(&scratch.serve(&[]), "ping.keep", &game, set("../é", "kept"));
    let gateway = scratch.serve(&[]);
    assert_eq!(step(&gateway, "ping.keep", &game, stored("../é")), "kept");
    for (tool, project) in [("pong.keep", game.as_str()), ("ping.keep", &other), ("ping.keep", "")] {
        assert_eq!(step(&gateway, tool, project, json!({"do": "keys"})), json!([]));
    }
    let _editor = gateway.stand_in(&game);
    assert_eq!(gateway.step("ping.keep", stored("../é")), "kept");

    assert_mentions(&run(&scratch, "plugin remove ping"), "Its state was deleted.");
    scratch.write("home/plugins/ping.wasm", build("ping"));
    assert_eq!(gateway.step("ping.keep", stored("../é")), Value::Null);
}

#[test]
fn the_writes_of_a_failed_run_and_of_a_plan_are_dropped() {
    let scratch = machine();
    let gateway = scratch.serve(&[]);
    let seen = result_of(gateway.steps(
        "ping.keep",
        &[set("a", "first"), set("b", "gone"), json!({"do": "delete", "key": "b"}), json!({"do": "keys"})],
    ));
    assert_eq!(seen[3]["ok"], json!(["a"]));
    assert_failure(
        &gateway.steps("ping.keep", &[set("a", "failed"), must(json!({"do": "fail"}))]),
        "tool-failed",
        "no step",
    );
    let steps = [set("a", "planned"), call("pong.keep", &[set("a", "planned")])];
    for (tool, steps) in [("ping.keep", &steps[..1]), ("ping.change", &steps)] {
        let id = gateway.execute(with(request(tool, steps), "plan", true))["plan"]["id"].take();
        result_of(gateway.execute(with(with(request(tool, steps), "planId", id), "confirm", true)));
    }
    assert_eq!(
        [gateway.step("ping.keep", stored("a")), gateway.step("pong.keep", stored("a"))],
        [json!("first"), Value::Null]
    );
}

#[test]
fn only_a_tool_that_declares_the_store_opens_it_and_only_while_the_operator_lets_it() {
    let scratch = machine();
    let gateway = scratch.serve(&[]);
    gateway.step("ping.keep", set("a", "kept"));
    assert_failure(&gateway.steps("ping.plain", &[must(stored("a"))]), "refused", "keeps-state");
    assert_failure(
        &gateway.steps("ping.keep", &[must(with(stored("a"), "bucket", "pong"))]),
        "tool-failed",
        "NoSuchStore",
    );
    run(&scratch, "allow revoke ping --state");
    run(&scratch, &gateway.remedy("ping.keep", stored("a")));
    assert_eq!(gateway.step("ping.keep", stored("a")), "kept");

    scratch.write("home/state/ping/no-project.json", "{\"a\": ");
    assert_failure(&gateway.steps("ping.keep", &[]), "tool-failed", "it is damaged. Delete it");
}

#[test]
fn the_store_is_limited_across_runs() {
    let scratch = machine().config("[limits]\nmax_state_mib = 1");
    let gateway = scratch.serve(&[]);
    let large = |key| with(set(key, ""), "bytes", 600 << 10);
    gateway.step("ping.keep", large("a"));
    gateway.step("ping.keep", large("a"));
    for (step, words) in [
        (large("b"), "max_state_mib"),
        (json!({"do": "getMany", "key": "a", "times": 1000}), "max_state_mib"),
        (set(&"k".repeat(2000), ""), "A key may have"),
    ] {
        assert_failure(&gateway.steps("ping.keep", &[must(step)]), "limit-exceeded", words);
    }
    assert_eq!(gateway.step("ping.keep", json!({"do": "keys"})), json!(["a"]));
}

#[test]
fn runs_that_overlap_lose_none_of_each_others_writes() {
    let scratch = machine();
    let gateway = scratch.serve(&[]);
    let steps = |key: &str| [set(key, "set"), json!({"do": "increment", "key": "n"}), json!({"do": "spin", "ms": 30})];
    let calls = ["a", "b", "c", "d"].map(|key| gateway.start(request("ping.keep", &steps(key))));
    calls.into_iter().for_each(|call| drop(result_of(call.join().unwrap())));
    assert_eq!(gateway.step("ping.keep", json!({"do": "keys"})), json!(["a", "b", "c", "d", "n"]));
    assert_eq!(gateway.step("ping.keep", stored("n")), "4");
}

#[test]
fn settings_come_from_the_config_with_their_defaults_and_are_checked() {
    let scratch = machine().config("[plugins.ping]\nsettings = { locales = ['fr', 'ja'] }");
    let gateway = scratch.serve(&[]);
    let settings = |tool| gateway.step(tool, json!({"do": "settings"}));
    assert_eq!(settings("ping.plain"), json!({"locales": r#"["fr","ja"]"#, "limit": "10"}));
    assert_eq!(settings("pong.plain"), json!({"limit": "10"}));
    assert_eq!(gateway.step("ping.plain", json!({"do": "setting", "key": "label"})), Value::Null);

    for (values, words) in
        [("locales = ['fr', 'JAP']", "settings.locales[1] must match"), ("limt = 1", "Did you mean limit?")]
    {
        scratch.write("home/config.toml", format!("[plugins.ping.settings]\n{values}"));
        assert_failure(&gateway.steps("ping.plain", &[]), "refused", words);
        assert_mentions(&run(&scratch, "plugin inspect ping"), words);
        assert_eq!(scratch.run(&["allow", "check"]).code, 1);
    }
}

#[test]
fn an_emptied_config_does_not_open_a_closed_store() {
    let scratch = machine().config("[plugins.ping]\nstate = false");
    let gateway = scratch.serve(&[]);
    scratch.write("home/config.toml", "");
    assert_failure(&gateway.steps("ping.keep", &[must(set("a", "b"))]), "refused", "may keep no state");
}
