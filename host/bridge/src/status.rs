//! What the bridge tells of itself and its Editors.

use std::path::Path;

use serde::{Deserialize, Serialize};

/// The body of `GET /unity/status`.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct BridgeStatus {
    pub enabled: bool,
    pub auth: Authentication,
    pub destructive_operations: Changes,
    pub session_count: usize,
    pub sessions: Vec<SessionStatus>,
}

#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Authentication {
    Token,
    LegacyUnauthenticated,
}

/// Whether the operator has opted in.
#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Changes {
    Enabled,
    Blocked,
}

#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct SessionStatus {
    pub session_id: String,
    /// The product's name.
    pub project: String,
    /// Unity's.
    pub version: String,
    pub platform: String,
    pub addon: String,
    pub addon_version: Option<String>,
    pub project_path: Option<String>,
    pub process_id: Option<u64>,
    pub state: SessionState,
    /// The state, in a sentence.
    pub detail: String,
    pub is_playing: Option<bool>,
    pub tool_count: u64,
    pub custom_tools: Vec<String>,
    pub queued_calls: usize,
    pub silent_ms: u64,
}

#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum SessionState {
    Ready,
    Compiling,
    Importing,
    Reloading,
    Blocked,
    Silent,
    Gone,
    /// One that only a newer gateway knows.
    #[serde(other)]
    Other,
}

impl SessionStatus {
    /// A stock add-on that has not been asked for its folder may have any open.
    pub fn may_have_open(&self, project: Option<&Path>) -> bool {
        self.project_path.as_deref().zip(project).is_none_or(|(own, project)| Path::new(own) == project)
    }
}
