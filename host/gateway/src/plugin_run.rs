//! A plugin's run, and the gateway's side of its Editor calls.

use scenegate_gate::catalogue::BATCH;
use scenegate_gate::{Allowed, Answer, Call, Code, Decision, Failure, PlannedCall, PluginTool, warnings_of};
use scenegate_sandbox::{EditorPort, Loaded, Mount};
use serde_json::{Value, json};
use tokio::sync::watch;

use crate::backends::Step;
use crate::choose::Chooser;
use crate::clear::{Clearance, clear};
use crate::context::Context;
use crate::planned_changes::PlannedChanges;
use crate::record::{Entry, Parent};
use crate::resolve::EditorTool;
use crate::send::{Addressed, Next, address};
use crate::undo_step::UndoStep;

struct Port<'r, 'a> {
    context: &'r Context<'r>,
    chooser: &'r mut Chooser<'a>,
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
    let cleared = clear(context, entry, run, &chooser.destination(), part_of).await?;
    let (run, parent) = (cleared.work(), entry.as_parent());
    let reads_files = run.tool().declared.reads_project_files;
    let (mounts, warnings) = if reads_files { mounts(context, chooser).await? } else { Default::default() };

    let Context { services, policy, progress, .. } = context;
    let mut port = Port {
        context,
        chooser,
        undo_step: UndoStep::of(&cleared, &services.bridge, &parent),
        parent,
        clearance: cleared.clearance(),
        planned: PlannedChanges::default(),
        calls: 0,
        deliveries_before: None,
    };
    let mut outcome = services.sandbox.run(loaded, run, policy, mounts, &mut port, progress.clone()).await;
    let said = warnings_of(&mut outcome);
    said.retain(|warning| !warnings.contains(warning));
    said.extend(warnings);
    if let Some(undo_step) = port.undo_step {
        undo_step.end(&mut outcome).await;
    }
    Ok((outcome?, port.planned))
}

/// A person approves a run in one Editor and project, not in whichever is connected afterwards.
pub async fn settle_before_asking(chooser: &mut Chooser<'_>, tool: &PluginTool) -> Result<(), Failure> {
    match tool.declared.reads_project_files {
        true => chooser.editor(true).await.map(drop),
        false => chooser.settle_for(&tool.declared.editor_tools).await,
    }
}

/// The folders of the Editor's project that a guest may read, and warnings about those that it may not.
async fn mounts(context: &Context<'_>, chooser: &mut Chooser<'_>) -> Result<(Vec<Mount>, Vec<String>), Failure> {
    let no_files =
        |why: &str| Failure::new(Code::NoEditor, format!("This tool reads the files of the Editor's project. {why}"));
    let backend = chooser.editor(true).await?;
    let folder =
        backend.destination().folder.as_deref().ok_or_else(|| no_files("The Editor did not say where they are."))?;
    let mounts = context.open_project(folder).map_err(|why| no_files(&why.message))?.mounts();
    let folders = mounts.folders.into_iter().map(|(folder, guest_path)| Mount { folder, guest_path });
    Ok((folders.collect(), mounts.warnings))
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
        if let Some(recording) = &self.context.recording {
            recording.add(tool, parameters, &outcome);
        }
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
