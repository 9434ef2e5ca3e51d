//! The plugins in use: each is loaded when first asked for, and again when its file changes.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use futures_util::future::{BoxFuture, FutureExt, Shared};
use parking_lot::Mutex;
use scenegate_gate::{Code, Digest, Failure, Limits, names};
use scenegate_system::Stamp;
use tokio::sync::{Semaphore, watch};
use tokio::time::Instant;

use crate::allowance::RUNS_BY_DEPTH;
use crate::loader::{Loader, off_thread};
use crate::origin::too_large;
use crate::ticker::Ticker;
use crate::{Compiler, Loaded, Origin};

/// A load can fail for a passing reason, such as a full process table.
const RETRY_FAILED_LOAD_AFTER: std::time::Duration = std::time::Duration::from_secs(60);

type Load = Shared<BoxFuture<'static, Result<Arc<Loaded>, (String, Instant)>>>;

pub struct Sandbox {
    loader: Arc<Loader>,
    /// By name and file, since two projects may each have a plugin of one name.
    slots: Mutex<HashMap<(String, Option<PathBuf>), Slot>>,
    closed: watch::Sender<bool>,
    /// By depth.
    pub(crate) places: [Arc<Semaphore>; RUNS_BY_DEPTH.len()],
    pub(crate) ticker: Ticker,
}

struct Slot {
    /// What vouches for the digest without reading the file again.
    seen: Option<(Origin, Option<Stamp>)>,
    digest: Digest,
    load: Load,
}

impl Sandbox {
    /// Loads nothing yet, so no plugin can hold up the start. Whoever can write to `cache_folder` can run code as the
    /// gateway.
    pub fn new(cache_folder: &Path, compiler: Compiler) -> Result<Self, Failure> {
        let loader = Loader::new(cache_folder, compiler)
            .map_err(|error| Failure::invalid(format!("The sandbox cannot start: {error:#}")))?;
        Ok(Self {
            ticker: loader.ticker.clone(),
            loader: Arc::new(loader),
            slots: Mutex::default(),
            closed: watch::Sender::new(false),
            places: RUNS_BY_DEPTH.map(|runs| Arc::new(Semaphore::new(runs))),
        })
    }

    /// The present version of a plugin. Waits for this plugin's compile, and no other's.
    pub async fn plugin(&self, name: &str, origin: &Origin, limits: &Limits) -> Result<Arc<Loaded>, Failure> {
        let loaded = async { self.current_load(name, origin, limits).await?.await.map_err(|(why, _)| why) };
        tokio::select! {
            biased;
            loaded = loaded => loaded.map_err(|why| {
                let why = why.trim_end_matches('.');
                Failure::new(Code::ToolFailed, format!("The plugin {name} ({origin}) cannot be loaded: {why}."))
            }),
            failure = self.stopping() => Err(failure),
        }
    }

    /// Compiles and checks bytes that are not installed. Without a `name`, the manifest's holds.
    pub async fn examine(&self, name: Option<&str>, bytes: &[u8], limits: &Limits) -> Result<Loaded, Failure> {
        let loaded = match bytes.len() > limits.component_bytes() {
            true => Err(too_large(limits.component_bytes())),
            false => self.loader.clone().load(name, Digest::of(bytes), &[], bytes, *limits).await,
        };
        loaded.map_err(|why| Failure::invalid(format!("The plugin cannot be loaded: {}.", why.trim_end_matches('.'))))
    }

    /// A load that failed may succeed under other limits.
    pub fn forget_failures(&self) {
        self.slots.lock().retain(|_, slot| !matches!(slot.load.peek(), Some(Err(_))));
    }

    /// Stops every run and load.
    pub fn close(&self) {
        self.closed.send_replace(true);
    }

    pub(crate) async fn stopping(&self) -> Failure {
        // The sender is ours, so the wait cannot fail.
        let _ = self.closed.subscribe().wait_for(|closed| *closed).await;
        Failure::new(Code::NoEditor, "The plugin was stopped, because the gateway is shutting down.")
    }

    async fn current_load(&self, name: &str, origin: &Origin, limits: &Limits) -> Result<Load, String> {
        names::check_plugin_name(name)?;
        // Stamped before reading, so that a change in between shows at the next call.
        let stamp = origin.stamp();
        let seen = Some((origin.clone(), stamp));
        let key = (name.to_owned(), origin.file().map(Path::to_owned));
        if let Some(slot) = self.slots.lock().get(&key).filter(|slot| slot.seen == seen && !slot.is_due_a_retry()) {
            return Ok(slot.load.clone());
        }
        let seen = seen.filter(|_| stamp.is_none_or(|stamp| stamp.is_settled()));
        let (to_read, max_bytes) = (origin.clone(), limits.component_bytes());
        let (digest, bytes) = off_thread(move || to_read.read(max_bytes)).await?;

        let mut slots = self.slots.lock();
        let unchanged = slots.remove(&key).filter(|slot| slot.digest == digest && !slot.is_due_a_retry());
        let load = unchanged.map_or_else(|| self.start_load(name, origin, digest, bytes, *limits), |slot| slot.load);
        slots.insert(key, Slot { seen, digest, load: load.clone() });
        Ok(load)
    }

    /// A task of its own, so that a compile outlives a caller that gives up, and the next call finds it done.
    fn start_load(&self, name: &str, origin: &Origin, digest: Digest, bytes: Vec<u8>, limits: Limits) -> Load {
        let (loader, name, earlier_builds) = (self.loader.clone(), name.to_owned(), origin.earlier_builds());
        let task = tokio::spawn(async move {
            let loaded = loader.load(Some(&name), digest, &earlier_builds, &bytes, limits).await;
            loaded.map(Arc::new).map_err(|why| (why, Instant::now()))
        });
        task.map(|joined| joined.unwrap_or_else(|error| Err((error.to_string(), Instant::now())))).boxed().shared()
    }
}

impl Slot {
    fn is_due_a_retry(&self) -> bool {
        matches!(self.load.peek(), Some(Err((_, failed_at))) if failed_at.elapsed() > RETRY_FAILED_LOAD_AFTER)
    }
}
