//! What plugins keep from one run to the next: a file for each plugin and project.

use std::collections::BTreeMap;
use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use scenegate_gate::Digest;
use scenegate_system::write::{self, Readers};
use scenegate_system::{FileContext, FileError, Lock};

use crate::folder::Home;

const FOLDER: &str = "state";

pub type StateEntries = BTreeMap<String, Vec<u8>>;

/// One JSON object, with its values in base64.
pub struct StateStore {
    file: PathBuf,
}

impl StateStore {
    /// `plugin` is a checked name. Runs that have no project share one store.
    pub fn new(home: &Home, plugin: &str, project: Option<&Path>) -> Self {
        let project = project.map(|folder| dunce::canonicalize(folder).unwrap_or_else(|_| folder.into()));
        let name = project.map(|folder| Digest::of(folder.as_os_str().as_encoded_bytes()).to_string());
        Self { file: home.file(FOLDER).join(plugin).join(format!("{}.json", name.as_deref().unwrap_or("no-project"))) }
    }

    pub fn read(&self) -> Result<StateEntries, FileError> {
        let bytes = match fs::read(&self.file) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(StateEntries::new()),
            bytes => bytes.cannot_be("read", &self.file)?,
        };
        let decode = |(key, value): (String, &str)| Some((key, BASE64_STANDARD.decode(value).ok()?));
        let encoded = serde_json::from_slice::<BTreeMap<String, &str>>(&bytes).ok();
        let entries = encoded.and_then(|encoded| encoded.into_iter().map(decode).collect());
        let damaged = || io::Error::other("it is damaged. Delete it, and the plugin starts afresh");
        entries.ok_or_else(damaged).cannot_be("read", &self.file)
    }

    /// `change` gets the entries as they are now, since another run may have ended meanwhile. If it fails, they stay.
    pub fn update(&self, change: impl FnOnce(&mut StateEntries) -> Result<(), String>) -> Result<(), FileError> {
        let _lock = Lock::exclusive(&self.file.with_extension("lock"))?;
        let mut entries = self.read()?;
        change(&mut entries).map_err(io::Error::other).cannot_be("written", &self.file)?;
        let encoded =
            serde_json::Value::from_iter(entries.iter().map(|(key, value)| (key, BASE64_STANDARD.encode(value))));
        write::replace(&self.file, encoded.to_string().as_bytes(), Readers::OwnerOnly)
    }

    /// False if there was none.
    pub fn delete(&self) -> Result<bool, FileError> {
        was_there(fs::remove_file(&self.file), &self.file)
    }

    /// A plugin's stores for every project, but for `kept`. False if there was none.
    pub fn delete_all(home: &Home, plugin: &str, kept: &[Self]) -> Result<bool, FileError> {
        let folder = home.file(FOLDER).join(plugin);
        if kept.is_empty() {
            return was_there(fs::remove_dir_all(&folder), &folder);
        }
        let files = fs::read_dir(&folder).into_iter().flatten().flatten().map(|entry| entry.path());
        let is_doomed = |file: &PathBuf| {
            file.extension().is_some_and(|extension| extension == "json") && kept.iter().all(|kept| kept.file != *file)
        };
        files.filter(is_doomed).try_fold(false, |any, file| Ok(Self { file }.delete()? || any))
    }
}

fn was_there(removal: io::Result<()>, path: &Path) -> Result<bool, FileError> {
    match removal {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(false),
        removal => removal.map(|()| true).cannot_be("deleted", path),
    }
}
