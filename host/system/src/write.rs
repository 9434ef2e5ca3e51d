//! Replaces a file whole: after a crash or a kill at any point, it is the old one or the new one.

use std::fs;
use std::io::{self, ErrorKind, Write};
use std::path::Path;
use std::time::Duration;

use cap_std::ambient_authority;
use cap_std::fs::{Dir, OpenOptions};

use crate::{FileContext, FileError, new_id};

const PARTIAL_PREFIX: &str = ".scenegate-partial";
const ATTEMPTS: usize = 100;
const WINDOWS_RETRY: Duration = Duration::from_millis(10);

/// Who may read the new file.
#[derive(Clone, Copy, PartialEq)]
pub enum Readers {
    /// From its first byte.
    OwnerOnly,
    /// Those of the file that it replaces. Without one, the owner alone.
    AsBefore,
    /// Those of the file that it replaces. Without one, those of any new file.
    AsBeforeOrUsual,
}

/// Creates the folders on the way.
pub fn replace(file: &Path, bytes: &[u8], readers: Readers) -> Result<(), FileError> {
    let write = || {
        let file = std::path::absolute(file)?;
        let (folder, name) = file.parent().zip(file.file_name()).ok_or(ErrorKind::IsADirectory)?;
        fs::create_dir_all(folder)?;
        replace_in(&Dir::open_ambient_dir(folder, ambient_authority())?, name.as_ref(), bytes, readers)
    };
    write().cannot_be("written, and is as it was", file)
}

/// For a file directly in a folder that no link may lead out of.
pub fn replace_in(folder: &Dir, name: &Path, bytes: &[u8], readers: Readers) -> io::Result<()> {
    remove_abandoned_in(folder);
    let mut attempts = 1..ATTEMPTS;
    while let Err(error) = attempt(folder, name, bytes, readers) {
        match error.kind() {
            _ if attempts.next().is_none() => return Err(error),
            // Another writer took the partial file for abandoned, in the instant before or after it was locked.
            ErrorKind::NotFound => {}
            // Windows refuses to replace a file while another process reads it, which is soon over.
            ErrorKind::PermissionDenied if cfg!(windows) => std::thread::sleep(WINDOWS_RETRY),
            _ => return Err(error),
        }
    }
    // This makes the rename durable. Windows cannot open a folder, and journals renames itself.
    let _ = folder.open(".").and_then(|folder| folder.sync_all());
    Ok(())
}

fn attempt(folder: &Dir, name: &Path, bytes: &[u8], readers: Readers) -> io::Result<()> {
    let partial = new_id(PARTIAL_PREFIX);
    let permissions = folder.metadata(name).ok().filter(|_| readers != Readers::OwnerOnly).map(|old| old.permissions());
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    if permissions.is_some() || readers != Readers::AsBeforeOrUsual {
        cap_std::fs::OpenOptionsExt::mode(&mut options, 0o600);
    }
    let file = folder.open_with(&partial, options.write(true).create_new(true))?;
    let fill = || {
        permissions.into_iter().try_for_each(|permissions| file.set_permissions(permissions))?;
        let mut file = file.into_std();
        // The lock ends with its process, and so tells a file that is being written from one that was abandoned.
        let _ = file.lock();
        file.write_all(bytes)?;
        file.sync_all()
    };
    fill().and_then(|()| folder.rename(&partial, folder, name)).inspect_err(|_| drop(folder.remove_file(&partial)))
}

/// For content that is too large to hold in memory. The file goes when it is dropped, unless it is persisted.
pub fn partial_in(folder: &Path) -> io::Result<tempfile::NamedTempFile> {
    remove_abandoned(folder);
    let file = tempfile::Builder::new().prefix(PARTIAL_PREFIX).tempfile_in(folder)?;
    let _ = file.as_file().lock();
    Ok(file)
}

/// Removes what killed writers left in a folder. Each write does so for its own.
pub fn remove_abandoned(folder: &Path) {
    Dir::open_ambient_dir(folder, ambient_authority()).iter().for_each(remove_abandoned_in);
}

fn remove_abandoned_in(folder: &Dir) {
    for entry in folder.entries().into_iter().flatten().flatten() {
        let is_partial = entry.file_name().to_string_lossy().starts_with(PARTIAL_PREFIX)
            && entry.file_type().is_ok_and(|kind| kind.is_file());
        if is_partial && entry.open().is_ok_and(|file| file.into_std().try_lock().is_ok()) {
            let _ = entry.remove_file();
        }
    }
}
