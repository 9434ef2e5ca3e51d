//! Names for the numbers that Unity saves.

use scenegate_unity_files::Value as Saved;
use serde_json::Value;

use crate::offline::scalars::float;

/// The name of an enum's value, or else its number. Null if it is not saved.
pub fn choice(saved: Saved<'_>, names: &[(i64, &str)]) -> Value {
    let name = |number: i64| names.iter().find(|row| row.0 == number).map_or(number.into(), |row| row.1.into());
    saved.integer().map_or(Value::Null, name)
}

pub fn flag(saved: Saved<'_>) -> Value {
    saved.integer().map(|number| number != 0).into()
}

pub fn number(saved: Saved<'_>) -> Value {
    saved.number().map_or(Value::Null, float)
}

/// An object without the entries that are null.
pub fn present<'a>(entries: impl IntoIterator<Item = (&'a str, Value)>) -> Value {
    entries.into_iter().filter(|(_, value)| !value.is_null()).collect()
}
