//! The `scenegate` command: the gateway, and the programs that call it.

mod access;
mod audit;
mod cli;
mod client;
mod commands;
mod console;
mod fields;
mod gateway;
mod host;
mod install;
mod mcp;
mod plugins;
mod server;
mod settings;
mod terminal;

use std::process::ExitCode;

use scenegate_gate::Code;

use cli::{Cli, Command, Plugin};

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
    let Cli { leading, command } = Cli::read();
    terminal::start_logging(matches!(command, Command::Serve(_)));
    let outcome = match command {
        Command::Serve(arguments) => commands::serve::run(&arguments),
        Command::Call(arguments) => commands::call::run(&arguments),
        Command::Status(output) => commands::status::gateway(output),
        Command::Sessions(output) => commands::status::sessions(output),
        Command::Tools(arguments) => commands::tools::run(&arguments),
        Command::Mcp(arguments) => commands::mcp::run(arguments),
        Command::Setup(arguments) => commands::setup::run(&arguments),
        Command::Skill(command) => commands::skill::run(command),
        Command::Plugin(Plugin::Authoring(command)) => commands::authoring::run(command),
        Command::Plugin(Plugin::Operating(command)) => plugins::commands::run(command),
        Command::Allow(command) => plugins::commands::allow::run(command),
        Command::Short(command) => plugins::commands::short_forms::run(command, leading),
        Command::External(words) => plugins::commands::external::run(&words, leading),
        Command::Oversight(command) => commands::oversight::run(command),
        Command::Completions(command) => commands::completions::run(command),
        Command::Audit(arguments) => commands::audit::run(&arguments),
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
