//! Searches the whole audit log by words, a page at a time.

use std::collections::HashSet;
use std::ops::ControlFlow;
use std::sync::Arc;

use axum::extract::{Query, State};
use scenegate_gateway::Gateway;
use scenegate_home::Home;
use scenegate_home::audit::{AuditReader, Record};
use scenegate_system::FileError;
use serde::Deserialize;
use serde_json::{Value, json};

use super::exchange::{Reply, bad_request, reply};
use super::shown;

const PAGE_ENTRIES: usize = 100;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Search {
    words: String,
    /// The `older` of the page before.
    before: Option<String>,
}

pub async fn search(State(gateway): State<Arc<Gateway>>, Query(search): Query<Search>) -> Reply {
    let found = tokio::task::block_in_place(|| search.find(gateway.settings().home(), PAGE_ENTRIES + 1));
    let found = found.map_err(bad_request)?;
    let older = found.get(PAGE_ENTRIES - 1).filter(|_| found.len() > PAGE_ENTRIES).map(Record::position);
    let entries: Value = found.iter().take(PAGE_ENTRIES).map(shown::call).collect();
    reply(json!({"entries": entries, "older": older}))
}

impl Search {
    /// Newest first.
    fn find(&self, home: &Home, count: usize) -> Result<Vec<Record>, FileError> {
        let words: Vec<String> = self.words.split_whitespace().map(str::to_lowercase).collect();
        let (mut found, mut changes_seen) = (Vec::new(), HashSet::new());
        let mut start = self.before.as_deref();
        AuditReader::open(home)?.newest_first(|record, _| {
            // A change is logged before it is sent, and again with its outcome.
            let is_repeat =
                record.text("risk") == "project-changing" && !changes_seen.insert(record.text("id").to_owned());
            if let Some(position) = start {
                let is_last_shown = record.position() == position;
                // The last line shown may have rotated away since.
                let is_older = position.split('/').next().is_some_and(|time| record.text("time") < time);
                start = start.filter(|_| !is_last_shown && !is_older);
                if !is_older {
                    return ControlFlow::Continue(());
                }
            }
            if !is_repeat && has_every_word(&record, &words) {
                found.push(record);
            }
            if found.len() < count { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        })?;
        Ok(found)
    }
}

fn has_every_word(record: &Record, words: &[String]) -> bool {
    let mut text = String::new();
    gather(&json!(record), &mut text);
    let text = text.to_lowercase();
    words.iter().all(|word| text.contains(word))
}

/// Keys and values without JSON's escapes, which a person does not type.
fn gather(value: &Value, text: &mut String) {
    match value {
        Value::Object(fields) => fields.iter().for_each(|(key, value)| {
            text.extend([key, "\n"]);
            gather(value, text);
        }),
        Value::Array(items) => items.iter().for_each(|item| gather(item, text)),
        Value::String(string) => text.extend([string, "\n"]),
        plain => text.extend([&plain.to_string(), "\n"]),
    }
}
