//! The command line, as typed.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::error::ErrorKind;
use clap::{Args, CommandFactory, Parser, Subcommand, ValueEnum};

use crate::commands;
use crate::plugins::commands::{self as plugins, Leading};

pub const DEFAULT_PORT: u16 = 27183;
pub const COMPILE_COMMAND: &str = "compile-component";
const EXIT_CODES: &str =
    "Exit codes: 0 done, 1 the tool failed, 2 usage or bad arguments, 3 refused, 4 no Editor or no answer.";

/// A gateway that lets AI agents and people drive the Unity Editor safely.
#[derive(Parser)]
#[command(version, after_help = EXIT_CODES)]
pub struct Cli {
    #[command(flatten)]
    pub leading: Leading,
    #[command(subcommand)]
    pub command: Command,
}

impl Cli {
    /// Only the main help looks for plugins.
    pub fn read() -> Self {
        let words: Vec<OsString> = std::env::args_os().skip(1).take(2).collect();
        let asks_for_help =
            words.len() < 2 && words.iter().all(|word| word == "--help" || word == "-h" || word == "help");
        if let Some(plugins) = asks_for_help.then(plugins::external::help).flatten() {
            Self::command().after_help(format!("{plugins}\n\n{EXIT_CODES}")).get_matches();
        }
        let cli = Self::parse();
        if cli.leading != Leading::default() && !matches!(cli.command, Command::Short(_) | Command::External(_)) {
            Self::command().error(ErrorKind::UnknownArgument, "this command takes its options after its name").exit();
        }
        cli
    }
}

#[derive(Subcommand)]
pub enum Command {
    /// Run the gateway that Editors and callers connect to
    Serve(Serve),
    /// Call one tool, through the running gateway or else on the saved project
    Call(commands::call::Call),
    /// Show whether the gateway runs, and what it allows
    Status(Output),
    /// List the connected Editors
    Sessions(Output),
    /// List the tools, or describe one
    Tools(Tools),
    /// Serve MCP on standard input and output, hosting the gateway if none is running
    Mcp(Mcp),
    /// Install the Unity add-on, or add scenegate to an agent's config
    Setup(Install),
    /// Manage the skill that teaches an agent these tools
    #[command(subcommand)]
    Skill(commands::skill::Command),
    /// Check the whole set-up, and print the fix for each fault
    Doctor(Doctor),
    /// Write, install and check plugins
    #[command(subcommand)]
    Plugin(Plugin),
    /// Choose the third-party tools that count as read-only
    #[command(subcommand)]
    Allow(plugins::allow::Command),
    #[command(flatten)]
    Short(plugins::short_forms::Command),
    #[command(flatten)]
    Oversight(commands::oversight::Command),
    #[command(flatten)]
    Completions(commands::completions::Command),
    /// Show the audit log
    Audit(commands::audit::Audit),
    /// The gateway's own child process
    #[command(name = COMPILE_COMMAND, hide = true)]
    CompileComponent,
    #[command(external_subcommand)]
    External(Vec<OsString>),
}

#[derive(Subcommand)]
pub enum Plugin {
    #[command(flatten)]
    Authoring(commands::authoring::Command),
    #[command(flatten)]
    Operating(plugins::Command),
}

#[derive(Args)]
pub struct Serve {
    /// The loopback port; 0 picks a free one
    #[arg(long, value_name = "N", default_value_t = DEFAULT_PORT)]
    pub port: u16,
    /// Also offer the stock add-on's local bridge, gated, for scripts written against it
    #[arg(long, value_name = "PORT", num_args = 0..=1, default_missing_value = "27182")]
    pub mcp_bridge: Option<u16>,
    #[command(flatten)]
    pub setup: Setup,
}

#[derive(Args)]
pub struct Tools {
    /// A tool's name, or words to search for
    pub query: Option<String>,
    #[command(flatten)]
    pub output: Output,
    #[command(flatten)]
    pub setup: Setup,
}

#[derive(Args)]
pub struct Mcp {
    /// The loopback port, if this process hosts the gateway [default: 27183, or a free one if that is taken]
    #[arg(long, value_name = "N")]
    pub port: Option<u16>,
    #[command(flatten)]
    pub setup: Setup,
}

#[derive(Args)]
pub struct Install {
    pub target: Target,
    /// The Unity project [default: the one around the working directory]
    #[arg(long, value_name = "DIR")]
    pub project: Option<PathBuf>,
    /// Change the agent's config for all projects, even from inside one
    #[arg(long, conflicts_with = "project")]
    pub user: bool,
    /// Show what would be written, and change nothing
    #[arg(long)]
    pub print: bool,
    /// Replace the stock OpenClaw add-on without asking
    #[arg(long)]
    pub replace_stock: bool,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Target {
    Unity,
    ClaudeCode,
    Cursor,
    Vscode,
    Codex,
    Openclaw,
}

#[derive(Args)]
pub struct Doctor {
    /// The port to check while no gateway is running
    #[arg(long, value_name = "N", default_value_t = DEFAULT_PORT)]
    pub port: u16,
    #[command(flatten)]
    pub output: Output,
    #[command(flatten)]
    pub setup: Setup,
}

#[derive(Args, Clone, Copy, Default)]
pub struct Output {
    /// Print JSON, and nothing else, on standard output
    #[arg(long)]
    pub json: bool,
}

/// What a gateway is built from.
#[derive(Args, Clone, Default)]
pub struct Setup {
    /// The Unity project [default: the one around the working directory]
    #[arg(long, value_name = "DIR")]
    pub project: Option<PathBuf>,
    /// A folder of .wasm plugins, ahead of the installed ones; may be repeated
    #[arg(long, value_name = "DIR")]
    pub plugins: Vec<PathBuf>,
    /// The operator's config [default: config.toml in SCENEGATE_HOME]
    #[arg(long, value_name = "FILE")]
    pub config: Option<PathBuf>,
}
