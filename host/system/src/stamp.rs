//! Tells cheaply whether a file or folder has changed, so that nothing needs watching and nothing goes stale.

use std::path::Path;
use std::time::{Duration, SystemTime};

use cap_std::fs::Metadata;
use serde::{Deserialize, Serialize};

/// Of a file system that keeps whole seconds. FAT's is the coarsest.
const COARSE_TICK: Duration = Duration::from_secs(2);
/// Finer times come from a clock that the kernel moves every few milliseconds.
const FINE_TICK: Duration = Duration::from_millis(30);

/// Tells one version of a file from the next.
#[derive(Clone, Copy, Debug, Deserialize, Eq, Hash, PartialEq, Serialize)]
pub struct Stamp {
    length: u64,
    identity: u64,
    changed: SystemTime,
}

impl Stamp {
    /// `None` if nothing is there.
    pub fn of(path: &Path) -> Option<Self> {
        Self::from_metadata(&Metadata::from_just_metadata(std::fs::metadata(path).ok()?))
    }

    #[cfg(unix)]
    pub fn from_metadata(metadata: &Metadata) -> Option<Self> {
        use cap_std::fs::MetadataExt;
        // Unlike the modification time, no tool can set this one back.
        let changed = Duration::new(metadata.ctime().try_into().ok()?, metadata.ctime_nsec().try_into().ok()?);
        let changed = SystemTime::UNIX_EPOCH.checked_add(changed)?;
        Some(Self { length: metadata.len(), identity: metadata.ino(), changed })
    }

    #[cfg(not(unix))]
    pub fn from_metadata(metadata: &Metadata) -> Option<Self> {
        Some(Self { length: metadata.len(), identity: 0, changed: metadata.modified().ok()?.into_std() })
    }

    /// The file's number on its disk, or 0 where that is not known.
    pub fn identity(self) -> u64 {
        self.identity
    }

    pub fn changed(self) -> SystemTime {
        self.changed
    }

    /// Whether the next change is sure to give another stamp. A file written within one tick could keep this one.
    pub fn is_settled(self) -> bool {
        let since_epoch = self.changed.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default();
        let tick = if since_epoch.subsec_nanos() == 0 { COARSE_TICK } else { FINE_TICK };
        self.changed.elapsed().unwrap_or_else(|ahead| ahead.duration()) > tick
    }
}
