//! How the reader reaches a project's files.

use std::io::{self, Read};

use crate::{ReadError, paths};

/// Folders nested deeper than this are reported and left out.
const MAX_FOLDER_DEPTH: usize = 100;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EntryKind {
    File,
    Folder,
    /// A link to anything but a reachable file, a pipe or a device.
    Other,
}

#[derive(Clone, Debug)]
pub struct Entry {
    pub name: String,
    pub kind: EntryKind,
}

/// Read access to a project, by project-relative path.
pub trait Files {
    /// A folder's entries, in any order.
    fn list(&self, folder: &str) -> io::Result<Vec<Entry>>;

    /// Opens a regular file.
    fn open(&self, path: &str) -> io::Result<impl Read>;

    /// The length of a regular file in bytes.
    fn size(&self, path: &str) -> io::Result<u64>;

    /// A whole file, unless it is longer than `limit`.
    fn read(&self, path: &str, limit: u64) -> Result<Vec<u8>, ReadError> {
        let size = self.size(path)?;
        if size > limit {
            return Err(ReadError::TooLarge(limit));
        }
        let mut bytes = Vec::with_capacity(size as usize + 1);
        self.open(path)?.take(limit).read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    /// The start of a file.
    fn head(&self, path: &str, length: usize) -> Result<Vec<u8>, ReadError> {
        let mut bytes = Vec::with_capacity(length);
        let mut file = self.open(path)?.take(length as u64);
        file.read_to_end(&mut bytes)?;
        Ok(bytes)
    }
}

/// What a walk does with the names that Unity passes over. It never enters `.git`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hidden {
    Skip,
    Include,
}

/// Everything below some folders, sorted by path.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Listing {
    pub files: Vec<String>,
    pub folders: Vec<String>,
    /// What [`Hidden::Skip`] passed over.
    pub hidden_files: Vec<String>,
    pub hidden_folders: Vec<String>,
    /// What is there but was not read, each with a sentence that says why.
    pub unread: Vec<(String, String)>,
}

impl Listing {
    /// Walks the roots. One that does not exist is empty.
    pub fn walk(files: &impl Files, roots: &[impl AsRef<str>], hidden: Hidden) -> Self {
        let mut listing = Self::default();
        for root in roots {
            listing.add_folder(files, root.as_ref(), hidden, 0);
        }
        listing.files.sort_unstable();
        listing.folders.sort_unstable();
        listing.hidden_files.sort_unstable();
        listing.hidden_folders.sort_unstable();
        listing.unread.sort_unstable();
        listing
    }

    fn add_folder(&mut self, files: &impl Files, folder: &str, hidden: Hidden, depth: usize) {
        if depth > MAX_FOLDER_DEPTH {
            return self.leave_out(folder, "is nested too deeply");
        }
        let entries = match files.list(folder).map_err(ReadError::from) {
            Ok(entries) => entries,
            Err(ReadError::NotFound) if depth == 0 => return,
            Err(error) => return self.leave_out(folder, &error.to_string()),
        };
        for Entry { name, kind } in entries {
            if name == ".git" {
                continue;
            }
            let is_skipped = hidden == Hidden::Skip && paths::is_hidden_name(&name);
            let path = [folder, &name].join("/");
            match kind {
                EntryKind::File if is_skipped => self.hidden_files.push(path),
                EntryKind::Folder if is_skipped => self.hidden_folders.push(path),
                EntryKind::Other if is_skipped => {}
                EntryKind::File => self.files.push(path),
                EntryKind::Folder => {
                    self.add_folder(files, &path, hidden, depth + 1);
                    self.folders.push(path);
                }
                EntryKind::Other => self.leave_out(&path, "is a link, a special file or not named in Unicode"),
            }
        }
    }

    fn leave_out(&mut self, path: &str, why: &str) {
        let warning = format!("{path} was left out: it {why}.");
        self.unread.push((path.to_owned(), warning));
    }
}

/// The path as it is spelled below `root`. Like Unity, this ignores letter case, unless that leaves
/// a choice.
pub fn locate(files: &impl Files, root: &str, below: &str) -> Option<String> {
    let mut path = root.to_owned();
    for part in below.split('/').filter(|part| !matches!(*part, "" | ".")) {
        let entries = files.list(&path).ok()?;
        let folded = paths::fold(part);
        let alike: Vec<&str> =
            entries.iter().map(|entry| entry.name.as_str()).filter(|name| paths::fold(name) == folded).collect();
        let name = match alike.as_slice() {
            [only] => only,
            several => several.iter().find(|name| **name == part)?,
        };
        path = format!("{path}/{name}");
    }
    Some(path)
}
