//! Why the files that a change touches are not kept. An approval, a plan, a reply and the history all say it alike.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
pub struct CannotRevert {
    pub reason: NotKept,
    /// Whole sentences that start with "This change cannot be reverted, because".
    pub message: String,
}

#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum NotKept {
    HistoryOff,
    StoreFull,
    /// The Editor does not say where its project is, or that folder is not on this machine.
    ProjectUnseen,
    /// A change of unknown reach changed one.
    LargeBinary,
    /// Nobody saw the change end, and a file may have been edited since.
    CutOff,
    /// A file of the project or of the store cannot be read or written. Also a reason that only a newer gateway knows.
    #[serde(other)]
    FileError,
}

impl CannotRevert {
    /// `because` completes the sentence, without its full stop.
    pub fn new(reason: NotKept, because: impl std::fmt::Display) -> Self {
        Self { reason, message: format!("This change cannot be reverted, because {because}.") }
    }
}
