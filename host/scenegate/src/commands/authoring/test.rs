//! `scenegate plugin test`

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use clap::Args;
use scenegate_gate::{Allowlist, AllowlistEntry, Approved, Call, Policy, decide};
use scenegate_project::{OfflineEditor, Project};
use scenegate_sandbox::{Loaded, Mount};

use super::case::Case;
use super::replay::{NAME_A_PROJECT, Replay};
use super::source::{CASES_FOLDER, Source};
use super::{Scope, read_component, toolchain};
use crate::Exit;
use crate::commands::with_own_gateway;
use crate::gateway::Gateway;
use crate::terminal::say;

#[derive(Args)]
#[command(after_help = "A case needs no allowlist entry, opt-in or trust: it reaches no Editor and changes nothing. \
                        The build before it runs the folder's own scripts with your rights.")]
pub struct Test {
    /// The plugin's name or folder, which is built first, or a .wasm file [default: the working directory]
    plugin: Option<PathBuf>,
    /// Case files, or folders of them [default: the plugin's tests folder]
    cases: Vec<PathBuf>,
    #[command(flatten)]
    scope: Scope,
}

/// What all the cases share.
struct Bench<'a> {
    gateway: &'a Gateway,
    loaded: Loaded,
    /// For cases that name none.
    project: Option<PathBuf>,
    offline: OfflineEditor,
}

pub fn run(test: &Test) -> Result<Exit> {
    let setup = test.scope.setup();
    let mut project = setup.project_folder()?;
    let is_component = |path: &&PathBuf| path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("wasm"));
    let (files, component) = match test.plugin.as_ref().filter(is_component) {
        Some(file) => (case_files(&test.cases, &file.with_file_name(CASES_FOLDER))?, file.clone()),
        None => {
            let source = Source::find(test.plugin.as_deref(), project.as_deref())?;
            project = project.or(source.owner());
            (case_files(&test.cases, &source.folder.join(CASES_FOLDER))?, toolchain::compile(&source)?)
        }
    };
    with_own_gateway(&setup, async |gateway| {
        let (bytes, limits) = (read_component(&gateway, &component)?, gateway.settings.rules().policy.limits);
        let loaded = gateway.sandbox.examine(None, &bytes, &limits).await?;
        let bench = Bench { gateway: &gateway, loaded, project, offline: OfflineEditor::default() };
        let mut failed = 0;
        for file in &files {
            let name = file.file_name().unwrap_or_default().display();
            match bench.check(file).await {
                Ok(()) => say(&format!("ok      {name}")),
                Err(why) => {
                    failed += 1;
                    say(&format!("FAILED  {name}\n{why:#}").replace('\n', "\n        "));
                }
            }
        }
        say(&format!("{} passed, {failed} failed.", files.len() - failed));
        Ok(if failed == 0 { Exit::Done } else { Exit::Failed })
    })
}

fn case_files(given: &[PathBuf], default: &Path) -> Result<Vec<PathBuf>> {
    let is_case = |file: &PathBuf| {
        let name = file.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        name.ends_with(".json") && !name.starts_with('.')
    };
    let mut files = Vec::new();
    for place in given.iter().map(PathBuf::as_path).chain(given.is_empty().then_some(default)) {
        if place.is_file() {
            files.push(place.into());
            continue;
        }
        let entries = fs::read_dir(place).into_iter().flatten().flatten();
        let mut found: Vec<PathBuf> = entries.map(|entry| entry.path()).filter(is_case).collect();
        ensure!(
            !found.is_empty(),
            "There is no case (a .json file) at {}. `scenegate call TOOL --record FILE` makes one.",
            place.display()
        );
        found.sort();
        files.extend(found);
    }
    Ok(files)
}

impl Bench<'_> {
    async fn check(&self, file: &Path) -> Result<()> {
        let case = Case::read(file)?;
        let tool = self.loaded.plugin.tool(&case.tool).map_err(anyhow::Error::msg)?;
        let rules = self.gateway.settings.rules();
        let folder = case.project.as_deref().or(self.project.as_deref());
        let project = folder.map(|folder| Project::open(folder, &rules.config.linked_folders)).transpose()?;
        let mut mounts = Vec::new();
        if tool.declared.reads_project_files {
            let project = project.as_ref().with_context(|| format!("The tool reads files: {NAME_A_PROJECT}."))?;
            mounts
                .extend(project.mounts().folders.into_iter().map(|(folder, guest_path)| Mount { folder, guest_path }));
        }

        // As under the most willing operator, so that a case means the same on every machine.
        let custom_tools =
            tool.declared.editor_tools.iter().map(|tool| AllowlistEntry { tool: tool.clone(), sha256: None });
        let policy =
            Policy { allow_changes: true, allowlist: Allowlist::new(custom_tools), limits: rules.policy.limits };
        let mut editor = Replay {
            plugin: &self.loaded.plugin.name,
            policy: &policy,
            project: project.as_ref(),
            offline: &self.offline,
            expected: case.editor_calls.as_deref(),
            calls_made: 0,
            deviation: None,
        };
        let outcome = match decide(&policy, Call::to_plugin(tool, &case.parameters), true).approve() {
            Ok(Approved::Plugin(run)) => {
                self.gateway.sandbox.run(&self.loaded, &run, &policy, mounts, &mut editor, None).await
            }
            Ok(_) => bail!("{} is not a plugin's tool.", case.tool),
            Err(failure) => Err(failure),
        };
        // After a deviation, the run's ending is only its consequence.
        let ending = case.judge(&outcome).filter(|_| editor.deviation.is_none());
        let faults: Vec<String> = ending.into_iter().chain(editor.judge()).collect();
        ensure!(faults.is_empty(), faults.join("\n"));
        Ok(())
    }
}
