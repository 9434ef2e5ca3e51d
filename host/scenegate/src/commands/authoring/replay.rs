//! The Editor of a test: it checks each call against the case, and answers from the case or the saved project.

use std::path::PathBuf;

use scenegate_gate::{Answer, Approved, Call, Code, Failure, Policy, Surroundings};
use scenegate_project::{OfflineEditor, Project};
use scenegate_sandbox::EditorPort;
use serde_json::{Value, json};

use super::case::ExpectedCall;
use super::difference;

pub const NAME_A_PROJECT: &str = "name a saved project with the case's \"project\" or with --project";

pub struct Replay<'a> {
    pub plugin: &'a str,
    pub policy: &'a Policy,
    pub project: Option<&'a Project>,
    pub offline: &'a OfflineEditor,
    pub expected: Option<&'a [ExpectedCall]>,
    pub calls_made: usize,
    /// The first way in which the run left the case. The tool may hide the error that it got for it.
    pub deviation: Option<String>,
}

impl Replay<'_> {
    /// How the run's calls differ from those expected.
    pub fn judge(self) -> Option<String> {
        let number = self.calls_made + 1;
        let missing = self.expected.and_then(|calls| calls.get(self.calls_made));
        self.deviation.or(missing.map(|call| format!("Editor call {number}: expected {}, got no call", call.tool)))
    }

    /// Both are in their normal form, so an alias or a number in quotes is no difference.
    fn compare(&self, expected: Option<&ExpectedCall>, actual: &Call) -> Option<String> {
        let parameters = json!(actual.parameters());
        let Some(expected) = expected else {
            return Some(format!(
                "expected no more calls, got {} {}",
                actual.tool(),
                difference::show(Some(&parameters))
            ));
        };
        let expected = Call::to_editor(&expected.tool, &expected.parameters, self.policy, self);
        if expected.tool() != actual.tool() {
            return Some(format!("expected {}, got {}", expected.tool(), actual.tool()));
        }
        difference::first(&format!("{}, parameters", actual.tool()), &json!(expected.parameters()), &parameters)
    }

    fn deviate(&mut self, how: &str) -> Failure {
        let deviation = self.deviation.get_or_insert(format!("Editor call {}: {how}", self.calls_made));
        Failure::new(Code::NoEditor, deviation.as_str())
    }
}

impl EditorPort for Replay<'_> {
    async fn call(
        &mut self,
        tool: &str,
        parameters: &Value,
        approve: &mut (impl FnMut(Call) -> Result<Approved, Failure> + Send),
    ) -> Result<Answer, Failure> {
        let call = Call::to_editor(tool, parameters, self.policy, self);
        let expected = self.expected.map(|calls| calls.get(self.calls_made));
        self.calls_made += 1;
        if let Some(difference) = expected.and_then(|expected| self.compare(expected, &call)) {
            return Err(self.deviate(&difference));
        }
        let reply = expected.flatten().and_then(ExpectedCall::reply);
        match (approve(call).and_then(Approved::into_editor_call), reply, self.project) {
            (Err(refusal), Some(Ok(_)), _) => Err(self.deviate(&format!("the gate stopped it. {refusal}"))),
            (Err(refusal), _, _) => Err(refusal),
            (Ok(_), Some(reply), _) => reply,
            (Ok(call), None, Some(project)) => self.offline.answer(project, &call),
            (Ok(_), None, None) => {
                Err(self
                    .deviate(&format!("nothing answers {tool}. Give it a result in editorCalls, or {NAME_A_PROJECT}.")))
            }
        }
    }
}

impl Surroundings for Replay<'_> {
    fn is_plugin(&self, plugin: &str) -> bool {
        plugin == self.plugin
    }

    fn custom_tools(&self) -> &[String] {
        &[]
    }

    fn resolve_links(&self, path: &str, for_change: bool) -> Result<Option<PathBuf>, String> {
        self.project.map(|project| project.check_links(path, for_change)).transpose()
    }
}
