//! A line, as it is written.

use std::sync::LazyLock;
use std::time::SystemTime;

use scenegate_gate::{Approver, Caller, Code, Digest, Reason, Risk};
use serde::Serialize;

use super::parameters::Parameters;

/// The account and the machine that write the log, as JSON fields, so that a team's logs can be merged.
static WRITER: LazyLock<String> = LazyLock::new(|| {
    let [user, host] = [whoami::username(), whoami::hostname()].map(|name| serde_json::json!(name.ok()));
    format!(r#""user":{user},"host":{host}"#)
});

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Outcome {
    /// A change is about to be delivered. Another line of the same id follows, unless the gateway dies.
    Sending,
    Done,
    Planned,
    DryRun,
    /// A repeated `callId` got the first call's reply.
    Replayed,
    Cancelled,
    #[serde(untagged)]
    Failed(Code),
}

#[derive(Clone, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Line {
    pub id: String,
    pub tool: String,
    pub caller: Caller,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub agent_id: Option<String>,
    /// The name of the caller's token.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub agent: Option<String>,
    /// The profiles that bound the caller, with commas between.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub profile: Option<String>,
    /// The profile's rule that denied the call.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rule: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub call_id: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sha256: Option<Digest>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub parent: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub parent_tool: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub risk: Option<Risk>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<Reason>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub approved_by: Option<Approver>,
    /// The id of the standing approval that let the call through.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub standing_approval: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub denied_by: Option<Approver>,
    /// Of an operator's edit, which is no call: where it was made.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub edited_by: Option<Approver>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub plan_id: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub session_id: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub project: Option<String>,
    /// `None` while the call is under way, which only the console is told of.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub outcome: Option<Outcome>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ms: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
    #[serde(skip)]
    pub parameters: Parameters,
}

impl Line {
    /// With the present time.
    pub(super) fn to_json(&self) -> String {
        let time = humantime::format_rfc3339_millis(SystemTime::now());
        let fields = serde_json::to_string(self).unwrap_or_default();
        let fields = fields.strip_prefix('{').and_then(|rest| rest.strip_suffix('}')).unwrap_or_default();
        format!(r#"{{"time":"{time}",{fields},{},"parameters":{}}}"#, *WRITER, self.parameters.as_json())
    }
}
