//! One fresh instance, and all that it can reach.

use std::str::Utf8Error;

use scenegate_gate::{Code, Failure, Limits, Manifest};
use tokio::sync::{mpsc, oneshot, watch};
use wasmtime::component::{ResourceTable, ResourceTableError};
use wasmtime::{Store, Trap, UpdateDeadline, WasmBacktrace};
use wasmtime_wasi::{FsPerms, I32Exit, WasiCtx, WasiCtxView, WasiView};

use crate::Mount;
use crate::bindings::{PluginPre, editor};
use crate::limiter::{MAX_INSTANCES, MemoryBudget};
use crate::stderr::Stderr;
use crate::ticker::Ticker;

// Host memory that the limiter does not see. Each open file also holds one of the gateway's descriptors.
const MAX_RESOURCES: usize = 256;
const MAX_HANDLES: usize = 1_000;
const MAX_RANDOM_BYTES: u64 = 64 << 10;
const MAX_MANIFEST_BYTES: usize = 1 << 20;
/// The first tick can come at once.
const TICKS_ON_A_SHARED_THREAD: u64 = 2;
const MAX_FRAME_CHARS: usize = 200;
/// Room beside the largest body, for the tool's name and the like.
const TRANSFER_SLACK_BYTES: usize = 4 << 10;

/// A guest's `editor.call`, on its way to the supervisor.
pub struct EditorRequest {
    pub tool: String,
    pub parameters: String,
    pub reply: oneshot::Sender<Result<String, editor::Error>>,
}

/// What an instance is made from.
pub struct Launch {
    pub component: PluginPre<Guest>,
    pub mounts: Vec<Mount>,
    pub limits: Limits,
    pub stderr: Stderr,
    pub ticker: Ticker,
}

/// The guest's ends of its channels to the supervisor.
pub struct Channels {
    pub requests: mpsc::Sender<EditorRequest>,
    /// Closes when the guest must stop.
    pub stop: watch::Receiver<()>,
}

pub struct Guest {
    wasi: WasiCtx,
    resources: ResourceTable,
    memory: MemoryBudget,
    requests: mpsc::Sender<EditorRequest>,
}

impl Launch {
    pub async fn describe(self, channels: Channels) -> Result<Manifest, Failure> {
        let mut store = self.store(channels, MAX_MANIFEST_BYTES)?;
        let described = async {
            let instance = self.component.instantiate_async(&mut store).await?;
            instance.scenegate_plugin_tools().call_describe(&mut store).await
        };
        let described = described.await;
        described.map(Manifest::from).map_err(|error| self.explain(store.data(), Err(error)))
    }

    pub async fn run(self, channels: Channels, tool: String, arguments: String) -> Result<String, Failure> {
        let mut store = self.store(channels, self.limits.body_bytes().saturating_add(TRANSFER_SLACK_BYTES))?;
        let ran = async {
            let instance = self.component.instantiate_async(&mut store).await?;
            instance.scenegate_plugin_tools().call_run(&mut store, &tool, &arguments).await
        };
        match ran.await {
            Ok(Ok(result)) => Ok(result),
            Ok(Err(message)) => Err(self.explain(store.data(), Ok(message))),
            Err(error) => Err(self.explain(store.data(), Err(error))),
        }
    }

