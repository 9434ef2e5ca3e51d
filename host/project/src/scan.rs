//! Keeps the index of a project's assets current from one call to the next.

use std::cell::Cell;
use std::collections::HashMap;
use std::io::{self, Read};
use std::sync::Arc;
use std::time::{Duration, Instant};

use scenegate_system::Stamp;
use scenegate_unity_files::{AssetIndex, Entry, Files, Guid, Hidden, Listing, ReadError, meta_guid};

use crate::disk::Disk;
use crate::watch::Watch;

/// A watch hears nothing of what another machine writes to a shared drive.
const TRUST_A_WATCH_FOR: Duration = Duration::from_secs(2);

/// What some folders held. While they hold the same, it stays the same `Arc`.
#[derive(Debug)]
pub(crate) struct Scan {
    pub listing: Listing,
    pub index: AssetIndex,
}

#[derive(Default)]
pub(crate) struct Scanner {
    last: Option<Arc<Scan>>,
    metas: HashMap<String, (Option<Stamp>, Result<Guid, ReadError>)>,
    watch: Option<Watch>,
    /// When the last scan ended, if every folder of it is watched.
    watched_since: Option<Instant>,
}

impl Scanner {
    /// The last scan, which may be out of date.
    pub fn last(&self) -> Option<Arc<Scan>> {
        self.last.clone()
    }

    pub fn current(&mut self, disk: &Disk, roots: &[&str]) -> Arc<Scan> {
        if let Some(last) = &self.last {
            let was_quiet = self.watch.as_mut().is_some_and(Watch::was_quiet);
            if was_quiet && self.watched_since.is_some_and(|since| since.elapsed() < TRUST_A_WATCH_FOR) {
                return Arc::clone(last);
            }
            // A process that makes one call never pays for a watch.
            self.watch = self.watch.take().or_else(Watch::new);
        }

        let watching = Watching { disk, watch: self.watch.as_ref(), is_complete: Cell::new(true) };
        let listing = Listing::walk(&watching, roots, Hidden::Skip);
        let is_watched = watching.is_complete.get();

        let mut metas = HashMap::with_capacity(self.metas.len());
        let mut is_same = true;
        let index = AssetIndex::new(&listing, |meta| {
            let stamp = disk.stamp(meta).filter(|stamp| stamp.is_settled());
            let earlier = self.metas.get(meta);
            let guid = match earlier {
                Some((earlier_stamp, guid)) if stamp.is_some() && stamp == *earlier_stamp => guid.clone(),
                _ => meta_guid(disk, meta),
            };
            is_same &= earlier.is_some_and(|(_, earlier_guid)| *earlier_guid == guid);
            metas.insert(meta.to_owned(), (stamp, guid.clone()));
            guid
        });
        self.metas = metas;
        self.watched_since = is_watched.then(Instant::now);

        let unchanged = self.last.take().filter(|last| is_same && last.listing == listing);
        Arc::clone(self.last.insert(unchanged.unwrap_or_else(|| Arc::new(Scan { listing, index }))))
    }
}

/// Watches each folder before it is listed, so that no change falls between the two.
struct Watching<'a> {
    disk: &'a Disk,
    watch: Option<&'a Watch>,
    is_complete: Cell<bool>,
}

impl Files for Watching<'_> {
    fn list(&self, folder: &str) -> io::Result<Vec<Entry>> {
        let watched = self.watch.zip(self.disk.host_path(folder));
        if !watched.is_some_and(|(watch, folder)| watch.add(&folder)) {
            self.is_complete.set(false);
        }
        self.disk.list(folder)
    }

    fn open(&self, path: &str) -> io::Result<impl Read> {
        self.disk.open_file(path)
    }

    fn size(&self, path: &str) -> io::Result<u64> {
        self.disk.size(path)
    }
}
