//! What a plugin declares, and the rules that it must keep.

use std::collections::HashSet;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::names::{self, quote};
use crate::{Asks, Build, Digest, Object, Risk, Signature, Signer, ToolAsks, catalogue};

/// A plugin's own words, not yet checked.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Manifest {
    pub name: String,
    pub version: String,
    pub description: String,
    pub tools: Vec<DeclaredTool>,
}

#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct DeclaredTool {
    pub name: String,
    pub description: String,
    /// A ceiling, never an exemption.
    pub access: Risk,
    pub input_schema: String,
    pub editor_tools: Vec<String>,
    pub reads_project_files: bool,
}

/// A plugin whose manifest keeps every rule.
#[derive(Debug)]
pub struct Plugin {
    pub name: String,
    pub version: String,
    pub description: String,
    pub digest: Digest,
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
            (tool.name.as_str(), ToolAsks::new(tool.access, tool.reads_project_files, &tool.editor_tools))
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
            digest,
            warnings: tools.iter().filter_map(|tool| tool.warning()).collect(),
            tools,
        })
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
        let is_verb = |verb: &str| {
            !verb.is_empty() && verb.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(&byte))
        };
        if !name.split_once('.').is_some_and(|(prefix, verb)| prefix == plugin && is_verb(verb)) {
            return Err(format!(
                "its tool {} must be named {plugin}.<verb>, with a verb of letters, digits, `_` and `-`",
                quote(name)
            ));
        }
        let schema: Object = serde_json::from_str(&declared.input_schema)
            .map_err(|error| format!("the input schema of {name} is not a JSON object: {error}"))?;
        if schema.get("type").is_some_and(|kind| kind != "object") {
            return Err(format!("the input schema of {name} must have the type \"object\""));
        }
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

    fn warning(&self) -> Option<String> {
        let why = names::never_exempt(self.name()).filter(|_| self.declared.access == Risk::ReadOnly)?;
        Some(format!("{} declares read-only, but no operator can allowlist it: {why}. Rename it.", self.name()))
    }
}
