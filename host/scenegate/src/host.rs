//! Makes this process the running gateway: its ports, tokens and published files.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, ensure};
use axum::Router;
use scenegate_gateway::Gateway;
use scenegate_home::{BRIDGE_TOKEN_FILE, GatewayLock, HostKind, Settings, environment};
use scenegate_sandbox::Compiler;
use scenegate_system::Secret;
use tokio::net::TcpListener;
use tokio::sync::{OnceCell, watch};
use tokio::task::JoinSet;

use crate::client::StopReason;
use crate::http::{self, Operator, outside_callers};
use crate::listener::Listener;
#[cfg(unix)]
use crate::socket::{self, SocketFile};
use crate::{listener, process};

/// How long the failures of waiting calls get to reach their callers.
const FAREWELL: Duration = Duration::from_secs(1);

pub struct Host {
    pub gateway: Arc<Gateway>,
    pub url: String,
    servers: JoinSet<()>,
    /// Dropped to stop the servers.
    closing: watch::Sender<()>,
    stop: watch::Sender<Option<StopReason>>,
    /// Ahead of the lock, so that it is gone before the next gateway looks.
    #[cfg(unix)]
    socket: Option<SocketFile>,
    lock: GatewayLock,
}

impl Host {
    /// The ports are bound already, so a gateway that cannot have them has written nothing.
    pub fn start(
        settings: Settings,
        compiler: Compiler,
        (lock, kind): (GatewayLock, HostKind),
        listener: TcpListener,
        local_bridge: Option<TcpListener>,
    ) -> Result<Self> {
        process::allow_more_open_files();
        let socket = match open_socket(&settings) {
            // An agent cannot mend the config, and the Editor must stay connected.
            Err(error) if kind == HostKind::Mcp => {
                tracing::warn!("{error:#}. Until then the gateway has no socket.");
                None
            }
            opened => opened?,
        };
        let bridge_token = environment::bridge_token().map_or_else(Secret::generate, Secret::new);
        let (caller_token, operator_token) = (lock.caller_token()?, Secret::generate());
        ensure!(
            !caller_token.matches(bridge_token.expose().as_bytes()),
            "OPENCLAW_BRIDGE_TOKEN is the caller token, which would let a caller pose as an Editor. Use another."
        );
        let is_legacy = settings.rules().is_legacy;
        if is_legacy {
            tracing::warn!("Legacy mode: the bridge is unauthenticated, so any local program can pose as an Editor.");
        }
        let gateway = Gateway::new(settings, compiler, (!is_legacy).then(|| bridge_token.clone()))?;
        [&bridge_token, &caller_token, &operator_token].into_iter().for_each(|token| gateway.log().conceal(token));
        gateway.host()?;
        for port in [&listener].into_iter().chain(&local_bridge) {
            gateway.settings().home().note_gateway_port(port.local_addr()?.port())?;
        }
        let mut host = Self {
            gateway: gateway.clone(),
            url: format!("http://{}", listener.local_addr()?),
            servers: JoinSet::new(),
            closing: watch::Sender::new(()),
            stop: watch::Sender::new(None),
            #[cfg(unix)]
            socket: None,
            lock,
        };
        if let Some(listener) = local_bridge {
            let token = Secret::generate();
            gateway.log().conceal(&token);
            host.lock.publish_token("unity-mcp-bridge.token", &token)?;
            let router = http::local_bridge::router(gateway.clone(), token, listener.local_addr()?.port());
            host.serve(listener, router);
        }
        host.lock.publish_operator_token(&operator_token)?;
        let (stop, closing) = (host.stop.clone(), host.closing.subscribe());
        let operator = Operator { gateway, host: kind, stop, closing, console: OnceCell::new() };
        let routes = http::router(operator, caller_token, operator_token);
        match socket {
            #[cfg(unix)]
            Some((listener, file)) => {
                host.serve(
                    listener,
                    outside_callers::on_socket(routes.clone(), host.gateway.clone(), file.path.clone()),
                );
                host.socket = Some(file);
            }
            None => {}
        }
        host.serve(listener, outside_callers::with_allowed_hosts(routes, host.gateway.clone()));
        host.lock.publish_token(BRIDGE_TOKEN_FILE, &bridge_token)?;
        host.lock.publish_address(&host.url, kind)?;
        Ok(host)
    }

    /// Until the operator has asked for that, and the changes that were in flight have ended.
    pub async fn asked_to_stop(&self) -> StopReason {
        // The sender is ours, so the wait cannot fail.
        let _ = self.stop.subscribe().wait_for(Option::is_some).await;
        self.gateway.drained().await;
        self.stop.borrow().unwrap_or(StopReason::Stop)
    }

    /// Fails the waiting calls, and removes what was published.
    pub async fn stop(self) {
        self.gateway.close();
        drop(self.closing);
        let _ = tokio::time::timeout(FAREWELL, self.servers.join_all()).await;
    }

    fn serve(&mut self, listener: impl Listener, router: Router) {
        self.servers.spawn(listener::serve(listener, router, self.closing.subscribe()));
    }
}

#[cfg(unix)]
fn open_socket(settings: &Settings) -> Result<Option<(tokio::net::UnixListener, SocketFile)>> {
    settings.rules().config.socket.as_deref().map(|path| socket::listen(path, settings.home())).transpose()
}

#[cfg(not(unix))]
fn open_socket(settings: &Settings) -> Result<Option<std::convert::Infallible>> {
    ensure!(settings.rules().config.socket.is_none(), "socket in the config needs Linux or macOS. Use allowed_hosts");
    Ok(None)
}
