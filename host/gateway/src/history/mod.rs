//! The gateway's side of the history: keeping files around a change, and listing and reverting for an operator.

mod baselines;
mod diff;
mod keep;
mod objects;
mod revert;

use std::sync::Arc;

use scenegate_gate::{Approver, Failure};
use scenegate_home::history::{Change, Changes, Filter, Revert, RevertRequest};
use scenegate_project::diff::FileDiff;

use crate::Gateway;
pub use baselines::start;
pub use diff::diff_of;
pub use keep::{Followed, check_required, foresee, touches_of_plan};
pub use objects::ObjectCommands;

impl Gateway {
    /// Blocks while it reads the history.
    pub fn changes(&self, filter: &Filter) -> Result<Changes, Failure> {
        self.services.history.list(filter, &self.rules().config)
    }

    /// Records the changes that were cut off, so that another process can list them. Blocks.
    pub fn settle_history(&self) -> Result<(), Failure> {
        let settled = self.services.history.settle(&self.rules().config);
        settled.map(drop).map_err(|error| Failure::invalid(format!("The history cannot be used: {error}.")))
    }

    /// Blocks while it reads the files' versions.
    pub fn diff_of(&self, change: &Change) -> Vec<FileDiff> {
        diff_of(change, &self.services.history, &self.services.offline, &self.rules())
    }

    /// Touches nothing. Fails only for a request that is wrong: what stands in the way is in `obstacles`.
    pub async fn preview_revert(self: &Arc<Self>, request: RevertRequest) -> Result<Revert, Failure> {
        revert::run(self.services.clone(), request, None).await
    }

    /// For an operator alone. It has been done if the answer has an `id`. Dropping the future does not stop it.
    pub async fn revert(self: &Arc<Self>, request: RevertRequest, by: Approver) -> Result<Revert, Failure> {
        revert::run(self.services.clone(), request, Some(by)).await
    }
}
