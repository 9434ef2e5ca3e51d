use std::cell::RefCell;
use std::collections::BTreeSet;

use crate::ReadError;

const MAX_DETAILS: usize = 50;

/// What a reader should know about one answer, each thing said once.
#[derive(Debug, Default)]
pub struct Warnings {
    general: RefCell<BTreeSet<String>>,
    details: RefCell<BTreeSet<String>>,
}

impl Warnings {
    /// A warning about the answer as a whole. It comes first, and is never cut.
    pub fn add(&self, warning: impl Into<String>) {
        self.general.borrow_mut().insert(warning.into());
    }

    /// A warning about one file or field, of which there may be thousands.
    pub fn add_detail(&self, warning: impl Into<String>) {
        self.details.borrow_mut().insert(warning.into());
    }

    /// For a file that the answer can do without.
    pub fn or_warn<T>(&self, path: &str, read: Result<T, ReadError>) -> Option<T> {
        read.inspect_err(|error| self.add_detail(format!("{path} {error}."))).ok()
    }

    pub fn take(&self) -> Vec<String> {
        let details = self.details.take();
        let more = details.len().checked_sub(MAX_DETAILS).filter(|&more| more > 0);
        let more = more.map(|more| format!("And {more} more warnings."));
        self.general.take().into_iter().chain(details.into_iter().take(MAX_DETAILS)).chain(more).collect()
    }
}
