//! What a project has written for the agent's skill. Agents follow it, so it needs trust as the project's plugins do.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use scenegate_gate::{Digest, Failure};
use scenegate_home::Rules;

use crate::bundle::Bundle;
use crate::finder::component_files;
use crate::found::project_plugins;

const EXTRA_FOLDERS: [&str; 2] = [".scenegate", ".unityctl"];
const EXTRA_FILE: &str = "skill-extra.md";

/// Each file is read once, and one digest covers them all.
pub struct Notes {
    project: PathBuf,
    /// By path from the project's folder.
    texts: BTreeMap<String, String>,
}

impl Notes {
    /// Their name in a `[[trusted]]` table. No plugin can have it.
    pub const TRUSTED_AS: &str = "project notes";

    pub fn read(project: &Path) -> Result<Self, Failure> {
        let plugins = project_plugins(project);
        let of_plugins = component_files(&plugins).into_iter().map(|(name, _)| (plugins.clone(), skill_file(&name)));
        let extras = EXTRA_FOLDERS.map(|folder| (project.join(folder), EXTRA_FILE.to_owned()));
        let mut texts = BTreeMap::new();
        for (folder, file) in extras.into_iter().chain(of_plugins) {
            let path = folder.join(&file);
            if path.symlink_metadata().is_ok() {
                let text = Bundle::open(&folder, Some(project)).and_then(|mut bundle| bundle.read_text(&file));
                let text = text.map_err(|why| crate::invalid(format!("{}: {why}", folder.display())))?;
                texts.insert(key(project, &path), text.replace("\r\n", "\n"));
            }
        }
        Ok(Self { project: project.into(), texts })
    }

    /// Each one's path from the project's folder, and its text.
    pub fn files(&self) -> &BTreeMap<String, String> {
        &self.texts
    }

    pub fn digest(&self) -> Digest {
        Digest::of(serde_json::json!(self.texts).to_string().as_bytes())
    }

    pub fn are_trusted(&self, rules: &Rules) -> bool {
        rules.trusts(Self::TRUSTED_AS, self.digest())
    }

    /// Those that belong to no plugin.
    pub fn extras(&self) -> impl Iterator<Item = &String> {
        EXTRA_FOLDERS.iter().filter_map(|folder| self.texts.get(&format!("{folder}/{EXTRA_FILE}")))
    }

    pub fn of_plugin(&self, name: &str) -> Option<&String> {
        self.texts.get(&key(&self.project, &project_plugins(&self.project).join(skill_file(name))))
    }
}

/// The name of the file beside a WASM plugin.
pub fn skill_file(plugin: &str) -> String {
    format!("{plugin}.skill.md")
}

fn key(project: &Path, file: &Path) -> String {
    file.strip_prefix(project).unwrap_or(file).to_string_lossy().replace('\\', "/")
}
