//! The host's only way to a project's files.

use std::io::{self, Read};
use std::path::{Path, PathBuf};

use cap_std::ambient_authority;
use cap_std::fs::{Dir, File, Metadata, OpenOptions};
use rayon::prelude::*;
use scenegate_system::{Stamp, relative_path};
use scenegate_unity_files::{Entry, EntryKind, Files, paths};

const STAMPS_PER_TASK: usize = 512;

/// A project-relative folder, and where it really is.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Root {
    pub path: String,
    pub folder: PathBuf,
}

/// Hears how many files of a long read are done, and how many there are.
pub type Listener = Box<dyn Fn(usize, usize) + Send + Sync>;

/// Handles on a project's mounted folders. No path or link leads out of one.
pub(crate) struct Disk {
    /// Longest path first, so that a package's own root wins over `Packages`.
    roots: Vec<(Root, Dir)>,
    pub listener: Option<Listener>,
}

impl Disk {
    /// A root that cannot be opened is treated as absent.
    pub fn open(roots: &[Root]) -> Self {
        let open = |root: &Root| Some((root.clone(), Dir::open_ambient_dir(&root.folder, ambient_authority()).ok()?));
        let mut roots: Vec<_> = roots.iter().filter_map(open).collect();
        roots.sort_by_key(|(root, _)| std::cmp::Reverse(root.path.len()));
        Self { roots, listener: None }
    }

    /// A handle on one more folder, for Unity's own files beside the mounted ones. `path` is its name in calls.
    pub fn of_folder(path: &str, folder: &Path) -> Self {
        Self::open(&[Root { path: path.to_owned(), folder: folder.to_owned() }])
    }

    pub fn roots(&self) -> impl Iterator<Item = &str> {
        self.roots.iter().map(|(root, _)| root.path.as_str())
    }

    /// `None` if nothing is there.
    pub fn stamp(&self, path: &str) -> Option<Stamp> {
        Stamp::from_metadata(&self.metadata(path).ok()?)
    }

    /// What `keep` makes of each file's stamp. For sorted paths, this takes one system call a file in place of three.
    pub fn stamps<T: Send>(&self, files: &[String], keep: fn(Stamp) -> Option<T>) -> Vec<Option<T>> {
        let siblings = files
            .par_chunks(STAMPS_PER_TASK)
            .flat_map_iter(|some| some.chunk_by(|one, other| paths::parent(one) == paths::parent(other)));
        let stamps = siblings.flat_map_iter(|siblings| {
            let place = siblings.first().and_then(|first| self.split(paths::parent(first)).ok());
            let folder = place.and_then(|(_, root, rest)| root.open_dir(rest).ok());
            siblings.iter().map(move |path| {
                let own = folder.as_ref().and_then(|folder| folder.symlink_metadata(paths::file_name(path)).ok());
                own.filter(Metadata::is_file).map_or_else(|| self.stamp(path), |file| Stamp::from_metadata(&file))
            })
        });
        stamps.map(|stamp| stamp.and_then(keep)).collect()
    }

    pub fn host_path(&self, path: &str) -> Option<PathBuf> {
        let (root, _, rest) = self.split(path).ok()?;
        Some(root.folder.join(rest))
    }

    /// Opens a regular file, without waiting on a pipe.
    pub fn open_file(&self, path: &str) -> io::Result<File> {
        let (_, folder, rest) = self.split(path)?;
        let mut options = OpenOptions::new();
        options.read(true);
        #[cfg(unix)]
        cap_std::fs::OpenOptionsExt::custom_flags(&mut options, rustix::fs::OFlags::NONBLOCK.bits().cast_signed());
        let file = folder.open_with(rest, &options)?;
        regular(file.metadata()?)?;
        Ok(file)
    }

    fn metadata(&self, path: &str) -> io::Result<Metadata> {
        let (_, folder, rest) = self.split(path)?;
        folder.metadata(rest)
    }

    fn split<'a>(&self, path: &'a str) -> io::Result<(&Root, &Dir, &'a str)> {
        relative_path::check(path)?;
        let mut roots = self.roots.iter();
        let found = roots.find_map(|(root, folder)| Some((root, folder, paths::below(path, &root.path)?)));
        let (root, folder, rest) = found.ok_or(io::ErrorKind::NotFound)?;
        Ok((root, folder, if rest.is_empty() { "." } else { rest }))
    }
}

fn regular(metadata: Metadata) -> io::Result<Metadata> {
    match metadata.is_file() {
        true => Ok(metadata),
        false if metadata.is_dir() => Err(io::Error::other("it is a folder")),
        false => Err(io::Error::other("it is not a regular file")),
    }
}

impl Files for Disk {
    fn list(&self, path: &str) -> io::Result<Vec<Entry>> {
        let (_, folder, rest) = self.split(path)?;
        let describe = |entry: io::Result<cap_std::fs::DirEntry>| {
            let entry = entry?;
            let name = entry.file_name().to_string_lossy().into_owned();
            let kind = match entry.file_type()? {
                _ if entry.file_name().to_str().is_none() => EntryKind::Other,
                kind if kind.is_file() => EntryKind::File,
                kind if kind.is_dir() => EntryKind::Folder,
                // Some file systems do not give the type in a listing.
                kind => match self.metadata(&format!("{path}/{name}")) {
                    Ok(target) if target.is_file() => EntryKind::File,
                    Ok(target) if target.is_dir() && !kind.is_symlink() && !entry.metadata()?.is_symlink() => {
                        EntryKind::Folder
                    }
                    _ => EntryKind::Other,
                },
            };
            Ok(Entry { name, kind })
        };
        folder.read_dir(rest)?.map(describe).collect()
    }

    fn open(&self, path: &str) -> io::Result<impl Read> {
        self.open_file(path)
    }

    fn size(&self, path: &str) -> io::Result<u64> {
        Ok(regular(self.metadata(path)?)?.len())
    }
}
