//! The home's record of the studio files that were accepted, and the folder of their plugins.
//!
//! Plugins are stored under their digests, and count only once the record names them. So one write of the record
//! takes a project from the old set to the new one.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use scenegate_gate::{Asks, Digest};
use scenegate_system::write::{self, Readers};
use scenegate_system::{FileError, Lock, read};
use serde::{Deserialize, Serialize};

use crate::error::HomeError;
use crate::folder::Home;
use crate::publishers::{PublicKey, Publisher};

/// One project's studio file, as it was accepted.
#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Accepted {
    /// Canonical.
    pub project: PathBuf,
    pub text: String,
    /// The studio publisher's key that signed it. Without one, the operator accepted it by digest or at a terminal.
    pub vouched_by: Option<PublicKey>,
    pub plugins: Vec<AcceptedPlugin>,
    /// The `first_asks` of every plugin that an earlier file listed, so that leaving one out for a while resets nothing.
    #[serde(default)]
    pub earlier_asks: BTreeMap<String, Asks>,
}

#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct AcceptedPlugin {
    pub name: String,
    pub version: String,
    pub source: String,
    pub sha256: Digest,
    pub asks: Asks,
    /// Of the first build of this name that was accepted for the project. It passes from file to file.
    pub first_asks: Asks,
}

#[derive(Clone, Debug, PartialEq)]
pub struct StudioStore {
    folder: PathBuf,
}

impl Accepted {
    pub fn digest(&self) -> Digest {
        Digest::of(self.text.as_bytes())
    }

    /// Of its own plugins and of earlier files', by name.
    pub fn first_asks(&self) -> BTreeMap<String, Asks> {
        let own = self.plugins.iter().map(|plugin| (plugin.name.clone(), plugin.first_asks.clone()));
        self.earlier_asks.clone().into_iter().chain(own).collect()
    }

    /// False once the publisher that signed it has been removed, or can no longer vouch for a studio file.
    pub fn is_vouched_for(&self, publishers: &[Publisher]) -> bool {
        let vouches = |key: &PublicKey| publishers.iter().any(|publisher| publisher.studio && publisher.key == *key);
        self.vouched_by.as_ref().is_none_or(vouches)
    }
}

impl StudioStore {
    pub fn new(home: &Home) -> Self {
        Self::at(home.file("studios"))
    }

    pub(crate) fn at(folder: PathBuf) -> Self {
        Self { folder }
    }

    pub(crate) fn folder(&self) -> &Path {
        &self.folder
    }

    pub(crate) fn record(&self) -> PathBuf {
        self.folder.join("accepted.json")
    }

    /// Each project has a folder of its own, since two may hold the same bytes with different signatures.
    pub fn plugin_file(&self, project: &Path, plugin: Digest) -> PathBuf {
        self.plugin_folder(project).join(format!("{plugin}.wasm"))
    }

    /// Hold it from reading what was accepted until the end of [`Self::replace`].
    pub fn lock(&self) -> Result<Lock, FileError> {
        Lock::exclusive(&self.folder.join("lock"))
    }

    pub fn all(&self) -> Result<Vec<Accepted>, HomeError> {
        let file = self.record();
        let text = match read::text(&file) {
            Err(error) if error.is_not_found() => return Ok(Vec::new()),
            text => text?,
        };
        serde_json::from_str(&text).map_err(|error| HomeError::StudiosDamaged { file, why: error.to_string() })
    }

    pub fn of(&self, project: &Path) -> Result<Option<Accepted>, HomeError> {
        Ok(self.all()?.into_iter().find(|accepted| accepted.project == project))
    }

    /// Its plugins must be in place. `None` forgets the project's.
    pub fn replace(&self, _held: &Lock, project: &Path, accepted: Option<&Accepted>) -> Result<(), HomeError> {
        let mut all = self.all()?;
        all.retain(|other| other.project != project);
        all.extend(accepted.cloned());
        let record = serde_json::to_vec_pretty(&all).map_err(|_| HomeError::NotUnicode(project.into()))?;
        write::replace(&self.record(), &record, Readers::OwnerOnly)?;

        let kept = Vec::from_iter(accepted.iter().flat_map(|kept| &kept.plugins).map(|kept| kept.sha256.to_string()));
        for entry in fs::read_dir(self.plugin_folder(project)).into_iter().flatten().flatten() {
            if !kept.iter().any(|digest| entry.file_name().to_string_lossy().starts_with(digest)) {
                // Nothing loads a file that the record does not name.
                let _ = fs::remove_file(entry.path());
            }
        }
        Ok(())
    }

    fn plugin_folder(&self, project: &Path) -> PathBuf {
        const NAME_CHARS: usize = 16;
        let digest = Digest::of(project.as_os_str().as_encoded_bytes()).to_string();
        self.folder.join(String::from_iter(digest.chars().take(NAME_CHARS)))
    }
}
