//! What the accepted studio files add to the rules, each in its own project.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use scenegate_gate::{AllowlistEntry, Grant, names};

use super::accepted::{Accepted, AcceptedPlugin, StudioStore};
use super::file::StudioFile;
use crate::profiles::Profiles;
use crate::publishers::Publisher;

#[derive(Clone, Default, PartialEq)]
pub struct Studios {
    each: Vec<Studio>,
    /// Why the record cannot be read. Nobody then knows which profiles bind a caller, so every call is refused.
    pub fault: Option<String>,
}

#[derive(Clone, PartialEq)]
pub struct Studio {
    pub project: PathBuf,
    /// They only narrow, so they outlast the publisher that vouched for them.
    pub profiles: Profiles,
    /// These give nothing once that publisher has been removed.
    pub read_only: Vec<AllowlistEntry>,
    pub grants: BTreeMap<String, Grant>,
    pub plugins: Vec<(AcceptedPlugin, PathBuf)>,
}

/// The project that a call reaches.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Reached {
    #[default]
    NoProject,
    Project(PathBuf),
    /// Its Editor does not say. Every studio's profiles bind it, and none grants it anything.
    Unknown,
}

impl Studios {
    pub(crate) fn load(store: &StudioStore, publishers: &[Publisher]) -> Self {
        let in_force = |accepted| Studio::new(accepted, store, publishers);
        let all = store.all().map_err(|error| error.to_string());
        match all.and_then(|all| all.into_iter().map(in_force).collect()) {
            Ok(each) => Self { each, fault: None },
            Err(fault) => Self { each: Vec::new(), fault: Some(fault) },
        }
    }

    pub fn is_empty(&self) -> bool {
        self.each.is_empty()
    }

    pub fn iter(&self) -> impl Iterator<Item = &Studio> {
        self.each.iter()
    }

    pub fn of(&self, project: &Path) -> Option<&Studio> {
        if self.is_empty() {
            return None;
        }
        let project = dunce::canonicalize(project).unwrap_or_else(|_| project.into());
        self.iter().find(|studio| studio.project == project)
    }

    pub(crate) fn narrow_to(&mut self, other: &Self) {
        for studio in &mut self.each {
            let theirs = other.iter().find(|theirs| theirs.project == studio.project);
            studio.read_only.retain(|entry| theirs.is_some_and(|theirs| theirs.read_only.contains(entry)));
            for (plugin, grant) in &mut studio.grants {
                if theirs.and_then(|theirs| theirs.grants.get(plugin)) != Some(grant) {
                    *grant = grant.restrictions();
                }
            }
            studio.plugins.retain(|plugin| theirs.is_some_and(|theirs| theirs.plugins.contains(plugin)));
        }
    }
}

impl Studio {
    fn new(accepted: Accepted, store: &StudioStore, publishers: &[Publisher]) -> Result<Self, String> {
        let is_vouched_for = accepted.is_vouched_for(publishers);
        let Accepted { project, text, mut plugins, .. } = accepted;
        let unreadable = |why| {
            let advice = "Run `scenegate sync` or `scenegate studio forget` there";
            format!("The studio file that was accepted for {} cannot be read. {advice}: {why}", project.display())
        };
        let mut file = StudioFile::parse(&text).map_err(unreadable)?;
        let profiles = file.profiles_in(&project).map_err(unreadable)?;
        if !is_vouched_for {
            file.read_only.clear();
            file.grants.values_mut().for_each(|grant| *grant = grant.restrictions());
            plugins.clear();
        }
        let files = Vec::from_iter(plugins.iter().map(|plugin| store.plugin_file(&project, plugin.sha256)));
        Ok(Self {
            profiles,
            read_only: file.read_only,
            grants: file.grants,
            plugins: plugins.into_iter().zip(files).collect(),
            project,
        })
    }

    /// Whether one of this plugin's entries or its grant holds only for a signed build.
    pub fn goes_by_publisher(&self, plugin: &str) -> bool {
        let mut entries = self.read_only.iter().filter(|entry| names::family(&entry.tool).as_deref() == Some(plugin));
        entries.any(|entry| entry.publisher.is_some())
            || self.grants.get(plugin).is_some_and(|grant| grant.publisher.is_some())
    }

    /// The plugin that is stored in this file.
    pub fn plugin(&self, file: &Path) -> Option<&AcceptedPlugin> {
        self.plugins.iter().find(|(_, stored)| stored == file).map(|(plugin, _)| plugin)
    }
}

impl From<Option<&Path>> for Reached {
    fn from(project: Option<&Path>) -> Self {
        project.map_or(Self::NoProject, |folder| Self::Project(folder.into()))
    }
}
