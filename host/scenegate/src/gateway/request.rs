use std::path::PathBuf;

use scenegate_gate::{Consent, Failure};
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
    #[serde(default = "no")]
    pub plan: Value,
    pub plan_id: Option<String>,
    pub call_id: Option<String>,
    /// Adds a plugin's Editor calls to the reply.
    #[serde(default)]
    pub record: bool,
    /// For the audit log alone, like `agent_id`. Both are the caller's word.
    #[serde(default)]
    pub caller: Caller,
    pub agent_id: Option<String>,
}

#[derive(Clone, Copy, Default, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Caller {
    #[default]
    Http,
    Cli,
    Mcp,
    LocalBridge,
}

/// What a request asks to be done with its call.
#[derive(Clone, Copy)]
pub(super) enum Intent<'a> {
    Preview(Consent),
    Plan,
    Run(Consent),
    Apply { plan_id: &'a str },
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
            plan: no(),
            plan_id: None,
            call_id: None,
            record: false,
            caller: Caller::default(),
            agent_id: None,
        }
    }

    pub(super) fn intent(&self) -> Result<Intent<'_>, Failure> {
        let strict = |name, value| {
            switch(value).ok_or_else(|| Failure::invalid(format!("{name} must be true or false. Nothing was run.")))
        };
        let (is_dry_run, is_plan) = (strict("dryRun", &self.dry_run)?, strict("plan", &self.plan)?);
        let consent = if is_plan { Consent::PlanOnly } else { (switch(&self.confirm) == Some(true)).into() };
        match (consent, self.plan_id.as_deref()) {
            (Consent::PlanOnly, Some(_)) => {
                Err(Failure::invalid("Nothing was run: plan makes a plan and planId applies one. Give one of the two."))
            }
            _ if is_dry_run => Ok(Intent::Preview(consent)),
            (Consent::PlanOnly, None) => Ok(Intent::Plan),
            (Consent::Confirmed, Some(plan_id)) => Ok(Intent::Apply { plan_id }),
            _ => Ok(Intent::Run(consent)),
        }
    }
}

fn switch(value: &Value) -> Option<bool> {
    value.as_bool().or_else(|| parse_switch(value.as_str()?))
}
