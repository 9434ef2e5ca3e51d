//! One step: `{"do": …}` with its operands. It ends as `{"ok": …}` or `{"error": …}`.

use std::fmt::Debug;
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::bindings::scenegate::plugin::editor;
use crate::bindings::wasi::config::store as settings;
use crate::bindings::wasi::keyvalue::{atomics, batch, store};
use crate::request;

pub struct Step<'a>(pub &'a Value);

impl Step<'_> {
    pub fn text(&self, key: &str) -> Option<&str> {
        self.0.get(key)?.as_str()
    }

    pub fn number(&self, key: &str) -> usize {
        self.0.get(key).and_then(Value::as_u64).unwrap_or_default() as usize
    }

    /// The text under `value`, and as many more bytes as `bytes` says.
    pub fn value(&self) -> Vec<u8> {
        [self.text("value").unwrap_or_default().as_bytes(), &vec![b'x'; self.number("bytes")]].concat()
    }
}

/// With `"must": true`, a step's error is the tool's.
pub fn take(step: &Value) -> Result<Value, String> {
    match attempt(&Step(step)) {
        Ok(result) => Ok(json!({"ok": result})),
        Err(error) if step.get("must").is_some() => Err(error),
        Err(error) => Ok(json!({"error": error})),
    }
}

fn attempt(step: &Step<'_>) -> Result<Value, String> {
    let key = step.text("key").unwrap_or_default();
    let bucket = || store::open(step.text("bucket").unwrap_or_default()).map_err(show);
    Ok(match step.text("do").unwrap_or_default() {
        "settings" => settings::get_all().map_err(show)?.into_iter().collect(),
        "setting" => json!(settings::get(key).map_err(show)?),
        "get" => json!(bucket()?.get(key).map_err(show)?.as_deref().map(String::from_utf8_lossy)),
        "getMany" => {
            json!(batch::get_many(&bucket()?, &vec![key.to_owned(); step.number("times")]).map_err(show)?.len())
        }
        "set" => json!(bucket()?.set(key, &step.value()).map_err(show)?),
        "delete" => json!(bucket()?.delete(key).map_err(show)?),
        "keys" => json!(bucket()?.list_keys(None).map_err(show)?.keys),
        "increment" => json!(atomics::increment(&bucket()?, key, 1).map_err(show)?),
        "request" => request::send(step)?,
        "call" => {
            let parameters = step.0.get("params").unwrap_or(&Value::Null).to_string();
            let result = editor::call(step.text("tool").unwrap_or_default(), &parameters).map_err(show)?;
            serde_json::from_str(&result).map_err(show)?
        }
        "spin" => json!(spin(step.number("ms"))),
        "hold" => {
            let mut memory = Vec::<u8>::new();
            memory.try_reserve_exact(step.number("bytes")).map_err(show)?;
            json!(std::hint::black_box(memory.leak()).len())
        }
        other => return Err(format!("there is no step {other:?}")),
    })
}

pub fn spin(milliseconds: usize) {
    let end = Instant::now() + Duration::from_millis(milliseconds as u64);
    while Instant::now() < end {}
}

pub fn show(error: impl Debug) -> String {
    format!("{error:?}")
}
