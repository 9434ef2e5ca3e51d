//! Moves wasmtime's epoch while a guest runs on its caller's thread, and sleeps otherwise.

use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, OnceLock};
use std::thread::{self, Thread};
use std::time::Duration;

use wasmtime::Engine;

const TICK: Duration = Duration::from_millis(1);
/// So that calls in quick succession need not each wake the thread.
const LINGERING_TICKS: usize = 20;

pub struct Ticker {
    engine: Engine,
    shared: Arc<Shared>,
    thread: OnceLock<Option<Thread>>,
}

#[derive(Default)]
struct Shared {
    guests: AtomicUsize,
    ticks_left: AtomicUsize,
}

impl Ticker {
    pub fn new(engine: &Engine) -> Self {
        Self { engine: engine.clone(), shared: Arc::default(), thread: OnceLock::new() }
    }

    /// The epoch keeps moving until `work` returns. `None`, with `work` not run, if no thread can be had.
    pub fn during<T>(&self, work: impl FnOnce() -> T) -> Option<T> {
        let thread = self.thread.get_or_init(|| self.spawn()).as_ref()?;
        self.shared.guests.fetch_add(1, SeqCst);
        if self.shared.ticks_left.swap(LINGERING_TICKS, SeqCst) == 0 {
            thread.unpark();
        }
        let outcome = work();
        self.shared.guests.fetch_sub(1, SeqCst);
        Some(outcome)
    }

    fn spawn(&self) -> Option<Thread> {
        let (engine, shared) = (self.engine.weak(), self.shared.clone());
        let tick = move || {
            while let Some(()) = engine.upgrade().map(|engine| engine.increment_epoch()) {
                let is_lingering = shared.ticks_left.fetch_update(SeqCst, SeqCst, |left| left.checked_sub(1)).is_ok();
                if is_lingering || shared.guests.load(SeqCst) > 0 { thread::sleep(TICK) } else { thread::park() }
            }
        };
        Some(thread::Builder::new().name("epoch".into()).spawn(tick).ok()?.thread().clone())
    }
}
