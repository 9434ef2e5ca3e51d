//! Linux queues an event before the change that caused it returns, so a quiet watch is proof.

use std::io::ErrorKind;
use std::path::Path;
use std::time::Duration;

use inotify::{EventMask, Inotify, WatchMask};

/// ext4, XFS, Btrfs, F2FS, ZFS, tmpfs and overlayfs, which only this kernel writes to.
const LOCAL_FILE_SYSTEMS: [u32; 7] =
    [0xef53, 0x5846_5342, 0x9123_683e, 0xf2f5_2010, 0x2fc1_2fc1, 0x0102_1994, 0x794c_7630];
/// A watch hears nothing of a write through a link from a folder that is not watched.
const ON_A_LOCAL_DISK: Duration = Duration::from_secs(300);
/// Nor of what another machine writes to a shared drive.
const ELSEWHERE: Duration = Duration::from_secs(2);

/// Read on the caller's thread. Events that another thread delivers could arrive after the next call.
pub struct Watch(Inotify);

impl Watch {
    pub fn for_files(_count: usize) -> Option<Self> {
        Self::exact()
    }

    /// One whose events are whole and in time, where the system has such.
    pub fn exact() -> Option<Self> {
        Inotify::init().ok().map(Self)
    }

    /// How long silence can be taken for no change. `None` if the folder cannot be watched.
    pub fn add(&self, folder: &Path) -> Option<Duration> {
        self.add_numbered(folder).map(|(_, trust)| trust)
    }

    /// Also gives the number by which [`Self::take_events`] names the folder.
    pub fn add_numbered(&self, folder: &Path) -> Option<(i32, Duration)> {
        let entries = WatchMask::CREATE | WatchMask::DELETE | WatchMask::MOVE | WatchMask::MODIFY;
        let itself = WatchMask::ATTRIB | WatchMask::DELETE_SELF | WatchMask::MOVE_SELF;
        // A write through a memory map shows only as the file's closing.
        let watched = self.0.watches().add(folder, entries | itself | WatchMask::CLOSE_WRITE).ok()?;
        let kind = rustix::fs::statfs(folder).ok().and_then(|system| u32::try_from(system.f_type).ok());
        let is_local = kind.is_some_and(|kind| LOCAL_FILE_SYSTEMS.contains(&kind));
        Some((watched.get_watch_descriptor_id(), if is_local { ON_A_LOCAL_DISK } else { ELSEWHERE }))
    }

    /// Each folder where something has happened, with the entry's name if it has one. `None` if events were lost.
    pub fn take_events(&mut self) -> Option<Vec<(i32, Option<String>)>> {
        let (mut buffer, mut found, mut is_whole) = ([0; 4096], Vec::new(), true);
        loop {
            match self.0.read_events(&mut buffer) {
                Ok(events) => found.extend(events.map(|event| {
                    is_whole &= !event.mask.contains(EventMask::Q_OVERFLOW);
                    (event.wd.get_watch_descriptor_id(), event.name.and_then(|name| Some(name.to_str()?.into())))
                })),
                Err(error) => return (is_whole && error.kind() == ErrorKind::WouldBlock).then_some(found),
            }
        }
    }

    /// Whether nothing has happened since the last time that this was asked.
    pub fn was_quiet(&mut self) -> bool {
        self.take_events().is_some_and(|events| events.is_empty())
    }
}
