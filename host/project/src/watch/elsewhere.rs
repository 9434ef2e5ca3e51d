//! Windows and macOS tell of a change a moment after it, so their word is taken only where looking is slow, and
//! never for long.

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use notify::{Event, RecommendedWatcher, RecursiveMode, Watcher};

/// Fewer files than this are looked at for each call.
const WORTH_WATCHING: usize = 20_000;
/// The longest that a change can go unseen, should its event be late or lost.
const TRUST: Duration = Duration::from_secs(10);

pub struct Watch {
    watcher: RefCell<RecommendedWatcher>,
    /// Each is watched with all that is below it.
    roots: RefCell<Vec<PathBuf>>,
    has_heard: Arc<AtomicBool>,
}

impl Watch {
    pub fn for_files(count: usize) -> Option<Self> {
        if count < WORTH_WATCHING {
            return None;
        }
        let has_heard = Arc::new(AtomicBool::new(false));
        let flag = Arc::clone(&has_heard);
        let listen = move |event: notify::Result<Event>| {
            if !event.is_ok_and(|event| event.kind.is_access()) {
                flag.store(true, Ordering::SeqCst);
            }
        };
        Some(Self { watcher: notify::recommended_watcher(listen).ok()?.into(), roots: RefCell::default(), has_heard })
    }

    /// How long silence can be taken for no change. `None` if the folder cannot be watched.
    pub fn add(&self, folder: &Path) -> Option<Duration> {
        let (mut watcher, mut roots) = (self.watcher.borrow_mut(), self.roots.borrow_mut());
        if roots.iter().all(|root| root == folder || !folder.starts_with(root)) {
            // Another folder may have taken the place of the one that was watched.
            roots.retain(|root| root != folder);
            let _ = watcher.unwatch(folder);
            watcher.watch(folder, RecursiveMode::Recursive).ok()?;
            roots.push(folder.to_owned());
        }
        Some(TRUST)
    }

    /// Whether nothing has happened since the last time that this was asked.
    pub fn was_quiet(&mut self) -> bool {
        !self.has_heard.swap(false, Ordering::SeqCst)
    }
}

/// The history must not miss a late event, so here it looks at every file.
#[cfg(not(target_os = "linux"))]
impl Watch {
    pub fn exact() -> Option<Self> {
        None
    }

    pub fn add_numbered(&self, _folder: &Path) -> Option<(i32, Duration)> {
        None
    }

    pub fn take_events(&mut self) -> Option<Vec<(i32, Option<String>)>> {
        None
    }
}

#[cfg(test)]
mod tests {
    use std::time::Instant;

    use super::*;

    #[test]
    fn a_large_project_hears_of_a_write_in_an_inner_folder() {
        assert!(Watch::for_files(WORTH_WATCHING - 1).is_none());
        let (scratch, mut watch) = (tempfile::TempDir::new().unwrap(), Watch::for_files(WORTH_WATCHING).unwrap());
        let root = dunce::canonicalize(scratch.path()).unwrap();
        let inner = root.join("Inner");
        std::fs::create_dir(&inner).unwrap();
        for folder in [&root, &inner, &root, &inner] {
            assert_eq!(watch.add(folder), Some(TRUST));
        }
        assert_eq!(*watch.roots.borrow(), [root]);

        watch.was_quiet();
        std::fs::write(inner.join("Note.txt"), "new").unwrap();
        let deadline = Instant::now() + Duration::from_secs(60);
        while watch.was_quiet() {
            assert!(Instant::now() < deadline, "no event came");
            std::thread::sleep(Duration::from_millis(10));
        }
    }
}
