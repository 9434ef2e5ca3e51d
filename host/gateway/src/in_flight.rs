//! Counts the changes that are under way, so that a gateway can make way for another without cutting one off.

use scenegate_gate::{Code, Failure};
use tokio::sync::watch;

#[derive(Default)]
pub struct InFlight(watch::Sender<State>);

#[derive(Default)]
struct State {
    changes: usize,
    is_closed: bool,
}

/// One change, until this is dropped.
pub struct Admission(watch::Sender<State>);

impl InFlight {
    pub fn check_open(&self) -> Result<(), Failure> {
        let message = "Nothing was sent, because the gateway is stopping or making way for another. Try again.";
        if self.0.borrow().is_closed { Err(Failure::new(Code::Busy, message)) } else { Ok(()) }
    }

    pub fn admit(&self) -> Result<Admission, Failure> {
        // Counted first, so that no change can slip in between the closing and the wait for the last one.
        self.0.send_modify(|state| state.changes += 1);
        let admission = Admission(self.0.clone());
        self.check_open().map(|()| admission)
    }

    /// Gives how many changes are under way.
    pub fn close(&self) -> usize {
        self.0.send_modify(|state| state.is_closed = true);
        self.0.borrow().changes
    }

    pub async fn drained(&self) {
        // The sender is ours, so the wait cannot fail.
        let _ = self.0.subscribe().wait_for(|state| state.is_closed && state.changes == 0).await;
    }
}

impl Drop for Admission {
    fn drop(&mut self) {
        self.0.send_modify(|state| state.changes -= 1);
    }
}
