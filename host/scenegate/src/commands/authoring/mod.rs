//! `scenegate plugin create | build | test | standalone`

mod build;
mod case;
mod create;
mod difference;
mod embedded;
mod replay;
mod source;
mod standalone;
mod test;
mod toolchain;
mod watch;

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use clap::{Args, Subcommand};
use scenegate_sandbox::Origin;

use crate::Exit;
use crate::cli::Setup;
use crate::gateway::Gateway;

#[derive(Subcommand)]
pub enum Command {
    /// Start a new plugin, with one tool and its test
    Create(create::Create),
    /// Compile a plugin's source, check it and install it
    Build(build::Build),
    /// Run a plugin's cases in the sandbox, with no Editor
    Test(test::Test),
    /// Give a plugin a stub Editor, so that the wasmtime command can run it
    Standalone(standalone::Standalone),
}

#[derive(Args)]
struct Scope {
    /// The Unity project [default: the one around the working directory]
    #[arg(long, value_name = "DIR")]
    project: Option<PathBuf>,
    /// The operator's config [default: config.toml in SCENEGATE_HOME]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
}

impl Scope {
    fn setup(&self) -> Setup {
        Setup { project: self.project.clone(), plugins: Vec::new(), config: self.config.clone() }
    }
}

pub fn run(command: Command) -> Result<Exit> {
    match command {
        Command::Create(arguments) => create::run(&arguments),
        Command::Build(arguments) => build::run(&arguments),
        Command::Test(arguments) => test::run(&arguments),
        Command::Standalone(arguments) => standalone::run(&arguments),
    }
}

fn read_component(gateway: &Gateway, file: &Path) -> Result<Vec<u8>> {
    let read = Origin::File(file.into()).read(gateway.settings.rules().policy.limits.component_bytes());
    read.map(|(_, bytes)| bytes).map_err(|why| anyhow!("{} cannot be loaded: {why}.", file.display()))
}

/// One word for a POSIX shell.
fn shell_word(text: &str) -> String {
    let is_plain = |letter: char| letter.is_alphanumeric() || "/._-:".contains(letter);
    if text.chars().all(is_plain) { text.into() } else { format!("'{}'", text.replace('\'', r"'\''")) }
}
