use std::sync::Arc;

use parking_lot::Mutex;

/// Counts a request's calls that have reached an Editor.
///
/// It also settles, once, the race between an Editor that takes one of a request's calls and a caller that gives up.
#[derive(Clone, Default)]
pub struct Deliveries(Arc<Mutex<State>>);

#[derive(Default)]
struct State {
    count: usize,
    is_withdrawn: bool,
}

impl Deliveries {
    /// True if no Editor has got any of the request's calls. None will afterwards.
    pub fn withdraw(&self) -> bool {
        let mut state = self.0.lock();
        state.is_withdrawn = state.count == 0;
        state.is_withdrawn
    }

    /// How often one of the request's calls has been handed to an Editor.
    pub fn count(&self) -> usize {
        self.0.lock().count
    }

    /// True if a call may be delivered, which then counts.
    pub fn try_add(&self) -> bool {
        let mut state = self.0.lock();
        state.count += usize::from(!state.is_withdrawn);
        !state.is_withdrawn
    }
}
