//! Makes a plan: a call's changes are shown, and none is sent.

use std::time::SystemTime;

use scenegate_gate::{Answer, Consent, Failure, PlannedChange, catalogue, decide, stock};
use scenegate_home::Plan;
use scenegate_system::new_id;
use serde_json::json;
use tokio::task::block_in_place;

use crate::choose::Chooser;
use crate::clear::Clearance;
use crate::context::Context;
use crate::destination::{Destination, Source};
use crate::history;
use crate::planned_changes::PlannedChanges;
use crate::plugin_run::run_plugin;
use crate::preview::preview;
use crate::record::Entry;
use crate::reply::{PlanSummary, Success};
use crate::resolve::Subject;
use crate::send::{Next, address};

pub async fn make_plan(
    context: &Context<'_>,
    chooser: &mut Chooser<'_>,
    entry: &mut Entry,
    subject: &Subject<'_>,
) -> Result<Success, Failure> {
    // The tool's result is withheld: nobody has confirmed or approved this run.
    let (plan, Answer { mut warnings, .. }) = draw_up(context, chooser, entry, subject, None).await?;
    let (id, destination) = (new_id("plan"), chooser.destination());
    entry.note_plan(&id);
    block_in_place(|| context.plans().keep(&id, &plan))?;
    if let Some(why) = history::foresee(context, history::touches_of_plan(&plan.changes), &destination, false).await {
        context.cannot_revert.note(why);
    }
    if destination.is_stock() && !plan.changes.is_empty() {
        warnings.push(stock::NO_ROLLBACK.into());
    }
    if let Some(change) = plan.changes.iter().find(|change| plan.changes.len() > 1 && !can_batch(change, &destination))
    {
        warnings.push(format!("This plan cannot be applied, because no batch can hold {}.", change.tool));
    }
    if destination.source == Source::Offline && json!(plan.changes).to_string().contains("\"id:file:") {
        warnings.push("The plan names objects by their ids in saved files. Plan again once Unity is open.".into());
    }
    let steps: Vec<_> = plan.changes.iter().map(PlannedChange::command).collect();
    let mut preview = preview(context, &context.policy, &destination, &steps).await;
    preview.warnings.retain(|warning| !warnings.contains(warning));
    let plan = PlanSummary { id, changes: plan.changes };
    Ok(Success::Planned { plan, preview, source: destination.source, warnings })
}

/// Goes through the call with its reads live and its changes noted. Also gives what a plugin's tool returned.
pub async fn draw_up(
    context: &Context<'_>,
    chooser: &mut Chooser<'_>,
    entry: &mut Entry,
    subject: &Subject<'_>,
    part_of: Option<&Clearance>,
) -> Result<(Plan, Answer), Failure> {
    let policy = &context.policy;
    let decision = subject.decide_in_place(context, chooser, entry, Consent::PlanOnly).await?;
    let (tool, parameters) = (decision.call().tool().to_owned(), decision.call().parameters().clone());
    let (answer, planned) = match subject {
        Subject::Editor(tool) => {
            let mut planned = PlannedChanges::default();
            let allow = &mut |call| decide(policy, call, Consent::PlanOnly).allow();
            if let Next::Plan(call) = address(context, chooser, entry, tool, allow).await? {
                planned.add(&call, &policy.limits)?;
            }
            (Answer::default(), planned)
        }
        Subject::Plugin(loaded, _) => run_plugin(context, chooser, entry, (loaded, decision), part_of).await?,
        Subject::Unservable(why) => return Err(why.clone()),
    };
    let destination = chooser.destination();
    let plan = Plan {
        tool,
        parameters,
        sha256: entry.plugin_digest(),
        session_id: destination.session_id().map(str::to_owned),
        project: destination.project(),
        process_id: destination.editor.as_ref().and_then(|editor| editor.process_id),
        changes: planned.finish()?,
        made_at: SystemTime::now(),
    };
    Ok((plan, answer))
}

/// No batch can hold undo, redo or a call to Unity's CLI, and the stock add-on's cannot hold a custom tool.
pub fn can_batch(change: &PlannedChange, destination: &Destination) -> bool {
    match catalogue::find(&change.tool) {
        Some(tool) => !tool.cli && !matches!(tool.name.as_str(), "editor.undo" | "editor.redo"),
        None => !destination.is_stock(),
    }
}
