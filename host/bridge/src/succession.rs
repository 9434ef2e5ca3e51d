//! Tells an Editor that registered anew from a second Editor with the same project name.
//!
//! The stock add-on abandons its session at each domain reload and says nothing that identifies it. Where we have
//! asked the old session for its process and folder, we ask the new one too and compare. Otherwise we watch: an old
//! session that keeps polling is another Editor, and one that stays silent has been replaced.

use std::cmp::Reverse;
use std::path::Path;
use std::time::Duration;

use scenegate_gate::EditorCall;
use serde_json::Value;
use tokio::time::{Instant, sleep_until};

use crate::registry::Registry;
use crate::session::{Identity, Session};
use crate::{Bridge, Deliveries};

/// How long an old session has to show that it lives. An unfocused Editor may tick only every 3 s.
pub(crate) const GRACE: Duration = Duration::from_secs(4);

/// How many of its predecessors' ids a session answers to.
const MAX_FORMER_IDS: usize = 256;

/// A new session may take the place of one older one.
#[derive(Clone, Copy, Eq, PartialEq)]
pub(crate) enum Claim {
    NotYetPolling,
    Open,
    Settled,
}

pub(crate) struct Successor {
    pub id: String,
    /// Both have one folder open. Otherwise it is a guess, which a call addressed to the old session must not follow.
    is_proven: bool,
}

impl Bridge {
    pub(crate) fn welcome(&self, registry: &mut Registry, id: &str) {
        let Some(newcomer) = registry.get(id) else { return };
        // Whatever its name, since the reload may follow a change of the product's name.
        let is_comparable =
            |old: &Session| old.folder().is_some() && (old.addon().is_none() || may_precede(old, newcomer));
        if registry.present().any(is_comparable) {
            self.ask_identity(registry, id);
        }
        registry.reconcile(id);
    }

    pub(crate) fn open_claim(&self, session: &mut Session) {
        if session.claim == Claim::NotYetPolling {
            session.claim = Claim::Open;
            let (bridge, id, due) = (self.clone(), session.id.clone(), session.registered_at + GRACE);
            tokio::spawn(async move {
                sleep_until(due).await;
                bridge.registry.lock().reconcile(&id);
            });
        }
    }

    pub(crate) fn ask_identity(&self, registry: &mut Registry, id: &str) {
        let Some(session) = registry.get_mut(id).filter(|session| session.is_due_a_question()) else {
            return;
        };
        session.identity = Identity::Asked(Instant::now());
        let (bridge, editor) = (self.clone(), session.as_editor(false));
        tokio::spawn(async move {
            let answer = bridge.send(&editor, &EditorCall::identify(), None, &Deliveries::default()).await;
            let mut registry = bridge.registry.lock();
            let identity = match answer {
                Ok(answer) => {
                    let assets = answer.result.get("dataPath").and_then(Value::as_str).map(Path::new);
                    Identity::known(
                        answer.result.get("processId").and_then(Value::as_u64),
                        assets.and_then(Path::parent),
                        &registry.path_map,
                    )
                }
                Err(failure) if failure.code == scenegate_gate::Code::Timeout => Identity::Unknown,
                Err(_) => Identity::Withheld(Instant::now()),
            };
            if let Some(session) = registry.get_mut(&editor.session_id) {
                session.identity = identity;
            }
            registry.reconcile(&editor.session_id);
        });
    }
}

impl Registry {
    /// The session with this id, or the one proven to have taken its place.
    pub fn follow(&self, id: &str) -> Option<&Session> {
        let session =
            self.get(id).or_else(|| self.sessions.iter().find(|heir| heir.former_ids.iter().any(|old| old == id)))?;
        match &session.successor {
            None => Some(session),
            Some(Successor { id, is_proven: true }) => self.follow(id),
            Some(_) => None,
        }
    }

