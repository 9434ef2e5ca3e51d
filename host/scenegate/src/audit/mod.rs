//! The audit log: one line of JSON for each call, refusal and nested Editor call.

mod activity;
mod entry;
mod log;

use std::collections::HashMap;
use std::fs::File;
use std::io::{BufRead, BufReader};
use std::sync::atomic::AtomicU64;
use std::time::{Duration, SystemTime};

use parking_lot::Mutex;
use scenegate_bridge::{Secret, new_id};
use serde_json::Value;

use crate::fields::text;
use crate::settings::home::Home;
pub use activity::Activity;
pub use entry::{Entry, Lineage};
use log::{KEPT_FILES, Log};

pub struct Audit {
    log: Log,
    pub activity: std::sync::Arc<Activity>,
    /// A caller could put one in its arguments.
    secrets: Mutex<Vec<Secret>>,
    /// With the count, an id that no other process gives.
    id_prefix: String,
    entries: AtomicU64,
}

impl Audit {
    pub fn new(home: &Home, activity: Activity) -> Self {
        Self {
            log: Log::new(home),
            activity: activity.into(),
            secrets: Mutex::new(home.caller_token().into_iter().chain(home.operator_token()).collect()),
            id_prefix: new_id("call"),
            entries: AtomicU64::new(0),
        }
    }

    pub fn conceal(&self, secret: &Secret) {
        self.secrets.lock().push(secret.clone());
    }

    /// Why the latest line could not be written, if so.
    pub fn fault(&self) -> Option<String> {
        self.log.fault()
    }

    fn without_secrets(&self, mut line: String) -> String {
        for secret in self.secrets.lock().iter().map(Secret::expose) {
            // A short one, set by the operator, could also match the log's own keys.
            if secret.len() >= 8 && memchr::memmem::find(line.as_bytes(), secret.as_bytes()).is_some() {
                line = line.replace(secret, "[token]");
            }
        }
        line
    }
}

/// Every record that is kept, oldest first.
pub fn read(home: &Home) -> impl Iterator<Item = Value> {
    (0..KEPT_FILES).rev().filter_map(|age| File::open(home.audit_file(age)).ok()).flat_map(records)
}

/// The newest `count` records, oldest first.
pub fn latest(home: &Home, count: usize) -> Vec<Value> {
    let files = (0..KEPT_FILES).filter_map(|age| std::fs::read(home.audit_file(age)).ok());
    let mut newest_first = Vec::new();
    for bytes in files {
        newest_first.extend(bytes.rsplit(|byte| *byte == b'\n').filter_map(parse).take(count - newest_first.len()));
        if newest_first.len() == count {
            break;
        }
    }
    newest_first.reverse();
    newest_first
}

/// Each `callId` under which a change was logged as sent within `window`, with the last outcome on record.
pub fn sent_call_ids(home: &Home, window: Duration) -> HashMap<String, String> {
    let since = SystemTime::now() - window;
    let is_recent =
        |file: &File| file.metadata().and_then(|metadata| metadata.modified()).is_ok_and(|time| time >= since);
    let files = (0..KEPT_FILES).rev().filter_map(|age| File::open(home.audit_file(age)).ok()).filter(is_recent);
    let lines = files.flat_map(|file| BufReader::new(file).split(b'\n').map_while(Result::ok));
    let mut latest: HashMap<String, Value> = HashMap::new();
    for line in lines.filter(|line| str::from_utf8(line).is_ok_and(|line| line.contains(r#""callId":"#))) {
        let Some(record) = parse(&line) else { continue };
        let (id, outcome) = (text(&record, "callId"), text(&record, "outcome"));
        if outcome == "sending" || (latest.contains_key(id) && record.get("parent").is_none() && outcome != "replayed")
        {
            latest.insert(id.into(), record);
        }
    }
    let since = humantime::format_rfc3339_millis(since).to_string();
    latest.retain(|_, record| text(record, "time") >= since.as_str());
    latest.into_iter().map(|(id, record)| (id, text(&record, "outcome").to_owned())).collect()
}

fn records(file: File) -> impl Iterator<Item = Value> {
    BufReader::new(file).split(b'\n').map_while(Result::ok).filter_map(|line| parse(&line))
}

/// `None` for a line that a crash cut off.
pub fn parse(line: &[u8]) -> Option<Value> {
    serde_json::from_slice(line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line)).ok().filter(Value::is_object)
}
