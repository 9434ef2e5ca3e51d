//! The files that a call names: what they were before it, and what became of them.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::io;
use std::path::PathBuf;

use scenegate_gate::{CannotRevert, Digest, NamedFile, NotKept};
use serde::{Deserialize, Serialize};

use super::change::Version;
use super::edit::{self, Edit};
use super::store::{Store, copy_hashing, on_disk};
use super::tree::{FileFacts, Seen, Tree, ancestors};

/// What a change leaves is kept only to show its diff, so a larger file is not.
pub const MAX_RESULT_BYTES: u64 = 64 << 20;

#[derive(Default, Deserialize, Serialize)]
pub struct Named {
    /// Each real path, and whether all that is below it counts too.
    scope: BTreeMap<String, bool>,
    /// What was in the scope.
    known: BTreeMap<String, Known>,
    /// The digests of the texts that the call writes, by path.
    texts: BTreeMap<String, Vec<Digest>>,
    /// Whether a name is no path of the project, so that the Editor must find its file some other way.
    pub is_incomplete: bool,
}

#[derive(Deserialize, Serialize)]
struct Known {
    version: Version,
    lost: Option<NotKept>,
    facts: Option<FileFacts>,
}

impl Named {
    /// A file comes with its `.meta`, and with the folders on the way to it that are still to be made.
    pub fn new(tree: &Tree, files: &[NamedFile]) -> Self {
        let mut named = Self::default();
        for file in files {
            let Some(target) = tree.resolve(&file.path) else {
                named.is_incomplete = true;
                continue;
            };
            named.texts.entry(target.clone()).or_default().extend(file.text);
            // If it is a link, a write goes to its target, and a move or a delete takes the link.
            let itself = file.path.rsplit_once('/').and_then(|(folder, name)| Some(tree.resolve(folder)? + "/" + name));
            let itself = itself.filter(|path| matches!(tree.look(path), Some(Seen::Link(_))));
            for path in itself.iter().chain([&target]) {
                let missing = ancestors(path).take_while(|folder| tree.look(folder).is_none());
                for (path, is_whole) in
                    missing.map(|folder| (folder, false)).chain([(path.as_str(), file.with_contents)])
                {
                    *named.scope.entry(path.into()).or_default() |= is_whole;
                    named.scope.entry(format!("{path}.meta")).or_default();
                }
            }
        }
        named.scope.retain(|path, _| tree.reaches(path));
        named
    }

    pub fn covers(&self, path: &str) -> bool {
        self.scope.contains_key(path) || ancestors(path).any(|folder| self.scope.get(folder) == Some(&true))
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        self.scope.keys().any(|path| other.covers(path)) || other.scope.keys().any(|path| self.covers(path))
    }

    /// Smallest first, so that one huge file does not keep the rest out of the store.
    fn look(&self, tree: &Tree) -> Vec<(String, Seen)> {
        let outermost =
            self.scope.iter().filter(|(path, _)| !ancestors(path).any(|up| self.scope.get(up) == Some(&true)));
        let (mut found, mut folders) = (Vec::new(), Vec::new());
        for (path, is_whole) in outermost {
            match tree.look(path) {
                Some(Seen::Folder) if *is_whole => folders.push(path.clone()),
                seen => found.extend(seen.map(|seen| (path.clone(), seen))),
            }
        }
        found.extend(tree.walk(&folders, |_| true));
        found.sort_by_key(|(_, seen)| facts_of(seen).map(|facts| facts.bytes));
        found
    }

    /// What [`Self::keep`] would find. This stores nothing.
    pub fn foresee(&self, tree: &Tree, store: &Store, max_bytes: u64) -> Option<CannotRevert> {
        let found = self.look(tree);
        let (mut room, mut counted) = (store.room(max_bytes), HashSet::new());
        let is_tight =
            found.iter().filter_map(|(_, seen)| facts_of(seen)).map(|file| on_disk(file.bytes)).sum::<u64>() > room;
        let mut loss = |path: &str, seen: &Seen| match seen {
            Seen::File(_) if tree.open_file(path).is_err() => Some(NotKept::FileError),
            Seen::File(facts) if is_tight => {
                let digest = version_of(tree, path, seen).digest();
                if digest.is_some_and(|digest| counted.contains(&digest) || store.holds(digest)) {
                    return None;
                }
                let Some(left) = room.checked_sub(on_disk(facts.bytes)) else { return Some(NotKept::StoreFull) };
                room = left;
                counted.extend(digest);
                None
            }
            Seen::File(_) => None,
            seen => (!version_of(tree, path, seen).can_be_made()).then_some(NotKept::FileError),
        };
        edit::cannot_revert(found.iter().filter_map(|(path, seen)| Some((path.as_str(), loss(path, seen)?))))
    }

