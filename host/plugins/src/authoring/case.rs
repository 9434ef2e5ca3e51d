//! One test of one tool, as a JSON file. `call --record` writes such a file.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use scenegate_gate::{Answer, Code, Failure, Object, PlannedChange};
use scenegate_system::read::{self, BOM};
use serde::{Deserialize, Deserializer};
use serde_json::{Value, json};

use super::difference::{self, Match};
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
    /// Whether the tool is run as a plan.
    #[serde(default)]
    pub plan: bool,
    #[serde(default)]
    partial: bool,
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
    /// Those of the plan.
    changes: Option<Vec<Value>>,
    state_after: Option<BTreeMap<String, Content>>,
    /// The file's, for updating it.
    #[serde(skip)]
    text: String,
}

/// What came of running a case.
pub struct Trial {
    /// Each way in which the run departs from the case.
    pub faults: Vec<String>,
    /// `None` if its calls or requests were not the case's, so that its ending means nothing.
    pub ending: Option<Ending>,
}

pub struct Ending {
    pub outcome: Result<Value, Failure>,
    pub changes: Vec<PlannedChange>,
    pub state: BTreeMap<String, Content>,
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
        let expects_success = case.result.is_some() || case.changes.is_some();
        if expects_success == case.expects_failure() {
            return Err(faulty("it needs either a result or changes, or an error or code"));
        }
        if case.changes.is_some() && !case.plan {
            return Err(faulty(r#"only a plan has changes. Add "plan": true"#));
        }
        let has_both = |call: &ExpectedCall| call.result.is_some() && (call.error.is_some() || call.code.is_some());
        if let Some(index) = case.editor_calls.iter().flatten().position(has_both) {
            return Err(faulty(&format!("Editor call {} has both a result and an error. Keep one", index + 1)));
        }
        case.project = case.project.map(|project| file.with_file_name(project));
        Ok(Self { text, ..case })
    }

    pub fn matching(&self) -> Match {
        if self.partial { Match::Partial } else { Match::Whole }
    }

    fn expects_failure(&self) -> bool {
        self.error.is_some() || self.code.is_some()
    }

    /// How the run's ending differs from the one expected.
    pub fn judge(&self, ending: &Ending) -> Vec<String> {
        match (&ending.outcome, self.expects_failure()) {
            (Err(failure), false) => vec![format!("The tool failed: {failure}")],
            (Ok(result), true) => vec![format!("Expected an error, got {}", difference::show(Some(result)))],
            _ => {
                let other_words = self.other_error(ending).zip(self.error.as_ref());
                let other_words =
                    other_words.map(|(got, words)| format!("Expected an error with {words:?}, got: {got}"));
                let differences = self.comparisons(ending).into_iter();
                let differences =
                    differences.filter_map(|(key, old, new)| self.matching().first_difference(key, &old, &new));
                other_words.into_iter().chain(differences).collect()
            }
        }
    }

    /// The file's text, expecting this ending. A success never becomes a failure, or the reverse: that is for a person.
    pub fn updated_to(&self, ending: &Ending) -> Option<String> {
        if ending.outcome.is_err() != self.expects_failure() {
            return None;
        }
        let mut keys: Object = serde_json::from_str(self.text.trim_start_matches(BOM)).ok()?;
        keys.extend(self.other_error(ending).map(|message| ("error".into(), message.into())));
        for (key, old, new) in self.comparisons(ending) {
            keys.insert(key.into(), self.matching().updated(&old, &new));
        }
        let line_end = if self.text.contains("\r\n") { "\r\n" } else { "\n" };
        Some(format!("{:#}\n", Value::Object(keys)).replace('\n', line_end))
    }

    /// The failure's message, if it lacks the expected words.
    fn other_error<'a>(&self, ending: &'a Ending) -> Option<&'a str> {
        let (words, failure) = self.error.as_ref().zip(ending.outcome.as_ref().err())?;
        (!failure.message.contains(words)).then_some(&failure.message)
    }

    /// Each key that says how the run ends, with what is expected and what came.
    fn comparisons(&self, ending: &Ending) -> Vec<(&'static str, Value, Value)> {
        let state = |entries: &BTreeMap<String, Content>| {
            Value::from_iter(entries.iter().map(|(key, content)| (key, content.comparable())))
        };
        let change = |change: &PlannedChange| json!({"tool": change.tool, "parameters": change.parameters});
        let pairs = [
            ("result", self.result.clone().zip(ending.outcome.clone().ok())),
            ("code", self.code.zip(ending.outcome.as_ref().err()).map(|(code, got)| (json!(code), json!(got.code)))),
            ("changes", self.changes.as_ref().map(|old| (json!(old), ending.changes.iter().map(change).collect()))),
            ("stateAfter", self.state_after.as_ref().map(|old| (state(old), state(&ending.state)))),
        ];
        pairs.into_iter().filter_map(|(key, pair)| pair.map(|(old, new)| (key, old, new))).collect()
    }
}

impl ExpectedCall {
    /// In a plan, a batch's reads are made one by one. `index` counts them from 0.
    pub fn reply_to_read(&self, index: usize) -> Option<Result<Answer, Failure>> {
        let Some(batch) = &self.result else { return self.reply() };
        let results = batch.get("results")?.as_array()?.iter().filter_map(|command| command.get("result"));
        let result = results.filter(|result| result.get("planned").is_none()).nth(index)?;
        Some(Ok(Answer { result: result.clone(), ..Answer::default() }))
    }

    /// `None` leaves the answer to the saved project.
    pub fn reply(&self) -> Option<Result<Answer, Failure>> {
        if let Some(result) = &self.result {
            return Some(Ok(Answer { result: result.clone(), ..Answer::default() }));
        }
        let failure = Failure::new(self.code.unwrap_or(Code::ToolFailed), self.error.clone().unwrap_or_default());
        (self.error.is_some() || self.code.is_some()).then_some(Err(failure))
    }
}
