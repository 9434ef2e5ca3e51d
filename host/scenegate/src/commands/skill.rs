//! `scenegate skill`

use anyhow::Result;
use clap::Subcommand;

use crate::Exit;
use crate::cli::Setup;
use crate::install::agents::ENTRY_NAME;
use crate::install::{Edit, Place, skill};
use crate::plugins::commands::Installation;
use crate::plugins::skills;
use crate::terminal::say;

#[derive(Subcommand)]
pub enum Command {
    /// Write the skills for Claude Code and OpenClaw, from the catalogue, the plugins and the project's notes
    Rebuild {
        /// Show the skill, and change nothing
        #[arg(long)]
        print: bool,
        #[command(flatten)]
        setup: Setup,
    },
    #[command(flatten)]
    Fetch(super::skill_fetch::Command),
}

pub fn run(command: Command) -> Result<Exit> {
    match command {
        Command::Rebuild { print, setup } => rebuild(print, &setup),
        Command::Fetch(command) => super::skill_fetch::run(command),
    }
}

fn rebuild(print: bool, setup: &Setup) -> Result<Exit> {
    let listing = super::tools::listing(setup)?;
    super::tools::warn_of_plugins(&listing);
    let text = skill::compose(&listing) + &skills::sections(&Installation::locate(setup)?);
    if print {
        say(text.trim_end());
        return Ok(Exit::Done);
    }
    for (name, text) in [(ENTRY_NAME, text.as_str()), skill::AUTHORING] {
        for file in skill::files(name)? {
            say(&Edit::whole(Place::of_user(&file), text.into()).apply()?);
        }
    }
    Ok(Exit::Done)
}
