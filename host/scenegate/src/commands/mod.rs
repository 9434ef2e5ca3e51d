//! The command line: a file for each command, and a few that they share.

mod allow;
mod approve;
mod audit;
mod audit_filter;
mod audit_text;
mod bundled_reads;
mod call;
mod call_options;
mod changes;
mod changes_filter;
mod changes_text;
mod check;
mod completions;
mod console;
mod diff;
mod doctor;
mod doctor_agents;
mod doctor_editor;
mod doctor_remote;
mod flags;
mod gateway_access;
mod installation;
mod mcp;
mod plugin_add;
mod plugin_build;
mod plugin_command;
mod plugin_create;
mod plugin_form;
mod plugin_inspect;
mod plugin_list;
mod plugin_push;
mod plugin_remove;
mod plugin_standalone;
mod plugin_test;
mod plugin_trust;
mod plugin_watch;
mod revert;
mod serve;
mod setup;
mod short_forms;
mod skill;
mod skill_fetch;
mod status;
mod stop;
mod store;
mod token;
mod tools;

use std::ffi::OsString;

use anyhow::Result;
use clap::error::ErrorKind;
use clap::{CommandFactory, Parser, Subcommand};

use crate::exit::Exit;
use crate::process::COMPILE_COMMAND;
use crate::{remote, terminal};
use call_options::Leading;
use flags::Output;

const EXIT_CODES: &str =
    "Exit codes: 0 done, 1 the tool failed, 2 usage or bad arguments, 3 refused, 4 no Editor or no answer.";

/// A gateway that lets AI agents and people drive the Unity Editor safely.
#[derive(Parser)]
#[command(version, after_help = EXIT_CODES)]
pub struct Cli {
    #[command(flatten)]
    leading: Leading,
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Run the gateway that Editors and callers connect to
    Serve(serve::Serve),
    /// Stop the running gateway, once its changes in flight have ended
    Stop(Output),
    /// Call one tool, through the running gateway or else on the saved project
    Call(call::Call),
    /// Check the saved project, as in CI, and exit with 1 for a new finding
    Check(check::Check),
    /// Show whether the gateway runs, and what it allows
    Status(Output),
    /// List the connected Editors
    Sessions(Output),
    /// List the tools, or describe one
    Tools(tools::Tools),
    /// Show what changed between git revisions, by object, component and field
    Diff(diff::Diff),
    /// Serve MCP on standard input and output, hosting the gateway if none is running
    Mcp(mcp::Mcp),
    /// Install the Unity add-on, or add scenegate to an agent's config
    Setup(setup::Setup),
    /// Manage the skill that teaches an agent these tools
    #[command(subcommand)]
    Skill(skill::Command),
    /// Check the whole set-up, and print the fix for each fault
    Doctor(doctor::Doctor),
    /// Write, install and check plugins
    #[command(subcommand)]
    Plugin(Plugin),
    /// Choose the third-party tools that count as read-only
    #[command(subcommand)]
    Allow(allow::Command),
    /// List, find and download your own Asset Store purchases
    Store(store::Arguments),
    /// Give each agent a token of its own, with a profile
    #[command(subcommand)]
    Token(token::Command),
    #[command(flatten)]
    Short(short_forms::Command),
    /// Print a one-time link to the operator's console
    Console,
    /// Show the changes that wait for a person, and approve or deny them
    Approve(approve::Approve),
    /// Print a shell's completion script
    Completions { shell: clap_complete::Shell },
    /// List what calls have changed in projects
    Changes(changes::Changes),
    /// Put files back as they were before some changes
    Revert(revert::Revert),
    /// Show the audit log
    Audit(audit::Audit),
    /// The gateway's own child process
    #[command(name = COMPILE_COMMAND, hide = true)]
    CompileComponent,
    #[command(external_subcommand)]
    OfPlugin(Vec<OsString>),
}

#[derive(Subcommand)]
enum Plugin {
    /// Start a new plugin, with one tool and its test
    Create(plugin_create::Create),
    /// Compile a plugin's source, check it and install it
    Build(plugin_build::Build),
    /// Run a plugin's cases in the sandbox, with no Editor
    Test(plugin_test::Test),
    /// Give a plugin a stub Editor, so that the wasmtime command can run it
    Standalone(plugin_standalone::Standalone),
    /// Install or update a WASM plugin from a file, an HTTPS URL or an OCI registry
    Add(plugin_add::Add),
    /// Publish a WASM plugin to an OCI registry
    Push(plugin_push::Push),
    /// List the plugins of every kind, with those that are untrusted, refused or shadowed
    List(plugin_list::List),
    /// Show what a plugin can do, installed or not
    Inspect(plugin_inspect::Inspect),
    /// Remove a plugin, with its allowlist entries and its trust
    Remove(plugin_remove::Remove),
    /// Trust the present bytes of a project's own plugin
    Trust(plugin_trust::Trust),
    /// Run a plugin's command, even if a built-in command has its name
    #[command(disable_help_flag = true)]
    Run(plugin_command::Run),
}

