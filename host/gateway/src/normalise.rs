//! What the gate may know of the world while it normalises a call. Each part is looked up only when asked for.

use std::cell::{Cell, OnceCell};
use std::path::{Path, PathBuf};

use scenegate_bridge::Bridge;
use scenegate_gate::{Call, Surroundings};
use scenegate_home::Rules;
use scenegate_project::Project;
use serde_json::Value;

pub struct Normaliser<'a> {
    pub bridge: &'a Bridge,
    pub rules: &'a Rules,
    /// Whose custom tools count; without one, every Editor's.
    pub session_id: Option<&'a str>,
    /// Whose links are followed.
    pub folder: Option<&'a Path>,
    pub is_plugin: &'a dyn Fn(&str) -> bool,
}

/// Which of an Editor's particulars a call's normal form rests on.
#[derive(Clone, Copy)]
pub struct Needs {
    pub folder: bool,
    pub custom_tools: bool,
}

struct Lookups<'a> {
    of: &'a Normaliser<'a>,
    custom_tools: OnceCell<Vec<String>>,
    project: OnceCell<Option<Project>>,
    has_paths: Cell<bool>,
}

impl Normaliser<'_> {
    pub fn normalise(&self, tool: &str, parameters: &Value) -> (Call, Needs) {
        let (custom_tools, project, has_paths) = Default::default();
        let lookups = Lookups { of: self, custom_tools, project, has_paths };
        let call = Call::to_editor(tool, parameters, &self.rules.policy, &lookups);
        (call, Needs { folder: lookups.has_paths.get(), custom_tools: lookups.custom_tools.get().is_some() })
    }
}

impl Surroundings for Lookups<'_> {
    fn is_plugin(&self, plugin: &str) -> bool {
        (self.of.is_plugin)(plugin)
    }

    fn custom_tools(&self) -> &[String] {
        let announced = || self.of.bridge.custom_tools(self.of.session_id).into_iter().map(|(name, _)| name).collect();
        self.custom_tools.get_or_init(announced)
    }

    fn resolve_links(&self, path: &str, for_change: bool) -> Result<Option<PathBuf>, String> {
        self.has_paths.set(true);
        // An Editor's folder that is no project here, as across a virtual machine, holds no links that we could see.
        let open = || Project::open(self.of.folder?, &self.of.rules.config.linked_folders).ok();
        self.project.get_or_init(open).as_ref().map(|project| project.check_links(path, for_change)).transpose()
    }
}
