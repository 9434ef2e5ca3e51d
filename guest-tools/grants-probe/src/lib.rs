//! A test plugin that tries each guard and limit of the interface 1.1.0. It uses no SDK, which might stop it first.
//!
//! Every tool takes `{"steps": […]}`, and returns how each step ended. The tools differ only in what they declare.

#![cfg(target_family = "wasm")]

mod request;
mod steps;

#[expect(unsafe_code, reason = "the generated bindings call across the component's boundary")]
mod bindings {
    wit_bindgen::generate!({
        path: "../../wit/1.1.0",
        inline: "package scenegate:probe; world probe {
            include scenegate:plugin/plugin@1.1.0;
            import wasi:keyvalue/atomics@0.2.0-draft;
            import wasi:keyvalue/batch@0.2.0-draft;
        }",
        world: "scenegate:probe/probe",
        generate_all,
    });

    use super::Probe;
    export!(Probe);
}

use bindings::exports::scenegate::plugin::tools::{Access, Guest, Manifest, Secret, Tool};
use serde_json::{Value, json};

/// Its own name, and that of the plugin which it calls. A test swaps the two in the file, to get that other plugin.
static NAMES: &str = "ping calls pong";
const LOOPBACK: &str = "127.0.0.1";

struct Probe;

impl Guest for Probe {
    fn describe() -> Manifest {
        let (name, other) = std::hint::black_box(NAMES).split_once(" calls ").unwrap_or_default();
        let plain = |verb: &str| Tool {
            name: format!("{name}.{verb}"),
            description: "Takes the steps.".into(),
            access: Access::ReadOnly,
            input_schema: json!({"type": "object", "properties": {"steps": {"type": "array"}}}).to_string(),
            result_schema: Some(json!({"type": "array"}).to_string()),
            editor_tools: Vec::new(),
            plugin_tools: Vec::new(),
            reads_project_files: false,
            keeps_state: false,
            hosts: Vec::new(),
            secrets: Vec::new(),
        };
        let fetching = |verb| Tool { hosts: vec![LOOPBACK.into()], ..plain(verb) };
        let (header, prefix) = ("Authorization".into(), "Bearer ".into());
        let secret = Secret { name: "API_KEY".into(), host: LOOPBACK.into(), header, prefix };
        let others = ["plain", "fetch", "keep", "relay", "change", "absent"].map(|verb| format!("{other}.{verb}"));
        let tools = vec![
            plain("plain"),
            fetching("fetch"),
            Tool { hosts: vec![LOOPBACK.into(), "localhost".into()], secrets: vec![secret], ..plain("sign") },
            Tool { keeps_state: true, ..plain("keep") },
            Tool { plugin_tools: others.into(), editor_tools: vec!["scene.list".into()], ..plain("relay") },
            Tool {
                access: Access::ProjectChanging,
                editor_tools: vec!["gameobject.create".into()],
                plugin_tools: vec![format!("{other}.fetch"), format!("{other}.keep")],
                keeps_state: true,
                ..fetching("change")
            },
        ];
        let settings = json!({"type": "object", "properties": {
            "locales": {"type": "array", "items": {"type": "string", "pattern": "^[a-z]{2}$"}},
            "limit": {"type": "integer", "minimum": 1, "default": 10},
            "label": {"type": "string"},
            "steps": {"type": "array", "description": "For a call that gives none, as a check's does."},
        }});
        let description = "Tries each guard of the interface 1.1.0".into();
        Manifest {
            name: name.into(),
            version: "1.0.0".into(),
            description,
            settings_schema: Some(settings.to_string()),
            tools,
        }
    }

    fn run(_tool: String, arguments: String) -> Result<String, String> {
        let arguments: Value = serde_json::from_str(&arguments).map_err(|error| error.to_string())?;
        let from_settings = || serde_json::from_str(&bindings::wasi::config::store::get("steps").ok()??).ok();
        let steps: Option<Value> = arguments.get("steps").cloned().or_else(from_settings);
        let steps = steps.as_ref().and_then(Value::as_array).into_iter().flatten();
        Ok(steps.map(steps::take).collect::<Result<Value, String>>()?.to_string())
    }
}
