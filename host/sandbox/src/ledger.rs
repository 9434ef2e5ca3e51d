//! A run's Editor calls: each passes the gate again, and is counted.

use scenegate_gate::{
    Allowed, Answer, BatchReport, Call, Change, Code, EditorCall, Failure, PluginRun, Policy, Reason, Verdict,
    warnings_of,
};
use serde_json::Value;
use tokio::sync::watch;

use crate::bindings::editor;

const MAX_WARNINGS: usize = 100;

/// The gateway's side of a run: the one Editor that the run talks to.
pub trait EditorPort: Send {
    /// Normalises a call, passes it to `allow`, and sends what that gives. `allow` is asked again if the call's
    /// normal form depends on which Editor gets it.
    fn call(
        &mut self,
        tool: &str,
        parameters: &Value,
        allow: &mut (impl FnMut(Call) -> Result<Allowed, Failure> + Send),
    ) -> impl Future<Output = Result<Answer, Failure>> + Send;

    /// Whether the latest call, which was dropped before its answer, had reached the Editor.
    fn was_delivered(&self) -> bool {
        true
    }

    /// True while one of the run's calls waits for a person. The run's time limit stands still then.
    fn pauses(&self) -> watch::Receiver<bool> {
        watch::channel(false).1
    }
}

/// What a run has done so far.
pub struct Ledger<'a> {
    run: &'a PluginRun,
    policy: &'a Policy,
    calls: usize,
    change_count: usize,
    change_bytes: usize,
    changes: Vec<Change>,
    /// A change on its way. If the run ends now, its outcome is not known.
    unanswered: Option<(Change, usize)>,
    warnings: Vec<String>,
    outcome_unknown: Option<Failure>,
    /// The code of the latest call that ran into a limit or found no Editor.
    setback: Option<Code>,
    /// The gate's word on the latest call that a profile denied.
    denial: Option<Verdict>,
}

impl<'a> Ledger<'a> {
    pub fn new(run: &'a PluginRun, policy: &'a Policy) -> Self {
        Self {
            run,
            policy,
            calls: 0,
            change_count: 0,
            change_bytes: 0,
            changes: Vec::new(),
            unanswered: None,
            warnings: Vec::new(),
            outcome_unknown: None,
            setback: None,
            denial: None,
        }
    }

    pub async fn call(
        &mut self,
        port: &mut impl EditorPort,
        tool: &str,
        parameters: String,
    ) -> Result<String, editor::Error> {
        let size = parameters.len();
        let mut outcome = match self.count_call() {
            Ok(()) => port.call(tool, &Value::String(parameters), &mut |call| self.allow(call)).await,
            Err(failure) => Err(failure),
        };
        self.record(&mut outcome, size);
        outcome.map(|answer| answer.result.to_string()).map_err(|failure| to_guest_error(&failure))
    }

    fn count_call(&mut self) -> Result<(), Failure> {
        let limit = self.policy.limits.editor_calls_per_run();
        self.calls += 1;
        if self.calls > limit {
            return Err(exceeded(format!("{limit} Editor calls (max_editor_calls_per_run)")));
        }
        Ok(())
    }

    fn allow(&mut self, call: Call) -> Result<Allowed, Failure> {
        let allowed = self.run.allow(self.policy, call)?;
        match &allowed {
            Allowed::Editor(call) if call.is_change() => self.admit_change(call).map(|()| allowed),
            _ => Ok(allowed),
        }
    }

    fn admit_change(&mut self, call: &EditorCall) -> Result<(), Failure> {
        let limits = &self.policy.limits;
        if self.outcome_unknown.is_some() {
            return Err(Failure::new(Code::Refused, "An earlier change's outcome is not known, so no more are sent."));
        }
        if self.change_count + call.change_count() > limits.changes_per_run() {
            return Err(exceeded(format!("{} changes (max_changes_per_run)", limits.changes_per_run())));
        }
        // They are all kept, for the reply of a run that fails.
        if self.change_bytes > limits.body_bytes() {
            return Err(exceeded(format!("{} bytes of changes (max_body_mib)", limits.body_bytes())));
        }
        let (tool, parameters) = (call.command().tool.into(), call.command().parameters.clone());
        self.unanswered =
            Some((Change { tool, parameters, rolled_back: false, step: self.calls }, call.change_count()));
        Ok(())
    }

