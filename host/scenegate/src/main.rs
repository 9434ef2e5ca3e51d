//! The `scenegate` command: the entrances to the gateway, which parse and print and decide nothing, and `setup`.

mod access;
mod check;
mod client;
mod commands;
mod console;
mod exit;
mod fields;
mod host;
mod http;
mod listener;
mod mcp;
mod process;
mod remote;
mod setup;
#[cfg(unix)]
mod socket;
mod takeover;
mod terminal;

use std::process::ExitCode;

use scenegate_gate::Failure;

use commands::Cli;
use exit::Exit;

fn main() -> ExitCode {
    let exit = Cli::read().run().unwrap_or_else(|error| {
        terminal::complain(&format!("{error:#}"));
        error.downcast_ref::<Failure>().map_or(Exit::Usage, |failure| failure.code.into())
    });
    ExitCode::from(exit as u8)
}
