//! Joins a [`Plugin`] to the WIT world. Only [`export!`](crate::export) uses this.

use serde_json::Value;

use crate::http::Secret;
use crate::{Context, EditorError, Plugin, Tool};

pub use crate::host::bindings;
use bindings::exports::scenegate::plugin::tools::{self, Access};
pub use bindings::exports::scenegate::plugin::tools::{Guest, Manifest};
use bindings::scenegate::plugin::editor;

pub fn describe(plugin: &Plugin) -> Manifest {
    let owned = |names: &[&str]| names.iter().map(ToString::to_string).collect();
    let describe_secret = |&Secret { name, host, header, prefix }: &Secret| tools::Secret {
        name: name.into(),
        host: host.into(),
        header: header.into(),
        prefix: prefix.into(),
    };
    let describe_tool = |tool: &Tool| tools::Tool {
        name: format!("{}.{}", plugin.name, tool.verb),
        description: tool.description.into(),
        access: if tool.changes_project { Access::ProjectChanging } else { Access::ReadOnly },
        input_schema: tool.input_schema().to_string(),
        result_schema: tool.result_schema.map(|schema| schema().to_string()),
        editor_tools: owned(&tool.editor_tools),
        plugin_tools: owned(&tool.plugin_tools),
        reads_project_files: tool.reads_project_files,
        keeps_state: tool.keeps_state,
        hosts: owned(&tool.hosts),
        secrets: tool.secrets.iter().map(describe_secret).collect(),
    };
    Manifest {
        name: plugin.name.into(),
        version: plugin.version.into(),
        description: plugin.description.into(),
        settings_schema: plugin.settings_schema.map(|schema| schema().to_string()),
        tools: plugin.tools.iter().map(describe_tool).collect(),
    }
}

pub fn run(plugin: &Plugin, tool: &str, arguments: &str) -> Result<String, String> {
    plugin.run(&Context::of_host(call_editor), tool, arguments)
}

fn call_editor(tool: &str, parameters: Value) -> Result<Value, EditorError> {
    let result = editor::call(tool, &parameters.to_string()).map_err(|error| match error {
        editor::Error::Denied(message) => EditorError::Denied(message),
        editor::Error::Unavailable(message) => EditorError::Unavailable(message),
        editor::Error::Failed(message) => EditorError::Failed(message),
        editor::Error::OutcomeUnknown(message) => EditorError::OutcomeUnknown(message),
        editor::Error::LimitExceeded(message) => EditorError::LimitExceeded(message),
    })?;
    serde_json::from_str(&result).map_err(|error| EditorError::Failed(format!("{tool} gave invalid JSON: {error}")))
}
