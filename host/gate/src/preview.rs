//! What a change would do, in the terms that a person judges it by. The gateway builds it, and the entrances print it.

use serde::{Deserialize, Serialize};
use serde_json::Value;

const MAX_VALUE_CHARS: usize = 300;

/// It adds to a call's arguments. Only a whole diff may stand in for one.
#[derive(Clone, Debug, Default, Deserialize, PartialEq, Serialize)]
#[serde(default)]
pub struct Preview {
    /// Its folder, or else the name that its Editor gave.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub project: Option<String>,
    /// The name of the caller's token, or else the name that the caller gave itself.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub agent: Option<String>,
    /// About the whole change.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
    /// Empty unless there are too many steps to take in. The gravest come first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub summary: Vec<StepGroup>,
    /// One for each change of a plan or command of a batch, in their order.
    pub steps: Vec<StepPreview>,
}

#[derive(Clone, Debug, Default, Deserialize, PartialEq, Serialize)]
#[serde(default, rename_all = "camelCase")]
pub struct StepPreview {
    /// The object's hierarchy path, or the asset's path.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub subject: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub cautions: Vec<Caution>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub values: Vec<ValueChange>,
    /// From the file as it is to the step's `content`. A new file has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub diff: Option<TextDiff>,
    /// Of a deleted asset. `None` if that is not known, which a note then says.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub used_by: Option<Users>,
    /// What else goes with it, and what could not be looked up.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
}

impl StepPreview {
    /// Whether the diff says all that this parameter does.
    pub fn has_in_diff(&self, parameter: &str) -> bool {
        parameter == "content" && self.diff.as_ref().is_some_and(|diff| diff.is_whole)
    }
}

/// Why a step deserves a closer look, the gravest first.
#[derive(Clone, Copy, Debug, Deserialize, Eq, Ord, PartialEq, PartialOrd, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Caution {
    Deletes,
    Code,
    NoUndo,
}

/// The values are text, since a browser would round a number.
#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
pub struct ValueChange {
    pub field: String,
    pub before: String,
    pub after: String,
}

#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct TextDiff {
    /// As `scenegate diff` prints it.
    pub text: String,
    /// Whether it has every line that changes. If not, the person must be shown `content` too.
    pub is_whole: bool,
}

#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
pub struct Users {
    /// The first of them.
    pub files: Vec<String>,
    pub total: usize,
}

/// The steps that have the same tool and cautions.
#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct StepGroup {
    pub tool: String,
    pub cautions: Vec<Caution>,
    /// Their numbers, from 1.
    pub steps: Vec<usize>,
    /// The first few, each once.
    pub subjects: Vec<String>,
    pub more_subjects: usize,
}

impl ValueChange {
    pub fn new(field: &str, before: &Value, after: &Value) -> Self {
        Self { field: field.into(), before: shortened(before), after: shortened(after) }
    }
}

/// The step's own parameters are shown whole elsewhere.
fn shortened(value: &Value) -> String {
    let text = in_words(value);
    let start: String = text.chars().take(MAX_VALUE_CHARS).collect();
    if start.len() < text.len() { start + "…" } else { start }
}

/// JSON, but for vectors, lists and references.
fn in_words(value: &Value) -> String {
    let joined = |items: &mut dyn Iterator<Item = &Value>| items.map(in_words).collect::<Vec<_>>().join(", ");
    match value {
        Value::Null => "none".into(),
        Value::Number(number) => number.to_string().trim_end_matches(".0").into(),
        Value::Array(items) => format!("[{}]", joined(&mut items.iter())),
        Value::Object(fields) if fields.keys().eq(["x", "y", "z"]) => format!("({})", joined(&mut fields.values())),
        Value::Object(fields) if fields.contains_key("name") && fields.contains_key("type") => {
            ["path", "assetPath", "name"].iter().find_map(|key| fields.get(*key)).unwrap_or(value).to_string()
        }
        other => other.to_string(),
    }
}
