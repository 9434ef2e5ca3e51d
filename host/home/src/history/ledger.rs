//! One project's changes that are under way, and its baseline. It gives each edit that it finds to exactly one change.
//!
//! Changes may run side by side. A path that one of them names is that one's; any other goes to a change of unknown
//! reach. Only one process at a time works here, under a [`Lease`].

use std::collections::HashSet;
use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};
use std::{fs, io};

use parking_lot::Mutex;
use scenegate_gate::{CannotRevert, NotKept};
use scenegate_system::{FileContext, FileError, Lock};

use super::baseline::{Baseline, Count};
use super::cut_off::Over;
use super::journal::Journal;
use super::open_change::OpenChange;
use super::store::{self, Store};
use super::tree::Tree;
use super::{edit, unnamed};
use crate::folder::create_private_folder;

/// Held alone by whoever removes things from the history, and shared by whoever adds.
pub const TIDY_LOCK: &str = "tidy.lock";
const LEASE_POLL: Duration = Duration::from_millis(10);

/// The parts of the history that all projects share.
pub struct Shared {
    pub folder: PathBuf,
    pub store: Store,
    pub journal: Journal,
}

pub struct Ledger {
    pub shared: Arc<Shared>,
    pub folder: PathBuf,
    pub count: Count,
    /// Taken before `baseline`, where both are needed.
    pub open: Mutex<Vec<OpenChange>>,
    baseline: Mutex<Option<Baseline>>,
    /// The files of this process's changes, until they are removed. Any other in the folder has been abandoned.
    own_files: Mutex<HashSet<PathBuf>>,
    lease: Mutex<Weak<Lease>>,
}

pub struct Lease {
    _locks: [Lock; 2],
}

/// A project's files, and how large the history may grow.
#[derive(Clone, Copy)]
pub struct Place<'a> {
    pub tree: &'a Tree,
    pub max_bytes: u64,
}

pub fn unwritable(error: impl Display) -> CannotRevert {
    CannotRevert::new(NotKept::FileError, format!("the history cannot be kept: {error}"))
}

impl Ledger {
    pub fn new(shared: Arc<Shared>, folder: PathBuf) -> Self {
        let (count, open, baseline, own_files, lease) = Default::default();
        Self { shared, folder, count, open, baseline, own_files, lease }
    }

    /// `None` if another process still works here after `patience`.
    pub fn lease(&self, patience: Duration) -> Result<Option<Arc<Lease>>, FileError> {
        let began = Instant::now();
        loop {
            let mut held = self.lease.lock();
            if let Some(lease) = held.upgrade() {
                return Ok(Some(lease));
            }
            create_private_folder(&self.shared.folder).cannot_be("created", &self.shared.folder)?;
            let against_tidying = Lock::shared(&self.shared.folder.join(TIDY_LOCK))?;
            if let Some(lock) = Lock::if_free(&self.folder.join("lock"))? {
                let lease = Arc::new(Lease { _locks: [lock, against_tidying] });
                *held = Arc::downgrade(&lease);
                return Ok(Some(lease));
            }
            drop(held);
            if began.elapsed() >= patience {
                return Ok(None);
            }
            std::thread::sleep(LEASE_POLL);
        }
    }

    /// Does the long part of taking the baseline, without holding up the changes that name their files.
    pub fn prepare_baseline(&self, place: Place<'_>) -> Result<(), FileError> {
        let mut slot = self.baseline.lock();
        if slot.as_ref().is_some_and(Baseline::is_wasteful) {
            let open = self.open.try_lock();
            let is_idle = open.as_ref().is_some_and(|open| open.is_empty()) && self.abandoned()?.is_empty();
            if let Some(wasteful) = slot.take_if(|_| is_idle) {
                wasteful.files.remove();
                self.shared.store.recount();
            }
        }
        let is_loaded = slot.as_ref().is_some_and(|baseline| baseline.files.is_current());
        if is_loaded { Ok(()) } else { self.refresh(&mut slot, place).map(drop) }
    }

    /// As far as that is known without waiting.
    pub fn baseline_lacks(&self) -> Option<CannotRevert> {
        self.baseline.try_lock()?.as_ref()?.cannot_revert()
    }

