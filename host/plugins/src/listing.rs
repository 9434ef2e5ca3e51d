//! What is said of tools and plugins: the body of `GET /v1/tools`, and the reports of `plugin inspect`.

use scenegate_gate::{
    AllowlistEntry, Asks, Digest, Effect, Object, Obstacle, Plugin, PluginTool, ProfileSummary, Reach, Risk, Ruling,
    Signer, ToolAsks, catalogue, names,
};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::found::{Found, Kind, Scope};
use crate::needs::{Given, Needs};
use crate::third_party_text;

#[derive(Clone, Default, Deserialize, Serialize)]
pub struct Listing {
    pub tools: Vec<ToolEntry>,
    pub plugins: Vec<PluginEntry>,
    /// Those that bind the caller.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub profiles: Vec<ProfileSummary>,
    /// The allowlist entries that the project's studio file adds.
    #[serde(default, rename = "studioAllowlist", skip_serializing_if = "Vec::is_empty")]
    pub studio_allowlist: Vec<AllowlistEntry>,
}

#[derive(Clone, Copy, Deserialize, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum ToolSource {
    Catalogue,
    Plugin,
    Script,
    /// An Editor's custom tool.
    Editor,
}

#[derive(Clone, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ToolEntry {
    pub name: String,
    /// Under the rules in force.
    pub risk: Risk,
    pub requires_confirmation: bool,
    /// Whether a call with the right arguments, confirmed if need be, would run now.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub would_run: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub obstacle: Option<Obstacle>,
    /// What the caller's profiles say to the tool. A call's own arguments can make them stricter.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ruling: Option<Ruling>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub effects: Option<Vec<Effect>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reach: Option<Reach>,
    /// Why it has its risk.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub why: Option<String>,
    pub source: ToolSource,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub third_party: Option<bool>,
    pub description: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub input_schema: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub output_schema: Option<Value>,
    /// The parameters of a script plugin's command that are typed without their names.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub positional: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub example: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub works_offline: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub declared_access: Option<Risk>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub editor_tools: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reads_project_files: Option<bool>,
    #[serde(flatten)]
    pub needs: Needs,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sha256: Option<Digest>,
    /// Of a bundled plugin: the other builds whose pins hold.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub earlier_builds: Vec<Digest>,
    /// Only in a report.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub leaves_sandbox: Option<Vec<WayOut>>,
}

/// An Editor tool through which a plugin can get code to run with the Editor's rights.
#[derive(Clone, Deserialize, Serialize)]
pub struct WayOut {
    pub tool: String,
    pub why: String,
}

#[derive(Clone, Copy, Deserialize, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum PluginState {
    Loaded,
    Refused,
    Untrusted,
    Shadowed,
    /// What `plugin trust` says of the plugin that it has just trusted.
    Trusted,
}

#[derive(Clone, Default, Deserialize, Serialize)]
#[serde(default, rename_all = "camelCase")]
pub struct PluginEntry {
    pub name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub kind: Option<Kind>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sandboxed: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub scope: Option<Scope>,
    /// Its file or folder. One that is not installed has neither this nor a state.
    pub origin: Option<String>,
    pub state: Option<PluginState>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub shadowed_by: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub version: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub description: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sha256: Option<Digest>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub warnings: Option<Vec<String>>,
    /// The known publisher whose signature matches it.
    #[serde(flatten)]
    pub signer: Option<Signer>,
    #[serde(flatten)]
    pub given: Given,
    /// Where `plugin add` got it. `Some(None)`: that is not known.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source: Option<Option<String>>,
    /// Those that its digest covers.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub files: Option<Vec<String>>,
}

impl Listing {
    pub fn tool(&self, name: &str) -> Option<&ToolEntry> {
        self.tools.iter().find(|tool| tool.is_named(name))
    }

    pub fn plugin(&self, name: &str) -> Option<&PluginEntry> {
        self.plugins.iter().find(|plugin| plugin.name == name)
    }

    /// What a WASM plugin's build asks for.
    pub fn asks(&self, build: Digest) -> Asks {
        ToolEntry::asks_of(self.tools.iter().filter(|tool| tool.sha256 == Some(build)))
    }

    /// Who has signed a WASM plugin's build.
    pub fn signer(&self, build: Digest) -> Option<&Signer> {
        self.plugins.iter().find(|plugin| plugin.sha256 == Some(build))?.signer.as_ref()
    }

    /// Keeps the tool of that name, or else those whose name or description holds every word.
    pub fn narrow(&mut self, query: &str) {
        let query = names::fold(catalogue::find(query).map_or(query, |tool| &tool.name));
        let is_a_name = self.tool(&query).is_some();
        self.tools.retain(|tool| {
            let words = names::fold(&format!("{} {}", tool.name, tool.description));
            if is_a_name { tool.is_named(&query) } else { query.split_whitespace().all(|word| words.contains(word)) }
        });
    }
}

