//! How a request ends, and the JSON that the entrances make of that.

use scenegate_gate::{Answer, CannotRevert, Code, Failure, Object, PlannedChange, Preview, Risk, Ruling, Verdict};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::destination::Source;
use crate::recording::RecordedCall;

/// Its serde form is the gateway's own, for keeping it. Callers get [`Self::into_json`].
#[derive(Debug, Deserialize, Serialize)]
pub struct Reply {
    pub outcome: Result<Success, Failure>,
    /// A plugin's, for a caller that asked for them.
    pub editor_calls: Option<Vec<RecordedCall>>,
    /// Of a change or a plan whose files are not kept. Its message is among the warnings too.
    pub cannot_revert: Option<CannotRevert>,
}

#[derive(Debug, Deserialize, Serialize)]
pub enum Success {
    Done { answer: Answer, source: Source },
    Planned { plan: PlanSummary, preview: Preview, source: Source, warnings: Vec<String> },
    Applied { answer: Answer, plan: PlanSummary, source: Source },
    DryRun(DryRun),
}

#[derive(Debug, Deserialize, Serialize)]
pub struct PlanSummary {
    pub id: String,
    pub changes: Vec<PlannedChange>,
}

#[derive(Debug, Deserialize, Serialize)]
pub struct DryRun {
    pub tool: String,
    pub parameters: Object,
    pub verdict: Verdict,
    pub allows_changes: bool,
    /// What the real call would meet at the gate.
    pub failure: Option<Failure>,
    pub warnings: Vec<String>,
}

impl From<Failure> for Reply {
    fn from(failure: Failure) -> Self {
        Self { outcome: Err(failure), editor_calls: None, cannot_revert: None }
    }
}

impl Reply {
    #[must_use]
    pub fn with_warnings(mut self, more: impl IntoIterator<Item = String>) -> Self {
        let warnings = match &mut self.outcome {
            Ok(Success::Done { answer, .. } | Success::Applied { answer, .. }) => &mut answer.warnings,
            Ok(Success::Planned { warnings, .. } | Success::DryRun(DryRun { warnings, .. })) => warnings,
            Err(failure) => &mut failure.warnings,
        };
        warnings.extend(more);
        self
    }

    /// In the shapes that `docs/calling.md` gives.
    pub fn into_json(self) -> Value {
        let mut reply = Object::from_iter([("success".into(), self.outcome.is_ok().into())]);
        let mut last = None;
        let (fields, warnings) = match self.outcome {
            Ok(Success::Done { answer, source }) => (result_fields(answer.result, source), answer.warnings),
            Ok(Success::Applied { answer, plan, source }) => {
                let applied = [("executed", json!(true)), ("plan", json!(plan))];
                (result_fields(answer.result, source).into_iter().chain(applied).collect(), answer.warnings)
            }
            Ok(Success::Planned { plan, preview, source, warnings }) => {
                // A reply that is too long for an agent is cut from its end.
                last = Some(("preview", json!(preview)));
                (vec![("executed", json!(false)), ("plan", json!(plan)), ("source", json!(source))], warnings)
            }
            Ok(Success::DryRun(dry_run)) => (dry_run.fields(), dry_run.warnings),
            Err(failure) => {
                reply.extend(json!(failure).as_object_mut().map(std::mem::take).unwrap_or_default());
                Default::default()
            }
        };
        let warnings = (!warnings.is_empty()).then(|| ("warnings", json!(warnings)));
        let editor_calls = self.editor_calls.map(|calls| ("editorCalls", json!(calls)));
        let cannot_revert = self.cannot_revert.map(|why| ("cannotRevert", json!(why)));
        let fields = fields.into_iter().chain(warnings).chain(cannot_revert).chain(editor_calls).chain(last);
        reply.extend(fields.map(|(key, value)| (key.into(), value)));
        reply.into()
    }
}

/// `json!` would copy the result.
fn result_fields(result: Value, source: Source) -> Vec<(&'static str, Value)> {
    vec![("result", result), ("source", json!(source))]
}

impl DryRun {
    fn fields(&self) -> Vec<(&'static str, Value)> {
        let mut gate = vec![("reason", json!(self.verdict.reason))];
        if let Some(Ruling { decision, profile, rule, why }) = &self.verdict.ruling {
            gate.extend([
                ("decision", json!(decision)),
                ("profile", json!(profile)),
                ("rule", json!(rule)),
                ("why", json!(why)),
            ]);
        }
        if let Some(failure) = &self.failure {
            gate.push(("message", json!(failure.message)));
            gate.extend((failure.code != Code::Refused).then(|| ("code", json!(failure.code))));
        }
        let obstacles = self.failure.as_ref().map(|failure| &failure.obstacles).filter(|found| !found.is_empty());
        let fields = [
            ("dryRun", json!(true)),
            ("executed", json!(false)),
            ("tool", json!(self.tool)),
            ("parameters", json!(self.parameters)),
            ("risk", json!(self.verdict.risk)),
            ("custom", json!(self.verdict.custom)),
            ("projectChangingTools", json!(self.verdict.tools)),
            ("requiresConfirmation", json!(self.verdict.risk == Risk::ProjectChanging)),
            ("destructiveOperationsEnabled", json!(self.allows_changes)),
            ("wouldRun", json!(self.failure.is_none())),
            ("gate", Value::from_iter(gate)),
        ];
        fields.into_iter().chain(obstacles.map(|found| ("obstacles", json!(found)))).collect()
    }
}
