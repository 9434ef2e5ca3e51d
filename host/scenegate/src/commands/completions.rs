//! `scenegate completions`

use clap_complete::Shell;

use crate::exit::Exit;
use crate::terminal::say;

pub fn run(shell: Shell, mut commands: clap::Command) -> Exit {
    // Into memory, because the generator panics when a pipe closes.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut commands, env!("CARGO_BIN_NAME"), &mut script);
    say(String::from_utf8_lossy(&script).trim_end());
    Exit::Done
}
