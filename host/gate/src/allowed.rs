//! Proof that the gate allowed a call. Back ends accept nothing else, and only this file can make one.

use std::sync::Arc;

use serde_json::Value;

use crate::call::{Member, Origin};
use crate::catalogue::{self, BATCH};
use crate::names::quote;
use crate::{
    BatchReport, Call, Code, Confinement, Consent, Decision, Effect, Failure, Object, Permission, PlannedCall,
    PluginTool, Policy, Reason, Risk, Ruling, Verdict, decide, pipeline,
};

#[derive(Debug)]
pub enum Allowed {
    Editor(EditorCall),
    /// A change that may be shown, and that no back end accepts.
    Planned(PlannedCall),
    Plugin(PluginRun),
}

/// An allowed call to an Editor, live or offline.
#[derive(Debug)]
pub struct EditorCall {
    tool: String,
    parameters: Object,
    change_count: usize,
    /// Whether one of its commands is `@code`.
    runs_code: bool,
    /// `None` for the gateway's own calls.
    verdict: Option<Verdict>,
    confinements: Vec<Confinement>,
}

/// An allowed run of a plugin's tool, and the grant under which it calls the Editor.
#[derive(Debug)]
pub struct PluginRun {
    tool: Arc<PluginTool>,
    arguments: Object,
    /// What holds for the changes that the tool asks for.
    consent: Consent,
    verdict: Verdict,
}

/// A view of an allowed call, or of one command in an allowed batch.
#[derive(Clone, Copy, Debug)]
pub struct Command<'a> {
    pub tool: &'a str,
    pub parameters: &'a Object,
}

/// What the gateway asks of our add-on around an operator's revert.
#[derive(Clone, Copy, PartialEq)]
pub enum RevertCall {
    ListOpen,
    GetState,
    Refresh,
}

impl RevertCall {
    pub fn tool(self) -> &'static str {
        match self {
            Self::ListOpen => "scene.listOpen",
            Self::GetState => "app.getState",
            Self::Refresh => "editor.refresh",
        }
    }
}

impl Decision {
    pub fn allow(self) -> Result<Allowed, Failure> {
        if let Some(obstacle) = self.failure() {
            return Err(obstacle);
        }
        let Call { tool, parameters, members, .. } = self.call;
        let runs_code = members.iter().any(|member| member.footprint.effects.contains(&Effect::Code));
        Ok(match (members.into_iter().next().map(|member| member.origin), self.verdict.reason) {
            (Some(Origin::Plugin(tool)), reason) => {
                let consent = match (tool.declared.access, reason) {
                    (Risk::ProjectChanging, Reason::Confirmed) => Consent::Confirmed,
                    (Risk::ProjectChanging, Reason::Planned) => Consent::PlanOnly,
                    _ => Consent::Withheld,
                };
                Allowed::Plugin(PluginRun { tool, arguments: parameters, consent, verdict: self.verdict })
            }
            (_, Reason::Planned) => Allowed::Planned(PlannedCall { tool, parameters, changing: self.verdict.tools }),
            _ => Allowed::Editor(EditorCall {
                tool,
                parameters,
                change_count: self.change_count,
                runs_code,
                verdict: Some(self.verdict),
                confinements: self.confinements,
            }),
        })
    }
}

impl Allowed {
    pub fn into_editor_call(self) -> Result<EditorCall, Failure> {
        match self {
            Self::Editor(call) => Ok(call),
            Self::Planned(_) => Err(Failure::invalid("A planned change cannot be sent to an Editor.")),
            Self::Plugin(_) => Err(Failure::invalid("A plugin's tool cannot be sent to an Editor.")),
        }
    }
}

impl EditorCall {
    /// The gateway's own question to a stock add-on, which does not say where its project is.
    pub fn identify() -> Self {
        Self::of_gateway("session.getInfo", Object::new(), 0)
    }

    pub fn for_revert(call: RevertCall) -> Self {
        Self::of_gateway(call.tool(), Object::new(), usize::from(call == RevertCall::Refresh))
    }

    fn of_gateway(tool: &str, parameters: Object, change_count: usize) -> Self {
        Self { tool: tool.into(), parameters, change_count, runs_code: false, verdict: None, confinements: Vec::new() }
    }

    pub fn asks(&self) -> Option<&Ruling> {
        self.verdict.as_ref()?.asks()
    }

    pub fn runs_code(&self) -> bool {
        self.runs_code
    }

    /// For an add-on that can hold a change to them. The gate has allowed any other only what it could check itself.
    pub fn confinements(&self) -> &[Confinement] {
        &self.confinements
    }

