//! One call's record, filled in as the call goes its way.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::{Instant, SystemTime};

use scenegate_bridge::Commitment;
use scenegate_gate::{Answer, Approved, Call, Code, Digest, Failure, Limits, Reason, Risk, Verdict};
use serde::Serialize;
use serde_json::{Value, json};

use super::Audit;
use crate::gateway::{Approver, Caller, Request};

const MAX_NAME_BYTES: usize = 256;
const MAX_ERROR_BYTES: usize = 2 << 10;
const MAX_PARAMETER_BYTES: usize = 16 << 10;

/// What a nested call's record takes from its run's.
#[derive(Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Lineage {
    #[serde(skip)]
    audit: Arc<Audit>,
    #[serde(skip)]
    max_file_bytes: usize,
    id: String,
    tool: String,
    caller: Caller,
    #[serde(skip_serializing_if = "Option::is_none")]
    agent_id: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    call_id: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    sha256: Option<Digest>,
}

/// Dropping an entry that has not ended records the call as cancelled.
pub struct Entry {
    record: Record,
    /// JSON text, bounded.
    parameters: String,
    started: Instant,
    /// For a change on its way: its request's commitment, and the deliveries before this one.
    sent: Option<(Commitment, usize)>,
    has_ended: bool,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Record {
    #[serde(flatten)]
    lineage: Lineage,
    #[serde(skip_serializing_if = "Option::is_none")]
    parent: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    parent_tool: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    risk: Option<Risk>,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<Reason>,
    #[serde(skip_serializing_if = "Option::is_none")]
    approved_by: Option<Approver>,
    #[serde(skip_serializing_if = "Option::is_none")]
    plan_id: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    session_id: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    project: Option<String>,
}

impl Audit {
    pub fn begin(self: &Arc<Self>, request: &Request, limits: &Limits) -> Entry {
        let lineage = Lineage {
            audit: self.clone(),
            max_file_bytes: limits.audit_bytes(),
            id: String::new(),
            tool: String::new(),
            caller: request.caller,
            agent_id: request.agent_id.as_deref().map(|id| cut(id, MAX_NAME_BYTES)),
            call_id: request.call_id.as_deref().map(|id| cut(id, MAX_NAME_BYTES)),
            sha256: None,
        };
        Entry::new(lineage, &request.tool)
    }
}

impl Lineage {
    pub fn begin(&self, tool: &str) -> Entry {
        let mut entry = Entry::new(self.clone(), tool);
        (entry.record.parent, entry.record.parent_tool) = (Some(self.id.clone()), Some(self.tool.clone()));
        entry
    }
}

impl Entry {
    fn new(mut lineage: Lineage, tool: &str) -> Self {
        lineage.id = format!("{}-{}", lineage.audit.id_prefix, lineage.audit.entries.fetch_add(1, Ordering::Relaxed));
        lineage.tool = cut(tool, MAX_NAME_BYTES);
        let (parent, parent_tool, risk, reason, approved_by, plan_id, session_id, project) = Default::default();
        let record = Record { lineage, parent, parent_tool, risk, reason, approved_by, plan_id, session_id, project };
        Self { record, parameters: "{}".into(), started: Instant::now(), sent: None, has_ended: false }
    }

    pub fn lineage(&self) -> Lineage {
        self.record.lineage.clone()
    }

    pub fn note_call(&mut self, call: &Call) {
        self.record.lineage.tool = cut(call.tool(), MAX_NAME_BYTES);
        self.note_parameters(call.parameters());
        if self.record.parent.is_none() {
            self.audit().activity.show(&self.record.lineage.id, self.line(None, None), None);
        }
    }

    pub fn note_parameters(&mut self, parameters: &impl Serialize) {
        let text = serde_json::to_string(parameters).unwrap_or_default();
        self.parameters = match text.len() > MAX_PARAMETER_BYTES || is_too_deep(&text) {
            true => json!({"cut": cut(&text, MAX_PARAMETER_BYTES), "bytes": text.len(), "sha256": Digest::of(text.as_bytes())})
                .to_string(),
            false => text,
        };
    }

    pub fn note_verdict(&mut self, verdict: &Verdict) {
        (self.record.risk, self.record.reason) = (Some(verdict.risk), Some(verdict.reason));
    }

    pub fn note_approved(&mut self, approved: &Approved) {
        let (risk, reason) = match approved {
            Approved::Editor(call) if call.is_change() => (Risk::ProjectChanging, Reason::Confirmed),
            Approved::Editor(_) => (Risk::ReadOnly, Reason::ReadOnly),
            Approved::Planned(_) => (Risk::ProjectChanging, Reason::Planned),
            Approved::Plugin(_) => return,
        };
        (self.record.risk, self.record.reason) = (Some(risk), Some(reason));
    }

    /// The call itself is a `script.execute`.
    pub fn note_script(&mut self, tool: &str) {
        self.record.parent_tool = Some(cut(tool, MAX_NAME_BYTES));
    }

