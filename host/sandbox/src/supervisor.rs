//! Runs a guest on its own thread and times it from outside, so that nothing it does can hold up the gateway.
//!
//! Handing over to a thread costs more than a quick tool's whole run. Such a tool starts on its caller's thread, and
//! moves as soon as it waits, grows large or has run for two milliseconds.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Duration;

use futures_util::FutureExt;
use scenegate_gate::{Code, Failure, Limits};
use tokio::runtime::Handle;
use tokio::sync::{mpsc, watch};
use tokio::task::JoinHandle;
use tokio::time::{Instant, sleep_until, timeout};
use wasmtime::Engine;

use crate::errand::{Errand, Errands};
use crate::launch::Channels;
use crate::ticker::{TICK, Ticker};

const INTERRUPT_INTERVAL: Duration = Duration::from_millis(10);
/// A guest that outlasts these is stuck in the operating system, where no interrupt reaches.
const INTERRUPT_ATTEMPTS: usize = 500;

/// A running guest. Dropping this stops it.
pub struct Supervised<T: Send + 'static> {
    engine: Engine,
    /// Of a guest that never needed a thread.
    early_ending: Option<Result<T, Failure>>,
    thread: Option<JoinHandle<Option<Result<T, Failure>>>>,
    errands: mpsc::Receiver<Errand>,
    busy_ticks: Arc<AtomicU32>,
    _leave_to_run: watch::Sender<()>,
    pub own_time_left: Duration,
    own_time_limit: Duration,
}

pub enum Event<T> {
    /// The guest's own clock stands still until the next event is asked for.
    Errand(Errand),
    Ended(Result<T, Failure>),
}

impl<T: Send + 'static> Supervised<T> {
    /// With a `ticker`, the guest starts on this thread. It must have no files then, since a read can block.
    pub fn start<F>(
        engine: &Engine,
        limits: &Limits,
        own_time: Duration,
        ticker: Option<&Ticker>,
        work: impl FnOnce(Channels) -> F,
    ) -> Self
    where
        F: Future<Output = Result<T, Failure>> + Send + 'static,
    {
        let started = Instant::now();
        let (errand_sender, errands) = mpsc::channel(1);
        let busy_ticks = Arc::<AtomicU32>::default();
        let (stop_sender, mut stop) = watch::channel(());
        let mut work = Box::pin(work(Channels {
            errands: Errands(errand_sender),
            busy_ticks: busy_ticks.clone(),
            stop: stop.clone(),
        }));
        let early_ending = ticker.and_then(|ticker| ticker.during(|| work.as_mut().now_or_never())?);
        let thread = early_ending.is_none().then(|| {
            tokio::task::spawn_blocking(move || {
                Handle::current().block_on(async {
                    // An epoch stops a guest that computes; this stops one that sleeps.
                    tokio::select! {
                        biased;
                        _ = stop.changed() => None,
                        outcome = work => Some(outcome),
                    }
                })
            })
        });
        Self {
            engine: engine.clone(),
            early_ending,
            thread,
            errands,
            busy_ticks,
            _leave_to_run: stop_sender,
            own_time_left: own_time.saturating_sub(started.elapsed()),
            own_time_limit: limits.guest_timeout(),
        }
    }

    pub async fn next(&mut self) -> Event<T> {
        if let Some(ending) = self.early_ending.take() {
            return Event::Ended(ending);
        }
        let lost = || Err(Failure::new(Code::ToolFailed, "The plugin's thread ended without a result."));
        let Some(thread) = &mut self.thread else { return Event::Ended(lost()) };
        let deadline = Instant::now() + self.own_time_left;
        let event = tokio::select! {
            biased;
            joined = thread => {
                self.thread = None;
                Event::Ended(joined.ok().flatten().unwrap_or_else(lost))
            }
            () = sleep_until(deadline) => {
                let limit = self.own_time_limit;
                let message = format!("The plugin was stopped after {limit:?} of its own time (guest_timeout_ms).");
                Event::Ended(Err(Failure::new(Code::LimitExceeded, message)))
            }
            Some(errand) = self.errands.recv() => Event::Errand(errand),
        };
        self.own_time_left = deadline.saturating_duration_since(Instant::now());
        self.busy_ticks.store(0, Ordering::Relaxed);
        event
    }

    /// A guest need not wait for its HTTP request. What it has computed since the latest event is its own time.
    pub fn charge_for_computing(&mut self) {
        self.own_time_left = self.own_time_left.saturating_sub(TICK * self.busy_ticks.swap(0, Ordering::Relaxed));
    }
}

impl<T: Send + 'static> Drop for Supervised<T> {
    /// The ticker may have gone to sleep. One move of the epoch can slip past a guest that is just renewing its
    /// deadline, so it is repeated until the thread ends.
    fn drop(&mut self) {
        let (Some(mut thread), Ok(runtime)) = (self.thread.take(), Handle::try_current()) else { return };
        let engine = self.engine.clone();
        runtime.spawn(async move {
            for _ in 0..INTERRUPT_ATTEMPTS {
                engine.increment_epoch();
                if timeout(INTERRUPT_INTERVAL, &mut thread).await.is_ok() {
                    break;
                }
            }
        });
    }
}