    fn store(&self, channels: Channels, transfer_bytes: usize) -> Result<Store<Guest>, Failure> {
        let mut wasi = WasiCtx::builder();
        wasi.allow_tcp(false).allow_udp(false).allow_ip_name_lookup(false);
        wasi.max_random_size(MAX_RANDOM_BYTES).stderr(self.stderr.clone());
        // A guest with files has a thread of its own, timed from outside. Mounts copy this flag, so it comes first.
        wasi.allow_blocking_current_thread(true);
        for mount in &self.mounts {
            wasi.preopened_dir(&mount.folder, &mount.guest_path, FsPerms::ReadOnly).map_err(|error| {
                Failure::new(Code::ToolFailed, format!("{} cannot be opened: {error}", mount.folder.display()))
            })?;
        }
        let mut resources = ResourceTable::new();
        resources.set_max_capacity(MAX_RESOURCES);
        let memory = MemoryBudget::new(self.limits.memory_bytes());
        let guest = Guest { wasi: wasi.build(), resources, memory, requests: channels.requests };

        let mut store = Store::new(self.component.engine(), guest);
        store.limiter_async(|guest| &mut guest.memory);
        store.set_hostcall_fuel(transfer_bytes);
        store.set_max_component_handles(MAX_HANDLES);
        // At each tick a guest looks whether it must stop. Its first yield also moves it off its caller's thread.
        store.set_epoch_deadline(TICKS_ON_A_SHARED_THREAD);
        let (ticker, mut has_yielded) = (self.ticker.clone(), false);
        ticker.keep_going();
        store.epoch_deadline_callback(move |_| match channels.stop.has_changed() {
            Ok(_) if std::mem::replace(&mut has_yielded, true) => {
                // Otherwise a thread that wakes with a call waits out a whole time slice of each busy guest.
                ticker.keep_going();
                std::thread::yield_now();
                Ok(UpdateDeadline::Continue(1))
            }
            Ok(_) => Ok(UpdateDeadline::Yield(1)),
            Err(_) => Ok(UpdateDeadline::Interrupt),
        });
        Ok(store)
    }

    /// `ending` is the tool's own message, or what stopped it.
    fn explain(&self, guest: &Guest, ending: wasmtime::Result<String>) -> Failure {
        let (code, message) = match ending {
            Ok(message) => (Code::ToolFailed, message),
            Err(error) => {
                let (code, what) = classify(&error);
                let parts = [format!("The plugin {what}."), self.stderr.last_words(), backtrace(&error)];
                (code, parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n"))
            }
        };
        if guest.memory.was_exceeded {
            let limit = self.limits.memory_bytes() >> 20;
            let message = format!("The plugin asked for more than {limit} MiB of memory (memory_mib). {message}");
            return Failure::new(Code::LimitExceeded, message);
        }
        Failure::new(code, message)
    }
}

/// A function has a name if the component kept its names.
fn backtrace(error: &wasmtime::Error) -> String {
    let Some(trace) = error.downcast_ref::<WasmBacktrace>().filter(|trace| !trace.frames().is_empty()) else {
        return String::new();
    };
    let lines = trace.to_string();
    let frames = lines.lines().skip(1).filter(|line| !line.starts_with("note:"));
    let frames: String =
        frames.map(|frame| format!("\n{}", frame.chars().take(MAX_FRAME_CHARS).collect::<String>())).collect();
    format!("Backtrace:{frames}")
}

fn classify(error: &wasmtime::Error) -> (Code, String) {
    if let Some(I32Exit(status)) = error.downcast_ref() {
        return (Code::ToolFailed, format!("exited with status {status} instead of returning"));
    }
    let cause = error.root_cause();
    match (error.downcast_ref(), error.downcast_ref()) {
        (Some(Trap::StackOverflow), _) => (Code::LimitExceeded, "overflowed its stack".into()),
        (Some(_), _) => (Code::ToolFailed, format!("crashed ({cause})")),
        (_, Some(ResourceTableError::Full)) => {
            (Code::LimitExceeded, format!("holds too many files or streams: the limit is {MAX_RESOURCES}"))
        }
        (_, Some(_)) => (Code::ToolFailed, format!("misused a file or stream ({cause})")),
        _ if error.is::<Utf8Error>() => (Code::ToolFailed, "gave text that is not UTF-8".into()),
        // What is left are wasmtime's own limits, whose errors have no public types.
        _ => {
            let limits = format!(
                "It may hand over at most max_body_mib at once, and hold {MAX_HANDLES} handles and {MAX_INSTANCES} instances"
            );
            (Code::LimitExceeded, format!("was stopped ({cause}). {limits}"))
        }
    }
}

impl WasiView for Guest {
    fn ctx(&mut self) -> WasiCtxView<'_> {
        WasiCtxView { ctx: &mut self.wasi, table: &mut self.resources }
    }
}

impl editor::Host for Guest {
    async fn call(&mut self, tool: String, parameters: String) -> wasmtime::Result<Result<String, editor::Error>> {
        let (reply, replied) = oneshot::channel();
        self.requests.send(EditorRequest { tool, parameters, reply }).await.map_err(|_| Trap::Interrupt)?;
        Ok(replied.await.map_err(|_| Trap::Interrupt)?)
    }
}
