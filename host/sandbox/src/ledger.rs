//! A run's calls and requests: each passes the gate again, and is counted.

use scenegate_gate::{
    Allowed, Answer, BatchReport, Call, Change, Code, EditorCall, Failure, HttpRequest, HttpResponse, PluginRun,
    Policy, Reason, Verdict, warnings_of,
};
use serde_json::Value;
use tokio::sync::watch;

use crate::allowance::{Allowance, exceeded};
use crate::bindings::editor;
use crate::errand::ToolCall;

const MAX_WARNINGS: usize = 100;

/// The gateway's side of a run: the one Editor that the run talks to, other plugins, and the network.
pub trait EditorPort: Send {
    /// Normalises a call, passes it to `allow`, and sends what that gives. `allow` is asked again if the call's
    /// normal form depends on which Editor gets it.
    fn call(
        &mut self,
        tool: &str,
        parameters: &Value,
        allow: &mut (impl FnMut(Call) -> Result<Allowed, Failure> + Send),
    ) -> impl Future<Output = Result<Answer, Failure>> + Send;

    /// Runs a tool among the run's `plugin-tools`, if the gate allows that.
    fn call_plugin(
        &mut self,
        tool: &str,
        parameters: &Value,
        allowance: &mut Allowance,
    ) -> impl Future<Output = Result<Answer, Failure>> + Send;

    /// Sends a request, if the gate allows that.
    fn request(
        &mut self,
        request: &HttpRequest,
        allowance: &mut Allowance,
    ) -> impl Future<Output = Result<HttpResponse, Failure>> + Send;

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
    /// The latest refusal, or limit, of a request, the store or another plugin's tool.
    withheld: Option<Failure>,
    /// Whether a request may have changed something on its server.
    has_posted: bool,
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
            withheld: None,
            has_posted: false,
        }
    }

    pub async fn call(
        &mut self,
        port: &mut impl EditorPort,
        ToolCall { tool, parameters, memory_left }: ToolCall,
        allowance: &mut Allowance,
    ) -> Result<String, editor::Error> {
        let (size, parameters) = (parameters.len(), &Value::String(parameters));
        self.calls += 1;
        let mut outcome = match allowance.take_call() {
            Ok(()) if self.run.tool().lists_plugin_tool(&tool) => {
                allowance.memory_bytes = memory_left;
                call_plugin(port, &tool, parameters, allowance).await.inspect_err(|failure| self.note_withheld(failure))
            }
            Ok(()) => port.call(&tool, parameters, &mut |call| self.allow(call)).await,
            Err(failure) => Err(failure),
        };
        self.record(&mut outcome, size);
        outcome.map(|answer| answer.result.to_string()).map_err(|failure| to_guest_error(&failure))
    }

    pub async fn request(
        &mut self,
        port: &mut impl EditorPort,
        request: &HttpRequest,
        allowance: &mut Allowance,
    ) -> Result<HttpResponse, Failure> {
        let headers = request.headers.iter().map(|(name, value)| name.len() + value.len());
        let size = request.url.len() + headers.sum::<usize>() + request.body.len();
        let outcome = match allowance.take_request().and_then(|()| allowance.take_network_bytes(size)) {
            Ok(()) => port.request(request, allowance).await,
            Err(failure) => Err(failure),
        };
        let was_refused = outcome.as_ref().is_err_and(|failure| failure.code == Code::Refused);
        self.has_posted |= !request.only_reads() && !was_refused;
        outcome.inspect_err(|failure| self.note_withheld(failure))
    }

    /// WASI gives a guest no words for a refusal, and the tool may keep quiet about it.
    pub fn note_withheld(&mut self, failure: &Failure) {
        if matches!(failure.code, Code::Refused | Code::LimitExceeded) && failure.gate.is_none() {
            self.warn(vec![failure.message.clone()]);
            self.withheld = Some(failure.clone());
        }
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
                // These promise that nothing ran, and so invite a repeat.
                let has_acted = !self.changes.is_empty() || self.has_posted;
                let is_true = |code: &Code| !has_acted || !matches!(code, Code::Timeout | Code::Busy | Code::Refused);
                if let (Code::ToolFailed, Some(withheld)) = (failure.code, self.withheld) {
                    failure.code = Some(withheld.code).filter(is_true).unwrap_or(failure.code);
                    self.warnings.retain(|warning| *warning != withheld.message);
                    if !failure.message.contains(&withheld.message) {
                        failure.message = format!("{}\n{withheld}", failure.message);
                    }
                }
                if let (Code::ToolFailed, Some(code)) = (failure.code, self.setback.filter(is_true)) {
                    failure.code = code;
                }
                if failure.code == Code::ToolFailed && self.denial.is_some() {
                    failure.gate = self.denial;
                    failure.code = if has_acted { Code::ToolFailed } else { Code::Refused };
                }
                failure
            }
        };
        failure.changes = Some(self.changes);
        failure.warnings = self.warnings;
        Err(failure)
    }
}

async fn call_plugin(
    port: &mut impl EditorPort,
    tool: &str,
    parameters: &Value,
    allowance: &mut Allowance,
) -> Result<Answer, Failure> {
    allowance.check_depth()?;
    allowance.depth += 1;
    let outcome = port.call_plugin(tool, parameters, allowance).await;
    allowance.depth -= 1;
    outcome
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
