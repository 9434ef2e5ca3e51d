//! How an `mcp` comes to be the gateway, and ceases to be.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use scenegate_home::{GatewayLock, HostKind, Launch, Predecessor};
use scenegate_sandbox::Compiler;
use scenegate_system::Lock;
use tokio::net::TcpListener;
use tokio::sync::oneshot;
use tokio::time::sleep;

use crate::client::StopReason;
use crate::host::Host;
use crate::listener::{DEFAULT_PORT, listen};
use crate::mcp::Attachment;

const RETRY_AFTER: Duration = Duration::from_secs(2);
/// A lock's end can be waited for, but not its start.
const LOOK_FOR_GATEWAY: Duration = Duration::from_millis(200);

pub struct Hosting {
    launch: Launch,
    compiler: Compiler,
    port: Option<u16>,
    may_open_editor: bool,
    attachment: Arc<Attachment>,
    host: Option<Host>,
    _enrolment: Lock,
}

impl Hosting {
    /// Becomes the gateway if none runs. This comes before any request, so that a fault ends the process at once.
    pub async fn begin(
        launch: Launch,
        compiler: Compiler,
        port: Option<u16>,
        may_open_editor: bool,
        attachment: Arc<Attachment>,
    ) -> Result<Self> {
        let home = launch.home.clone();
        let next = (!home.is_occupied()).then(|| home.be_next()).transpose()?;
        // Another `mcp` was about to take over, and this one must not do so with wider rules.
        let is_takeover = next.as_ref().map_or(Ok(true), |next| home.has_mcp(next))?;
        let lock = next.as_ref().map_or(Ok(None), |next| home.occupy(next))?;
        let mut hosting =
            Self { _enrolment: home.enrol_mcp()?, launch, compiler, port, may_open_editor, attachment, host: None };
        drop(next);
        match lock {
            Some(lock) if is_takeover => hosting.start(lock, Predecessor::Known, true).await?,
            Some(lock) => {
                hosting.launch.check()?;
                hosting.start(lock, Predecessor::None, port.is_none()).await?;
            }
            // The running gateway still has its last good config.
            None => drop(hosting.launch.check().inspect_err(|error| tracing::warn!("{error}"))),
        }
        Ok(hosting)
    }

    /// Takes over whenever the gateway goes away, so that the Editor stays connected, and makes way when asked to.
    pub async fn keep_up(&mut self) -> Infallible {
        loop {
            if let Some(host) = &self.host {
                let reason = host.asked_to_stop().await;
                self.end().await;
                if reason == StopReason::Stop {
                    self.stay_away().await;
                }
            }
            if let Err(error) = self.take_over().await {
                let why = format!("This `scenegate mcp` cannot take over as the gateway: {error:#}");
                if self.attachment.explain_absence(Some(why.clone())).is_none() {
                    tracing::warn!("{why}");
                }
                sleep(RETRY_AFTER).await;
            }
        }
    }

    pub async fn end(&mut self) {
        self.attachment.set_hosted(None);
        if let Some(host) = self.host.take() {
            host.stop().await;
        }
    }

    /// The operator wants no gateway, so this process is none until a `serve` has been. Another `mcp` does not count,
    /// or two of them would take turns for ever.
    async fn stay_away(&self) {
        let why = "The operator stopped the gateway. They can start one with `scenegate serve`.";
        self.attachment.explain_absence(Some(why.into()));
        while self.launch.home.running_gateway().is_none_or(|address| address.host == Some(HostKind::Mcp)) {
            sleep(LOOK_FOR_GATEWAY).await;
        }
        self.attachment.explain_absence(None);
    }

    /// Returns without hosting if another process got there first.
    async fn take_over(&mut self) -> Result<()> {
        let home = self.launch.home.clone();
        let mut present = home.running_gateway();
        while present.is_none() && home.is_occupied() {
            sleep(LOOK_FOR_GATEWAY / 10).await;
            present = home.running_gateway();
        }
        let is_older_release = present.as_ref().is_some_and(|address| address.host.is_none());
        if present.is_some() {
            self.attachment.explain_absence(None);
            let attachment = self.attachment.clone();
            tokio::spawn(
                async move { attachment.policy_warning().await.inspect(|warning| tracing::warn!("{warning}")) },
            );
        }
        let (occupied, occupation) = oneshot::channel();
        // A plain thread, which the end of the process need not wait for.
        std::thread::spawn(move || {
            drop(occupied.send(home.await_vacancy().and_then(|()| home.occupy(&home.be_next()?))))
        });
        let Some(lock) = occupation.await?? else { return Ok(()) };
        self.start(lock, if is_older_release { Predecessor::Unknown } else { Predecessor::Known }, true).await
    }

    async fn start(&mut self, lock: GatewayLock, predecessor: Predecessor, may_use_any_port: bool) -> Result<()> {
        let listener = self.listen(may_use_any_port).await?;
        let settings = self.launch.clone().settings_after(predecessor);
        let host = Host::start(settings, self.compiler.clone(), (lock, HostKind::Mcp), listener, None)?;
        if !self.may_open_editor {
            host.gateway.never_open_editor();
        }
        self.attachment.set_hosted(Some(host.gateway.clone()));
        self.host = Some(host);
        Ok(())
    }

    /// An agent cannot choose another port, and our add-on finds any through `gateway.json`.
    async fn listen(&self, may_use_any_port: bool) -> Result<TcpListener> {
        match listen(self.port.unwrap_or(DEFAULT_PORT), "--port").await {
            Err(error) if may_use_any_port => {
                let listener = listen(0, "--port").await?;
                let address = listener.local_addr()?;
                tracing::warn!("{error:#} Until then the gateway is at {address}, where a stock add-on will not look.");
                Ok(listener)
            }
            bound => bound,
        }
    }
}
