//! The reads that a preview rests on, and their results.

use std::collections::HashMap;

use scenegate_gate::{Answer, StepPreview};
use serde_json::Value;

const NOT_READ: &str = "It was not looked up, because there are too many steps.";

#[derive(Default)]
pub struct Facts {
    /// In the order in which they were first wanted.
    pub reads: Vec<Read>,
    index: HashMap<(&'static str, String), usize>,
    fetched: usize,
}

pub struct Read {
    pub tool: &'static str,
    pub parameters: Value,
    /// The error is a sentence for the person.
    pub outcome: Result<Answer, String>,
}

impl Facts {
    /// Notes the read if it is new. It has no result until it has been fetched.
    pub fn get(&mut self, tool: &'static str, parameters: Value) -> Result<&Answer, &str> {
        let index = *self.index.entry((tool, parameters.to_string())).or_insert(self.reads.len());
        if index == self.reads.len() {
            self.reads.push(Read { tool, parameters, outcome: Err(NOT_READ.into()) });
        }
        self.reads.get(index).map_or(Err(NOT_READ), |read| read.outcome.as_ref().map_err(String::as_str))
    }

    /// Those that have been noted since this was last called.
    pub fn take_new(&mut self) -> impl Iterator<Item = &mut Read> {
        let start = std::mem::replace(&mut self.fetched, self.reads.len());
        self.reads.iter_mut().skip(start)
    }

    /// The result. The step's notes get its warnings, or else the reason why there is none.
    pub fn for_step(&mut self, tool: &'static str, parameters: Value, step: &mut StepPreview) -> Option<Value> {
        match self.get(tool, parameters) {
            Ok(answer) => {
                step.notes.extend(answer.warnings.iter().cloned());
                Some(answer.result.clone())
            }
            Err(why) => {
                step.notes.push(format!("Its present state is not known. {why}"));
                None
            }
        }
    }
}
