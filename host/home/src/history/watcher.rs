//! Tells which paths of a project may have changed, so that a comparison need not look at every file.

use std::collections::{BTreeSet, HashMap};
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use scenegate_project::Watch;
use scenegate_system::Stamp;

use super::tree::{Tree, ancestors};

/// A watch that is good for less is on a shared drive, whose other writers it does not hear.
const LEAST_TRUST: Duration = Duration::from_secs(60);

pub struct Watcher {
    watch: Watch,
    /// By the number that the watch has for each.
    folders: Mutex<HashMap<i32, String>>,
    /// The least that any folder allows.
    trust: Mutex<Duration>,
    /// When the last look at every file began.
    since: Instant,
    /// A watch follows its folder, so it hears nothing when another takes its place.
    roots: Vec<(String, Option<u64>)>,
}

impl Watcher {
    /// `None` where the system cannot tell.
    pub fn new() -> Option<Self> {
        let (folders, trust, roots) = Default::default();
        Some(Self { watch: Watch::exact()?, folders, trust, since: Instant::now(), roots })
    }

    /// Call it before the folder is listed, so that no change falls between the two.
    pub fn add(&self, tree: &Tree, folder: &str) {
        let watched = self.watch.add_numbered(&tree.host_path(folder)).filter(|(_, trust)| *trust >= LEAST_TRUST);
        self.folders.lock().extend(watched.map(|(number, _)| (number, folder.to_owned())));
        let mut trust = self.trust.lock();
        *trust = watched.map_or(Duration::ZERO, |(_, own)| own.min(*trust));
    }

    /// The paths to look at again, each with all that is below it. `None` stands for the whole project.
    pub fn changed(&mut self, tree: &Tree) -> Option<Vec<String>> {
        let identity = |root: &String| (root.clone(), Stamp::of(&tree.host_path(root)).map(Stamp::identity));
        let earlier_roots = std::mem::replace(&mut self.roots, tree.roots.iter().map(identity).collect());
        let is_trusted = earlier_roots == self.roots && self.since.elapsed() < *self.trust.get_mut();
        let Some(events) = self.watch.take_events().filter(|_| is_trusted) else {
            (self.since, *self.trust.get_mut()) = (Instant::now(), Duration::MAX);
            self.folders.get_mut().clear();
            return None;
        };
        let folders = self.folders.get_mut();
        let path = |(number, name): (i32, Option<String>)| {
            let folder = folders.get(&number)?;
            Some(name.map_or_else(|| folder.clone(), |name| format!("{folder}/{name}")))
        };
        let paths: BTreeSet<String> = events.into_iter().filter_map(path).collect();
        Some(paths.iter().filter(|path| !ancestors(path).any(|folder| paths.contains(folder))).cloned().collect())
    }
}
