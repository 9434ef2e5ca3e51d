//! A plugin's run, and the gateway's side of its Editor calls.

use scenegate_gate::catalogue::BATCH;
use scenegate_gate::{Answer, Approved, Call, Failure, PlannedCall, PluginRun, warnings_of};
use scenegate_sandbox::{EditorPort, Loaded};
use serde_json::{Value, json};

use super::hold::Hold;
use super::route::Route;
use super::with_warnings;
use crate::audit::{Entry, Lineage};
use crate::fields::{list, merged};

/// A run's Editor calls, for a caller that asked for them.
#[derive(Default)]
pub struct Recording {
    calls: Vec<Value>,
    bytes: usize,
    is_cut: bool,
}

impl Recording {
    pub fn add_to(self, reply: Value) -> Value {
        let warning = self.is_cut.then(|| "The recording passed max_body_mib, and lacks the later calls.".into());
        with_warnings(merged(reply, json!({"editorCalls": self.calls})), Vec::from_iter(warning))
    }
}

struct Port<'r, 'a> {
    route: &'r mut Route<'a>,
    lineage: Lineage,
    calls: usize,
    /// The request's deliveries before the latest call.
    deliveries: usize,
}

impl Route<'_> {
    pub async fn run_plugin(&mut self, entry: &Entry, loaded: &Loaded, run: &PluginRun) -> Result<Answer, Failure> {
        let reads_files = run.tool().declared.reads_project_files;
        let (mounts, warnings) = if reads_files { self.mounts().await? } else { Default::default() };
        let (gateway, rules, progress, lineage) = (self.gateway, self.rules, self.progress.clone(), entry.lineage());
        if run.may_change() {
            self.hold = Hold::for_run(run, &gateway.bridge, &lineage);
        }
        let port = &mut Port { route: self, lineage, calls: 0, deliveries: 0 };
        let mut outcome = gateway.sandbox.run(loaded, run, &rules.policy, mounts, port, progress).await;
        warnings_of(&mut outcome).extend(warnings);
        if let Some(hold) = self.hold.take_if(|_| run.may_change())
            && let Some(ending) = hold.end(outcome.is_err()).await
        {
            note_ending(&mut outcome, ending);
        }
        outcome
    }
}

fn note_ending(outcome: &mut Result<Answer, Failure>, mut ending: Result<Answer, Failure>) {
    warnings_of(outcome).append(warnings_of(&mut ending));
    match (outcome, ending) {
        (Ok(_), Ok(_)) => {}
        (Err(failure), Ok(ended)) => {
            let steps = list(&ended.result, "rolledBack").iter().filter_map(Value::as_u64);
            let steps: std::collections::HashSet<u64> = steps.collect();
            for change in failure.changes.iter_mut().flatten() {
                change.rolled_back |= steps.contains(&(change.step as u64));
            }
        }
        (Ok(answer), Err(why)) => answer.warnings.push(format!("The run may be more than one Undo step. {why}")),
        (Err(failure), Err(why)) => failure.warnings.push(format!("The run may not have been rolled back. {why}")),
    }
}

impl EditorPort for Port<'_, '_> {
    async fn call(
        &mut self,
        tool: &str,
        parameters: &Value,
        approve: &mut (impl FnMut(Call) -> Result<Approved, Failure> + Send),
    ) -> Result<Answer, Failure> {
        self.calls += 1;
        self.deliveries = usize::MAX;
        if let Some(hold) = &mut self.route.hold {
            hold.set_step(self.calls);
        }
        let (mut outcome, planned_batch) = self.pass(tool, parameters, approve).await;
        if let Some(batch) = planned_batch {
            outcome = Ok(self.plan_batch(&batch, approve).await?);
        }
        self.record(tool, parameters, &outcome);
        outcome
    }

    fn was_delivered(&self) -> bool {
        self.route.commitment.deliveries() > self.deliveries
    }
}

impl Port<'_, '_> {
    /// A planned batch is given back, since its reads are still to be made.
    async fn pass(
        &mut self,
        tool: &str,
        parameters: &Value,
        approve: &mut (impl FnMut(Call) -> Result<Approved, Failure> + Send),
    ) -> (Result<Answer, Failure>, Option<PlannedCall>) {
        let mut entry = self.lineage.begin(tool);
        let planned = || Answer { result: json!({"planned": true}), warnings: Vec::new() };
        let (outcome, batch) = match self.route.prepare(&mut entry, tool, parameters, approve).await {
            Ok(Approved::Planned(call)) if call.command().tool == BATCH => (Ok(planned()), Some(call)),
            Ok(Approved::Planned(call)) => (self.route.note_planned(&call).map(|()| planned()), None),
            approved => {
                self.deliveries = self.route.commitment.deliveries();
                (async { self.route.send(&mut entry, approved?.into_editor_call()?).await }.await, None)
            }
        };
        entry.end(&outcome);
        (outcome, batch)
    }

    async fn plan_batch(
        &mut self,
        batch: &PlannedCall,
        approve: &mut (impl FnMut(Call) -> Result<Approved, Failure> + Send),
    ) -> Result<Answer, Failure> {
        let (mut results, mut warnings) = (Vec::new(), Vec::new());
        for command in batch.command().flatten().into_iter().filter(|command| command.tool != BATCH) {
            let answer = self.pass(command.tool, &json!(command.parameters), approve).await.0?;
            results.push(json!({"tool": command.tool, "success": true, "result": answer.result}));
            warnings.extend(answer.warnings);
        }
        Ok(Answer {
            result: json!({"planned": true, "success": true, "total": results.len(), "results": results}),
            warnings,
        })
    }

    fn record(&mut self, tool: &str, parameters: &Value, outcome: &Result<Answer, Failure>) {
        let Some(recording) = self.route.recording.as_mut().filter(|recording| !recording.is_cut) else { return };
        let parsed = parameters.as_str().and_then(|text| serde_json::from_str::<Value>(text).ok());
        let ending = match outcome {
            Ok(answer) => json!({"result": answer.result}),
            Err(failure) => json!({"error": failure.message, "code": failure.code}),
        };
        let call = merged(json!({"tool": tool, "parameters": parsed.as_ref().unwrap_or(parameters)}), ending);
        recording.bytes += call.to_string().len();
        recording.is_cut = recording.bytes > self.route.rules.policy.limits.body_bytes();
        recording.calls.extend(Some(call).filter(|_| !recording.is_cut));
    }
}
