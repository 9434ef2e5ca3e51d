//! `scenegate mcp`

use std::sync::Arc;

use anyhow::{Context, Result};
use clap::Args;
use rmcp::ServiceExt;
use rmcp::service::ServerInitializeError;
use rmcp::transport::async_rw::AsyncRwTransport;
use scenegate_gate::Limits;

use super::flags::GatewayFlags;
use super::gateway_access::{block_on, remote};
use crate::exit::Exit;
use crate::mcp::{Attachment, Server, stdio};
use crate::process::{own_compiler, stop_signal};
use crate::remote::Remote;
use crate::takeover::Hosting;

const OUTPUT_BUFFER_BYTES: usize = 64 << 10;

#[derive(Args)]
pub struct Mcp {
    /// The loopback port, if this process hosts the gateway [default: 27183, or a free one if that is taken]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Hold every call to this profile too
    #[arg(long, value_name = "NAME")]
    profile: Option<String>,
    #[command(flatten)]
    flags: GatewayFlags,
}

pub fn run(arguments: &Mcp) -> Result<Exit> {
    if let Some(remote) = remote(&arguments.flags)? {
        return relay(remote, arguments);
    }
    // Both are settled now, so that nothing that happens to a file meanwhile can keep this process from taking over.
    let (launch, compiler) = (arguments.flags.launch()?, own_compiler()?);
    block_on(async {
        let stop = stop_signal()?;
        let attachment = Arc::new(Attachment::new(launch.home.clone(), Some(launch.policy_digest())));
        let server = Server::new(attachment.clone(), launch.project.clone()).under_profile(arguments.profile.clone());
        let line_limit = launch.check().map(|config| config.limits).unwrap_or_default().body_bytes();
        let mut hosting = Hosting::begin(launch, compiler, arguments.port, attachment).await?;
        let outcome = tokio::select! {
            outcome = converse(server, line_limit) => outcome,
            never = hosting.keep_up() => match never {},
            () = stop => Ok(()),
        };
        hosting.end().await;
        outcome.map(|()| Exit::Done)
    })?
}

/// Never hosts. It outlasts a restart of the gateway, during which each call fails and says why.
fn relay(remote: Remote, arguments: &Mcp) -> Result<Exit> {
    let server = Server::new(Arc::new(Attachment::remote(remote)), arguments.flags.project_folder()?)
        .under_profile(arguments.profile.clone());
    block_on(async {
        let stop = stop_signal()?;
        tokio::select! {
            outcome = converse(server, Limits::default().body_bytes()) => outcome.map(|()| Exit::Done),
            () = stop => Ok(Exit::Done),
        }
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
