//! What `status` and `doctor` say of a project's studio file.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use scenegate_gateway::Status;
use scenegate_home::studio::StudioStore;
use scenegate_plugins::studio::{self, ProjectFile};
use scenegate_system::FileContext;

use super::doctor::Report;
use super::flags::GatewayFlags;
use super::installation::Installation;

const FIX: &str = "Run `scenegate sync` in the project.";

/// The project that a command is run for, as an accepted file names it.
pub fn studio_project(installation: &Installation) -> Result<PathBuf> {
    let project = installation.project().context("Run this inside a Unity project, or name one with --project.")?;
    Ok(dunce::canonicalize(project).cannot_be("opened as the project folder", project)?)
}

/// `None` for a project that has no studio file, and has had none accepted. What cannot be read counts as drift.
pub fn drift(installation: &Installation, project: &Path) -> Option<Vec<String>> {
    let compare = || {
        let project = &dunce::canonicalize(project).unwrap_or_else(|_| project.into());
        let (file, accepted) = (ProjectFile::read(project)?, StudioStore::new(installation.home()).of(project)?);
        let drift = studio::drift(file.as_ref(), accepted.as_ref(), installation.search_in(project));
        anyhow::Ok((file.is_some() || accepted.is_some()).then_some(drift))
    };
    compare().unwrap_or_else(|error| Some(vec![format!("{error:#}")]))
}

/// `may_ask` is false if the running gateway does not answer.
pub fn check(report: &mut Report, flags: &GatewayFlags, project: &Path, may_ask: bool) {
    // If this fails, the config or the gateway has been reported.
    let Ok(installation) = (if may_ask { Installation::locate(flags) } else { Installation::as_named(flags) }) else {
        return;
    };
    match drift(&installation, project).as_deref() {
        None => {}
        Some([]) => report.pass("studio", "This machine is as the project's studio file says."),
        Some(drift) => drift.iter().for_each(|sentence| report.fault("studio", sentence, FIX)),
    }
}

/// For the project around the working directory, the gateway's own, and those of its Editors.
pub fn warnings(status: &Status) -> Vec<String> {
    let config = status.config.as_ref().map(PathBuf::from);
    // A caller with only a token has no home to compare with.
    let Ok(installation) = Installation::beside_gateway(&GatewayFlags::default(), config) else { return Vec::new() };
    let of_editors = status.bridge.sessions.iter().filter_map(|session| session.project_path.as_ref());
    let named = status.project.iter().chain(of_editors).map(Path::new);
    let projects =
        BTreeSet::from_iter(installation.project().into_iter().chain(named).filter(|folder| folder.is_dir()));
    let of_project = |project: &Path| {
        let drift = drift(&installation, project).unwrap_or_default();
        Vec::from_iter(drift.iter().map(|sentence| format!("{}: {sentence} {FIX}", project.display())))
    };
    projects.into_iter().flat_map(of_project).collect()
}