    /// A caller may hold a session's id for longer than the session lasts.
    pub fn bequeath_ids(&mut self, id: &str) {
        let Some(heir_id) = self.follow(id).map(|heir| heir.id.clone()).filter(|heir_id| heir_id != id) else { return };
        let earlier = self.get_mut(id).map(|old| std::mem::take(&mut old.former_ids)).unwrap_or_default();
        if let Some(heir) = self.get_mut(&heir_id) {
            heir.former_ids.extend(earlier.into_iter().chain([id.to_owned()]));
            heir.former_ids.drain(..heir.former_ids.len().saturating_sub(MAX_FORMER_IDS));
        }
    }

    /// The session that `id` was taken to have replaced is alive, so `id` may have replaced another.
    pub fn reopen_claim(&mut self, id: &str) {
        if let Some(claimant) = self.get_mut(id) {
            claimant.claim = Claim::Open;
            self.reconcile(id);
        }
    }

    /// Whether a newer session may yet turn out to have replaced this one.
    pub fn is_in_doubt(&self, old: &Session) -> bool {
        self.sessions.iter().any(|new| {
            let is_claiming = match new.claim {
                Claim::NotYetPolling => new.registered_at.elapsed() < GRACE,
                claim => claim == Claim::Open,
            };
            is_claiming && seems_abandoned_for(old, new)
        })
    }

    /// Retires the sessions that `id` has replaced, as far as can be told now.
    fn reconcile(&mut self, id: &str) {
        self.announce_editors();
        let Some(new) = self.get(id).filter(|new| new.claim != Claim::Settled) else {
            return;
        };
        let abandoned: Vec<&Session> = self.present().filter(|old| seems_abandoned_for(old, new)).collect();
        let same_process =
            |old: &&&Session| share_folder(old, new) && old.process_id().is_some_and(|id| Some(id) == new.process_id());
        let is_due = new.claim == Claim::Open
            && new.registered_at.elapsed() >= GRACE
            && !matches!(new.identity, Identity::Asked(_));
        let predecessor = match abandoned.iter().find(same_process) {
            None if !is_due => return,
            // Of several silent namesakes, one with a call in flight may just be busy with it. Then the last to fall silent.
            None => abandoned.iter().min_by_key(|old| {
                (
                    !share_folder(old, new),
                    old.claim == Claim::NotYetPolling,
                    self.has_call_in_flight(&old.id),
                    Reverse(old.last_seen),
                )
            }),
            proven => proven,
        };
        // Reloads in quick succession leave sessions that never polled, and never made their own claim.
        let stillborn = abandoned.iter().filter(|old| old.claim == Claim::NotYetPolling);
        let replaced: Vec<(String, bool)> =
            predecessor.into_iter().chain(stillborn).map(|old| (old.id.clone(), share_folder(old, new))).collect();

        let turn = predecessor.map(|old| old.turn.clone());
        if let Some(new) = self.get_mut(id) {
            new.claim = Claim::Settled;
            new.turn = turn.unwrap_or_else(|| new.turn.clone());
        }
        for (old_id, is_proven) in replaced {
            self.hand_over(&old_id, id, is_proven);
            if let Some(old) = self.get_mut(&old_id) {
                old.successor = Some(Successor { id: id.into(), is_proven });
            }
        }
    }
}

fn share_folder(old: &Session, new: &Session) -> bool {
    old.folder().is_some() && old.folder() == new.folder()
}

fn may_precede(old: &Session, new: &Session) -> bool {
    let (earlier, later) = (&old.registration, &new.registration);
    let is_alike = match (old.folder(), new.folder()) {
        (Some(old_folder), Some(new_folder)) => old_folder == new_folder,
        _ => earlier.project == later.project && earlier.version == later.version,
    };
    is_alike && old.id != new.id && old.registered_at <= new.registered_at
}

fn seems_abandoned_for(old: &Session, new: &Session) -> bool {
    may_precede(old, new) && old.open_polls == 0 && old.last_seen <= new.registered_at
}
