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

    /// Those that took effect, or may have, with what our add-on says of them.
    pub fn changes(&mut self, outcome: &Result<Answer, Failure>) -> Vec<ObjectChange> {
        let commands = std::mem::take(&mut self.0).into_iter();
        let (result, report) = match outcome {
            Ok(answer) => (Some(&answer.result), BatchReport::default()),
            Err(failure) if failure.code == Code::OutcomeUnknown => {
                return commands.map(|(_, change)| change).collect();
            }
            Err(failure) => (failure.details.as_ref(), BatchReport::of(failure.details.as_ref())),
        };
        let describe = |(place, change): (Vec<usize>, ObjectChange)| {
            let stays = place.first().map_or(outcome.is_ok(), |index| !report.has_rolled_back(index + 1));
            let own = place.iter().try_fold(result.filter(|_| stays)?, |batch, index| {
                let report = batch.get("results")?.get(index)?;
                Some(report.get("result").unwrap_or(report)).filter(|_| report.get("success") != Some(&false.into()))
            })?;
            let said = |key: &str| own.get("change")?.get(key).cloned();
            let text = |key: &str| said(key).as_ref().and_then(Value::as_str).map(str::to_owned);
            Some(ObjectChange {
                object: text("object"),
                file: text("file"),
                before: said("before"),
                after: said("after"),
                ..change
            })
        };
        commands.filter_map(describe).collect()
    }
}
