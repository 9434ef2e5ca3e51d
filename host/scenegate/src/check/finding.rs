//! One problem that a tool has found.

use clap::ValueEnum;
use scenegate_gate::Object;
use serde::{Deserialize, Serialize};
use serde_json::Value;

#[derive(Clone, Copy, Default, Deserialize, Eq, Ord, PartialEq, PartialOrd, Serialize, ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    #[serde(alias = "info")]
    Note,
    Warning,
    #[default]
    Error,
}

/// What a baseline keeps of a finding. The fields' order is that of the file's lines.
#[derive(Clone, Deserialize, Eq, Hash, Ord, PartialEq, PartialOrd, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Description {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub path: Option<String>,
    pub tool: String,
    pub kind: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub object: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub component: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub field: Option<String>,
    pub message: String,
    /// Of the asset that it is about, such as one that is missing.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub guid: Option<String>,
    /// Of the object.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
    /// Of the asset at `path`, which keeps it when it moves.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file_guid: Option<String>,
}

#[derive(Serialize)]
pub struct Finding {
    pub severity: Severity,
    #[serde(flatten)]
    pub description: Description,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<u64>,
    /// The tool's own keys.
    #[serde(flatten)]
    rest: Object,
}

impl Finding {
    /// Any entry counts, whatever it lacks: a malformed finding must not make a check pass.
    pub fn from_entry(tool: &str, entry: &Value) -> Self {
        let mut rest = entry.as_object().cloned().unwrap_or_default();
        let mut take = |key: &str| rest.shift_remove(key).unwrap_or_default();
        let text = |value: Value| match value {
            Value::Null => None,
            Value::String(text) => Some(text).filter(|text| !text.is_empty()),
            other => Some(other.to_string()),
        };
        let in_project = |path: String| path.strip_prefix("/project/").unwrap_or(&path).to_owned();
        let description = Description {
            path: text(take("path")).map(in_project),
            tool: tool.into(),
            kind: text(take("kind")).unwrap_or_else(|| "finding".into()),
            object: text(take("object")),
            component: text(take("component")),
            field: text(take("field")),
            message: text(take("message")).or_else(|| text(entry.clone())).unwrap_or_else(|| entry.to_string()),
            guid: text(take("guid")),
            id: text(take("id")),
            file_guid: None,
        };
        let severity = Severity::deserialize(take("severity")).unwrap_or_default();
        let line = take("line").as_u64().filter(|&line| line > 0 && i32::try_from(line).is_ok());
        rest.retain(|key, _| key != "tool" && key != "fileGuid");
        Self { severity, description, line, rest }
    }
}

impl Description {
    /// The file, if the finding only says that it could not be checked.
    pub fn unchecked_path(&self) -> Option<&str> {
        self.path.as_deref().filter(|_| self.kind == "unchecked")
    }

    /// The message, after the object, component and field that it is about.
    pub fn sentence(&self) -> String {
        let place =
            Vec::from_iter([&self.object, &self.component, &self.field].into_iter().filter_map(Option::as_deref));
        if place.is_empty() { self.message.clone() } else { format!("{}: {}", place.join(" > "), self.message) }
    }
}
