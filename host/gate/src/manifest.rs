//! What a plugin declares, and the rules that it must keep.

use std::collections::HashSet;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::names::{self, quote};
use crate::{
    Asks, Build, DeclaredSecret, Digest, Failure, Object, Risk, Signature, Signer, ToolAsks, catalogue, json_schema,
    needs, settings,
};

/// A plugin's own words, not yet checked.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
pub struct Manifest {
    pub name: String,
    pub version: String,
    pub description: String,
    pub settings_schema: Option<String>,
    pub tools: Vec<DeclaredTool>,
}

/// A tool of the interface 1.0.0 has the defaults for all that follows `reads_project_files`.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct DeclaredTool {
    pub name: String,
    pub description: String,
    /// A ceiling, never an exemption.
    pub access: Risk,
    pub input_schema: String,
    pub editor_tools: Vec<String>,
    pub reads_project_files: bool,
    pub result_schema: Option<String>,
    pub plugin_tools: Vec<String>,
    pub keeps_state: bool,
    pub hosts: Vec<String>,
    pub secrets: Vec<DeclaredSecret>,
}

/// A plugin whose manifest keeps every rule.
#[derive(Debug)]
pub struct Plugin {
    pub name: String,
    pub version: String,
    pub description: String,
    pub digest: Digest,
    pub settings_schema: Option<Object>,
    pub tools: Vec<Arc<PluginTool>>,
    /// Advice for the plugin's author.
    pub warnings: Vec<String>,
}

#[derive(Clone, Debug)]
pub struct PluginTool {
    pub declared: DeclaredTool,
    /// Of the component that the tool is in.
    pub digest: Digest,
    /// Earlier builds whose pins hold for this one. Only a plugin inside the binary has any.
    pub earlier_builds: Vec<Digest>,
    /// Only the gateway knows it, and only for one call: see [`Self::signed_by`].
    pub signer: Option<Signer>,
    /// Of the whole component.
    build_asks: Arc<Asks>,
    pub schema: Object,
    pub(crate) signature: Arc<Signature>,
    /// Folded, with aliases resolved.
    reachable: HashSet<String>,
}

impl Plugin {
    /// `name` is the one that the file claims.
    pub fn check(name: &str, digest: Digest, earlier_builds: &[Digest], manifest: Manifest) -> Result<Self, String> {
        names::check_plugin_name(name)?;
        if manifest.name != name {
            return Err(format!(
                "its manifest names it {}, but the file is {name}.wasm: make the two agree",
                quote(&manifest.name)
            ));
        }
        let asks = Arc::new(Asks::of(manifest.tools.iter().map(|tool| {
            let asks = ToolAsks::new(tool.access, tool.reads_project_files, &tool.editor_tools);
            (tool.name.as_str(), asks.needing(&tool.plugin_tools, tool.keeps_state, &tool.hosts, &tool.secrets))
        })));
        let mut seen = HashSet::new();
        let mut tools = Vec::new();
        for declared in manifest.tools {
            if !seen.insert(names::fold(&declared.name)) {
                return Err(format!("it declares {} twice (letter case is ignored)", quote(&declared.name)));
            }
            tools.push(Arc::new(PluginTool::check(name, digest, earlier_builds, asks.clone(), declared)?));
        }
        Ok(Self {
            name: manifest.name,
            version: manifest.version,
            description: manifest.description,
            settings_schema: manifest.settings_schema.as_deref().map(settings::parse_schema).transpose()?,
            digest,
            warnings: tools.iter().filter_map(|tool| tool.warning()).collect(),
            tools,
        })
    }

    /// What its tools read, if the operator has given these values.
    pub fn settings(&self, given: Object) -> Result<Object, Failure> {
        self.settings_schema.as_ref().map_or(Ok(Object::new()), |schema| settings::complete(&self.name, schema, given))
    }

    pub fn tool(&self, name: &str) -> Result<&Arc<PluginTool>, String> {
        let found = self.tools.iter().find(|tool| tool.name().eq_ignore_ascii_case(name.trim()));
        found.ok_or_else(|| {
            let meant = names::nearest(name, self.tools.iter().map(|tool| tool.name()));
            let hint = meant.filter(|meant| names::is_near(name, meant)).map(|meant| format!(" Did you mean {meant}?"));
            let hint = hint.unwrap_or_else(|| format!(" `scenegate plugin inspect {}` lists them.", self.name));
            format!("The plugin {} has no tool {}.{hint}", self.name, quote(name))
        })
    }
}

impl PluginTool {
    fn check(
        plugin: &str,
        digest: Digest,
        earlier_builds: &[Digest],
        build_asks: Arc<Asks>,
        declared: DeclaredTool,
    ) -> Result<Self, String> {
        let name = &declared.name;
        names::check_tool_name(name)?;
        if !name.split_once('.').is_some_and(|(prefix, verb)| prefix == plugin && needs::is_verb(verb)) {
            return Err(format!(
                "its tool {} must be named {plugin}.<verb>, with a verb of letters, digits, `_` and `-`",
                quote(name)
            ));
        }
        let schema = json_schema::parse_object_schema(&declared.input_schema)
            .map_err(|why| format!("the input schema of {name} {why}"))?;
        if let Some(Err(error)) = declared.result_schema.as_deref().map(serde_json::from_str::<Object>) {
            return Err(format!("the result schema of {name} is not a JSON object: {error}"));
        }
        needs::check(plugin, &declared.plugin_tools, &declared.hosts, &declared.secrets)
            .map_err(|why| format!("{name} lists {why}"))?;
        let mut reachable = HashSet::new();
        for editor_tool in &declared.editor_tools {
            names::check_tool_name(editor_tool)?;
            if editor_tool.contains('*') {
                return Err(format!("{name} lists the Editor tool {}: give exact names", quote(editor_tool)));
            }
            reachable.insert(names::fold(catalogue::find(editor_tool).map_or(editor_tool, |tool| &tool.name)));
        }
        let (signature, earlier_builds) = (Arc::new(Signature::from_schema(&schema)), earlier_builds.to_vec());
        Ok(Self { signature, schema, declared, digest, earlier_builds, signer: None, build_asks, reachable })
    }

    /// The same tool, for a call to bytes whose signature has been checked.
    pub fn signed_by(self: &Arc<Self>, signer: Option<&Signer>) -> Arc<Self> {
        signer
            .map_or_else(|| self.clone(), |signer| Arc::new(Self { signer: Some(signer.clone()), ..(**self).clone() }))
    }

    pub fn name(&self) -> &str {
        &self.declared.name
    }

    pub(crate) fn build(&self) -> Build<'_> {
        let Self { digest, earlier_builds, signer, build_asks, .. } = self;
        Build { digest: *digest, earlier_builds, signer: signer.as_ref(), asks: build_asks }
    }

    pub(crate) fn reaches(&self, editor_tool: &str) -> bool {
        self.reachable.contains(&names::fold(editor_tool))
    }

    pub fn plugin(&self) -> &str {
        self.name().split_once('.').unwrap_or_default().0
    }

    /// Whether it may call this tool of another plugin.
    pub fn lists_plugin_tool(&self, other: &str) -> bool {
        self.declared.plugin_tools.iter().any(|listed| listed.eq_ignore_ascii_case(other.trim()))
    }

    fn warning(&self) -> Option<String> {
        let why = names::never_exempt(self.name()).filter(|_| self.declared.access == Risk::ReadOnly)?;
        Some(format!("{} declares read-only, but no operator can allowlist it: {why}. Rename it.", self.name()))
    }
}
