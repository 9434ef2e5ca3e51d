//! `audit-changes/`: a file for each day, with the lines that must outlive any number of reads.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use memchr::memmem;
use scenegate_system::{FileContext, FileError, Lock};

use super::append::{OpenFile, sync_name};
use super::record::Record;
use super::rolling::RollingFiles;
use crate::folder::Home;

const DAY: Duration = Duration::from_secs(24 * 60 * 60);
const DATE_LENGTH: usize = "2026-12-24".len();

pub struct KeptFiles {
    folder: PathBuf,
}

impl KeptFiles {
    pub fn new(home: &Home) -> Self {
        Self { folder: home.file("audit-changes") }
    }

    pub fn todays(&self) -> PathBuf {
        day_file(&self.folder, &date_of(SystemTime::now()))
    }

    /// Makes the folder, with the changes that a release without it has logged. It appears whole or not at all.
    pub fn create(&self, rolling: &RollingFiles) -> Result<(), FileError> {
        if self.folder.is_dir() {
            return Ok(());
        }
        let _lock = Lock::exclusive(&self.folder.with_added_extension("lock"))?;
        if self.folder.is_dir() {
            return Ok(());
        }
        let draft = self.folder.with_added_extension("new");
        let _ = fs::remove_dir_all(&draft);
        let files = rolling.open_all()?;
        fs::create_dir(&draft).cannot_be("created", &draft)?;
        for (path, file) in files.into_iter().rev() {
            copy_changes(&path, file, &draft)?;
        }
        let publish = || {
            for entry in fs::read_dir(&draft)? {
                File::options().append(true).open(entry?.path())?.sync_data()?;
            }
            fs::rename(&draft, &self.folder)
        };
        publish().inspect(|()| sync_name(&self.folder)).cannot_be("created", &self.folder)
    }

    /// Oldest first.
    pub fn list(&self) -> Result<Vec<PathBuf>, FileError> {
        let entries = match fs::read_dir(&self.folder).cannot_be("read", &self.folder) {
            Err(error) if error.is_not_found() => return Ok(Vec::new()),
            entries => entries?,
        };
        let mut files: Vec<_> = entries.flatten().map(|entry| entry.path()).filter(|file| is_day_file(file)).collect();
        files.sort();
        Ok(files)
    }

    pub fn remove_older_than(&self, days: u32) {
        let Some(start) = SystemTime::now().checked_sub(DAY * days) else { return };
        let oldest = day_file(&self.folder, &date_of(start.max(SystemTime::UNIX_EPOCH)));
        for file in self.list().into_iter().flatten().take_while(|file| *file < oldest) {
            let _ = fs::remove_file(file);
        }
    }
}

fn copy_changes(path: &Path, file: File, folder: &Path) -> Result<(), FileError> {
    let length = file.metadata().cannot_be("read", path)?.len();
    for line in BufReader::new(file.take(length)).split(b'\n') {
        let line = line.cannot_be("read", path)?;
        let has = |text: &str| memmem::find(&line, text.as_bytes()).is_some();
        let record = (has(r#""reason":"confirmed""#) || has(r#""tool":"run.end""#)).then(|| Record::parse(&line));
        if let Some(record) = record.flatten().filter(|record| record.text("outcome") != "dry-run") {
            let day = day_file(folder, record.text("time").get(..DATE_LENGTH).unwrap_or_default());
            if is_day_file(&day) && day.parent() == Some(folder) {
                let text = String::from_utf8_lossy(Record::trim(&line));
                OpenFile::new(&day).and_then(|kept| kept.append(&text, &mut 0)).cannot_be("written", &day)?;
            }
        }
    }
    Ok(())
}

fn date_of(time: SystemTime) -> String {
    humantime::format_rfc3339(time).to_string().chars().take(DATE_LENGTH).collect()
}

fn day_file(folder: &Path, date: &str) -> PathBuf {
    folder.join(format!("{date}.jsonl"))
}

fn is_day_file(file: &Path) -> bool {
    let date = file.file_name().and_then(|name| name.to_str()?.strip_suffix(".jsonl"));
    date.is_some_and(|date| humantime::parse_rfc3339(&format!("{date}T00:00:00Z")).is_ok())
}
