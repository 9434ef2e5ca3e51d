//! `scenegate skill`

use anyhow::Result;
use clap::Subcommand;

use super::flags::GatewayFlags;
use super::gateway_access::{listing, remote};
use super::installation::Installation;
use super::plugin_command::is_built_in;
use crate::exit::Exit;
use crate::setup::agents::ENTRY_NAME;
use crate::setup::plugin_sections::sections;
use crate::setup::skill;
use crate::terminal::{say, warn};

#[derive(Subcommand)]
pub enum Command {
    /// Write the skills for each agent, from the catalogue, the plugins and the project's notes
    Rebuild {
        /// Show the skill, and change nothing
        #[arg(long)]
        print: bool,
        #[command(flatten)]
        flags: GatewayFlags,
    },
    #[command(flatten)]
    Fetch(super::skill_fetch::Command),
}

pub fn run(command: Command) -> Result<Exit> {
    match command {
        Command::Rebuild { print, flags } => rebuild(print, &flags),
        Command::Fetch(command) => super::skill_fetch::run(command),
    }
}

fn rebuild(print: bool, flags: &GatewayFlags) -> Result<Exit> {
    let installation = remote(flags)?.is_none().then(|| Installation::locate(flags)).transpose()?;
    let listing = listing(flags)?;
    super::tools::warn_of_plugins(&listing);
    let mut text = skill::compose(&listing);
    match &installation {
        Some(installation) => text += &sections(installation.search(), installation.project(), is_built_in),
        None => warn("With SCENEGATE_TOKEN set, the plugins' own skill files and the project's notes are left out."),
    }
    if print {
        say(text.trim_end());
        return Ok(Exit::Done);
    }
    for (name, text) in [(ENTRY_NAME, text.as_str())].into_iter().chain(skill::FIXED) {
        for edit in skill::edits(name, text)? {
            say(&edit.apply()?);
        }
    }
    Ok(Exit::Done)
}
