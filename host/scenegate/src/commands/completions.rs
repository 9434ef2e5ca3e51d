//! `scenegate completions`

use anyhow::Result;
use clap::{CommandFactory, Subcommand};
use clap_complete::Shell;

use crate::Exit;
use crate::cli::Cli;
use crate::terminal::say;

#[derive(Subcommand)]
pub enum Command {
    /// Print a shell's completion script
    Completions { shell: Shell },
}

pub fn run(Command::Completions { shell }: Command) -> Result<Exit> {
    // Into memory, because the generator panics when a pipe closes.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), env!("CARGO_BIN_NAME"), &mut script);
    say(String::from_utf8_lossy(&script).trim_end());
    Ok(Exit::Done)
}
