use std::path::PathBuf;

use scenegate_gate::Failure;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::settings::environment::parse_switch;

/// The body of `POST /v1/execute`. An unknown key is an error, so that a mistyped dry run never runs.
#[derive(Deserialize, Serialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Request {
    pub tool: String,
    #[serde(default)]
    pub parameters: Value,
    pub session_id: Option<String>,
    pub project: Option<PathBuf>,
    #[serde(default = "no")]
    pub confirm: Value,
    #[serde(default = "no")]
    pub dry_run: Value,
    pub call_id: Option<String>,
}

fn no() -> Value {
    Value::Bool(false)
}

impl Request {
    /// Unconfirmed, and for no Editor in particular.
    pub fn new(tool: impl Into<String>, parameters: Value) -> Self {
        Self {
            tool: tool.into(),
            parameters,
            session_id: None,
            project: None,
            confirm: no(),
            dry_run: no(),
            call_id: None,
        }
    }

    pub fn is_confirmed(&self) -> bool {
        switch(&self.confirm) == Some(true)
    }

    pub fn is_dry_run(&self) -> Result<bool, Failure> {
        switch(&self.dry_run).ok_or_else(|| Failure::invalid("dryRun must be true or false. Nothing was run."))
    }
}

fn switch(value: &Value) -> Option<bool> {
    value.as_bool().or_else(|| parse_switch(value.as_str()?))
}
