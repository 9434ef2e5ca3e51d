//! The command line, as typed.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand};

pub const COMPILE_COMMAND: &str = "compile-component";

/// A gateway that lets AI agents and people drive the Unity Editor safely.
#[derive(Parser)]
#[command(
    version,
    after_help = "Exit codes: 0 done, 1 the tool failed, 2 usage or bad arguments, 3 refused, \
                                 4 no Editor or no answer."
)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Run the gateway that Editors and callers connect to
    Serve(Serve),
    /// Call one tool, through the running gateway or else on the saved project
    Call(Call),
    /// Show whether the gateway runs, and what it allows
    Status(Output),
    /// List the connected Editors
    Sessions(Output),
    /// List the tools, or describe one
    Tools(Tools),
    /// The gateway's own child process
    #[command(name = COMPILE_COMMAND, hide = true)]
    CompileComponent,
}

#[derive(Args)]
pub struct Serve {
    /// The loopback port; 0 picks a free one
    #[arg(long, value_name = "N", default_value_t = 27183)]
    pub port: u16,
    #[command(flatten)]
    pub setup: Setup,
}

#[derive(Args)]
pub struct Call {
    /// The tool's name, such as scene.list
    pub tool: String,
    /// Its parameters as a JSON object, or - to read them from standard input
    #[arg(value_name = "JSON")]
    pub parameters: Option<String>,
    /// The Editor to use, when several are connected
    #[arg(long, value_name = "ID")]
    pub session: Option<String>,
    /// Confirm a project-changing call
    #[arg(long)]
    pub confirm: bool,
    /// Show how the call is classified, and run nothing
    #[arg(long)]
    pub dry_run: bool,
    /// Exit with 1 when the result lists findings
    #[arg(long)]
    pub fail_on_findings: bool,
    #[command(flatten)]
    pub output: Output,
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

#[derive(Args, Clone, Copy)]
pub struct Output {
    /// Print JSON, and nothing else, on standard output
    #[arg(long)]
    pub json: bool,
}

/// What a gateway is built from.
#[derive(Args)]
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
