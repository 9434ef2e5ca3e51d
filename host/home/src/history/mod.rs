//! The history: the old bytes of the files that changes touch, a record of each change, and the way back.
//!
//! | In `history/` | Holds | Code |
//! |---|---|---|
//! | `objects/DIGEST` | The content of a file | `store.rs` |
//! | `changes/DAY.jsonl` | The changes that have ended | `journal.rs` |
//! | `projects/ID/open/` | Those that are under way, or were when a process was killed | `open_change.rs`, `cut_off.rs` |
//! | `projects/ID/baseline.*` | The copy of a project that a change of unknown reach is compared with | `baseline.rs` |
//!
//! To follow one change, start at [`History::begin`], and then read `ledger.rs`. All of it blocks.

mod baseline;
mod baseline_files;
mod change;
mod cut_off;
mod edit;
mod journal;
mod keeping;
mod ledger;
mod listing;
mod named;
mod open_change;
mod restore;
mod revert;
mod revert_plan;
mod store;
mod tidy;
mod tree;
mod unnamed;
mod watcher;

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, SystemTime};

use parking_lot::Mutex;
use scenegate_gate::{CannotRevert, Digest, NotKept, Touches};
use scenegate_project::Project;
use scenegate_system::{FileContext, FileError};

use crate::config::Config;
use crate::folder::{Home, create_private_folder};
pub use change::{
    BaselineProgress, CallFacts, Change, ChangedFile, Changes, Content, FileChange, Filter, ObjectChange, Revert,
    RevertRequest, RevertedFile, Version,
};
use cut_off::Over;
use journal::{Journal, Record};
pub use keeping::Keeping;
use ledger::{Lease, Ledger, Place, Shared, unwritable};
use named::Named;
use open_change::OpenChange;
use store::Store;
use tree::Tree;

/// How long to wait for another process that works on the same project's history.
const LEASE_PATIENCE: Duration = Duration::from_secs(10);

pub struct History {
    shared: Arc<Shared>,
    /// By the project's folder.
    ledgers: Mutex<HashMap<PathBuf, Arc<Ledger>>>,
    is_gateways: AtomicBool,
}

impl CallFacts {
    pub fn now(id: &str, tool: &str) -> Self {
        Self { id: id.into(), time: journal::time_text(SystemTime::now()), tool: tool.into(), ..Self::default() }
    }
}

impl History {
    /// This touches no file.
    pub fn new(home: &Home) -> Self {
        let folder = home.file("history");
        let shared = Arc::new(Shared { store: Store::new(&folder), journal: Journal::new(&folder), folder });
        Self { shared, ledgers: Mutex::default(), is_gateways: false.into() }
    }

    /// For the running gateway, whose config alone can shorten the time for which changes are kept.
    pub fn host(&self) {
        self.is_gateways.store(true, Relaxed);
    }

    /// Keeps the files that a change can touch. It must not be sent before this returns.
    /// `time_limit` is how long the Editor may take over it.
    pub fn begin(
        &self,
        project: &Project,
        call: CallFacts,
        touches: &Touches,
        time_limit: Duration,
        config: &Config,
    ) -> Result<Keeping, CannotRevert> {
        let (ledger, lease, tree) = self.enter(project, config)?;
        let (named, max_bytes) = (Named::new(&tree, &touches.named), config.history_max_bytes());
        let compares = touches.has_unnamed || named.is_incomplete;
        if compares {
            ledger.prepare_baseline(Place { tree: &tree, max_bytes }).map_err(unwritable)?;
        }
        // A change can wait that long in the Editor's queue, and then run as long again.
        let deadline = SystemTime::now() + time_limit * 2;
        let change = OpenChange::new(Record { call, ..Record::default() }, named, deadline);
        let file = change.file(&ledger.folder);
        // Made first, so that it tidies up if the change cannot begin.
        let mut keeping = Keeping { ledger, tree, max_bytes, file, lacks: None, day: None, _lease: lease };
        let place = Place { tree: &keeping.tree, max_bytes };
        let begun = keeping.ledger.begin(&mut keeping.ledger.open.lock(), change, compares, place);
        keeping.lacks = begun.map_err(unwritable)?;
        Ok(keeping)
    }

    /// What [`Self::begin`] would fail to keep. Of unnamed files it knows only once the baseline has been taken.
    pub fn foresee(&self, project: &Project, touches: &Touches, config: &Config) -> Option<CannotRevert> {
        self.tidy(config);
        let tree = match Tree::open(project).cannot_be("opened", project.root()) {
            Ok(tree) => tree,
            Err(error) => return Some(unwritable(error)),
        };
        let named = Named::new(&tree, &touches.named);
        let of_baseline =
            || self.ledger(project.root()).baseline_lacks().filter(|_| touches.has_unnamed || named.is_incomplete);
        named.foresee(&tree, &self.shared.store, config.history_max_bytes()).or_else(of_baseline)
    }

