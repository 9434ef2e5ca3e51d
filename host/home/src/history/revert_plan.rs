//! Works out what reverting some changes takes, and all that stands in its way. Nothing here writes.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use scenegate_gate::NotKept;

use super::change::Version;
use super::edit::{Edit, is_same, why_lost};
use super::journal::Record;
use super::named::version_of;
use super::store::Store;
use super::tree::{Seen, Tree, ancestors};

#[derive(Default)]
pub struct RevertPlan {
    /// The revert's own, by path: from what is there now to what was there before the oldest change.
    pub edits: BTreeMap<String, Edit>,
    pub obstacles: Vec<String>,
    pub warnings: Vec<String>,
    /// Whether `--skip-unkept` would lift an obstacle.
    pub meets_unkept: bool,
    skips_unkept: bool,
}

impl RevertPlan {
    pub fn new(records: &[Record], tree: &Tree, store: &Store, skips_unkept: bool) -> Self {
        let mut plan = Self { skips_unkept, ..Self::default() };
        let mut chains: BTreeMap<&str, Vec<(&Edit, &str)>> = BTreeMap::new();
        for record in records {
            let id = &record.call.id;
            record.fault.iter().for_each(|fault| plan.note_unkept(format!("{id}: {}", fault.message)));
            plan.warnings.extend(record.warnings().into_iter().map(|warning| format!("{id}: {warning}")));
            record.edits.iter().for_each(|edit| chains.entry(&edit.path).or_default().push((edit, id)));
        }
        let mut skipped = Vec::new();
        for (path, mut chain) in chains {
            chain.sort_by_key(|(edit, _)| edit.found);
            let (Some((first, _)), Some((last, _))) = (chain.first(), chain.last()) else { continue };
            match why_unkept(first, &chain, store) {
                Some(why) => {
                    plan.note_unkept(format!("A file cannot be restored, because {why}."));
                    skipped.push(Edit::new(path, first.before.clone(), last.after.clone(), None));
                }
                None => plan.add(path, &chain, tree),
            }
        }
        plan.spare_other_ends(&skipped);
        plan.spare_folders_in_use(tree);
        plan.add_missing_folders(tree);
        plan
    }

    fn note_unkept(&mut self, why: String) {
        self.meets_unkept |= !self.skips_unkept;
        if self.skips_unkept { self.warnings.push(why) } else { self.obstacles.push(why) }
    }

    /// `chain` is a path's edits, oldest first, each with the id of its change.
    fn add(&mut self, path: &str, chain: &[(&Edit, &str)], tree: &Tree) {
        let (Some((first, _)), Some((last, last_id))) = (chain.first(), chain.last()) else { return };
        if !tree.reaches(path) {
            return self.obstacles.push(format!("{path} is not in the project, nor in one of its linked_folders."));
        }
        let is_gap = |((earlier, _), (later, _)): &(&(&Edit, &str), &(&Edit, &str))| {
            !is_same(earlier.after.as_ref(), later.before.as_ref())
        };
        if let Some(((_, earlier), (_, later))) = chain.iter().zip(chain.iter().skip(1)).find(is_gap) {
            return self.obstacles.push(format!("{path} was changed by something else between {earlier} and {later}."));
        }
        let now = tree.look(path).map(|seen| version_of(tree, path, &seen));
        if !is_same(now.as_ref(), last.after.as_ref()) {
            return self.obstacles.push(format!("{path} has changed since {last_id}."));
        }
        if is_read_only(now.as_ref()) && !is_read_only(last.after.as_ref()) {
            return self.obstacles.push(format!("{path} has become read-only since {last_id}. Check it out first."));
        }
        let edit = Edit::new(path, now, first.before.clone(), None);
        self.edits.extend(edit.changes_something().then(|| (path.to_owned(), edit)));
    }

