//! Ids for the objects that a plan has yet to make. `id:plan:N` stands for what the plan's change N makes.

use serde_json::Value;

use crate::{Command, Failure, Object, PlannedChange, catalogue};

const PREFIX: &str = "id:plan:";

/// What an add-on announces if it resolves them.
pub const FEATURE: &str = "placeholderIds";

/// The id of what this change makes, if it makes an object. `number` counts from 1.
pub fn of(change: &PlannedChange, number: usize) -> Option<String> {
    catalogue::find(&change.tool).is_some_and(|tool| tool.makes_object).then(|| format!("{PREFIX}{number}"))
}

/// The change that this text stands for. Only a whole string is a placeholder, so a script's text may mention one.
pub fn number(text: &str) -> Option<usize> {
    let digits = text.strip_prefix(PREFIX)?;
    let is_number = !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
    is_number.then(|| digits.parse().unwrap_or(usize::MAX))
}

/// The first one in the parameters, at any depth.
pub fn first_in(parameters: &Object) -> Option<&str> {
    parameters.values().find_map(|value| find(value, &|_| true))
}

/// Refuses a call that would be sent with one, outside its plan's batch.
pub fn refuse_in(command: Command<'_>) -> Result<(), Failure> {
    let Some(id) = first_in(command.parameters) else { return Ok(()) };
    Err(Failure::invalid(format!(
        "Nothing was sent: {id} stands for an object that a plan has yet to make, so only that plan's later changes \
         can use it."
    )))
}

/// Refuses a change whose placeholder none of the changes before it has given.
pub fn check(change: &PlannedChange, earlier: &[PlannedChange]) -> Result<(), Failure> {
    let maker = |number: usize| of(earlier.get(number.checked_sub(1)?)?, number);
    let is_unknown = |id: &str| number(id).and_then(maker).as_deref() != Some(id);
    match change.parameters.values().find_map(|value| find(value, &is_unknown)) {
        Some(id) => Err(Failure::invalid(format!(
            "{}: no earlier change of this plan makes the object {id}. Use the id that such a change answered with.",
            change.tool
        ))),
        None => Ok(()),
    }
}

fn find<'a>(value: &'a Value, is_wanted: &dyn Fn(&str) -> bool) -> Option<&'a str> {
    match value {
        Value::String(text) if number(text).is_some() && is_wanted(text) => Some(text),
        Value::Array(items) => items.iter().find_map(|item| find(item, is_wanted)),
        Value::Object(fields) => fields.values().find_map(|field| find(field, is_wanted)),
        _ => None,
    }
}
