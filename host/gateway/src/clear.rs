//! The one exit. Nothing reaches a back end or the sandbox but a [`Cleared`], and only [`clear`] can make one.

use std::sync::Arc;

use scenegate_gate::{Code, Command, EditorCall, Failure, PluginRun};
use tokio::sync::{OnceCell, OwnedRwLockReadGuard, OwnedRwLockWriteGuard};
use tokio::time::timeout;

use crate::ask::{Answered, Change, get_answer};
use crate::context::Context;
use crate::destination::Destination;
use crate::in_flight::Admission;
use crate::record::Entry;

/// Something that the gate has allowed: an Editor call, a plugin's run, or a plan that is to be applied.
pub trait Work {
    fn summary(&self) -> Summary<'_>;
}

pub struct Summary<'a> {
    /// What a person is shown, and the log is told.
    pub shown: Change<'a>,
    /// Whether the gate let it through as a confirmed change.
    pub is_change: bool,
    pub turn: Turn,
}

/// What a piece of work needs of its Editor's turn.
#[derive(Clone, Copy, PartialEq)]
pub enum Turn {
    /// Nothing, unless it is part of something that does.
    None,
    /// A single change shares the turn with others.
    Shared,
    /// Nothing else may land inside its Undo step, or change what it has read before it acts.
    Alone,
    /// The same for a run, whose Editor may not be known before its first call.
    AloneFromFirstCall,
}

pub struct Cleared<W> {
    work: W,
    clearance: Clearance,
    _shared_turn: Option<OwnedRwLockReadGuard<()>>,
}

/// What the calls that a run or a plan makes have from it. It lasts until the last clone is dropped.
#[derive(Clone, Default)]
pub struct Clearance {
    /// Set once this, or what it is part of, has been cleared as a change.
    change: Option<(Arc<Admission>, Answered)>,
    own_turn: Option<Arc<OnceCell<OwnedRwLockWriteGuard<()>>>>,
}

impl<W> Cleared<W> {
    pub fn work(&self) -> &W {
        &self.work
    }

    pub fn clearance(&self) -> &Clearance {
        &self.clearance
    }
}

/// Gets a person's answer, the Editor's turn and the record on disk, as far as the work needs each.
pub async fn clear<W: Work>(
    context: &Context<'_>,
    entry: &mut Entry,
    work: W,
    destination: &Destination,
    part_of: Option<&Clearance>,
) -> Result<Cleared<W>, Failure> {
    let summary = work.summary();
    let mut clearance = part_of.cloned().unwrap_or_default();
    entry.note_destination(destination);
    let mut answered = None;
    if summary.is_change {
        entry.note_change(summary.shown.command);
        let earlier = clearance.change.as_ref().map(|(_, answered)| *answered);
        answered = Some(get_answer(context, entry, &summary.shown, destination, earlier).await?);
    }
    let shared_turn = take_turn(context, summary.turn, destination, &mut clearance).await?;
    if let Some(answered) = answered {
        context.check_token()?;
        if clearance.change.is_none() {
            clearance.change = Some((Arc::new(context.services.in_flight.admit()?), answered));
        }
        entry.announce(&context.deliveries).await?;
    }
    Ok(Cleared { work, clearance, _shared_turn: shared_turn })
}

async fn take_turn(
    context: &Context<'_>,
    need: Turn,
    destination: &Destination,
    clearance: &mut Clearance,
) -> Result<Option<OwnedRwLockReadGuard<()>>, Failure> {
    if matches!(need, Turn::Alone | Turn::AloneFromFirstCall) {
        clearance.own_turn.get_or_insert_default();
    }
    let turn = destination.turn.clone().filter(|_| need != Turn::AloneFromFirstCall);
    let limit = context.rules.policy.limits.command_timeout();
    let taken = match (turn, &clearance.own_turn) {
        (Some(turn), Some(own)) => timeout(limit, own.get_or_init(|| turn.write_owned())).await.map(|_| None),
        (Some(turn), None) if need == Turn::Shared => timeout(limit, turn.read_owned()).await.map(Some),
        _ => Ok(None),
    };
    let busy = "Nothing was sent, because another call is still changing this Editor. Try again later.";
    taken.map_err(|_| Failure::new(Code::Busy, busy))
}

impl Work for EditorCall {
    fn summary(&self) -> Summary<'_> {
        let turn = if self.is_change() { Turn::Shared } else { Turn::None };
        let shown = Change { command: self.command(), plan: None, asks: self.asks(), runs_code: self.runs_code() };
        Summary { shown, is_change: self.is_change(), turn }
    }
}

impl Work for PluginRun {
    fn summary(&self) -> Summary<'_> {
        let command = Command { tool: self.tool().name(), parameters: self.arguments() };
        let turn = if self.may_change() { Turn::AloneFromFirstCall } else { Turn::None };
        Summary {
            shown: Change { command, plan: None, asks: self.asks(), runs_code: false },
            is_change: self.is_change(),
            turn,
        }
    }
}
