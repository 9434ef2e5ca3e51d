//! Calls that outlive their request. A client gives up on a request long before a build ends.

use std::collections::VecDeque;
use std::time::Duration;

use futures_util::FutureExt;
use futures_util::future::{BoxFuture, Shared};
use parking_lot::Mutex;
use scenegate_gate::{Code, Failure, Object, Progress};
use scenegate_system::Secret;
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::sync::watch;
use tokio::task::AbortHandle;

use super::call::Running;
use super::tools::parse;
use crate::fields::failed;

pub const DEFINITIONS: &str = include_str!("handle_tools.json");
pub const WAIT: &str = "unity_wait";
pub const CANCEL: &str = "unity_cancel";

/// Of calls that have ended. Those that still run are all kept.
const REPLIES_KEPT: usize = 32;
/// Short enough for a model to copy. It is random so that one from before a restart matches nothing.
const HANDLE_LENGTH: usize = 12;

pub struct Handles {
    /// How long a request waits for its call.
    pub patience: Duration,
    /// Oldest first.
    calls: Mutex<VecDeque<Detached>>,
}

struct Detached {
    handle: String,
    reply: Shared<BoxFuture<'static, Option<Value>>>,
    progress: watch::Sender<Progress>,
    task: AbortHandle,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Arguments {
    handle: String,
}

impl Handles {
    pub fn after(patience: Duration) -> Self {
        Self { patience, calls: Mutex::default() }
    }

    /// Lets the call go on by itself. The reply has no `success`, since that is not known yet.
    pub fn detach(&self, running: Running) -> Value {
        let Progress { done, total, text, approval, .. } = running.progress.borrow().clone();
        json!({
            "pending": true,
            "handle": running.handle.clone().unwrap_or_else(|| self.keep(running)),
            "awaitsApproval": approval.is_some(),
            "progress": {"done": done, "total": total, "text": text},
            "next": "The call is still running. Do not repeat it: get its reply with unity_wait and this handle.",
        })
    }

    /// `unity_wait` or `unity_cancel`. Dropping what it gives leaves the call running.
    pub fn rejoin(&self, tool: &str, arguments: Object) -> Result<Running, Failure> {
        let Arguments { handle } = parse(arguments)?;
        let calls = self.calls.lock();
        let call = calls.iter().find(|call| call.handle == handle).ok_or_else(|| {
            let message = "No call has that handle. It is mistyped, old, or from before this server was restarted.";
            Failure::new(Code::OutcomeUnknown, message)
        })?;
        if tool == CANCEL {
            call.task.abort();
        }
        Ok(Running { reply: call.reply.clone().boxed(), progress: call.progress.clone(), handle: Some(handle) })
    }

    fn keep(&self, running: Running) -> String {
        let handle: String = Secret::generate().expose().chars().take(HANDLE_LENGTH).collect();
        let work = tokio::spawn(running.reply);
        let task = work.abort_handle();
        let stopped = |_| {
            let message = "The call was stopped. A change that had reached the Editor may have run.";
            Some(failed(Failure::new(Code::OutcomeUnknown, message)))
        };
        let reply = work.map(move |ending| ending.unwrap_or_else(stopped)).boxed().shared();

        let mut calls = self.calls.lock();
        let has_ended = |call: &Detached| call.task.is_finished();
        if calls.iter().filter(|call| has_ended(call)).count() >= REPLIES_KEPT
            && let Some(oldest) = calls.iter().position(has_ended)
        {
            calls.remove(oldest);
        }
        calls.push_back(Detached { handle: handle.clone(), reply, progress: running.progress, task });
        handle
    }
}

#[cfg(test)]
mod tests {
    use std::future::{pending, ready};

    use super::*;

    #[tokio::test]
    async fn the_oldest_replies_are_forgotten_and_a_running_call_never_is() {
        let handles = Handles::after(Duration::ZERO);
        let detach = |reply| {
            let reply = handles.detach(Running::new(reply, watch::Sender::default()));
            Object::from_iter([("handle".into(), reply["handle"].clone())])
        };
        let endless = detach(pending().boxed());
        let mut ended = Vec::new();
        for number in 0..=REPLIES_KEPT {
            let handle = detach(ready(Some(json!(number))).boxed());
            assert_eq!(handles.rejoin(WAIT, handle.clone()).unwrap().reply.await, Some(json!(number)));
            ended.push(handle);
        }
        let is_kept = |handle: &Object| handles.rejoin(WAIT, handle.clone()).is_ok();
        assert!(is_kept(&endless) && !is_kept(&ended[0]) && ended[1..].iter().all(is_kept));
    }
}
