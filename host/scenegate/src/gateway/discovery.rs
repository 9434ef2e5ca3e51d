//! Tells callers which tools there are, and what the gateway allows.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use scenegate_gate::{Call, Failure, PluginTool, Risk, catalogue, decide, names};
use scenegate_project::OfflineEditor;
use scenegate_sandbox::{Listed, Loaded, Origin, Sources};
use serde_json::{Value, json};

use super::view::View;
use super::{Gateway, foreign};
use crate::fields::{list, merged, text};
use crate::plugins::scripts;
use crate::settings::{PROJECT_PLUGINS, Rules};

/// What decides whether a tool would run now.
#[derive(Clone, Copy)]
struct Reach<'a> {
    rules: &'a Rules,
    has_editor: bool,
    has_files: bool,
}

impl Gateway {
    /// Every tool with its risk now, and every plugin file with its state. Waits for the plugins to load.
    pub async fn tools(&self, project: Option<&Path>) -> Value {
        let (rules, saved_project) = (self.rules(), project.or(self.settings.project.as_deref()));
        let own_plugins = saved_project.map(|folder| rules.project_plugins(folder));
        let plugins = self.sandbox.list(own_plugins.as_ref(), &rules.policy.limits).await;
        let reach = self.reach(&rules, project);

        let mut tools: Vec<Value> = catalogue::tools().iter().map(|tool| reach.describe_catalogued(tool)).collect();
        for Listed { origin, loaded, .. } in &plugins {
            let is_bundled = matches!(origin, Origin::Bundled(_));
            let own_tools = loaded.iter().flat_map(|loaded| &loaded.plugin.tools);
            tools.extend(own_tools.map(|tool| reach.describe_sandboxed(tool, !is_bundled)));
        }
        let is_plugin = |name: &str| plugins.iter().any(|plugin| plugin.name == name);
        let (script_tools, script_plugins) = scripts::describe(&self.settings, saved_project);
        let family = |tool: &Value| names::family(text(tool, "name")).unwrap_or_default();
        let is_reserved = |name: &str| is_plugin(name) || script_tools.iter().any(|tool| family(tool) == name);
        for tool in script_tools.iter().filter(|tool| !is_plugin(&family(tool))) {
            let standing = reach.standing(text(tool, "name"), Risk::ProjectChanging, reach.has_editor);
            tools.push(merged(merged(standing, json!({"thirdParty": true})), tool.clone()));
        }
        for (name, description) in self.bridge.custom_tools(None) {
            let call = View::new(self, &rules, None, None, Box::new(is_reserved)).normalise(&name, &Value::Null).0;
            if call.fault().is_none() {
                let details =
                    json!({"source": "editor", "thirdParty": true, "description": foreign::prose(&description)});
                tools.push(merged(reach.judge(call, reach.has_editor), details));
            }
        }

        let project_files = saved_project.map(|project| Sources::files_in(&project.join(PROJECT_PLUGINS)));
        let is_untrusted = |(name, file): &&(String, PathBuf)| {
            let digest = Origin::File(file.clone()).read(rules.policy.limits.component_bytes());
            !digest.is_ok_and(|(digest, _)| rules.trusts(name, digest))
        };
        let is_loaded = |file: &Path| plugins.iter().any(|plugin| plugin.origin.file() == Some(file));
        let untrusted = project_files.iter().flatten().filter(|(_, file)| !is_loaded(file)).filter(is_untrusted);
        let untrusted = untrusted.map(|(name, file)| describe_untrusted(name, file));
        let plugins: Vec<Value> = plugins.iter().map(describe_listed).chain(untrusted).chain(script_plugins).collect();
        json!({"tools": tools, "plugins": plugins})
    }

    /// Describes bytes that are not installed. Without a `name`, the manifest's holds.
    pub async fn inspect(&self, name: Option<&str>, bytes: &[u8]) -> Result<Value, Failure> {
        let rules = self.rules();
        let loaded = self.sandbox.examine(name, bytes, &rules.policy.limits).await?;
        let reach = self.reach(&rules, None);
        let tools: Vec<Value> = loaded.plugin.tools.iter().map(|tool| reach.describe_sandboxed(tool, true)).collect();
        Ok(json!({"plugin": merged(json!({"name": loaded.plugin.name}), describe_loaded(&loaded)), "tools": tools}))
    }

    /// The bridge's status, and the gateway's own settings.
    pub fn status(&self) -> Value {
        let (rules, config_file) = (self.rules(), &self.settings.config_file);
        let allowlist = &rules.policy.allowlist;
        let faults = rules.fault.iter().cloned().chain(self.audit.fault());
        let own = json!({
            "running": true,
            "version": env!("CARGO_PKG_VERSION"),
            "project": self.settings.project.as_deref().map(Path::to_string_lossy),
            "config": config_file.exists().then(|| config_file.to_string_lossy()),
            "configError": rules.fault,
            "auditError": self.audit.fault(),
            "trustedDigests": Vec::from_iter(rules.config.trusted.iter().map(|entry| entry.sha256)),
            "policyDigest": self.settings.policy_digest(),
            "allowlist": Vec::from_iter(allowlist.entries()),
            "ignoredAllowlist": allowlist.ignored_entries(),
            "unityCli": rules.config.unity_cli.is_available(),
            "limits": rules.policy.limits,
            "approval": rules.config.approval,
            "waitingForApproval": self.approvals.count(),
            "warnings": Vec::from_iter(faults.chain(allowlist.ignored().iter().cloned()).chain(self.case_twins(&rules))),
        });
        merged(own, self.bridge.status())
    }

