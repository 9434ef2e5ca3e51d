//! `scenegate changes`

use std::io::{self, Write};

use anyhow::{Context, Result, bail};
use clap::Args;
use scenegate_gateway::diff_of;
use scenegate_home::Home;
use scenegate_home::history::{Change, ChangedFile, Changes as Listed, Content, History};
use scenegate_project::OfflineEditor;
use serde_json::json;

use super::changes_filter::Selection;
use super::changes_text;
use super::flags::Output;
use super::gateway_access::block_on_one_thread;
use crate::client::Client;
use crate::exit::Exit;
use crate::fields::merged;
use crate::terminal::{say, say_json, warn};

#[derive(Args)]
pub struct Changes {
    #[command(flatten)]
    selection: Selection,
    /// Only changes to a file that matches, such as Assets/Scenes/** or *.cs
    #[arg(long, value_name = "GLOB")]
    path: Option<String>,
    /// Show how each file changed
    #[arg(long)]
    diff: bool,
    /// Print this file's bytes as they were before the oldest of the changes, and nothing else
    #[arg(long, value_name = "PATH", conflicts_with_all = ["diff", "json"])]
    before: Option<String>,
    #[command(flatten)]
    output: Output,
}

pub fn run(arguments: &Changes) -> Result<Exit> {
    let settings = arguments.selection.settings()?;
    // Only the running gateway can look into a change of its own that was cut off. If it fails to, a warning says so.
    if let Ok(Some(client)) = Client::find(&Home::locate()?) {
        let _ = block_on_one_thread(client.settle_history())?;
    }
    let history = History::new(settings.home());
    let filter = arguments.selection.filter(arguments.path.clone())?;
    let Listed { changes, warnings } = history.list(&filter, &settings.rules().config)?;
    if !arguments.output.json {
        warnings.iter().for_each(warn);
    }
    if let Some(path) = &arguments.before {
        return print_before(&history, &changes, path);
    }

    let offline = OfflineEditor::storing_in(settings.home().cache().join("index"));
    let diffs = |change: &Change| arguments.diff.then(|| diff_of(change, &history, &offline, &settings.rules()));
    if arguments.output.json {
        let with_diff = |change| merged(json!(change), diffs(change).map_or(json!({}), |diff| json!({"diff": diff})));
        let rest = json!(Listed { changes: Vec::new(), warnings });
        say_json(&merged(rest, json!({"changes": changes.iter().map(with_diff).collect::<Vec<_>>()})));
    } else if changes.is_empty() {
        say("The history has no such change.");
    } else {
        let mut project = None;
        for change in &changes {
            if project.replace(&change.call.project) != Some(&change.call.project) {
                say(&changes_text::heading(change));
            }
            say(&changes_text::change(change, diffs(change).as_deref()));
        }
    }
    Ok(Exit::Done)
}

fn print_before(history: &History, changes: &[Change], path: &str) -> Result<Exit> {
    let path = path.replace('\\', "/");
    let mut files = changes.iter().flat_map(|change| &change.files);
    let file = files.find(|file| *file.from.as_ref().unwrap_or(&file.path) == path);
    let file = file.with_context(|| format!("None of these changes touched {path}. Spell it as they list it."))?;
    match history.contents(&ChangedFile { after: None, ..file.clone() }, u64::MAX) {
        [Content::Bytes(bytes), _] => match io::stdout().write_all(&bytes).and_then(|()| io::stdout().flush()) {
            Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
            _ => Ok(Exit::Done),
        },
        [Content::Absent, _] => bail!("There was no file at {path} before that change."),
        [Content::Unavailable { .. }, _] => bail!("What {path} held before that change was not kept."),
    }
}
