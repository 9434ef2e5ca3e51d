//! Changes that are shown instead of sent.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::catalogue::{self, BATCH};
use crate::{Command, Object};

/// A project-changing call that passed the gate for planning alone.
#[derive(Debug)]
pub struct PlannedCall {
    pub(crate) tool: String,
    pub(crate) parameters: Object,
    /// The names of the project-changing tools in it.
    pub(crate) changing: Vec<String>,
}

#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
pub struct PlannedChange {
    pub tool: String,
    pub parameters: Object,
    pub undoable: bool,
}

impl PlannedCall {
    pub fn command(&self) -> Command<'_> {
        Command { tool: &self.tool, parameters: &self.parameters }
    }

    /// In order, with batches opened and their reads left out.
    pub fn changes(&self) -> Vec<PlannedChange> {
        let is_change = |command: &Command<'_>| {
            command.tool != BATCH && (self.tool != BATCH || self.changing.iter().any(|name| name == command.tool))
        };
        let change = |Command { tool, parameters }: Command<'_>| PlannedChange {
            tool: tool.into(),
            parameters: parameters.clone(),
            undoable: catalogue::find(tool).is_some_and(|entry| entry.undoable),
        };
        self.command().flatten().into_iter().filter(is_change).map(change).collect()
    }
}

impl PlannedChange {
    pub fn command(&self) -> Command<'_> {
        Command { tool: &self.tool, parameters: &self.parameters }
    }

    /// As an item of a batch's `commands`.
    pub fn to_command(&self) -> Value {
        json!({"tool": self.tool, "params": self.parameters})
    }
}
