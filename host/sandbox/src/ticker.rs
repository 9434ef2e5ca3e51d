//! Moves wasmtime's epoch while guests compute, and sleeps otherwise.

use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, OnceLock};
use std::thread::{self, Thread};
use std::time::Duration;

use wasmtime::Engine;

pub const TICK: Duration = Duration::from_millis(1);
/// So that calls in quick succession need not each wake the thread.
const LINGERING_TICKS: usize = 20;

#[derive(Clone)]
pub struct Ticker {
    engine: Engine,
    shared: Arc<Shared>,
}

#[derive(Default)]
struct Shared {
    guests: AtomicUsize,
    ticks_left: AtomicUsize,
    thread: OnceLock<Option<Thread>>,
}

impl Ticker {
    pub fn new(engine: &Engine) -> Self {
        Self { engine: engine.clone(), shared: Arc::default() }
    }

    /// The epoch keeps moving until `work` returns. `None`, with `work` not run, if no thread can be had.
    pub fn during<T>(&self, work: impl FnOnce() -> T) -> Option<T> {
        self.shared.guests.fetch_add(1, SeqCst);
        let outcome = self.keep_going().then(work);
        self.shared.guests.fetch_sub(1, SeqCst);
        outcome
    }

    /// The epoch moves for a little longer. False if no thread can be had.
    pub fn keep_going(&self) -> bool {
        let Some(thread) = self.shared.thread.get_or_init(|| self.spawn()) else { return false };
        if self.shared.ticks_left.swap(LINGERING_TICKS, SeqCst) == 0 {
            thread.unpark();
        }
        true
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
