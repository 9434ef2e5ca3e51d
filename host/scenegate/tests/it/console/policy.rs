//! What the console changes in the config.

use serde_json::{Value, json};

use super::*;
use crate::agents::client::{Mcp, WAYS};
use crate::support::component::Component;

fn shown_tool(page: &Page<'_>, name: &str) -> Value {
    page.get("plugins")["tools"].as_array().unwrap().iter().find(|tool| tool["name"] == name).unwrap().clone()
}

#[test]
fn allowing_pins_the_bytes_that_were_shown_and_revoking_applies_at_once() {
    let scratch = Scratch::new().config("# mine\n");
    scratch.write("home/plugins/score.wasm", Component::new("score", "1").build());
    let gateway = scratch.serve(&[]);
    let page = Page::open(&scratch, &gateway);
    let choice = || json!({"tool": "score.get", "sha256": shown_tool(&page, "score.get")["sha256"]});
    let stale = choice();
    scratch.write("home/plugins/score.wasm", Component::new("score", "22").build());
    assert_mentions(&page.post("allow", &stale).text, "has changed since");
    assert_failure(&gateway.call("score.get", json!({})), "refused", "");

    assert_eq!(page.post("allow", &choice()).status, 200);
    assert_eq!(result_of(gateway.call("score.get", json!({}))), 22);
    assert_eq!(page.get("plugins")["allowlist"][0]["sha256"], choice()["sha256"]);
    assert_eq!(page.post("revoke", &json!({"tool": "score.get"})).status, 200);
    assert_failure(&gateway.call("score.get", json!({})), "refused", "");
    assert_mentions(&scratch.read("home/config.toml"), "# mine");
}

#[test]
fn what_cannot_be_allowed_or_revoked_says_why() {
    let scratch = Scratch::with_probe();
    let gateway = scratch.serve(&[]);
    let page = Page::open(&scratch, &gateway);
    for tool in
        [shown_tool(&page, "probe.change"), shown_tool(&page, "probe.listImports"), json!({"name": "scene.save"})]
    {
        assert_ne!(tool["canBeAllowed"], true);
        assert_mentions(
            &page.post("allow", &json!({"tool": tool["name"], "sha256": tool["sha256"]})).text,
            "cannot be allowed",
        );
    }
    assert_mentions(&page.post("revoke", &json!({"tool": "probe.echo"})).text, "READONLY_CUSTOM_TOOLS");
}

#[test]
fn a_limit_applies_live_and_null_resets_it() {
    let scratch = Scratch::new();
    let gateway = scratch.serve(&[]);
    let _silent_editor = gateway.register("Game");
    let page = Page::open(&scratch, &gateway);
    let mut clients = WAYS.map(|way| Mcp::connect(way, &scratch, &gateway));
    let mut are_cut = || clients.each_mut().map(|mcp| mcp.call("unity_tools", json!({}))["truncated"].is_object());
    let overridden =
        |limits: Value| limits.as_array().unwrap().iter().filter(|limit| !limit["value"].is_null()).count();

    assert_eq!(overridden(page.post("limits", &json!({"output_max_bytes": 2_000, "command_timeout_ms": 1})).json()), 2);
    assert_eq!(are_cut(), [true; 4]);
    assert_failure(&gateway.call("scene.list", json!({})), "timeout", "1ms");
    assert_eq!(overridden(page.post("limits", &json!({"output_max_bytes": null})).json()), 1);
    assert_eq!(are_cut(), [false; 4]);
}

#[test]
fn one_invalid_value_or_foreign_key_saves_nothing() {
    let scratch = Scratch::new();
    let gateway = scratch.serve(&[]);
    let page = Page::open(&scratch, &gateway);
    let invalid =
        [json!(0), json!(-1), json!(1.5), json!("5"), json!(1u64 << 32)].map(|value| ("job_timeout_ms", value));
    let foreign = ["memory_mib", "allow_changes", "approval", OPT_IN].map(|key| (key, json!(1)));
    for (key, value) in invalid.into_iter().chain(foreign).chain([("output_max_bytes", json!(999))]) {
        let response = page.post("limits", &json!({"command_timeout_ms": 5, key: value}));
        assert!(response.status == 400 && response.text.contains(key), "{}", response.text);
    }
    assert!(!scratch.path("home/config.toml").exists());
}
