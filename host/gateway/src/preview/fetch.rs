//! Makes a preview's reads. They are the gateway's own: each passes the gate as a read, and none is logged.

use std::time::Duration;

use scenegate_bridge::{Deliveries, Editor};
use scenegate_gate::catalogue::{self, BATCH};
use scenegate_gate::{Answer, Call, Code, Consent, EditorCall, Failure, Policy, decide};
use scenegate_project::Project;
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::task::{block_in_place, spawn_blocking};
use tokio::time::timeout;

use super::facts::{Facts, Read};
use crate::context::Context;
use crate::destination::{Destination, Source};
use crate::normalise::Normaliser;

/// The person is asked no later than this, whatever is still unknown. An Editor that compiles answers nothing.
const EDITOR_LIMIT: Duration = Duration::from_secs(5);
/// The first search of a big project has to index it.
const FILES_LIMIT: Duration = Duration::from_secs(15);
const MAX_READS: usize = 200;
/// Each one goes through the whole index.
const MAX_SEARCHES: usize = 50;

/// Reads to which an Editor has nothing to add.
const ALWAYS_SAVED: [&str; 2] = ["script.read", "package.list"];

const FROM_SAVED_FILES: &str =
    "Objects and their values were looked up in the saved files, so changes that Unity has not saved are not seen.";

pub struct Fetcher<'a> {
    pub context: &'a Context<'a>,
    policy: &'a Policy,
    destination: &'a Destination,
    /// `None` if its files cannot be seen from here.
    pub project: Option<Project>,
}

/// One command's part of a batch's result.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Row {
    success: bool,
    result: Value,
    error: String,
    warnings: Vec<String>,
}

impl<'a> Fetcher<'a> {
    pub fn new(context: &'a Context<'a>, policy: &'a Policy, destination: &'a Destination) -> Self {
        let project = destination.folder.as_deref().and_then(|folder| context.open_project(folder).ok());
        Self { context, policy, destination, project }
    }

    pub fn normalise(&self, tool: &str, parameters: &Value) -> Call {
        let normaliser = Normaliser {
            bridge: &self.context.services.bridge,
            rules: self.context.rules,
            policy: self.policy,
            site: Some(self.destination.site()),
            session_id: self.destination.session_id(),
            folder: self.destination.folder.as_deref(),
            is_plugin: &|_| false,
            is_for_preview: true,
        };
        normaliser.normalise(tool, parameters).0
    }

    /// Gives a warning if what it read may be out of date.
    pub async fn fetch(&self, facts: &mut Facts) -> Option<String> {
        let (mut searches, mut of_files, mut of_editor) = (Vec::new(), Vec::new(), Vec::new());
        let editor = self.editor_to_ask(facts);
        for read in facts.take_new() {
            match read.tool {
                tool if catalogue::is_saved_tool(tool) => searches.push(read),
                tool if ALWAYS_SAVED.contains(&tool) => of_files.push(read),
                _ if editor.is_some() => of_editor.push(read),
                _ => of_files.push(read),
            }
        }
        searches.truncate(MAX_SEARCHES);
        tokio::join!(
            self.read_all(&mut searches, None),
            self.read_all(&mut of_files, None),
            self.read_all(&mut of_editor, editor)
        );
        let may_be_stale = self.destination.editor.is_some()
            && of_files.iter().any(|read| !ALWAYS_SAVED.contains(&read.tool) && read.outcome.is_ok());
        may_be_stale.then(|| FROM_SAVED_FILES.into())
    }

    /// The stock add-on is never asked, since its reads can run the project's code. The first release of ours gets no
    /// command that it did not get before, unless only it can say which object an id means.
    fn editor_to_ask(&self, facts: &Facts) -> Option<&Editor> {
        let editor = self.destination.editor.as_ref().filter(|_| self.destination.source == Source::Editor)?;
        let has_id = |read: &Read| {
            read.parameters.get("name").and_then(Value::as_str).is_some_and(|name| name.starts_with("id:"))
        };
        (!editor.is_stock && (editor.lists_features() || facts.reads.iter().any(has_id))).then_some(editor)
    }

    /// As one batch, so that an Editor answers them all in one of its frames.
    async fn read_all(&self, reads: &mut [&mut Read], editor: Option<&Editor>) {
        let mut allowed: Vec<&mut Read> = Vec::new();
        block_in_place(|| {
            for read in reads.iter_mut().take(MAX_READS.min(self.policy.limits.batch_commands())) {
                match self.allow(read.tool, &read.parameters) {
                    Ok(_) => allowed.push(read),
                    Err(refusal) => read.outcome = Err(refusal.message.clone()),
                }
            }
        });
        if allowed.is_empty() {
            return;
        }
        let commands: Value =
            allowed.iter().map(|read| json!({"tool": read.tool, "params": read.parameters})).collect();
        let (report, why) = match self.send(&json!({"commands": commands}), editor).await {
            Ok(answer) => (answer.result, "The Editor's reply left it out.".into()),
            Err(mut failure) => (failure.details.take().unwrap_or_default(), failure.message.clone()),
        };
        let mut rows = report.get("results").and_then(|rows| Vec::<Row>::deserialize(rows).ok()).into_iter().flatten();
        for read in allowed {
            read.outcome = match rows.next() {
                Some(Row { success: true, result, warnings, .. }) => Ok(Answer { result, warnings }),
                Some(Row { error, .. }) => Err(error),
                None => Err(why.clone()),
            };
        }
    }

    /// Without consent, the gate lets nothing through but a read.
    fn allow(&self, tool: &str, parameters: &Value) -> Result<EditorCall, Failure> {
        decide(self.policy, self.normalise(tool, parameters), Consent::Withheld).allow()?.into_editor_call()
    }

    async fn send(&self, batch: &Value, editor: Option<&Editor>) -> Result<Answer, Failure> {
        let (call, services) = (self.allow(BATCH, batch)?, self.context.services);
        let unknown = |why: &str| Failure::new(Code::ToolFailed, why);
        if let Some(editor) = editor {
            let answered =
                timeout(EDITOR_LIMIT, services.bridge.send(editor, &call, None, &Deliveries::default())).await;
            return answered.map_err(|_| unknown("The Editor did not answer in time."))?;
        }
        let project = self.project.clone().ok_or_else(|| unknown("The gateway cannot see the project's files."))?;
        let offline = services.offline.clone();
        let answered = timeout(FILES_LIMIT, spawn_blocking(move || offline.answer(&project, &call, None))).await;
        answered
            .map_err(|_| unknown("The project is still being indexed."))?
            .map_err(|error| unknown(&error.to_string()))?
    }
}
