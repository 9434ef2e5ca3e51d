//! A run's Editor calls, for a caller that asked for them.

use parking_lot::Mutex;
use scenegate_gate::{Answer, Code, Failure};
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

pub struct Recording {
    max_bytes: usize,
    /// The calls, and the size of all that were offered.
    state: Mutex<(Vec<RecordedCall>, usize)>,
}

impl Recording {
    pub fn within(max_bytes: usize) -> Self {
        Self { max_bytes, state: Mutex::default() }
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

    /// With a warning if some are left out.
    pub fn take(&self) -> (Vec<RecordedCall>, Option<String>) {
        let (calls, bytes) = std::mem::take(&mut *self.state.lock());
        (
            calls,
            (bytes > self.max_bytes).then(|| "The recording passed max_body_mib, and lacks the later calls.".into()),
        )
    }
}