    fn record(&mut self, outcome: &mut Result<Answer, Failure>, size: usize) {
        let code = outcome.as_ref().err().map(|failure| failure.code);
        // A change that failed may have run in part.
        let has_run = matches!(code, None | Some(Code::OutcomeUnknown | Code::ToolFailed));
        if let Some((mut change, count)) = self.unanswered.take().filter(|_| has_run) {
            let details = outcome.as_ref().err().and_then(|failure| failure.details.as_ref());
            change.rolled_back = BatchReport::of(details).is_wholly_rolled_back();
            self.change_count += count;
            self.change_bytes += size;
            self.changes.push(change);
        }
        self.warn(std::mem::take(warnings_of(outcome)));
        if let Err(failure) = outcome
            && let Some(verdict) = failure.gate.as_ref().filter(|verdict| verdict.reason == Reason::ProfileDenied)
        {
            // The tool may keep quiet about it.
            self.warn(Vec::from_iter(verdict.ruling.as_ref().map(|ruling| ruling.why.clone())));
            self.denial = Some(verdict.clone());
        }
        match code {
            Some(Code::OutcomeUnknown) => self.outcome_unknown = outcome.as_ref().err().cloned(),
            Some(Code::Refused | Code::InvalidArguments | Code::ToolFailed) | None => {}
            Some(code) => self.setback = Some(code),
        }
    }

    fn warn(&mut self, warnings: Vec<String>) {
        for warning in warnings {
            if self.warnings.len() < MAX_WARNINGS && !self.warnings.contains(&warning) {
                self.warnings.push(warning);
            }
        }
    }

    /// The run's reply: what the guest returned, corrected by what its Editor calls went through.
    pub fn close(mut self, port: &impl EditorPort, ending: Result<Value, Failure>) -> Result<Answer, Failure> {
        if let Some((change, _)) = self.unanswered.take().filter(|_| port.was_delivered()) {
            let why = ending.as_ref().err().map(ToString::to_string).unwrap_or_default();
            let message = format!("{why} {} was on its way, and may have run. Check the project.", change.tool);
            self.outcome_unknown = Some(Failure::new(Code::OutcomeUnknown, message));
            self.changes.push(change);
        }
        let mut failure = match (self.outcome_unknown, ending) {
            (Some(unknown), _) => unknown,
            (None, Ok(result)) => return Ok(Answer { result, warnings: self.warnings }),
            (None, Err(mut failure)) => {
                // These two promise that nothing ran, and so invite a repeat.
                let is_true = |code: &Code| self.changes.is_empty() || !matches!(code, Code::Timeout | Code::Busy);
                if let (Code::ToolFailed, Some(code)) = (failure.code, self.setback.filter(is_true)) {
                    failure.code = code;
                }
                if failure.code == Code::ToolFailed && self.denial.is_some() {
                    failure.gate = self.denial;
                    failure.code = if self.changes.is_empty() { Code::Refused } else { Code::ToolFailed };
                }
                failure
            }
        };
        failure.changes = Some(self.changes);
        failure.warnings = self.warnings;
        Err(failure)
    }
}

fn exceeded(limit: String) -> Failure {
    Failure::new(Code::LimitExceeded, format!("A run may make at most {limit}."))
}

fn to_guest_error(failure: &Failure) -> editor::Error {
    let message = failure.message.clone();
    match failure.code {
        Code::Refused => editor::Error::Denied(message),
        Code::InvalidArguments | Code::ToolFailed => editor::Error::Failed(message),
        Code::OutcomeUnknown => editor::Error::OutcomeUnknown(message),
        Code::LimitExceeded => editor::Error::LimitExceeded(message),
        Code::NoEditor | Code::AmbiguousEditor | Code::NeedsLiveEditor | Code::Timeout | Code::Busy => {
            editor::Error::Unavailable(message)
        }
    }
}