    /// Words the add-on's refusal of a file outside the permitted paths as the gate's own would be.
    pub fn explain_confinement(&self, failure: &mut Failure) {
        let report = BatchReport::of(failure.details.as_ref());
        let was_refused = failure.details.as_ref().is_some_and(is_outside_write_paths);
        let (Some(verdict), [first, ..], true) = (&self.verdict, self.confinements.as_slice(), was_refused) else {
            return;
        };
        let why = format!("The Editor holds changes to the write_paths of the profile {}.", quote(&first.profile));
        let ruling =
            Ruling { decision: Permission::Deny, profile: first.profile.clone(), rule: "write_paths".into(), why };
        failure.gate =
            Some(Verdict { allowed: false, reason: Reason::ProfileDenied, ruling: Some(ruling), ..verdict.clone() });
        // That code promises that nothing has changed.
        if report.results.is_empty() || report.is_wholly_rolled_back() {
            failure.code = Code::Refused;
        }
    }

    pub fn command(&self) -> Command<'_> {
        Command { tool: &self.tool, parameters: &self.parameters }
    }

    pub fn is_change(&self) -> bool {
        self.change_count > 0
    }

    /// How many of its commands are project-changing.
    pub fn change_count(&self) -> usize {
        self.change_count
    }

    /// Whether it holds compile, test, build or package work.
    pub fn is_job(&self) -> bool {
        self.command().flatten().iter().any(|command| catalogue::find(command.tool).is_some_and(|tool| tool.job))
    }
}

fn is_outside_write_paths(result: &Value) -> bool {
    let commands = result.get("results").and_then(Value::as_array).into_iter().flatten();
    result.get("outsideWritePaths").is_some()
        || commands.filter_map(|command| command.get("result")).any(is_outside_write_paths)
}

impl<'a> Command<'a> {
    /// A batch's own commands, in order; nothing for any other tool.
    pub fn commands(self) -> impl Iterator<Item = Command<'a>> {
        let commands = self.parameters.get("commands").filter(|_| self.tool == BATCH).and_then(Value::as_array);
        commands.into_iter().flatten().filter_map(|command| {
            Some(Command { tool: command.get("tool")?.as_str()?, parameters: command.get("params")?.as_object()? })
        })
    }

    /// This command and all those nested in it.
    pub fn flatten(self) -> Vec<Command<'a>> {
        std::iter::once(self).chain(self.commands().flat_map(Command::flatten)).collect()
    }
}

impl PluginRun {
    pub fn tool(&self) -> &Arc<PluginTool> {
        &self.tool
    }

    pub fn arguments(&self) -> &Object {
        &self.arguments
    }

    /// Whether the gate let it through as a confirmed change. A tool that only reads is one too, unless it is allowlisted.
    pub fn is_change(&self) -> bool {
        self.verdict.reason == Reason::Confirmed
    }

    pub fn asks(&self) -> Option<&Ruling> {
        self.verdict.asks()
    }

    /// Whether the run's changes are really sent.
    pub fn may_change(&self) -> bool {
        self.consent == Consent::Confirmed
    }

    /// Tells our add-on to close the run's Undo step, or to revert it.
    pub fn ending(&self, roll_back: bool) -> Option<EditorCall> {
        let parameters = Object::from_iter([("rollBack".into(), roll_back.into())]);
        self.may_change().then(|| EditorCall::of_gateway("run.end", parameters, 1))
    }

    /// Passes one of the run's own Editor calls through the gate.
    pub fn allow(&self, policy: &Policy, call: Call) -> Result<Allowed, Failure> {
        let name = self.tool.name();
        let denied = |why: String| Err(Failure::new(Code::Refused, why));
        let mut usable = call.members.iter().filter(|member| !matches!(member.origin, Origin::Unusable));
        if let Some(member) = usable.find(|member| !self.reaches(member)) {
            return denied(format!("{name} may not call {}, which is not among its editor-tools.", member.name));
        }
        let decision = decide(policy, call, self.consent);
        let is_change = decision.verdict.risk == Risk::ProjectChanging;
        if decision.call.fault.is_none() && self.consent == Consent::Withheld && is_change {
            let changing = decision.verdict.tools.join(", ");
            return denied(format!("{name} declares read-only, so it may not call the project-changing {changing}."));
        }
        decision.allow()
    }

    fn reaches(&self, member: &Member) -> bool {
        self.tool.reaches(&member.name)
            || (matches!(member.origin, Origin::Pipeline) && self.tool.reaches(pipeline::COMMAND))
    }
}
