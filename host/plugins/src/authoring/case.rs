//! One test of one tool, as a JSON file. `call --record` writes such a file.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use scenegate_gate::{Answer, Code, Failure, Object};
use scenegate_system::read::{self, BOM};
use serde::{Deserialize, Deserializer};
use serde_json::{Value, json};

use super::difference;
use super::exchange::{Content, Exchange};
use crate::invalid;

/// An unknown key is an error, since a mistyped one would assert nothing.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Case {
    pub tool: String,
    #[serde(default)]
    pub parameters: Value,
    /// In the file, relative to its folder.
    pub project: Option<PathBuf>,
    /// `None` accepts any calls.
    pub editor_calls: Option<Vec<ExpectedCall>>,
    /// As an operator would give them.
    #[serde(default)]
    pub settings: Object,
    /// What the plugin's store holds when the run begins.
    #[serde(default)]
    pub state: BTreeMap<String, Content>,
    /// The requests that the tool must make, in order, with their responses. None is sent.
    #[serde(default)]
    pub requests: Vec<Exchange>,
    #[serde(default, deserialize_with = "present")]
    result: Option<Value>,
    /// Words that the failure's message must hold.
    error: Option<String>,
    code: Option<Code>,
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ExpectedCall {
    pub tool: String,
    #[serde(default)]
    pub parameters: Value,
    #[serde(default, deserialize_with = "present")]
    result: Option<Value>,
    error: Option<String>,
    code: Option<Code>,
}

/// Tells a result of `null` from none.
fn present<'de, D: Deserializer<'de>>(value: D) -> Result<Option<Value>, D::Error> {
    Value::deserialize(value).map(Some)
}

impl Case {
    pub fn read(file: &Path) -> Result<Self, Failure> {
        let faulty = |why: &str| invalid(format!("{} is not a case: {why}", file.display()));
        if !file.is_file() {
            return Err(faulty("it is not a file"));
        }
        let text = read::text(file).map_err(invalid)?;
        let mut case: Self =
            serde_json::from_str(text.trim_start_matches(BOM)).map_err(|why| faulty(&why.to_string()))?;
        if case.result.is_some() == (case.error.is_some() || case.code.is_some()) {
            return Err(faulty("it needs either a result, or an error or code"));
        }
        let has_both = |call: &ExpectedCall| call.result.is_some() && (call.error.is_some() || call.code.is_some());
        if let Some(index) = case.editor_calls.iter().flatten().position(has_both) {
            return Err(faulty(&format!("Editor call {} has both a result and an error. Keep one", index + 1)));
        }
        case.project = case.project.map(|project| file.with_file_name(project));
        Ok(case)
    }

    /// How the run's ending differs from the one expected.
    pub fn judge(&self, outcome: &Result<Answer, Failure>) -> Option<String> {
        match (&self.result, outcome) {
            (Some(expected), Ok(answer)) => difference::first("result", expected, &answer.result),
            (Some(_), Err(failure)) => Some(format!("The tool failed: {failure}")),
            (None, Ok(answer)) => Some(format!("Expected an error, got {}", difference::show(Some(&answer.result)))),
            (None, Err(failure)) => match (&self.error, self.code) {
                (Some(words), _) if !failure.message.contains(words) => {
                    Some(format!("Expected an error with {words:?}, got: {failure}"))
                }
                (_, Some(code)) => difference::first("code", &json!(code), &json!(failure.code)),
                _ => None,
            },
        }
    }
}

impl ExpectedCall {
    /// `None` leaves the answer to the saved project.
    pub fn reply(&self) -> Option<Result<Answer, Failure>> {
        if let Some(result) = &self.result {
            return Some(Ok(Answer { result: result.clone(), ..Answer::default() }));
        }
        let failure = Failure::new(self.code.unwrap_or(Code::ToolFailed), self.error.clone().unwrap_or_default());
        (self.error.is_some() || self.code.is_some()).then_some(Err(failure))
    }
}
