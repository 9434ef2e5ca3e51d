//! Tells that a set of folders has not changed, without looking at each file.
//!
//! Only Linux queues an event before the change that caused it returns. Elsewhere there is no watch,
//! and callers look.

pub(crate) use platform::Watch;

#[cfg(target_os = "linux")]
mod platform {
    use std::io::ErrorKind;
    use std::path::Path;

    use inotify::{Inotify, WatchMask};

    /// Read on the caller's thread. Events that another thread delivers could arrive after the next call.
    pub(crate) struct Watch(Inotify);

    impl Watch {
        pub fn new() -> Option<Self> {
            Inotify::init().ok().map(Self)
        }

        /// False if the folder cannot be watched.
        pub fn add(&self, folder: &Path) -> bool {
            let entries = WatchMask::CREATE | WatchMask::DELETE | WatchMask::MOVE | WatchMask::MODIFY;
            let itself = WatchMask::ATTRIB | WatchMask::DELETE_SELF | WatchMask::MOVE_SELF;
            self.0.watches().add(folder, entries | itself).is_ok()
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
}

#[cfg(not(target_os = "linux"))]
mod platform {
    pub(crate) enum Watch {}

    impl Watch {
        pub fn new() -> Option<Self> {
            None
        }

        pub fn add(&self, _folder: &std::path::Path) -> bool {
            match *self {}
        }

        pub fn was_quiet(&mut self) -> bool {
            match *self {}
        }
    }
}
