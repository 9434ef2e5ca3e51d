//! A copy of a project as it was last seen, all but its large binary files. A change of unknown reach is compared with it.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::io::{self, Read};
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use rayon::prelude::*;
use scenegate_gate::{CannotRevert, Digest, NotKept};

use super::baseline_files::{BaselineFiles, Entry, Packed};
use super::edit;
use super::store::Store;
use super::tree::{FileFacts, Seen, Tree, ancestors, file_name, is_within};
use super::watcher::Watcher;

const MAX_BINARY_BYTES: u64 = 128 << 10;
/// How much of a file shows whether it is binary. Git looks at as much.
const SNIFF_BYTES: u64 = 8000;
/// A larger file is streamed.
const MAX_BUFFERED_BYTES: u64 = 4 << 20;
/// About what the index needs for a file, beside its path.
const ENTRY_BYTES: u64 = 128;
/// Less waste than this is not worth taking the baseline again.
const SLACK_BYTES: u64 = 16 << 20;

pub struct Baseline {
    pub files: BaselineFiles,
    entries: BTreeMap<String, Entry>,
    roots: Vec<String>,
    /// What the index on disk has where `entries` has moved on, and the roots that it names.
    stored: BTreeMap<String, Option<Entry>>,
    stored_roots: Vec<String>,
    /// The files that the store had no room for.
    lacking: BTreeSet<String>,
    live_bytes: u64,
    watcher: Option<Watcher>,
}

/// How many files of a long read are done.
#[derive(Default)]
pub struct Count {
    pub done: AtomicU64,
    pub total: AtomicU64,
}

pub struct Difference<'a> {
    pub path: &'a str,
    pub before: Option<&'a Entry>,
    pub after: Option<&'a Entry>,
}

impl Baseline {
    pub fn open(folder: &Path) -> io::Result<Self> {
        let (files, frames) = BaselineFiles::open(folder)?;
        let (entries, roots, stored, stored_roots, lacking) = Default::default();
        let mut baseline =
            Self { files, entries, roots, stored, stored_roots, lacking, live_bytes: 0, watcher: Watcher::new() };
        for frame in frames {
            baseline.roots = frame.roots;
            frame.entries.into_iter().for_each(|(path, entry)| drop(baseline.set(path, entry)));
        }
        baseline.stored_roots = baseline.roots.clone();
        Ok(baseline)
    }

    /// Whether old versions take so much of the pack that it should be made anew.
    pub fn is_wasteful(&self) -> bool {
        let waste = self.files.bytes().saturating_sub(self.live_bytes);
        waste > if self.lacking.is_empty() { self.live_bytes.max(SLACK_BYTES) } else { self.live_bytes / 8 }
    }

    pub fn cannot_revert(&self) -> Option<CannotRevert> {
        edit::cannot_revert(self.lacking.iter().map(|path| (path.as_str(), NotKept::StoreFull)))
    }

    /// Brings it up to date. What it had before stays among the [`Self::differences`] until [`Self::commit`].
    pub fn refresh(&mut self, tree: &Tree, store: &Store, max_bytes: u64, count: &Count) -> io::Result<()> {
        // The other half is for the changes.
        let room = AtomicU64::new((max_bytes / 2).saturating_sub(self.files.bytes()).min(store.room(max_bytes)));
        let mut changed = self.watcher.as_mut().and_then(|watcher| watcher.changed(tree));
        let fits = |path: &&String| {
            let size = self.entries.get(*path).map(|entry| &entry.seen);
            matches!(size, Some(Seen::File(facts)) if facts.bytes + ENTRY_BYTES <= room.load(Relaxed))
        };
        changed.iter_mut().for_each(|paths| paths.extend(self.lacking.iter().filter(fits).cloned()));

        let enters = |folder: &str| {
            let is_wanted = file_name(folder) != ".git";
            self.watcher.iter().filter(|_| is_wanted).for_each(|watcher| watcher.add(tree, folder));
            is_wanted
        };
        let found = tree.walk(changed.as_ref().unwrap_or(&tree.roots), enters);
        let present: HashSet<&str> = found.iter().map(|(path, _)| path.as_str()).collect();
        let looked_at: Vec<&String> = match &changed {
            Some(paths) => paths.iter().flat_map(|path| self.paths_within(path)).collect(),
            None => self.entries.keys().collect(),
        };
        let gone = looked_at.into_iter().filter(|path| !present.contains(path.as_str()));
        let mut updates: Vec<(String, Option<Entry>)> = gone.map(|path| (path.clone(), None)).collect();

        let stale: Vec<_> = found.iter().filter(|(path, seen)| !self.is_current(path, seen)).collect();
        count.done.store(0, Relaxed);
        count.total.store(stale.len() as u64, Relaxed);
        let room_before = room.load(Relaxed);
        updates.par_extend(stale.into_par_iter().map(|(path, seen)| {
            let copy = if let Seen::File(facts) = seen { Some(self.copy(tree, path, facts, &room)) } else { None };
            count.done.fetch_add(1, Relaxed);
            (path.clone(), Some(Entry { seen: seen.clone(), copy }))
        }));
        count.total.store(0, Relaxed);
        store.note_growth(room_before - room.load(Relaxed));

        for (path, entry) in updates {
            let old = self.set(path.clone(), entry);
            self.stored.entry(path).or_insert(old);
        }
        self.roots.clone_from(&tree.roots);
        // A first baseline differs from nothing.
        if self.stored_roots.is_empty() { self.commit() } else { Ok(()) }
    }