    pub fn note_plugin(&mut self, digest: Digest) {
        self.record.lineage.sha256 = Some(digest);
    }

    pub fn plugin_digest(&self) -> Option<Digest> {
        self.record.lineage.sha256
    }

    pub fn note_approver(&mut self, approver: Approver) {
        self.record.approved_by = Some(approver);
    }

    pub fn note_plan(&mut self, id: &str) {
        self.record.plan_id = Some(cut(id, MAX_NAME_BYTES));
    }

    pub fn note_editor(&mut self, session_id: Option<&str>, folder: Option<&Path>) {
        self.record.session_id = session_id.map(str::to_owned);
        self.record.project = folder.map(|folder| folder.to_string_lossy().into_owned());
    }

    /// Returns once the record is on disk. A change must not be sent otherwise.
    pub async fn announce(&mut self, commitment: &Commitment) -> Result<(), Failure> {
        let refusal = |why| {
            Failure::new(
                Code::Refused,
                format!("Nothing was sent, because a change must be logged first. {why} Mend that."),
            )
        };
        let log = &self.audit().log;
        let file =
            log.append(&self.line(Some("sending"), None), self.record.lineage.max_file_bytes).map_err(refusal)?;
        let synced =
            tokio::task::spawn_blocking(move || file.sync_data()).await.unwrap_or_else(|error| Err(error.into()));
        synced.map_err(|error| refusal(log.explain(&error)))?;
        self.sent = Some((commitment.clone(), commitment.deliveries()));
        Ok(())
    }

    /// Whether an Editor has got anything since the change was announced.
    pub fn was_delivered(&self) -> bool {
        self.sent.as_ref().is_some_and(|(commitment, before)| commitment.deliveries() > *before)
    }

    pub fn end(mut self, outcome: &Result<Answer, Failure>) {
        match outcome {
            Ok(_) if self.record.reason == Some(Reason::Planned) => self.write("planned", None, None),
            Ok(answer) => self.write("done", None, Some(&answer.result)),
            Err(failure) => self.fail(failure),
        }
    }

    /// For a reply that is no failure.
    pub fn end_as(mut self, outcome: &str, result: Option<&Value>) {
        self.write(outcome, None, result);
    }

    pub fn fail(&mut self, failure: &Failure) {
        if let Some(verdict) = &failure.gate {
            self.note_verdict(verdict);
        }
        self.write(json!(failure.code).as_str().unwrap_or_default(), Some(&failure.message), None);
    }

    fn audit(&self) -> &Audit {
        &self.record.lineage.audit
    }

    fn write(&mut self, outcome: &str, error: Option<&str>, result: Option<&Value>) {
        self.has_ended = true;
        let line = self.line(Some(outcome), error);
        // `status` shows the fault. The call has happened, and its caller must still hear how.
        let _ = self.audit().log.append(&line, self.record.lineage.max_file_bytes);
        if self.record.parent.is_none() {
            self.audit().activity.show(&self.record.lineage.id, line, result);
        }
    }

    fn line(&self, outcome: Option<&str>, error: Option<&str>) -> String {
        let time = humantime::format_rfc3339_millis(SystemTime::now());
        let record = serde_json::to_string(&self.record).unwrap_or_default();
        let fields = record.strip_prefix('{').and_then(|rest| rest.strip_suffix('}')).unwrap_or_default();
        let ms = self.started.elapsed().as_millis();
        let outcome = outcome.map(|outcome| format!(r#","outcome":"{outcome}","ms":{ms}"#)).unwrap_or_default();
        let error =
            error.map(|error| format!(r#","error":{}"#, json!(cut(error, MAX_ERROR_BYTES)))).unwrap_or_default();
        self.audit().without_secrets(format!(
            r#"{{"time":"{time}",{fields}{outcome}{error},"parameters":{}}}"#,
            self.parameters
        ))
    }
}

impl Drop for Entry {
    fn drop(&mut self) {
        match self.has_ended {
            true => {}
            false if self.was_delivered() => {
                self.write("outcome-unknown", Some("The caller left after the change was delivered."), None);
            }
            false => self.write("cancelled", None, None),
        }
    }
}

/// A record must still parse inside its line, and inside a reply that lists lines.
fn is_too_deep(json: &str) -> bool {
    json.matches(['[', '{']).count() > 100 && serde_json::from_str::<Value>(&format!("[[[[[{json}]]]]]")).is_err()
}

/// Never in the middle of a word, since the start of a token would not be recognised and concealed.
fn cut(text: &str, max_bytes: usize) -> String {
    match text.get(..text.floor_char_boundary(max_bytes)).filter(|start| start.len() < text.len()) {
        Some(start) => format!("{}…", start.trim_end_matches(|letter: char| letter.is_ascii_alphanumeric())),
        None => text.into(),
    }
}
