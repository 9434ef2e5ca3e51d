//! Which records `scenegate audit` shows.

use std::time::SystemTime;

use chrono::{DateTime, Days, Local, NaiveDate, NaiveDateTime, NaiveTime, TimeZone, Utc};
use clap::Args;
use scenegate_gate::{catalogue, names};
use scenegate_home::audit::Record;

const WHEN: &str =
    "give a while, such as 2h; today or yesterday; a date; or a time in UTC, such as \"2026-12-24 18:00\"";

#[derive(Args)]
pub struct Filter {
    /// Only this tool, plugin or family of tools: also in a batch or a plan, and with the Editor calls that it made
    #[arg(long, value_name = "NAME")]
    tool: Option<String>,
    /// Only this outcome, such as done, refused or tool-failed
    #[arg(long)]
    outcome: Option<String>,
    /// Only this caller (cli, http, mcp, local-bridge), agent id or token
    #[arg(long)]
    caller: Option<String>,
    /// Only project-changing calls
    #[arg(long)]
    changes: bool,
    /// Only what an operator did to the allowlist, plugins, limits, tokens, standing approvals or the gateway
    #[arg(long, conflicts_with = "changes")]
    edits: bool,
    /// Only since a while ago (2h), today, yesterday, a date, or a time in UTC ("2026-12-24 18:00")
    #[arg(long, value_name = "WHEN", value_parser = |text: &str| parse_when(text).map(|span| span.0))]
    since: Option<String>,
    /// Only before that. A day counts to its end
    #[arg(long, value_name = "WHEN", value_parser = |text: &str| parse_when(text).map(|span| span.1))]
    until: Option<String>,
}

impl Filter {
    pub fn matches(&self, record: &Record) -> bool {
        let is = |key, wanted: &String| names::fold(record.text(key)) == names::fold(wanted);
        let has_tool = || {
            let own = [record.text("tool"), record.text("parentTool")];
            own.into_iter().any(|tool| self.names(tool)) || record.commands().iter().any(|(tool, _)| self.names(tool))
        };
        self.outcome.as_ref().is_none_or(|outcome| is("outcome", outcome))
            && self
                .caller
                .as_ref()
                .is_none_or(|caller| is("caller", caller) || is("agentId", caller) || is("agent", caller))
            && self.since.as_deref().is_none_or(|since| record.text("time") >= since)
            && self.until.as_deref().is_none_or(|until| record.text("time") < until)
            && (!self.changes || record.text("risk") == "project-changing")
            && (!self.edits || !record.text("editedBy").is_empty())
            && (self.tool.is_none() || has_tool())
    }

    /// Whether `--tool` names this tool, by any of its spellings, or its family.
    pub fn names(&self, tool: &str) -> bool {
        let canonical = |name: &str| names::fold(catalogue::find(name).map_or(name, |tool| &tool.name));
        let is_named =
            |wanted: &String| canonical(wanted) == canonical(tool) || names::family(tool) == Some(names::fold(wanted));
        self.tool.as_ref().is_some_and(is_named)
    }
}

/// The start and the end of a day, or one moment twice, in the log's own form, which sorts as text.
pub fn parse_when(text: &str) -> Result<(String, String), &'static str> {
    let text = text.trim();
    let today = Local::now().date_naive();
    let span = match text.to_lowercase().as_str() {
        "today" => day_in(&Local, today),
        "yesterday" => today.pred_opt().and_then(|day| day_in(&Local, day)),
        _ => match text.parse::<NaiveDate>() {
            Ok(date) => day_in(&Utc, date),
            Err(_) => parse_moment(text).map(|moment| (moment, moment)),
        },
    };
    let as_logged = |time: DateTime<Utc>| time.format("%Y-%m-%dT%H:%M:%S%.3fZ").to_string();
    span.map(|(start, end)| (as_logged(start), as_logged(end))).ok_or(WHEN)
}

fn parse_moment(text: &str) -> Option<DateTime<Utc>> {
    let ago = |ago| SystemTime::now().checked_sub(ago).map(|time| time.max(SystemTime::UNIX_EPOCH));
    let by_humantime = humantime::parse_duration(text).ok().and_then(ago).or(humantime::parse_rfc3339_weak(text).ok());
    let to_the_minute = || NaiveDateTime::parse_from_str(&text.replace('T', " "), "%Y-%m-%d %H:%M").ok();
    by_humantime.map(DateTime::from).or_else(|| text.parse().ok()).or_else(|| Some(to_the_minute()?.and_utc()))
}

fn day_in(zone: &impl TimeZone, date: NaiveDate) -> Option<(DateTime<Utc>, DateTime<Utc>)> {
    // Where the clocks go forward at midnight, the day starts at one.
    let start = |date: NaiveDate| {
        let hours = (0..2).filter_map(|hour| NaiveTime::from_hms_opt(hour, 0, 0));
        hours
            .filter_map(|time| zone.from_local_datetime(&date.and_time(time)).earliest())
            .map(|time| time.to_utc())
            .next()
    };
    start(date).zip(start(date.checked_add_days(Days::new(1))?))
}
