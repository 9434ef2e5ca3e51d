//! A change's place in the history, from before it is sent until it has been recorded.

use std::path::PathBuf;
use std::sync::Arc;

use scenegate_gate::CannotRevert;

use super::change::ObjectChange;
use super::cut_off::Over;
use super::ledger::{Lease, Ledger, Place, unwritable};
use super::open_change::OpenChange;
use super::store;
use super::tree::Tree;

/// Its methods block, and so does dropping it, which treats the change as cut off.
pub struct Keeping {
    pub(super) ledger: Arc<Ledger>,
    pub(super) tree: Tree,
    pub(super) max_bytes: u64,
    /// That of its `OpenChange`.
    pub(super) file: PathBuf,
    pub(super) lacks: Option<CannotRevert>,
    /// The journal's file, once it has the change.
    pub(super) day: Option<PathBuf>,
    pub(super) _lease: Arc<Lease>,
}

impl Keeping {
    /// Why some of the files that the change can touch have not been kept.
    pub fn cannot_revert(&self) -> Option<&CannotRevert> {
        self.lacks.as_ref()
    }

    /// Records what the change has done, and tells whether that can be reverted. A kill cannot lose the record any more.
    /// Dropping this afterwards waits for the disk, which the change's caller need not do.
    /// `was_in_order` says that the Editor answered it, and so has finished with the calls before it.
    pub fn finish(&mut self, objects: Vec<ObjectChange>, was_in_order: bool) -> Option<CannotRevert> {
        let Self { ledger, tree, file, .. } = &*self;
        let mut open = ledger.open.lock();
        let index = open.iter().position(|change| change.file(&ledger.folder) == *file)?;
        let place = Place { tree, max_bytes: self.max_bytes };
        let mut record = ledger.end(&mut open, index, place).record;
        if was_in_order && ledger.let_go_of_cut_off(&mut open) {
            // They stay open if this fails, and whoever comes next reports why.
            let _ = ledger.settle(&mut open, place, Over::Before(&record.call));
        }
        // A tool that names an asset may or may not save it.
        let is_saved = |object: &ObjectChange| {
            let path = object.parameters.get("path").and_then(|path| path.as_str());
            record.edits.iter().any(|edit| Some(edit.path.as_str()) == path || object.tool == "material.modify")
        };
        record.objects = objects.into_iter().filter(|object| !is_saved(object)).collect();
        if record.is_empty() {
            ledger.remove(file);
            return None;
        }
        let appended = ledger.shared.journal.append(&record, &ledger.shared.store);
        drop(open);
        match appended {
            Ok(day) => self.day = Some(day),
            Err(error) => return Some(unwritable(error)),
        }
        record.cannot_revert()
    }

    /// For a change that was never delivered.
    pub fn cancel(mut self) {
        let mut open = self.ledger.open.lock();
        // What another change did to the files that this one names has been left for this one to record.
        let is_alone = |change: &mut OpenChange| {
            change.file(&self.ledger.folder) == self.file && !change.record.ran_beside_another
        };
        if open.extract_if(.., is_alone).next().is_some() {
            self.ledger.remove(&self.file);
        }
        drop(open);
        self.finish(Vec::new(), false);
    }
}

impl Drop for Keeping {
    fn drop(&mut self) {
        let is_recorded = self.day.as_ref().is_some_and(|day| store::sync(std::slice::from_ref(day)).is_ok());
        let mut open = self.ledger.open.lock();
        open.retain(|change| change.file(&self.ledger.folder) != self.file);
        if is_recorded {
            self.ledger.remove(&self.file)
        } else {
            self.ledger.abandon(&self.file)
        }
        if open.iter().all(|change| change.is_taken_in) {
            self.ledger.let_go_of_cut_off(&mut open);
        }
    }
}
