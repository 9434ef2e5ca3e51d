//! Says where two JSON values first differ.

use serde_json::Value;

const MAX_SHOWN_CHARS: usize = 200;
/// In a partial match, it stands for any value, and as an array's last item for any further items.
const ANYTHING: &str = "...";

#[derive(Clone, Copy, Eq, PartialEq)]
pub enum Match {
    Whole,
    /// An object may have keys that are not expected.
    Partial,
}

impl Match {
    /// `place` names the values. Key order does not count, and 1 equals 1.0: languages differ in both.
    pub fn first_difference(self, place: &str, expected: &Value, actual: &Value) -> Option<String> {
        self.compare(place, Some(expected), Some(actual))
    }

    fn compare(self, place: &str, expected: Option<&Value>, actual: Option<&Value>) -> Option<String> {
        match (expected, actual) {
            (Some(expected), Some(_)) if self.is_anything(expected) => None,
            (Some(Value::Object(expected)), Some(Value::Object(actual))) => {
                let others = actual.keys().filter(|key| self == Self::Whole && !expected.contains_key(*key));
                let mut keys = expected.keys().chain(others);
                keys.find_map(|key| self.compare(&format!("{place}.{key}"), expected.get(key), actual.get(key)))
            }
            (Some(Value::Array(expected)), Some(Value::Array(actual))) => {
                let length = self.open_length(expected).unwrap_or(expected.len().max(actual.len()));
                (0..length).find_map(|at| self.compare(&format!("{place}[{at}]"), expected.get(at), actual.get(at)))
            }
            (Some(Value::Number(expected)), Some(Value::Number(actual)))
                if expected.is_f64() != actual.is_f64() && expected.as_f64() == actual.as_f64() =>
            {
                None
            }
            _ => (expected != actual).then(|| format!("{place}: expected {}, got {}", show(expected), show(actual))),
        }
    }

    /// What to expect from now on: `actual`, but only those parts of it that `expected` has looked at.
    pub fn updated(self, expected: &Value, actual: &Value) -> Value {
        match (expected, actual) {
            _ if self.first_difference("", expected, actual).is_none() => expected.clone(),
            (Value::Object(expected), Value::Object(actual)) if self == Self::Partial => {
                let kept = expected.iter().filter_map(|(key, old)| Some((key, self.updated(old, actual.get(key)?))));
                let kept = Value::from_iter(kept);
                // With none of its keys left, it would assert nothing.
                if kept.as_object().is_some_and(|keys| keys.is_empty()) { actual.clone().into() } else { kept }
            }
            (Value::Array(expected), Value::Array(actual)) if self == Self::Partial => {
                let open = self.open_length(expected);
                let items = actual.iter().take(open.unwrap_or(actual.len())).enumerate();
                let items = items.map(|(at, new)| expected.get(at).map_or(new.clone(), |old| self.updated(old, new)));
                items.chain(open.map(|_| ANYTHING.into())).collect()
            }
            _ => actual.clone(),
        }
    }

    fn is_anything(self, expected: &Value) -> bool {
        self == Self::Partial && expected == ANYTHING
    }

    /// How many items count, if any number may follow them.
    fn open_length(self, expected: &[Value]) -> Option<usize> {
        expected.split_last().filter(|(last, _)| self.is_anything(last)).map(|(_, others)| others.len())
    }
}

pub fn show(value: Option<&Value>) -> String {
    let text = value.map_or("nothing".into(), Value::to_string);
    let shown: String = text.chars().take(MAX_SHOWN_CHARS).collect();
    if shown.len() < text.len() { format!("{shown}…") } else { shown }
}
