//! Everything that a person reads goes through here, where other people's text is made inert.

mod outline;
mod progress;
mod question;

use std::io::{self, IsTerminal, Write};

use scenegate_plugins::third_party_text::{spelled_out, spelled_out_json};
use serde_json::Value;
use tracing::Level;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

use crate::fields::list;
pub use outline::outline;
pub use progress::ProgressBar;
pub use question::{Detail, plan, question};

pub fn start_logging(is_gateway: bool) {
    // Libraries log requests, which hold users' text.
    let own_events = Targets::new().with_target("scenegate", if is_gateway { Level::INFO } else { Level::WARN });
    let logger = tracing_subscriber::fmt().with_writer(io::stderr).with_target(false);
    if is_gateway {
        logger.finish().with(own_events).init();
    } else {
        logger.without_time().finish().with(own_events).init();
    }
}

/// A closed pipe is the reader's choice, not a failure.
pub fn say(text: &str) {
    let _ = writeln!(io::stdout(), "{}", inert(text));
}

pub fn say_json(value: &impl serde::Serialize) {
    let _ = writeln!(io::stdout(), "{}", spelled_out_json(&serde_json::to_string(value).unwrap_or_default()));
}

pub fn complain(text: &str) {
    let _ = writeln!(io::stderr(), "{}", inert(text));
}

pub fn warn(warning: impl std::fmt::Display) {
    complain(&format!("warning: {warning}"));
}

/// Asks for a yes or a no. `None` without a terminal, where nobody is asked.
pub fn agrees(question: &str) -> io::Result<Option<bool>> {
    if !io::stdin().is_terminal() {
        return Ok(None);
    }
    complain(&format!("{question} [y/N]"));
    let mut answer = String::new();
    io::stdin().read_line(&mut answer)?;
    Ok(Some(matches!(answer.trim().to_lowercase().as_str(), "y" | "yes")))
}

/// Shows the `warnings` of a reply or a result.
pub fn warn_of(value: &Value) {
    list(value, "warnings").iter().filter_map(Value::as_str).for_each(warn);
}

/// One word for a POSIX shell.
pub fn shell_word(text: &str) -> String {
    let is_plain = |letter: char| letter.is_alphanumeric() || "/._-:".contains(letter);
    if text.chars().all(is_plain) { text.into() } else { format!("'{}'", text.replace('\'', r"'\''")) }
}

/// Rows of cells, in aligned columns.
pub fn table<const N: usize>(rows: impl IntoIterator<Item = [String; N]>) -> String {
    let rows: Vec<[String; N]> = rows.into_iter().map(|row| row.map(|cell| cell.replace('\n', " "))).collect();
    let mut widths = [0; N];
    for (column, cell) in rows.iter().flat_map(|row| row.iter().enumerate()) {
        if let Some(width) = widths.get_mut(column) {
            *width = cell.chars().take(MAX_COLUMN_WIDTH).count().max(*width);
        }
    }
    let line = |row: &[String; N]| {
        let cells = row.iter().zip(widths).map(|(cell, width)| format!("{cell:width$}"));
        cells.collect::<Vec<_>>().join("  ").trim_end().to_owned()
    };
    rows.iter().map(line).collect::<Vec<_>>().join("\n")
}

/// A longer cell pushes its own row out of line, and no other.
const MAX_COLUMN_WIDTH: usize = 60;

/// Spells out what a terminal would obey, and what a person would not see.
pub fn inert(text: &str) -> String {
    spelled_out(&text.replace("\r\n", "\n"))
}
