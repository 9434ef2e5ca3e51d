//! One call's record in the audit log, filled in as the call goes its way.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use scenegate_bridge::Deliveries;
use scenegate_gate::{
    Allowed, Answer, Approver, Call, Code, Command, Decision, Digest, Failure, Permission, Policy, Reason, Risk,
};
use scenegate_home::audit::{AuditLog, Line, Outcome, Parameters, Retention, Written, cut};
use scenegate_home::history::CallFacts;
use scenegate_home::{Home, Rules};
use scenegate_system::FileError;
use serde_json::Value;
use tokio::sync::watch;

use crate::activity::Activity;
use crate::destination::Destination;
use crate::request::Request;

const MAX_NAME_BYTES: usize = 256;
const MAX_ERROR_BYTES: usize = 2 << 10;

pub struct Recorder {
    pub log: AuditLog,
    pub activity: Activity,
    /// Only the running gateway's config says how long changes are kept. A command may have been given another.
    tidies: AtomicBool,
}

/// Dropping an entry that has not ended records the call as cancelled.
pub struct Entry {
    line: Line,
    sink: Sink,
    started: Instant,
    /// Whether its lines must outlive any number of reads.
    is_kept: bool,
    /// Once a change has been announced: its request's deliveries, and how many there were before.
    announced: Option<(Deliveries, usize)>,
    has_ended: bool,
}

/// What the records of a run's or a plan's own calls take from it.
#[derive(Clone)]
pub struct Parent {
    template: Line,
    sink: Sink,
}

/// `None` for a test case, whose changes are make-believe.
type Sink = Option<(Arc<Recorder>, Retention)>;

impl Recorder {
    pub fn new(home: &Home, news: watch::Sender<()>) -> Self {
        Self { log: AuditLog::new(home), activity: Activity::new(news), tidies: false.into() }
    }

    pub fn start_tidying(&self) {
        self.tidies.store(true, Ordering::Relaxed);
    }

    pub fn begin(self: &Arc<Self>, request: &Request, rules: &Rules, policy: &Policy) -> Entry {
        let retention = Retention {
            max_file_bytes: Some(rules.policy.limits.audit_bytes()),
            days: self.tidies.load(Ordering::Relaxed).then_some(rules.config.audit.keep_days.get()),
        };
        let [agent_id, call_id] = [&request.agent_id, &request.call_id].map(|id| id.as_deref().map(short));
        let mut profiles: Vec<&str> = policy.profiles.iter().map(|profile| profile.name.as_str()).collect();
        profiles.dedup();
        let profile = policy.has_profiles().then(|| profiles.join(","));
        let agent = request.agent.as_ref().map(|agent| agent.name.clone());
        let line = Line { caller: request.caller, agent_id, agent, profile, call_id, ..Line::default() };
        Entry::new(line, &request.tool, Some((self.clone(), retention)))
    }
}

impl Parent {
    pub fn begin(&self, tool: &str) -> Entry {
        Entry::new(self.template.clone(), tool, self.sink.clone())
    }
}

impl Entry {
    pub fn unrecorded(tool: &str) -> Self {
        Self::new(Line::default(), tool, None)
    }

    fn new(template: Line, tool: &str, sink: Sink) -> Self {
        let id = sink.as_ref().map(|(recorder, _)| recorder.log.new_id()).unwrap_or_default();
        let line = Line { id, tool: short(tool), ..template };
        Self { line, sink, started: Instant::now(), is_kept: false, announced: None, has_ended: false }
    }

    pub fn as_parent(&self) -> Parent {
        let own = &self.line;
        let template = Line {
            caller: own.caller,
            agent_id: own.agent_id.clone(),
            agent: own.agent.clone(),
            profile: own.profile.clone(),
            call_id: own.call_id.clone(),
            sha256: own.sha256,
            parent: Some(own.id.clone()),
            parent_tool: Some(own.tool.clone()),
            ..Line::default()
        };
        Parent { template, sink: self.sink.clone() }
    }

    /// For a request that never became a call.
    pub fn note_given(&mut self, parameters: &Value) {
        self.line.parameters = Parameters::new(parameters, false);
    }

    pub fn note_call(&mut self, call: &Call) {
        if self.announced.is_none() {
            (self.line.tool, self.line.parameters) = (short(call.tool()), Parameters::new(call.parameters(), false));
            self.show_in_console(|log| log.render(&self.line), None);
        }
    }

    /// A change is recorded whole, however large.
    pub fn note_change(&mut self, command: Command<'_>) {
        self.line.parameters = Parameters::new(command.parameters, true);
    }

    pub fn note_decision(&mut self, decision: &Decision) {
        self.note_risk(decision.verdict().risk, decision.verdict().reason);
        self.note_call(decision.call());
    }

    pub fn note_allowed(&mut self, allowed: &Allowed) {
        match allowed {
            Allowed::Editor(call) if call.is_change() => self.note_risk(Risk::ProjectChanging, Reason::Confirmed),
            Allowed::Editor(_) => self.note_risk(Risk::ReadOnly, Reason::ReadOnly),
            Allowed::Planned(_) => self.note_risk(Risk::ProjectChanging, Reason::Planned),
            Allowed::Plugin(_) => {}
        }
    }

    /// Applying a plan draws it up once more, which must not make the record of a change read as a mere plan.
    fn note_risk(&mut self, risk: Risk, reason: Reason) {
        if self.announced.is_none() {
            (self.line.risk, self.line.reason) = (Some(risk), Some(reason));
        }
    }

