//! The project's folders, as the sandbox mounts them.
//!
//! This calls WASI itself. `std::fs` goes through libc, which looks at every directory entry a second time and opens
//! a stream for each file.

use std::io::{self, Read};
use std::path::Path;

use scenegate_unity_files::{Entry, EntryKind, Files, paths};
use wasip2::filesystem::preopens;
use wasip2::filesystem::types::{Descriptor, DescriptorFlags, DescriptorType, ErrorCode, OpenFlags, PathFlags};

/// The host clears a buffer as large as each read, and most files are small.
const SMALL_READ: usize = 4 << 10;

pub struct Disk {
    /// Each project-relative root, longest first, so that a package's own mount wins over `Packages`.
    mounts: Vec<(String, Descriptor)>,
}

fn to_io(code: ErrorCode) -> io::Error {
    match code {
        ErrorCode::NoEntry | ErrorCode::NotDirectory => io::ErrorKind::NotFound.into(),
        ErrorCode::Access | ErrorCode::NotPermitted => io::ErrorKind::PermissionDenied.into(),
        other => io::Error::other(other.name()),
    }
}

impl Disk {
    pub fn new(project: &Path) -> Self {
        let project = project.to_string_lossy();
        let relative = |(folder, path): (Descriptor, String)| Some((paths::below(&path, &project)?.to_owned(), folder));
        let mut mounts: Vec<_> = preopens::get_directories().into_iter().filter_map(relative).collect();
        mounts.sort_by_key(|(root, _)| std::cmp::Reverse(root.len()));
        Self { mounts }
    }

    fn split<'a>(&self, path: &'a str) -> io::Result<(&Descriptor, &'a str)> {
        let found = self.mounts.iter().find_map(|(root, folder)| Some((folder, paths::below(path, root)?)));
        let (folder, rest) = found.ok_or(io::ErrorKind::NotFound)?;
        Ok((folder, if rest.is_empty() { "." } else { rest }))
    }

    fn descriptor(&self, path: &str, flags: OpenFlags) -> io::Result<Descriptor> {
        let (folder, rest) = self.split(path)?;
        folder.open_at(PathFlags::SYMLINK_FOLLOW, rest, flags, DescriptorFlags::READ).map_err(to_io)
    }
}

impl Files for Disk {
    fn list(&self, path: &str) -> io::Result<Vec<Entry>> {
        let folder = self.descriptor(path, OpenFlags::DIRECTORY)?;
        let stream = folder.read_directory().map_err(to_io)?;
        let mut entries = Vec::new();
        loop {
            let entry = match stream.read_directory_entry() {
                Ok(Some(entry)) => entry,
                Ok(None) => return Ok(entries),
                // One name that is not Unicode must not hide the rest of its folder.
                Err(ErrorCode::IllegalByteSequence) => {
                    entries.push(Entry { name: "\u{fffd}".to_owned(), kind: EntryKind::Other });
                    continue;
                }
                Err(code) => return Err(to_io(code)),
            };
            let kind = match entry.type_ {
                DescriptorType::Directory => EntryKind::Folder,
                DescriptorType::RegularFile => EntryKind::File,
                _ if self.size(&format!("{path}/{}", entry.name)).is_ok() => EntryKind::File,
                _ => EntryKind::Other,
            };
            entries.push(Entry { name: entry.name, kind });
        }
    }

    fn open(&self, path: &str) -> io::Result<impl Read> {
        Ok(File { descriptor: self.descriptor(path, OpenFlags::empty())?, offset: 0, has_ended: false })
    }

    fn size(&self, path: &str) -> io::Result<u64> {
        let (folder, rest) = self.split(path)?;
        match folder.stat_at(PathFlags::SYMLINK_FOLLOW, rest).map_err(to_io)? {
            status if status.type_ == DescriptorType::RegularFile => Ok(status.size),
            _ => Err(io::Error::other("it is not a regular file")),
        }
    }
}

struct File {
    descriptor: Descriptor,
    offset: usize,
    has_ended: bool,
}

impl Read for File {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.has_ended {
            return Ok(0);
        }
        let length = if self.offset < SMALL_READ { buffer.len().min(SMALL_READ) } else { buffer.len() };
        let (bytes, _) = self.descriptor.read(length as u64, self.offset as u64).map_err(to_io)?;
        // No file system splits a read of a regular file's first page, so a short one is the whole file.
        self.has_ended = self.offset == 0 && bytes.len() < length;
        self.offset = self.offset.checked_add(bytes.len()).ok_or(io::ErrorKind::FileTooLarge)?;
        bytes.as_slice().read(buffer)
    }
}
