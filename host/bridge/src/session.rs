//! What the bridge knows of one Editor.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use scenegate_gate::catalogue;
use scenegate_system::{Secret, new_id};
use serde::Deserialize;
use serde_json::Value;
use tokio::sync::{Notify, RwLock};
use tokio::time::Instant;

use crate::blockage::Blockage;
use crate::status::{SessionState, SessionStatus};
use crate::succession::{Claim, Successor};

/// Longer than the tick of an unfocused Editor, which can be 3 s.
const BLOCKED_AFTER: Duration = Duration::from_secs(5);
/// Our add-on sends a heartbeat every 2 s, and the stock one polls twice a second.
const SILENT_AFTER: Duration = Duration::from_secs(6);

const ASK_AGAIN_AFTER: Duration = Duration::from_secs(2);

/// The body of `POST /unity/register`.
#[derive(Deserialize)]
pub(crate) struct Registration {
    #[serde(default)]
    pub project: String,
    #[serde(default)]
    pub version: String,
    #[serde(default)]
    pub platform: String,
    #[serde(default)]
    pub tools: Value,
    #[serde(rename = "isPlaying")]
    pub is_playing: Option<bool>,
    pub scenegate: Option<Addon>,
}

/// What only the scenegate add-on announces.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Addon {
    #[serde(default)]
    pub addon_version: String,
    pub process_id: u64,
    pub project_path: PathBuf,
    pub instance_id: String,
    pub held_calls: Vec<String>,
    #[serde(default)]
    pub features: Arc<[String]>,
}

/// The body of `POST /unity/heartbeat`.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Heartbeat {
    pub session_id: String,
    pub state: Option<String>,
    is_playing: Option<bool>,
    main_thread_idle_ms: Option<f64>,
    blocked_by: Option<Blockage>,
    tools: Option<Value>,
}

#[derive(Default)]
pub(crate) struct Tools {
    pub count: u64,
    /// Names and descriptions.
    pub custom: Vec<(String, String)>,
}

/// Which process and folder an Editor is. The stock add-on has to be asked, and is asked only when it matters.
pub(crate) enum Identity {
    Unknown,
    Asked(Instant),
    /// The question failed. It is put again after a while.
    Withheld(Instant),
    Known {
        process_id: Option<u64>,
        folder: Option<PathBuf>,
        /// The folder as the Editor named it.
        reported: Option<PathBuf>,
    },
}

pub(crate) struct Session {
    pub id: String,
    pub token: Secret,
    pub registration: Registration,
    pub tools: Tools,
    pub identity: Identity,
    pub registered_at: Instant,
    /// The latest poll or heartbeat. A result does not count: it can trail a reload.
    pub last_seen: Instant,
    pub open_polls: usize,
    pub claim: Claim,
    /// Set once a later session has taken this one's place.
    pub successor: Option<Successor>,
    /// The ids of the expired sessions that this one is proven to have replaced.
    pub former_ids: Vec<String>,
    pub turn: Arc<RwLock<()>>,
    /// The ids of calls not yet delivered.
    pub queue: VecDeque<String>,
    /// Wakes the held polls.
    pub wake: Arc<Notify>,
    activity: Option<String>,
    main_thread_idle: Duration,
    blocked_by: Option<Blockage>,
}

impl Session {
    pub fn new(mut registration: Registration, identity: Identity) -> Self {
        let now = Instant::now();
        Self {
            id: new_id("unity"),
            token: Secret::generate(),
            tools: Tools::announced(&registration.tools.take()),
            registration,
            identity,
            registered_at: now,
            last_seen: now,
            open_polls: 0,
            claim: Claim::NotYetPolling,
            successor: None,
            former_ids: Vec::new(),
            turn: Arc::default(),
            queue: VecDeque::new(),
            wake: Arc::default(),
            activity: None,
            main_thread_idle: Duration::ZERO,
            blocked_by: None,
        }
    }

    /// Takes what the Editor says now. The new token retires the polls of its old connection.
    pub fn resume(&mut self, fresh: Self) {
        self.token = fresh.token;
        self.registration = fresh.registration;
        self.tools = fresh.tools;
        self.identity = fresh.identity;
        self.activity = None;
        self.main_thread_idle = Duration::ZERO;
        self.wake.notify_waiters();
    }

