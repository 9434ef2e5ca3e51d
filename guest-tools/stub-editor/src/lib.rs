//! An Editor that answers from a recording on standard input, and settings that come from the environment.
//! `scenegate plugin standalone` plugs it into a plugin.

#![cfg(target_family = "wasm")]
#![expect(unsafe_code, reason = "wit-bindgen writes the canonical ABI's glue")]

mod settings;

use std::collections::VecDeque;
use std::io::{self, IsTerminal};
use std::sync::{LazyLock, Mutex};

use serde::Deserialize;
use serde_json::Value;

use exports::scenegate::plugin::editor::{Error, Guest};

wit_bindgen::generate!({
    path: "../../wit/1.1.0",
    inline: "package scenegate:stub; world stub {
        export scenegate:plugin/editor@1.1.0;
        export wasi:config/store@0.2.0-rc.1;
    }",
    world: "scenegate:stub/stub",
    generate_all,
});

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Recording {
    #[serde(default)]
    editor_calls: VecDeque<Recorded>,
}

#[derive(Deserialize)]
struct Recorded {
    tool: String,
    parameters: Option<Value>,
    #[serde(default, deserialize_with = "present")]
    result: Option<Value>,
    error: Option<String>,
    code: Option<String>,
}

/// Tells a result of `null` from none.
fn present<'de, D: serde::Deserializer<'de>>(value: D) -> Result<Option<Value>, D::Error> {
    Value::deserialize(value).map(Some)
}

static RECORDING: LazyLock<Result<Mutex<Recording>, String>> = LazyLock::new(|| read_recording().map(Mutex::new));

fn read_recording() -> Result<Recording, String> {
    const ADVICE: &str = "Give a file made by `scenegate call --record` on standard input";
    let text = if io::stdin().is_terminal() { Ok(String::new()) } else { io::read_to_string(io::stdin()) };
    let text = text.map_err(|error| format!("The recording cannot be read: {error}. {ADVICE}."))?;
    match text.trim_start_matches('\u{feff}').trim() {
        "" => Err(format!("There is no Editor, and no recording. {ADVICE}.")),
        text => serde_json::from_str(text).map_err(|error| format!("The recording is not valid: {error}. {ADVICE}.")),
    }
}

struct Stub;

impl Guest for Stub {
    fn call(tool: String, parameters: String) -> Result<String, Error> {
        let recording = RECORDING.as_ref().map_err(|why| Error::Unavailable(why.clone()))?;
        let next = recording.lock().ok().and_then(|mut recording| recording.editor_calls.pop_front());
        let next = next.ok_or_else(|| Error::Unavailable(format!("The recording ends before this call to {tool}.")))?;
        if !next.tool.eq_ignore_ascii_case(&tool) {
            return Err(Error::Unavailable(format!("The recording's next call is to {}, not {tool}.", next.tool)));
        }
        // Only a warning: the gateway reads several spellings of the same parameters, and this has no catalogue.
        if let Some(recorded) = next.parameters.filter(|recorded| differs(recorded, &parameters)) {
            eprintln!("warning: {tool} was called with {parameters}, but recorded with {recorded}.");
        }
        match (next.result, next.error) {
            (_, Some(message)) => Err(error_of(next.code.as_deref(), message)),
            (Some(result), None) => Ok(result.to_string()),
            (None, None) => Err(Error::Unavailable(format!("The recording holds no reply for this call to {tool}."))),
        }
    }
}

fn differs(recorded: &Value, parameters: &str) -> bool {
    !serde_json::from_str(parameters).is_ok_and(|given: Value| given == *recorded)
}

/// As the gateway's sandbox maps a reply's code.
fn error_of(code: Option<&str>, message: String) -> Error {
    match code {
        None | Some("tool-failed" | "invalid-arguments") => Error::Failed(message),
        Some("refused") => Error::Denied(message),
        Some("outcome-unknown") => Error::OutcomeUnknown(message),
        Some("limit-exceeded") => Error::LimitExceeded(message),
        Some(_) => Error::Unavailable(message),
    }
}

export!(Stub);
