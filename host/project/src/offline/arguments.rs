//! A call's arguments, which the gate has already checked against the catalogue, and paging.

use scenegate_gate::{Failure, Object};
use serde_json::Value;

use super::outcome::{Outcome, object};
use super::reader::Reader;

const DEFAULT_LIMIT: usize = 1_000;
const MAX_LIMIT: usize = 50_000;

#[derive(Clone, Copy)]
pub(super) struct Arguments<'a>(pub &'a Object);

impl<'a> Arguments<'a> {
    /// An empty string counts as absent.
    pub fn text(self, name: &str) -> Option<&'a str> {
        self.0.get(name)?.as_str().filter(|text| !text.is_empty())
    }

    pub fn required(self, name: &str) -> Outcome<&'a str> {
        self.text(name).ok_or_else(|| Failure::invalid(format!("{name} must not be empty.")))
    }

    pub fn flag(self, name: &str, default: bool) -> bool {
        self.0.get(name).and_then(Value::as_bool).unwrap_or(default)
    }

    pub fn count(self, name: &str) -> Outcome<Option<usize>> {
        let Some(value) = self.0.get(name).filter(|value| !value.is_null()) else { return Ok(None) };
        let count = value.as_u64().ok_or_else(|| Failure::invalid(format!("{name} must be 0 or more.")))?;
        Ok(Some(usize::try_from(count).unwrap_or(usize::MAX)))
    }

    /// A test for text that contains this argument, in any letter case.
    pub fn filter(self, name: &str) -> impl Fn(&str) -> bool {
        let wanted = self.text(name).map(str::to_lowercase);
        move |text| wanted.as_ref().is_none_or(|wanted| text.to_lowercase().contains(wanted))
    }

    /// The part of `all` that `limit` and `cursor` ask for, each entry made into a row.
    pub fn page<T>(self, all: impl IntoIterator<Item = T>, row: impl FnMut(T) -> Value) -> Outcome<Page> {
        let limit = self.count("limit")?.or(self.count("maxCount")?).unwrap_or(DEFAULT_LIMIT);
        if limit == 0 {
            return Err(Failure::invalid("limit must be 1 or more."));
        }
        let start = self.text("cursor").map_or(Ok(0), str::parse::<usize>);
        let start = start.map_err(|_| Failure::invalid("cursor must be the nextCursor of an earlier page."))?;

        let all: Vec<T> = all.into_iter().collect();
        let total = all.len();
        let rows: Vec<Value> = all.into_iter().skip(start).take(limit.min(MAX_LIMIT)).map(row).collect();
        Ok(Page {
            next: Some(start + rows.len()).filter(|&next| next < total),
            was_asked_for: self.count("limit")?.is_some() || self.0.get("cursor").is_some_and(Value::is_string),
            rows,
            total,
        })
    }
}

pub(super) struct Page {
    rows: Vec<Value>,
    total: usize,
    next: Option<usize>,
    was_asked_for: bool,
}

impl Page {
    /// `head`, then the rows under `key`, `total` and `nextCursor`.
    pub fn after<'a>(self, head: impl IntoIterator<Item = (&'a str, Value)>, key: &'a str) -> Value {
        let cursor = self.next.map(|next| ("nextCursor", next.to_string().into()));
        object(head.into_iter().chain([(key, self.rows.into()), ("total", self.total.into())]).chain(cursor))
    }

    /// The usual shape of a list.
    pub fn under(self, key: &str) -> Value {
        let count = self.rows.len();
        self.after([("success", true.into()), ("count", count.into())], key)
    }

    /// For a tool whose result is bare, which `shape` makes, until the caller pages it.
    pub fn bare(self, reader: &Reader<'_>, shape: impl FnOnce(Vec<Value>) -> Value) -> Value {
        if self.was_asked_for {
            return self.after([], "items");
        }
        if let Some(next) = self.next {
            let total = self.total;
            reader.warnings.add(format!(
                "Only the first {next} of {total} are shown. For more, call again with cursor \"{next}\"."
            ));
        }
        shape(self.rows)
    }
}