    pub fn note(&mut self, heartbeat: Heartbeat) {
        self.activity = heartbeat.state;
        self.blocked_by = heartbeat.blocked_by;
        self.registration.is_playing = heartbeat.is_playing.or(self.registration.is_playing);
        self.main_thread_idle = Duration::from_millis(heartbeat.main_thread_idle_ms.unwrap_or_default() as u64);
        if let Some(tools) = heartbeat.tools {
            self.tools = Tools::announced(&tools);
        }
    }

    pub fn addon(&self) -> Option<&Addon> {
        self.registration.scenegate.as_ref()
    }

    pub fn features(&self) -> Arc<[String]> {
        self.addon().map(|addon| addon.features.clone()).unwrap_or_default()
    }

    pub fn folder(&self) -> Option<&Path> {
        match &self.identity {
            Identity::Known { folder, .. } => folder.as_deref(),
            _ => None,
        }
    }

    pub fn is_due_a_question(&self) -> bool {
        match self.identity {
            Identity::Unknown => true,
            Identity::Withheld(at) => at.elapsed() > ASK_AGAIN_AFTER,
            Identity::Asked(_) | Identity::Known { .. } => false,
        }
    }

    pub fn process_id(&self) -> Option<u64> {
        match self.identity {
            Identity::Known { process_id, .. } => process_id,
            _ => None,
        }
    }

    /// A word for programs, and the same for people.
    pub fn state(&self) -> (SessionState, String) {
        let has_heartbeats = self.addon().is_some();
        let is_silent = self.last_seen.elapsed() > SILENT_AFTER && (has_heartbeats || self.open_polls == 0);
        let is_blocked = self.main_thread_idle > BLOCKED_AFTER;
        let guess = self.blocked_by.as_ref().filter(|_| is_blocked).map(Blockage::describe);
        // A dialog can open in the middle of an import or a compile.
        let busy = |work: &str| match &guess {
            Some(guess) => format!("is {work}, and has its main thread blocked, perhaps by a dialog{guess}"),
            None => format!("is {work}"),
        };
        match self.activity.as_deref() {
            Some("reloading") => (SessionState::Reloading, "is reloading its scripts".into()),
            _ if is_silent && has_heartbeats => {
                (SessionState::Gone, "has stopped answering, and may have quit or crashed".into())
            }
            _ if is_silent => (SessionState::Silent, "has stopped polling: it may be busy, reloading or closed".into()),
            Some("compiling") => (SessionState::Compiling, busy("compiling")),
            Some("importing") => (SessionState::Importing, busy("importing assets")),
            _ if is_blocked => (
                SessionState::Blocked,
                format!("has its main thread blocked, perhaps by a dialog{}", guess.unwrap_or_default()),
            ),
            _ => (SessionState::Ready, "is connected".into()),
        }
    }

    pub fn status(&self) -> SessionStatus {
        let (state, detail) = self.state();
        SessionStatus {
            session_id: self.id.clone(),
            project: self.registration.project.clone(),
            version: self.registration.version.clone(),
            platform: self.registration.platform.clone(),
            addon: if self.addon().is_some() { "scenegate" } else { "stock" }.into(),
            addon_version: self.addon().map(|addon| addon.addon_version.clone()),
            project_path: self.folder().map(|folder| folder.to_string_lossy().into_owned()),
            process_id: self.process_id(),
            state,
            detail: format!("The Editor {detail}."),
            is_playing: self.registration.is_playing,
            tool_count: self.tools.count,
            custom_tools: self.tools.custom.iter().map(|(name, _)| name.clone()).collect(),
            queued_calls: self.queue.len(),
            silent_ms: self.last_seen.elapsed().as_millis() as u64,
        }
    }
}

impl Tools {
    /// From a count, or a list of names or of objects.
    fn announced(tools: &Value) -> Self {
        let Some(list) = tools.as_array() else {
            return Self { count: tools.as_u64().unwrap_or_default(), custom: Vec::new() };
        };
        let custom = list.iter().filter_map(|tool| {
            let name = tool.get("name").unwrap_or(tool).as_str()?;
            let description = tool.get("description").and_then(Value::as_str).unwrap_or_default();
            catalogue::find(name).is_none().then(|| (name.to_owned(), description.to_owned()))
        });
        Self { count: list.len() as u64, custom: custom.collect() }
    }
}
