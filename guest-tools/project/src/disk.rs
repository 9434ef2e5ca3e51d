use std::fs;
use std::io::{self, Read};
use std::path::Path;

use scenegate_unity_files::{Entry, EntryKind, Files};

/// The project's folders, as the sandbox mounts them.
#[derive(Clone, Copy)]
pub struct Disk<'a>(pub &'a Path);

impl Files for Disk<'_> {
    fn list(&self, folder: &str) -> io::Result<Vec<Entry>> {
        let describe = |entry: io::Result<fs::DirEntry>| {
            let entry = entry?;
            let kind = match entry.file_type()? {
                kind if kind.is_dir() => EntryKind::Folder,
                kind if kind.is_file() || entry.path().is_file() => EntryKind::File,
                _ => EntryKind::Other,
            };
            Ok(Entry { name: entry.file_name().to_string_lossy().into_owned(), kind })
        };
        fs::read_dir(self.0.join(folder))?.map(describe).collect()
    }

    fn open(&self, path: &str) -> io::Result<impl Read> {
        fs::File::open(self.0.join(path))
    }

    fn size(&self, path: &str) -> io::Result<u64> {
        match fs::metadata(self.0.join(path))? {
            metadata if metadata.is_file() => Ok(metadata.len()),
            _ => Err(io::Error::other("it is not a regular file")),
        }
    }
}
