//! `scenegate mcp`

use std::sync::Arc;

use anyhow::{Context, Result};
use rmcp::ServiceExt;
use rmcp::service::ServerInitializeError;
use rmcp::transport::async_rw::AsyncRwTransport;
use tokio::net::TcpListener;
use tokio::sync::oneshot;

use crate::Exit;
use crate::cli::{DEFAULT_PORT, Mcp};
use crate::host::{Host, listen, stop_signal};
use crate::mcp::{Attachment, Server, stdio};
use crate::settings::Settings;
use crate::settings::home::Home;

const OUTPUT_BUFFER_BYTES: usize = 64 << 10;

pub fn run(arguments: Mcp) -> Result<Exit> {
    let home = Home::locate()?;
    let settings = match Settings::resolve(&arguments.setup) {
        // The running gateway still has its last good config.
        Err(error) if home.running_gateway().is_some() => {
            tracing::warn!("{error:#}");
            None
        }
        resolved => Some(resolved?),
    };
    super::block_on(async {
        let stop = stop_signal()?;
        let attachment = Arc::new(Attachment::new(home, settings.as_ref().map(Settings::policy_digest)));
        let server = Server::new(attachment.clone(), arguments.setup.project_folder()?);
        let line_limit =
            settings.as_ref().map(|settings| settings.rules().policy.limits).unwrap_or_default().body_bytes();
        // The first attempt comes before any request, so that a fault in it ends the process at once.
        let mut host = match settings {
            Some(settings) => try_to_host(settings, arguments.port, &attachment).await?,
            None => None,
        };
        let outcome = tokio::select! {
            outcome = converse(server, line_limit) => outcome,
            Err(error) = take_over(&mut host, &arguments, &attachment) => Err(error),
            () = stop => Ok(()),
        };
        if let Some(host) = host {
            host.stop().await;
        }
        outcome.map(|()| Exit::Done)
    })?
}

/// Until the end of input, or until nobody reads the output.
async fn converse(server: Server, line_limit: usize) -> Result<()> {
    // rmcp carries on after a failed write, so the writing is done here.
    let (outgoing, mut to_write) = tokio::io::duplex(OUTPUT_BUFFER_BYTES);
    let transport = AsyncRwTransport::new_server(stdio::input(), outgoing).with_max_line_length(line_limit);
    let serve = async {
        match server.serve(transport).await {
            Ok(conversation) => Ok(conversation.waiting().await.map(drop)?),
            // The transport fails only once the output has closed.
            Err(ServerInitializeError::ConnectionClosed(_) | ServerInitializeError::TransportError { .. }) => Ok(()),
            Err(error) => Err(error).context("The MCP client's greeting was not understood"),
        }
    };
    // A task, so that it runs on the thread that made the reply.
    let mut write = tokio::spawn(async move { tokio::io::copy(&mut to_write, &mut stdio::output()).await });
    tokio::select! {
        biased;
        outcome = serve => {
            let _ = write.await;
            outcome
        }
        _ = &mut write => Ok(()),
    }
}

/// Becomes the host when the present one goes away, so that the Editor stays connected.
async fn take_over(host: &mut Option<Host>, arguments: &Mcp, attachment: &Attachment) -> Result<()> {
    while host.is_none() {
        if let Some(warning) = attachment.policy_warning().await {
            tracing::warn!("{warning}");
        }
        let (vacated, vacancy) = oneshot::channel();
        let home = attachment.home.clone();
        // A plain thread, which the end of the process need not wait for.
        std::thread::spawn(move || vacated.send(home.await_vacancy()));
        vacancy.await??;
        *host = try_to_host(Settings::resolve(&arguments.setup)?, arguments.port, attachment).await?;
    }
    Ok(())
}

async fn try_to_host(settings: Settings, port: Option<u16>, attachment: &Attachment) -> Result<Option<Host>> {
    let Some(tenancy) = settings.home.occupy()? else { return Ok(None) };
    let host = Host::start(settings, tenancy, listen_somewhere(port).await?, None)?;
    attachment.host(host.gateway.clone());
    Ok(Some(host))
}

/// An agent cannot choose another port, and our add-on finds any through `gateway.json`.
async fn listen_somewhere(chosen: Option<u16>) -> Result<TcpListener> {
    match listen(chosen.unwrap_or(DEFAULT_PORT), "--port").await {
        Err(error) if chosen.is_none() => {
            let listener = listen(0, "--port").await?;
            tracing::warn!(
                "{error:#} Until then the gateway is at {}, where a stock add-on will not look.",
                listener.local_addr()?
            );
            Ok(listener)
        }
        bound => bound,
    }
}
