//! Whatever can answer an Editor call, behind one interface.

mod addon;
mod replay;
mod saved_project;
mod text_files;
mod unity_cli;

use futures_util::future::BoxFuture;
use scenegate_bridge::RunMark;
use scenegate_gate::{Answer, EditorCall, Failure};

use crate::clear::Cleared;
use crate::context::Context;
use crate::destination::Destination;
pub use addon::Addon;
pub use replay::Replay;
pub use saved_project::SavedProject;
pub use text_files::TextFiles;
pub use unity_cli::UnityCli;

pub trait Backend: Send + Sync {
    fn destination(&self) -> &Destination;

    /// Fails for a call that this could never take, before a person is asked about it or the log is told.
    fn check(&self, _call: &EditorCall) -> Result<(), Failure> {
        Ok(())
    }

    /// Dropping the future withdraws a call that has not been taken yet.
    fn deliver<'a>(&'a self, context: &'a Context<'_>, call: Cleared<EditorCall>, step: Option<Step>) -> Delivery<'a>;
}

pub type Delivery<'a> = BoxFuture<'a, Result<Answer, Failure>>;

/// A call's place in a plugin's run.
pub struct Step {
    /// From 1.
    pub number: usize,
    /// For a change that belongs to the run's Undo step.
    pub mark: Option<RunMark>,
}
