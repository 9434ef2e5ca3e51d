//! Whether anything could answer a tool now.

use std::path::Path;

use scenegate_gate::{DeclaredTool, Obstacle, catalogue};
use scenegate_home::Rules;
use scenegate_project::OfflineEditor;

use crate::services::Services;

#[derive(Clone, Copy)]
pub struct Availability {
    has_editor: bool,
    has_files: bool,
    has_unity_cli: bool,
}

impl Availability {
    /// `project` is the one that the caller named.
    pub fn now(services: &Services, rules: &Rules, project: Option<&Path>) -> Self {
        Self {
            has_editor: services.bridge.status().sessions.iter().any(|session| session.may_have_open(project)),
            has_files: project.or(services.settings.project()).is_some(),
            has_unity_cli: rules.config.unity_cli.is_available(),
        }
    }

    pub fn of_editor_tool(self, tool: &str) -> Option<Obstacle> {
        if catalogue::is_cli_tool(tool) {
            return (!self.has_unity_cli).then_some(Obstacle::NeedsUnityCli);
        }
        let is_answered = self.has_editor || (self.has_files && is_answered_offline(tool));
        (!is_answered).then_some(Obstacle::NeedsLiveEditor)
    }

    pub fn of_plugin_tool(self, tool: &DeclaredTool) -> Option<Obstacle> {
        let lacks_files = tool.reads_project_files && !self.has_editor && !self.has_files;
        let of_its_calls = || tool.editor_tools.iter().find_map(|name| self.of_editor_tool(name));
        lacks_files.then_some(Obstacle::NeedsLiveEditor).or_else(of_its_calls)
    }
}

pub fn is_answered_offline(name: &str) -> bool {
    catalogue::find(name).is_some_and(|tool| tool.name == catalogue::WRITE_TEXT || OfflineEditor::answers(&tool.name))
}