    pub fn take_baseline(&self, project: &Project, config: &Config) -> Result<(), CannotRevert> {
        let (ledger, _lease, tree) = self.enter(project, config)?;
        ledger.prepare_baseline(Place { tree: &tree, max_bytes: config.history_max_bytes() }).map_err(unwritable)
    }

    /// The baselines that are being taken.
    pub fn progress(&self) -> Vec<BaselineProgress> {
        let progress = |(project, ledger): (&PathBuf, &Arc<Ledger>)| {
            let (done, total) = (ledger.count.done.load(Relaxed), ledger.count.total.load(Relaxed));
            (total > 0).then(|| BaselineProgress { project: project.to_string_lossy().into(), done, total })
        };
        self.ledgers.lock().iter().filter_map(progress).collect()
    }

    /// Records a change that has no files: one to objects, or one whose files could not be followed.
    pub fn note(
        &self,
        call: CallFacts,
        objects: Vec<ObjectChange>,
        fault: Option<CannotRevert>,
    ) -> Result<(), FileError> {
        let (record, Shared { folder, store, journal }) =
            (Record { call, objects, fault, ..Record::default() }, &*self.shared);
        if !record.is_empty() {
            create_private_folder(folder).cannot_be("created", folder)?;
            journal.append(&record, store)?;
        }
        Ok(())
    }

    /// Records the changes that were cut off, and rolls back a revert that was. Gives the id of each change that is
    /// still open, and a sentence about it.
    pub fn settle(&self, config: &Config) -> Result<Vec<(String, String)>, FileError> {
        let mut unsettled = Vec::new();
        for folder in journal::files_in(&self.shared.folder.join(tidy::PROJECTS))?.into_iter().filter(|it| it.is_dir())
        {
            let read_all =
                || OpenChange::files(&folder)?.iter().filter_map(|file| OpenChange::read(file).transpose()).collect();
            let open: Result<Vec<OpenChange>, FileError> = read_all();
            let Some(project) = open?.into_iter().find_map(|change| change.record.call.project) else { continue };
            let why =
                self.settle_project(project.as_ref(), config).err().map(|why| format!(" {why}")).unwrap_or_default();
            unsettled.extend(read_all()?.into_iter().map(|change: OpenChange| {
                let CallFacts { id, tool, .. } = change.record.call;
                let warning =
                    format!("{id} ({tool}) is not listed: it is under way, or was cut off and may yet act.{why}");
                (id, warning)
            }));
        }
        Ok(unsettled)
    }

    fn settle_project(&self, folder: &Path, config: &Config) -> Result<(), String> {
        let sentence = |error: FileError| format!("{error}.");
        let ledger = self.ledger(folder);
        if ledger.abandoned().map_err(sentence)?.is_empty() {
            return Ok(());
        }
        let Some(_lease) = ledger.lease(Duration::ZERO).map_err(sentence)? else { return Ok(()) };
        let project = Project::open(folder, &config.linked_folders).map_err(|error| error.to_string())?;
        if project.root() != folder {
            return Err(format!("{} now leads to {}.", folder.display(), project.root().display()));
        }
        let tree = &Tree::open(&project).cannot_be("opened", folder).map_err(sentence)?;
        let place = Place { tree, max_bytes: config.history_max_bytes() };
        ledger.settle(&mut ledger.open.lock(), place, Over::None).map_err(sentence)
    }

    fn enter(&self, project: &Project, config: &Config) -> Result<(Arc<Ledger>, Arc<Lease>, Tree), CannotRevert> {
        create_private_folder(&self.shared.folder).cannot_be("created", &self.shared.folder).map_err(unwritable)?;
        self.tidy(config);
        let ledger = self.ledger(project.root());
        let taken = || CannotRevert::new(NotKept::FileError, "another scenegate process is changing this project");
        let lease = ledger.lease(LEASE_PATIENCE).map_err(unwritable)?.ok_or_else(taken)?;
        Ok((ledger, lease, Tree::open(project).cannot_be("opened", project.root()).map_err(unwritable)?))
    }

    fn tidy(&self, config: &Config) {
        if let Err(error) = tidy::tidy(&self.shared, config.history_keep_days.0.get(), self.is_gateways.load(Relaxed)) {
            tracing::warn!("Old changes stay in the history: {error}.");
        }
    }

    fn ledger(&self, project: &Path) -> Arc<Ledger> {
        let new = || {
            let name = Digest::of(project.as_os_str().as_encoded_bytes()).to_string();
            Arc::new(Ledger::new(self.shared.clone(), self.shared.folder.join(tidy::PROJECTS).join(name)))
        };
        self.ledgers.lock().entry(project.into()).or_insert_with(new).clone()
    }
}