impl ToolEntry {
    pub fn new(name: &str, source: ToolSource, risk: Risk, description: String) -> Self {
        Self {
            name: name.into(),
            risk,
            requires_confirmation: risk == Risk::ProjectChanging,
            would_run: None,
            obstacle: None,
            ruling: None,
            effects: None,
            reach: None,
            why: None,
            source,
            third_party: None,
            description,
            input_schema: None,
            output_schema: None,
            positional: None,
            example: None,
            works_offline: None,
            declared_access: None,
            editor_tools: None,
            reads_project_files: None,
            needs: Needs::default(),
            sha256: None,
            earlier_builds: Vec::new(),
            leaves_sandbox: None,
        }
    }

    /// A WASM or script plugin's tool, with its own words bounded.
    pub fn of_plugin(tool: &PluginTool, source: ToolSource, risk: Risk) -> Self {
        let declared = &tool.declared;
        let result_schema = declared.result_schema.as_deref().and_then(|text| serde_json::from_str(text).ok());
        Self {
            third_party: Some(true),
            input_schema: Some(third_party_text::schema(&tool.schema)),
            example: Some(third_party_text::example(&tool.schema)),
            output_schema: result_schema.as_ref().map(third_party_text::schema),
            effects: (!declared.hosts.is_empty()).then(|| vec![Effect::Network]),
            needs: Needs::of(tool),
            declared_access: Some(declared.access),
            editor_tools: Some(declared.editor_tools.clone()),
            sha256: Some(tool.digest),
            earlier_builds: tool.earlier_builds.iter().copied().filter(|build| *build != tool.digest).collect(),
            ..Self::new(tool.name(), source, risk, third_party_text::prose(&declared.description))
        }
    }

    /// Takes all the tools of one build.
    pub fn asks_of<'a>(tools: impl IntoIterator<Item = &'a Self>) -> Asks {
        Asks::of(tools.into_iter().map(|tool| {
            let access = tool.declared_access.unwrap_or(Risk::ProjectChanging);
            let asks = ToolAsks::new(access, tool.reads_project_files == Some(true), tool.editor_tools());
            let Needs { plugin_tools, keeps_state, hosts, secrets, .. } = &tool.needs;
            (tool.name.as_str(), asks.needing(plugin_tools, *keeps_state, hosts, secrets))
        }))
    }

    pub fn is_named(&self, name: &str) -> bool {
        names::fold(&self.name) == names::fold(name)
    }

    /// The plugin's name, or the catalogue's family.
    pub fn family(&self) -> String {
        names::family(&self.name).unwrap_or_default()
    }

    pub fn verb(&self) -> &str {
        self.name.split_once('.').unwrap_or_default().1
    }

    pub fn editor_tools(&self) -> &[String] {
        self.editor_tools.as_deref().unwrap_or_default()
    }

    /// Each parameter's name and schema.
    pub fn parameters(&self) -> impl Iterator<Item = (&String, &Value)> {
        self.input_schema.iter().filter_map(|schema| schema.get("properties")?.as_object()).flat_map(Object::iter)
    }

    pub fn requires(&self, parameter: &str) -> bool {
        let required = self.input_schema.as_ref().and_then(|schema| schema.get("required")?.as_array());
        required.is_some_and(|required| required.iter().any(|name| name == parameter))
    }

    pub fn is_positional(&self, parameter: &str) -> bool {
        self.positional.iter().flatten().any(|name| name == parameter)
    }

    /// It declares read-only, and counts as a change for want of an allowlist entry that holds.
    pub fn awaits_allowing(&self) -> bool {
        self.declared_access == Some(Risk::ReadOnly) && self.risk == Risk::ProjectChanging
    }
}

impl PluginEntry {
    pub fn loaded(plugin: &Plugin) -> Self {
        Self {
            name: plugin.name.clone(),
            state: Some(PluginState::Loaded),
            version: Some(third_party_text::prose(&plugin.version)),
            description: Some(third_party_text::prose(&plugin.description)),
            sha256: Some(plugin.digest),
            warnings: Some(plugin.warnings.clone()),
            ..Self::default()
        }
    }

    pub fn unusable(state: PluginState, error: String) -> Self {
        Self { state: Some(state), error: Some(error), ..Self::default() }
    }

    /// With its name, its kind and its place.
    #[must_use]
    pub fn at(self, found: &Found) -> Self {
        Self {
            name: third_party_text::prose(&found.name),
            kind: Some(found.kind),
            sandboxed: Some(found.kind == Kind::Wasm),
            scope: Some(found.scope),
            origin: Some(found.origin()),
            ..self
        }
    }

    pub fn is(&self, state: PluginState) -> bool {
        self.state == Some(state)
    }

    pub fn origin(&self) -> &str {
        self.origin.as_deref().unwrap_or_default()
    }

    pub fn error(&self) -> &str {
        self.error.as_deref().unwrap_or_default()
    }

    pub fn warnings(&self) -> &[String] {
        self.warnings.as_deref().unwrap_or_default()
    }
}
