//! What the gate may know of the world while it normalises a call. Each part is looked up only when asked for.

use std::cell::{Cell, OnceCell};
use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use scenegate_bridge::Bridge;
use scenegate_gate::{Call, OnDisk, Policy, Site, Surroundings, file_kinds};
use scenegate_home::Rules;
use scenegate_project::Project;
use serde_json::Value;
use walkdir::WalkDir;

pub struct Normaliser<'a> {
    pub bridge: &'a Bridge,
    pub rules: &'a Rules,
    pub policy: &'a Policy,
    pub site: Option<Site>,
    /// Whose custom tools count; without one, every Editor's.
    pub session_id: Option<&'a str>,
    /// Whose links are followed.
    pub folder: Option<&'a Path>,
    pub is_plugin: &'a dyn Fn(&str) -> bool,
    /// A preview says what a change would do to the files, whatever the rules are.
    pub is_for_preview: bool,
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
        let call = Call::to_editor(tool, parameters, self.policy, &lookups);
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
        self.project().map(|project| project.check_links(path, for_change)).transpose()
    }

    fn look_at(&self, path: &str) -> Option<OnDisk> {
        // Only profiles and approvals care what a change would do to the files.
        let cares = self.of.policy.has_profiles() || self.of.rules.asks_a_person() || self.of.is_for_preview;
        let project = self.project().filter(|_| cares)?;
        let target = project.check_links(path, false).ok()?;
        let real_path =
            target.strip_prefix(project.root()).unwrap_or(&target).to_string_lossy().replace(MAIN_SEPARATOR, "/");
        Some(OnDisk { real_path, exists: target.exists(), is_folder: target.is_dir() })
    }

    /// What cannot be read may be code, and so may whatever a link leads to.
    fn holds_code(&self, folder: &str) -> bool {
        let Some(Ok(target)) = self.project().map(|project| project.check_links(folder, false)) else { return true };
        let is_code = |entry: walkdir::DirEntry| {
            let name = entry.file_name().to_string_lossy();
            entry.path_is_symlink() || name.eq_ignore_ascii_case("package.json") || file_kinds::is_code(&name)
        };
        WalkDir::new(target).into_iter().any(|entry| entry.map_or(true, is_code))
    }

    fn site(&self) -> Option<Site> {
        self.of.site.clone()
    }
}

impl Lookups<'_> {
    /// An Editor's folder that is no project here, as across a virtual machine, holds nothing that we could see.
    fn project(&self) -> Option<&Project> {
        self.project.get_or_init(|| Project::open(self.of.folder?, &self.of.rules.config.linked_folders).ok()).as_ref()
    }
}
