//! What a request has learnt about changes of its own that cannot be reverted.

use parking_lot::Mutex;
use scenegate_gate::CannotRevert;

#[derive(Default)]
pub struct Unrevertible {
    /// Of the change that is being cleared, for the person who is asked about it.
    foreseen: Mutex<Option<CannotRevert>>,
    /// Of the first change that was sent or planned so.
    first: Mutex<Option<CannotRevert>>,
}

impl Unrevertible {
    pub fn foresee(&self, why: Option<CannotRevert>) {
        *self.foreseen.lock() = why;
    }

    pub fn foreseen(&self) -> Option<CannotRevert> {
        self.foreseen.lock().clone()
    }

    pub fn note(&self, why: CannotRevert) {
        self.first.lock().get_or_insert(why);
    }

    pub fn for_reply(&self) -> Option<CannotRevert> {
        self.first.lock().clone()
    }
}
