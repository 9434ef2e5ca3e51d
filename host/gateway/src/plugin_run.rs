//! A plugin's run, and the gateway's side of its calls and requests.

use futures_util::future::BoxFuture;
use scenegate_gate::catalogue::BATCH;
use scenegate_gate::{
    Allowed, Answer, Call, Decision, Failure, HttpRequest, HttpResponse, PlannedCall, PluginRun, PluginTool,
    warnings_of,
};
use scenegate_sandbox::{Allowance, EditorPort, Loaded};
use serde_json::{Value, json};
use tokio::sync::watch;

use crate::backends::Step;
use crate::choose::Chooser;
use crate::clear::{Clearance, clear};
use crate::context::Context;
use crate::planned_changes::PlannedChanges;
use crate::provisions::provide;
use crate::record::{Entry, Parent};
use crate::recording::Recording;
use crate::resolve::EditorTool;
use crate::send::{Addressed, Next, address};
use crate::undo_step::UndoStep;
use crate::{composition, network};

struct Port<'r, 'a> {
    context: &'r Context<'r>,
    chooser: &'r mut Chooser<'a>,
    run: &'r PluginRun,
    /// Only the caller's own run is recorded. A tool that it calls is one call there.
    recording: Option<&'r Recording>,
    parent: Parent,
    clearance: &'r Clearance,
    undo_step: Option<UndoStep>,
    planned: PlannedChanges,
    calls: usize,
    /// The request's deliveries when the latest call was handed to its back end. `None` until it is.
    deliveries_before: Option<usize>,
}

/// Also gives the changes that the run has planned, if it was allowed no more than that.
pub async fn run_plugin(
    context: &Context<'_>,
    chooser: &mut Chooser<'_>,
    entry: &mut Entry,
    (loaded, decision): (&Loaded, Decision),
    part_of: Option<&Clearance>,
) -> Result<(Answer, PlannedChanges), Failure> {
    let Allowed::Plugin(run) = decision.allow()? else {
        return Err(Failure::invalid("The name is a plugin's, but no plugin serves it."));
    };
    if run.is_change() && (run.asks().is_some() || context.rules.asks_a_person()) {
        settle_before_asking(chooser, run.tool()).await?;
    }
    let allowance = &mut Allowance::new(&context.policy.limits);
    run_within(context, chooser, entry, (loaded, run), part_of, allowance).await
}

async fn run_within(
    context: &Context<'_>,
    chooser: &mut Chooser<'_>,
    entry: &mut Entry,
    (loaded, run): (&Loaded, PluginRun),
    part_of: Option<&Clearance>,
    allowance: &mut Allowance,
) -> Result<(Answer, PlannedChanges), Failure> {
    let Context { services, policy, progress, .. } = context;
    // Nobody is asked about a run that cannot start.
    let given =
        context.staged.map_or_else(|| policy.grants.settings_of(&loaded.plugin.name), |staged| staged.settings());
    let settings = loaded.plugin.settings(given.clone())?;
    let cleared = clear(context, entry, run, &chooser.destination(), part_of).await?;
    let (run, parent) = (cleared.work(), entry.as_parent());
    let (provisions, state, warnings) = provide(context, chooser, run.tool(), settings).await?;

    let mut port = Port {
        context,
        chooser,
        run,
        recording: context.recording.as_ref().filter(|_| allowance.is_outermost()),
        undo_step: UndoStep::of(&cleared, &services.bridge, &parent),
        parent,
        clearance: cleared.clearance(),
        planned: PlannedChanges::default(),
        calls: 0,
        deliveries_before: None,
    };
    let mut outcome =
        services.sandbox.run((loaded, run), policy, provisions, allowance, &mut port, progress.clone()).await;
    if let Some(recording) = port.recording {
        recording.note_provisions(given, state.as_ref().map(|state| state.draft.seen()).unwrap_or_default());
    }
    let said = warnings_of(&mut outcome);
    said.retain(|warning| !warnings.contains(warning));
    said.extend(warnings);
    if let Some(undo_step) = port.undo_step {
        undo_step.end(&mut outcome).await;
    }
    let mut answer = outcome?;
    answer.warnings.extend(state.and_then(|state| state.keep().err()));
    Ok((answer, port.planned))
}

/// A person approves a run in one Editor and project, not in whichever is connected afterwards.
pub async fn settle_before_asking(chooser: &mut Chooser<'_>, tool: &PluginTool) -> Result<(), Failure> {
    match tool.declared.reads_project_files {
        true => chooser.editor(true).await.map(drop),
        false => chooser.settle_for(&tool.declared.editor_tools).await,
    }
}

