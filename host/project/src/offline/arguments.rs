//! A call's arguments, which the gate has already checked against the catalogue, and paging.

use scenegate_gate::{Failure, Object};
use scenegate_unity_files::paths;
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

    /// A list of strings, or one alone.
    pub fn texts(self, name: &str) -> Outcome<Vec<&'a str>> {
        let Some(value) = self.0.get(name).filter(|value| !value.is_null()) else { return Ok(Vec::new()) };
        let items = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
        let texts: Option<Vec<&str>> = items.iter().map(Value::as_str).collect();
        texts.ok_or_else(|| Failure::invalid(format!("{name} must be a list of strings.")))
    }

    /// A test for text that contains this argument, in any letter case.
    pub fn filter(self, name: &str) -> impl Fn(&str) -> bool {
        let wanted = self.text(name).map(paths::fold);
        move |text| wanted.as_ref().is_none_or(|wanted| paths::fold(text).contains(wanted))
    }

    /// The part of `all` that `limit` and `cursor` ask for, each entry made into a row.
    pub fn page<T>(self, all: impl IntoIterator<Item = T>, mut row: impl FnMut(T) -> Value) -> Outcome<Page> {
        let mut page = self.empty_page()?;
        all.into_iter().for_each(|entry| page.add(|| row(entry)));
        Ok(page)
    }

    pub fn limit(self, default: usize) -> Outcome<usize> {
        match self.count("limit")?.or(self.count("maxCount")?).unwrap_or(default) {
            0 => Err(Failure::invalid("limit must be 1 or more.")),
            limit => Ok(limit.min(MAX_LIMIT)),
        }
    }

    /// Where the page starts.
    pub fn cursor(self) -> Outcome<usize> {
        let start = self.text("cursor").map_or(Ok(0), str::parse::<usize>);
        start.map_err(|_| Failure::invalid("cursor must be the nextCursor of an earlier page."))
    }

    /// For a tool that finds its entries one by one.
    pub fn empty_page(self) -> Outcome<Page> {
        Ok(Page {
            limit: self.limit(DEFAULT_LIMIT)?,
            start: self.cursor()?,
            was_asked_for: self.count("limit")?.is_some() || self.0.get("cursor").is_some_and(Value::is_string),
            rows: Vec::new(),
            total: 0,
        })
    }
}

/// Keeps the entries of one page, and counts them all.
pub(super) struct Page {
    rows: Vec<Value>,
    total: usize,
    start: usize,
    limit: usize,
    was_asked_for: bool,
}

impl Page {
    /// `row` runs only for an entry on this page.
    pub fn add(&mut self, row: impl FnOnce() -> Value) {
        if self.total >= self.start && self.rows.len() < self.limit {
            self.rows.push(row());
        }
        self.total += 1;
    }

    pub fn is_first(&self) -> bool {
        self.start == 0
    }

    fn next(&self) -> Option<usize> {
        Some(self.start.saturating_add(self.rows.len())).filter(|&next| next < self.total)
    }

    /// `head`, then the rows under `key`, `total` and `nextCursor`.
    pub fn after<'a>(self, head: impl IntoIterator<Item = (&'a str, Value)>, key: &'a str) -> Value {
        let cursor = self.next().map(|next| ("nextCursor", next.to_string().into()));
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
        if let Some(next) = self.next() {
            let total = self.total;
            reader.warnings.add(format!(
                "Only the first {next} of {total} are shown. For more, call again with cursor \"{next}\"."
            ));
        }
        shape(self.rows)
    }
}
