//! The one path of every call: resolve the name, normalise, pass the gate, then the sandbox or an Editor.
//!
//! It knows nothing of HTTP or the terminal.

mod approvals;
mod discovery;
pub mod foreign;
mod hold;
mod passage;
mod planning;
mod plans;
mod reply;
mod request;
mod retries;
mod route;
mod run;
mod unity_cli;
mod view;

use std::sync::Arc;

use anyhow::Result;
use parking_lot::Mutex;
use scenegate_bridge::{Bridge, Secret};
use scenegate_project::OfflineEditor;
use scenegate_sandbox::{CompilerCommand, Progress, Sandbox, Sources};
use scenegate_unity_cli::UnityCli;
use serde_json::Value;
use tokio::sync::watch;

use crate::audit::{Activity, Audit};
use crate::cli::COMPILE_COMMAND;
use crate::settings::{Rules, Settings};
pub use approvals::{Approvals, Approver};
pub use discovery::narrow;
pub use reply::{failed, with_warnings};
pub use request::{Caller, Request};
use retries::Retries;

pub const BUNDLED_PLUGINS: &[(&str, &[u8])] =
    &[("project", include_bytes!("../../../../guest-tools/built/project.wasm"))];

pub type ProgressSender = Option<watch::Sender<Progress>>;

pub struct Gateway {
    pub settings: Settings,
    pub bridge: Bridge,
    pub sandbox: Sandbox,
    pub audit: Arc<Audit>,
    pub activity: Arc<Activity>,
    pub approvals: Approvals,
    offline: Arc<OfflineEditor>,
    unity_cli: UnityCli,
    retries: Retries,
    /// Those that the bridge and the sandbox have been told of.
    applied_rules: Mutex<Arc<Rules>>,
    changes: watch::Sender<()>,
}

impl Gateway {
    /// Without a `bridge_token`, the bridge is in legacy mode.
    pub fn new(settings: Settings, bridge_token: Option<Secret>) -> Result<Arc<Self>> {
        let (rules, changes) = (settings.rules(), watch::Sender::new(()));
        let bridge = scenegate_bridge::Settings { token: bridge_token, allow_changes: rules.policy.allow_changes };
        let named_folders = settings.plugin_folders.split_last().map(|(_, named)| named.to_vec()).unwrap_or_default();
        let sandbox = Sandbox::new(scenegate_sandbox::Settings {
            sources: Sources::new(named_folders, settings.home.plugins(), BUNDLED_PLUGINS),
            cache_folder: settings.home.cache(),
            compiler: CompilerCommand { program: std::env::current_exe()?, arguments: vec![COMPILE_COMMAND.into()] },
        });
        let audit = Audit::new(&settings.home, Activity::new(changes.clone()));
        Ok(Arc::new(Self {
            bridge: Bridge::new(bridge, rules.policy.limits),
            sandbox: sandbox.map_err(anyhow::Error::msg)?,
            activity: audit.activity.clone(),
            audit: Arc::new(audit),
            approvals: Approvals::new(changes.clone()),
            offline: Arc::default(),
            unity_cli: UnityCli::default(),
            retries: Retries::default(),
            applied_rules: Mutex::new(rules),
            changes,
            settings,
        }))
    }

    /// The config as it is now.
    pub fn rules(&self) -> Arc<Rules> {
        let mut applied = self.applied_rules.lock();
        let rules = self.settings.rules();
        if !Arc::ptr_eq(&applied, &rules) {
            self.bridge.set_limits(rules.policy.limits);
            self.sandbox.forget_failures();
            *applied = rules.clone();
        }
        rules
    }

    /// Gives the reply. Dropping the future cancels the call, unless it has a `callId` and has reached an Editor.
    pub async fn execute(self: Arc<Self>, request: Request, progress: ProgressSender) -> Value {
        // A dry run must not use up the id of the call that it previews.
        let is_preview = matches!(request.intent(), Ok(request::Intent::Preview(_) | request::Intent::Plan));
        // These futures are large, and each layer around this one would copy them.
        match request.call_id.clone().filter(|_| !is_preview) {
            Some(call_id) => Box::pin(self.execute_once(call_id, request, progress)).await,
            None => Box::pin(self.reply_to(&request, Default::default(), progress)).await,
        }
    }

    /// Fires when a call starts or ends, or begins or ceases to wait for a person.
    pub fn changes(&self) -> watch::Receiver<()> {
        self.changes.subscribe()
    }

    /// Fails every waiting call.
    pub fn close(&self) {
        self.approvals.close();
        self.bridge.close();
        self.sandbox.close();
        self.unity_cli.close();
    }
}