impl EditorPort for Port<'_, '_> {
    async fn call(
        &mut self,
        tool: &str,
        parameters: &Value,
        allow: &mut (impl FnMut(Call) -> Result<Allowed, Failure> + Send),
    ) -> Result<Answer, Failure> {
        self.calls += 1;
        self.deliveries_before = None;
        let (mut outcome, planned_batch) = self.pass(tool, parameters, allow).await;
        if let Some(batch) = planned_batch {
            outcome = Ok(self.plan_batch(&batch, allow).await?);
        }
        if let Some(recording) = self.recording {
            recording.add(tool, parameters, &outcome);
        }
        outcome
    }

    async fn call_plugin(
        &mut self,
        tool: &str,
        parameters: &Value,
        allowance: &mut Allowance,
    ) -> Result<Answer, Failure> {
        self.calls += 1;
        self.deliveries_before = None;
        let mut entry = self.parent.begin(tool);
        let outcome = self.run_other(&mut entry, (tool, parameters), allowance).await;
        entry.end(&outcome);
        self.recording.inspect(|recording| recording.add(tool, parameters, &outcome));
        outcome
    }

    async fn request(&mut self, request: &HttpRequest, allowance: &mut Allowance) -> Result<HttpResponse, Failure> {
        // Boxed, so that a run without requests does not carry it.
        let outcome = Box::pin(network::request(self.context, &self.parent, self.run.tool(), request, allowance)).await;
        self.recording.inspect(|recording| recording.add_exchange(request, &outcome));
        outcome
    }

    fn pauses(&self) -> watch::Receiver<bool> {
        self.context.waits_for_person.subscribe()
    }

    fn was_delivered(&self) -> bool {
        self.deliveries_before.is_some_and(|before| self.context.deliveries.count() > before)
    }
}

impl Port<'_, '_> {
    /// Boxed, because the other tool may call a third.
    fn run_other<'c>(
        &'c mut self,
        entry: &'c mut Entry,
        (tool, parameters): (&'c str, &'c Value),
        allowance: &'c mut Allowance,
    ) -> BoxFuture<'c, Result<Answer, Failure>> {
        Box::pin(async move {
            if self.context.staged.is_some() {
                return composition::replay(self.chooser, self.calls).await;
            }
            let (loaded, run) =
                composition::allow(self.context, self.chooser, entry, self.run, (tool, parameters)).await?;
            let ran =
                run_within(self.context, self.chooser, entry, (&loaded, run), Some(self.clearance), allowance).await;
            entry.note_destination(&self.chooser.destination());
            Ok(ran?.0)
        })
    }

    /// A planned batch is given back, since its reads are still to be made.
    async fn pass(
        &mut self,
        tool: &str,
        parameters: &Value,
        allow: &mut (impl FnMut(Call) -> Result<Allowed, Failure> + Send),
    ) -> (Result<Answer, Failure>, Option<PlannedCall>) {
        let mut entry = self.parent.begin(tool);
        let planned = |result| Answer { result, warnings: Vec::new() };
        let (outcome, batch) =
            match address(self.context, self.chooser, &mut entry, &EditorTool::new(tool, parameters), allow).await {
                Ok(Next::Plan(call)) if call.command().tool == BATCH => (Ok(planned(Value::Null)), Some(call)),
                Ok(Next::Plan(call)) => (self.planned.add(&call, &self.context.rules.policy.limits).map(planned), None),
                Ok(Next::Send(addressed)) => (self.send(&mut entry, addressed).await, None),
                Err(failure) => (Err(failure), None),
            };
        entry.end(&outcome);
        (outcome, batch)
    }

    async fn send(&mut self, entry: &mut Entry, addressed: Addressed) -> Result<Answer, Failure> {
        let ready = addressed.clear(self.context, self.chooser, entry, Some(self.clearance)).await?;
        let number = self.calls;
        let mark = self.undo_step.as_mut().zip(ready.changed_editor()).map(|(step, editor)| step.mark(editor, number));
        self.deliveries_before = Some(self.context.deliveries.count());
        ready.deliver(self.context, Some(Step { number, mark })).await
    }

    async fn plan_batch(
        &mut self,
        batch: &PlannedCall,
        allow: &mut (impl FnMut(Call) -> Result<Allowed, Failure> + Send),
    ) -> Result<Answer, Failure> {
        let (mut results, mut warnings) = (Vec::new(), Vec::new());
        for command in batch.command().flatten().into_iter().filter(|command| command.tool != BATCH) {
            let answer = self.pass(command.tool, &json!(command.parameters), allow).await.0?;
            results.push(json!({"tool": command.tool, "success": true, "result": answer.result}));
            warnings.extend(answer.warnings);
        }
        let result = json!({"planned": true, "success": true, "total": results.len(), "results": results});
        Ok(Answer { result, warnings })
    }
}
