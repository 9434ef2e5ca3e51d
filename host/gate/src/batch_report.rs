//! What an Editor says of a batch that it ran.

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;

use crate::Code;

#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct BatchReport {
    /// One for each command that was tried.
    pub results: Vec<CommandReport>,
    rolled_back: bool,
    /// Sentences for a person, about what the rollback left behind.
    not_restored: Vec<IgnoredAny>,
    /// The commands that those are about, counted from 1.
    not_restored_commands: Vec<usize>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct CommandReport {
    pub success: bool,
    code: Value,
    pub warnings: Vec<String>,
}

impl BatchReport {
    /// From a batch's result, or a failure's details. Anything else reports nothing.
    pub fn of(value: Option<&Value>) -> Self {
        value.and_then(|value| Self::deserialize(value).ok()).unwrap_or_default()
    }

    pub fn is_wholly_rolled_back(&self) -> bool {
        self.rolled_back && self.not_restored.is_empty()
    }

    /// `number` counts from 1.
    pub fn has_rolled_back(&self, number: usize) -> bool {
        self.rolled_back && !self.not_restored_commands.contains(&number)
    }
}

impl CommandReport {
    pub fn code(&self) -> Option<Code> {
        Code::deserialize(&self.code).ok()
    }
}
