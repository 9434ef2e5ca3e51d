//! Settings, state and requests in a test case, and under wasmtime.

use super::*;

const PING: &str = "home/plugins/ping.wasm";

fn test(scratch: &Scratch, case: &Value) -> String {
    scratch.write("case.json", case.to_string());
    scratch.run(&["plugin", "test", PING, "case.json"]).stdout
}

#[test]
fn a_case_sees_the_store_as_the_run_would_leave_it() {
    let scratch = machine();
    let case = with(request("ping.change", &[set("a", "{\"n\": 2}")]), "state", json!({"a": {"json": 1}, "b": "text"}));
    let case = with(case, "result", json!([{"ok": null}]));
    let (old, new) = (json!({"a": "1", "b": "text"}), json!({"a": {"json": {"n": 2}}, "b": "text"}));
    assert_mentions(&test(&scratch, &with(case.clone(), "stateAfter", new)), "1 passed");
    let case = with(case, "stateAfter", old);
    assert_mentions(&test(&scratch, &case), r#"stateAfter.a.json: expected 1, got {"n":2}"#);
    assert_mentions(&test(&scratch, &with(case, "plan", true)), "1 passed");
}

#[test]
fn a_case_can_require_a_header() {
    let url = "http://127.0.0.1:9/";
    let exchange = json!({"method": "GET", "url": url, "headers": {"X-Tag": "1"}, "response": {"status": 304}});
    let case = with(with(request("ping.fetch", &[get(url)]), "requests", json!([exchange])), "result", json!([]));
    assert_mentions(&test(&machine(), &case), r#"Request 1: headers.x-tag: expected "1", got nothing"#);
}

#[test]
fn a_run_whose_request_was_denied_is_not_recorded() {
    let (scratch, server) = (machine(), Server::start());
    let parameters = json!({"steps": [get(&server.url("/"))]}).to_string();
    assert_mentions(
        &scratch.run(&["call", "ping.fetch", &parameters, "--record", "case.json"]).stderr,
        "got no response",
    );
    assert!(!scratch.path("case.json").exists());
}

#[test]
fn the_line_for_wasmtime_has_the_settings_and_what_the_plugin_imports() {
    let scratch = machine();
    let case =
        with(with(request("ping.plain", &[]), "settings", json!({"locales": ["fr", "ja"]})), "result", json!([]));
    scratch.write("case.json", case.to_string());
    let line = run(&scratch, &format!("plugin standalone {PING} -o alone.wasm --recording case.json"));
    assert_mentions(&line, r#"run -S keyvalue -S http --env 'SCENEGATE_SETTINGS={"locales":["fr","ja"],"limit":10}' "#);
}
