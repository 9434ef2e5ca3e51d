//! Applies a plan: the call is planned once more, and only if nothing differs are its changes sent, as one batch.

use std::borrow::Cow;

use scenegate_bridge::Bridge;
use scenegate_gate::catalogue::{self, BATCH};
use scenegate_gate::{
    Answer, BatchReport, Change, Code, Command, Consent, Failure, PlannedChange, Risk, Ruling, decide, warnings_of,
};
use scenegate_home::Plan;
use serde_json::{Value, json};
use tokio::task::block_in_place;

use crate::ask;
use crate::choose::Chooser;
use crate::clear::{Cleared, Summary, Turn, Work, clear};
use crate::context::Context;
use crate::destination::Destination;
use crate::planning::{can_batch, draw_up};
use crate::plugin_run::settle_before_asking;
use crate::record::Entry;
use crate::reply::{PlanSummary, Success};
use crate::resolve::{EditorTool, Subject};
use crate::send::{Next, address, send};

const MAX_DIFFERENCES: usize = 20;
const MAX_WARNINGS: usize = 20;

/// A plan whose call the gate has allowed.
struct PlanToApply {
    plan: Plan,
    /// By the gate's word, not by the plan's length: a tool that is not allowlisted is a change even if it makes none.
    is_change: bool,
    /// The first rule that asks about the call or about any of its changes.
    asks: Option<Ruling>,
}

/// A plan whose changes are on their way. It is put back unless they may have run.
struct Spent<'a> {
    context: &'a Context<'a>,
    id: &'a str,
    plan: &'a Plan,
    deliveries_before: usize,
    /// Known once the call has ended.
    has_run: Option<bool>,
}

pub async fn apply_plan(
    context: &Context<'_>,
    chooser: &mut Chooser<'_>,
    entry: &mut Entry,
    subject: &Subject<'_>,
    id: &str,
) -> Result<Success, Failure> {
    entry.note_plan(id);
    let (decision, _) = subject.decide(context, chooser, Consent::Confirmed);
    entry.note_decision(&decision);
    let is_change = decision.verdict().risk == Risk::ProjectChanging;
    let asks = decision.verdict().asks().cloned();
    decision.allow()?;
    let plan = block_in_place(|| context.plans().find(id))?;
    choose_editor(chooser, subject, &plan, asks.is_some() || context.rules.asks_a_person()).await?;
    let asks = judge_changes(context, chooser, subject, &plan).await?.or(asks);

    let spend = || block_in_place(|| context.plans().spend(id));
    let cleared = clear(context, entry, PlanToApply { plan, is_change, asks }, &chooser.destination(), None).await;
    if entry.was_denied() {
        let _ = spend();
    }
    let cleared = cleared?;
    let plan = &cleared.work().plan;
    let (again, rehearsal) = draw_up(context, chooser, entry, subject, Some(cleared.clearance())).await?;
    let differences = differences(plan, &again, &chooser.destination(), &context.services.bridge);
    spend()?;
    if !differences.is_empty() {
        let message = "Nothing was sent, because the call no longer does what its plan showed. Plan again.";
        return Err(Failure::new(Code::Refused, message).with_details(json!({"differences": differences})));
    }

    let mut answer = rehearsal;
    if !plan.changes.is_empty() {
        let mut spent = Spent { context, id, plan, deliveries_before: context.deliveries.count(), has_run: None };
        let mut outcome = send_changes(context, chooser, entry, subject, &cleared).await;
        spent.has_run = Some(outcome.as_ref().err().is_none_or(|failure| may_have_run(failure.code)));
        warnings_of(&mut outcome).append(&mut answer.warnings);
        let sent = outcome?;
        let is_plugin = matches!(subject, Subject::Plugin(..));
        answer = Answer { result: if is_plugin { answer.result } else { sent.result }, warnings: sent.warnings };
    }
    let plan = PlanSummary { id: id.into(), changes: plan.changes.clone() };
    Ok(Success::Applied { answer, plan, source: chooser.destination().source })
}

async fn choose_editor(
    chooser: &mut Chooser<'_>,
    subject: &Subject<'_>,
    plan: &Plan,
    will_ask: bool,
) -> Result<(), Failure> {
    match (plan.changes.first().map(|first| catalogue::is_cli_tool(&first.tool)), subject) {
        (None, Subject::Plugin(_, tool)) if will_ask && (plan.session_id.is_some() || plan.project.is_some()) => {
            settle_before_asking(chooser, tool).await
        }
        (None, _) => Ok(()),
        (Some(true), _) if plan.session_id.is_none() => chooser.aim_cli().await,
        (Some(is_for_cli), _) => {
            let backend = chooser
                .editor(plan.session_id.is_none() || plan.process_id.is_some() || plan.project.is_some())
                .await?;
            let closed = "Nothing was sent: open the project in Unity, then apply the plan again.";
            let only_writes_text = plan.changes.iter().all(|change| change.tool == catalogue::WRITE_TEXT);
            let can_change = is_for_cli || only_writes_text || backend.destination().editor.is_some();
            if can_change { Ok(()) } else { Err(Failure::new(Code::NeedsLiveEditor, closed)) }
        }
    }
}

/// Puts the plan's changes to the caller's profiles and to the add-on's limits as they will be sent, so that a person
/// is asked once for them all, and not in vain.
async fn judge_changes(
    context: &Context<'_>,
    chooser: &mut Chooser<'_>,
    subject: &Subject<'_>,
    plan: &Plan,
) -> Result<Option<Ruling>, Failure> {
    if plan.changes.is_empty() || !(context.policy.has_profiles() || context.rules.asks_a_person()) {
        return Ok(None);
    }
    let call = as_one_call(&plan.changes, subject, &chooser.destination());
    let allow = &mut |call| decide(&context.policy, call, Consent::Confirmed).allow();
    Ok(match address(context, chooser, &mut Entry::unrecorded(call.name), &call, allow).await? {
        Next::Send(addressed) => {
            let editor = chooser.destination().editor.filter(|_| !catalogue::is_cli_tool(call.name));
            editor.map(|editor| editor.check(&addressed.call)).transpose()?;
            addressed.call.asks().cloned()
        }
        Next::Plan(_) => None,
    })
}