    /// Allowlist entries that do not hold while an Editor has two custom tools of that name.
    fn case_twins(&self, rules: &Rules) -> Vec<String> {
        let announced = self.bridge.custom_tools(None);
        let has_twins =
            |name: &&String| announced.iter().filter(|(tool, _)| names::fold(tool) == names::fold(name)).count() > 1;
        let entries = rules.policy.allowlist.entries().map(|entry| &entry.tool).filter(has_twins);
        let why = "an Editor has custom tools of that name that differ only by case";
        entries.map(|name| format!("The allowlist entry {} is ignored: {why}.", names::quote(name))).collect()
    }

    fn reach<'a>(&self, rules: &'a Rules, project: Option<&Path>) -> Reach<'a> {
        // A stock add-on that has not been asked for its folder may be the project's.
        let fits = |folder: &str| folder.is_empty() || project.is_none_or(|project| project == Path::new(folder));
        let has_editor =
            list(&self.bridge.status(), "sessions").iter().any(|session| fits(text(session, "projectPath")));
        Reach { rules, has_editor, has_files: project.or(self.settings.project.as_deref()).is_some() }
    }
}

impl Reach<'_> {
    fn describe_catalogued(self, tool: &catalogue::Tool) -> Value {
        let details = json!({
            "source": "catalogue",
            "description": tool.description,
            "inputSchema": tool.signature.to_schema(),
            "example": tool.example,
            "worksOffline": OfflineEditor::answers(&tool.name),
        });
        // A batch takes the risk of its commands, and can hold reads alone.
        let least_risk = if tool.name == catalogue::BATCH { Risk::ReadOnly } else { tool.risk };
        let standing = self.standing(&tool.name, least_risk, self.answers(&tool.name));
        merged(merged(standing, json!({"risk": tool.risk})), details)
    }

    fn describe_sandboxed(self, tool: &Arc<PluginTool>, is_third_party: bool) -> Value {
        let declared = &tool.declared;
        let details = json!({
            "source": "plugin",
            "thirdParty": is_third_party,
            "description": foreign::prose(&declared.description),
            "inputSchema": foreign::schema(&tool.schema),
            "example": foreign::example(&tool.schema),
            "worksOffline": declared.editor_tools.iter().all(|name| is_answered_offline(name)),
            "declaredAccess": declared.access,
            "editorTools": declared.editor_tools,
            "readsProjectFiles": declared.reads_project_files,
            "sha256": tool.digest,
        });
        let has_files = !declared.reads_project_files || self.has_editor || self.has_files;
        let is_answerable = has_files && declared.editor_tools.iter().all(|name| self.answers(name));
        merged(self.judge(Call::to_plugin(tool, &Value::Null), is_answerable), details)
    }

    fn judge(self, call: Call, is_answerable: bool) -> Value {
        let decision = decide(&self.rules.policy, call, false);
        let standing = self.standing(decision.call().tool(), decision.verdict().risk, is_answerable);
        merged(standing, json!({"why": decision.explanation()}))
    }

    /// Whether a call with the right arguments, confirmed if need be, would run now.
    fn standing(self, name: &str, risk: Risk, is_answerable: bool) -> Value {
        let is_change = risk == Risk::ProjectChanging;
        let obstacle = if is_change && !self.rules.policy.allow_changes {
            Some("operator-opt-in-missing")
        } else {
            (!is_answerable).then_some(if catalogue::is_cli_tool(name) {
                "needs-unity-cli"
            } else {
                "needs-live-editor"
            })
        };
        let standing =
            json!({"name": name, "risk": risk, "requiresConfirmation": is_change, "wouldRun": obstacle.is_none()});
        merged(standing, obstacle.map_or(Value::Null, |obstacle| json!({"obstacle": obstacle})))
    }

    fn answers(self, tool: &str) -> bool {
        if catalogue::is_cli_tool(tool) {
            return self.rules.config.unity_cli.is_available();
        }
        self.has_editor || (self.has_files && is_answered_offline(tool))
    }
}

fn is_answered_offline(name: &str) -> bool {
    catalogue::find(name).is_some_and(|tool| OfflineEditor::answers(&tool.name))
}

fn describe_loaded(Loaded { plugin, .. }: &Loaded) -> Value {
    json!({
        "state": "loaded",
        "version": foreign::prose(&plugin.version),
        "description": foreign::prose(&plugin.description),
        "sha256": plugin.digest,
        "warnings": plugin.warnings,
    })
}

fn describe_listed(listed: &Listed) -> Value {
    let state = match &listed.loaded {
        Ok(loaded) => describe_loaded(loaded),
        Err(failure) => json!({"state": "refused", "error": failure.message}),
    };
    merged(json!({"name": listed.name, "origin": listed.origin.to_string()}), state)
}

fn describe_untrusted(name: &str, file: &Path) -> Value {
    let error =
        "A project's own plugin is not loaded until the operator has checked it and run `scenegate plugin trust`.";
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
