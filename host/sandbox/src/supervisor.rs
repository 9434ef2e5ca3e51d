//! Runs a guest on its own thread and times it from outside, so that nothing it does can hold up the gateway.

use std::time::Duration;

use scenegate_gate::{Code, Failure, Limits};
use tokio::runtime::Handle;
use tokio::sync::{mpsc, watch};
use tokio::task::JoinHandle;
use tokio::time::{Instant, sleep_until, timeout};
use wasmtime::Engine;

use crate::guest::{EditorRequest, Tether};

const INTERRUPT_INTERVAL: Duration = Duration::from_millis(10);
/// A guest that outlasts these is stuck in the operating system, where no interrupt reaches.
const INTERRUPT_ATTEMPTS: usize = 500;

/// A running guest. Dropping this stops it.
pub struct Supervised<T: Send + 'static> {
    engine: Engine,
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
    pub fn start<F>(engine: &Engine, limits: &Limits, work: impl FnOnce(Tether) -> F + Send + 'static) -> Self
    where
        F: Future<Output = Result<T, Failure>>,
    {
        let (request_sender, requests) = mpsc::channel(1);
        let (leave_sender, mut leave_to_run) = watch::channel(());
        let tether = Tether { requests: request_sender, leave_to_run: leave_to_run.clone() };
        let thread = tokio::task::spawn_blocking(move || {
            Handle::current().block_on(async {
                // An epoch stops a guest that computes; this stops one that sleeps.
                tokio::select! {
                    biased;
                    _ = leave_to_run.changed() => None,
                    outcome = work(tether) => Some(outcome),
                }
            })
        });
        Self {
            engine: engine.clone(),
            thread: Some(thread),
            requests,
            _leave_to_run: leave_sender,
            own_time_left: limits.guest_timeout(),
            own_time_limit: limits.guest_timeout(),
        }
    }

    pub async fn next(&mut self) -> Event<T> {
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
    /// Moving the epoch only now spares the gateway a ticking thread. One move can slip past a guest that is just
    /// renewing its deadline, so it is repeated until the thread ends.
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
