//! The table of sessions, and how they begin and end.

use std::collections::HashMap;
use std::sync::Arc;

use axum::http::StatusCode;
use scenegate_system::PathMap;
use tokio::sync::Notify;
use tokio::time::{Instant, sleep_until};

use crate::Bridge;
use crate::calls::Pending;
use crate::http::HttpError;
use crate::session::{Identity, Registration, Session};

/// Far above any real use, counting the sessions that reloads leave behind.
const MAX_SESSIONS: usize = 1_024;

pub(crate) const STOPPING: &str = "the gateway is shutting down";

#[derive(Default)]
pub(crate) struct Registry {
    /// Oldest first.
    pub sessions: Vec<Session>,
    /// Queued and delivered calls, by id.
    pub calls: HashMap<String, Pending>,
    /// Wakes the callers that wait to learn which Editor is theirs.
    pub changed: Arc<Notify>,
    /// Wakes those who follow which Editors there are. Unlike `changed`, not for each poll and result.
    pub editors_changed: Arc<Notify>,
    pub closed: bool,
    pub path_map: PathMap,
}

impl Registry {
    /// The sessions that count as Editors.
    pub fn present(&self) -> impl Iterator<Item = &Session> {
        self.sessions.iter().filter(|session| session.successor.is_none())
    }

    pub fn get(&self, id: &str) -> Option<&Session> {
        self.sessions.iter().find(|session| session.id == id)
    }

    pub fn get_mut(&mut self, id: &str) -> Option<&mut Session> {
        self.sessions.iter_mut().find(|session| session.id == id)
    }

    /// Notes a sign of life. A session that was taken for abandoned counts again.
    pub fn touch(&mut self, id: &str) {
        if let Some(session) = self.get_mut(id) {
            session.last_seen = Instant::now();
            if let Some(supposed) = session.successor.take() {
                self.reopen_claim(&supposed.id);
                self.editors_changed.notify_waiters();
            }
            self.changed.notify_waiters();
        }
    }

    /// `why` completes "… because".
    pub fn remove(&mut self, id: &str, why: &str) {
        for call in self.calls_of(id) {
            self.abandon(&call, why);
        }
        self.bequeath_ids(id);
        for session in self.sessions.extract_if(.., |session| session.id == id) {
            session.wake.notify_waiters();
        }
        self.announce_editors();
    }

    pub fn announce_editors(&self) {
        self.changed.notify_waiters();
        self.editors_changed.notify_waiters();
    }

    pub fn close(&mut self) {
        self.closed = true;
        while let Some(id) = self.sessions.last().map(|session| session.id.clone()) {
            self.remove(&id, STOPPING);
        }
    }
}

pub(crate) struct Admitted {
    pub session_id: String,
    pub token: String,
    pub resumed: bool,
}

impl Bridge {
    pub(crate) fn admit(&self, registration: Registration) -> Result<Admitted, HttpError> {
        let addon = registration.scenegate.as_ref();
        let instance_id = addon.map(|addon| addon.instance_id.clone());
        let mut registry = self.registry.lock();
        let identity = addon.map_or(Identity::Unknown, |addon| {
            Identity::known(Some(addon.process_id), Some(&addon.project_path), &registry.path_map)
        });
        let fresh = Session::new(registration, identity);
        let token = fresh.token.expose().to_owned();

        let is_same_instance = |session: &&mut Session| {
            instance_id.is_some() && session.addon().map(|addon| &addon.instance_id) == instance_id.as_ref()
        };
        if let Some(session) = registry.sessions.iter_mut().find(is_same_instance) {
            session.resume(fresh);
            let session_id = session.id.clone();
            registry.touch(&session_id);
            registry.announce_editors();
            registry.requeue_unheld(&session_id);
            return Ok(Admitted { session_id, token, resumed: true });
        }
        if registry.closed || registry.sessions.len() >= MAX_SESSIONS {
            return Err(HttpError::new(StatusCode::SERVICE_UNAVAILABLE, "The gateway takes no more Editors now."));
        }
        let session_id = fresh.id.clone();
        tracing::info!(session = session_id, project = ?fresh.registration.project, "Editor connected");
        registry.sessions.push(fresh);
        self.welcome(&mut registry, &session_id);
        tokio::spawn(self.clone().expire_when_silent(session_id.clone()));
        Ok(Admitted { session_id, token, resumed: false })
    }

    async fn expire_when_silent(self, id: String) {
        loop {
            let timeout = self.limits().session_timeout();
            let expiry = {
                let mut registry = self.registry.lock();
                let Some(session) = registry.get(&id) else { return };
                let now = Instant::now();
                let expiry = if session.open_polls > 0 { now } else { session.last_seen } + timeout;
                if expiry <= now {
                    tracing::info!(session = id, "Editor gone");
                    return registry.remove(&id, &format!("the Editor was silent for {timeout:?}"));
                }
                expiry
            };
            sleep_until(expiry).await;
        }
    }
}

#[cfg(test)]
mod tests {
    use futures_util::FutureExt;
    use scenegate_gate::Policy;
    use serde_json::json;

    use crate::Bridge;

    /// From outside, a needless wake-up for each poll shows only as lost speed.
    #[tokio::test]
    async fn a_sign_of_life_is_no_change_of_editors() {
        let bridge = Bridge::new(None, &Policy::default());
        let came = bridge.sessions_changed();
        let id = bridge.admit(serde_json::from_value(json!({"project": "Game"})).unwrap()).ok().unwrap().session_id;
        assert!(came.now_or_never().is_some());

        let polled = bridge.sessions_changed();
        bridge.registry.lock().touch(&id);
        assert!(polled.now_or_never().is_none());

        let went = bridge.sessions_changed();
        bridge.registry.lock().remove(&id, "it has quit");
        assert!(went.now_or_never().is_some());
    }
}
