//! unityctl's script plugins: a `plugin.json` whose C# handlers run in the Editor, through `script.execute`.

mod manifest;

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use scenegate_gate::names::{self, quote};
use scenegate_gate::{Call, Code, DeclaredTool, Failure, Plugin, Risk};
use serde_json::{Value, json};

use super::bundle::Bundle;
use super::inventory::{Found, Inventory, Scope};
use crate::gateway::foreign;
use crate::settings::Settings;
use manifest::{Command, Manifest};

const MANIFEST_FILE: &str = "plugin.json";
/// With the limit on each file, this bounds what reading a plugin can take.
const MAX_COMMANDS: usize = 256;
const WHY: &str = "It runs through script.execute, so no allowlist changes that.";

/// A plugin as it was read. Its digest covers exactly this text, and no file is read again to run it.
pub struct Script {
    /// Checked by the rules of every plugin.
    pub plugin: Plugin,
    pub skill: Option<String>,
    pub files: Vec<String>,
    /// One for each of the plugin's tools, with its handler's code.
    commands: Vec<(Command, String)>,
}

/// `None` unless the folder has a manifest. A broken one claims its folder's name.
pub fn claimed_name(entry: &Found) -> Option<String> {
    entry.path.join(MANIFEST_FILE).symlink_metadata().ok()?;
    let manifest =
        Bundle::open(&entry.path, entry.project.as_deref()).and_then(|mut bundle| read_manifest(&mut bundle));
    Some(manifest.map_or_else(|_| entry.name.clone(), |manifest| names::fold(&manifest.name)))
}

fn read_manifest(bundle: &mut Bundle) -> Result<Manifest> {
    serde_json::from_str(&bundle.read_text(MANIFEST_FILE)?).context("its plugin.json is not valid")
}

impl Script {
    pub fn load(found: &Found) -> Result<Self> {
        let failed = || format!("The plugin {} ({}) cannot be loaded", found.name, found.path.display());
        Self::read(found).with_context(failed)
    }

    fn read(found: &Found) -> Result<Self> {
        let mut bundle = Bundle::open(&found.path, found.project.as_deref())?;
        let manifest = read_manifest(&mut bundle)?;
        let (name, declared) = (names::fold(&manifest.name), manifest.commands.unwrap_or_default());
        ensure!(declared.len() <= MAX_COMMANDS, "it has more than {MAX_COMMANDS} commands");
        let (runnable, skipped): (Vec<_>, Vec<_>) = declared
            .into_iter()
            .partition(|command| command.handler.kind.as_deref().is_none_or(|kind| names::fold(kind) == "script"));

        let (mut tools, mut commands) = (Vec::new(), Vec::new());
        for command in runnable {
            tools.push(DeclaredTool {
                name: format!("{name}.{}", command.name),
                description: command.description.clone().unwrap_or_default(),
                access: Risk::ProjectChanging,
                input_schema: command.schema()?.to_string(),
                editor_tools: vec!["script.execute".into()],
                reads_project_files: false,
            });
            let code = bundle.read_text(&command.handler.file)?;
            commands.push((command, code));
        }
        let mut warnings: Vec<String> = skipped
            .iter()
            .map(|command| format!("{name}: {} is left out: its handler's type is not script.", quote(&command.name)))
            .collect();
        // Without its skill the plugin still works.
        let skill = manifest.skill.and_then(|skill| {
            bundle.read_text(&skill.file).map_err(|error| warnings.push(format!("{name}: {error:#}."))).ok()
        });

        let (version, description) = (manifest.version.unwrap_or_default(), manifest.description.unwrap_or_default());
        let declared = scenegate_gate::Manifest { name, version, description, tools };
        let mut plugin = Plugin::check(&found.name, bundle.digest(), declared).map_err(anyhow::Error::msg)?;
        plugin.warnings = warnings;
        Ok(Self { plugin, skill, files: bundle.files(), commands })
    }

    /// `None` for a project's plugin that is not trusted, whether or not it could be loaded.
    pub fn load_trusted(found: &Found, settings: &Settings) -> Option<Result<Self>> {
        match Self::load(found) {
            Ok(script) => found.is_trusted_as(script.plugin.digest, settings).then_some(Ok(script)),
            Err(error) => (found.scope != Scope::Project).then_some(Err(error)),
        }
    }

    /// As `{plugin, tools}`, in the shapes of a gateway's listing.
    pub fn report(&self, found: &Found) -> Value {
        json!({"plugin": self.entry(found), "tools": self.tools()})
    }