    /// Since the last commit. A folder that was out of sight then, or is now, gives none.
    pub fn differences(&self) -> Vec<Difference<'_>> {
        let is_opaque = |folder: &str| {
            let mut sides = self.stored.get(folder).into_iter().flatten().chain(self.entries.get(folder));
            sides.any(|entry| entry.seen == Seen::Other)
        };
        let was_in_sight = |path: &str| {
            [&self.roots, &self.stored_roots].into_iter().all(|roots| roots.iter().any(|root| is_within(path, root)))
                && !ancestors(path).any(is_opaque)
        };
        let all = self.stored.iter().map(|(path, old)| Difference {
            path,
            before: old.as_ref(),
            after: self.entries.get(path),
        });
        all.filter(|found| !is_same(found.before, found.after) && was_in_sight(found.path)).collect()
    }

    pub fn commit(&mut self) -> io::Result<()> {
        if !self.stored.is_empty() || self.roots != self.stored_roots {
            let entries = self.stored.keys().map(|path| (path.clone(), self.entries.get(path).cloned())).collect();
            self.files.append(self.roots.clone(), entries)?;
            self.stored.clear();
            self.stored_roots.clone_from(&self.roots);
        }
        Ok(())
    }

    fn paths_within<'a>(&'a self, path: &str) -> impl Iterator<Item = &'a String> + use<'a> {
        // `0` is the character after `/`.
        let below = self.entries.range(format!("{path}/")..format!("{path}0"));
        self.entries.get_key_value(path).into_iter().chain(below).map(|(path, _)| path)
    }

    fn is_current(&self, path: &str, now: &Seen) -> bool {
        self.entries.get(path).is_some_and(|entry| match (&entry.seen, now) {
            (Seen::File(old), Seen::File(new)) => old.is_surely(new) && !self.lacking.contains(path),
            (old, new) => old == new,
        })
    }

    /// Gives what was there.
    fn set(&mut self, path: String, entry: Option<Entry>) -> Option<Entry> {
        let overhead = ENTRY_BYTES + path.len() as u64;
        let size = |entry: &Entry| overhead + entry.packed().map_or(0, |copy| copy.bytes);
        self.live_bytes += entry.as_ref().map_or(0, size);
        if entry.as_ref().is_some_and(|entry| matches!(entry.copy, Some(Err(NotKept::StoreFull)))) {
            self.lacking.insert(path.clone());
        } else {
            self.lacking.remove(&path);
        }
        let old = match entry {
            Some(entry) => self.entries.insert(path, entry),
            None => self.entries.remove(&path),
        };
        self.live_bytes -= old.as_ref().map_or(0, size);
        old
    }

    fn copy(&self, tree: &Tree, path: &str, facts: &FileFacts, room: &AtomicU64) -> Result<Packed, NotKept> {
        let mut file = tree.open_file(path).map_err(|_| NotKept::FileError)?;
        let mut head = Vec::with_capacity(facts.bytes.min(MAX_BINARY_BYTES) as usize + 1);
        let mut read =
            |head: &mut Vec<u8>, most| file.by_ref().take(most).read_to_end(head).map_err(|_| NotKept::FileError);
        if facts.bytes > MAX_BINARY_BYTES && read(&mut head, SNIFF_BYTES).map(|_| is_binary(&head))? {
            return Err(NotKept::LargeBinary);
        }
        let is_whole =
            facts.bytes < MAX_BUFFERED_BYTES && (read(&mut head, MAX_BUFFERED_BYTES)? as u64) < MAX_BUFFERED_BYTES;
        let digest = is_whole.then(|| Digest::of(&head));
        if let Some(same) = self.entries.get(path).and_then(Entry::packed).filter(|old| Some(old.digest) == digest) {
            return Ok(same);
        }
        room.try_update(Relaxed, Relaxed, |room| room.checked_sub(facts.bytes + ENTRY_BYTES))
            .map_err(|_| NotKept::StoreFull)?;
        let packed = match digest {
            Some(digest) => self.files.pack_bytes(digest, &head),
            None => self.files.pack_stream(&mut head.as_slice().chain(file)),
        };
        // With the disk full, it is tried again like a file that had no room.
        packed.map_err(|_| NotKept::StoreFull)
    }
}

/// UTF-16 has zero bytes too, and starts with its mark.
fn is_binary(head: &[u8]) -> bool {
    head.contains(&0) && !head.starts_with(&[0xff, 0xfe]) && !head.starts_with(&[0xfe, 0xff])
}

fn is_same(before: Option<&Entry>, after: Option<&Entry>) -> bool {
    let (Some(before), Some(after)) = (before, after) else { return before.is_none() && after.is_none() };
    match (before.packed().zip(after.packed()), &before.seen, &after.seen) {
        (Some((old, new)), ..) => old.digest == new.digest,
        (None, Seen::File(old), Seen::File(new)) => old.stamp == new.stamp,
        (None, old, new) => old == new,
    }
}
