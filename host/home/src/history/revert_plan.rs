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
        for (path, mut chain) in chains {
            chain.sort_by_key(|(edit, _)| edit.found);
            plan.add(path, &chain, tree, store);
        }
        plan.spare_folders_in_use(tree);
        plan.add_missing_folders(tree);
        plan
    }

    fn note_unkept(&mut self, why: String) {
        self.meets_unkept |= !self.skips_unkept;
        if self.skips_unkept { self.warnings.push(why) } else { self.obstacles.push(why) }
    }

    /// `chain` is a path's edits, oldest first, each with the id of its change.
    fn add(&mut self, path: &str, chain: &[(&Edit, &str)], tree: &Tree, store: &Store) {
        let (Some((first, _)), Some((last, last_id))) = (chain.first(), chain.last()) else { return };
        // Only the oldest version is needed, unless a later edit may not be its change's at all.
        let lost = chain.iter().filter_map(|(edit, _)| edit.lost).find(|why| *why == NotKept::CutOff);
        if let Some(why) = first.lost.or(lost) {
            return self.note_unkept(format!("A file cannot be restored, because {}.", why_lost(path, why)));
        }
        if first.before.as_ref().and_then(Version::digest).is_some_and(|digest| !store.holds(digest)) {
            return self
                .note_unkept(format!("A file cannot be restored, because the copy of {path} is gone or damaged."));
        }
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
        let edit = Edit::new(path, now, first.before.clone(), None);
        self.edits.extend(edit.changes_something().then(|| (path.to_owned(), edit)));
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
