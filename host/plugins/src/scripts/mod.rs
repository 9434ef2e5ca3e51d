//! unityctl's script plugins: a `plugin.json` whose C# handlers run in the Editor, through `script.execute`.

mod manifest;

use std::fs;
use std::path::{Path, PathBuf};

use scenegate_gate::names::{self, quote};
use scenegate_gate::{Call, Code, DeclaredTool, Failure, Plugin, Risk};
use scenegate_system::FileContext;
use serde_json::{Value, json};

use crate::bundle::Bundle;
use crate::found::Found;
use crate::listing::{ToolEntry, ToolSource};
use crate::{invalid, third_party_text};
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
pub(crate) fn claimed_name(entry: &Found) -> Option<String> {
    entry.path.join(MANIFEST_FILE).symlink_metadata().ok()?;
    let manifest =
        Bundle::open(&entry.path, entry.project.as_deref()).and_then(|mut bundle| read_manifest(&mut bundle));
    Some(manifest.map_or_else(|_| entry.name.clone(), |manifest| names::fold(&manifest.name)))
}

fn read_manifest(bundle: &mut Bundle) -> Result<Manifest, String> {
    Manifest::parse(&bundle.read_text(MANIFEST_FILE)?)
}

impl Script {
    pub fn load(found: &Found) -> Result<Self, Failure> {
        Self::read(found).map_err(|why| Failure::new(Code::ToolFailed, found.unloadable(&why).to_string()))
    }

    fn read(found: &Found) -> Result<Self, String> {
        let mut bundle = Bundle::open(&found.path, found.project.as_deref())?;
        let manifest = read_manifest(&mut bundle)?;
        let (name, declared) = (names::fold(&manifest.name), manifest.commands.unwrap_or_default());
        if declared.len() > MAX_COMMANDS {
            return Err(format!("it has more than {MAX_COMMANDS} commands"));
        }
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
                ..DeclaredTool::default()
            });
            let code = bundle.read_text(&command.handler.file)?;
            commands.push((command, code));
        }
        let mut warnings: Vec<String> = skipped
            .iter()
            .map(|command| format!("{name}: {} is left out: its handler's type is not script.", quote(&command.name)))
            .collect();
        if tools.is_empty() && skipped.is_empty() {
            warnings.push(format!("{name} has no commands: its plugin.json lists none under \"commands\"."));
        }
        // Without its skill the plugin still works.
        let skill = manifest.skill.and_then(|skill| {
            bundle.read_text(&skill.file).map_err(|error| warnings.push(format!("{name}: {error}."))).ok()
        });

        let (version, description) = (manifest.version.unwrap_or_default(), manifest.description.unwrap_or_default());
        let declared = scenegate_gate::Manifest { name, version, description, settings_schema: None, tools };
        let mut plugin = Plugin::check(&found.name, bundle.digest(), &[], declared)?;
        plugin.warnings = warnings;
        Ok(Self { plugin, skill, files: bundle.files(), commands })
    }

    pub fn tools(&self) -> Vec<ToolEntry> {
        let tools = self.plugin.tools.iter().zip(&self.commands).map(|(tool, (command, _))| ToolEntry {
            why: Some(WHY.into()),
            positional: Some(command.positional_keys().into_iter().map(third_party_text::prose).collect()),
            ..ToolEntry::of_plugin(tool, ToolSource::Script, Risk::ProjectChanging)
        });
        tools.collect()
    }

    /// Those of the `script.execute` that runs a tool.
    ///
    /// The arguments travel beside the code, as JSON, and never become part of it.
    pub fn execute_parameters(&self, tool: &str, parameters: &Value) -> Result<Value, Failure> {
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

/// Makes `<folder>/<name>`, a plugin with one command. It appears whole or not at all.
pub fn create(folder: &Path, name: &str) -> Result<PathBuf, Failure> {
    names::check_plugin_name(name).map_err(invalid)?;
    let target = folder.join(name);
    if target.symlink_metadata().is_ok() {
        return Err(invalid(format!("{} already exists. Choose another name", target.display())));
    }
    let write = || -> std::io::Result<()> {
        fs::create_dir_all(folder)?;
        let draft = tempfile::Builder::new().prefix(".").tempdir_in(folder)?;
        let files = draft.path().join(name);
        fs::create_dir(&files)?;
        fs::write(files.join(MANIFEST_FILE), include_str!("template/plugin.json").replace("PLUGIN_NAME", name))?;
        fs::write(files.join("hello.cs"), include_str!("template/hello.cs"))?;
        fs::rename(files, &target)
    };
    write().cannot_be("created", &target).map_err(invalid)?;
    Ok(target)
}