    pub fn tools(&self) -> Vec<Value> {
        let tools = self.plugin.tools.iter().zip(&self.commands).map(|(tool, (command, _))| {
            json!({
                "name": tool.name(),
                "source": "script",
                "thirdParty": true,
                "risk": Risk::ProjectChanging,
                "why": WHY,
                "declaredAccess": tool.declared.access,
                "description": foreign::prose(&tool.declared.description),
                "inputSchema": foreign::schema(&tool.schema),
                "positional": command.positional_keys().into_iter().map(foreign::prose).collect::<Vec<_>>(),
                "example": foreign::example(&tool.schema),
                "editorTools": tool.declared.editor_tools,
                "sha256": tool.digest,
            })
        });
        tools.collect()
    }

    fn entry(&self, found: &Found) -> Value {
        json!({
            "name": self.plugin.name,
            "kind": found.kind,
            "origin": found.origin(),
            "state": "loaded",
            "version": foreign::prose(&self.plugin.version),
            "description": foreign::prose(&self.plugin.description),
            "sha256": self.plugin.digest,
            "warnings": self.plugin.warnings,
        })
    }

    /// The arguments travel beside the code, as JSON, and never become part of it.
    fn execute_parameters(&self, tool: &str, parameters: &Value) -> Result<Value, Failure> {
        let tool = self.plugin.tool(tool).map_err(Failure::invalid)?;
        let call = Call::to_plugin(tool, parameters);
        if let Some(fault) = call.fault() {
            return Err(fault.clone());
        }
        let own = self.plugin.tools.iter().zip(&self.commands).find(|(other, _)| other.name() == tool.name());
        let (_, (command, code)) = own.ok_or_else(|| Failure::invalid("The command has no handler."))?;
        Ok(json!({"code": code, "args": json!(command.main_arguments(call.parameters())).to_string()}))
    }
}

/// The parameters of the `script.execute` that runs a tool. `None` unless a usable script plugin has its name.
pub fn resolve(
    settings: &Settings,
    project: Option<&Path>,
    tool: &str,
    parameters: &Value,
) -> Option<Result<Value, Failure>> {
    let name = names::family(tool).filter(|name| names::check_plugin_name(name).is_ok())?;
    let found = Inventory::new(&settings.home, project).scripts();
    let script =
        found.iter().filter(|found| found.name == name).find_map(|found| Script::load_trusted(found, settings))?;
    let script = script.map_err(|error| Failure::new(Code::ToolFailed, format!("{error:#}.")));
    Some(script.and_then(|script| script.execute_parameters(tool, parameters)))
}

/// The tools and the plugins, for a gateway's listing.
pub fn describe(settings: &Settings, project: Option<&Path>) -> (Vec<Value>, Vec<Value>) {
    let (mut tools, mut plugins, mut taken) = (Vec::new(), Vec::new(), HashSet::new());
    for found in Inventory::new(&settings.home, project).scripts() {
        let unusable = |state: &str, error: String| {
            let name = foreign::prose(&found.name);
            json!({"name": name, "kind": found.kind, "origin": found.origin(), "state": state, "error": error})
        };
        match Script::load_trusted(&found, settings) {
            None => plugins.push(unusable("untrusted", found.how_to_trust())),
            Some(_) if !taken.insert(found.name.clone()) => {}
            Some(Err(error)) => plugins.push(unusable("refused", foreign::prose(&format!("{error:#}.")))),
            Some(Ok(script)) => {
                tools.extend(script.tools());
                plugins.push(script.entry(&found));
            }
        }
    }
    (tools, plugins)
}

/// Makes `<folder>/<name>`, a plugin with one command. It appears whole or not at all.
pub fn create(folder: &Path, name: &str) -> Result<PathBuf> {
    names::check_plugin_name(name).map_err(anyhow::Error::msg)?;
    let target = folder.join(name);
    ensure!(target.symlink_metadata().is_err(), "{} already exists. Choose another name.", target.display());
    let write = || -> std::io::Result<()> {
        fs::create_dir_all(folder)?;
        let draft = tempfile::Builder::new().prefix(".").tempdir_in(folder)?;
        let files = draft.path().join(name);
        fs::create_dir(&files)?;
        fs::write(files.join(MANIFEST_FILE), include_str!("template/plugin.json").replace("PLUGIN_NAME", name))?;
        fs::write(files.join("hello.cs"), include_str!("template/hello.cs"))?;
        fs::rename(files, &target)
    };
    write().with_context(|| format!("{} cannot be created", target.display()))?;
    Ok(target)
}
