//! Runs a guest on its own thread and times it from outside, so that nothing it does can hold up the gateway.
//!
//! Handing over to a thread costs more than a quick tool's whole run. Such a tool starts on its caller's thread, and
//! moves as soon as it waits, grows large or has run for two milliseconds.

use std::time::Duration;

use futures_util::FutureExt;
use scenegate_gate::{Code, Failure, Limits};
use tokio::runtime::Handle;
use tokio::sync::{mpsc, watch};
use tokio::task::JoinHandle;
use tokio::time::{Instant, sleep_until, timeout};
use wasmtime::Engine;

use crate::guest::{Channels, EditorRequest};
use crate::ticker::Ticker;

const INTERRUPT_INTERVAL: Duration = Duration::from_millis(10);
/// A guest that outlasts these is stuck in the operating system, where no interrupt reaches.
const INTERRUPT_ATTEMPTS: usize = 500;

/// A running guest. Dropping this stops it.
pub struct Supervised<T: Send + 'static> {
    engine: Engine,
    /// Of a guest that never needed a thread.
    early_ending: Option<Result<T, Failure>>,
    thread: Option<JoinHandle<Option<Result<T, Failure>>>>,
    requests: mpsc::Receiver<EditorRequest>,
    _leave_to_run: watch::Sender<()>,
    own_time_left: Duration,
    own_time_limit: Duration,
}

pub enum Event<T> {
    /// The guest waits for the reply, and its own clock stands still.
    Request(EditorRequest),
    Ended(Result<T, Failure>),
}

impl<T: Send + 'static> Supervised<T> {
    /// With a `ticker`, the guest starts on this thread. It must have no files then, since a read can block.
    pub fn start<F>(engine: &Engine, limits: &Limits, ticker: Option<&Ticker>, work: impl FnOnce(Channels) -> F) -> Self
    where
        F: Future<Output = Result<T, Failure>> + Send + 'static,
    {
        let started = Instant::now();
        let (request_sender, requests) = mpsc::channel(1);
        let (stop_sender, mut stop) = watch::channel(());
        let mut work = Box::pin(work(Channels { requests: request_sender, stop: stop.clone() }));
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
            requests,
            _leave_to_run: stop_sender,
            own_time_left: limits.guest_timeout().saturating_sub(started.elapsed()),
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
        tokio::select! {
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
            Some(request) = self.requests.recv() => {
                self.own_time_left = deadline.saturating_duration_since(Instant::now());
                Event::Request(request)
            }
        }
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
