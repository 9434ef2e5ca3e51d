//! Whether an agent obeys a project's config yet. Only its user can say that it may, so this reads and never writes.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use scenegate_home::environment::folder;
use serde_json::Value;

use super::Place;
use super::agents::{Agent, ENTRY_NAME, Target};
use super::document::Document;
use crate::fields::{is_true, list, text};

/// What the user does, once, for the agent to take up a project's entry.
pub fn step(agent: &Agent) -> &'static str {
    match agent.target {
        Target::ClaudeCode => "Start `claude` in the project, trust the folder, and approve the scenegate server.",
        Target::Codex => "Start `codex` in the project, and trust the folder.",
        _ => "Open the project in the agent, and enable the scenegate server when it asks.",
    }
}

/// `None` for an agent that keeps the answer where it cannot be read.
pub fn is_given(agent: &Agent, project: &Path) -> Result<Option<bool>> {
    let folders: Vec<PathBuf> = [project.to_owned()].into_iter().chain(repository_of(project)).collect();
    // What the user's config says of the project, and then of its repository.
    let records = || -> Result<Vec<Value>> {
        let known = Document::open(agent.place(None)?)?.get(&["projects"]).unwrap_or_default();
        let record = |folder: &PathBuf| known.as_object()?.iter().find(|(key, _)| is_same_folder(key, folder));
        Ok(folders.iter().filter_map(record).map(|(_, record)| record.clone()).collect())
    };
    Ok(match agent.target {
        Target::ClaudeCode => Some(claude_code_starts_it(&folders, records()?)?),
        Target::Codex => Some(records()?.first().is_some_and(|record| text(record, "trust_level") == "trusted")),
        _ => None,
    })
}

/// The server must be approved. A project's own settings can do that only once its folder is trusted.
fn claude_code_starts_it(folders: &[PathBuf], mut settings: Vec<Value>) -> Result<bool> {
    let read = |place| anyhow::Ok(Document::open(place)?.get(&[]).unwrap_or_default());
    let is_trusted = settings.iter().any(|record| is_true(record, "hasTrustDialogAccepted"));
    for folder in folders {
        for file in [".claude/settings.json", ".claude/settings.local.json"] {
            settings.push(read(Place::in_project(folder, file))?);
        }
    }
    let users = read(Place::of_user(&folder(&["CLAUDE_CONFIG_DIR"], ".claude")?.join("settings.json")))?;

    let names_ours = |settings: &Value, key| list(settings, key).iter().any(|name| name == ENTRY_NAME);
    let approves =
        |settings| is_true(settings, "enableAllProjectMcpServers") || names_ours(settings, "enabledMcpjsonServers");
    let rejects =
        |settings| names_ours(settings, "disabledMcpjsonServers") || names_ours(settings, "disabledMcpServers");
    let is_approved = approves(&users) || (is_trusted && settings.iter().any(approves));
    Ok(is_approved && !settings.iter().chain([&users]).any(rejects))
}

/// The git repository that holds the project. For a worktree, that is the main one.
fn repository_of(project: &Path) -> Option<PathBuf> {
    let root = project.ancestors().find(|folder| folder.join(".git").exists())?;
    let main = || {
        let link = fs::read_to_string(root.join(".git")).ok()?;
        dunce::canonicalize(root.join(link.strip_prefix("gitdir: ")?.split_once(".git/worktrees/")?.0)).ok()
    };
    Some(main().unwrap_or_else(|| root.into()))
}

fn is_same_folder(key: &str, folder: &Path) -> bool {
    let fold = |path: &str| PathBuf::from(if cfg!(windows) { path.to_lowercase() } else { path.into() });
    folder.to_str().is_some_and(|folder| fold(folder) == fold(key))
}
