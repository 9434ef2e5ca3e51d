//! Tells callers which tools there are, and what the gateway allows.

use std::path::Path;
use std::sync::Arc;

use scenegate_gate::{Call, PluginTool, Risk, catalogue, decide, names};
use scenegate_project::OfflineEditor;
use scenegate_sandbox::{Listed, Origin, Sources};
use serde_json::{Value, json};

use super::view::View;
use super::{Gateway, foreign};
use crate::fields::{list, merged, text};

/// Who could answer a call now.
#[derive(Clone, Copy)]
struct Reach {
    has_editor: bool,
    has_files: bool,
}

impl Gateway {
    /// Every tool with its risk now, and every plugin file with its state. Waits for the plugins to load.
    pub async fn tools(&self, project: Option<&Path>) -> Value {
        let plugins = self.sandbox.list().await;
        let saved_project = project.or(self.settings.project.as_deref());
        let reach = Reach { has_editor: self.has_editor(project), has_files: saved_project.is_some() };

        let mut tools: Vec<Value> =
            catalogue::tools().iter().map(|tool| self.describe_catalogued(tool, reach)).collect();
        for Listed { origin, loaded, .. } in &plugins {
            let own_tools = loaded.iter().flat_map(|loaded| &loaded.plugin.tools);
            tools.extend(own_tools.map(|tool| self.describe_sandboxed(tool, origin, reach)));
        }
        let reserved = self.sandbox.reserved();
        for (name, description) in self.bridge.custom_tools(None) {
            let call = View::new(self, None, None).normalise(&name, &Value::Null).0;
            if call.fault().is_none() && !names::family(&name).is_some_and(|family| reserved.contains_key(&family)) {
                let details =
                    json!({"source": "editor", "thirdParty": true, "description": foreign::prose(&description)});
                tools.push(merged(self.standing(&name, self.risk(call), reach.has_editor), details));
            }
        }

        let untrusted = saved_project.map(|project| Sources::files_in(&project.join(".scenegate/plugins")));
        let untrusted = untrusted.iter().flatten().map(|(name, file)| describe_untrusted(name, file));
        let plugins: Vec<Value> = plugins.iter().map(describe_plugin).chain(untrusted).collect();
        json!({"tools": tools, "plugins": plugins})
    }

    /// The bridge's status, and the gateway's own settings.
    pub fn status(&self) -> Value {
        let allowlist = &self.settings.policy.allowlist;
        let entries = allowlist.entries().map(|entry| json!({"tool": entry.tool, "sha256": entry.sha256}));
        let own = json!({
            "running": true,
            "version": env!("CARGO_PKG_VERSION"),
            "project": self.settings.project.as_deref().map(Path::to_string_lossy),
            "config": self.settings.config_file.as_deref().map(Path::to_string_lossy),
            "policyDigest": self.settings.policy_digest(),
            "allowlist": Value::from_iter(entries),
            "warnings": allowlist.ignored(),
        });
        merged(own, self.bridge.status())
    }

    /// A stock add-on that has not been asked for its folder may be the project's.
    fn has_editor(&self, project: Option<&Path>) -> bool {
        let fits = |folder: &str| folder.is_empty() || project.is_none_or(|project| project == Path::new(folder));
        list(&self.bridge.status(), "sessions").iter().any(|session| fits(text(session, "projectPath")))
    }

    fn describe_catalogued(&self, tool: &catalogue::Tool, reach: Reach) -> Value {
        let details = json!({
            "source": "catalogue",
            "description": tool.description,
            "inputSchema": tool.signature.to_schema(),
            "example": tool.example,
            "worksOffline": OfflineEditor::answers(&tool.name),
        });
        // A batch takes the risk of its commands, and can hold reads alone.
        let least_risk = if tool.name == catalogue::BATCH { Risk::ReadOnly } else { tool.risk };
        let standing = self.standing(&tool.name, least_risk, reach.answers(&tool.name));
        merged(merged(standing, json!({"risk": tool.risk})), details)
    }

    fn describe_sandboxed(&self, tool: &Arc<PluginTool>, origin: &Origin, reach: Reach) -> Value {
        let declared = &tool.declared;
        let details = json!({
            "source": "plugin",
            "thirdParty": matches!(origin, Origin::File(_)),
            "description": foreign::prose(&declared.description),
            "inputSchema": foreign::schema(&tool.schema),
            "example": foreign::example(&tool.schema),
            "worksOffline": declared.editor_tools.iter().all(|name| is_answered_offline(name)),
            "declaredAccess": declared.access,
            "editorTools": declared.editor_tools,
            "readsProjectFiles": declared.reads_project_files,
            "sha256": tool.digest,
        });
        let has_files = !declared.reads_project_files || reach.has_editor || reach.has_files;
        let is_answerable = has_files && declared.editor_tools.iter().all(|name| reach.answers(name));
        merged(self.standing(tool.name(), self.risk(Call::to_plugin(tool, &Value::Null)), is_answerable), details)
    }

    fn risk(&self, call: Call) -> Risk {
        decide(&self.settings.policy, call, false).verdict().risk
    }

    /// Whether a call with the right arguments, confirmed if need be, would run now.
    fn standing(&self, name: &str, risk: Risk, is_answerable: bool) -> Value {
        let is_change = risk == Risk::ProjectChanging;
        let obstacle = if is_change && !self.settings.policy.allow_changes {
            Some("operator-opt-in-missing")
        } else {
            (!is_answerable).then_some("needs-live-editor")
        };
        let standing =
            json!({"name": name, "risk": risk, "requiresConfirmation": is_change, "wouldRun": obstacle.is_none()});
        merged(standing, obstacle.map_or(Value::Null, |obstacle| json!({"obstacle": obstacle})))
    }
}

impl Reach {
    fn answers(self, tool: &str) -> bool {
        self.has_editor || (self.has_files && is_answered_offline(tool))
    }
}

fn is_answered_offline(name: &str) -> bool {
    catalogue::find(name).is_some_and(|tool| OfflineEditor::answers(&tool.name))
}

fn describe_plugin(listed: &Listed) -> Value {
    let state = match &listed.loaded {
        Ok(loaded) => json!({
            "state": "loaded",
            "version": foreign::prose(&loaded.plugin.version),
            "description": foreign::prose(&loaded.plugin.description),
            "sha256": loaded.plugin.digest,
            "warnings": loaded.plugin.warnings,
        }),
        Err(failure) => json!({"state": "refused", "error": failure.message}),
    };
    merged(json!({"name": listed.name, "origin": listed.origin.to_string()}), state)
}

fn describe_untrusted(name: &str, file: &Path) -> Value {
    let error = "A project's own plugin is not loaded. Once you have checked it, copy it to the plugins folder in \
                 SCENEGATE_HOME.";
    json!({"name": name, "origin": file.to_string_lossy(), "state": "untrusted", "error": error})
}

/// Keeps the tool of that name, or else those whose name or description holds every word.
pub fn narrow(tools: &mut Vec<Value>, query: &str) {
    let query = names::fold(catalogue::find(query).map_or(query, |tool| &tool.name));
    let is_named = |tool: &Value| names::fold(text(tool, "name")) == query;
    let has_words = |tool: &Value| {
        let words = names::fold(&format!("{} {}", text(tool, "name"), text(tool, "description")));
        query.split_whitespace().all(|word| words.contains(word))
    };
    if tools.iter().any(is_named) { tools.retain(is_named) } else { tools.retain(has_words) }
}
