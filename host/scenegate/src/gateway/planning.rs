//! Plan and apply: a call's changes are shown first, and later exactly those are sent.

use std::time::SystemTime;

use scenegate_bridge::new_id;
use scenegate_gate::catalogue::{self, BATCH};
use scenegate_gate::{
    Answer, Change, Code, Consent, Failure, PlannedCall, PlannedChange, Verdict, decide, warnings_of,
};
use serde_json::{Value, json};
use tokio::task::block_in_place;

use super::hold::Hold;
use super::passage::Subject;
use super::plans::{Plan, Plans};
use super::reply::{self, with_warnings};
use super::route::Route;
use crate::audit::Entry;
use crate::fields::{is_true, list, merged, text};

const MAX_DIFFERENCES: usize = 20;
const MAX_WARNINGS: usize = 20;

/// The changes that a request has asked for while planning.
#[derive(Default)]
pub struct Planned {
    changes: Vec<PlannedChange>,
    bytes: usize,
    /// A tool may ignore the error and go on, which would leave half a plan.
    overflow: Option<Failure>,
}

/// A plan that is being applied. It is put back if its caller leaves before an Editor has its changes.
struct Taken<'a> {
    plans: Plans,
    id: &'a str,
    plan: Plan,
    entry: &'a mut Entry,
    has_ended: bool,
}

impl Drop for Taken<'_> {
    fn drop(&mut self) {
        if !self.has_ended && !self.entry.was_delivered() {
            let _ = self.plans.keep(self.id, &self.plan);
        }
    }
}

