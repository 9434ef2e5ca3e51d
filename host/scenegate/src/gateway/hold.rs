//! Keeps changing runs on one Editor apart, and makes each one Undo step on our add-on.

use scenegate_bridge::{Bridge, Commitment, Editor, RunMark};
use scenegate_gate::{Answer, Code, EditorCall, Failure, Limits, PluginRun};
use tokio::sync::{OwnedRwLockReadGuard, OwnedRwLockWriteGuard};
use tokio::task::JoinHandle;
use tokio::time::timeout;

use super::route::Route;
use crate::audit::Lineage;

/// A request's claim to be its Editor's only source of changes. Dropping it rolls an unfinished run back.
#[derive(Default)]
pub struct Hold {
    turn: Option<OwnedRwLockWriteGuard<()>>,
    undo_step: Option<UndoStep>,
}

struct UndoStep {
    bridge: Bridge,
    lineage: Lineage,
    mark: RunMark,
    keep: EditorCall,
    roll_back: EditorCall,
    /// Set once a change has been sent to it.
    editor: Option<Editor>,
}

impl Route<'_> {
    /// A single change shares the turn with others, for as long as the guard lives.
    pub async fn take_turn(
        &mut self,
        editor: &Editor,
        call: &EditorCall,
    ) -> Result<Option<OwnedRwLockReadGuard<()>>, Failure> {
        let limits = &self.rules.policy.limits;
        match &mut self.hold {
            Some(hold) => hold.take_turn(editor, limits).await.map(|()| None),
            None if call.is_change() => {
                timeout(limits.command_timeout(), editor.turn.clone().read_owned()).await.map(Some).map_err(|_| busy())
            }
            None => Ok(None),
        }
    }
}

fn busy() -> Failure {
    Failure::new(Code::Busy, "Nothing was sent, because another call is still changing this Editor. Try again later.")
}

impl Hold {
    /// `None` for a run whose changes are not sent.
    pub fn for_run(run: &PluginRun, bridge: &Bridge, lineage: &Lineage) -> Option<Self> {
        let (keep, roll_back) = (run.ending(false)?, run.ending(true)?);
        let mark = RunMark::new(run.tool().name());
        let undo_step =
            UndoStep { bridge: bridge.clone(), lineage: lineage.clone(), mark, keep, roll_back, editor: None };
        Some(Self { turn: None, undo_step: Some(undo_step) })
    }

    /// From the first call on, reads included, so that what a tool has read still holds when it acts on it.
    pub async fn take_turn(&mut self, editor: &Editor, limits: &Limits) -> Result<(), Failure> {
        if self.turn.is_none() {
            let turn = timeout(limits.command_timeout(), editor.turn.clone().write_owned()).await;
            self.turn = Some(turn.map_err(|_| busy())?);
        }
        Ok(())
    }

    pub fn set_step(&mut self, step: usize) {
        self.undo_step.iter_mut().for_each(|undo_step| undo_step.mark.step = Some(step));
    }

    pub fn mark_change(&mut self, editor: &Editor) -> Option<RunMark> {
        let undo_step = self.undo_step.as_mut().filter(|_| !editor.is_stock)?;
        undo_step.editor.get_or_insert_with(|| editor.clone());
        Some(undo_step.mark.clone())
    }

    /// The add-on's answer, or `None` if it was sent no change.
    pub async fn end(mut self, roll_back: bool) -> Option<Result<Answer, Failure>> {
        self.send_ending(roll_back)?.await.ok()
    }

    /// A task of its own, which keeps the turn, so that a caller who leaves cannot cut it short.
    fn send_ending(&mut self, should_roll_back: bool) -> Option<JoinHandle<Result<Answer, Failure>>> {
        let UndoStep { bridge, lineage, mark, keep, roll_back, editor } = self.undo_step.take()?;
        let (editor, turn) = (editor?, self.turn.take());
        Some(tokio::runtime::Handle::try_current().ok()?.spawn(async move {
            let call = if should_roll_back { roll_back } else { keep };
            let mut entry = lineage.begin(call.command().tool);
            entry.note_parameters(call.command().parameters);
            entry.note_editor(Some(&editor.session_id), editor.folder.as_deref());
            let mark = RunMark { step: None, ends: true, ..mark };
            let outcome = bridge.send(&editor, &call, Some(&mark), &Commitment::default()).await;
            drop(turn);
            entry.end(&outcome);
            outcome
        }))
    }
}

impl Drop for Hold {
    fn drop(&mut self) {
        self.send_ending(true);
    }
}
