//! `history/changes`: a file for each day, with a line for each change that has ended.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use scenegate_gate::CannotRevert;
use scenegate_system::{FileContext, FileError};
use serde::{Deserialize, Serialize};

use super::change::{CallFacts, ObjectChange};
use super::edit::{self, Edit};
use super::store::Store;

const DATE_LENGTH: usize = "2026-12-24".len();

#[derive(Clone, Default, Deserialize, Serialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Record {
    pub call: CallFacts,
    pub edits: Vec<Edit>,
    pub objects: Vec<ObjectChange>,
    /// Why it is not known which files it changed.
    pub fault: Option<CannotRevert>,
    pub was_cut_off: bool,
    pub ran_beside_another: bool,
    pub reverts: Vec<String>,
}

impl Record {
    pub fn is_empty(&self) -> bool {
        self.edits.is_empty() && self.objects.is_empty() && self.fault.is_none()
    }

    pub fn cannot_revert(&self) -> Option<CannotRevert> {
        let lost = self.edits.iter().filter_map(|edit| Some((edit.path.as_str(), edit.lost?)));
        self.fault.clone().or_else(|| edit::cannot_revert(lost))
    }

    pub fn warnings(&self) -> Vec<String> {
        let cut_off = "The call was cut off, so its files were compared later, and may include edits made until then.";
        let beside = "The call ran beside another change, so the two may have been given each other's files.";
        let warnings = [(self.was_cut_off, cut_off), (self.ran_beside_another, beside)];
        warnings
            .into_iter()
            .filter(|(holds, _)| *holds && !self.edits.is_empty())
            .map(|(_, text)| text.into())
            .collect()
    }
}

pub struct Journal {
    folder: PathBuf,
}

impl Journal {
    pub fn new(history: &Path) -> Self {
        Self { folder: history.join("changes") }
    }

    pub fn day_file(&self, time: &str) -> PathBuf {
        self.folder.join(format!("{}.jsonl", time.get(..DATE_LENGTH).unwrap_or(time)))
    }

    /// Gives the file, which has not been synced.
    pub fn append(&self, record: &Record, store: &Store) -> Result<PathBuf, FileError> {
        let file = self.day_file(&record.call.time);
        let append = || {
            // The first newline ends a line that a crash cut off.
            let line = format!("\n{}\n", serde_json::to_string(record)?);
            store.note_growth(line.len() as u64);
            fs::create_dir_all(&self.folder)?;
            File::options().create(true).append(true).open(&file)?.write_all(line.as_bytes())
        };
        append().cannot_be("written", &file).map(|()| file)
    }

    pub fn has(&self, call: &CallFacts) -> Result<bool, FileError> {
        Ok(read(&self.day_file(&call.time))?.0.iter().any(|record| record.call.id == call.id))
    }

    /// Oldest first.
    pub fn days(&self) -> Result<Vec<PathBuf>, FileError> {
        let mut days = files_in(&self.folder)?;
        days.retain(|file| file.extension().is_some_and(|extension| extension == "jsonl"));
        Ok(days)
    }

    /// From the day of `since` on, oldest first, and a warning about the lines that could not be read.
    pub fn records(&self, since: Option<&str>) -> Result<(Vec<Record>, Option<String>), FileError> {
        let first = since.map(|time| self.day_file(time));
        let (mut records, mut damaged, mut ids) = (Vec::new(), 0, HashSet::new());
        for day in self.days()?.into_iter().filter(|day| first.as_ref().is_none_or(|first| day >= first)) {
            let (found, unread) = read(&day)?;
            records.extend(found.into_iter().filter(|record| ids.insert(record.call.id.clone())));
            damaged += unread;
        }
        records.sort_by(|left, right| left.call.time.cmp(&right.call.time));
        let warning = format!("Damaged lines in {} were left out: {damaged}.", self.folder.display());
        Ok((records, (damaged > 0).then_some(warning)))
    }
}

fn read(day: &Path) -> Result<(Vec<Record>, usize), FileError> {
    let (mut records, mut damaged) = (Vec::new(), 0);
    let file = match File::open(day).cannot_be("read", day) {
        Err(error) if error.is_not_found() => return Ok((records, damaged)),
        file => file?,
    };
    for line in BufReader::new(file).split(b'\n') {
        let line = line.cannot_be("read", day)?;
        match serde_json::from_slice(&line) {
            Ok(record) => records.push(record),
            Err(_) => damaged += usize::from(!line.trim_ascii().is_empty()),
        }
    }
    Ok((records, damaged))
}

/// Sorted. A folder that is not there is an empty one.
pub fn files_in(folder: &Path) -> Result<Vec<PathBuf>, FileError> {
    let list = || fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>();
    let mut files = match list().cannot_be("read", folder) {
        Err(error) if error.is_not_found() => Vec::new(),
        files => files?,
    };
    files.sort();
    Ok(files)
}

/// In the audit log's form.
pub fn time_text(time: SystemTime) -> String {
    humantime::format_rfc3339_millis(time.max(SystemTime::UNIX_EPOCH)).to_string()
}
