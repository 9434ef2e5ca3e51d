//! The files that differ between two revisions: their content, and which of them are one file that has moved.

use std::collections::{HashMap, HashSet};

use scenegate_unity_files::{Files, Guid, guid_in_meta, paths};

use crate::diff::Version;
use crate::git::{ChangedFile, GitError, ObjectId, Repository, Stored};
use crate::offline::reader::{MAX_FILE_BYTES, Reader};

/// A pointer of Git LFS is smaller.
const SMALL_BYTES: u64 = 1_024;

/// Where one version of a file is.
#[derive(Clone)]
pub(super) enum Source {
    Git(ObjectId),
    Disk,
    /// It is not read, for this reason.
    Refused(&'static str),
}

const LINK: Source = Source::Refused("It is a link, which is never followed.");
const NESTED: Source = Source::Refused("It is a git repository of its own, which is not read.");

#[derive(Clone)]
pub(super) struct Change {
    pub path: String,
    /// The earlier path, if that is another.
    pub from: Option<String>,
    pub before: Option<Source>,
    pub after: Option<Source>,
}

pub(super) struct Content {
    size: u64,
    bytes: Option<Vec<u8>>,
}

impl Content {
    pub fn version(&self) -> Version<'_> {
        self.bytes.as_deref().map_or(Version::Unread { size: self.size }, Version::of)
    }
}

pub(super) struct Contents<'a> {
    pub reader: &'a Reader<'a>,
    pub repository: &'a Repository,
}

impl Contents<'_> {
    /// Sorted by path. `ends_on_disk` if the later versions are the files themselves.
    pub fn changes(&self, files: &[ChangedFile], ends_on_disk: bool) -> Result<Vec<Change>, GitError> {
        let stored = |stored: &Option<Stored>| match stored.as_ref()? {
            Stored::File(id) => Some(Source::Git(id.clone())),
            Stored::Link(_) => Some(LINK),
            Stored::Submodule => Some(NESTED),
        };
        let change = |file: &ChangedFile| {
            let after = if ends_on_disk { self.on_disk(&file.path) } else { stored(&file.after) };
            Change { path: file.path.clone(), from: None, before: stored(&file.before), after }
        };
        let mut changes: Vec<Change> = files.iter().map(change).collect();
        changes.retain(|change| change.before.is_some() || change.after.is_some());
        if changes.iter().any(|change| change.before.is_none()) && changes.iter().any(|change| change.after.is_none()) {
            let moves = self.moved_with_metas(&changes)?;
            join(&mut changes, &moves);
            let moves = self.moved_unchanged(&changes);
            join(&mut changes, &moves);
        }
        Ok(changes)
    }

    fn on_disk(&self, path: &str) -> Option<Source> {
        let unreadable = Source::Refused("It is a special file, is not named in Unicode, or may not be reached.");
        let place = self.reader.project.root().join(path);
        // Git, too, takes what is behind a linked folder for gone.
        let is_behind_link = || dunce::canonicalize(&place).is_ok_and(|real| real.parent() != place.parent());
        match place.symlink_metadata() {
            Ok(found) if found.is_symlink() || is_behind_link() => Some(LINK),
            Ok(found) if found.is_file() => Some(Source::Disk),
            Ok(found) if found.is_dir() => place.join(".git").exists().then_some(NESTED),
            Err(_) if !path.contains(char::REPLACEMENT_CHARACTER) => None,
            _ => Some(unreadable),
        }
    }

    /// Both versions, or a sentence that says why not. Art and sound are read only to see whether a move changed them.
    pub fn read(&self, change: &Change) -> Result<[Option<Content>; 2], String> {
        let needs_bytes = !paths::is_media(&change.path) || change.from.is_some();
        self.read_up_to(change, if needs_bytes { MAX_FILE_BYTES } else { SMALL_BYTES })
    }

    /// Git lists a file whose time or mode has changed.
    pub fn was_only_touched(&self, change: &Change) -> bool {
        match (&change.before, &change.after) {
            _ if change.from.is_some() => false,
            (Some(Source::Git(before)), Some(Source::Git(after))) => before == after,
            (Some(Source::Git(_)), Some(Source::Disk)) => self.has_same_content(change),
            _ => false,
        }
    }

    fn has_same_content(&self, change: &Change) -> bool {
        let compare = |limit, test: fn(Version<'_>, Version<'_>) -> bool| match self.read_up_to(change, limit) {
            Ok([Some(old), Some(new)]) => test(old.version(), new.version()),
            _ => false,
        };
        compare(SMALL_BYTES, |old, new| old.size() == new.size())
            && compare(MAX_FILE_BYTES, |old, new| old.is_same(new))
    }

    fn read_up_to(&self, change: &Change, limit: u64) -> Result<[Option<Content>; 2], String> {
        let one = |source: &Option<Source>| source.as_ref().map(|source| self.content(&change.path, source, limit));
        Ok([one(&change.before).transpose()?, one(&change.after).transpose()?])
    }

    fn content(&self, path: &str, source: &Source, limit: u64) -> Result<Content, String> {
        let size = self.size(path, source)?;
        let bytes = match source {
            _ if size > limit => None,
            Source::Git(id) => Some(self.repository.read(id, limit).map_err(|error| error.to_string())?),
            _ => Some(self.reader.disk.read(path, limit).map_err(|error| format!("It {error}."))?),
        };
        Ok(Content { size, bytes })
    }

    fn size(&self, path: &str, source: &Source) -> Result<u64, String> {
        match source {
            Source::Git(id) => self.repository.size(id).map_err(|error| error.to_string()),
            Source::Disk => self.reader.disk.size(path).map_err(|error| format!("It cannot be opened: {error}.")),
            Source::Refused(why) => Err((*why).to_owned()),
        }
    }

    /// To Unity, an asset is the same while its GUID is.
    fn moved_with_metas(&self, changes: &[Change]) -> Result<Moves, GitError> {
        let metas: Vec<(&Change, &Source)> =
            one_sided(changes).filter(|(change, _)| paths::asset_of_meta(&change.path).is_some()).collect();
        let ids: Vec<&ObjectId> =
            metas.iter().filter_map(|(_, source)| if let Source::Git(id) = source { Some(id) } else { None }).collect();
        let mut stored = self.repository.guids_in(&ids)?.into_iter();
        let marked = metas.into_iter().filter_map(|(change, source)| -> Option<(&Change, Guid)> {
            let guid = match source {
                Source::Git(_) => stored.next()??,
                _ => guid_in_meta(&self.content(&change.path, source, MAX_FILE_BYTES).ok()?.bytes?).ok()?,
            };
            Some((change, guid))
        });
        let pairs = sole_pairs(marked).into_iter().flat_map(|(old, new)| {
            let assets = paths::asset_of_meta(&old.path).zip(paths::asset_of_meta(&new.path));
            assets.into_iter().chain([(old.path.as_str(), new.path.as_str())])
        });
        Ok(pairs.map(|(old, new)| (new.to_owned(), old.to_owned())).collect())
    }

    /// For the files that moved without a meta.
    fn moved_unchanged(&self, changes: &[Change]) -> Moves {
        let sized = one_sided(changes).filter_map(|(change, source)| {
            Some((change, self.size(&change.path, source).ok().filter(|&size| size > 0)?))
        });
        let is_same = |&(old, new): &(&Change, &Change)| {
            self.has_same_content(&Change { before: old.before.clone(), ..new.clone() })
        };
        sole_pairs(sized).into_iter().filter(is_same).map(|(old, new)| (new.path.clone(), old.path.clone())).collect()
    }
}

