//! A repeated `callId` gets the first call's reply, so that a client can retry a change safely.

use std::collections::{HashMap, VecDeque};
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use scenegate_bridge::Commitment;
use scenegate_gate::{Code, Digest, Failure};
use serde_json::Value;
use tokio::sync::{OnceCell, watch};

use super::reply::{failed, with_warnings};
use super::{Gateway, ProgressSender, Request};
use crate::audit;

/// Counted from the reply, so that a long job is covered too.
const REMEMBERED_FOR: Duration = Duration::from_secs(600);
const MAX_CALL_ID_BYTES: usize = 256;
// Past these, new ids are turned away: forgetting an old one could run its change twice.
const MAX_CALLS: usize = 100_000;
const MAX_REPLY_BYTES: usize = 256 << 20;

type ReplySlot = watch::Sender<Option<String>>;
type Waiter = watch::Receiver<Option<String>>;

#[derive(Default)]
pub struct Retries {
    memory: Mutex<Memory>,
    /// From the audit log: the ids that an earlier gateway sent changes under, and until when they count.
    inherited: OnceCell<(HashMap<String, String>, Instant)>,
}

#[derive(Default)]
struct Memory {
    calls: HashMap<String, (Digest, ReplySlot)>,
    /// When each finished call is forgotten, and the size of its reply; soonest first.
    finished: VecDeque<(Instant, String, usize)>,
    reply_bytes: usize,
}

enum Seen {
    Never(ReplySlot),
    Before { is_same_request: bool },
}

impl Gateway {
    pub(super) async fn execute_once(self: Arc<Self>, id: String, request: Request, progress: ProgressSender) -> Value {
        let fingerprint = Digest::of(&serde_json::to_vec(&request).unwrap_or_default());
        let looked_up = self
            .check_inherited(&id)
            .await
            .and_then(|()| self.retries.memory.lock().look_up(&id, fingerprint, Instant::now()));
        let (mut slot, is_same_request) = match looked_up {
            Err(failure) => {
                self.audit.begin(&request, &self.rules().policy.limits).fail(&failure);
                return failed(&failure);
            }
            Ok((waiter, Seen::Before { is_same_request })) => {
                let mut entry = self.audit.begin(&request, &self.rules().policy.limits);
                entry.note_parameters(&request.parameters);
                entry.end_as("replayed", None);
                (waiter, is_same_request)
            }
            Ok((waiter, Seen::Never(slot))) => {
                tokio::spawn(self.run_remembered(id, request, slot, progress));
                (waiter, true)
            }
        };
        let text = slot.wait_for(Option::is_some).await.ok();
        let reply = text.and_then(|text| serde_json::from_str(text.as_deref()?).ok());
        let reply = reply.unwrap_or_else(|| failed(&Failure::new(Code::OutcomeUnknown, "The reply was lost.")));
        let reused = "This callId was first used for a different request. This is that one's reply; yours did not run.";
        with_warnings(reply, if is_same_request { Vec::new() } else { vec![reused.into()] })
    }

    /// Replies do not outlive their gateway, but a retry across a restart must not run its change again.
    async fn check_inherited(&self, id: &str) -> Result<(), Failure> {
        let read = async || {
            let ids = tokio::task::block_in_place(|| audit::sent_call_ids(&self.settings.home, REMEMBERED_FOR));
            (ids, Instant::now() + REMEMBERED_FOR)
        };
        let (ids, until) = self.retries.inherited.get_or_init(read).await;
        let Some(outcome) = ids.get(id).filter(|_| Instant::now() < *until) else { return Ok(()) };
        let message = format!(
            "Nothing was run now: a change with this callId went to an earlier gateway, whose reply is lost. The audit log's \
             last word on it is \"{outcome}\". Check the project, and use a new callId to repeat it."
        );
        Err(Failure::new(Code::OutcomeUnknown, message))
    }

    /// A task of its own. With no caller left, a call that has reached an Editor goes on, because a caller that lost
    /// its connection will be back for the reply. One that has not is cancelled and forgotten, as if never made.
    async fn run_remembered(self: Arc<Self>, id: String, request: Request, slot: ReplySlot, progress: ProgressSender) {
        let commitment = Commitment::default();
        let withdrawn = async {
            loop {
                slot.closed().await;
                let mut memory = self.retries.memory.lock();
                if slot.is_closed() {
                    return commitment.withdraw().then(|| memory.calls.remove(&id));
                }
            }
        };
        tokio::select! {
            Some(_) = withdrawn => {}
            reply = self.reply_to(&request, commitment.clone(), progress) => {
                let reply = reply.to_string();
                self.retries.memory.lock().finish(id.clone(), reply, Instant::now());
            }
        }
    }
}

impl Memory {
    fn look_up(&mut self, id: &str, fingerprint: Digest, now: Instant) -> Result<(Waiter, Seen), Failure> {
        if id.is_empty() || id.len() > MAX_CALL_ID_BYTES {
            return Err(Failure::invalid(format!("A callId has 1 to {MAX_CALL_ID_BYTES} bytes.")));
        }
        while let Some((_, id, bytes)) = self.finished.pop_front_if(|(forgotten_at, ..)| *forgotten_at <= now) {
            self.calls.remove(&id);
            self.reply_bytes -= bytes;
        }
        if let Some((first, slot)) = self.calls.get(id) {
            return Ok((slot.subscribe(), Seen::Before { is_same_request: *first == fingerprint }));
        }
        if self.calls.len() >= MAX_CALLS || self.reply_bytes >= MAX_REPLY_BYTES {
            let message = "Nothing was run: too many replies are kept for retries. Wait, or call without a callId.";
            return Err(Failure::new(Code::Busy, message));
        }
        let slot = ReplySlot::default();
        self.calls.insert(id.into(), (fingerprint, slot.clone()));
        Ok((slot.subscribe(), Seen::Never(slot)))
    }

    fn finish(&mut self, id: String, reply: String, now: Instant) {
        let bytes = reply.len();
        if let Some((_, slot)) = self.calls.get(&id) {
            slot.send_replace(Some(reply));
        }
        self.reply_bytes += bytes;
        self.finished.push_back((now + REMEMBERED_FOR, id, bytes));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_call_is_remembered_while_it_runs_and_for_ten_minutes_after() {
        let (mut memory, request, start) = (Memory::default(), Digest::of(b""), Instant::now());
        let at = |minutes: u64| start + Duration::from_secs(60 * minutes);
        assert!(matches!(memory.look_up("a", request, at(0)), Ok((_, Seen::Never(_)))));
        assert!(matches!(memory.look_up("a", request, at(20)), Ok((_, Seen::Before { .. }))));
        memory.finish("a".into(), "{}".into(), at(20));
        assert!(matches!(memory.look_up("a", request, at(29)), Ok((_, Seen::Before { .. }))));
        assert!(matches!(memory.look_up("a", request, at(30)), Ok((_, Seen::Never(_)))));
        assert_eq!(memory.reply_bytes, 0);
    }

    #[test]
    fn a_full_memory_turns_new_ids_away_and_keeps_the_old() {
        let (mut memory, request, now) = (Memory::default(), Digest::of(b""), Instant::now());
        assert!((0..MAX_CALLS).all(|id| memory.look_up(&id.to_string(), request, now).is_ok()));
        assert_eq!(memory.look_up("new", request, now).err().unwrap().code, Code::Busy);
        assert!(matches!(memory.look_up("0", request, now), Ok((_, Seen::Before { .. }))));
    }
}
