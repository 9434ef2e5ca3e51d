use std::sync::Arc;

use parking_lot::Mutex;

/// Settles, once, the race between an Editor that takes one of a request's calls and a caller that gives up.
#[derive(Clone, Default)]
pub struct Commitment(Arc<Mutex<State>>);

#[derive(Default)]
struct State {
    deliveries: usize,
    is_withdrawn: bool,
}

impl Commitment {
    /// True if no Editor has got any of the request's calls. None will afterwards.
    pub fn withdraw(&self) -> bool {
        let mut state = self.0.lock();
        state.is_withdrawn = state.deliveries == 0;
        state.is_withdrawn
    }

    /// How often one of the request's calls has been handed to an Editor.
    pub fn deliveries(&self) -> usize {
        self.0.lock().deliveries
    }

    /// True if a call may be delivered, which then counts.
    pub fn commit(&self) -> bool {
        let mut state = self.0.lock();
        state.deliveries += usize::from(!state.is_withdrawn);
        !state.is_withdrawn
    }
}