    /// The call itself is a `script.execute`.
    pub fn note_script(&mut self, tool: &str) {
        self.line.parent_tool = Some(short(tool));
    }

    pub fn note_plugin(&mut self, digest: Digest) {
        self.line.sha256 = Some(digest);
    }

    pub fn plugin_digest(&self) -> Option<Digest> {
        self.line.sha256
    }

    /// The id of the call that the console lists: this one, or the run that it is part of.
    pub fn listed_id(&self) -> &str {
        self.line.parent.as_ref().unwrap_or(&self.line.id)
    }

    /// The tool whose run or plan makes this call.
    pub fn run(&self) -> Option<&str> {
        self.line.parent.as_ref().and(self.line.parent_tool.as_deref())
    }

    pub fn note_approval(&mut self, by: Approver, standing_id: Option<String>) {
        (self.line.approved_by, self.line.standing_approval) = (Some(by), standing_id);
    }

    pub fn was_approved(&self) -> bool {
        self.line.approved_by.is_some()
    }

    pub fn note_denial(&mut self, by: Approver) {
        self.line.denied_by = Some(by);
    }

    pub fn was_denied(&self) -> bool {
        self.line.denied_by.is_some()
    }

    pub fn note_plan(&mut self, id: &str) {
        self.line.plan_id = Some(short(id));
    }

    pub fn note_destination(&mut self, destination: &Destination) {
        (self.line.session_id, self.line.project) =
            (destination.session_id().map(str::to_owned), destination.project());
    }

    /// What the history says of the call. `None` for a test case.
    pub fn facts(&self) -> Option<CallFacts> {
        let line = self.sink.as_ref().map(|_| &self.line)?;
        Some(CallFacts {
            agent: line.agent.clone(),
            agent_id: line.agent_id.clone(),
            parent: line.parent.clone(),
            parent_tool: line.parent_tool.clone(),
            project: line.project.clone(),
            ..CallFacts::now(&line.id, &line.tool)
        })
    }

    /// Makes its lines outlive any number of reads.
    pub fn keep(&mut self) {
        self.is_kept = true;
    }

    /// Returns once the record is on disk. A change must not be sent otherwise.
    pub async fn announce(&mut self, deliveries: &Deliveries) -> Result<(), Failure> {
        let refusal = |why: &dyn std::fmt::Display| {
            let message = format!("Nothing was sent, because a change must be logged first, and {why}. Mend that.");
            Failure::new(Code::Refused, message)
        };
        self.keep();
        if let Some(written) = self.write(Outcome::Sending, None) {
            let written = written.1.map_err(|error| refusal(&error))?;
            let synced = tokio::task::spawn_blocking(|| written.sync()).await;
            synced.map_err(|error| refusal(&error))?.map_err(|error| refusal(&error))?;
        }
        self.announced = Some((deliveries.clone(), deliveries.count()));
        Ok(())
    }

    pub fn end(self, outcome: &Result<Answer, Failure>) {
        match outcome {
            Ok(_) if self.line.reason == Some(Reason::Planned) => self.end_as(Outcome::Planned, None),
            Ok(answer) => self.end_as(Outcome::Done, Some(&answer.result)),
            Err(failure) => self.fail(failure),
        }
    }

    pub fn end_as(mut self, outcome: Outcome, result: Option<&Value>) {
        self.finish(outcome, None, result);
    }

    pub fn fail(mut self, failure: &Failure) {
        if let Some(verdict) = &failure.gate {
            self.note_risk(verdict.risk, verdict.reason);
            let denial = verdict.ruling.as_ref().filter(|ruling| ruling.decision == Permission::Deny);
            self.line.rule = denial.map(|ruling| short(&ruling.rule));
        }
        self.finish(Outcome::Failed(failure.code), Some(&failure.message), None);
    }

    fn finish(&mut self, outcome: Outcome, error: Option<&str>, result: Option<&Value>) {
        self.has_ended = true;
        // `status` shows a fault. The call has happened, and its caller must still hear how.
        if let Some((text, _)) = self.write(outcome, error) {
            self.show_in_console(|_| text, result);
        }
    }

    /// Gives the line's text too.
    fn write(&mut self, outcome: Outcome, error: Option<&str>) -> Option<(String, Result<Written, FileError>)> {
        let (recorder, retention) = self.sink.as_ref()?;
        self.line.outcome = Some(outcome);
        self.line.ms = Some(self.started.elapsed().as_millis() as u64);
        self.line.error = error.map(|error| cut(error, MAX_ERROR_BYTES));
        let text = recorder.log.render(&self.line);
        let written = recorder.log.append(&text, self.is_kept, *retention);
        Some((text, written))
    }

    fn show_in_console(&self, text: impl FnOnce(&AuditLog) -> String, result: Option<&Value>) {
        if let Some((recorder, _)) = self.sink.as_ref().filter(|_| self.line.parent.is_none()) {
            recorder.activity.show(&self.line.id, text(&recorder.log), result);
        }
    }
}

impl Drop for Entry {
    fn drop(&mut self) {
        let was_delivered = self.announced.as_ref().is_some_and(|(deliveries, before)| deliveries.count() > *before);
        match self.has_ended {
            true => {}
            false if was_delivered => {
                let error = "The caller left after the change was delivered.";
                self.finish(Outcome::Failed(Code::OutcomeUnknown), Some(error), None);
            }
            false => self.finish(Outcome::Cancelled, None, None),
        }
    }
}

fn short(name: &str) -> String {
    cut(name, MAX_NAME_BYTES)
}
