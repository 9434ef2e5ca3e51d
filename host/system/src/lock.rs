use std::fs::{self, File, TryLockError};
use std::path::Path;

use crate::{FileContext, FileError};

/// A lock among processes. It ends when it is dropped, or with its process, so a crash leaves none behind.
pub struct Lock(File);

impl Lock {
    /// Waits until nobody else holds `file`, which is created if need be.
    pub fn exclusive(file: &Path) -> Result<Self, FileError> {
        let opened = open(file)?;
        opened.lock().cannot_be("locked", file).map(|()| Self(opened))
    }

    /// Waits until nobody holds `file` alone.
    pub fn shared(file: &Path) -> Result<Self, FileError> {
        let opened = open(file)?;
        opened.lock_shared().cannot_be("locked", file).map(|()| Self(opened))
    }

    /// `None` while someone else holds `file`.
    pub fn if_free(file: &Path) -> Result<Option<Self>, FileError> {
        let opened = open(file)?;
        match opened.try_lock() {
            Ok(()) => Ok(Some(Self(opened))),
            Err(TryLockError::WouldBlock) => Ok(None),
            Err(TryLockError::Error(error)) => Err(error).cannot_be("locked", file),
        }
    }

    /// Whether someone holds `file` alone. This holds it for an instant, and creates nothing.
    pub fn is_held(file: &Path) -> bool {
        File::open(file).map(Self).is_ok_and(|lock| matches!(lock.0.try_lock_shared(), Err(TryLockError::WouldBlock)))
    }
}

impl Drop for Lock {
    /// Closing is not enough while a child that is being started has a copy of the descriptor.
    fn drop(&mut self) {
        let _ = self.0.unlock();
    }
}

fn open(file: &Path) -> Result<File, FileError> {
    let folder = file.parent().unwrap_or(file);
    fs::create_dir_all(folder).cannot_be("created", folder)?;
    File::options().create(true).append(true).read(true).open(file).cannot_be("opened for writing", file)
}