impl Route<'_> {
    pub fn note_planned(&mut self, call: &PlannedCall) -> Result<(), Failure> {
        let (limits, changes) = (&self.rules.policy.limits, call.changes());
        let planned = &mut self.planned;
        planned.bytes += json!(changes).to_string().len();
        let most = limits.changes_per_run().min(limits.batch_commands());
        if planned.changes.len() + changes.len() > most || planned.bytes > limits.body_bytes() {
            let message = format!("A plan holds at most {most} changes (max_changes_per_run), within max_body_mib.");
            return Err(planned.overflow.insert(Failure::new(Code::LimitExceeded, message)).clone());
        }
        planned.changes.extend(changes);
        Ok(())
    }

    pub async fn make_plan(&mut self, entry: &mut Entry, subject: &Subject<'_>) -> Result<Value, Failure> {
        let (plan, Answer { mut warnings, .. }) = self.draw_up(entry, subject).await?;
        let id = new_id("plan");
        entry.note_plan(&id);
        block_in_place(|| self.plans().keep(&id, &plan))?;
        if self.is_stock() && !plan.changes.is_empty() {
            warnings.push("The stock add-on cannot roll back: if one change fails, the others stay.".into());
        }
        if let Some(change) = plan.changes.iter().find(|change| plan.changes.len() > 1 && !self.can_batch(change)) {
            warnings.push(format!("This plan cannot be applied, because no batch can hold {}.", change.tool));
        }
        if self.source() == "offline" && json!(plan.changes).to_string().contains("\"id:file:") {
            warnings.push("The plan names objects by their ids in saved files. Plan again once Unity is open.".into());
        }
        let plan = json!({"id": id, "changes": plan.changes});
        Ok(with_warnings(json!({"success": true, "executed": false, "plan": plan, "source": self.source()}), warnings))
    }

    pub async fn apply_plan(&mut self, entry: &mut Entry, subject: &Subject<'_>, id: &str) -> Result<Value, Failure> {
        entry.note_plan(id);
        let (decision, _) = self.decide(entry, subject, Consent::Confirmed);
        let verdict = decision.verdict().clone();
        decision.approve()?;
        let plan = block_in_place(|| self.plans().take(id))?;
        let mut taken = Taken { plans: self.plans(), id: id.trim(), plan, entry, has_ended: false };
        let applied = self.apply(taken.entry, subject, &taken.plan, &verdict).await;
        taken.has_ended = true;
        taken.entry.note_verdict(&verdict);
        // These mean that nothing was sent, for a reason that can pass.
        let is_passing = |code| {
            matches!(code, Code::NoEditor | Code::AmbiguousEditor | Code::NeedsLiveEditor | Code::Timeout | Code::Busy)
        };
        if applied.as_ref().is_err_and(|failure| is_passing(failure.code)) {
            block_in_place(|| taken.plans.keep(taken.id, &taken.plan))?;
        }
        let more = json!({"executed": true, "plan": {"id": id, "changes": taken.plan.changes}});
        Ok(merged(reply::done(applied?, self.source()), more))
    }

    fn plans(&self) -> Plans {
        Plans::new(&self.gateway.settings.home, self.rules.policy.limits.plan_timeout())
    }

    async fn draw_up(&mut self, entry: &mut Entry, subject: &Subject<'_>) -> Result<(Plan, Answer), Failure> {
        let (decision, _) = self.decide(entry, subject, Consent::PlanOnly);
        let (tool, parameters) = (decision.call().tool().to_owned(), decision.call().parameters().clone());
        let answer = self.rehearse(entry, subject).await?;
        let Planned { changes, overflow, .. } = std::mem::take(&mut self.planned);
        let plan = Plan {
            tool,
            parameters,
            sha256: entry.plugin_digest(),
            session_id: self.editor().map(|editor| editor.session_id.clone()),
            project: self.folder().map(|folder| folder.to_string_lossy().into_owned()),
            changes,
            made_at: SystemTime::now(),
        };
        overflow.map_or(Ok((plan, answer)), Err)
    }

    async fn apply(
        &mut self,
        entry: &mut Entry,
        subject: &Subject<'_>,
        plan: &Plan,
        verdict: &Verdict,
    ) -> Result<Answer, Failure> {
        if let Some(first) = plan.changes.first() {
            if catalogue::is_cli_tool(&first.tool) && plan.session_id.is_none() {
                self.aim_cli().await?;
            } else {
                self.connect(plan.session_id.is_none()).await?;
            }
            if !self.can_deliver(&first.tool) {
                let message = "Nothing was sent: open the project in Unity, then apply the plan again.";
                return Err(Failure::new(Code::NeedsLiveEditor, message));
            }
            if self.needs_approval() {
                self.await_approval(entry, &plan.tool, &plan.parameters, Some(&plan.changes)).await?;
            }
            if let Some(editor) = self.editor().cloned() {
                self.hold.insert(Hold::default()).take_turn(&editor, &self.rules.policy.limits).await?;
            }
        }
        let (again, rehearsal) = self.draw_up(entry, subject).await?;
        if let differences @ [_, ..] = self.differences(plan, &again).as_slice() {
            let message = "Nothing was sent, because the call no longer does what its plan showed. Plan again.";
            return Err(Failure::new(Code::Refused, message).with_details(json!({"differences": differences})));
        }
        if plan.changes.is_empty() {
            return Ok(rehearsal);
        }
        entry.note_verdict(verdict);
        entry.announce(&self.commitment).await?;
        let alone = plan.changes.first().filter(|change| plan.changes.len() == 1 && !self.can_batch(change));
        let mut outcome = self.send_changes(entry, &plan.changes, alone).await;
        if let Ok(answer) = outcome.as_mut()
            && alone.is_none()
        {
            let own = list(&answer.result, "results").iter().flat_map(|result| list(result, "warnings"));
            answer.warnings.extend(own.filter_map(Value::as_str).take(MAX_WARNINGS).map(str::to_owned));
        }
        match (&mut outcome, subject) {
            (Ok(answer), Subject::Plugin(..)) => answer.result = rehearsal.result,
            (Ok(answer), _) if plan.tool != BATCH && alone.is_none() => {
                answer.result = answer.result.pointer_mut("/results/0/result").map(Value::take).unwrap_or_default();
            }
            (Ok(_), _) => {}
            (Err(failure), _) => failure.changes = Some(applied(&plan.changes, failure)),
        }
        warnings_of(&mut outcome).extend(rehearsal.warnings);
        outcome
    }

    async fn send_changes(
        &mut self,
        entry: &Entry,
        changes: &[PlannedChange],
        alone: Option<&PlannedChange>,
    ) -> Result<Answer, Failure> {
        let commands: Vec<Value> = changes.iter().map(PlannedChange::to_command).collect();
        let (tool, parameters) = match alone {
            Some(only) => (only.tool.as_str(), json!(only.parameters)),
            None => (BATCH, json!({"commands": commands, "atomic": true, "stopOnError": true})),
        };
        let (policy, mut entry) = (&self.rules.policy, entry.lineage().begin(tool));
        let approve = &mut |call| decide(policy, call, Consent::Confirmed).approve();
        let sent = async {
            let call = self.prepare(&mut entry, tool, &parameters, approve).await?.into_editor_call()?;
            self.send(&mut entry, call).await
        };
        let outcome = sent.await;
        entry.end(&outcome);
        outcome
    }

    /// No batch can hold undo, redo or a call to Unity's CLI, and the stock add-on's cannot hold a custom tool.
    fn can_batch(&self, change: &PlannedChange) -> bool {
        match catalogue::find(&change.tool) {
            Some(tool) => !tool.cli && !matches!(tool.name.as_str(), "editor.undo" | "editor.redo"),
            None => !self.is_stock(),
        }
    }

    fn differences(&self, plan: &Plan, now: &Plan) -> Vec<Value> {
        let is_same_editor = match (&plan.session_id, self.editor()) {
            (Some(earlier), Some(editor)) => self.gateway.bridge.is_same_editor(earlier, editor),
            _ => plan.project == now.project,
        };
        let editor = |plan: &Plan| json!({"sessionId": plan.session_id, "project": plan.project});
        let whole = [
            ("tool", json!(plan.tool), json!(now.tool)),
            ("parameters", json!(plan.parameters), json!(now.parameters)),
            ("sha256", json!(plan.sha256), json!(now.sha256)),
            ("editor", editor(plan), editor(if is_same_editor { plan } else { now })),
        ];
        let changes = (0..plan.changes.len().max(now.changes.len())).map(|index| {
            (format!("change {}", index + 1), json!(plan.changes.get(index)), json!(now.changes.get(index)))
        });
        let pairs = whole.into_iter().map(|(what, planned, now)| (what.to_owned(), planned, now)).chain(changes);
        let differing = pairs.filter(|(_, planned, now)| planned != now).take(MAX_DIFFERENCES);
        differing.map(|(what, planned, now)| json!({"what": what, "planned": planned, "now": now})).collect()
    }
}

/// The changes that a failed batch made, or may have made.
fn applied(changes: &[PlannedChange], failure: &Failure) -> Vec<Change> {
    let details = failure.details.as_ref().unwrap_or(&Value::Null);
    let (results, remains) = (list(details, "results"), list(details, "notRestored"));
    // What Undo does not cover may have run in part before it failed.
    let has_run = |index: usize, change: &PlannedChange| match results.get(index) {
        Some(result) => is_true(result, "success") || (!change.undoable && text(result, "code") != "invalid-arguments"),
        None if !results.is_empty() => false,
        None => failure.code == Code::OutcomeUnknown || (failure.code == Code::ToolFailed && changes.len() == 1),
    };
    let is_restored = |index: usize| {
        let label = format!("command {} (", index + 1);
        is_true(details, "rolledBack")
            && !remains.iter().filter_map(Value::as_str).any(|remain| remain.starts_with(&label))
    };
    let describe = |(index, change): (usize, &PlannedChange)| Change {
        tool: change.tool.clone(),
        parameters: change.parameters.clone(),
        rolled_back: change.undoable && is_restored(index),
        step: index + 1,
    };
    changes.iter().enumerate().filter(|(index, change)| has_run(*index, change)).map(describe).collect()
}
