//! A plugin that was built once, against WIT 1.0.0, must run for ever. It is the Rust template; never rebuild it.

use scenegate_gate::Digest;
use serde_json::json;

use crate::support::{Scratch, repository, result_of};

const FROZEN: &[u8] = include_bytes!("frozen-1.0.0.wasm");

#[test]
fn a_plugin_built_against_wit_1_0_0_still_describes_itself_and_calls_the_editor() {
    assert_eq!(Digest::of(FROZEN).to_string(), "a22e71dab08178d44d9ae58e465076b2e759e4e6724a2716454a95df5b89ec5f");
    let scratch = Scratch::new().env("OPENCLAW_UNITY_READONLY_CUSTOM_TOOLS", "frozen.tagged");
    scratch.write("home/plugins/frozen.wasm", FROZEN);
    let demo = repository().join("examples/demo-project");
    let reply =
        scratch.run(&["call", "frozen.tagged", r#"{"tag": "Enemy"}"#, "--json", "--project", demo.to_str().unwrap()]);
    assert_eq!(result_of(reply.json()), json!({"count": 2, "names": ["Grunt", "Boss"]}));

    let without_editor = scratch.run(&["call", "frozen.tagged"]);
    without_editor.assert_stopped(4, "No Editor is connected");
}
