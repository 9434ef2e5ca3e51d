//! `scenegate skill`

use anyhow::Result;
use clap::Subcommand;

use crate::Exit;
use crate::cli::Setup;
use crate::install::{Edit, Place, skill};
use crate::terminal::say;

#[derive(Subcommand)]
pub enum Command {
    /// Write SKILL.md for Claude Code and OpenClaw, from the catalogue and the installed plugins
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
    let text = skill::compose(&listing);
    if print {
        say(text.trim_end());
        return Ok(Exit::Done);
    }
    for file in skill::files()? {
        say(&Edit::whole(Place::of_user(&file), text.clone()).apply()?);
    }
    Ok(Exit::Done)
}
