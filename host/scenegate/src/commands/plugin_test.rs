//! `scenegate plugin test`

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use clap::Args;
use scenegate_plugins::authoring::{CASES_FOLDER, Case, SourceCode, toolchain};

use super::flags::AuthorFlags;
use super::gateway_access::with_own_gateway;
use super::installation::load_component;
use crate::exit::Exit;
use crate::terminal::{complain, say};

#[derive(Args)]
#[command(after_help = "A case needs no allowlist entry, opt-in or trust: it reaches no Editor and changes nothing. \
                        The build before it runs the folder's own scripts with your rights.")]
pub struct Test {
    /// The plugin's name or folder, which is built first, or a .wasm file [default: the working directory]
    plugin: Option<PathBuf>,
    /// Case files, or folders of them [default: the plugin's tests folder]
    cases: Vec<PathBuf>,
    #[command(flatten)]
    flags: AuthorFlags,
}

pub fn run(test: &Test) -> Result<Exit> {
    let settings = test.flags.gateway().settings()?;
    let mut project = settings.project().map(Path::to_owned);
    let is_component = |path: &&PathBuf| path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("wasm"));
    let (files, component) = match test.plugin.as_ref().filter(is_component) {
        Some(file) => (case_files(&test.cases, &file.with_file_name(CASES_FOLDER))?, file.clone()),
        None => {
            let source = SourceCode::find(test.plugin.as_deref(), project.as_deref(), settings.home())?;
            project = project.or(source.owner());
            (case_files(&test.cases, &source.folder.join(CASES_FOLDER))?, toolchain::compile(&source, complain)?)
        }
    };
    with_own_gateway(settings, async |gateway| {
        let (loaded, _) = load_component(&gateway, &component).await?;
        let mut failed = 0;
        for file in &files {
            let name = file.file_name().unwrap_or_default().display();
            let faults = async { gateway.test(&loaded, &Case::read(file)?, project.as_deref()).await };
            match faults.await.unwrap_or_else(|failure| vec![failure.to_string()]).as_slice() {
                [] => say(&format!("ok      {name}")),
                faults => {
                    failed += 1;
                    say(&format!("FAILED  {name}\n{}", faults.join("\n")).replace('\n', "\n        "));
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
