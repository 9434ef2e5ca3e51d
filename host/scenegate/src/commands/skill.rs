//! `scenegate skill`

use anyhow::{Context, Result, ensure};
use clap::{Args, Subcommand};
use scenegate_gate::{Code, Digest, Failure};
use scenegate_plugins::notes::Notes;
use serde_json::json;

use super::flags::{AuthorFlags, GatewayFlags, Output, parse_digest};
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
    /// Write the skills for each agent, from the catalogue, the plugins and the project's trusted notes
    Rebuild {
        /// Show the skill, and change nothing
        #[arg(long)]
        print: bool,
        #[command(flatten)]
        flags: GatewayFlags,
    },
    /// Show the project's notes for agents, and trust their present text
    Trust(Trust),
    #[command(flatten)]
    Fetch(super::skill_fetch::Command),
}

#[derive(Args)]
pub struct Trust {
    /// The digest that `skill rebuild` showed; nothing is trusted if the notes have changed since
    #[arg(long, value_name = "DIGEST", value_parser = parse_digest)]
    sha256: Option<Digest>,
    /// Go on trusting earlier notes, for another project or branch
    #[arg(long)]
    keep_earlier: bool,
    /// Stop trusting any project's notes
    #[arg(long, conflicts_with_all = ["sha256", "keep_earlier"])]
    revoke: bool,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    flags: AuthorFlags,
}

pub fn run(command: Command) -> Result<Exit> {
    match command {
        Command::Rebuild { print, flags } => rebuild(print, &flags),
        Command::Trust(arguments) => trust(&arguments),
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

fn trust(arguments: &Trust) -> Result<Exit> {
    let installation = Installation::locate(&arguments.flags.gateway())?;
    let (config, file) = (installation.config(), installation.config().file.display());
    if arguments.revoke {
        ensure!(config.distrust(Notes::TRUSTED_AS)?, "{file} trusts no project's notes.");
        let line = format!("{file} no longer trusts any project's notes. Run `scenegate skill rebuild`.");
        arguments.output.print(&json!({"revoked": Notes::TRUSTED_AS, "config": file.to_string()}), &[line]);
        return Ok(Exit::Done);
    }

    let project = installation.project().context("Run this inside a Unity project, or name one with --project.")?;
    let notes = Notes::read(project)?;
    ensure!(!notes.files().is_empty(), "The project has no notes, such as .scenegate/skill-extra.md.");
    let digest = notes.digest();
    let changed = format!("The project's notes now have the digest {digest}. Nothing was trusted: read them again.");
    ensure!(arguments.sha256.is_none_or(|meant| meant == digest), Failure::new(Code::Refused, changed));
    if !arguments.keep_earlier {
        config.trust(Notes::TRUSTED_AS, digest)?;
    } else if !notes.are_trusted(&installation.rules) {
        config.trust_also(Notes::TRUSTED_AS, digest)?;
    }

    let show = |(path, text): (&String, &String)| format!("{path}\n  {}\n", text.trim().replace('\n', "\n  "));
    let mut lines = Vec::from_iter(notes.files().iter().map(show));
    lines.push(format!("{file} now trusts these notes. Any change to them ends that. Run `scenegate skill rebuild`."));
    arguments.output.print(&json!({"sha256": digest, "files": notes.files(), "config": file.to_string()}), &lines);
    Ok(Exit::Done)
}
