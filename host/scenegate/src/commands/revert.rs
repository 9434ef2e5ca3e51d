//! `scenegate revert`

use anyhow::Result;
use clap::Args;
use scenegate_gate::Approver;
use scenegate_home::Home;
use scenegate_home::history::{FileChange, Revert as Outcome, RevertRequest};

use super::changes_filter::Selection;
use super::changes_text::{one_line, place};
use super::flags::Output;
use super::gateway_access::{block_on_one_thread, with_own_gateway};
use crate::client::Client;
use crate::exit::Exit;
use crate::terminal::{complain, say, say_json, warn};

#[derive(Args)]
pub struct Revert {
    #[command(flatten)]
    selection: Selection,
    /// Leave the files that were not kept as they are, and revert the rest
    #[arg(long)]
    skip_unkept: bool,
    /// Do it [default: show what it would do]
    #[arg(long)]
    confirm: bool,
    #[command(flatten)]
    output: Output,
}

pub fn run(arguments: &Revert) -> Result<Exit> {
    let request = RevertRequest { filter: arguments.selection.filter(None)?, skip_unkept: arguments.skip_unkept };
    let outcome = match Client::find(&Home::locate()?)? {
        Some(client) => block_on_one_thread(client.revert(request, arguments.confirm))??,
        None => with_own_gateway(arguments.selection.settings()?, async |gateway| match arguments.confirm {
            true => Ok(gateway.revert(request, Approver::Terminal).await?),
            false => Ok(gateway.preview_revert(request).await?),
        })?,
    };
    if arguments.output.json {
        say_json(&outcome);
    } else {
        show(&outcome);
    }
    Ok(if outcome.obstacles.is_empty() { Exit::Done } else { Exit::Refused })
}

fn show(Outcome { id, project, changes, files, obstacles, can_skip_unkept, warnings }: &Outcome) {
    warnings.iter().for_each(|warning| warn(one_line(warning)));
    if !obstacles.is_empty() {
        complain("Nothing was reverted:");
        obstacles.iter().for_each(|obstacle| complain(&format!("  {}", one_line(obstacle))));
        return complain(match can_skip_unkept {
            true => "To leave the files that were not kept as they are, and revert the rest, add --skip-unkept.",
            false => "To read what a file held, run `scenegate changes ID --before PATH`.",
        });
    }
    if files.is_empty() {
        return say("There is no file to revert.");
    }
    let count = if changes.len() == 1 { "1 change".into() } else { format!("{} changes", changes.len()) };
    let project = one_line(project.as_deref().unwrap_or_default());
    say(&format!("{} {count} in {project}:", if id.is_some() { "Reverted" } else { "This would revert" }));
    for file in files {
        let action = match file.change {
            FileChange::Added | FileChange::Changed => "restore",
            FileChange::Removed => "remove",
            FileChange::Moved => "move",
        };
        say(&format!("  {action:8} {}", place(file.from.as_deref(), &file.path)));
    }
    say(&match id {
        Some(id) => format!("To take this back: scenegate revert {id} --confirm"),
        None => "Nothing was touched. To do it, add --confirm.".into(),
    });
}
