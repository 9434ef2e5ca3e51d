use std::sync::{Arc, OnceLock};

/// Settles, once, the race between an Editor that takes one of a request's calls and a caller that gives up.
#[derive(Clone, Default)]
pub struct Commitment(Arc<OnceLock<Winner>>);

#[derive(PartialEq)]
enum Winner {
    Editor,
    Caller,
}

impl Commitment {
    /// True if no Editor has got any of the request's calls. None will afterwards.
    pub fn withdraw(&self) -> bool {
        *self.0.get_or_init(|| Winner::Caller) == Winner::Caller
    }

    /// True if a call may be delivered.
    pub(crate) fn commit(&self) -> bool {
        *self.0.get_or_init(|| Winner::Editor) == Winner::Editor
    }
}
