//! Prints a report. Standard output gets the chosen format alone.

use clap::ValueEnum;
use serde_json::json;

use super::report::{Report, line_of, one_line};
use super::{github, junit, sarif};
use crate::terminal::{say, say_json, warn};

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Format {
    Text,
    Json,
    Sarif,
    Junit,
    Github,
}

impl Report {
    pub fn print(&self, format: Format) {
        self.warnings.iter().map(|warning| one_line(warning)).for_each(warn);
        match format {
            Format::Text => self.print_lines(self.findings.iter().map(line_of)),
            Format::Github => self.print_lines(self.findings.iter().map(|finding| github::annotation(self, finding))),
            Format::Sarif => say_json(&sarif::log(self)),
            Format::Junit => say(&junit::document(self)),
            Format::Json => say_json(&json!({
                "ok": !self.fails(),
                "tools": self.tools,
                "findings": self.findings,
                "total": self.findings.len(),
                "known": self.known,
                "mended": self.mended,
                "warnings": self.warnings,
            })),
        }
    }

    fn print_lines(&self, lines: impl Iterator<Item = String>) {
        say(&Vec::from_iter(lines.chain([self.summary()])).join("\n"));
    }
}
