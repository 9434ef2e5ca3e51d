//! Makes one Undo step of a run's changes on our add-on, and rolls them back if the run fails or its caller leaves.

use std::collections::HashSet;

use scenegate_bridge::{Bridge, Deliveries, Editor, RunMark};
use scenegate_gate::{Answer, EditorCall, Failure, PluginRun, warnings_of};
use serde::Deserialize;
use tokio::task::JoinHandle;

use crate::clear::{Clearance, Cleared};
use crate::destination::Destination;
use crate::record::Parent;

pub struct UndoStep {
    mark: RunMark,
    /// Set once a change has been sent to it.
    editor: Option<Editor>,
    ending: Option<Ending>,
}

/// The last part of a run that has been cleared, and so under the run's clearance.
struct Ending {
    bridge: Bridge,
    parent: Parent,
    keep: EditorCall,
    roll_back: EditorCall,
    clearance: Clearance,
}

/// The add-on's result for the ending.
#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Ended {
    /// The numbers of the run's calls.
    rolled_back: HashSet<usize>,
}

impl UndoStep {
    /// `None` for a run whose changes are not sent.
    pub fn of(run: &Cleared<PluginRun>, bridge: &Bridge, parent: &Parent) -> Option<Self> {
        let (keep, roll_back) = (run.work().ending(false)?, run.work().ending(true)?);
        let ending = Ending {
            bridge: bridge.clone(),
            parent: parent.clone(),
            keep,
            roll_back,
            clearance: run.clearance().clone(),
        };
        Some(Self { mark: RunMark::new(run.work().tool().name()), editor: None, ending: Some(ending) })
    }

    /// For the change that is the run's call of this number.
    pub fn mark(&mut self, editor: &Editor, number: usize) -> RunMark {
        self.editor.get_or_insert_with(|| editor.clone());
        RunMark { step: Some(number), ..self.mark.clone() }
    }

    /// Closes or reverts the step, and corrects the run's outcome by what the add-on says to that.
    pub async fn end(mut self, outcome: &mut Result<Answer, Failure>) {
        let Some(task) = self.send_ending(outcome.is_err()) else { return };
        let Ok(mut ending) = task.await else { return };
        warnings_of(outcome).append(warnings_of(&mut ending));
        match (outcome, ending) {
            (Ok(_), Ok(_)) => {}
            (Err(failure), Ok(answer)) => {
                let ended = Ended::deserialize(answer.result).unwrap_or_default();
                for change in failure.changes.iter_mut().flatten() {
                    change.rolled_back |= ended.rolled_back.contains(&change.step);
                }
            }
            (Ok(answer), Err(why)) => answer.warnings.push(format!("The run may be more than one Undo step. {why}")),
            (Err(failure), Err(why)) => failure.warnings.push(format!("The run may not have been rolled back. {why}")),
        }
    }

    /// A task of its own, which keeps the Editor's turn, so that a caller who leaves cannot cut it short.
    fn send_ending(&mut self, should_roll_back: bool) -> Option<JoinHandle<Result<Answer, Failure>>> {
        let (editor, Ending { bridge, parent, keep, roll_back, clearance }) =
            (self.editor.take()?, self.ending.take()?);
        let mark = RunMark { ends: true, ..self.mark.clone() };
        Some(tokio::runtime::Handle::try_current().ok()?.spawn(async move {
            let call = if should_roll_back { roll_back } else { keep };
            let mut entry = parent.begin(call.command().tool);
            entry.note_change(call.command());
            entry.note_destination(&Destination::of_editor(editor.clone()));
            entry.keep();
            let outcome = bridge.send(&editor, &call, Some(&mark), &Deliveries::default()).await;
            entry.end(&outcome);
            drop(clearance);
            outcome
        }))
    }
}

impl Drop for UndoStep {
    fn drop(&mut self) {
        self.send_ending(true);
    }
}
