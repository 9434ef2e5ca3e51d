//! A run's Editor calls and its other inputs, for a caller that asked for them.

use std::collections::BTreeMap;

use parking_lot::Mutex;
use scenegate_gate::{Answer, Code, Failure, HttpRequest, HttpResponse, Object};
use scenegate_home::StateEntries;
use scenegate_plugins::authoring::{Content, Exchange};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

#[derive(Debug, Deserialize, Serialize)]
pub struct RecordedCall {
    pub tool: String,
    pub parameters: Value,
    #[serde(flatten)]
    pub ending: RecordedEnding,
}

#[derive(Debug, Deserialize, Serialize)]
#[serde(untagged)]
pub enum RecordedEnding {
    Failed { error: String, code: Code },
    Answered { result: Value },
}

/// All that a run had besides its Editor, under the keys of a test case. No secret is among it.
#[derive(Debug, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct RecordedInputs {
    /// Those that the operator gave.
    #[serde(skip_serializing_if = "Object::is_empty")]
    pub settings: Object,
    /// The stored entries that the run looked at.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub state: BTreeMap<String, Content>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub requests: Vec<Exchange>,
}

pub struct Recording {
    max_bytes: usize,
    /// The run's own limits bound these.
    inputs: Mutex<RecordedInputs>,
    /// The calls, and the size of all that were offered.
    state: Mutex<(Vec<RecordedCall>, usize)>,
}

impl Recording {
    pub fn within(max_bytes: usize) -> Self {
        Self { max_bytes, inputs: Mutex::default(), state: Mutex::default() }
    }

    pub fn add(&self, tool: &str, parameters: &Value, outcome: &Result<Answer, Failure>) {
        let (calls, bytes) = &mut *self.state.lock();
        if *bytes > self.max_bytes {
            return;
        }
        let parsed = parameters.as_str().and_then(|text| serde_json::from_str(text).ok());
        let ending = match outcome {
            Ok(answer) => RecordedEnding::Answered { result: answer.result.clone() },
            Err(failure) => RecordedEnding::Failed { error: failure.message.clone(), code: failure.code },
        };
        let call = RecordedCall { tool: tool.into(), parameters: parsed.unwrap_or_else(|| parameters.clone()), ending };
        *bytes += json!(call).to_string().len();
        calls.extend(Some(call).filter(|_| *bytes <= self.max_bytes));
    }

    pub fn add_exchange(&self, request: &HttpRequest, outcome: &Result<HttpResponse, Failure>) {
        self.inputs.lock().requests.push(Exchange::of(request, outcome));
    }

    pub fn note_provisions(&self, settings: Object, state: StateEntries) {
        let mut inputs = self.inputs.lock();
        inputs.settings = settings;
        inputs.state = state.into_iter().map(|(key, value)| (key, Content(value))).collect();
    }

    pub fn take_inputs(&self) -> RecordedInputs {
        std::mem::take(&mut self.inputs.lock())
    }

    /// With a warning if some are left out.
    pub fn take(&self) -> (Vec<RecordedCall>, Option<String>) {
        let (calls, bytes) = std::mem::take(&mut *self.state.lock());
        (
            calls,
            (bytes > self.max_bytes).then(|| "The recording passed max_body_mib, and lacks the later calls.".into()),
        )
    }
}
