//! `scenegate serve`

use std::io::{self, ErrorKind};
use std::net::{Ipv4Addr, SocketAddr};
use std::time::Duration;

use anyhow::{Context, Result, bail};
use axum::serve::ListenerExt;
use scenegate_bridge::Secret;
use scenegate_project::Project;
use tokio::net::TcpListener;
use tokio::sync::oneshot;

use crate::cli::Serve;
use crate::gateway::Gateway;
use crate::settings::{Settings, environment};
use crate::{Exit, server, terminal};

/// How long the failures of waiting calls get to reach their callers.
const FAREWELL: Duration = Duration::from_secs(2);

pub fn run(arguments: &Serve) -> Result<Exit> {
    let settings = Settings::resolve(&arguments.setup)?;
    if let Some(folder) = &settings.project {
        Project::open(folder, &settings.linked_folders)?;
    }
    allow_more_open_files();
    super::block_on(serve(settings, arguments.port))??;
    Ok(Exit::Done)
}

async fn serve(settings: Settings, port: u16) -> Result<()> {
    let stop = stop_signal()?;
    let mut tenancy = settings.home.occupy()?;
    let listener = listen(port).await?;
    let url = format!("http://{}", listener.local_addr()?);

    let bridge_token = environment::bridge_token().map_or_else(Secret::generate, Secret::new);
    let caller_token = tenancy.caller_token()?;
    if caller_token.matches(bridge_token.expose().as_bytes()) {
        bail!("OPENCLAW_BRIDGE_TOKEN is the caller token, which would let a caller pose as an Editor. Use another.");
    }
    let is_legacy = environment::switch("ALLOW_LEGACY_UNAUTHENTICATED");
    if is_legacy {
        tracing::warn!("Legacy mode: the bridge is unauthenticated, so any local program can pose as an Editor.");
    }
    let changes = if settings.policy.allow_changes { "allowed when confirmed" } else { "blocked" };
    let gateway = Gateway::new(settings, (!is_legacy).then(|| bridge_token.clone()))?;
    let service = server::router(gateway.clone(), caller_token).into_make_service_with_connect_info::<SocketAddr>();
    // Without this, a reply written in two parts waits for the peer's delayed acknowledgement.
    let listener = listener.tap_io(|stream| drop(stream.set_nodelay(true)));
    let (stopping, stopped) = oneshot::channel::<()>();
    let serving = axum::serve(listener, service).with_graceful_shutdown(async { drop(stopped.await) });
    let serving = tokio::spawn(serving.into_future());

    tenancy.publish(&url, &bridge_token)?;
    terminal::say(&format!("scenegate is listening on {url}. Project-changing tools are {changes}."));
    stop.await;
    gateway.close();
    drop(stopping);
    let _ = tokio::time::timeout(FAREWELL, serving).await;
    Ok(())
}

async fn listen(port: u16) -> Result<TcpListener> {
    match TcpListener::bind((Ipv4Addr::LOCALHOST, port)).await {
        Err(error) if error.kind() == ErrorKind::AddrInUse => {
            bail!("Port {port} is already in use. Stop the program that holds it, or choose another with --port.")
        }
        bound => bound.with_context(|| format!("Port {port} cannot be used. Choose another with --port")),
    }
}

/// Listens from the call on, so that a signal during start-up still ends in a clean stop.
#[cfg(unix)]
fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};

    let (mut interrupt, mut terminate) = (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?);
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
    })
}

#[cfg(windows)]
fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    let mut interrupt = tokio::signal::windows::ctrl_c()?;
    Ok(async move {
        interrupt.recv().await;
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