/// An atomic batch, or the one change that no batch can hold.
fn as_one_call<'a>(changes: &'a [PlannedChange], subject: &Subject<'a>, destination: &Destination) -> EditorTool<'a> {
    let (name, parameters) = match changes {
        [only] if !can_batch(only, destination) => (only.tool.as_str(), json!(only.parameters)),
        _ => {
            let commands: Vec<Value> = changes.iter().map(PlannedChange::to_command).collect();
            (BATCH, json!({"commands": commands, "atomic": true, "stopOnError": true}))
        }
    };
    EditorTool { name, parameters: Cow::Owned(parameters), script: subject.script() }
}

/// The result is in the shape that the planned call's own would have.
async fn send_changes(
    context: &Context<'_>,
    chooser: &mut Chooser<'_>,
    entry: &Entry,
    subject: &Subject<'_>,
    cleared: &Cleared<PlanToApply>,
) -> Result<Answer, Failure> {
    let Plan { tool: planned_tool, changes, .. } = &cleared.work().plan;
    let call = as_one_call(changes, subject, &chooser.destination());
    let mut entry = entry.as_parent().begin(call.name);
    let mut outcome = send(context, chooser, &mut entry, (&call, Consent::Confirmed), Some(cleared.clearance())).await;
    entry.end(&outcome);
    match &mut outcome {
        Ok(answer) if call.name == BATCH => {
            let results = BatchReport::of(Some(&answer.result)).results;
            answer.warnings.extend(results.into_iter().flat_map(|command| command.warnings).take(MAX_WARNINGS));
            if planned_tool != BATCH {
                answer.result = answer.result.pointer_mut("/results/0/result").map(Value::take).unwrap_or_default();
            }
        }
        Ok(_) => {}
        Err(failure) => failure.changes = Some(made_before(failure, changes)),
    }
    outcome
}

fn differences(plan: &Plan, now: &Plan, destination: &Destination, bridge: &Bridge) -> Vec<Value> {
    let is_same_process = plan.process_id.is_some()
        && plan.project.is_some()
        && (plan.process_id, &plan.project) == (now.process_id, &now.project);
    let is_same_editor = match (&plan.session_id, &destination.editor) {
        (Some(earlier), Some(editor)) => is_same_process || bridge.is_same_editor(earlier, editor),
        _ => plan.project == now.project,
    };
    let editor = |plan: &Plan| json!({"sessionId": plan.session_id, "project": plan.project});
    let whole = [
        ("tool", json!(plan.tool), json!(now.tool)),
        ("parameters", json!(plan.parameters), json!(now.parameters)),
        ("sha256", json!(plan.sha256), json!(now.sha256)),
        ("editor", editor(plan), editor(if is_same_editor { plan } else { now })),
    ];
    let changes = (0..plan.changes.len().max(now.changes.len()))
        .map(|index| (format!("change {}", index + 1), json!(plan.changes.get(index)), json!(now.changes.get(index))));
    let pairs = whole.into_iter().map(|(what, planned, now)| (what.to_owned(), planned, now)).chain(changes);
    let differing = pairs.filter(|(_, planned, now)| planned != now).take(MAX_DIFFERENCES);
    differing.map(|(what, planned, now)| json!({"what": what, "planned": planned, "now": now})).collect()
}

/// The changes that a failed batch made, or may have made.
fn made_before(failure: &Failure, changes: &[PlannedChange]) -> Vec<Change> {
    let report = BatchReport::of(failure.details.as_ref());
    // What Undo does not cover may have run in part before it failed.
    let has_run = |number: usize, change: &PlannedChange| match report.results.get(number - 1) {
        Some(result) => result.success || (!change.undoable && result.code() != Some(Code::InvalidArguments)),
        None if !report.results.is_empty() => false,
        None => failure.code == Code::OutcomeUnknown || (failure.code == Code::ToolFailed && changes.len() == 1),
    };
    let describe = |(number, change): (usize, &PlannedChange)| Change {
        tool: change.tool.clone(),
        parameters: change.parameters.clone(),
        rolled_back: change.undoable && report.has_rolled_back(number),
        step: number,
    };
    (1..).zip(changes).filter(|(number, change)| has_run(*number, change)).map(describe).collect()
}

/// False for the codes that promise that nothing ran, for a reason that can pass.
fn may_have_run(code: Code) -> bool {
    matches!(code, Code::InvalidArguments | Code::OutcomeUnknown | Code::ToolFailed | Code::LimitExceeded)
}

impl Work for PlanToApply {
    fn summary(&self) -> Summary<'_> {
        let Plan { tool, parameters, changes, .. } = &self.plan;
        let turn = if changes.is_empty() { Turn::None } else { Turn::Alone };
        let shown = ask::Change {
            command: Command { tool, parameters },
            plan: Some(changes),
            asks: self.asks.as_ref(),
            runs_code: false,
        };
        Summary { shown, is_change: self.is_change, turn }
    }
}

impl Drop for Spent<'_> {
    fn drop(&mut self) {
        if !self.has_run.unwrap_or_else(|| self.context.deliveries.count() > self.deliveries_before) {
            let _ = self.context.plans().keep(self.id, self.plan);
        }
    }
}
