//! Cuts a JSON value down to a size, keeps it valid, and notes each cut.

use serde::Serialize;
use serde_json::Value;

/// The part at `pointer` has `total` items, keys or characters, and those from `offset` on were left out.
#[derive(Debug, Serialize)]
pub struct Cut {
    pub pointer: String,
    pub offset: usize,
    pub total: usize,
}

fn size(value: &Value) -> usize {
    value.to_string().len()
}

/// A copy of `value` that takes about `budget` bytes at most. `pointer` is where `value` lies in its reply.
pub fn excerpt(value: &Value, budget: usize, pointer: &str, cuts: &mut Vec<Cut>) -> Value {
    match value {
        Value::String(text) => {
            let mut used = "\"\"".len();
            let fits = |letter: &char| {
                used +=
                    if matches!(letter, '\0'..='\u{1f}' | '"' | '\\') { r"\u0000".len() } else { letter.len_utf8() };
                used <= budget
            };
            let kept: String = text.chars().take_while(fits).collect();
            if kept.len() < text.len() {
                cuts.push(Cut { pointer: pointer.into(), offset: kept.chars().count(), total: text.chars().count() });
            }
            Value::String(kept)
        }
        Value::Array(items) => {
            let entries: Vec<Entry<'_>> = items.iter().map(|item| Entry::new(None, item)).collect();
            Value::Array(keep(&entries, budget, pointer, cuts))
        }
        Value::Object(fields) => {
            let entries: Vec<Entry<'_>> = fields.iter().map(|(key, value)| Entry::new(Some(key), value)).collect();
            fields.keys().cloned().zip(keep(&entries, budget, pointer, cuts)).collect()
        }
        plain => plain.clone(),
    }
}

struct Entry<'a> {
    key: Option<&'a String>,
    value: &'a Value,
    /// The key, and the punctuation around the value.
    overhead: usize,
    size: usize,
}

impl<'a> Entry<'a> {
    fn new(key: Option<&'a String>, value: &'a Value) -> Self {
        let overhead = ",".len() + key.map_or(0, |key| size(&key.as_str().into()) + ":".len());
        Self { key, value, overhead, size: overhead + size(value) }
    }
}

/// The values of the first entries. Where one entry is the bulk, all stay and that one is cut instead.
fn keep(entries: &[Entry<'_>], budget: usize, pointer: &str, cuts: &mut Vec<Cut>) -> Vec<Value> {
    let budget = budget.saturating_sub("[]".len());
    let total: usize = entries.iter().map(|entry| entry.size).sum();
    let largest = entries.iter().enumerate().max_by_key(|(_, entry)| entry.size);
    let (count, to_cut, others) = match largest {
        Some((index, entry)) if total > budget && total - entry.size <= budget / 2 => {
            (entries.len(), Some(index), total - entry.size)
        }
        _ => {
            let running_sizes = entries.iter().scan(0, |used, entry| {
                *used += entry.size;
                Some(*used)
            });
            let whole: Vec<usize> = running_sizes.take_while(|used| *used <= budget).collect();
            match whole.last().copied().unwrap_or_default() {
                // The start of one more, so that reading on makes headway, and a long error is never left out whole.
                used if whole.len() < entries.len() && used <= budget / 2 => (whole.len() + 1, Some(whole.len()), used),
                _ => (whole.len(), None, 0),
            }
        }
    };
    if count < entries.len() {
        cuts.push(Cut { pointer: pointer.into(), offset: count, total: entries.len() });
    }
    let keep_one = |(index, entry): (usize, &Entry<'_>)| {
        if Some(index) != to_cut {
            return entry.value.clone();
        }
        let step = entry.key.map_or_else(|| index.to_string(), |key| key.replace('~', "~0").replace('/', "~1"));
        excerpt(entry.value, budget.saturating_sub(others + entry.overhead), &format!("{pointer}/{step}"), cuts)
    };
    entries.iter().enumerate().take(count).map(keep_one).collect()
}

/// What a cut left out: the items, keys or characters of `value` from `offset` on.
pub fn rest(value: &Value, offset: usize) -> Value {
    match value {
        Value::String(text) => Value::String(text.chars().skip(offset).collect()),
        Value::Array(items) => items.iter().skip(offset).cloned().collect(),
        Value::Object(fields) => fields.iter().skip(offset).map(|(key, value)| (key, value.clone())).collect(),
        plain => plain.clone(),
    }
}