    /// Keeps the files, and returns once all is on the disk. Gives what it could not keep.
    pub fn begin(
        &self,
        open: &mut Vec<OpenChange>,
        mut change: OpenChange,
        compares: bool,
        place: Place<'_>,
    ) -> Result<Option<CannotRevert>, FileError> {
        self.settle(open, place, Over::None)?;
        self.take_in_cut_off(open)?;
        let (earlier, mut lacks) = (first_unnamed(open), None);
        if compares || earlier.is_some() {
            self.sweep(open, earlier, place)?;
        }
        if compares {
            let slot = self.baseline.lock();
            let baseline = slot.as_ref().ok_or(io::ErrorKind::NotFound.into()).cannot_be("read", &self.folder)?;
            (change.baseline, lacks) = (Some(baseline.files.mark()), baseline.cannot_revert());
        }
        let mut unsynced = change.named.keep(place.tree, &self.shared.store, place.max_bytes);
        for other in open.iter_mut() {
            if compares || other.baseline.is_some() || other.named.overlaps(&change.named) {
                (other.record.ran_beside_another, change.record.ran_beside_another) = (true, true);
            }
        }
        let file = change.create(&self.folder)?;
        unsynced.push(file.clone());
        store::sync(&unsynced).cannot_be("written", &file).inspect_err(|_| drop(fs::remove_file(&file)))?;
        self.claim(file);
        let lacks = change.named.cannot_revert().or(lacks);
        open.push(change);
        Ok(lacks)
    }

    /// Finds what the change has done, and takes it off the list. Its file stays until [`Self::remove`].
    pub fn end(&self, open: &mut Vec<OpenChange>, index: usize, place: Place<'_>) -> OpenChange {
        let compares = open.get(index).is_some_and(|change| change.baseline.is_some());
        let owner = if compares { Some(index) } else { first_unnamed(open) };
        if let Some(Err(error)) = owner.map(|owner| self.sweep(open, Some(owner), place)) {
            for change in open.iter_mut().filter(|change| change.baseline.is_some()) {
                change.record.fault.get_or_insert_with(|| unwritable(&error));
            }
        }
        let (mut change, store) = (open.remove(index), &self.shared.store);
        let edits = change.named.edits(place.tree, store, place.max_bytes);
        for other in open {
            if other.named.catch_up(&edits, place.tree, store, place.max_bytes) {
                // Only a kill would make the file matter.
                let _ = other.save(&self.folder);
            }
        }
        edit::extend(&mut change.record.edits, edits);
        change
    }

    pub fn claim(&self, file: PathBuf) {
        self.own_files.lock().insert(file);
    }

    /// Leaves a change's file to [`Self::settle`].
    pub fn abandon(&self, file: &Path) {
        self.own_files.lock().remove(file);
    }

    pub fn remove(&self, file: &Path) {
        let _ = fs::remove_file(file);
        self.abandon(file);
    }

    pub fn abandoned(&self) -> Result<Vec<PathBuf>, FileError> {
        let own = self.own_files.lock();
        Ok(OpenChange::files(&self.folder)?.into_iter().filter(|file| !own.contains(file)).collect())
    }

    /// Brings the baseline up to date. What has changed is `owner`'s, or else no call's.
    fn sweep(&self, open: &mut [OpenChange], owner: Option<usize>, place: Place<'_>) -> Result<(), FileError> {
        let mut slot = self.baseline.lock();
        let baseline = self.refresh(&mut slot, place)?;
        let mut differences = if owner.is_some() { baseline.differences() } else { Vec::new() };
        differences.retain(|found| !open.iter().any(|change| change.named.covers(found.path)));
        if let Some(change) = owner.and_then(|owner| open.get_mut(owner)) {
            if change.baseline.as_ref().is_some_and(|mark| !baseline.files.follows(mark)) {
                change.record.fault = Some(unwritable("the project's baseline was deleted or damaged meanwhile"));
            } else if !differences.is_empty() {
                let edits = unnamed::edits(&differences, baseline, place.tree, &self.shared.store, place.max_bytes);
                edit::extend(&mut change.record.edits, edits.cannot_be("written", &self.shared.store.objects())?);
                change.save(&self.folder)?;
            }
        }
        baseline.commit().cannot_be("written", &self.folder).inspect_err(|_| *slot = None)
    }

    fn refresh<'a>(&self, slot: &'a mut Option<Baseline>, place: Place<'_>) -> Result<&'a mut Baseline, FileError> {
        let mut baseline = match slot.take().filter(|baseline| baseline.files.is_current()) {
            Some(baseline) => baseline,
            None => {
                let opened = Baseline::open(&self.folder).cannot_be("read", &self.folder)?;
                self.shared.store.recount();
                opened
            }
        };
        baseline
            .refresh(place.tree, &self.shared.store, place.max_bytes, &self.count)
            .cannot_be("written", &self.folder)?;
        Ok(slot.insert(baseline))
    }
}

/// An Editor works through its calls in order, so the oldest is the one that is running.
fn first_unnamed(open: &[OpenChange]) -> Option<usize> {
    open.iter().position(|change| change.baseline.is_some())
}
