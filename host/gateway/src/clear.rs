//! The one exit. Nothing reaches a back end or the sandbox but a [`Cleared`], and only [`clear`] can make one.

use std::sync::Arc;

use scenegate_gate::{Code, Command, EditorCall, Failure, PluginRun, Touches};
use scenegate_home::config::HistoryMode;
use tokio::sync::{OnceCell, OwnedRwLockReadGuard, OwnedRwLockWriteGuard};
use tokio::time::timeout;

use crate::ask::{Answered, Change, get_answer};
use crate::context::Context;
use crate::destination::Destination;
use crate::history::{self, Followed};
use crate::in_flight::Admission;
use crate::record::Entry;

/// Something that the gate has allowed: an Editor call, a plugin's run, or a plan that is to be applied.
pub trait Work {
    fn summary(&self) -> Summary<'_>;

    /// Only an Editor call touches files itself. A run or a plan does so through the calls that it makes.
    fn as_editor_call(&self) -> Option<&EditorCall> {
        None
    }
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
    followed: Option<Followed>,
    shared_turn: Option<OwnedRwLockReadGuard<()>>,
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

    /// The change's place in the history, and what must last until that has been filled in.
    pub fn take_followed(&mut self) -> Option<(Followed, impl Sized + use<W>)> {
        Some((self.followed.take()?, (self.clearance.clone(), self.shared_turn.take())))
    }
}

/// Gets a person's answer, the Editor's turn, the old files and the record on disk, as far as the work needs each.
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
        if earlier != Some(Answered::ForWholePlan) && entry.facts().is_some() {
            foresee(context, work.as_editor_call(), &summary.shown, destination, earlier).await?;
        }
        answered = Some(get_answer(context, entry, &summary.shown, destination, earlier).await?);
    }
    let shared_turn = take_turn(context, summary.turn, destination, &mut clearance).await?;
    let mut followed = None;
    if let Some(answered) = answered {
        if let Some((call, facts)) = work.as_editor_call().zip(entry.facts()) {
            followed = Followed::begin(context, facts, call, destination).await;
            check_kept(context, followed.as_ref(), entry.was_approved() || answered == Answered::ForWholePlan)?;
        }
        context.check_token()?;
        if clearance.change.is_none() {
            clearance.change = Some((Arc::new(context.services.in_flight.admit()?), answered));
        }
        entry.announce(&context.deliveries).await?;
    }
    Ok(Cleared { work, clearance, followed, shared_turn })
}

/// Finds out whether the change could be reverted, if a person may be asked about it or the config insists.
async fn foresee(
    context: &Context<'_>,
    call: Option<&EditorCall>,
    shown: &Change<'_>,
    destination: &Destination,
    earlier: Option<Answered>,
) -> Result<(), Failure> {
    let may_ask = shown.asks.is_some()
        || earlier.map_or(context.rules.asks_a_person(), |earlier| earlier == Answered::ByStanding && shown.runs_code);
    if !may_ask && context.rules.config.history != HistoryMode::Required {
        return Ok(());
    }
    let touches = shown.plan.map_or_else(|| Touches::of(call.map(EditorCall::command)), history::touches_of_plan);
    let why = history::foresee(context, touches, destination, true).await;
    history::check_required(context, why.as_ref())?;
    context.cannot_revert.foresee(why);
    Ok(())
}

/// A person who approved a change without that warning has counted on being able to revert it.
fn check_kept(context: &Context<'_>, followed: Option<&Followed>, was_approved: bool) -> Result<(), Failure> {
    let why = followed.and_then(Followed::cannot_revert);
    history::check_required(context, why)?;
    match why.filter(|_| was_approved && context.cannot_revert.foreseen().is_none()) {
        Some(why) => {
            let message =
                format!("Nothing was sent: the person who approved it was not told this. {} Call again.", why.message);
            Err(Failure::new(Code::Refused, message))
        }
        None => Ok(()),
    }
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

    fn as_editor_call(&self) -> Option<&EditorCall> {
        Some(self)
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
