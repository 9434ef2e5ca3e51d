//! What the gate may know of the world while it normalises a call. Each part is looked up only when asked for.

use std::cell::{Cell, OnceCell};
use std::path::{Path, PathBuf};

use scenegate_gate::{Call, Surroundings};
use scenegate_project::Project;
use serde_json::Value;

use super::Gateway;
use crate::settings::Rules;

type IsPlugin<'a> = Box<dyn Fn(&str) -> bool + 'a>;

pub struct View<'a> {
    gateway: &'a Gateway,
    rules: &'a Rules,
    /// Whose custom tools count; without one, every Editor's.
    session_id: Option<&'a str>,
    folder: Option<&'a Path>,
    is_plugin: IsPlugin<'a>,
    custom_tools: OnceCell<Vec<String>>,
    project: OnceCell<Option<Project>>,
    has_paths: Cell<bool>,
}

/// Which of an Editor's particulars a call's normal form rests on.
#[derive(Clone, Copy)]
pub struct Needs {
    pub folder: bool,
    pub custom_tools: bool,
}

impl<'a> View<'a> {
    pub fn new(
        gateway: &'a Gateway,
        rules: &'a Rules,
        session_id: Option<&'a str>,
        folder: Option<&'a Path>,
        is_plugin: IsPlugin<'a>,
    ) -> Self {
        let (custom_tools, project, has_paths) = Default::default();
        Self { gateway, rules, session_id, folder, is_plugin, custom_tools, project, has_paths }
    }

    pub fn normalise(&self, tool: &str, parameters: &Value) -> (Call, Needs) {
        let call = Call::to_editor(tool, parameters, &self.rules.policy, self);
        (call, Needs { folder: self.has_paths.get(), custom_tools: self.custom_tools.get().is_some() })
    }
}

impl Surroundings for View<'_> {
    fn is_plugin(&self, plugin: &str) -> bool {
        (self.is_plugin)(plugin)
    }

    fn custom_tools(&self) -> &[String] {
        let announced =
            || self.gateway.bridge.custom_tools(self.session_id).into_iter().map(|(name, _)| name).collect();
        self.custom_tools.get_or_init(announced)
    }

    fn resolve_links(&self, path: &str, for_change: bool) -> Result<Option<PathBuf>, String> {
        self.has_paths.set(true);
        // An Editor's folder that is no project here, as across a virtual machine, holds no links that we could see.
        let project = self.project.get_or_init(|| Project::open(self.folder?, &self.rules.config.linked_folders).ok());
        project.as_ref().map(|project| project.check_links(path, for_change)).transpose()
    }
}
