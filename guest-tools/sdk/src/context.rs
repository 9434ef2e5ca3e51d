use std::cell::RefCell;
use std::collections::BTreeMap;
use std::fmt;
use std::io::Write;
use std::path::{Path, PathBuf};

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::Result;
#[cfg(target_family = "wasm")]
use crate::host;
use crate::http::{Request, Response};
use crate::state::{State, Store};
use crate::tools::Call;

type Editor = dyn Fn(&str, Value) -> Result<Value, EditorError>;
type Network = dyn Fn(&Request) -> Result<Response>;

/// A running tool's way to the Editor, the project's files, its settings and state, the network and the caller.
pub struct Context {
    project: PathBuf,
    editor: Box<Editor>,
    /// `None` in a real run. Each method then calls the host itself, so that a component imports only what it uses.
    stand_ins: Option<StandIns>,
}

struct StandIns {
    settings: Value,
    state: RefCell<BTreeMap<String, Vec<u8>>>,
    network: Option<Box<Network>>,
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
    /// A context for a native test: a project folder, and a function that stands in for the Editor. Its state is
    /// in memory.
    pub fn new(
        project: impl Into<PathBuf>,
        editor: impl Fn(&str, Value) -> Result<Value, EditorError> + 'static,
    ) -> Self {
        let stand_ins = StandIns { settings: json!({}), state: RefCell::default(), network: None };
        Self { project: project.into(), editor: Box::new(editor), stand_ins: Some(stand_ins) }
    }

    #[cfg(target_family = "wasm")]
    pub(crate) fn of_host(editor: fn(&str, Value) -> Result<Value, EditorError>) -> Self {
        Self { project: "/project".into(), editor: Box::new(editor), stand_ins: None }
    }

    /// Gives a native test its settings.
    #[must_use]
    pub fn with_settings(self, settings: Value) -> Self {
        Self { stand_ins: self.stand_ins.map(|others| StandIns { settings, ..others }), ..self }
    }

    /// Gives a native test a function that stands in for every server.
    #[must_use]
    pub fn with_network(self, network: impl Fn(&Request) -> Result<Response> + 'static) -> Self {
        Self { stand_ins: self.stand_ins.map(|others| StandIns { network: Some(Box::new(network)), ..others }), ..self }
    }

    /// The folder that holds `Assets`. Only a tool that declares [`reads_project_files`] can read below it.
    ///
    /// [`reads_project_files`]: crate::Tool::reads_project_files
    pub fn project(&self) -> &Path {
        &self.project
    }

    /// Calls a tool that the running one has declared with [`calls`](crate::Tool::calls) or [`uses`](crate::Tool::uses).
    pub fn call<T: DeserializeOwned>(&self, tool: &str, parameters: impl Serialize) -> Result<T, EditorError> {
        let parameters = serde_json::to_value(parameters)
            .map_err(|error| EditorError::Failed(format!("The parameters for {tool} are not JSON: {error}")))?;
        serde_json::from_value((self.editor)(tool, parameters)?)
            .map_err(|error| EditorError::Failed(format!("The result of {tool} has an unexpected shape: {error}")))
    }

    /// Calls a built-in tool through its types in [`tools`](crate::tools).
    pub fn send<C: Call>(&self, call: &C) -> Result<C::Output, EditorError> {
        self.call(C::NAME, call)
    }

    /// The operator's values for what the plugin has declared with [`settings`](crate::Plugin::settings).
    pub fn settings<S: DeserializeOwned>(&self) -> Result<S> {
        let values = match &self.stand_ins {
            #[cfg(target_family = "wasm")]
            None => host::state::settings()?,
            _ => self.stand_ins()?.settings.clone(),
        };
        Ok(serde_json::from_value(values).map_err(|error| format!("The settings are wrong: {error}"))?)
    }

    /// For a tool that declares [`keeps_state`](crate::Tool::keeps_state).
    pub fn state(&self) -> Result<State<'_>> {
        Ok(State(match &self.stand_ins {
            #[cfg(target_family = "wasm")]
            None => Store::Host(host::state::open()?),
            _ => Store::Memory(&self.stand_ins()?.state),
        }))
    }

    /// Makes a request to one of the tool's [`hosts`](crate::Tool::hosts). A status such as 404 is no error.
    pub fn fetch(&self, request: &Request) -> Result<Response> {
        match &self.stand_ins {
            #[cfg(target_family = "wasm")]
            None => Ok(host::network::fetch(request)?),
            _ => self.stand_ins()?.network.as_ref().ok_or("This test has no network. Use with_network.")?(request),
        }
    }

    fn stand_ins(&self) -> Result<&StandIns> {
        Ok(self.stand_ins.as_ref().ok_or("Only a component has a host.")?)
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_native_test_has_settings_state_and_a_network() {
        let echo = |request: &Request| Ok(Response { status: 200, body: request.body.clone(), ..Response::default() });
        let context = Context::new("", |_, _| Ok(Value::Null)).with_settings(json!({"depth": 2})).with_network(echo);
        let settings: BTreeMap<String, u8> = context.settings().unwrap();
        let response = context.fetch(&Request::new("post", "https://example.com").json(&settings).unwrap()).unwrap();
        context.state().unwrap().set("last", &response.json::<Value>().unwrap()).unwrap();

        let state = context.state().unwrap();
        assert_eq!(state.get("last").unwrap(), Some(json!({"depth": 2})));
        assert!(state.get::<u8>("last").unwrap_err().to_string().contains("unexpected shape"));
        state.delete("last").unwrap();
        assert!(state.keys().unwrap().is_empty());
    }
}
