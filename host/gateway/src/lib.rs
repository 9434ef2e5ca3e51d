//! The one path of every call. It knows nothing of HTTP, MCP or the terminal.
//!
//! Each stage makes a type that the next one needs, so none can be left out:
//!
//! | Stage | File | Gives |
//! |---|---|---|
//! | Resolve the name | `resolve.rs` | `Subject` |
//! | Normalise the arguments | `normalise.rs` | `Call` |
//! | Decide | the gate's crate | `Decision`, then `Allowed` |
//! | Choose the Editor | `choose.rs`, `send.rs` | `Addressed` |
//! | Clear: a person's answer, the Editor's turn, the old files, the record | `clear.rs` | `Cleared` |
//! | Deliver | `backends/`, `plugin_run.rs` | `Answer` or `Failure` |
//!
//! To follow one call, start at `reply_to` in `path.rs`.

mod activity;
mod apply;
mod approvals;
mod ask;
mod availability;
mod backends;
mod choose;
mod clear;
mod context;
mod destination;
mod discovery;
mod editor_launch;
mod history;
mod identity;
mod in_flight;
mod namesake;
mod normalise;
mod obstacles;
mod path;
mod planned_changes;
mod planning;
mod plugin_run;
mod plugin_test;
mod preview;
mod profile_check;
mod record;
mod recording;
mod reply;
mod request;
mod resolve;
mod retries;
mod send;
mod services;
mod standing;
mod status;
mod undo_step;
mod unrevertible;

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use scenegate_bridge::Bridge;
use scenegate_gate::Failure;
use scenegate_home::audit::AuditLog;
use scenegate_home::{Rules, Settings, Tokens};
use scenegate_plugins::Listing;
use scenegate_plugins::authoring::Case;
use scenegate_plugins::report::Report;
use scenegate_project::OfflineEditor;
use scenegate_sandbox::{Compiler, Loaded};
use scenegate_system::Secret;
use tokio::sync::watch;

pub use activity::Activity;
pub use approvals::{Approvals, Ending};
pub use context::ProgressSender;
pub use destination::Source;
pub use history::diff_of;
pub use identity::Identity;
pub use profile_check::ProfileFinding;
pub use recording::{RecordedCall, RecordedEnding};
pub use reply::{DryRun, PlanSummary, Reply, Success};
pub use request::Request;
use retries::Retries;
use services::Services;
pub use standing::StandingApproval;
pub use status::Status;

pub struct Gateway {
    services: Arc<Services>,
    retries: Arc<Retries>,
}

impl Gateway {
    /// Without a `bridge_token`, the bridge is in legacy mode.
    pub fn new(settings: Settings, compiler: Compiler, bridge_token: Option<Secret>) -> Result<Arc<Self>, Failure> {
        let services = Arc::new(Services::new(settings, compiler, bridge_token)?);
        Ok(Arc::new(Self { services, retries: Arc::default() }))
    }

    /// Makes this the home's running gateway: the one that a person can answer, and whose rules the next one follows.
    pub fn host(&self) -> Result<(), Failure> {
        self.services.settings.publish_rules().map_err(|error| Failure::invalid(format!("{error}.")))?;
        self.services.approvals.open();
        self.services.recorder.start_tidying();
        history::start(&self.services);
        Ok(())
    }

    /// For a gateway whose programs are all killed when an agent quits.
    pub fn never_open_editor(&self) {
        self.services.may_open_editor.store(false, Ordering::Relaxed);
    }

    /// Dropping the future cancels the call, unless it has a `callId` and has reached an Editor.
    pub async fn execute(self: Arc<Self>, request: Request, progress: ProgressSender) -> Reply {
        let request = request.without_empty_options();
        // These futures are large, and each layer around this one would copy them.
        match request.call_id.clone().filter(|_| !request.only_shows()) {
            Some(call_id) => Box::pin(self.retries.execute_once(&self.services, call_id, request, progress)).await,
            None => Box::pin(path::reply_to(&self.services, &request, Default::default(), progress)).await,
        }
    }

    /// Every tool with its risk now, and every plugin with its state. Waits for the plugins to load.
    pub async fn tools(&self, project: Option<&Path>, identity: &Identity) -> Listing {
        discovery::listing(&self.services, project, identity).await
    }

    /// Compiles and checks a component that is not installed. Without a `name`, the manifest's holds.
    pub async fn examine(&self, name: Option<&str>, bytes: &[u8]) -> Result<Loaded, Failure> {
        self.services.sandbox.examine(name, bytes, &self.rules().policy.limits).await
    }

    pub fn report(&self, loaded: &Loaded) -> Report {
        discovery::report(&self.services, loaded)
    }

    /// Runs a test case, and gives each way in which the plugin departs from it. `project` is for a case that names none.
    pub async fn test(&self, loaded: &Loaded, case: &Case, project: Option<&Path>) -> Result<Vec<String>, Failure> {
        plugin_test::run(&self.services, loaded, case, project).await
    }

    pub fn status(&self) -> Status {
        Status::of(&self.services)
    }

    /// As they are now.
    pub fn rules(&self) -> Arc<Rules> {
        self.services.rules()
    }

    pub fn settings(&self) -> &Settings {
        &self.services.settings
    }

    pub fn tokens(&self) -> &Tokens {
        &self.services.tokens
    }

    pub fn bridge(&self) -> &Bridge {
        &self.services.bridge
    }

    pub fn offline(&self) -> &OfflineEditor {
        &self.services.offline
    }

    pub fn approvals(&self) -> &Approvals {
        &self.services.approvals
    }

    pub fn log(&self) -> &AuditLog {
        &self.services.recorder.log
    }

    pub fn activity(&self) -> &Activity {
        &self.services.recorder.activity
    }

    /// Fires when a call starts or ends, or begins or ceases to wait for a person.
    pub fn news(&self) -> watch::Receiver<()> {
        self.services.news.subscribe()
    }

    /// From now on no change starts, and those that wait for a person are refused. Gives how many are in flight.
    pub fn stop_taking_changes(&self) -> usize {
        let in_flight = self.services.in_flight.close();
        self.services.approvals.close();
        in_flight
    }

    /// Until [`Self::stop_taking_changes`] has been called, and the last change has ended.
    pub async fn drained(&self) {
        self.services.in_flight.drained().await;
    }

    /// Fails every waiting call.
    pub fn close(&self) {
        self.services.close();
    }
}
