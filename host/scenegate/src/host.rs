//! Makes this process the running gateway: its ports, tokens and published files.

use std::io::{self, ErrorKind};
use std::net::Ipv4Addr;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use axum::Router;
use scenegate_bridge::Secret;
use tokio::net::TcpListener;
use tokio::sync::watch;
use tokio::task::JoinSet;

use crate::gateway::Gateway;
use crate::server::{self, connections};
use crate::settings::home::{BRIDGE_TOKEN_FILE, Tenancy};
use crate::settings::{Settings, environment};

/// How long the failures of waiting calls get to reach their callers.
const FAREWELL: Duration = Duration::from_secs(1);

pub struct Host {
    pub gateway: Arc<Gateway>,
    pub url: String,
    servers: JoinSet<()>,
    /// Dropped to stop the servers.
    leave_to_serve: watch::Sender<()>,
    tenancy: Tenancy,
}

impl Host {
    /// The ports are bound already, so a gateway that cannot have them has written nothing.
    pub fn start(
        settings: Settings,
        tenancy: Tenancy,
        listener: TcpListener,
        local_bridge: Option<TcpListener>,
    ) -> Result<Self> {
        allow_more_open_files();
        let bridge_token = environment::bridge_token().map_or_else(Secret::generate, Secret::new);
        let caller_token = tenancy.caller_token()?;
        if caller_token.matches(bridge_token.expose().as_bytes()) {
            bail!(
                "OPENCLAW_BRIDGE_TOKEN is the caller token, which would let a caller pose as an Editor. Use another."
            );
        }
        let is_legacy = environment::switch("ALLOW_LEGACY_UNAUTHENTICATED");
        if is_legacy {
            tracing::warn!("Legacy mode: the bridge is unauthenticated, so any local program can pose as an Editor.");
        }
        let gateway = Gateway::new(settings, (!is_legacy).then(|| bridge_token.clone()))?;
        let operator_token = Secret::generate();
        [&bridge_token, &caller_token, &operator_token].into_iter().for_each(|token| gateway.audit.conceal(token));
        gateway.approvals.open();
        let mut host = Self {
            gateway: gateway.clone(),
            url: format!("http://{}", listener.local_addr()?),
            servers: JoinSet::new(),
            leave_to_serve: watch::Sender::new(()),
            tenancy,
        };
        if let Some(listener) = local_bridge {
            let token = Secret::generate();
            gateway.audit.conceal(&token);
            host.tenancy.publish_token("unity-mcp-bridge.token", &token)?;
            let router = server::local_bridge::router(gateway.clone(), token, listener.local_addr()?.port());
            host.serve(listener, router);
        }
        host.tenancy.publish_operator_token(&operator_token)?;
        host.serve(listener, server::router(gateway, caller_token, operator_token));
        host.tenancy.publish_token(BRIDGE_TOKEN_FILE, &bridge_token)?;
        host.tenancy.publish_address(&host.url)?;
        Ok(host)
    }

    /// Fails the waiting calls, and removes what was published.
    pub async fn stop(self) {
        self.gateway.close();
        drop(self.leave_to_serve);
        let _ = tokio::time::timeout(FAREWELL, self.servers.join_all()).await;
    }

    fn serve(&mut self, listener: TcpListener, router: Router) {
        self.servers.spawn(connections::serve(listener, router, max_strangers(), self.leave_to_serve.subscribe()));
    }
}

/// A quarter of the descriptors for each port, since there can be three.
pub fn max_strangers() -> usize {
    const MOST: u64 = 1_024;
    #[cfg(unix)]
    let descriptors = rustix::process::getrlimit(rustix::process::Resource::Nofile).current;
    #[cfg(not(unix))]
    let descriptors: Option<u64> = None;
    descriptors.map_or(MOST, |descriptors| (descriptors / 4).clamp(1, MOST)) as usize
}

/// `flag` is the one that chooses another port.
pub async fn listen(port: u16, flag: &str) -> Result<TcpListener> {
    match TcpListener::bind((Ipv4Addr::LOCALHOST, port)).await {
        Err(error) if error.kind() == ErrorKind::AddrInUse => {
            bail!("Port {port} is already in use. Stop the program that holds it, or choose another with {flag}.")
        }
        bound => bound.with_context(|| format!("Port {port} cannot be used. Choose another with {flag}")),
    }
}

/// Listens from the call on, so that a signal during start-up still ends in a clean stop.
#[cfg(unix)]
pub fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};

    let (mut interrupt, mut terminate) = (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?);
    let mut hangup = signal(SignalKind::hangup())?;
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
            _ = hangup.recv() => {}
        }
    })
}

#[cfg(windows)]
pub fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    let (mut interrupt, mut close) = (tokio::signal::windows::ctrl_c()?, tokio::signal::windows::ctrl_close()?);
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = close.recv() => {}
        }
    })
}

/// The files that guests hold open must not starve the gateway's sockets. Best effort.
fn allow_more_open_files() {
    #[cfg(unix)]
    {
        use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

        /// Above what all guests together may hold. macOS allows less, so its ceiling is tried next.
        const WANTED: [u64; 2] = [32_768, 10_240];
        let Rlimit { current, maximum } = getrlimit(Resource::Nofile);
        let raise = |wanted: u64| {
            let raised = maximum.map_or(wanted, |maximum| maximum.min(wanted));
            current.is_none_or(|current| current >= raised)
                || setrlimit(Resource::Nofile, Rlimit { current: Some(raised), maximum }).is_ok()
        };
        let _ = WANTED.into_iter().any(raise);
    }
}
