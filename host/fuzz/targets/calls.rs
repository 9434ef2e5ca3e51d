//! Normalises and classifies a call: a tool's name on the first line, and its JSON arguments after it.

#![no_main]

use std::path::PathBuf;

use scenegate_gate::{
    Allowlist, AllowlistEntry, Allowed, Call, Policy, Risk, Surroundings, catalogue, decide, pipeline, stock,
};
use serde_json::{Value, json};

const ALLOWED: [&str; 2] = ["mygame.getScore", "pipeline.get_info"];

struct World(Vec<String>);

impl Surroundings for World {
    fn is_plugin(&self, plugin: &str) -> bool {
        plugin == "lint"
    }

    fn custom_tools(&self) -> &[String] {
        &self.0
    }

    fn resolve_links(&self, _: &str, _: bool) -> Result<Option<PathBuf>, String> {
        Ok(None)
    }
}

/// Judged from what would be sent, as an Editor would read it.
fn only_reads(tool: &str, parameters: &Value) -> bool {
    match tool {
        "batch.execute" => {
            let commands = parameters["commands"].as_array().unwrap();
            commands.iter().all(|command| only_reads(command["tool"].as_str().unwrap(), &command["params"]))
        }
        "unity.command" => parameters["name"] == "get_info",
        "mygame.getScore" => true,
        _ => catalogue::tools().iter().any(|known| known.name == tool && known.risk == Risk::ReadOnly),
    }
}

libfuzzer_sys::fuzz_target!(|input: &str| {
    let (name, text) = input.split_once('\n').unwrap_or((input, "{}"));
    let arguments = serde_json::from_str(text).unwrap_or_else(|_| json!(text));
    let allowlist = Allowlist::new(ALLOWED.map(AllowlistEntry::named));
    let policy = Policy { allow_changes: true, allowlist, ..Policy::default() };
    let world = World(["mygame.getScore", "twin.a", "twin.A"].map(String::from).into());
    let allow = |name: &str, arguments: &Value, confirmed: bool| {
        let decision = decide(&policy, Call::to_editor(name, arguments, &policy, &world), confirmed);
        decision.allow().and_then(Allowed::into_editor_call).ok()
    };

    let unconfirmed = allow(name, &arguments, false);
    let Some(call) = allow(name, &arguments, true) else { return assert!(unconfirmed.is_none()) };
    let (tool, sent) = (call.command().tool, json!(call.command().parameters));
    assert_eq!(unconfirmed.is_none(), call.is_change());
    assert!(call.is_change() || only_reads(tool, &sent));

    let again = allow(tool, &sent, true).expect("a normal form is accepted");
    assert_eq!((again.command().tool, json!(again.command().parameters)), (tool, sent));
    assert_eq!(again.is_change(), call.is_change());

    let _ = stock::check(&call);
    if catalogue::is_cli_tool(tool) && tool != pipeline::CLI {
        let line = pipeline::arguments(tool, call.command().parameters).unwrap();
        let targets = ["--project-path", "--runtime", "--runtime-path", "--port", "--pid", "--instance", "--"];
        assert!(!line.iter().any(|word| targets.contains(&word.split('=').next().unwrap())));
    }
});
