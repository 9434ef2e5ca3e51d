//! Keeps the index of a project's assets current from one call to the next.

use std::cell::Cell;
use std::io::{self, Read};
use std::sync::Arc;
use std::time::{Duration, Instant};

use scenegate_system::Stamp;
use scenegate_unity_files::{AssetIndex, Entry, Files, Guid, Hidden, Listing, meta_guid, paths};

use crate::disk::Disk;
use crate::index::{Rows, Stamps, Table};
use crate::watch::Watch;

/// What some folders held. While they hold the same, it stays the same `Arc`.
#[derive(Debug)]
pub(crate) struct Scan {
    pub listing: Listing,
    pub index: AssetIndex,
}

pub(crate) struct Scanner {
    last: Option<(Arc<Scan>, Arc<Stamps>)>,
    metas: Table<Guid>,
    last_metas: Arc<Rows<Guid>>,
    watch: Option<Watch>,
    /// Until when a quiet watch shows that nothing has changed, if every folder of the last scan is watched.
    trusted_until: Option<Instant>,
    /// A watch follows its folder, so it hears nothing when the project is moved away and another takes its place.
    root_stamps: Vec<Option<Stamp>>,
}

impl Scanner {
    pub fn new(metas: Table<Guid>) -> Self {
        Self {
            last: None,
            metas,
            last_metas: Arc::default(),
            watch: None,
            trusted_until: None,
            root_stamps: Vec::new(),
        }
    }

    /// The last scan, which may be out of date.
    pub fn last(&self) -> Option<Arc<Scan>> {
        self.last.as_ref().map(|(scan, _)| Arc::clone(scan))
    }

    /// Also gives the stamps of the scan's files.
    pub fn current(&mut self, disk: &Disk, roots: &[&str]) -> (Arc<Scan>, Arc<Stamps>) {
        let earlier_roots =
            std::mem::replace(&mut self.root_stamps, roots.iter().map(|root| disk.stamp(root)).collect());
        if let Some(last) = &self.last {
            let was_quiet = self.watch.as_mut().is_some_and(Watch::was_quiet);
            if was_quiet
                && earlier_roots == self.root_stamps
                && self.trusted_until.is_some_and(|until| Instant::now() < until)
            {
                return last.clone();
            }
            // A process that makes one call never pays for a watch.
            self.watch = self.watch.take().or_else(|| Watch::for_files(last.0.listing.files.len()));
        }

        let started = Instant::now();
        let watching = Watching { disk, watch: self.watch.as_ref(), trust: Cell::new(Some(Duration::MAX)) };
        let listing = Listing::walk(&watching, roots, Hidden::Skip);
        self.trusted_until = watching.trust.get().and_then(|trust| started.checked_add(trust));
        let stamps = Arc::new(Stamps::take(disk, &listing.files));

        let is_meta = |file: &str| paths::asset_of_meta(file).is_some();
        let metas = self.metas.current(disk, (&listing.files, &stamps), is_meta, |meta| meta_guid(disk, meta));
        let is_same = metas.values().eq(self.last_metas.values());
        let same = self.last.take().map(|(last, _)| last).filter(|last| is_same && last.listing == listing);
        let scan = same.unwrap_or_else(|| {
            let index = AssetIndex::new(&listing, |meta| metas.get(meta).copied());
            Arc::new(Scan { listing, index })
        });
        self.last_metas = metas;
        self.last.insert((scan, stamps)).clone()
    }
}

/// Watches each folder before it is listed, so that no change falls between the two.
struct Watching<'a> {
    disk: &'a Disk,
    watch: Option<&'a Watch>,
    /// The least that any folder so far allows.
    trust: Cell<Option<Duration>>,
}

impl Files for Watching<'_> {
    fn list(&self, folder: &str) -> io::Result<Vec<Entry>> {
        let watched = self.watch.zip(self.disk.host_path(folder));
        self.trust.update(|trust| trust.min(watched.and_then(|(watch, folder)| watch.add(&folder))));
        self.disk.list(folder)
    }

    fn open(&self, path: &str) -> io::Result<impl Read> {
        self.disk.open_file(path)
    }

    fn size(&self, path: &str) -> io::Result<u64> {
        self.disk.size(path)
    }
}