    /// Copies the files into the store. Gives the copies, which have not been synced.
    pub fn keep(&mut self, tree: &Tree, store: &Store, max_bytes: u64) -> Vec<PathBuf> {
        for (path, seen) in self.look(tree) {
            let version = version_of(tree, &path, &seen);
            let lost = keep_file(tree, &path, &version, store, max_bytes).err();
            self.known.insert(path, Known { version, lost, facts: facts_of(&seen) });
        }
        let kept = self.known.values().filter(|known| known.lost.is_none());
        kept.filter_map(|known| known.version.digest()).map(|digest| store.path(digest)).collect()
    }

    pub fn cannot_revert(&self) -> Option<CannotRevert> {
        edit::cannot_revert(self.known.iter().filter_map(|(path, known)| Some((path.as_str(), known.lost?))))
    }

    pub fn edits(&self, tree: &Tree, store: &Store, max_bytes: u64) -> Vec<Edit> {
        let now: BTreeMap<String, Seen> = self.look(tree).into_iter().collect();
        let is_opaque = |path: &str| {
            now.get(path) == Some(&Seen::Other) || self.known.get(path).is_some_and(|old| old.version == Version::Other)
        };
        let compare = |path: &String| {
            let (known, seen) = (self.known.get(path), now.get(path));
            let facts = known.and_then(|known| known.facts).zip(seen.and_then(facts_of));
            if facts.is_some_and(|(old, new)| old.is_surely(&new)) || ancestors(path).any(is_opaque) {
                return None;
            }
            let (before, after) = (known.map(|old| old.version.clone()), seen.map(|seen| version_of(tree, path, seen)));
            Some(Edit::new(path, before, after, known.and_then(|known| known.lost))).filter(Edit::changes_something)
        };
        let paths: BTreeSet<&String> = self.known.keys().chain(now.keys()).collect();
        let edits: Vec<Edit> = paths.into_iter().filter_map(compare).collect();
        for edit in &edits {
            if let Some(after @ Version::File { bytes: ..=MAX_RESULT_BYTES, .. }) = &edit.after {
                let _ = keep_file(tree, &edit.path, after, store, max_bytes);
            }
        }
        edits
    }

    /// Takes in what another change has done meanwhile. Gives whether any of that is in the scope.
    pub fn catch_up(&mut self, edits: &[Edit], tree: &Tree, store: &Store, max_bytes: u64) -> bool {
        let shared: Vec<&Edit> = edits.iter().filter(|edit| self.covers(&edit.path)).collect();
        for Edit { path, after, .. } in &shared {
            self.known.remove(path);
            if let Some(version) = after.clone() {
                let lost = keep_file(tree, path, &version, store, max_bytes).err();
                self.known.insert(path.clone(), Known { version, lost, facts: None });
            }
        }
        !shared.is_empty()
    }

    /// Whether the call writes a text to this path, and the file now holds something else.
    pub fn contradicts(&self, edit: &Edit) -> bool {
        let written = self.texts.get(&edit.path).filter(|digests| !digests.is_empty());
        written.zip(edit.after.as_ref().and_then(Version::digest)).is_some_and(|(texts, now)| !texts.contains(&now))
    }
}

fn facts_of(seen: &Seen) -> Option<FileFacts> {
    if let Seen::File(facts) = seen { Some(*facts) } else { None }
}

/// Reads a file through.
pub fn version_of(tree: &Tree, path: &str, seen: &Seen) -> Version {
    let hashed = || copy_hashing(&mut tree.open_file(path).ok()?, &mut io::sink()).ok();
    unread_version(seen, facts_of(seen).and_then(|_| hashed()))
}

/// `content` is a file's digest and length, if those are known.
pub fn unread_version(seen: &Seen, content: Option<(Digest, u64)>) -> Version {
    match seen {
        Seen::File(facts) => {
            let (sha256, bytes) = content.unzip();
            Version::File { bytes: bytes.unwrap_or(facts.bytes), sha256, mode: facts.mode }
        }
        Seen::Folder => Version::Folder,
        Seen::Link(target) => Version::Link { target: target.clone() },
        Seen::Other => Version::Other,
    }
}

/// Sees to it that this version, which the path has now, can be made again.
pub fn keep_file(tree: &Tree, path: &str, version: &Version, store: &Store, max_bytes: u64) -> Result<(), NotKept> {
    let Version::File { bytes, sha256, .. } = version else {
        return if version.can_be_made() { Ok(()) } else { Err(NotKept::FileError) };
    };
    match sha256.ok_or(NotKept::FileError)? {
        digest if store.holds(digest) => Ok(()),
        _ if !store.take_room(on_disk(*bytes), max_bytes) => Err(NotKept::StoreFull),
        digest => tree.open_file(path).and_then(|mut file| store.put(digest, &mut file)).map_err(|_| {
            store.recount();
            NotKept::FileError
        }),
    }
}
