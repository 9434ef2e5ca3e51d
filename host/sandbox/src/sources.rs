//! Where plugins come from. The folders are read at each call, so there is nothing to watch and nothing goes stale.

use std::collections::BTreeMap;
use std::fmt;
use std::fs::{self, File, Metadata};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use scenegate_gate::names;

/// The coarsest clock of a common file system. A younger file could change again without changing its stamp.
const STAMP_RESOLUTION: Duration = Duration::from_secs(2);

/// In order of precedence. A project's own plugins are not here: they need the operator's trust.
pub struct Sources {
    /// The `--plugins` folders, then the user's.
    pub folders: Vec<PathBuf>,
    pub bundled: &'static [(&'static str, &'static [u8])],
}

#[derive(Clone, PartialEq)]
pub enum Origin {
    File(PathBuf),
    Bundled(Bundled),
}

/// A plugin inside the binary. Its bytes never change, so they are not compared.
#[derive(Clone, Copy)]
pub struct Bundled(&'static [u8]);

impl PartialEq for Bundled {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.0, other.0)
    }
}

/// Tells cheaply whether a file has changed.
#[derive(Clone, Copy, Eq, PartialEq)]
pub struct Stamp {
    length: u64,
    modified: Option<SystemTime>,
    /// A copy can carry any modification time; it cannot set this one.
    changed: Option<SystemTime>,
}

impl Sources {
    /// The first file of each name.
    pub fn all(&self) -> BTreeMap<String, Origin> {
        let mut plugins = BTreeMap::new();
        let files = self.folders.iter().flat_map(|folder| Self::files_in(folder));
        let bundled = self.bundled.iter().map(|(name, bytes)| ((*name).to_owned(), Origin::Bundled(Bundled(bytes))));
        for (name, origin) in files.map(|(name, path)| (name, Origin::File(path))).chain(bundled) {
            plugins.entry(name).or_insert(origin);
        }
        plugins
    }

    /// The plugin files in a folder, by the name that each claims. Names ignore case, as Windows and macOS do.
    pub fn files_in(folder: &Path) -> Vec<(String, PathBuf)> {
        let claimed_name = |entry: fs::DirEntry| {
            let name = names::fold(entry.file_name().to_string_lossy().to_lowercase().strip_suffix(".wasm")?);
            // Hidden files are the litter of editors and of macOS.
            (!name.starts_with('.')).then(|| (name, entry.path()))
        };
        let mut files: Vec<_> = fs::read_dir(folder).into_iter().flatten().flatten().filter_map(claimed_name).collect();
        // Descending, so that of two spellings the lower-case one comes first.
        files.sort_by(|left, right| right.cmp(left));
        files
    }
}

impl Origin {
    pub(crate) fn stamp(&self) -> Option<Stamp> {
        let Self::File(path) = self else { return None };
        let metadata = fs::metadata(path).ok()?;
        Some(Stamp { length: metadata.len(), modified: metadata.modified().ok(), changed: change_time(&metadata) })
    }

    pub(crate) fn read(&self, max_bytes: usize) -> Result<Vec<u8>, String> {
        match self {
            Self::Bundled(Bundled(bytes)) => Ok(bytes.to_vec()),
            Self::File(path) => {
                read_file(path, max_bytes as u64).map_err(|error| format!("it cannot be read: {error}"))
            }
        }
    }
}

fn read_file(path: &Path, max_bytes: u64) -> io::Result<Vec<u8>> {
    let metadata = fs::metadata(path)?;
    // Opening a pipe would wait for ever.
    if !metadata.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    }
    if metadata.len() > max_bytes {
        return Err(io::Error::other(format!("it is larger than {} MiB (max_component_mib)", max_bytes >> 20)));
    }
    let mut bytes = Vec::new();
    File::open(path)?.take(max_bytes).read_to_end(&mut bytes)?;
    Ok(bytes)
}

impl fmt::Display for Origin {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::File(path) => path.display().fmt(formatter),
            Self::Bundled(_) => formatter.write_str("bundled"),
        }
    }
}

impl Stamp {
    /// Whether the next change to the file is sure to give another stamp.
    pub fn is_settled(&self) -> bool {
        let latest = self.changed.or(self.modified);
        latest.is_some_and(|time| time.elapsed().unwrap_or_else(|ahead| ahead.duration()) > STAMP_RESOLUTION)
    }
}

#[cfg(unix)]
fn change_time(metadata: &Metadata) -> Option<SystemTime> {
    use std::os::unix::fs::MetadataExt;
    let since_epoch = Duration::new(metadata.ctime().try_into().ok()?, metadata.ctime_nsec().try_into().ok()?);
    SystemTime::UNIX_EPOCH.checked_add(since_epoch)
}

#[cfg(not(unix))]
fn change_time(_: &Metadata) -> Option<SystemTime> {
    None
}
