//! The commands of unityctl that its plugins' scripts use. Each is one call of a catalogue tool, through the gate.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use clap::{Args, Subcommand, ValueEnum};
use serde_json::{Value, json};

use super::call_options::{CallOptions, Leading, call_and_present};
use crate::exit::Exit;
use crate::fields::{list, merged, text};
use crate::terminal::outline;

#[derive(Subcommand)]
pub enum Command {
    /// Show the Editor's Console, or clear it
    Logs(Logs),
    /// Enter or leave Play mode
    Play(Play),
    /// Take a picture of the game
    #[command(subcommand)]
    Screenshot(Screenshot),
}

#[derive(Args)]
pub struct Logs {
    /// Empty the Console; this is project-changing
    #[arg(value_parser = ["clear"])]
    action: Option<String>,
    /// How many of the newest entries to show
    #[arg(short = 'n', long, value_name = "N", default_value_t = 50)]
    lines: u32,
    /// Add each entry's stack trace
    #[arg(long)]
    stack: bool,
    #[command(flatten)]
    options: CallOptions,
}

#[derive(Args)]
pub struct Play {
    action: PlayAction,
    #[command(flatten)]
    options: CallOptions,
}

#[derive(Clone, Copy, ValueEnum)]
enum PlayAction {
    Enter,
    Exit,
    Status,
}

#[derive(Subcommand)]
pub enum Screenshot {
    /// Save a picture, and say where it is
    Capture {
        /// The PNG file to write [default: a new one in the project's Temp/Screenshots]
        file: Option<PathBuf>,
        #[arg(long, value_name = "PIXELS")]
        width: Option<u32>,
        #[arg(long, value_name = "PIXELS")]
        height: Option<u32>,
        #[command(flatten)]
        options: CallOptions,
    },
}

pub fn run(command: Command, leading: Leading) -> Result<Exit> {
    match command {
        Command::Logs(Logs { action: Some(_), options, .. }) => {
            let call = leading.with(options).call("console.clear", &json!({}));
            call_and_present(&call, |result| Ok((result.clone(), "The Console was cleared.".into())))
        }
        Command::Logs(Logs { action: None, lines, stack, options }) => {
            let parameters = json!({"count": lines, "includeStackTrace": stack.then_some(true)});
            call_and_present(&leading.with(options).call("console.getLogs", &parameters), |result| Ok(logs(result)))
        }
        Command::Play(Play { action, options }) => {
            let tool = match action {
                PlayAction::Enter => "app.play",
                PlayAction::Exit => "app.stop",
                PlayAction::Status => "app.getState",
            };
            call_and_present(&leading.with(options).call(tool, &json!({})), |result| {
                Ok((result.clone(), outline(result)))
            })
        }
        Command::Screenshot(Screenshot::Capture { file, width, height, options }) => {
            let call = leading.with(options).call("debug.screenshot", &json!({"width": width, "height": height}));
            call_and_present(&call, |result| screenshot(result, file.as_deref()))
        }
    }
}

/// In unityctl's shape, whose levels are Unity's own.
fn logs(result: &Value) -> (Value, String) {
    let entry = |row: &Value| {
        let level = if text(row, "type") == "CompileError" { "Error" } else { text(row, "type") };
        json!({"timestamp": row.get("time"), "source": "console", "level": level, "message": text(row, "msg"), "stackTrace": row.get("stack")})
    };
    let entries: Vec<Value> = list(result, "logs").iter().map(entry).collect();
    let line = |entry: &Value| {
        let [time, level, message, stack] = ["timestamp", "level", "message", "stackTrace"].map(|key| text(entry, key));
        format!("{time} {level}: {message}\n{stack}").trim().to_owned()
    };
    (json!({"entries": entries}), entries.iter().map(line).collect::<Vec<_>>().join("\n"))
}

/// This process writes a named file, from the picture in the reply: no Editor is given a path.
fn screenshot(result: &Value, file: Option<&Path>) -> Result<(Value, String)> {
    let mut summary = result.clone();
    let picture = summary.as_object_mut().and_then(|fields| fields.shift_remove("image"));
    if let Some(file) = file {
        let picture =
            picture.with_context(|| format!("The add-on sent no picture, and saved {}", text(result, "path")))?;
        let png = BASE64_STANDARD.decode(text(&picture, "data")).context("The picture is damaged")?;
        let written = fs::create_dir_all(file.parent().unwrap_or(file)).and_then(|()| fs::write(file, png));
        written.with_context(|| format!("{} cannot be written", file.display()))?;
        summary = merged(summary, json!({"path": std::path::absolute(file)?.to_string_lossy()}));
    }
    let path = text(&summary, "path").to_owned();
    Ok((summary, path))
}
