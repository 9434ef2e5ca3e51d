//! A change that is under way. It is on disk before the change is sent, so that a kill loses nothing.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use scenegate_gate::NotKept;
use scenegate_system::write::{self, Readers};
use scenegate_system::{FileContext, FileError};
use serde::{Deserialize, Serialize};

use super::baseline_files::Mark;
use super::journal::{Record, files_in};
use super::named::Named;
use super::tree::{Seen, Tree};

const FOLDER: &str = "open";

#[derive(Deserialize, Serialize)]
pub struct OpenChange {
    /// With the edits that have been found so far. Those of a revert are the ones that it is making.
    pub record: Record,
    pub named: Named,
    /// Of a change of unknown reach: the baseline that it is compared with.
    pub baseline: Option<Mark>,
    /// When the Editor should long have finished.
    pub deadline: SystemTime,
    /// It was cut off, and is followed beside the changes of this process.
    #[serde(skip)]
    pub is_taken_in: bool,
}

impl OpenChange {
    pub fn new(record: Record, named: Named, deadline: SystemTime) -> Self {
        Self { record, named, baseline: None, deadline, is_taken_in: false }
    }

    /// The files of a project's open changes. `project` is its folder in the history.
    pub fn files(project: &Path) -> Result<Vec<PathBuf>, FileError> {
        let mut files = files_in(&project.join(FOLDER))?;
        files.retain(|file| file.extension().is_some_and(|extension| extension == "json"));
        Ok(files)
    }

    /// `None` for a file that has gone, or that a kill cut short before its change could be sent.
    pub fn read(file: &Path) -> Result<Option<Self>, FileError> {
        match fs::read(file).cannot_be("read", file) {
            Err(error) if error.is_not_found() => Ok(None),
            bytes => Ok(serde_json::from_slice(&bytes?).ok()),
        }
    }

    pub fn id(&self) -> &str {
        &self.record.call.id
    }

    pub fn is_revert(&self) -> bool {
        !self.record.reverts.is_empty()
    }

    pub fn file(&self, project: &Path) -> PathBuf {
        project.join(FOLDER).join(format!("{}.json", self.id()))
    }

    /// Gives the file, which has not been synced.
    pub fn create(&self, project: &Path) -> Result<PathBuf, FileError> {
        let file = self.file(project);
        let write =
            || fs::create_dir_all(project.join(FOLDER)).and_then(|()| fs::write(&file, serde_json::to_vec(self)?));
        write().cannot_be("written", &file).map(|()| file)
    }

    pub fn save(&self, project: &Path) -> Result<(), FileError> {
        let file = self.file(project);
        let text = serde_json::to_vec(self).map_err(std::io::Error::from).cannot_be("written", &file)?;
        write::replace(&file, &text, Readers::OwnerOnly)
    }

    /// For a change that nobody saw end. What cannot have been its work must not be reverted as if it were.
    pub fn disown_later_edits(&mut self, tree: &Tree) {
        self.record.was_cut_off = true;
        for edit in &mut self.record.edits {
            let is_late = matches!(tree.look(&edit.path), Some(Seen::File(now)) if now.stamp.changed() > self.deadline);
            if is_late || self.named.contradicts(edit) {
                edit.lost = Some(NotKept::CutOff);
            }
        }
    }
}
