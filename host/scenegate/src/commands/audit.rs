//! `scenegate audit`

use std::collections::{HashSet, VecDeque};
use std::fs::File;
use std::io::{self, BufRead, BufReader, Write};
use std::sync::mpsc;
use std::time::SystemTime;

use anyhow::{Context, Result};
use clap::Args;
use notify::{RecursiveMode, Watcher};
use same_file::Handle;
use scenegate_gate::names;
use serde_json::Value;

use crate::cli::Output;
use crate::fields::text;
use crate::settings::home::Home;
use crate::{Exit, audit, terminal};

#[derive(Args)]
pub struct Audit {
    /// Only this tool, or this plugin or family of tools, with the Editor calls that it made
    #[arg(long, value_name = "NAME")]
    tool: Option<String>,
    /// Only this outcome, such as done, refused or tool-failed
    #[arg(long)]
    outcome: Option<String>,
    /// Only this caller (cli, http, mcp, local-bridge) or agent id
    #[arg(long)]
    caller: Option<String>,
    /// Only project-changing calls
    #[arg(long)]
    changes: bool,
    /// Only since a while ago, such as 2h, or since a time in UTC, such as "2026-12-24 18:00:00"
    #[arg(long, value_name = "WHEN", value_parser = parse_time)]
    since: Option<String>,
    /// Only the last N records
    #[arg(short = 'n', long, value_name = "N")]
    last: Option<usize>,
    /// Go on printing new records
    #[arg(short, long)]
    follow: bool,
    #[command(flatten)]
    output: Output,
}

/// In the log's own form, which sorts as text.
fn parse_time(text: &str) -> Result<String, String> {
    let ago = humantime::parse_duration(text.trim()).ok().and_then(|ago| SystemTime::now().checked_sub(ago));
    let time = ago.or_else(|| humantime::parse_rfc3339_weak(text.trim()).ok());
    let time = time.ok_or("give a while, such as 2h, or a time in UTC, such as \"2026-12-24 18:00:00\"")?;
    Ok(humantime::format_rfc3339_millis(time.max(SystemTime::UNIX_EPOCH)).to_string())
}

pub fn run(arguments: &Audit) -> Result<Exit> {
    let home = Home::locate()?;
    let follower = arguments.follow.then(|| Follower::start(&home)).transpose()?;
    let mut latest = VecDeque::new();
    // A follower starts at the newest file's first line, and must not print those again.
    let mut seen = HashSet::new();
    for record in audit::read(&home).filter(|record| arguments.matches(record)) {
        seen.extend(follower.as_ref().map(|_| key(&record)));
        match arguments.last {
            Some(count) => {
                latest.push_back(record);
                latest.drain(..latest.len().saturating_sub(count));
            }
            None => arguments.show(&record),
        }
    }
    latest.iter().for_each(|record| arguments.show(record));
    if let Some(follower) = follower {
        follower.follow(&home, |record| {
            if arguments.matches(record) && !seen.remove(&key(record)) {
                arguments.show(record);
            }
        })?;
    }
    Ok(Exit::Done)
}

fn key(record: &Value) -> String {
    format!("{} {}", text(record, "id"), text(record, "outcome"))
}

impl Audit {
    fn matches(&self, record: &Value) -> bool {
        let is = |key, wanted: &String| names::fold(text(record, key)) == names::fold(wanted);
        let is_tool = |wanted: &String| {
            let in_family = |key| names::family(text(record, key)) == Some(names::fold(wanted));
            ["tool", "parentTool"].into_iter().any(|key| is(key, wanted) || in_family(key))
        };
        self.tool.as_ref().is_none_or(is_tool)
            && self.outcome.as_ref().is_none_or(|outcome| is("outcome", outcome))
            && self.caller.as_ref().is_none_or(|caller| is("caller", caller) || is("agentId", caller))
            && self.since.as_deref().is_none_or(|since| text(record, "time") >= since)
            && (!self.changes || text(record, "risk") == "project-changing")
    }

    fn show(&self, record: &Value) {
        if self.output.json {
            return terminal::say_json(record);
        }
        let [time, caller, outcome, tool, run] =
            ["time", "caller", "outcome", "tool", "parentTool"].map(|key| text(record, key));
        let via = if run.is_empty() { String::new() } else { format!("{run} > ") };
        let parameters = record.get("parameters").unwrap_or(&Value::Null).to_string();
        let parameters: String = parameters.chars().take(MAX_SHOWN_CHARS).collect();
        terminal::say(&format!("{time}  {caller:<4}  {outcome:<9}  {via}{tool} {parameters}").replace('\n', r"\n"));
    }
}

const MAX_SHOWN_CHARS: usize = 160;

struct Follower {
    changes: mpsc::Receiver<notify::Result<notify::Event>>,
    file: Option<BufReader<File>>,
    _watcher: notify::RecommendedWatcher,
}

impl Follower {
    fn start(home: &Home) -> Result<Self> {
        home.create()?;
        let (sender, changes) = mpsc::channel();
        let mut watcher = notify::recommended_watcher(sender).context("The log cannot be watched")?;
        watcher.watch(home.folder(), RecursiveMode::NonRecursive).context("The log cannot be watched")?;
        Ok(Self { changes, file: File::open(home.audit_file(0)).ok().map(BufReader::new), _watcher: watcher })
    }

    fn follow(mut self, home: &Home, mut show: impl FnMut(&Value)) -> Result<()> {
        let mut line = Vec::new();
        loop {
            // Looked at first, so that a rotated file has had its last line by the time that it is read to its end.
            let newest = Handle::from_path(home.audit_file(0)).ok().filter(|newest| !self.is_reading(newest));
            while let Some(file) = &mut self.file
                && file.read_until(b'\n', &mut line)? > 0
                && line.ends_with(b"\n")
            {
                audit::parse(&std::mem::take(&mut line)).iter().for_each(&mut show);
            }
            io::stdout().flush()?;
            match newest {
                Some(newest) => (self.file, line) = (Some(BufReader::new(newest.as_file().try_clone()?)), Vec::new()),
                None => while self.changes.recv()??.kind.is_access() {},
            }
        }
    }

    fn is_reading(&self, other: &Handle) -> bool {
        let own = self.file.as_ref().and_then(|file| Handle::from_file(file.get_ref().try_clone().ok()?).ok());
        own.as_ref() == Some(other)
    }
}
