//! Accepts connections, and keeps strangers from using up the descriptors that Editors and callers need.

use std::collections::VecDeque;
use std::convert::Infallible;
use std::io::{self, ErrorKind};
use std::net::{Ipv4Addr, SocketAddr};
use std::sync::Arc;
use std::sync::atomic::{AtomicU8, Ordering::Relaxed};
use std::time::Duration;

use anyhow::{Context, Result, bail};
use axum::Router;
use axum::extract::ConnectInfo;
use hyper::body::Incoming;
use hyper::server::conn::http1;
use hyper::service::{Service, service_fn};
use hyper_util::rt::TokioIo;
use hyper_util::service::TowerToHyperService;
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::watch;
use tokio::task::{AbortHandle, JoinSet};
use tokio::time::{Instant, sleep, sleep_until};

pub const DEFAULT_PORT: u16 = 27183;

/// A new connection has this long to send its first request, however many others press in.
const GRACE: Duration = Duration::from_millis(100);
/// After a failed accept, as when the descriptors have run out.
const ACCEPT_RETRY: Duration = Duration::from_millis(20);

// A connection is a stranger's until one of its requests has got past a token check.
const IDLE_STRANGER: u8 = 0;
const BEING_ANSWERED: u8 = 1;
const KNOWN: u8 = 2;

struct Newcomer {
    state: Arc<AtomicU8>,
    since: Instant,
    task: AbortHandle,
}

/// A port, or the Unix socket.
pub trait Listener: Send + Sync + 'static {
    type Stream: AsyncRead + AsyncWrite + Send + Unpin + 'static;

    fn next_connection(&self) -> impl Future<Output = io::Result<(Self::Stream, SocketAddr)>> + Send;
}

impl Listener for TcpListener {
    type Stream = TcpStream;

    async fn next_connection(&self) -> io::Result<(TcpStream, SocketAddr)> {
        let (stream, peer) = self.accept().await?;
        // Without this, a reply written in two parts waits for the peer's delayed acknowledgement.
        let _ = stream.set_nodelay(true);
        Ok((stream, peer))
    }
}

/// A fifth of the descriptors for each listener, since there can be four.
fn max_strangers() -> usize {
    const MOST: u64 = 1_024;
    #[cfg(unix)]
    let descriptors = rustix::process::getrlimit(rustix::process::Resource::Nofile).current;
    #[cfg(not(unix))]
    let descriptors: Option<u64> = None;
    descriptors.map_or(MOST, |descriptors| (descriptors / 5).clamp(1, MOST)) as usize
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

/// Until `closing` closes, and then until the replies under way are sent.
pub async fn serve(listener: impl Listener, router: Router, mut closing: watch::Receiver<()>) {
    let (mut connections, mut newcomers, max_strangers) = (JoinSet::new(), VecDeque::new(), max_strangers());
    loop {
        let accept = async {
            make_room(&mut newcomers, max_strangers).await;
            listener.next_connection().await
        };
        tokio::select! {
            _ = closing.changed() => break,
            Some(_) = connections.join_next() => {}
            accepted = accept => match accepted {
                Ok((stream, peer)) => {
                    let state = Arc::new(AtomicU8::new(IDLE_STRANGER));
                    let task = connections.spawn(converse(stream, peer, router.clone(), state.clone(), closing.clone()));
                    newcomers.push_back(Newcomer { state, since: Instant::now(), task });
                }
                Err(_) => sleep(ACCEPT_RETRY).await,
            },
        }
    }
    drop(listener);
    while connections.join_next().await.is_some() {}
}

/// Closes the oldest idle strangers. A request that lacks a token is answered, and so idle again, within a second.
async fn make_room(newcomers: &mut VecDeque<Newcomer>, max_strangers: usize) {
    let is_idle = |newcomer: &&Newcomer| newcomer.state.load(Relaxed) == IDLE_STRANGER;
    while newcomers.len() >= max_strangers {
        newcomers.retain(|newcomer| newcomer.state.load(Relaxed) != KNOWN && !newcomer.task.is_finished());
        let Some(index) = newcomers.iter().position(|newcomer| is_idle(&newcomer)) else { return };
        match newcomers.get(index).map(|oldest| oldest.since + GRACE) {
            _ if newcomers.iter().filter(is_idle).count() < max_strangers => return,
            Some(due) if due > Instant::now() => sleep_until(due).await,
            _ => newcomers.remove(index).iter().for_each(|oldest| oldest.task.abort()),
        }
    }
}

async fn converse(
    stream: impl AsyncRead + AsyncWrite + Send + Unpin + 'static,
    peer: SocketAddr,
    router: Router,
    state: Arc<AtomicU8>,
    mut closing: watch::Receiver<()>,
) {
    let routes = TowerToHyperService::new(router);
    let service = service_fn(|mut request: hyper::Request<Incoming>| {
        request.extensions_mut().insert(ConnectInfo(peer));
        let needs_token = request.uri().path() != "/api/health";
        state.fetch_max(BEING_ANSWERED, Relaxed);
        let (response, state) = (routes.call(request), state.clone());
        async move {
            let response = response.await?;
            let next = if needs_token && response.status().is_success() { KNOWN } else { IDLE_STRANGER };
            let _ = state.compare_exchange(BEING_ANSWERED, next, Relaxed, Relaxed);
            Ok::<_, Infallible>(response)
        }
    });
    let mut connection = std::pin::pin!(http1::Builder::new().serve_connection(TokioIo::new(stream), service));
    tokio::select! {
        _ = connection.as_mut() => return,
        _ = closing.changed() => connection.as_mut().graceful_shutdown(),
    }
    let _ = connection.await;
}
