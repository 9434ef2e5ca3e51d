//! What a caller hears while its call is under way.

use serde::{Deserialize, Serialize};

use crate::catalogue::BATCH;
use crate::{Caller, CannotRevert, Command, Digest, Object, PlannedChange, Preview};

#[derive(Clone, Debug, Default, Deserialize, PartialEq, Serialize)]
pub struct Progress {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub done: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub total: Option<u64>,
    pub text: String,
    /// Set by the gateway, never by a guest, while the call waits for a person.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub approval: Option<Question>,
}

/// A change that waits for a person, whole, as it will be sent.
#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Question {
    pub id: String,
    pub tool: String,
    pub parameters: Object,
    pub caller: Caller,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub agent_id: Option<String>,
    /// The name of the caller's token. Unlike `agent_id`, it is not the caller's word.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub agent: Option<String>,
    /// The profile's rule that asks, in a sentence.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub why: Option<String>,
    /// The plugin's tool whose run makes this call, and waits for the answer.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub part_of: Option<String>,
    /// Whether the answer may hold for this tool for a while.
    #[serde(default)]
    pub can_stand: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub project: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub session_id: Option<String>,
    /// Of the plugin that would run.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sha256: Option<Digest>,
    /// Those of its plan, if it has one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub changes: Option<Vec<PlannedChange>>,
    #[serde(default)]
    pub preview: Preview,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cannot_revert: Option<CannotRevert>,
    /// Whether the user of the caller's MCP client may answer.
    pub by_elicitation: bool,
    pub expires_in_ms: u64,
}

impl Question {
    /// Whether it is about a plugin's whole run, and not about one of that run's calls.
    pub fn is_run(&self) -> bool {
        self.sha256.is_some() && self.part_of.is_none()
    }

    /// What the preview's steps are about. A run without a plan has none.
    pub fn steps(&self) -> Vec<Command<'_>> {
        let call = Command { tool: &self.tool, parameters: &self.parameters };
        match &self.changes {
            Some(planned) => planned.iter().map(PlannedChange::command).collect(),
            None if self.is_run() => Vec::new(),
            None if self.tool == BATCH => call.commands().flat_map(Command::flatten).collect(),
            None => vec![call],
        }
    }
}

impl Progress {
    pub fn saying(text: impl Into<String>) -> Self {
        Self { text: text.into(), ..Self::default() }
    }
}
