use std::fmt;
use std::io::Write;
use std::path::{Path, PathBuf};

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

type Editor = dyn Fn(&str, Value) -> Result<Value, EditorError>;

/// A running tool's way to the Editor, the project's files and the caller.
pub struct Context {
    project: PathBuf,
    editor: Box<Editor>,
}

/// Why an Editor call did not succeed.
#[derive(Clone, Debug, Eq, PartialEq)]
#[non_exhaustive]
pub enum EditorError {
    /// The gate refused; nothing reached the Editor.
    Denied(String),
    /// No Editor could answer.
    Unavailable(String),
    /// The arguments were wrong, the tool failed, or its result was not of the type asked for.
    Failed(String),
    /// The change may have run. The run's further changes are denied.
    OutcomeUnknown(String),
    /// The run has used up one of its limits.
    LimitExceeded(String),
}

impl Context {
    /// A context for a native test: a project folder, and a function that stands in for the Editor.
    pub fn new(
        project: impl Into<PathBuf>,
        editor: impl Fn(&str, Value) -> Result<Value, EditorError> + 'static,
    ) -> Self {
        Self { project: project.into(), editor: Box::new(editor) }
    }

    /// The folder that holds `Assets`. Only a tool that declares [`reads_project_files`] can read below it.
    ///
    /// [`reads_project_files`]: crate::Tool::reads_project_files
    pub fn project(&self) -> &Path {
        &self.project
    }

    /// Calls an Editor tool that the running tool has declared with [`calls`](crate::Tool::calls).
    pub fn call<T: DeserializeOwned>(&self, tool: &str, parameters: impl Serialize) -> Result<T, EditorError> {
        let parameters = serde_json::to_value(parameters)
            .map_err(|error| EditorError::Failed(format!("The parameters for {tool} are not JSON: {error}")))?;
        serde_json::from_value((self.editor)(tool, parameters)?)
            .map_err(|error| EditorError::Failed(format!("The result of {tool} has an unexpected shape: {error}")))
    }

    /// Moves the caller's progress bar.
    pub fn progress(&self, done: usize, total: usize, text: &str) {
        let line = format!("progress {done}/{total} {}\n", text.replace('\n', " "));
        // Progress is a courtesy: a closed stream must not fail the tool.
        let _ = std::io::stderr().write_all(line.as_bytes());
    }
}

impl fmt::Display for EditorError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (Self::Denied(message)
        | Self::Unavailable(message)
        | Self::Failed(message)
        | Self::OutcomeUnknown(message)
        | Self::LimitExceeded(message)) = self;
        formatter.write_str(message)
    }
}

impl std::error::Error for EditorError {}
