//! What every tool's result shares: findings, paging and warnings.

use std::num::NonZeroUsize;

use scenegate_sdk::{Result, Value, json};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

const DEFAULT_LIMIT: usize = 1_000;
const MAX_LIMIT: usize = 5_000;

#[derive(Deserialize, JsonSchema)]
pub struct Paging {
    /// Most entries in one page. Default 1,000; at most 5,000.
    limit: Option<NonZeroUsize>,
    /// The nextCursor of the previous page.
    cursor: Option<String>,
}

/// Keeps the entries of one page, and counts them all.
pub struct Page<T> {
    start: usize,
    limit: usize,
    total: usize,
    rows: Vec<T>,
}

impl Paging {
    fn limit(&self) -> usize {
        self.limit.map_or(DEFAULT_LIMIT, NonZeroUsize::get).min(MAX_LIMIT)
    }

    /// Adds `limit` and `cursor` to a catalogue tool's parameters.
    pub fn add_to(&self, mut parameters: Value) -> Value {
        if let Some(fields) = parameters.as_object_mut() {
            fields.extend([("limit".to_owned(), json!(self.limit())), ("cursor".to_owned(), json!(self.cursor))]);
        }
        parameters
    }

    pub fn page<T>(&self) -> Result<Page<T>> {
        let start = self.cursor.as_deref().filter(|cursor| !cursor.is_empty()).map_or(Ok(0), str::parse);
        Ok(Page {
            start: start.map_err(|_| "cursor must be the nextCursor of an earlier page.")?,
            limit: self.limit(),
            total: 0,
            rows: Vec::new(),
        })
    }
}

impl<T: Serialize> Page<T> {
    /// `row` runs only for an entry on this page.
    pub fn add(&mut self, row: impl FnOnce() -> T) {
        if self.total >= self.start && self.rows.len() < self.limit {
            self.rows.push(row());
        }
        self.total += 1;
    }

    /// Adds the rows under `key`, `total`, `nextCursor` and `warnings` to an object.
    pub fn finish(self, key: &str, mut result: Value, warnings: Vec<String>) -> Value {
        let next = self.start.saturating_add(self.rows.len());
        if let Some(fields) = result.as_object_mut() {
            fields.insert(key.to_owned(), json!(self.rows));
            fields.insert("total".to_owned(), json!(self.total));
            fields.extend((next < self.total).then(|| ("nextCursor".to_owned(), json!(next.to_string()))));
            fields.extend((!warnings.is_empty()).then(|| ("warnings".to_owned(), json!(warnings))));
        }
        result
    }
}

#[derive(Serialize)]
pub struct Finding {
    pub kind: &'static str,
    pub severity: &'static str,
    pub path: String,
    pub object: String,
    pub message: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
}
