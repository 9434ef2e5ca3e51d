//! Tells that a set of folders has not changed, without looking at each file.
//!
//! Only Linux queues an event before the change that caused it returns. Elsewhere there is no watch,
//! and callers look.

pub(crate) use platform::Watch;

#[cfg(target_os = "linux")]
mod platform {
    use std::os::fd::OwnedFd;
    use std::path::Path;

    use rustix::fs::inotify::{self, CreateFlags, WatchFlags};
    use rustix::io::Errno;

    pub(crate) struct Watch(OwnedFd);

    impl Watch {
        pub fn new() -> Option<Self> {
            inotify::init(CreateFlags::CLOEXEC | CreateFlags::NONBLOCK).ok().map(Self)
        }

        /// False if the folder cannot be watched.
        pub fn add(&self, folder: &Path) -> bool {
            let entries = WatchFlags::CREATE | WatchFlags::DELETE | WatchFlags::MOVE | WatchFlags::MODIFY;
            let itself = WatchFlags::ATTRIB | WatchFlags::DELETE_SELF | WatchFlags::MOVE_SELF;
            inotify::add_watch(&self.0, folder, entries | itself).is_ok()
        }

        /// Whether nothing has happened since the last time that this was asked.
        pub fn was_quiet(&self) -> bool {
            let mut events = [0; 4096];
            let mut is_quiet = true;
            loop {
                match rustix::io::read(&self.0, &mut events) {
                    Ok(_) => is_quiet = false,
                    Err(error) => return is_quiet && error == Errno::AGAIN,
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

        pub fn was_quiet(&self) -> bool {
            match *self {}
        }
    }
}
