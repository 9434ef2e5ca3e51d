//! One fact about each of many files, read in parallel and kept for as long as its file is unchanged.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use parking_lot::Mutex;
use rayon::prelude::*;
use scenegate_system::read;
use scenegate_system::write::{self, Readers};
use scenegate_unity_files::ReadError;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::disk::{Disk, Root};

/// Raise it when what a table holds, or how that is read from a file, changes.
const FORMAT: u32 = 1;
/// Fewer files than this are read again sooner than a table is written.
const WORTH_STORING: usize = 500;
const FILES_PER_REPORT: usize = 512;
const MAX_STORED_BYTES: usize = 1 << 30;

/// It may differ between builds, which only makes a stored table go unused.
pub fn fingerprint(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

/// Where one project's tables are kept between processes, if anywhere.
pub struct Store(Option<PathBuf>);

impl Store {
    pub fn new(folder: Option<&Path>, roots: &[Root]) -> Self {
        // The first root is enough to tell projects apart, and it stays the same when packages come and go.
        Self(folder.map(|folder| folder.join(format!("{:016x}", fingerprint(roots.first())))))
    }

    pub fn table<T>(&self, name: &str) -> Table<T> {
        Table { file: self.0.as_ref().map(|folder| folder.join(name)), last: Mutex::new(None) }
    }
}

/// What a table's rows rest on, beside their own files.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Version {
    /// A scan's. While it stays the same, no file needs looking at.
    pub generation: Option<u64>,
    /// When this changes, every file is read again.
    pub inputs: u64,
}

struct Row<T> {
    path: String,
    /// `None` if the file could change without its stamp showing it.
    stamp: Option<u64>,
    value: Result<Arc<T>, ReadError>,
}

/// Sorted by path.
pub struct Rows<T>(Vec<Row<T>>);

impl<T> Default for Rows<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> Rows<T> {
    fn row(&self, path: &str) -> Option<&Row<T>> {
        self.0.get(self.0.binary_search_by(|row| row.path.as_str().cmp(path)).ok()?)
    }

    pub fn get(&self, path: &str) -> Result<&T, ReadError> {
        self.row(path).ok_or(ReadError::NotFound)?.value.as_deref().map_err(Clone::clone)
    }

    pub fn values(&self) -> impl Iterator<Item = (&str, Result<&T, &ReadError>)> {
        self.0.iter().map(|row| (row.path.as_str(), row.value.as_deref()))
    }

    pub fn readable(&self) -> impl Iterator<Item = (&str, &T)> {
        self.values().filter_map(|(path, value)| Some((path, value.ok()?)))
    }
}

pub struct Table<T> {
    file: Option<PathBuf>,
    last: Mutex<Option<(Version, Arc<Rows<T>>)>>,
}

impl<T: DeserializeOwned + Serialize + Send + Sync> Table<T> {
    /// The rows for `paths`. `read` runs for the files that are new or have changed.
    pub fn current<'a>(
        &self,
        disk: &Disk,
        version: Version,
        paths: impl FnOnce() -> Vec<&'a String>,
        read: impl Fn(&str) -> Result<T, ReadError> + Sync,
    ) -> Arc<Rows<T>> {
        let mut last = self.last.lock();
        let earlier = match last.take() {
            Some((earlier, rows)) if earlier == version && version.generation.is_some() => {
                return Arc::clone(&last.insert((version, rows)).1);
            }
            Some((_, rows)) => rows,
            None => Arc::new(self.load().unwrap_or_default()),
        };
        let mut paths = paths();
        paths.sort_unstable();
        let (total, files_read) = (paths.len(), AtomicUsize::new(0));
        let read = |path: &str| {
            let done = files_read.fetch_add(1, Ordering::Relaxed) + 1;
            disk.listener.iter().filter(|_| done % FILES_PER_REPORT == 0).for_each(|listener| listener(done, total));
            read(path)
        };
        let refresh = |path: &String| {
            let stamp =
                disk.stamp(path).filter(|stamp| stamp.is_settled()).map(|stamp| fingerprint((stamp, version.inputs)));
            let kept = earlier.row(path).filter(|row| stamp.is_some() && row.stamp == stamp && row.value.is_ok());
            let value = kept.map_or_else(|| read(path).map(Arc::new), |row| row.value.clone());
            let is_new = kept.is_none() && stamp.is_some() && value.is_ok();
            (Row { path: path.clone(), stamp, value }, is_new)
        };
        let (rows, are_new): (Vec<_>, Vec<bool>) = paths.into_par_iter().map(refresh).unzip();
        let rows = Arc::new(Rows(rows));
        if are_new.into_iter().filter(|&is_new| is_new).count() >= WORTH_STORING {
            self.store(&rows);
        }
        Arc::clone(&last.insert((version, rows)).1)
    }

    /// `None` for a file that is absent, damaged or another release's.
    fn load(&self) -> Option<Rows<T>> {
        let bytes = read::bytes(self.file.as_ref()?, MAX_STORED_BYTES).ok()?;
        let (body, seal) = bytes.split_last_chunk()?;
        if *seal != seal_of(body) {
            return None;
        }
        let stored: Vec<(String, u64, T)> = postcard::from_bytes(body).ok()?;
        let rows =
            stored.into_iter().map(|(path, stamp, value)| Row { path, stamp: Some(stamp), value: Ok(Arc::new(value)) });
        Some(Rows(rows.collect()))
    }

    /// It is only a cache, so a home that cannot be written costs nothing but time.
    fn store(&self, rows: &Rows<T>) {
        let Some(file) = &self.file else { return };
        let stored: Vec<_> =
            rows.0.iter().filter_map(|row| Some((&row.path, row.stamp?, row.value.as_deref().ok()?))).collect();
        if let Ok(mut bytes) = postcard::to_allocvec(&stored) {
            bytes.extend(seal_of(&bytes));
            let _ = write::replace(file, &bytes, Readers::OwnerOnly);
        }
    }
}

fn seal_of(body: &[u8]) -> [u8; 8] {
    fingerprint((FORMAT, env!("CARGO_PKG_VERSION"), body)).to_le_bytes()
}
