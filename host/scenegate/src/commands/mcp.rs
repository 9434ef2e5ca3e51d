//! `scenegate mcp`

use std::num::NonZeroU32;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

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
use crate::process::{children_end_with_parent, own_compiler, stop_signal};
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
    /// Answer a call that takes longer than this with a handle to wait on [default: wait for its reply]
    #[arg(long, value_name = "SECONDS")]
    handle_after: Option<NonZeroU32>,
    /// Open no Editor while this process is the gateway, since the agent kills all that it starts [detected on Windows]
    #[arg(long)]
    never_open_editor: bool,
    #[command(flatten)]
    flags: GatewayFlags,
}

impl Mcp {
    fn server(&self, attachment: Arc<Attachment>, project: Option<PathBuf>) -> Server {
        let patience = self.handle_after.map(|seconds| Duration::from_secs(seconds.get().into()));
        Server::new(attachment, project).under_profile(self.profile.clone()).giving_handles_after(patience)
    }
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
        let server = arguments.server(attachment.clone(), launch.project.clone());
        let line_limit = launch.check().map(|config| config.limits).unwrap_or_default().body_bytes();
        let may_open_editor = !arguments.never_open_editor && !children_end_with_parent();
        let mut hosting = Hosting::begin(launch, compiler, arguments.port, may_open_editor, attachment).await?;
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
    let server = arguments.server(Arc::new(Attachment::remote(remote)), arguments.flags.project_folder()?);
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
