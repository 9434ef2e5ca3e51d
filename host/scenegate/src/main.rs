//! The `scenegate` command: the gateway, and the programs that call it.

mod access;
mod cli;
mod client;
mod commands;
mod fields;
mod gateway;
mod host;
mod install;
mod mcp;
mod server;
mod settings;
mod terminal;

use std::process::ExitCode;

use clap::Parser;
use scenegate_gate::Code;

use cli::{Cli, Command, Skill};

/// How the process ends. The numbers are a contract.
#[derive(Clone, Copy)]
enum Exit {
    Done = 0,
    Failed = 1,
    Usage = 2,
    Refused = 3,
    NoAnswer = 4,
}

impl From<Code> for Exit {
    fn from(code: Code) -> Self {
        match code {
            Code::ToolFailed | Code::LimitExceeded => Self::Failed,
            Code::InvalidArguments => Self::Usage,
            Code::Refused => Self::Refused,
            Code::NoEditor
            | Code::AmbiguousEditor
            | Code::NeedsLiveEditor
            | Code::Timeout
            | Code::OutcomeUnknown
            | Code::Busy => Self::NoAnswer,
        }
    }
}

fn main() -> ExitCode {
    let command = Cli::parse().command;
    terminal::start_logging(matches!(command, Command::Serve(_)));
    let outcome = match command {
        Command::Serve(arguments) => commands::serve::run(&arguments),
        Command::Call(arguments) => commands::call::run(&arguments),
        Command::Status(output) => commands::status::gateway(output),
        Command::Sessions(output) => commands::status::sessions(output),
        Command::Tools(arguments) => commands::tools::run(&arguments),
        Command::Mcp(arguments) => commands::mcp::run(arguments),
        Command::Setup(arguments) => commands::setup::run(&arguments),
        Command::Skill(Skill::Rebuild { print, setup }) => commands::skill::rebuild(print, &setup),
        Command::Doctor(arguments) => commands::doctor::run(&arguments),
        Command::CompileComponent => {
            scenegate_sandbox::compile_stdin_to_stdout().map(|()| Exit::Done).map_err(anyhow::Error::msg)
        }
    };
    let exit = outcome.unwrap_or_else(|error| {
        terminal::complain(&format!("{error:#}"));
        error.downcast_ref::<scenegate_gate::Failure>().map_or(Exit::Usage, |failure| failure.code.into())
    });
    ExitCode::from(exit as u8)
}