/// The earlier paths, by the later ones.
type Moves = HashMap<String, String>;

fn one_sided(changes: &[Change]) -> impl Iterator<Item = (&Change, &Source)> {
    changes.iter().filter_map(|change| Some((change, change.before.as_ref().xor(change.after.as_ref())?)))
}

/// A removed and an added file that have a mark to themselves.
fn sole_pairs<'a, M: Eq + std::hash::Hash>(
    marked: impl Iterator<Item = (&'a Change, M)>,
) -> Vec<(&'a Change, &'a Change)> {
    let mut groups: HashMap<M, Vec<&Change>> = HashMap::new();
    marked.for_each(|(change, mark)| groups.entry(mark).or_default().push(change));
    let pair = |group: Vec<&'a Change>| match *group.as_slice() {
        [old, new] | [new, old] if old.after.is_none() && new.before.is_none() => Some((old, new)),
        _ => None,
    };
    groups.into_values().filter_map(pair).collect()
}

/// Makes one change of each removal and addition that is a move.
fn join(changes: &mut Vec<Change>, moves: &Moves) {
    let removed = changes.iter().filter(|change| change.after.is_none());
    let mut removed: HashMap<String, Option<Source>> =
        removed.map(|change| (change.path.clone(), change.before.clone())).collect();
    let mut joined = HashSet::new();
    for change in changes.iter_mut().filter(|change| change.before.is_none()) {
        if let Some((from, before)) = moves.get(&change.path).and_then(|from| removed.remove_entry(from)) {
            joined.insert(from.clone());
            (change.from, change.before) = (Some(from), before);
        }
    }
    changes.retain(|change| !joined.contains(&change.path));
}
