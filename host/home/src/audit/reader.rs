//! Reads the log as one sequence: the kept lines that have rotated out, then the rolling files. Each line comes once.

use std::collections::{HashMap, HashSet};
use std::fs::{self, File};
use std::hash::{BuildHasher, RandomState};
use std::io::{BufRead, BufReader, Read, Seek};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use memchr::memmem;
use rev_lines::RawRevLines;
use scenegate_system::{FileContext, FileError};

use super::kept::KeptFiles;
use super::record::Record;
use super::rolling::RollingFiles;
use crate::folder::Home;

const BLOCK_BYTES: usize = 256 << 10;

/// The log as it was when it was opened.
pub struct AuditReader {
    /// Oldest first, each with its length.
    kept: Vec<(PathBuf, u64)>,
    /// Newest first.
    rolling: Vec<(PathBuf, File)>,
}

/// Where a line was found.
#[derive(Clone, Copy, PartialEq)]
pub enum Place {
    Rolling,
    /// The reads around it are gone.
    KeptOnly,
}

/// Remembers lines by their hashes, since the rolling files hold hundreds of thousands.
#[derive(Default)]
struct SeenLines(RandomState, HashSet<u64>);

impl SeenLines {
    fn add(&mut self, line: &[u8]) {
        self.1.insert(self.0.hash_one(Record::trim(line)));
    }

    fn has(&self, line: &[u8]) -> bool {
        self.1.contains(&self.0.hash_one(Record::trim(line)))
    }
}

impl AuditReader {
    /// The kept files are measured first. Whatever they then hold has been in the rolling files already.
    pub fn open(home: &Home) -> Result<Self, FileError> {
        let measure = |file: PathBuf| Some((file.clone(), fs::metadata(file).ok()?.len()));
        let kept = KeptFiles::new(home).list()?.into_iter().filter_map(measure).collect();
        Ok(Self { kept, rolling: RollingFiles::new(home).open_all()? })
    }

    pub fn oldest_first(&self, mut visit: impl FnMut(Record)) -> Result<(), FileError> {
        self.lines(|line| Record::parse(line).into_iter().for_each(&mut visit))
    }

    /// Reads no more than `visit` asks for.
    pub fn newest_first(&self, mut visit: impl FnMut(Record, Place) -> ControlFlow<()>) -> Result<(), FileError> {
        let mut seen = SeenLines::default();
        let mut goes_on =
            |line: &[u8], place| Record::parse(line).is_none_or(|record| visit(record, place).is_continue());
        for (path, file) in &self.rolling {
            for line in RawRevLines::with_capacity(BLOCK_BYTES, file) {
                let line = line.cannot_be("read", path)?;
                seen.add(&line);
                if !goes_on(&line, Place::Rolling) {
                    return Ok(());
                }
            }
        }
        for (path, length) in self.kept.iter().rev() {
            let mut lines = Vec::new();
            each_kept_line(path, *length, &seen, |line| lines.push(line.to_vec()))?;
            if !lines.iter().rev().all(|line| goes_on(line, Place::KeptOnly)) {
                break;
            }
        }
        Ok(())
    }

    /// The newest `count` records that `is_wanted`, oldest first.
    pub fn latest(&self, count: usize, is_wanted: impl Fn(&Record) -> bool) -> Result<Vec<Record>, FileError> {
        let mut records = Vec::new();
        self.newest_first(|record, _| {
            records.extend(Some(record).filter(|record| records.len() < count && is_wanted(record)));
            if records.len() < count { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        })?;
        records.reverse();
        Ok(records)
    }

    /// Each `callId` under which a change was sent, with the last outcome on record: those that ended within `window`,
    /// and those with no end that could have been running then.
    pub fn sent_call_ids(
        mut self,
        window: Duration,
        longest_run: Duration,
    ) -> Result<HashMap<(String, String), String>, FileError> {
        let [ended_since, sent_since] = [window, window + longest_run].map(|age| {
            SystemTime::now().checked_sub(age).unwrap_or(SystemTime::UNIX_EPOCH).max(SystemTime::UNIX_EPOCH)
        });
        let is_recent =
            |path: &Path| fs::metadata(path).and_then(|file| file.modified()).is_ok_and(|at| at >= sent_since);
        self.kept.retain(|(path, _)| is_recent(path));
        self.rolling.retain(|(path, _)| is_recent(path));

        let mut latest: HashMap<(String, String), Record> = HashMap::new();
        self.lines(|line| {
            let Some(record) = memmem::find(line, br#""callId":"#).and_then(|_| Record::parse(line)) else { return };
            let id = (record.text("agent").to_owned(), record.text("callId").to_owned());
            let is_its_end = || latest.get(&id).is_some_and(|sent| sent.text("id") == record.text("id"));
            if record.text("parent").is_empty() && (record.text("outcome") == "sending" || is_its_end()) {
                latest.insert(id, record);
            }
        })?;
        latest.retain(|_, record| {
            let since = if record.text("outcome") == "sending" { sent_since } else { ended_since };
            humantime::parse_rfc3339(record.text("time")).is_ok_and(|time| time >= since)
        });
        Ok(latest.into_iter().map(|(id, record)| (id, record.text("outcome").to_owned())).collect())
    }

    fn lines(&self, mut visit: impl FnMut(&[u8])) -> Result<(), FileError> {
        let mut seen = SeenLines::default();
        if !self.kept.is_empty() {
            self.each_rolling_line(|line| seen.add(line))?;
        }
        self.kept.iter().try_for_each(|(path, length)| each_kept_line(path, *length, &seen, &mut visit))?;
        self.each_rolling_line(visit)
    }

    fn each_rolling_line(&self, mut visit: impl FnMut(&[u8])) -> Result<(), FileError> {
        self.rolling.iter().rev().try_for_each(|(path, file)| {
            let mut file = file;
            let length = file.rewind().and_then(|()| file.metadata()).cannot_be("read", path)?.len();
            each_line(file.take(length), &mut visit).cannot_be("read", path)
        })
    }
}

fn each_kept_line(path: &Path, length: u64, seen: &SeenLines, mut visit: impl FnMut(&[u8])) -> Result<(), FileError> {
    let unless_seen = |line: &[u8]| Some(line).filter(|line| !seen.has(line)).into_iter().for_each(&mut visit);
    File::open(path).and_then(|file| each_line(file.take(length), unless_seen)).cannot_be("read", path)
}

fn each_line(file: impl Read, mut visit: impl FnMut(&[u8])) -> std::io::Result<()> {
    BufReader::with_capacity(BLOCK_BYTES, file).split(b'\n').try_for_each(|line| line.map(|line| visit(&line)))
}
