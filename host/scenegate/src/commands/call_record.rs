//! `scenegate call --record`: a reply becomes a case for `plugin test`.

use std::path::{self, Path};

use anyhow::{Result, bail, ensure};
use scenegate_gate::Code;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::fields::{list, merged, text};
use crate::setup::{Edit, Place};

const RECORDED_KEYS: [&str; 6] = ["settings", "state", "editorCalls", "requests", "result", "error"];

/// `case` holds the call that was made.
pub fn save(file: &Path, case: Value, reply: &Value, is_plan: bool) -> Result<()> {
    let has_run = ["result", "changes", "plan"].iter().any(|key| reply.get(key).is_some());
    ensure!(has_run, "Nothing ran, so {} was not written.", file.display());
    if let Some(why) = gap(reply) {
        bail!("{} was not written, because {why}", file.display());
    }
    // A plan shows no result, and an applied one shows a result that the tool did not give.
    let keys = RECORDED_KEYS.into_iter().filter(|key| !(is_plan && *key == "result"));
    let recorded = keys.filter_map(|key| Some((key, reply.get(key)?.clone())));
    let change = |change: &Value| json!({"tool": change.get("tool"), "parameters": change.get("parameters")});
    let changes = reply.get("plan").map(|plan| ("changes", list(plan, "changes").iter().map(change).collect()));
    let all = is_plan.then(|| ("plan", json!(true))).into_iter().chain(recorded).chain(changes);
    let text = format!("{:#}\n", merged(case, all.collect()));
    Edit::whole(Place::of_user(&path::absolute(file)?), text).apply().map(drop)
}

/// What the run lacked. A case of such a run would pass while its tool does nothing.
fn gap(reply: &Value) -> Option<String> {
    let is_unanswered = |call: &&Value| {
        let code = call.get("code").and_then(|code| Code::deserialize(code).ok());
        matches!(
            code,
            Some(Code::NoEditor | Code::AmbiguousEditor | Code::NeedsLiveEditor | Code::Timeout | Code::Busy)
        )
    };
    if let Some(call) = list(reply, "editorCalls").iter().find(is_unanswered) {
        let advice = "Open Unity, or record a tool's changes with --plan.";
        return Some(format!("no Editor answered {}. {advice}", text(call, "tool")));
    }
    let request = list(reply, "requests").iter().find(|request| request.get("response").is_none())?;
    Some(format!("{} got no response: {}", text(request, "url"), text(request, "error")))
}
