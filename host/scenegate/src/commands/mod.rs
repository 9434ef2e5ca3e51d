//! One file for each command.

pub mod call;
pub mod serve;
pub mod status;
pub mod tools;

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use scenegate_bridge::Secret;

use crate::cli::Setup;
use crate::client::Client;
use crate::gateway::Gateway;
use crate::settings::Settings;

/// Enough to kill a compiler's process. A guest that is stuck in the operating system is not waited for.
const WIND_DOWN: Duration = Duration::from_millis(200);

/// The running gateway, unless the flags call for a gateway in this process.
fn running_gateway(setup: &Setup) -> Result<Option<Client>> {
    if setup.needs_own_gateway() { Ok(None) } else { Client::find() }
}

/// Does the gateway's work in this process. It listens on no port, so it has only the saved project.
fn with_own_gateway<T>(setup: &Setup, work: impl AsyncFnOnce(Arc<Gateway>) -> T) -> Result<T> {
    let gateway = Gateway::new(Settings::resolve(setup)?, Some(Secret::generate()))?;
    block_on(work(gateway))
}

fn block_on<T>(work: impl Future<Output = T>) -> Result<T> {
    let runtime = tokio::runtime::Runtime::new()?;
    let outcome = runtime.block_on(work);
    runtime.shutdown_timeout(WIND_DOWN);
    Ok(outcome)
}
