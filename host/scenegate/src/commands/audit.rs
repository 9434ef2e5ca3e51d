//! `scenegate audit`

use std::ops::ControlFlow;
use std::sync::mpsc;

use anyhow::{Context, Result};
use clap::Args;
use notify::{RecursiveMode, Watcher};
use scenegate_home::Home;
use scenegate_home::audit::{AuditReader, Place, Record};
use serde_json::json;

use super::audit_filter::Filter;
use super::audit_text;
use super::flags::Output;
use crate::exit::Exit;
use crate::fields::merged;
use crate::terminal::{say, say_json, warn};

#[derive(Args)]
pub struct Audit {
    #[command(flatten)]
    filter: Filter,
    /// Only the records after this one, named by the position that --json gave it
    #[arg(long, value_name = "POSITION", value_parser = parse_position)]
    after: Option<String>,
    /// Only the last N records
    #[arg(short = 'n', long, value_name = "N")]
    last: Option<usize>,
    /// Go on printing new records
    #[arg(short, long)]
    follow: bool,
    #[command(flatten)]
    output: Output,
}

fn parse_position(text: &str) -> Result<String, &'static str> {
    let is_one = text.trim().split_once('/').is_some_and(|(time, _)| humantime::parse_rfc3339(time).is_ok());
    is_one.then(|| text.trim().into()).ok_or("give the position of a record, as `audit --json` printed it")
}

pub fn run(arguments: &Audit) -> Result<Exit> {
    let home = Home::locate()?;
    // First, so that no record can slip in between the reading and the watching.
    let watch = arguments.follow.then(|| watch(&home)).transpose()?;
    let mut position = arguments.after.clone();
    match (&position, arguments.last) {
        (None, None) => AuditReader::open(&home)?.oldest_first(|record| {
            position = Some(record.position());
            Some(record).filter(|record| arguments.filter.matches(record)).inspect(|record| arguments.show(record));
        })?,
        (_, last) => arguments.show_since(&home, &mut position, last.unwrap_or(usize::MAX))?,
    }
    let Some((_watcher, events)) = watch else { return Ok(Exit::Done) };
    loop {
        while events.recv()??.kind.is_access() {}
        events.try_iter().for_each(drop);
        arguments.show_since(&home, &mut position, usize::MAX)?;
    }
}

fn watch(home: &Home) -> Result<(impl Watcher, mpsc::Receiver<notify::Result<notify::Event>>)> {
    home.create()?;
    let (sender, events) = mpsc::channel();
    let mut watcher = notify::recommended_watcher(sender).context("The log cannot be watched")?;
    let watched = watcher.watch(home.folder(), RecursiveMode::NonRecursive);
    watched.with_context(|| format!("{} cannot be watched", home.folder().display()))?;
    Ok((watcher, events))
}

impl Audit {
    /// Shows the last `count` matching records after `position`, and moves that to the end of the log.
    fn show_since(&self, home: &Home, position: &mut Option<String>, count: usize) -> Result<()> {
        let (start, mut newest, mut found_in, mut records) = (position.clone(), None, None, Vec::new());
        AuditReader::open(home)?.newest_first(|record, place| {
            newest.get_or_insert_with(|| record.position());
            if start.as_ref().is_some_and(|start| *start == record.position()) {
                found_in = Some(place);
                return ControlFlow::Break(());
            }
            records.extend(Some(record).filter(|record| records.len() < count && self.filter.matches(record)));
            if records.len() < count { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        })?;
        if let Some(start) = start.filter(|_| found_in != Some(Place::Rolling)) {
            let is_cut_short = records.len() == count;
            if found_in.is_none() && !is_cut_short {
                // A position starts with its time.
                records.retain(|record| record.position() > start);
            }
            if records.len() < count {
                warn("That position has rotated out of the log, so the reads that followed it may be missing.");
            }
        }
        records.iter().rev().for_each(|record| self.show(record));
        *position = newest.or(position.take());
        Ok(())
    }

    fn show(&self, record: &Record) {
        if self.output.json {
            say_json(&merged(json!(record), json!({"position": record.position()})));
        } else {
            audit_text::lines(record, &self.filter).iter().for_each(|line| say(line));
        }
    }
}
