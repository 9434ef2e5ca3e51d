//! `scenegate serve`

use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use clap::Args;
use scenegate_home::{GatewayLock, Home, HostKind, Launch, Options, Settings};
use scenegate_project::Project;
use tokio::net::TcpListener;

use super::flags::GatewayFlags;
use super::gateway_access::block_on;
use super::stop::stop_gateway;
use crate::client::{Client, StopReason};
use crate::exit::Exit;
use crate::host::Host;
use crate::listener::{DEFAULT_PORT, listen};
use crate::process::{own_compiler, stop_signal};
use crate::terminal::{complain, say};

/// For a gateway that is starting or stopping, and so has the lock but no address.
const SETTLING_TIME: Duration = Duration::from_secs(4);

#[derive(Args)]
pub struct Serve {
    /// Let confirmed calls change the project; the same as OPENCLAW_UNITY_ALLOW_DESTRUCTIVE=1
    #[arg(long)]
    allow_changes: bool,
    /// The loopback port; 0 picks a free one
    #[arg(long, value_name = "N", default_value_t = DEFAULT_PORT)]
    port: u16,
    /// Also offer the stock add-on's local bridge, gated, for scripts written against it
    #[arg(long, value_name = "PORT", num_args = 0..=1, default_missing_value = "27182")]
    mcp_bridge: Option<u16>,
    #[command(flatten)]
    flags: GatewayFlags,
}

pub fn run(arguments: &Serve) -> Result<Exit> {
    let options = Options { allow_changes: arguments.allow_changes, ..arguments.flags.options() };
    let settings = Launch::new(Home::locate()?, &options)?.settings()?;
    if let Some(folder) = settings.project() {
        Project::open(folder, &settings.rules().config.linked_folders)?;
    }
    block_on(serve(settings, arguments))??;
    Ok(Exit::Done)
}

async fn serve(settings: Settings, arguments: &Serve) -> Result<()> {
    let lock = occupy(settings.home(), arguments).await?;
    let stop = stop_signal()?;
    let listener = listen(arguments.port, "--port").await?;
    let local_bridge = listen_for_local_bridge(arguments).await?;
    let address = local_bridge.as_ref().map(TcpListener::local_addr).transpose()?;
    let postscript = address.map(|address| format!(" The local bridge is at http://{address}")).unwrap_or_default();
    let changes = if settings.rules().policy.allow_changes { "allowed when confirmed" } else { "blocked" };
    let host = Host::start(settings, own_compiler()?, (lock, HostKind::Serve), listener, local_bridge)?;
    say(&format!("scenegate is listening on {}. Project-changing tools are {changes}.{postscript}", host.url));
    tokio::select! {
        () = stop => {}
        _ = host.asked_to_stop() => {}
    }
    host.stop().await;
    Ok(())
}

/// An `mcp` that is the gateway is asked to make way. Another `serve` never is.
async fn occupy(home: &Home, arguments: &Serve) -> Result<GatewayLock> {
    let next = home.be_next()?;
    let mut patience_ends = Instant::now() + SETTLING_TIME;
    loop {
        if let Some(lock) = home.occupy(&next)? {
            return Ok(lock);
        }
        match Client::find(home)? {
            Some(client) if client.address.as_ref().is_some_and(|address| address.host == Some(HostKind::Mcp)) => {
                // The agent is not disturbed for a gateway that could not start.
                if client.socket()?.port() != arguments.port {
                    listen(arguments.port, "--port").await?;
                }
                listen_for_local_bridge(arguments).await?;
                complain(&format!("Taking over from an agent's `scenegate mcp`, {}.", client.process()));
                stop_gateway(home, &client, StopReason::MakeWay).await?;
                patience_ends = Instant::now() + SETTLING_TIME;
            }
            None if Instant::now() < patience_ends => {}
            other => {
                let place = other.map(|other| format!(" at {} ({})", other.url, other.process()));
                bail!(
                    "A gateway is already running{}. Use it, stop it with `scenegate stop`, or give this one another \
                     SCENEGATE_HOME and OPENCLAW_CONFIG_DIR.",
                    place.unwrap_or_default()
                );
            }
        }
    }
}

async fn listen_for_local_bridge(arguments: &Serve) -> Result<Option<TcpListener>> {
    match arguments.mcp_bridge {
        Some(port) => listen(port, "--mcp-bridge").await.map(Some),
        None => Ok(None),
    }
}
