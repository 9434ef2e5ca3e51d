//! Our add-on's guess at why the Editor's main thread stands still.

use scenegate_gate::names::quote;
use serde::Deserialize;

const MAX_DIALOGS: usize = 8;

/// A heartbeat's `blockedBy`.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct Blockage {
    /// The call that is running, or the change that has just ended.
    tool: Option<String>,
    is_running: bool,
    likely_dialogs: Vec<String>,
}

impl Blockage {
    /// Continues "The Editor has its main thread blocked, perhaps by a dialog".
    pub fn describe(&self) -> String {
        let when = if self.is_running { "while it runs" } else { "since" };
        let call = self.tool.as_ref().map(|tool| format!(", {when} {}", quote(tool))).unwrap_or_default();
        let dialogs: Vec<String> = self.likely_dialogs.iter().take(MAX_DIALOGS).map(|title| quote(title)).collect();
        if dialogs.is_empty() {
            call
        } else {
            format!("{call}. Look in Unity for one of these: {}", dialogs.join(", "))
        }
    }
}
