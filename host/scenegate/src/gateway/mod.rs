//! The one path of every call: resolve the name, normalise, pass the gate, then the sandbox or an Editor.
//!
//! It knows nothing of HTTP or the terminal.

mod discovery;
mod foreign;
mod reply;
mod request;
mod retries;
mod route;
mod view;

use std::sync::Arc;

use anyhow::Result;
use scenegate_bridge::{Bridge, Commitment, Secret};
use scenegate_gate::{Answer, Approved, Call, Failure, PluginRun, catalogue, decide, names};
use scenegate_project::OfflineEditor;
use scenegate_sandbox::{CompilerCommand, EditorPort, Loaded, Progress, Sandbox, Sources};
use serde_json::Value;
use tokio::sync::watch;

use crate::cli::COMPILE_COMMAND;
use crate::settings::Settings;
pub use discovery::narrow;
pub use reply::{failed, with_warnings};
pub use request::Request;
use retries::Retries;
use route::Route;

const BUNDLED_PLUGINS: &[(&str, &[u8])] = &[("project", include_bytes!("../../../../guest-tools/built/project.wasm"))];

pub type ProgressSender = Option<watch::Sender<Progress>>;

pub struct Gateway {
    pub settings: Settings,
    pub bridge: Bridge,
    sandbox: Sandbox,
    offline: Arc<OfflineEditor>,
    retries: Retries,
}

impl Gateway {
    /// Without a `bridge_token`, the bridge is in legacy mode.
    pub fn new(settings: Settings, bridge_token: Option<Secret>) -> Result<Arc<Self>> {
        let limits = &settings.policy.limits;
        let bridge = Bridge::new(scenegate_bridge::Settings {
            token: bridge_token,
            allow_changes: settings.policy.allow_changes,
            limits: limits.clone(),
        });
        let sandbox = Sandbox::new(scenegate_sandbox::Settings {
            sources: Sources { folders: settings.plugin_folders.clone(), bundled: BUNDLED_PLUGINS },
            cache_folder: settings.home.cache(),
            compiler: CompilerCommand { program: std::env::current_exe()?, arguments: vec![COMPILE_COMMAND.into()] },
            limits: limits.clone(),
        });
        let sandbox = sandbox.map_err(anyhow::Error::msg)?;
        Ok(Arc::new(Self { settings, bridge, sandbox, offline: Arc::default(), retries: Retries::default() }))
    }

    /// Gives the reply. Dropping the future cancels the call, unless it has a `callId` and has reached an Editor.
    pub async fn execute(self: Arc<Self>, mut request: Request, progress: ProgressSender) -> Value {
        match request.call_id.take() {
            Some(call_id) => self.execute_once(call_id, request, progress).await,
            None => self.reply_to(&request, Commitment::default(), progress).await,
        }
    }

    /// Fails every waiting call.
    pub fn close(&self) {
        self.bridge.close();
        self.sandbox.close();
    }

    async fn reply_to(&self, request: &Request, commitment: Commitment, progress: ProgressSender) -> Value {
        self.try_reply(request, commitment, progress).await.unwrap_or_else(|failure| failed(&failure))
    }

    async fn try_reply(
        &self,
        request: &Request,
        commitment: Commitment,
        progress: ProgressSender,
    ) -> Result<Value, Failure> {
        let (policy, confirmed, is_dry_run) = (&self.settings.policy, request.is_confirmed(), request.is_dry_run()?);
        let mut route = Route::new(self, request, commitment)?;
        let Some((call, loaded)) = self.plugin_call(request).await else {
            if is_dry_run {
                let (call, editor) = route.preview(&request.tool, &request.parameters);
                return Ok(reply::dry_run(policy, decide(policy, call, confirmed), editor.as_ref()));
            }
            let mut approve = |call| decide(policy, call, confirmed).approve()?.into_editor_call();
            let answer = route.call(&request.tool, &request.parameters, &mut approve).await?;
            return Ok(reply::done(answer, route.source()));
        };
        let decision = decide(policy, call, confirmed);
        if is_dry_run {
            return Ok(reply::dry_run(policy, decision, None));
        }
        match (decision.approve()?, loaded) {
            (Approved::Plugin(run), Some(loaded)) => {
                let answer = self.run_plugin(&loaded, &run, &mut route, progress).await?;
                Ok(reply::done(answer, route.source()))
            }
            _ => Err(Failure::invalid("The name is a plugin's, but no plugin serves it.")),
        }
    }

    /// `None` unless a plugin's file reserves the name. The catalogue comes first.
    async fn plugin_call(&self, request: &Request) -> Option<(Call, Option<Arc<Loaded>>)> {
        let Request { tool, parameters, .. } = request;
        let name = names::family(tool).filter(|_| catalogue::find(tool).is_none())?;
        let origin = self.sandbox.reserved().remove(&name)?;
        let served = self.sandbox.plugin(&name, &origin).await.and_then(|loaded| {
            let call = Call::to_plugin(loaded.plugin.tool(tool).map_err(Failure::invalid)?, parameters);
            Ok((call, Some(loaded)))
        });
        Some(served.unwrap_or_else(|why| (Call::unservable(tool, parameters, why), None)))
    }

    async fn run_plugin(
        &self,
        loaded: &Loaded,
        run: &PluginRun,
        route: &mut Route<'_>,
        progress: ProgressSender,
    ) -> Result<Answer, Failure> {
        let (mounts, warnings) =
            if run.tool().declared.reads_project_files { route.mounts().await? } else { Default::default() };
        let mut outcome = self.sandbox.run(loaded, run, &self.settings.policy, mounts, route, progress).await;
        scenegate_gate::warnings_of(&mut outcome).extend(warnings);
        outcome
    }
}
