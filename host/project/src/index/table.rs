//! One fact about each of many files, read in parallel and kept for as long as its file is unchanged.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering};

use parking_lot::Mutex;
use rayon::prelude::*;
use scenegate_system::read;
use scenegate_system::write::{self, Readers};
use scenegate_unity_files::ReadError;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::disk::{Disk, Root};

/// Raise it when what a table holds, or how that is read from a file, changes.
const FORMAT: u32 = 3;
/// Fewer files than this are read again sooner than a table is written.
const WORTH_STORING: usize = 500;
const FILES_PER_REPORT: usize = 512;
const MAX_STORED_BYTES: usize = 1 << 30;

/// It may differ between builds, which only makes a stored table go unused.
fn fingerprint(value: impl Hash) -> u64 {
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

/// The stamps of some files at one moment, in their order. A file that could change without showing it has none.
pub struct Stamps {
    /// Tells these from every other `Stamps` of this process.
    serial: u64,
    values: Vec<Option<u64>>,
}

impl Stamps {
    pub fn take(disk: &Disk, files: &[String]) -> Self {
        static TAKEN: AtomicU64 = AtomicU64::new(0);
        let values = disk.stamps(files, |stamp| stamp.is_settled().then(|| fingerprint(stamp)));
        Self { serial: TAKEN.fetch_add(1, Ordering::Relaxed), values }
    }

    /// For rows that rest on something beside their files. When `inputs` change, every file is read again.
    pub fn with_inputs(mut self, inputs: impl Hash) -> Self {
        let inputs = fingerprint(inputs);
        self.values.iter_mut().flatten().for_each(|stamp| *stamp ^= inputs);
        self
    }
}

/// Some files, and their stamps.
pub type Listed<'a> = (&'a [String], &'a Stamps);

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

    /// By its position among [`Self::values`].
    pub fn at(&self, position: usize) -> Option<(&str, Result<&T, &ReadError>)> {
        self.0.get(position).map(|row| (row.path.as_str(), row.value.as_deref()))
    }

    pub fn readable(&self) -> impl Iterator<Item = (&str, &T)> {
        self.values().filter_map(|(path, value)| Some((path, value.ok()?)))
    }
}

pub struct Table<T> {
    file: Option<PathBuf>,
    /// With the serial of the stamps that they were checked against.
    last: Mutex<Option<(u64, Arc<Rows<T>>)>>,
}

impl<T: DeserializeOwned + Serialize + Send + Sync> Table<T> {
    /// The rows for the files that are wanted. `read` runs for those that are new or have changed.
    pub fn current(
        &self,
        disk: &Disk,
        (files, stamps): Listed<'_>,
        is_wanted: fn(&str) -> bool,
        read: impl Fn(&str) -> Result<T, ReadError> + Sync,
    ) -> Arc<Rows<T>> {
        let mut last = self.last.lock();
        let earlier = match last.take() {
            Some((serial, rows)) if serial == stamps.serial => return Arc::clone(&last.insert((serial, rows)).1),
            Some((_, rows)) => rows,
            None => Arc::new(self.load().unwrap_or_default()),
        };
        let mut paths: Vec<_> = files.par_iter().zip(&stamps.values).filter(|(path, _)| is_wanted(path)).collect();
        paths.sort_unstable();
        let (total, files_read) = (paths.len(), AtomicUsize::new(0));
        let read = |path: &str| {
            let done = files_read.fetch_add(1, Ordering::Relaxed) + 1;
            disk.listener.iter().filter(|_| done % FILES_PER_REPORT == 0).for_each(|listener| listener(done, total));
            read(path)
        };
        let refresh = |(path, &stamp): (&String, &Option<u64>)| {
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
        Arc::clone(&last.insert((stamps.serial, rows)).1)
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
