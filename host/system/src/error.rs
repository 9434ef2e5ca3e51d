use std::io;
use std::path::{Path, PathBuf};

/// An I/O error that names its file, which the operating system's own never does.
#[derive(Debug, thiserror::Error)]
#[error("{} cannot be {action}: {cause}", .path.display())]
pub struct FileError {
    pub path: PathBuf,
    action: &'static str,
    pub cause: io::Error,
}

impl FileError {
    pub fn is_not_found(&self) -> bool {
        self.cause.kind() == io::ErrorKind::NotFound
    }
}

pub trait FileContext<T> {
    /// `action` completes "The file cannot be …".
    fn cannot_be(self, action: &'static str, path: &Path) -> Result<T, FileError>;
}

impl<T> FileContext<T> for io::Result<T> {
    fn cannot_be(self, action: &'static str, path: &Path) -> Result<T, FileError> {
        self.map_err(|cause| FileError { path: path.into(), action, cause })
    }
}
