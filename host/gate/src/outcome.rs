//! How a call ends.

use std::ops::{Deref, DerefMut};

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{Object, Verdict};

/// What a tool returned.
#[derive(Clone, Debug, Default, Deserialize, PartialEq, Serialize)]
pub struct Answer {
    pub result: Value,
    pub warnings: Vec<String>,
}

#[derive(Clone, Copy, Debug, Deserialize, Eq, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Code {
    Refused,
    InvalidArguments,
    NoEditor,
    AmbiguousEditor,
    NeedsLiveEditor,
    /// For a change, this promises that it never ran.
    Timeout,
    /// A change was delivered, and may have run.
    OutcomeUnknown,
    ToolFailed,
    LimitExceeded,
    Busy,
}

/// Something that keeps a call from starting.
#[derive(Clone, Copy, Debug, Deserialize, Eq, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Obstacle {
    UnknownTool,
    InvalidArguments,
    ProfileDenied,
    OperatorOptInMissing,
    ConfirmationMissing,
    NeedsLiveEditor,
    NeedsUnityCli,
    /// One that only a newer gateway knows.
    #[serde(other)]
    Other,
}

/// Why a call did not succeed. Boxed, so that every `Result` that carries one stays small.
#[derive(Clone, Debug, Deserialize, PartialEq, Serialize, thiserror::Error)]
#[serde(transparent)]
#[error("{}", .0.message)]
pub struct Failure(Box<FailureFields>);

#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
pub struct FailureFields {
    /// What happened and what to do.
    #[serde(rename = "error")]
    pub message: String,
    pub code: Code,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub gate: Option<Verdict>,
    /// What the failed tool returned, such as compile errors or a batch's results.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub details: Option<Value>,
    /// What a plugin's run had changed before it failed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub changes: Option<Vec<Change>>,
    /// Of a call that did not start: everything that stands in its way.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub obstacles: Vec<Obstacle>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
}

#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Change {
    pub tool: String,
    pub parameters: Object,
    pub rolled_back: bool,
    /// Its place among the Editor calls of its run, from 1.
    #[serde(skip)]
    pub step: usize,
}

/// A call has warnings however it ends.
pub fn warnings_of(outcome: &mut Result<Answer, Failure>) -> &mut Vec<String> {
    match outcome {
        Ok(answer) => &mut answer.warnings,
        Err(failure) => &mut failure.warnings,
    }
}

impl Failure {
    pub fn new(code: Code, message: impl Into<String>) -> Self {
        Self(Box::new(FailureFields {
            message: message.into(),
            code,
            gate: None,
            details: None,
            changes: None,
            obstacles: Vec::new(),
            warnings: Vec::new(),
        }))
    }

    pub fn invalid(message: impl Into<String>) -> Self {
        Self::new(Code::InvalidArguments, message)
    }

    #[must_use]
    pub fn with_details(mut self, details: Value) -> Self {
        self.details = Some(details);
        self
    }
}

impl Deref for Failure {
    type Target = FailureFields;

    fn deref(&self) -> &FailureFields {
        &self.0
    }
}

impl DerefMut for Failure {
    fn deref_mut(&mut self) -> &mut FailureFields {
        &mut self.0
    }
}
