//! Whether a change needs a person's answer, and the wait for it. Only `clear.rs` comes here.

use scenegate_gate::catalogue::{self, BATCH};
use scenegate_gate::{Command, Failure, PlannedChange, Preview, Progress, Question, Ruling, names, stock};
use scenegate_system::new_id;

use crate::approvals::{PersonsAnswer, refusal};
use crate::context::Context;
use crate::destination::Destination;
use crate::preview::preview;
use crate::record::Entry;
use crate::standing::Scope;

/// A change, as a person is asked about it.
pub struct Change<'a> {
    pub command: Command<'a>,
    pub plan: Option<&'a [PlannedChange]>,
    /// The profile's rule that wants an answer.
    pub asks: Option<&'a Ruling>,
    pub runs_code: bool,
}

/// How far the answer about a run or a plan holds for the calls that it makes.
#[derive(Clone, Copy, PartialEq)]
pub enum Answered {
    /// Nobody had to be asked, or a person approved a run that chooses its own changes.
    ForRun,
    /// A standing approval let the run start. That never covers `@code`.
    ByStanding,
    /// A person saw each change.
    ForWholePlan,
}

/// `earlier` is `None` for a change that is not part of another.
pub async fn get_answer(
    context: &Context<'_>,
    entry: &mut Entry,
    change: &Change<'_>,
    destination: &Destination,
    earlier: Option<Answered>,
) -> Result<Answered, Failure> {
    let is_needed = match earlier {
        None => change.asks.is_some() || context.rules.asks_a_person(),
        Some(Answered::ForRun) => change.asks.is_some(),
        Some(Answered::ByStanding) => change.asks.is_some() || change.runs_code,
        Some(Answered::ForWholePlan) => false,
    };
    if !is_needed {
        return Ok(earlier.unwrap_or(Answered::ForRun));
    }
    context.services.in_flight.check_open()?;
    let question = question(context, entry, change, destination);
    let scope = question.can_stand.then(|| Scope {
        tool: question.tool.clone(),
        plugin: question.sha256.filter(|_| question.is_run()),
        token: context.identity.token(),
        place: question.project.clone().or_else(|| question.session_id.clone()),
    });
    let answer = match scope.as_ref().and_then(|scope| context.services.approvals.standing.covering(scope)) {
        Some(standing) => PersonsAnswer::Standing(standing),
        None => {
            context.services.approvals.check_room()?;
            check_stock_has_tools(context, &question, destination)?;
            let question = with_preview(context, question, destination).await;
            wait_for_answer(context, entry, question, scope).await?
        }
    };
    match answer {
        PersonsAnswer::Approved(by) => {
            entry.note_approval(by, None);
            Ok(if change.plan.is_some() { Answered::ForWholePlan } else { Answered::ForRun })
        }
        PersonsAnswer::Standing(standing) => {
            entry.note_approval(standing.approved_by, Some(standing.id));
            Ok(Answered::ByStanding)
        }
        PersonsAnswer::Denied(by) => {
            entry.note_denial(by);
            Err(refusal("a person denied it"))
        }
    }
}

fn question(context: &Context<'_>, entry: &Entry, change: &Change<'_>, destination: &Destination) -> Question {
    let (request, rules) = (context.request, context.rules);
    Question {
        id: new_id("approval"),
        tool: change.command.tool.into(),
        parameters: change.command.parameters.clone(),
        caller: request.caller,
        agent_id: request.agent_id.clone(),
        agent: context.identity.name(),
        why: change.asks.map(|ruling| ruling.why.clone()),
        part_of: entry.run().map(str::to_owned),
        can_stand: change.plan.is_none() && change.command.tool != BATCH && !change.runs_code,
        project: destination.project(),
        session_id: destination.session_id().or(request.session_id.as_deref()).map(str::to_owned),
        sha256: entry.plugin_digest(),
        changes: change.plan.map(<[_]>::to_vec),
        preview: Preview::default(),
        cannot_revert: context.cannot_revert.foreseen(),
        by_elicitation: rules.config.approval_by_elicitation,
        expires_in_ms: rules.policy.limits.approval_timeout().as_millis() as u64,
    }
}

/// A call that nobody is asked about is sent with a warning instead, and the add-on refuses it.
fn check_stock_has_tools(context: &Context<'_>, question: &Question, destination: &Destination) -> Result<(), Failure> {
    if !destination.is_stock() {
        return Ok(());
    }
    let custom_tools = context.services.bridge.custom_tools(destination.session_id());
    let is_custom = |tool: &str| custom_tools.iter().any(|(name, _)| names::fold(name) == names::fold(tool));
    let lacks = |step: &Command<'_>| match catalogue::find(step.tool) {
        Some(tool) => !tool.stock && !tool.cli && !is_custom(step.tool),
        // Its batches run built-in tools alone.
        None => question.tool == BATCH && question.changes.is_none(),
    };
    match question.steps().into_iter().find(lacks) {
        Some(Command { tool, .. }) => Err(Failure::invalid(format!(
            "Nobody was asked and nothing was sent, because the stock add-on cannot run {tool} in this call. Run \
             `scenegate setup unity` to install the scenegate add-on."
        ))),
        None => Ok(()),
    }
}

async fn with_preview(context: &Context<'_>, question: Question, destination: &Destination) -> Question {
    // A dialog passes through the caller's client, so it may show only what the caller could read.
    let policy = if question.by_elicitation { &context.policy } else { &context.rules.policy };
    let mut preview = preview(context, policy, destination, &question.steps()).await;
    let has_many_steps = question.steps().len() > 1 || (question.is_run() && question.changes.is_none());
    if destination.is_stock() && (has_many_steps || question.changes.as_ref().is_some_and(|plan| !plan.is_empty())) {
        preview.warnings.insert(0, stock::NO_ROLLBACK.into());
    }
    Question { preview, ..question }
}

async fn wait_for_answer(
    context: &Context<'_>,
    entry: &mut Entry,
    mut question: Question,
    scope: Option<Scope>,
) -> Result<PersonsAnswer, Failure> {
    let asked = context.services.approvals.ask(question.clone(), scope, entry.listed_id())?;
    if !question.by_elicitation {
        // It was read with the operator's rights.
        question.preview = Preview::default();
    }
    entry.keep();
    let text = format!("Waiting for a person: run `scenegate approve {}`, or use `scenegate console`.", question.id);
    context.tell(Progress { approval: Some(question), ..Progress::saying(text) });
    context.waits_for_person.send_replace(true);
    let answer = asked.answer().await;
    context.waits_for_person.send_replace(false);
    let is_approved = matches!(answer, Ok(PersonsAnswer::Approved(_) | PersonsAnswer::Standing(_)));
    context.tell(Progress::saying(if is_approved { "Approved." } else { "Not approved." }));
    answer
}
