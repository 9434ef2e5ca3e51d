//! A tool that calls another plugin's tool.

use super::*;

#[test]
fn only_a_listed_read_only_and_allowlisted_tool_can_be_called() {
    let scratch = machine().env("OPENCLAW_UNITY_READONLY_CUSTOM_TOOLS", "ping.relay ping.plain pong.sign");
    let gateway = scratch.serve(&[]);
    let confirmed = with(request("ping.change", &[call("pong.keep", &[])]), "confirm", true);
    assert_failure(&gateway.execute(confirmed), "refused", "scenegate allow add pong.keep");
    run(&scratch, &gateway.remedy("ping.relay", call("pong.plain", &[])));
    assert_eq!(
        gateway.step("ping.relay", call("PONG.plain", &[json!({"do": "setting", "key": "limit"})])),
        json!([{"ok": "10"}])
    );
    let lines = scratch.read("home/audit.jsonl");
    let line: Value = serde_json::from_str(lines.lines().rev().nth(1).unwrap()).unwrap();
    assert_eq!(
        [&line["tool"], &line["parentTool"], &line["sha256"]],
        [&json!("pong.plain"), &json!("ping.relay"), &json!(digest("pong"))]
    );

    let wrong_arguments = with(call("pong.plain", &[]), "params", json!({"stepz": []}));
    for (tool, step, code, words) in [
        ("ping.relay", call("pong.sign", &[]), "tool-failed", "is a plugin's tool"),
        ("ping.plain", call("pong.plain", &[]), "tool-failed", "is a plugin's tool"),
        ("ping.relay", call("pong.change", &[]), "refused", "declares project-changing"),
        ("ping.relay", call("pong.absent", &[]), "tool-failed", "has no tool"),
        ("ping.relay", wrong_arguments, "tool-failed", "Did you mean"),
    ] {
        assert_failure(&gateway.steps(tool, &[step]), code, words);
    }
    fs::remove_file(scratch.path("home/plugins/pong.wasm")).unwrap();
    assert_failure(&gateway.steps("ping.relay", &[call("pong.plain", &[])]), "refused", "scenegate plugin add");
}

#[test]
fn the_other_tool_has_its_own_grants_and_store_and_the_same_editor() {
    let server = Server::start();
    let scratch = machine().config(&granted("ping", &server));
    let gateway = scratch.serve(&[]);
    let editor = gateway.stand_in(&scratch.project("Game"));
    let confirmed = |steps: &[Value]| gateway.execute(with(request("ping.change", steps), "confirm", true));
    assert_failure(&confirmed(&[call("pong.fetch", &[must(get(&server.url("/")))])]), "refused", "allow grant pong");
    result_of(confirmed(&[call("pong.keep", &[set("a", "pong's")])]));
    assert_eq!(
        [gateway.step("ping.keep", stored("a")), gateway.step("pong.keep", stored("a"))],
        [Value::Null, json!("pong's")]
    );

    let editor_call = |tool| json!({"do": "call", "tool": tool, "params": {}, "must": true});
    assert_failure(
        &confirmed(&[call("pong.keep", &[editor_call("gameobject.create")])]),
        "tool-failed",
        "editor-tools",
    );
    // The store is the project's, which the stock add-on must be asked for.
    assert_eq!(editor.take_tools(), ["session.getInfo"]);
    gateway.step("ping.relay", call("pong.relay", &[editor_call("scene.list")]));
    assert_eq!(editor.take_tools(), ["scene.list"]);
}

#[test]
fn calls_go_three_deep() {
    let scratch = machine();
    let gateway = scratch.serve(&[]);
    let chain = |last: &[Value]| [call("pong.relay", &[call("ping.relay", &[call("pong.relay", last)])])];
    result_of(gateway.steps("ping.relay", &chain(&[])));
    assert_failure(
        &gateway.steps("ping.relay", &chain(&[call("ping.plain", &[])])),
        "limit-exceeded",
        "at most 3 deep",
    );
}

#[test]
fn every_tool_of_a_run_draws_on_the_first_ones_limits() {
    let server = Server::start();
    let scratch = machine();
    let gateway = scratch.serve(&[]);
    let hold = must(json!({"do": "hold", "bytes": 20 << 20}));
    for (limit, steps) in [
        ("max_editor_calls_per_run = 3", vec![call("pong.relay", &[call("ping.plain", &[])]); 2]),
        ("max_requests_per_run = 1", vec![call("pong.fetch", &[must(get(&server.url("/")))]); 2]),
        ("guest_timeout_ms = 500", vec![call("pong.plain", &[json!({"do": "spin", "ms": 200})]); 3]),
        ("memory_mib = 32", vec![hold.clone(), call("pong.plain", std::slice::from_ref(&hold))]),
    ] {
        scratch.write("home/config.toml", format!("[limits]\n{limit}\n{}", granted("pong", &server)));
        assert_failure(&gateway.steps("ping.relay", &steps), "limit-exceeded", limit.split(' ').next().unwrap());
    }
    result_of(gateway.steps("ping.relay", &vec![call("pong.plain", &[hold]); 3]));
}
