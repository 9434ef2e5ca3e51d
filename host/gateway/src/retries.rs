//! A repeated `callId` gets the first call's reply, so that a client can retry a change safely.

use std::collections::{HashMap, VecDeque};
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use scenegate_bridge::Deliveries;
use scenegate_gate::{Code, Digest, Failure};
use scenegate_home::audit::{AuditReader, Outcome};
use tokio::sync::{OnceCell, watch};

use crate::context::ProgressSender;
use crate::path::reply_to;
use crate::reply::Reply;
use crate::request::Request;
use crate::services::Services;

/// Counted from the reply, so that a long job is covered too.
const REMEMBERED_FOR: Duration = Duration::from_secs(600);
const MAX_CALL_ID_BYTES: usize = 256;
// Past these, new ids are turned away: forgetting an old one could run its change twice.
const MAX_CALLS: usize = 100_000;
const MAX_REPLY_BYTES: usize = 256 << 20;

/// A reply is kept as text, which takes a small part of the memory of its parsed result.
type ReplySlot = watch::Sender<Option<String>>;
type Waiter = watch::Receiver<Option<String>>;
/// A `callId` belongs to the token that it came with.
type Key = (Option<Digest>, String);
/// The outcomes of the changes that an earlier gateway sent, by agent and `callId`.
type SentEarlier = HashMap<(String, String), String>;

#[derive(Default)]
pub struct Retries {
    memory: Mutex<Memory>,
    /// From the audit log, and until when they count.
    inherited: OnceCell<(SentEarlier, Instant)>,
}

#[derive(Default)]
struct Memory {
    calls: HashMap<Key, (Digest, ReplySlot)>,
    /// When each finished call is forgotten, and the size of its reply; soonest first.
    finished: VecDeque<(Instant, Key, usize)>,
    reply_bytes: usize,
}

enum Seen {
    Never(ReplySlot),
    Before { is_same_request: bool },
}

impl Retries {
    pub async fn execute_once(
        self: &Arc<Self>,
        services: &Arc<Services>,
        id: String,
        request: Request,
        progress: ProgressSender,
    ) -> Reply {
        let fingerprint = Digest::of(&serde_json::to_vec(&request).unwrap_or_default());
        let identity = request.identity();
        let inherited = self.check_inherited(services, &(identity.name().unwrap_or_default(), id.clone())).await;
        let id = (identity.token(), id);
        let looked_up = inherited.and_then(|()| self.memory.lock().look_up(&id, fingerprint, Instant::now()));
        let entry = || {
            let rules = services.rules();
            let mut entry = services.recorder.begin(&request, &rules, &identity.policy(&rules, &Default::default()));
            entry.note_given(&request.parameters);
            entry
        };
        let (mut slot, is_same_request) = match looked_up {
            Err(failure) => {
                entry().fail(&failure);
                return failure.into();
            }
            Ok((waiter, Seen::Before { is_same_request })) => {
                entry().end_as(Outcome::Replayed, None);
                (waiter, is_same_request)
            }
            Ok((waiter, Seen::Never(slot))) => {
                tokio::spawn(self.clone().run_remembered(services.clone(), id, request, slot, progress));
                (waiter, true)
            }
        };
        let text = slot.wait_for(Option::is_some).await.ok();
        let reply: Option<Reply> = text.and_then(|text| serde_json::from_str(text.as_deref()?).ok());
        let reply = reply.unwrap_or_else(|| Failure::new(Code::OutcomeUnknown, "The reply was lost.").into());
        let reused = "This callId was first used for a different request. This is that one's reply; yours did not run.";
        reply.with_warnings((!is_same_request).then(|| reused.into()))
    }

    /// Replies do not outlive their gateway, but a retry across a restart must not run its change again.
    async fn check_inherited(&self, services: &Services, id: &(String, String)) -> Result<(), Failure> {
        let read = async || {
            let longest_run = services.rules().policy.limits.run_timeout();
            let ids = || AuditReader::open(services.settings.home())?.sent_call_ids(REMEMBERED_FOR, longest_run);
            tokio::task::block_in_place(ids).map(|ids| (ids, Instant::now() + REMEMBERED_FOR))
        };
        let (ids, until) = self.inherited.get_or_try_init(read).await.map_err(|error| {
            Failure::new(
                Code::Refused,
                format!("Nothing was run: this callId may have been used already, and {error}."),
            )
        })?;
        let Some(outcome) = ids.get(id).filter(|_| Instant::now() < *until) else { return Ok(()) };
        let message = format!(
            "Nothing was run now: a change with this callId went to an earlier gateway, whose reply is lost. The audit log's \
             last word on it is \"{outcome}\". Check the project, and use a new callId to repeat it."
        );
        Err(Failure::new(Code::OutcomeUnknown, message))
    }

    /// A task of its own. With no caller left, a call that has reached an Editor goes on, because a caller that lost
    /// its connection will be back for the reply. One that has not is cancelled and forgotten, as if never made.
    async fn run_remembered(
        self: Arc<Self>,
        services: Arc<Services>,
        id: Key,
        request: Request,
        slot: ReplySlot,
        progress: ProgressSender,
    ) {
        let deliveries = Deliveries::default();
        let withdrawn = async {
            loop {
                slot.closed().await;
                let mut memory = self.memory.lock();
                if slot.is_closed() {
                    return deliveries.withdraw().then(|| memory.calls.remove(&id));
                }
            }
        };
        tokio::select! {
            Some(_) = withdrawn => {}
            reply = reply_to(&services, &request, deliveries.clone(), progress) => {
                let reply = serde_json::to_string(&reply).unwrap_or_default();
                self.memory.lock().finish(id.clone(), reply, Instant::now());
            }
        }
    }
}

impl Memory {
    fn look_up(&mut self, id: &Key, fingerprint: Digest, now: Instant) -> Result<(Waiter, Seen), Failure> {
        if id.1.is_empty() || id.1.len() > MAX_CALL_ID_BYTES {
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
        self.calls.insert(id.clone(), (fingerprint, slot.clone()));
        Ok((slot.subscribe(), Seen::Never(slot)))
    }

    fn finish(&mut self, id: Key, reply: String, now: Instant) {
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

    fn key(id: &str) -> Key {
        (None, id.into())
    }

    #[test]
    fn a_call_is_remembered_while_it_runs_and_for_ten_minutes_after() {
        let (mut memory, request, start) = (Memory::default(), Digest::of(b""), Instant::now());
        let at = |minutes: u64| start + Duration::from_secs(60 * minutes);
        assert!(matches!(memory.look_up(&key("a"), request, at(0)), Ok((_, Seen::Never(_)))));
        assert!(matches!(memory.look_up(&key("a"), request, at(20)), Ok((_, Seen::Before { .. }))));
        memory.finish(key("a"), "{}".into(), at(20));
        assert!(matches!(memory.look_up(&key("a"), request, at(29)), Ok((_, Seen::Before { .. }))));
        assert!(matches!(memory.look_up(&key("a"), request, at(30)), Ok((_, Seen::Never(_)))));
        assert_eq!(memory.reply_bytes, 0);
    }

    #[test]
    fn a_full_memory_turns_new_ids_away_and_keeps_the_old() {
        let (mut memory, request, now) = (Memory::default(), Digest::of(b""), Instant::now());
        assert!((0..MAX_CALLS).all(|id| memory.look_up(&key(&id.to_string()), request, now).is_ok()));
        assert_eq!(memory.look_up(&key("new"), request, now).err().unwrap().code, Code::Busy);
        assert!(matches!(memory.look_up(&key("0"), request, now), Ok((_, Seen::Before { .. }))));
    }
}
