//! Parses git's lists of files.

use std::fmt;

use super::error::GitError;

/// The hash of something that git stores.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ObjectId(String);

impl ObjectId {
    pub(super) fn parse(digits: &[u8]) -> Option<Self> {
        let is_hash = digits.len() >= 40 && digits.iter().all(u8::is_ascii_hexdigit);
        is_hash.then(|| Self(String::from_utf8_lossy(digits).into_owned()))
    }
}

impl fmt::Display for ObjectId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

/// What a commit holds at a path.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Stored {
    File(ObjectId),
    /// It is never followed.
    Link(ObjectId),
    /// Another repository, which is never read.
    Submodule,
}

impl Stored {
    pub fn file(&self) -> Option<&ObjectId> {
        match self {
            Self::File(id) => Some(id),
            _ => None,
        }
    }

    fn parse(mode: &[u8], id: &[u8]) -> Option<Self> {
        match mode {
            b"000000" => None,
            b"160000" => Some(Self::Submodule),
            b"120000" => ObjectId::parse(id).map(Self::Link),
            _ => ObjectId::parse(id).map(Self::File),
        }
    }
}

#[derive(Clone, Debug)]
pub struct StoredFile {
    pub path: String,
    pub stored: Stored,
}

#[derive(Clone, Debug)]
pub struct ChangedFile {
    pub path: String,
    pub before: Option<Stored>,
    pub after: Option<Stored>,
}

/// Records of the form `MODE TYPE ID\tPATH`.
pub(super) fn stored_files(output: &[u8]) -> Result<Vec<StoredFile>, GitError> {
    let parse = |record: &[u8]| {
        let mut words = record.splitn(4, |byte| b" \t".contains(byte));
        let (mode, _, id, path) = (words.next()?, words.next()?, words.next()?, words.next()?);
        Some(StoredFile { path: text(path), stored: Stored::parse(mode, id)? })
    };
    let mut files: Vec<StoredFile> = records(output).map(parse).collect::<Option<_>>().ok_or_else(unexpected)?;
    files.sort_by(|a, b| a.path.cmp(&b.path));
    Ok(files)
}

/// Pairs of records: `:MODE MODE ID ID STATUS`, then the path.
pub(super) fn changed_files(output: &[u8]) -> Result<Vec<ChangedFile>, GitError> {
    let parse = |pair: &[&[u8]]| {
        let [summary, path] = pair else { return None };
        let words: Vec<&[u8]> = summary.strip_prefix(b":")?.split(|&byte| byte == b' ').collect();
        let [old_mode, new_mode, old_id, new_id, _] = words.as_slice() else { return None };
        let (before, after) = (Stored::parse(old_mode, old_id), Stored::parse(new_mode, new_id));
        Some(ChangedFile { path: text(path), before, after })
    };
    let records: Vec<&[u8]> = records(output).collect();
    let mut files: Vec<ChangedFile> = records.chunks(2).map(parse).collect::<Option<_>>().ok_or_else(unexpected)?;
    files.sort_by(|a, b| a.path.cmp(&b.path));
    Ok(files)
}

/// Bare paths. That of a nested repository ends with `/`.
pub(super) fn new_files(output: &[u8]) -> impl Iterator<Item = ChangedFile> {
    let new =
        |path: &[u8]| ChangedFile { path: text(path.strip_suffix(b"/").unwrap_or(path)), before: None, after: None };
    records(output).map(new)
}

fn records(output: &[u8]) -> impl Iterator<Item = &[u8]> {
    output.split(|&byte| byte == 0).filter(|record| !record.is_empty())
}

fn text(path: &[u8]) -> String {
    String::from_utf8_lossy(path).into_owned()
}

fn unexpected() -> GitError {
    GitError::Failed("its list of files has an unknown form.".into())
}
