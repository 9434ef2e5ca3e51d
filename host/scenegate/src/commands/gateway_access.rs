//! How a command gets at a gateway: the running one, or one of its own.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, ensure};
use scenegate_gate::{Code, Failure};
use scenegate_gateway::Gateway;
use scenegate_home::{Home, Settings};
use scenegate_plugins::Listing;
use scenegate_system::Secret;
use tokio::runtime::Builder;

use super::flags::GatewayFlags;
use crate::access::Access;
use crate::client::Client;
use crate::process::{own_compiler, stop_signal};
use crate::remote::Remote;

/// Enough to kill a compiler's process. A thread that is stuck in the operating system is not waited for.
const WIND_DOWN: Duration = Duration::from_millis(200);

/// Works with the running gateway. With none, or when the flags set policy, a gateway in this process does the work;
/// it listens on no port, so it has only the saved project. That never happens to a [`Remote`] caller.
pub fn with_access<T>(flags: &GatewayFlags, work: impl AsyncFnOnce(Access) -> Result<T>) -> Result<T> {
    let running = match remote(flags)? {
        Some(remote) => Some(remote.client()?),
        None if flags.need_own_gateway() => None,
        None => Client::find(&Home::locate()?)?,
    };
    match running {
        Some(client) => block_on_one_thread(work(Access::Remote(client)))?,
        None => with_own_gateway(flags.settings()?, async |gateway| {
            // Unity's CLI runs in a process group that Ctrl-C does not reach. Dropping the work ends it.
            let stop = stop_signal()?;
            tokio::select! {
                outcome = work(Access::Own(gateway)) => outcome,
                () = stop => Err(Failure::new(Code::OutcomeUnknown, "Interrupted. A change may have run.").into()),
            }
        }),
    }
}

/// What `SCENEGATE_URL` and `SCENEGATE_TOKEN` say, if either is set.
pub fn remote(flags: &GatewayFlags) -> Result<Option<Remote>> {
    let remote = Remote::from_environment()?;
    ensure!(
        remote.is_none() || !flags.need_own_gateway(),
        "With SCENEGATE_URL or SCENEGATE_TOKEN set, the running gateway answers, and it takes no --config or --plugins \
         from a caller. Leave them out."
    );
    Ok(remote)
}

pub fn listing(flags: &GatewayFlags) -> Result<Listing> {
    let project = flags.project_folder()?;
    with_access(flags, async |access| Ok(access.tools(project.as_deref()).await?))
}

pub fn with_own_gateway<T>(settings: Settings, work: impl AsyncFnOnce(Arc<Gateway>) -> Result<T>) -> Result<T> {
    let gateway = Gateway::new(settings, own_compiler()?, Some(Secret::generate()))?;
    block_on(async {
        let outcome = work(gateway.clone()).await;
        gateway.close();
        outcome
    })?
}

pub fn block_on<T>(work: impl Future<Output = T>) -> Result<T> {
    let runtime = Builder::new_multi_thread().enable_all().build()?;
    let outcome = runtime.block_on(work);
    runtime.shutdown_timeout(WIND_DOWN);
    Ok(outcome)
}

/// For a client, which starts faster without worker threads.
pub fn block_on_one_thread<T>(work: impl Future<Output = T>) -> Result<T> {
    Ok(Builder::new_current_thread().enable_all().build()?.block_on(work))
}
