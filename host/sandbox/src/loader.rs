//! Turns a component's bytes into a checked plugin that is ready to run.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use scenegate_gate::{Code, Digest, Failure, Limits, Manifest, Plugin};
use tokio::sync::Semaphore;
use wasmtime::Engine;

use crate::Compiler;
use crate::bindings::editor;
use crate::cache::{Cache, load_native_code};
use crate::errand::Errand;
use crate::launch::{Launch, Provisions};
use crate::linking::{Linked, Linkers};
use crate::stderr::Stderr;
use crate::supervisor::{Event, Supervised};
use crate::ticker::Ticker;

const MAX_RUNS_PER_TOOL: usize = 16;

/// One version of a plugin. A run holds on to it, so it finishes on the code that it started with.
pub struct Loaded {
    pub plugin: Plugin,
    pub(crate) component: Linked,
    /// By tool name.
    pub(crate) runs: HashMap<String, Runs>,
}

/// Of one tool.
pub(crate) struct Runs {
    pub places: Arc<Semaphore>,
    /// Whether the latest was over so soon that the next may start on its caller's thread.
    pub are_quick: AtomicBool,
}

pub struct Loader {
    pub engine: Engine,
    pub ticker: Ticker,
    linkers: Linkers,
    cache: Cache,
    compiler: Compiler,
}

impl Loader {
    pub fn new(cache_folder: &Path, compiler: Compiler) -> wasmtime::Result<Self> {
        let engine = crate::engine::for_running()?;
        let (linkers, cache) = (Linkers::new(&engine)?, Cache::new(cache_folder, &engine));
        Ok(Self { ticker: Ticker::new(&engine), engine, linkers, cache, compiler })
    }

    /// An error completes "The plugin cannot be loaded: …". Without a `name`, the manifest's holds.
    pub async fn load(
        self: Arc<Self>,
        name: Option<&str>,
        digest: Digest,
        earlier_builds: &[Digest],
        bytes: &[u8],
        limits: Limits,
    ) -> Result<Loaded, String> {
        let loader = self.clone();
        let (manifest, component) = match off_thread(move || Ok(loader.cache.read(digest))).await? {
            Some((manifest, component)) => (manifest, self.linkers.link(&component)?),
            None => self.build(digest, bytes, limits).await?,
        };
        let name = name.unwrap_or(&manifest.name).to_owned();
        let plugin = Plugin::check(&name, digest, earlier_builds, manifest)?;
        let none_yet = || Runs { places: Arc::new(Semaphore::new(MAX_RUNS_PER_TOOL)), are_quick: false.into() };
        let runs = plugin.tools.iter().map(|tool| (tool.name().to_owned(), none_yet())).collect();
        Ok(Loaded { runs, plugin, component })
    }

    async fn build(
        self: Arc<Self>,
        digest: Digest,
        bytes: &[u8],
        limits: Limits,
    ) -> Result<(Manifest, Linked), String> {
        let code = self.compiler.compile(bytes, limits.compile_timeout()).await?;
        let loader = self.clone();
        let (component, code) = off_thread(move || {
            let component = load_native_code(&loader.engine, &code).map_err(|error| format!("{error:#}"))?;
            Ok((loader.linkers.link(&component)?, code))
        })
        .await?;
        let manifest = self.describe(&component, limits).await?;
        off_thread(move || {
            if let Err(error) = self.cache.write(digest, &manifest, &code) {
                tracing::warn!("Compiled code cannot be cached, so the next start will be slower: {error}");
            }
            Ok((manifest, component))
        })
        .await
    }

    async fn describe(&self, component: &Linked, limits: Limits) -> Result<Manifest, String> {
        let launch = Launch {
            component: component.clone(),
            provisions: Provisions::default(),
            memory_bytes: limits.memory_bytes(),
            limits,
            stderr: Stderr::new(None),
            ticker: self.ticker.clone(),
        };
        let mut guest = Supervised::start(&self.engine, &limits, limits.guest_timeout(), None, |channels| {
            launch.describe(channels)
        });
        loop {
            match guest.next().await {
                Event::Ended(ending) => return ending.map_err(|failure| format!("its describe() failed. {failure}")),
                Event::Errand(Errand::Call(_, reply)) => {
                    let _ = reply.send(Err(editor::Error::Denied("describe() has no Editor.".into())));
                }
                Event::Errand(Errand::Request(_, reply)) => {
                    let _ = reply.send(Err(Failure::new(Code::Refused, "describe() has no network.")));
                }
                Event::Errand(Errand::Report(_, reply)) => {
                    let _ = reply.send(());
                }
            }
        }
    }
}

/// For work that reads, hashes or maps many megabytes.
pub async fn off_thread<T: Send + 'static>(
    work: impl FnOnce() -> Result<T, String> + Send + 'static,
) -> Result<T, String> {
    tokio::task::spawn_blocking(work).await.map_err(|error| error.to_string())?
}
