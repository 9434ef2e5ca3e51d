//! `scenegate plugin test`

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use clap::Args;
use scenegate_gateway::Gateway;
use scenegate_plugins::authoring::{CASES_FOLDER, Case, SourceCode, Trial, toolchain};
use scenegate_sandbox::Loaded;

use super::flags::AuthorFlags;
use super::gateway_access::with_own_gateway;
use super::installation::load_component;
use super::plugin_test_report::{CaseReport, Format, Status};
use crate::exit::Exit;
use crate::setup::{Edit, Place};
use crate::terminal::complain;

#[derive(Args)]
#[command(after_help = "A case needs no allowlist entry, opt-in or trust: it reaches no Editor and changes nothing. \
                        The build before it runs the folder's own scripts with your rights.")]
pub struct Test {
    /// The plugin's name or folder, which is built first, or a .wasm file [default: the working directory]
    plugin: Option<PathBuf>,
    /// Case files, or folders of them [default: the plugin's tests folder]
    cases: Vec<PathBuf>,
    /// Rewrite what a failing case expects at the end of its run. One whose calls or requests differ still fails
    #[arg(long)]
    update: bool,
    /// How to print the results
    #[arg(long, default_value = "text")]
    format: Format,
    /// The same as --format json
    #[arg(long, conflicts_with = "format")]
    json: bool,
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
        let (format, mut cases) = (if test.json { Format::Json } else { test.format }, Vec::new());
        for file in &files {
            let tried = try_case(&gateway, &loaded, file, project.as_deref(), test.update).await;
            let (status, faults) = tried.unwrap_or_else(|error| (Status::Failed, vec![format!("{error:#}")]));
            let name = file.file_name().unwrap_or_default().display().to_string();
            let case = CaseReport { name, file: file.display().to_string(), status, faults };
            format.show_case(&case);
            cases.push(case);
        }
        format.show_all(&loaded.plugin.name, &cases);
        Ok(if cases.iter().any(|case| case.status == Status::Failed) { Exit::Failed } else { Exit::Done })
    })
}

async fn try_case(
    gateway: &Gateway,
    loaded: &Loaded,
    file: &Path,
    project: Option<&Path>,
    may_update: bool,
) -> Result<(Status, Vec<String>)> {
    let case = Case::read(file)?;
    let Trial { faults, ending } = gateway.test(loaded, &case, project).await?;
    if faults.is_empty() {
        return Ok((Status::Passed, faults));
    }
    let Some(text) = ending.filter(|_| may_update).and_then(|ending| case.updated_to(&ending)) else {
        return Ok((Status::Failed, faults));
    };
    Edit::whole(Place::of_user(file), text).apply()?;
    Ok((Status::Updated, faults))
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
