//! Tells cheaply whether a file or folder has changed, so that nothing needs watching and nothing goes stale.

use std::fs::{self, Metadata};
use std::path::Path;
use std::time::{Duration, SystemTime};

/// The coarsest clock of a common file system. A younger file could change again without changing its stamp.
const STAMP_RESOLUTION: Duration = Duration::from_secs(2);

#[derive(Clone, Copy, Eq, PartialEq)]
pub struct Stamp {
    length: u64,
    modified: Option<SystemTime>,
    /// A copy can carry any modification time; it cannot set this one.
    changed: Option<SystemTime>,
}

impl Stamp {
    pub fn of(path: &Path) -> Option<Self> {
        let metadata = fs::metadata(path).ok()?;
        Some(Self { length: metadata.len(), modified: metadata.modified().ok(), changed: change_time(&metadata) })
    }

    /// Whether the next change to the file is sure to give another stamp.
    pub fn is_settled(&self) -> bool {
        let latest = self.changed.or(self.modified);
        latest.is_some_and(|time| time.elapsed().unwrap_or_else(|ahead| ahead.duration()) > STAMP_RESOLUTION)
    }
}

#[cfg(unix)]
fn change_time(metadata: &Metadata) -> Option<SystemTime> {
    use std::os::unix::fs::MetadataExt;
    let since_epoch = Duration::new(metadata.ctime().try_into().ok()?, metadata.ctime_nsec().try_into().ok()?);
    SystemTime::UNIX_EPOCH.checked_add(since_epoch)
}

#[cfg(not(unix))]
fn change_time(_: &Metadata) -> Option<SystemTime> {
    None
}
