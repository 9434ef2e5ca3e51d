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

#[derive(Deserialize, JsonSchema)]
#[schemars(extend("examples" = [{"folder": "Assets"}]))]
pub struct CheckArguments {
    /// Report only on this folder or file. Default: the whole project.
    pub folder: Option<String>,
    #[serde(flatten)]
    pub paging: Paging,
}

/// Keeps the entries of one page, and counts them all.
pub struct Page<T> {
    start: usize,
    limit: usize,
    total: usize,
    rows: Vec<T>,
}

impl Paging {
    pub fn page<T>(&self) -> Result<Page<T>> {
        let start = self.cursor.as_deref().filter(|cursor| !cursor.is_empty()).map_or(Ok(0), str::parse);
        Ok(Page {
            start: start.map_err(|_| "cursor must be the nextCursor of an earlier page.")?,
            limit: self.limit.map_or(DEFAULT_LIMIT, NonZeroUsize::get).min(MAX_LIMIT),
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

/// Where in a file something is. Any part may be unknown.
#[derive(Clone, Default, Serialize)]
pub struct Place {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub object: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub component: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub field: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<usize>,
}

#[derive(Serialize)]
pub struct Finding {
    pub kind: &'static str,
    pub path: String,
    #[serde(flatten)]
    pub place: Place,
    pub message: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub guid: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
}

impl Finding {
    pub fn new(kind: &'static str, path: &str, message: impl Into<String>) -> Self {
        Self { kind, path: path.to_owned(), place: Place::default(), message: message.into(), guid: None, id: None }
    }
}
