//! The one exit. Nothing reaches a back end or the sandbox but a [`Cleared`], and only [`clear`] can make one.

use std::sync::Arc;

use scenegate_gate::{Code, Command, EditorCall, Failure, PlannedChange, PluginRun, Progress, Question};
use scenegate_system::new_id;
use tokio::sync::{OnceCell, OwnedRwLockReadGuard, OwnedRwLockWriteGuard};
use tokio::time::timeout;

use crate::approvals::{PersonsAnswer, refusal};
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
    pub command: Command<'a>,
    pub plan: Option<&'a [PlannedChange]>,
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
    /// Set once this, or what it is part of, has been cleared as a change. No person is then asked again.
    change: Option<Arc<Admission>>,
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
    let starts_a_change = summary.is_change && clearance.change.is_none();
    entry.note_destination(destination);
    if summary.is_change {
        entry.note_change(summary.command);
    }

    if starts_a_change && context.rules.asks_a_person() {
        context.services.in_flight.check_open()?;
        ask_a_person(context, entry, &summary, destination).await?;
    }
    let shared_turn = take_turn(context, summary.turn, destination, &mut clearance).await?;
    if starts_a_change {
        clearance.change = Some(Arc::new(context.services.in_flight.admit()?));
    }
    if summary.is_change {
        entry.announce(&context.deliveries).await?;
    }
    Ok(Cleared { work, clearance, _shared_turn: shared_turn })
}

async fn ask_a_person(
    context: &Context<'_>,
    entry: &mut Entry,
    summary: &Summary<'_>,
    destination: &Destination,
) -> Result<(), Failure> {
    let (request, rules) = (context.request, context.rules);
    let question = Question {
        id: new_id("approval"),
        tool: summary.command.tool.into(),
        parameters: summary.command.parameters.clone(),
        caller: request.caller,
        agent_id: request.agent_id.clone(),
        project: destination.project(),
        session_id: destination.session_id().or(request.session_id.as_deref()).map(str::to_owned),
        sha256: entry.plugin_digest(),
        changes: summary.plan.map(<[_]>::to_vec),
        by_elicitation: rules.config.approval_by_elicitation,
        expires_in_ms: rules.policy.limits.approval_timeout().as_millis() as u64,
    };
    let asked = context.services.approvals.ask(question.clone())?;
    entry.keep();
    let text = format!("Waiting for a person: run `scenegate approve {}`, or use `scenegate console`.", question.id);
    context.tell(Progress { approval: Some(question), ..Progress::saying(text) });
    match asked.answer().await? {
        PersonsAnswer::Approved(by) => {
            entry.note_approval(by);
            context.tell(Progress::saying("Approved."));
            Ok(())
        }
        PersonsAnswer::Denied(by) => {
            entry.note_denial(by);
            Err(refusal("a person denied it"))
        }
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
        Summary { command: self.command(), plan: None, is_change: self.is_change(), turn }
    }
}

impl Work for PluginRun {
    fn summary(&self) -> Summary<'_> {
        let command = Command { tool: self.tool().name(), parameters: self.arguments() };
        let turn = if self.may_change() { Turn::AloneFromFirstCall } else { Turn::None };
        Summary { command, plan: None, is_change: self.is_change(), turn }
    }
}
