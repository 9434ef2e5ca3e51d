//! Tells callers which tools there are, and what the gateway allows.

use std::path::Path;
use std::sync::Arc;

use scenegate_gate::{Call, PluginTool, catalogue, decide, names};
use scenegate_sandbox::{Listed, Sources};
use serde_json::{Value, json};

use super::Gateway;
use super::view::View;

impl Gateway {
    /// Every tool with its risk now, and every plugin file with its state. Waits for the plugins to load.
    pub async fn tools(&self, project: Option<&Path>) -> Value {
        let plugins = self.sandbox.list().await;
        let mut tools: Vec<Value> = catalogue::tools().iter().map(describe_catalogued).collect();
        for loaded in plugins.iter().filter_map(|plugin| plugin.loaded.as_ref().ok()) {
            tools.extend(loaded.plugin.tools.iter().map(|tool| self.describe_sandboxed(tool)));
        }
        let reserved = self.sandbox.reserved();
        for (name, description) in self.bridge.custom_tools(None) {
            if !names::family(&name).is_some_and(|family| reserved.contains_key(&family)) {
                let call = View::new(self, None, None).normalise(&name, &Value::Null).0;
                tools.push(self.classified(call, json!({"source": "editor", "description": description})));
            }
        }

        let mut plugins: Vec<Value> = plugins.iter().map(describe_plugin).collect();
        if let Some(project) = project.or(self.settings.project.as_deref()) {
            plugins.extend(Sources::files_in(&project.join(".scenegate/plugins")).iter().map(|(name, file)| {
                let error = "A project's own plugin is not loaded. Once you have checked it, copy it to the plugins \
                             folder in SCENEGATE_HOME.";
                json!({"name": name, "origin": file.to_string_lossy(), "state": "untrusted", "error": error})
            }));
        }
        json!({"tools": tools, "plugins": plugins, "warnings": self.settings.policy.allowlist.ignored()})
    }

    /// The bridge's status, and the gateway's own settings.
    pub fn status(&self) -> Value {
        let own = json!({
            "running": true,
            "version": env!("CARGO_PKG_VERSION"),
            "project": self.settings.project.as_deref().map(Path::to_string_lossy),
            "config": self.settings.config_file.as_deref().map(Path::to_string_lossy),
            "warnings": self.settings.policy.allowlist.ignored(),
        });
        merged(own, self.bridge.status())
    }

    fn describe_sandboxed(&self, tool: &Arc<PluginTool>) -> Value {
        let declared = &tool.declared;
        let details = json!({
            "source": "plugin",
            "description": declared.description,
            "inputSchema": tool.schema,
            "declaredAccess": declared.access,
            "editorTools": declared.editor_tools,
            "readsProjectFiles": declared.reads_project_files,
            "sha256": tool.digest,
        });
        self.classified(Call::to_plugin(tool, &Value::Null), details)
    }

    fn classified(&self, call: Call, details: Value) -> Value {
        let decision = decide(&self.settings.policy, call, false);
        merged(json!({"name": decision.call().tool(), "risk": decision.verdict().risk}), details)
    }
}

fn describe_catalogued(tool: &catalogue::Tool) -> Value {
    json!({
        "name": tool.name,
        "risk": tool.risk,
        "source": "catalogue",
        "description": tool.description,
        "inputSchema": tool.signature.to_schema(),
        "example": tool.example,
    })
}

fn describe_plugin(listed: &Listed) -> Value {
    let state = match &listed.loaded {
        Ok(loaded) => json!({
            "state": "loaded",
            "version": loaded.plugin.version,
            "description": loaded.plugin.description,
            "sha256": loaded.plugin.digest,
            "warnings": loaded.plugin.warnings,
        }),
        Err(failure) => json!({"state": "refused", "error": failure.message}),
    };
    merged(json!({"name": listed.name, "origin": listed.origin.to_string()}), state)
}

fn merged(mut object: Value, more: Value) -> Value {
    if let (Value::Object(fields), Value::Object(more)) = (&mut object, more) {
        fields.extend(more);
    }
    object
}
