use std::io;
use std::path::PathBuf;

#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum GitError {
    #[error("Revisions are read with git, which cannot be started: {0}. Install git, and put it on the PATH.")]
    NotStarted(io::Error),
    #[error("{} is not in a git repository, so it has no revisions. Run `git init` there, and commit.", .0.display())]
    NoRepository(PathBuf),
    #[error("{0:?} names no commit of this repository. Give a branch, a tag or a hash; `git log` lists them.")]
    UnknownRevision(String),
    #[error("The two revisions have no commit in common. If the clone is shallow, run `git fetch --unshallow`.")]
    NoMergeBase,
    #[error("The repository lacks the object {0}, which is never fetched from here. Let git fetch it first.")]
    Missing(String),
    #[error("A stored file of {size} bytes is larger than the limit of {} MiB.", .limit >> 20)]
    TooLarge { size: u64, limit: u64 },
    #[error("The git setting {0:?} names a filter that cannot be switched off. Rename or remove that filter.")]
    Filter(String),
    #[error("git failed: {0}")]
    Failed(String),
}

impl From<io::Error> for GitError {
    fn from(error: io::Error) -> Self {
        Self::Failed(error.to_string())
    }
}
