//! Removes what is older than `history_keep_days`, and nothing else, however full the store is.

use std::collections::HashSet;
use std::ffi::OsString;
use std::fs;
use std::path::Path;
use std::time::{Duration, SystemTime};

use memchr::memmem;
use scenegate_system::{FileContext, FileError, Lock};

use super::baseline_files::INDEX;
use super::journal::{files_in, time_text};
use super::ledger::{Shared, TIDY_LOCK};
use super::open_change::OpenChange;

pub const PROJECTS: &str = "projects";
/// The age that was last applied, and the day's file of that time.
const NOTE: &str = "tidied";
const DAY: Duration = Duration::from_secs(24 * 60 * 60);
const DIGEST_KEY: &[u8] = br#""sha256":""#;
const DIGEST_LENGTH: usize = 64;

/// Works once a day, unless the history is in use. Only the running gateway may shorten the age, since a command may
/// have been given another config.
pub fn tidy(shared: &Shared, keep_days: u32, is_gateway: bool) -> Result<(), FileError> {
    let note_file = shared.folder.join(NOTE);
    let last_note = fs::read_to_string(&note_file).unwrap_or_default();
    let last_days = last_note.split(' ').next().and_then(|days| days.parse().ok()).filter(|_| !is_gateway);
    let days = keep_days.max(last_days.unwrap_or_default());
    let today = shared.journal.day_file(&time_text(SystemTime::now()));
    let note = format!("{days} {}", today.file_stem().unwrap_or_default().display());
    if note == last_note || !shared.folder.exists() {
        return Ok(());
    }
    let Some(_alone) = Lock::if_free(&shared.folder.join(TIDY_LOCK))? else { return Ok(()) };
    shared.store.recount();

    let start = SystemTime::now().checked_sub(DAY * days).unwrap_or(SystemTime::UNIX_EPOCH);
    let oldest = shared.journal.day_file(&time_text(start));
    let (old, mut kept): (Vec<_>, Vec<_>) = shared.journal.days()?.into_iter().partition(|day| *day < oldest);
    old.iter().try_for_each(|day| fs::remove_file(day).cannot_be("removed", day))?;
    for project in files_in(&shared.folder.join(PROJECTS))?.into_iter().filter(|project| project.is_dir()) {
        let open = OpenChange::files(&project)?;
        let is_old = |file: &Path| !fs::metadata(file).and_then(|file| file.modified()).is_ok_and(|time| time >= start);
        if is_old(&project.join(INDEX)) && open.iter().all(|file| is_old(file)) {
            fs::remove_dir_all(&project).cannot_be("removed", &project)?;
        } else {
            kept.extend(open);
        }
    }

    // By searching the text, so that even a damaged line keeps its files.
    let mut needed = HashSet::<OsString>::new();
    for file in kept {
        let text = fs::read(&file).cannot_be("read", &file)?;
        let digests = memmem::find_iter(&text, DIGEST_KEY)
            .filter_map(|at| text.get(at + DIGEST_KEY.len()..)?.get(..DIGEST_LENGTH));
        needed.extend(digests.map(|digest| String::from_utf8_lossy(digest).into_owned().into()));
    }
    for object in files_in(&shared.store.objects())? {
        if !object.file_name().is_some_and(|name| needed.contains(name)) {
            fs::remove_file(&object).cannot_be("removed", &object)?;
        }
    }
    shared.store.recount();
    fs::write(&note_file, note).cannot_be("written", &note_file)
}
