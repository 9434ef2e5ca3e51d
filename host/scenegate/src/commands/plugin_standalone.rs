//! `scenegate plugin standalone`

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::Args;
use scenegate_plugins::authoring::{Case, wasmtime_features, with_stub_editor};
use scenegate_project::Project;
use serde_json::{Value, json};

use super::flags::AuthorFlags;
use super::gateway_access::with_own_gateway;
use super::installation::load_component;
use crate::exit::Exit;
use crate::terminal::{complain, say, shell_word};

#[derive(Args)]
pub struct Standalone {
    /// The plugin's .wasm file
    plugin: PathBuf,
    /// Where to write the component
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// Print the line that replays this case or `call --record` file [default: a line for each tool]
    #[arg(long, value_name = "FILE")]
    recording: Option<PathBuf>,
    #[command(flatten)]
    flags: AuthorFlags,
}

pub fn run(standalone: &Standalone) -> Result<Exit> {
    let Standalone { plugin, output, recording, flags } = standalone;
    let is_same = dunce::canonicalize(output).is_ok_and(|output| dunce::canonicalize(plugin).ok() == Some(output));
    ensure!(!is_same, "That would overwrite the plugin. Give --output another file.");
    let case = recording.as_deref().map(Case::read).transpose()?;
    with_own_gateway(flags.gateway().settings()?, async |gateway| {
        let ((loaded, bytes), rules) = (load_component(&gateway, plugin).await?, gateway.rules());
        let plugin = loaded.plugin;
        let calls = match &case {
            Some(case) => vec![(plugin.tool(&case.tool).map_err(anyhow::Error::msg)?, &case.parameters)],
            None => plugin.tools.iter().map(|tool| (tool, &Value::Null)).collect(),
        };
        let folder = case.as_ref().and_then(|case| case.project.as_deref()).or(gateway.settings().project());
        let project = folder.map(|folder| Project::open(folder, &rules.config.linked_folders)).transpose()?;

        let configured = || rules.policy.grants.settings_of(&plugin.name);
        let settings = plugin.settings(case.as_ref().map_or_else(configured, |case| case.settings.clone()))?;
        let component = with_stub_editor(bytes)?;
        let features = wasmtime_features(&component)?;
        let mut options = Vec::from_iter(features.iter().map(|feature| format!("-S {feature}")));
        if !settings.is_empty() {
            options.push(format!("--env {}", shell_word(&format!("SCENEGATE_SETTINGS={}", json!(settings)))));
        }

        fs::write(output, component).with_context(|| format!("{} cannot be written", output.display()))?;
        complain(&format!("Wrote {}. Its Editor answers from a recording on standard input.", output.display()));
        if calls.iter().any(|(tool, _)| tool.declared.reads_project_files) {
            complain(match project {
                Some(_) => {
                    "warning: wasmtime's --dir lets the plugin write to those folders. Use a copy of the project."
                }
                None => "warning: A tool reads project files. Give --project for the line that mounts them.",
            });
        }
        if features.contains(&"http") {
            complain("warning: wasmtime's -S http lets the plugin reach any host. No request is replayed.");
        }
        if case.as_ref().is_some_and(|case| !case.state.is_empty()) {
            complain("warning: The plugin's store starts empty, without the case's state.");
        }
        for (tool, parameters) in calls {
            let mounted = project.as_ref().filter(|_| tool.declared.reads_project_files);
            say(&wasmtime_line(standalone, &options, tool.name(), parameters, mounted));
        }
        Ok(Exit::Done)
    })
}

fn wasmtime_line(
    standalone: &Standalone,
    options: &[String],
    tool: &str,
    parameters: &Value,
    project: Option<&Project>,
) -> String {
    let path = |path: &Path| shell_word(&path.to_string_lossy());
    let mut words = [&["wasmtime run".to_owned()], options].concat();
    for (folder, guest_path) in project.into_iter().flat_map(|project| project.mounts().folders) {
        words.push(format!("--dir {}", shell_word(&format!("{}::{guest_path}", folder.display()))));
    }
    let parameters = if parameters.is_null() { &json!({}) } else { parameters };
    // Rust's escapes are also those of wasmtime's value syntax; JSON has none of the letters in which they differ.
    words.push(format!("--invoke {}", shell_word(&format!("run({tool:?}, {:?})", parameters.to_string()))));
    words.push(path(&standalone.output));
    words.extend(standalone.recording.as_deref().map(|file| format!("< {}", path(file))));
    words.join(" ")
}
