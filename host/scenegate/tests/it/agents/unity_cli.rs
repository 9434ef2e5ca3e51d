//! The five MCP tools for Unity's own CLI.

use serde_json::{Value, json};

use super::client::{HTTP, Mcp};
use crate::support::*;

fn names(mcp: &mut Mcp) -> Vec<Value> {
    let response = mcp.request("tools/list", json!({}));
    response["result"]["tools"].as_array().unwrap().iter().map(|tool| tool["name"].clone()).collect()
}

#[test]
fn they_are_listed_only_with_a_cli_and_pass_the_gate() {
    let scratch = Scratch::new().opted_in().env("PATH", "");
    let gateway = scratch.serve(&[]);
    let mut mcp = Mcp::connect(HTTP, &scratch, &gateway);
    let without = names(&mut mcp);

    // This program is no Unity CLI, so a call that reaches it fails with its words.
    scratch.write("home/config.toml", format!("[unity_cli]\nbin = {}", json!(env!("CARGO_BIN_EXE_scenegate"))));
    let added = ["unity_status", "unity_list_commands", "unity_command", "unity_eval", "unity_cli"];
    assert_eq!(names(&mut mcp), [without, added.map(Value::from).to_vec()].concat());

    let calls = [
        ("unity.status", json!({})),
        ("unity.listCommands", json!({"query": "scene"})),
        ("unity.command", json!({"name": "save_scene", "args": {"path": "a"}})),
        ("unity.eval", json!({"code": "return 1;"})),
        ("unity.cli", json!({"args": ["editors"]})),
    ];
    for (name, (tool, parameters)) in added.into_iter().zip(calls) {
        let mut arguments = parameters.clone();
        arguments["dryRun"] = json!(true);
        let preview = mcp.call(name, arguments);
        assert_eq!((&preview["tool"], &preview["parameters"]), (&json!(tool), &parameters));
        if preview["risk"] == "project-changing" {
            assert_failure(&mcp.call(name, parameters), "refused", "confirm");
        }
    }
    let reached = mcp.call("unity_cli", json!({"args": ["editors"], "confirm": true}));
    assert_mentions(&reached["details"]["stderr"], "Usage: scenegate");
    assert_mentions(&scratch.read("home/audit.jsonl").lines().last().unwrap(), r#""reason":"confirmed""#);
}
