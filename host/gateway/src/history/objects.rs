//! What a call did to objects in the Editor's memory, as far as its reply tells.

use scenegate_gate::catalogue::{self, BATCH};
use scenegate_gate::{Answer, BatchReport, Code, Command, Failure};
use scenegate_home::history::ObjectChange;
use serde_json::Value;

/// A call's commands that change objects, each with the indices that lead to it through the batches around it.
pub struct ObjectCommands(Vec<(Vec<usize>, ObjectChange)>);

impl ObjectCommands {
    pub fn of(command: Command<'_>) -> Self {
        let mut found = Self(Vec::new());
        found.add(command, Vec::new());
        found
    }

    fn add(&mut self, command: Command<'_>, place: Vec<usize>) {
        if command.tool == BATCH {
            command.commands().zip(0..).for_each(|(inner, index)| self.add(inner, [&place[..], &[index]].concat()));
        } else if catalogue::find(command.tool).is_some_and(|tool| tool.undoable) {
            let (tool, parameters) = (command.tool.into(), command.parameters.clone());
            let (object, file, before, after, saved_by) = Default::default();
            self.0.push((place, ObjectChange { tool, parameters, object, file, before, after, saved_by }));
        }
    }

    /// Those that took effect, or may have. What our add-on says of them is for the history, so it leaves the reply.
    pub fn take_from(self, outcome: &mut Result<Answer, Failure>) -> Vec<ObjectChange> {
        let (code, report, mut result) = match outcome {
            Ok(answer) => (None, BatchReport::default(), Some(&mut answer.result)),
            Err(failure) => (Some(failure.code), BatchReport::of(failure.details.as_ref()), failure.details.as_mut()),
        };
        let describe = |(place, change): (Vec<usize>, ObjectChange)| {
            let own = result.as_deref_mut().and_then(|all| place.iter().copied().try_fold(all, result_of_command));
            let stays = own.is_some() && place.first().map_or(code.is_none(), |at| !report.has_rolled_back(at + 1));
            let said = own.and_then(|own| own.as_object_mut()?.shift_remove("change")).unwrap_or_default();
            let value = |key: &str| said.get(key).cloned();
            let text = |key: &str| said.get(key).and_then(Value::as_str).map(str::to_owned);
            let (object, file, before, after) = (text("object"), text("file"), value("before"), value("after"));
            (stays || code == Some(Code::OutcomeUnknown)).then_some(ObjectChange {
                object,
                file,
                before,
                after,
                ..change
            })
        };
        self.0.into_iter().filter_map(describe).collect()
    }
}

/// `None` unless that command of the batch has succeeded. The stock add-on has no `result` around a command's own keys.
fn result_of_command(batch: &mut Value, index: usize) -> Option<&mut Value> {
    let report = batch.get_mut("results")?.get_mut(index).filter(|it| it.get("success") != Some(&false.into()))?;
    if report.get("result").is_some() { report.get_mut("result") } else { Some(report) }
}
