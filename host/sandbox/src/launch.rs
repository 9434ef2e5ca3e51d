//! Makes one fresh instance, and says why it failed.

use std::path::PathBuf;
use std::str::Utf8Error;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use scenegate_gate::{Code, Failure, Limits, Manifest, Object};
use tokio::sync::watch;
use wasmtime::component::{ResourceTable, ResourceTableError};
use wasmtime::{Store, Trap, UpdateDeadline, WasmBacktrace};
use wasmtime_wasi::{FsPerms, I32Exit, WasiCtx};

use crate::capabilities::{Http, Settings, State};
use crate::errand::Errands;
use crate::guest::Guest;
use crate::limiter::{MAX_INSTANCES, MemoryBudget};
use crate::linking::Linked;
use crate::state_draft::StateAccess;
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

/// A folder that a guest may read.
pub struct Mount {
    pub folder: PathBuf,
    pub guest_path: String,
}

/// What a guest has from its start. The default is nothing.
#[derive(Default)]
pub struct Provisions {
    pub mounts: Vec<Mount>,
    pub settings: Object,
    pub state: StateAccess,
}

/// What an instance is made from.
pub struct Launch {
    pub component: Linked,
    pub provisions: Provisions,
    pub memory_bytes: usize,
    pub limits: Limits,
    pub stderr: Stderr,
    pub ticker: Ticker,
}

/// The guest's ends of its channels to the supervisor.
pub struct Channels {
    pub errands: Errands,
    /// Counts the ticks at which the guest was computing.
    pub busy_ticks: Arc<AtomicU32>,
    /// Closes when the guest must stop.
    pub stop: watch::Receiver<()>,
}

impl Launch {
    pub async fn describe(mut self, channels: Channels) -> Result<Manifest, Failure> {
        let mut store = self.store(channels, MAX_MANIFEST_BYTES)?;
        let described = self.component.describe(&mut store).await;
        described.map_err(|error| self.explain(store.data(), Err(error)))
    }

    pub async fn run(mut self, channels: Channels, tool: String, arguments: String) -> Result<String, Failure> {
        let mut store = self.store(channels, self.limits.body_bytes().saturating_add(TRANSFER_SLACK_BYTES))?;
        match self.component.run(&mut store, &tool, &arguments).await {
            Ok(Ok(result)) => Ok(result),
            Ok(Err(message)) => Err(self.explain(store.data(), Ok(message))),
            Err(error) => Err(self.explain(store.data(), Err(error))),
        }
    }

    fn store(&mut self, channels: Channels, transfer_bytes: usize) -> Result<Store<Guest>, Failure> {
        let Provisions { mounts, settings, state } = std::mem::take(&mut self.provisions);
        let mut wasi = WasiCtx::builder();
        wasi.allow_tcp(false).allow_udp(false).allow_ip_name_lookup(false);
        wasi.max_random_size(MAX_RANDOM_BYTES).stderr(self.stderr.clone());
        // A guest with files has a thread of its own, timed from outside. Mounts copy this flag, so it comes first.
        wasi.allow_blocking_current_thread(true);
        for mount in &mounts {
            wasi.preopened_dir(&mount.folder, &mount.guest_path, FsPerms::ReadOnly).map_err(|error| {
                Failure::new(Code::ToolFailed, format!("{} cannot be opened: {error}", mount.folder.display()))
            })?;
        }
        let mut resources = ResourceTable::new();
        resources.set_max_capacity(MAX_RESOURCES);
        let guest = Guest {
            wasi: wasi.build(),
            resources,
            memory: MemoryBudget::new(self.memory_bytes),
            settings: Settings(settings),
            state: State { access: state, errands: channels.errands.clone() },
            http: Http::new(channels.errands.clone(), self.limits),
            errands: channels.errands,
        };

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
                channels.busy_ticks.fetch_add(1, Ordering::Relaxed);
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
