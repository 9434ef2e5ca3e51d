//! Confirmed changes that wait for a person.

use std::path::Path;

use parking_lot::Mutex;
use scenegate_bridge::new_id;
use scenegate_gate::{Code, Failure, Object, PlannedChange};
use scenegate_sandbox::Progress;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tokio::sync::{oneshot, watch};
use tokio::time::{Instant, timeout_at};

use super::route::Route;
use crate::audit::Entry;
use crate::fields::{is_true, merged, text};
use crate::settings::config::Approval;

/// More than a person would read.
const MAX_WAITING: usize = 100;

#[derive(Clone, Copy, Deserialize, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Approver {
    Console,
    Terminal,
    Elicitation,
}

pub struct Approvals {
    /// `None` unless this is the running gateway, the only one that a person can reach. Oldest first.
    waiting: Mutex<Option<Vec<Waiting>>>,
    changes: watch::Sender<()>,
}

struct Waiting {
    shown: Value,
    deadline: Instant,
    answer: oneshot::Sender<(bool, Approver)>,
}

/// Takes the question back when its call ends.
struct Question<'a>(&'a Approvals, String);

impl Drop for Question<'_> {
    fn drop(&mut self) {
        self.0.waiting.lock().iter_mut().for_each(|waiting| waiting.retain(|other| text(&other.shown, "id") != self.1));
        self.0.changes.send_replace(());
    }
}

impl Approvals {
    pub(super) fn new(changes: watch::Sender<()>) -> Self {
        Self { waiting: Mutex::default(), changes }
    }

    pub fn open(&self) {
        self.waiting.lock().get_or_insert_default();
    }

    pub(super) fn close(&self) {
        self.waiting.lock().take();
    }

    pub fn count(&self) -> usize {
        self.waiting.lock().as_ref().map_or(0, Vec::len)
    }

    pub fn waiting(&self) -> Vec<Value> {
        self.waiting.lock().iter().flatten().map(Waiting::describe).collect()
    }

    pub fn answer(&self, id: &str, approve: bool, by: Approver) -> Result<(), Failure> {
        let gone =
            || Failure::invalid("No call with that id is waiting. It may have expired, or been answered or cancelled.");
        let mut waiting = self.waiting.lock();
        let waiting = waiting.as_mut().ok_or_else(gone)?;
        let index = waiting.iter().position(|call| text(&call.shown, "id") == id.trim()).ok_or_else(gone)?;
        if by == Approver::Elicitation && !waiting.get(index).is_some_and(|call| is_true(&call.shown, "byElicitation"))
        {
            return Err(Failure::new(Code::Refused, "Elicitation counts only with approval_by_elicitation = true."));
        }
        waiting.remove(index).answer.send((approve, by)).map_err(|_| gone())
    }

    fn add(&self, call: Waiting) -> Result<Question<'_>, Failure> {
        let id = text(&call.shown, "id").to_owned();
        match self.waiting.lock().as_mut() {
            None => return Err(refusal("it needs a person's approval, which only a running gateway can ask for")),
            Some(waiting) if waiting.len() >= MAX_WAITING => {
                return Err(Failure::new(Code::Busy, "Nothing was run: too many calls already wait for approval."));
            }
            Some(waiting) => waiting.push(call),
        }
        self.changes.send_replace(());
        Ok(Question(self, id))
    }
}

impl Waiting {
    fn describe(&self) -> Value {
        let left = self.deadline.saturating_duration_since(Instant::now());
        merged(self.shown.clone(), json!({"expiresInMs": left.as_millis() as u64}))
    }
}

fn refusal(why: &str) -> Failure {
    Failure::new(Code::Refused, format!("The call was refused, and nothing was run: {why}."))
}

impl Route<'_> {
    pub fn needs_approval(&self) -> bool {
        self.rules.config.approval == Approval::Ask
    }

    /// The person sees the call whole, as it will be sent.
    pub async fn await_approval(
        &self,
        entry: &mut Entry,
        tool: &str,
        parameters: &Object,
        changes: Option<&[PlannedChange]>,
    ) -> Result<(), Failure> {
        let (id, limit) = (new_id("approval"), self.rules.policy.limits.approval_timeout());
        let mut shown = json!({
            "id": id,
            "tool": tool,
            "parameters": parameters,
            "caller": self.request.caller,
            "agentId": self.request.agent_id,
            "project": self.folder().map(Path::to_string_lossy),
            "sessionId": self.editor().map(|editor| &editor.session_id).or(self.request.session_id.as_ref()),
            "sha256": entry.plugin_digest(),
            "changes": changes,
            "byElicitation": self.rules.config.approval_by_elicitation,
        });
        shown.as_object_mut().into_iter().for_each(|fields| fields.retain(|_, value| !value.is_null()));
        let (answer, answered) = oneshot::channel();
        let call = Waiting { shown, deadline: Instant::now() + limit, answer };
        let (deadline, approval) = (call.deadline, Some(call.describe()));
        let _question = self.gateway.approvals.add(call)?;
        let tell = |progress| self.progress.as_ref().map(|listener| listener.send_replace(progress));
        let text = format!("Waiting for a person: run `scenegate approve {id}`, or use `scenegate console`.");
        tell(Progress { text, approval, ..Progress::default() });

        match timeout_at(deadline, answered).await {
            Ok(Ok((true, by))) => {
                entry.note_approver(by);
                tell(Progress { text: "Approved.".into(), ..Progress::default() });
                Ok(())
            }
            Ok(Ok((false, _))) => Err(refusal("a person denied it")),
            Ok(Err(_)) => Err(refusal("the gateway shut down before anyone approved it")),
            Err(_) => Err(refusal(&format!(
                "nobody approved it within {limit:?} (approval_timeout_ms). A person approves with `scenegate approve` or \
                 in `scenegate console`"
            ))),
        }
    }
}
