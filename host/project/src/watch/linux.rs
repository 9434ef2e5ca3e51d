//! Linux queues an event before the change that caused it returns, so a quiet watch is proof.

use std::io::ErrorKind;
use std::path::Path;
use std::time::Duration;

use inotify::{Inotify, WatchMask};

/// ext4, XFS, Btrfs, F2FS, ZFS, tmpfs and overlayfs, which only this kernel writes to.
const LOCAL_FILE_SYSTEMS: [u32; 7] =
    [0xef53, 0x5846_5342, 0x9123_683e, 0xf2f5_2010, 0x2fc1_2fc1, 0x0102_1994, 0x794c_7630];
/// A watch hears nothing of a write through a link from a folder that is not watched.
const ON_A_LOCAL_DISK: Duration = Duration::from_secs(300);
/// Nor of what another machine writes to a shared drive.
const ELSEWHERE: Duration = Duration::from_secs(2);

/// Read on the caller's thread. Events that another thread delivers could arrive after the next call.
pub(crate) struct Watch(Inotify);

impl Watch {
    pub fn for_files(_count: usize) -> Option<Self> {
        Inotify::init().ok().map(Self)
    }

    /// How long silence can be taken for no change. `None` if the folder cannot be watched.
    pub fn add(&self, folder: &Path) -> Option<Duration> {
        let entries = WatchMask::CREATE | WatchMask::DELETE | WatchMask::MOVE | WatchMask::MODIFY;
        let itself = WatchMask::ATTRIB | WatchMask::DELETE_SELF | WatchMask::MOVE_SELF;
        // A write through a memory map shows only as the file's closing.
        self.0.watches().add(folder, entries | itself | WatchMask::CLOSE_WRITE).ok()?;
        let kind = rustix::fs::statfs(folder).ok().and_then(|system| u32::try_from(system.f_type).ok());
        Some(if kind.is_some_and(|kind| LOCAL_FILE_SYSTEMS.contains(&kind)) { ON_A_LOCAL_DISK } else { ELSEWHERE })
    }

    /// Whether nothing has happened since the last time that this was asked.
    pub fn was_quiet(&mut self) -> bool {
        let mut buffer = [0; 4096];
        let mut is_quiet = true;
        loop {
            match self.0.read_events(&mut buffer) {
                Ok(_) => is_quiet = false,
                Err(error) => return is_quiet && error.kind() == ErrorKind::WouldBlock,
            }
        }
    }
}
