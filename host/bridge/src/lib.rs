//! The loopback bridge that Unity Editors poll for work. `docs/bridge.md` describes the wire.

mod blockage;
mod calls;
mod deliveries;
mod features;
mod folders;
pub mod http;
mod outcome;
mod registry;
mod repair;
mod routes;
mod select;
mod session;
mod status;
mod succession;

use std::sync::Arc;

use parking_lot::Mutex;
use scenegate_gate::{Limits, Policy};
use scenegate_system::Secret;

pub use calls::RunMark;
pub use deliveries::Deliveries;
pub use folders::Namesake;
use registry::Registry;
pub use routes::routes;
pub use select::{Editor, Target};
pub use status::{Authentication, BridgeStatus, Changes, SessionState, SessionStatus};

/// The connected Editors and their calls. Clones share them.
#[derive(Clone)]
pub struct Bridge {
    /// What an Editor must show to register. `None` is legacy mode, without tokens or nonces.
    token: Option<Arc<Secret>>,
    /// The opt-in is only reported; the gate enforces it.
    policy: Arc<Mutex<(Limits, Changes)>>,
    registry: Arc<Mutex<Registry>>,
}

impl Bridge {
    pub fn new(token: Option<Secret>, policy: &Policy) -> Self {
        Self { token: token.map(Arc::new), policy: Arc::new(Mutex::new(parts_of(policy))), registry: Arc::default() }
    }

    /// For the calls and sessions from now on.
    pub fn set_policy(&self, policy: &Policy) {
        *self.policy.lock() = parts_of(policy);
    }

    fn limits(&self) -> Limits {
        self.policy.lock().0
    }

    pub fn status(&self) -> BridgeStatus {
        let sessions: Vec<_> = self.registry.lock().present().map(session::Session::status).collect();
        BridgeStatus {
            enabled: true,
            auth: if self.token.is_some() { Authentication::Token } else { Authentication::LegacyUnauthenticated },
            destructive_operations: self.destructive_operations(),
            session_count: sessions.len(),
            sessions,
        }
    }

    /// The name and description of each custom tool that an Editor announced: one session's, or all.
    pub fn custom_tools(&self, session_id: Option<&str>) -> Vec<(String, String)> {
        let registry = self.registry.lock();
        let mut tools: Vec<(String, String)> = match session_id {
            Some(id) => registry.follow(id).into_iter().flat_map(|session| session.tools.custom.clone()).collect(),
            None => registry.present().flat_map(|session| session.tools.custom.clone()).collect(),
        };
        tools.sort();
        tools.dedup_by(|left, right| left.0 == right.0);
        tools
    }

    /// Until an Editor has come, gone or said where its project is, counting from this call.
    pub fn sessions_changed(&self) -> impl Future<Output = ()> + use<> {
        self.registry.lock().editors_changed.clone().notified_owned()
    }

    /// Ends every session and fails every waiting call.
    pub fn close(&self) {
        self.registry.lock().close();
    }

    fn destructive_operations(&self) -> Changes {
        self.policy.lock().1
    }
}

fn parts_of(policy: &Policy) -> (Limits, Changes) {
    (policy.limits, if policy.allow_changes { Changes::Enabled } else { Changes::Blocked })
}
