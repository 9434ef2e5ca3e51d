use std::io;

/// Why a file cannot be read. Each message reads on from the file's path.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ReadError {
    #[error("does not exist")]
    NotFound,
    #[error("cannot be opened: {0}")]
    Io(String),
    #[error("is larger than the limit of {} MiB", .0 >> 20)]
    TooLarge(u64),
    #[error("is empty")]
    Empty,
    #[error("is binary-serialised, so only Unity can read it (the Force Text setting makes most assets text)")]
    Binary,
    #[error("is UTF-16 text, which Unity does not load; save it as UTF-8")]
    Utf16,
    #[error("is a Git LFS pointer; run `git lfs pull` to fetch its content")]
    LfsPointer,
    #[error("has a merge conflict marker on line {0}; resolve the conflict")]
    Conflict(usize),
    #[error("is not in Unity's YAML format")]
    NotYaml,
    #[error("is malformed on line {line}: {problem}")]
    Syntax { line: usize, problem: &'static str },
    #[error("is not valid JSON: {0}")]
    Json(String),
    #[error("has no valid `guid:` line")]
    NoGuid,
    #[error("does not name its shader")]
    NoShaderName,
    #[error("has no image header that gives its size")]
    NoImageSize,
}

impl From<io::Error> for ReadError {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::NotFound | io::ErrorKind::NotADirectory => Self::NotFound,
            _ => Self::Io(error.to_string()),
        }
    }
}
