//! `scenegate serve`

use anyhow::{Result, bail};
use scenegate_project::Project;

use crate::cli::Serve;
use crate::host::{Host, listen, stop_signal};
use crate::settings::Settings;
use crate::{Exit, terminal};

pub fn run(arguments: &Serve) -> Result<Exit> {
    let settings = Settings::resolve(&arguments.setup)?;
    if let Some(folder) = &settings.project {
        Project::open(folder, &settings.rules().config.linked_folders)?;
    }
    super::block_on(serve(settings, arguments))??;
    Ok(Exit::Done)
}

async fn serve(settings: Settings, arguments: &Serve) -> Result<()> {
    let stop = stop_signal()?;
    let Some(tenancy) = settings.home.occupy()? else {
        let place = settings.home.running_gateway().map(|other| format!(" at {} (process {})", other.url, other.pid));
        bail!(
            "A gateway is already running{}, perhaps in an agent's `scenegate mcp`. Use it, stop it, or give this one \
             another SCENEGATE_HOME and OPENCLAW_CONFIG_DIR.",
            place.unwrap_or_default()
        );
    };
    let listener = listen(arguments.port, "--port").await?;
    let (local_bridge, postscript) = match arguments.mcp_bridge {
        Some(port) => {
            let listener = listen(port, "--mcp-bridge").await?;
            let postscript = format!(" The local bridge is at http://{}", listener.local_addr()?);
            (Some(listener), postscript)
        }
        None => Default::default(),
    };
    let changes = if settings.rules().policy.allow_changes { "allowed when confirmed" } else { "blocked" };
    let host = Host::start(settings, tenancy, listener, local_bridge)?;
    terminal::say(&format!(
        "scenegate is listening on {}. Project-changing tools are {changes}.{postscript}",
        host.url
    ));
    stop.await;
    host.stop().await;
    Ok(())
}
