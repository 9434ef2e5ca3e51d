//! Finds the files of all three kinds of plugin. Nothing is compiled or run.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use scenegate_gate::{Digest, names};
use scenegate_project::enclosing_project;
use scenegate_sandbox::Sources;
use serde::Serialize;

use super::{executables, files, scripts};
use crate::gateway::BUNDLED_PLUGINS;
use crate::settings::home::Home;
use crate::settings::{PROJECT_PLUGINS, Settings};

const UNITYCTL_FOLDER: &str = ".unityctl/plugins";

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Wasm,
    Script,
    Executable,
}

/// In order of precedence.
#[derive(Clone, Copy, PartialEq, PartialOrd, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Scope {
    /// From `--plugins`.
    Named,
    Project,
    User,
    Bundled,
}

#[derive(Clone)]
pub struct Found {
    pub name: String,
    pub kind: Kind,
    pub scope: Scope,
    /// A script plugin's folder, or another's file. Empty for a bundled one.
    pub path: PathBuf,
    /// For a project's plugin, the folder that no link may lead out of.
    pub project: Option<PathBuf>,
}

/// The folders that plugins are looked for in. Each list is in order of precedence.
pub struct Inventory {
    project: Option<PathBuf>,
    user_folder: PathBuf,
}

impl Inventory {
    pub fn new(home: &Home, project: Option<&Path>) -> Self {
        Self { project: project.map(Path::to_owned), user_folder: home.plugins() }
    }

    pub fn all(&self, named_folders: &[PathBuf]) -> Vec<Found> {
        [self.components(named_folders), self.scripts(), self.executables()].concat()
    }

    pub fn scripts(&self) -> Vec<Found> {
        self.search(Kind::Script, scripts::claimed_name)
    }

    fn executables(&self) -> Vec<Found> {
        self.search(Kind::Executable, executables::claimed_name)
    }

    fn components(&self, named_folders: &[PathBuf]) -> Vec<Found> {
        let named = named_folders.iter().flat_map(std::path::absolute).map(|folder| (Scope::Named, folder));
        let own = self.project.iter().map(|project| (Scope::Project, project.join(PROJECT_PLUGINS)));
        let folders = named.chain(own).chain([(Scope::User, self.user_folder.clone())]);
        let files =
            folders.flat_map(|(scope, folder)| Sources::files_in(&folder).into_iter().map(move |file| (scope, file)));
        let bundled = BUNDLED_PLUGINS.iter().map(|(name, _)| (Scope::Bundled, ((*name).to_owned(), PathBuf::new())));
        let found = |(scope, (name, path))| {
            let project = self.project.clone().filter(|_| scope == Scope::Project);
            Found { name, kind: Kind::Wasm, scope, path, project }
        };
        files.chain(bundled).map(found).collect()
    }

    fn search(&self, kind: Kind, claimed_name: fn(&Found) -> Option<String>) -> Vec<Found> {
        let mut found = Vec::new();
        for (folder, project) in self.folders() {
            let scope = if project.is_some() { Scope::Project } else { Scope::User };
            let mut paths: Vec<_> =
                fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()).collect();
            paths.sort();
            for path in paths {
                let file_name = names::fold(&path.file_name().unwrap_or_default().to_string_lossy());
                let entry = Found { name: file_name, kind, scope, path, project: project.clone() };
                if !entry.name.starts_with('.') {
                    found.extend(claimed_name(&entry).map(|name| Found { name, ..entry }));
                }
            }
        }
        found
    }

    /// Each with the project that it belongs to.
    fn folders(&self) -> Vec<(PathBuf, Option<PathBuf>)> {
        let own = self.project.iter().flat_map(|project| {
            [PROJECT_PLUGINS, UNITYCTL_FOLDER].map(|folder| (project.join(folder), Some(project.clone())))
        });
        // A build agent's HOME can be inside the checkout.
        let unityctl = std::env::home_dir().map(|home| (home.join(UNITYCTL_FOLDER), enclosing_project(&home)));
        own.chain([(self.user_folder.clone(), None)]).chain(unityctl).collect()
    }
}

impl Found {
    /// Whether these bytes of it may be used.
    pub fn is_trusted_as(&self, digest: Digest, settings: &Settings) -> bool {
        self.scope != Scope::Project || settings.rules().trusts(&self.name, digest)
    }

    /// An untrusted plugin reserves nothing. Whatever then uses the plugin checks again, on the bytes that it uses.
    pub fn holds_its_name(&self, settings: &Settings) -> bool {
        self.scope != Scope::Project || self.digest(settings).is_ok_and(|digest| self.is_trusted_as(digest, settings))
    }

    pub fn digest(&self, settings: &Settings) -> Result<Digest> {
        Ok(match self.kind {
            Kind::Wasm => Digest::of(&self.component(settings)?),
            Kind::Script => scripts::Script::load(self)?.plugin.digest,
            Kind::Executable => executables::Executable::load(self)?.digest,
        })
    }

    pub fn component(&self, settings: &Settings) -> Result<Vec<u8>> {
        match BUNDLED_PLUGINS.iter().find(|(name, _)| self.scope == Scope::Bundled && *name == self.name) {
            Some((_, bytes)) => Ok(bytes.to_vec()),
            None => files::read(&self.path, settings.rules().policy.limits.component_bytes())
                .with_context(|| format!("{} cannot be read", self.path.display())),
        }
    }

    pub fn origin(&self) -> String {
        if self.scope == Scope::Bundled { "bundled".into() } else { self.path.to_string_lossy().into() }
    }

    pub fn how_to_trust(&self) -> String {
        let name = &self.name;
        let is_typable = names::check_plugin_name(name).is_ok();
        let name = if is_typable { name } else { "NAME" };
        format!(
            "A project's own plugin is not used until you trust its present bytes. Read `scenegate plugin inspect \
             {name}`, then run `scenegate plugin trust {name}`."
        )
    }
}