    /// Taking back half of a move would destroy the only copy of a file, or leave two with one GUID.
    fn spare_other_ends(&mut self, skipped: &[Edit]) {
        for end in skipped {
            let is_other_end = |edit: &&Edit| match (&end.before, &end.after, &edit.before, &edit.after) {
                (Some(gone), None, Some(arrived), None) | (None, Some(arrived), None, Some(gone)) => {
                    may_be_same_file(gone, arrived)
                }
                _ => false,
            };
            for other in Vec::from_iter(self.edits.values().filter(is_other_end).map(|edit| edit.path.clone())) {
                for path in [&other, &format!("{other}.meta"), &format!("{}.meta", end.path)] {
                    self.edits.remove(path);
                }
                self.warnings.push(format!("{other} is left as it is too, because it and {} are one file.", end.path));
            }
        }
    }

    /// A folder that was added stays, with its `.meta`, while it holds something else.
    fn spare_folders_in_use(&mut self, tree: &Tree) {
        let returning: HashSet<_> = self.edits.values().filter_map(|edit| edit.after.as_ref()?.digest()).collect();
        let going = self.edits.values().filter(|edit| edit.before == Some(Version::Folder));
        for folder in going.map(|edit| edit.path.clone()).rev().collect::<Vec<_>>() {
            let goes = |path: &str| self.edits.get(path).is_some_and(|edit| edit.after.is_none());
            let inside = tree.list(&folder).unwrap_or_default();
            let Some(other) = inside.into_iter().map(|(path, _)| path).filter(|path| !goes(path)).min() else {
                continue;
            };
            let meta = format!("{folder}.meta");
            // If the folder was moved here, its `.meta` would end up in two places with one GUID.
            let meta_digest = self.edits.get(&meta).and_then(|edit| edit.before.as_ref()?.digest());
            if !goes(&folder) || meta_digest.is_some_and(|digest| returning.contains(&digest)) {
                self.obstacles.push(format!("The folder {folder} would have to go, and {other} is in it."));
                continue;
            }
            if goes(&meta) {
                self.edits.remove(&meta);
            }
            self.edits.remove(&folder);
            self.warnings.push(format!("The folder {folder} stays, because {other} is in it."));
        }
    }

    fn add_missing_folders(&mut self, tree: &Tree) {
        let returning = self.edits.values().filter(|edit| edit.after.is_some());
        let needed: BTreeSet<String> = returning.flat_map(|edit| ancestors(&edit.path)).map(str::to_owned).collect();
        for folder in needed.into_iter().filter(|folder| tree.reaches(folder)) {
            match (self.edits.get(&folder).map(|edit| edit.after == Some(Version::Folder)), tree.look(&folder)) {
                (Some(true), _) | (None, Some(Seen::Folder)) => {}
                (None, None) => {
                    drop(self.edits.insert(folder.clone(), Edit::new(&folder, None, Some(Version::Folder), None)))
                }
                (None, Some(Seen::Link(_))) => {
                    self.obstacles.push(format!("{folder} has become a link, which is not followed."))
                }
                _ => self.obstacles.push(format!("{folder} is no longer a folder that can be written to.")),
            }
        }
    }
}

/// Only the oldest version is needed, unless a later edit may not be its change's at all.
fn why_unkept(first: &Edit, chain: &[(&Edit, &str)], store: &Store) -> Option<String> {
    let cut_off = chain.iter().filter_map(|(edit, _)| edit.lost).find(|why| *why == NotKept::CutOff);
    first.lost.or(cut_off).map(|why| why_lost(&first.path, why)).or_else(|| {
        let digest = first.before.as_ref()?.digest()?;
        (!store.holds(digest)).then(|| format!("the copy of {} is gone or damaged", first.path))
    })
}

/// A large file that was not kept may never have been read.
fn may_be_same_file(left: &Version, right: &Version) -> bool {
    let (Version::File { bytes: size @ 1.., .. }, Version::File { bytes, .. }) = (left, right) else { return false };
    size == bytes && left.digest().zip(right.digest()).is_none_or(|(left, right)| left == right)
}

/// As version control leaves a file that is not checked out.
fn is_read_only(version: Option<&Version>) -> bool {
    matches!(version, Some(Version::File { mode: Some(mode), .. }) if mode & 0o200 == 0)
}