impl Cli {
    /// Only the main help, and a command that may have taken a plugin's name, look for plugins.
    pub fn read() -> Self {
        let words: Vec<OsString> = std::env::args_os().skip(1).take(2).collect();
        let asks_for_help =
            words.len() < 2 && words.iter().all(|word| word == "--help" || word == "-h" || word == "help");
        if let Some(plugins) = asks_for_help.then(plugin_command::help).flatten() {
            Self::command().after_help(format!("{plugins}\n\n{EXIT_CODES}")).get_matches();
        }
        plugin_command::warn_if_shadowing();
        let cli = Self::parse();
        let takes_leading =
            matches!(cli.command, Command::Short(_) | Command::OfPlugin(_) | Command::Plugin(Plugin::Run(_)));
        if cli.leading != Leading::default() && !takes_leading {
            Self::command().error(ErrorKind::UnknownArgument, "this command takes its options after its name").exit();
        }
        cli
    }

    pub fn run(self) -> Result<Exit> {
        let Self { leading, command } = self;
        terminal::start_logging(matches!(command, Command::Serve(_)));
        if !command.works_without_home() {
            remote::ensure_unset()?;
        }
        match command {
            Command::Serve(arguments) => serve::run(&arguments),
            Command::Stop(output) => stop::run(output),
            Command::Call(arguments) => call::run(&arguments),
            Command::Check(arguments) => check::run(&arguments),
            Command::Status(output) => status::gateway(output),
            Command::Sessions(output) => status::sessions(output),
            Command::Tools(arguments) => tools::run(&arguments),
            Command::Diff(arguments) => diff::run(&arguments),
            Command::Mcp(arguments) => mcp::run(&arguments),
            Command::Setup(arguments) => setup::run(&arguments),
            Command::Skill(command) => skill::run(command),
            Command::Doctor(arguments) => doctor::run(&arguments),
            Command::Plugin(command) => command.run(leading),
            Command::Allow(command) => allow::run(command),
            Command::Store(arguments) => store::run(arguments),
            Command::Token(command) => token::run(command),
            Command::Short(command) => short_forms::run(command, leading),
            Command::Console => console::run(),
            Command::Approve(arguments) => approve::run(arguments),
            Command::Completions { shell } => Ok(completions::run(shell, Self::command())),
            Command::Changes(arguments) => changes::run(&arguments),
            Command::Revert(arguments) => revert::run(&arguments),
            Command::Audit(arguments) => audit::run(&arguments),
            Command::CompileComponent => {
                scenegate_sandbox::compile_stdin_to_stdout().map(|()| Exit::Done).map_err(anyhow::Error::msg)
            }
            Command::OfPlugin(words) => plugin_command::run_unless_built_in(&words, leading),
        }
    }
}

impl Command {
    /// Any other is refused while `SCENEGATE_URL` or `SCENEGATE_TOKEN` is set.
    fn works_without_home(&self) -> bool {
        matches!(
            self,
            Self::Call(_)
                | Self::Status(_)
                | Self::Sessions(_)
                | Self::Tools(_)
                | Self::Diff(_)
                | Self::Mcp(_)
                | Self::Setup(_)
                | Self::Skill(skill::Command::Rebuild { .. })
                | Self::Doctor(_)
                | Self::Plugin(Plugin::Run(_))
                | Self::Short(_)
                | Self::Completions { .. }
                | Self::OfPlugin(_)
        )
    }
}

impl Plugin {
    fn run(self, leading: Leading) -> Result<Exit> {
        match self {
            Self::Create(arguments) => plugin_create::run(&arguments),
            Self::Build(arguments) => plugin_build::run(&arguments),
            Self::Test(arguments) => plugin_test::run(&arguments),
            Self::Standalone(arguments) => plugin_standalone::run(&arguments),
            Self::Add(arguments) => plugin_add::run(&arguments),
            Self::Push(arguments) => plugin_push::run(&arguments),
            Self::List(arguments) => plugin_list::run(&arguments),
            Self::Inspect(arguments) => plugin_inspect::run(&arguments),
            Self::Remove(arguments) => plugin_remove::run(&arguments),
            Self::Trust(arguments) => plugin_trust::run(&arguments),
            Self::Run(arguments) => plugin_command::run(&arguments.words, leading),
        }
    }
}
