//! The loopback bridge that Unity Editors poll for work. `docs/bridge.md` describes the wire.

mod calls;
mod commitment;
pub mod http;
mod outcome;
mod registry;
mod repair;
mod routes;
mod secret;
mod select;
mod session;
mod succession;

use std::sync::Arc;

use parking_lot::Mutex;
use scenegate_gate::Limits;
use serde_json::{Value, json};

pub use calls::RunMark;
pub use commitment::Commitment;
use registry::Registry;
pub use routes::routes;
pub use secret::{Secret, new_id};
pub use select::{Editor, Target};

pub struct Settings {
    /// What an Editor must show to register. `None` is legacy mode, without tokens or nonces.
    pub token: Option<Secret>,
    /// Only reported; the gate enforces it.
    pub allow_changes: bool,
}

/// The connected Editors and their calls. Clones share them.
#[derive(Clone)]
pub struct Bridge {
    settings: Arc<Settings>,
    limits: Arc<Mutex<Limits>>,
    registry: Arc<Mutex<Registry>>,
}

impl Bridge {
    pub fn new(settings: Settings, limits: Limits) -> Self {
        Self { settings: Arc::new(settings), limits: Arc::new(Mutex::new(limits)), registry: Arc::default() }
    }

    /// For the calls and sessions from now on.
    pub fn set_limits(&self, limits: Limits) {
        *self.limits.lock() = limits;
    }

    fn limits(&self) -> Limits {
        *self.limits.lock()
    }

    /// The body of `GET /unity/status`.
    pub fn status(&self) -> Value {
        let sessions: Vec<Value> = self.registry.lock().present().map(session::Session::report).collect();
        json!({
            "enabled": true,
            "auth": if self.settings.token.is_some() { "token" } else { "legacy-unauthenticated" },
            "destructiveOperations": self.destructive_operations(),
            "sessionCount": sessions.len(),
            "sessions": sessions,
        })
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

    /// Ends every session and fails every waiting call.
    pub fn close(&self) {
        self.registry.lock().close();
    }

    fn destructive_operations(&self) -> &'static str {
        if self.settings.allow_changes { "enabled" } else { "blocked" }
    }
}
