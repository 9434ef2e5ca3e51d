use std::path::PathBuf;
use std::sync::Arc;

use scenegate_gate::{Caller, Consent, Failure};
use scenegate_home::Agent;
use scenegate_home::environment::parse_switch;
use scenegate_project::Check;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::identity::Identity;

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
    /// A profile that narrows this call further. It is left out when absent, since an older gateway refuses the key.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub profile: Option<String>,
    /// The holder of a named token. Only an entrance that has checked the token sets it.
    #[serde(skip)]
    pub agent: Option<Agent>,
    /// Set by `scenegate check` alone, whose calls reach the saved files and nothing else.
    #[serde(skip)]
    pub check: Option<Arc<Check>>,
}

/// What a request asks to be done with its call.
#[derive(Clone, Copy)]
pub(crate) enum Intent<'a> {
    Preview(Consent),
    Plan,
    Run(Consent),
    Apply { plan_id: &'a str },
}

impl Intent<'_> {
    pub fn consent(self) -> Consent {
        match self {
            Self::Preview(consent) | Self::Run(consent) => consent,
            Self::Plan => Consent::PlanOnly,
            Self::Apply { .. } => Consent::Confirmed,
        }
    }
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
            profile: None,
            agent: None,
            check: None,
        }
    }

    /// Some clients send "" for each optional argument.
    pub(crate) fn without_empty_options(self) -> Self {
        let given = |text: Option<String>| text.filter(|text| !text.is_empty());
        Self {
            session_id: given(self.session_id),
            project: self.project.filter(|folder| !folder.as_os_str().is_empty()),
            plan_id: given(self.plan_id),
            call_id: given(self.call_id),
            ..self
        }
    }

    pub(crate) fn identity(&self) -> Identity {
        Identity { agent: self.agent.clone(), profile: self.profile.clone() }
    }

    /// A dry run or a plan. It must not use up the `callId` of the call that it shows.
    pub(crate) fn only_shows(&self) -> bool {
        matches!(self.intent(), Ok(Intent::Preview(_) | Intent::Plan))
    }

    /// Whether the gateway could send a change for it.
    pub fn may_change(&self) -> bool {
        matches!(self.intent(), Ok(Intent::Run(Consent::Confirmed) | Intent::Apply { .. }))
    }

    pub(crate) fn intent(&self) -> Result<Intent<'_>, Failure> {
        let strict = |name, value| {
            switch(value).ok_or_else(|| Failure::invalid(format!("{name} must be true or false. Nothing was run.")))
        };
        let (is_dry_run, is_plan) = (strict("dryRun", &self.dry_run)?, strict("plan", &self.plan)?);
        let consent = if is_plan { Consent::PlanOnly } else { (switch(&self.confirm) == Some(true)).into() };
        match (consent, self.plan_id.as_deref().filter(|id| !id.is_empty())) {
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
    if value == "" { Some(false) } else { value.as_bool().or_else(|| parse_switch(value.as_str()?)) }
}
