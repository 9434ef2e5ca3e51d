//! A line, as it is read. It may be from any release, so it keeps whatever keys it has.

use scenegate_gate::catalogue::BATCH;
use scenegate_system::read::BOM;
use serde::Serialize;
use serde_json::Value;

#[derive(Clone, Serialize)]
#[serde(transparent)]
pub struct Record(Value);

impl Record {
    /// `None` for a line that a crash cut off.
    pub fn parse(line: &[u8]) -> Option<Self> {
        serde_json::from_slice(Self::trim(line)).ok().filter(Value::is_object).map(Self)
    }

    pub(super) fn trim(line: &[u8]) -> &[u8] {
        line.strip_prefix(BOM.as_bytes()).unwrap_or(line).trim_ascii_end()
    }

    /// Empty if the record has no such text.
    pub fn text(&self, key: &str) -> &str {
        self.0.get(key).and_then(Value::as_str).unwrap_or_default()
    }

    pub fn parameters(&self) -> &Value {
        self.0.get("parameters").unwrap_or(&Value::Null)
    }

    /// Names this line among all others, wherever rotation has moved it. It starts with the line's time.
    pub fn position(&self) -> String {
        ["time", "id", "outcome"].map(|key| self.text(key)).join("/")
    }

    /// The tool and parameters of each command of a batch, nested batches opened. Nothing for any other call.
    pub fn commands(&self) -> Vec<(&str, &Value)> {
        let mut commands = Vec::new();
        if self.text("tool") == BATCH {
            collect_commands(self.parameters(), &mut commands);
        }
        commands
    }
}

fn collect_commands<'a>(batch: &'a Value, found: &mut Vec<(&'a str, &'a Value)>) {
    for command in batch.get("commands").and_then(Value::as_array).into_iter().flatten() {
        // A batch whose arguments were wrong is recorded as it was given.
        let parameters = command.get("params").or(command.get("parameters")).unwrap_or(&Value::Null);
        match command.get("tool").and_then(Value::as_str).unwrap_or_default() {
            BATCH => collect_commands(parameters, found),
            tool => found.push((tool, parameters)),
        }
    }
}
