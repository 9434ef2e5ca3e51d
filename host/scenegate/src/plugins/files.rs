//! Reads files within a limit, and replaces them whole.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result};

use crate::settings::home::put_in_place;

const PARTIAL_PREFIX: &str = ".scenegate-partial-";
/// No writer takes this long, so an older partial file is one that a killed process left.
const ABANDONED_AFTER: Duration = Duration::from_secs(3600);

/// After a crash or a kill at any point, the file is the old one or the new one.
pub fn replace(file: &Path, bytes: &[u8]) -> Result<()> {
    try_replace(file, bytes).with_context(|| format!("{} cannot be written, and is as it was", file.display()))
}

fn try_replace(file: &Path, bytes: &[u8]) -> io::Result<()> {
    let file = std::path::absolute(file)?;
    let folder = file.parent().unwrap_or(&file);
    fs::create_dir_all(folder)?;
    remove_abandoned(folder);
    let mut partial = tempfile::Builder::new().prefix(PARTIAL_PREFIX).tempfile_in(folder)?;
    partial.as_file_mut().write_all(bytes)?;
    if let Ok(existing) = fs::metadata(&file) {
        partial.as_file().set_permissions(existing.permissions())?;
    }
    partial.as_file().sync_all()?;
    put_in_place(partial, &file)?;
    // This makes the rename durable. Windows cannot open a folder, and journals renames itself.
    let _ = File::open(folder).and_then(|folder| folder.sync_all());
    Ok(())
}

fn remove_abandoned(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let age = || entry.metadata().ok()?.modified().ok()?.elapsed().ok();
        if entry.file_name().to_string_lossy().starts_with(PARTIAL_PREFIX) && age() > Some(ABANDONED_AFTER) {
            let _ = fs::remove_file(entry.path());
        }
    }
}

pub fn read(file: &Path, max_bytes: usize) -> io::Result<Vec<u8>> {
    let metadata = fs::metadata(file)?;
    check_readable(metadata.is_file(), metadata.len(), max_bytes)?;
    read_at_most(File::open(file)?, max_bytes)
}

/// Call this before opening: opening a pipe would wait for ever.
pub fn check_readable(is_file: bool, length: u64, max_bytes: usize) -> io::Result<()> {
    if !is_file {
        return Err(io::Error::other("it is not a regular file"));
    }
    check_size(length, max_bytes)
}

pub fn check_size(length: u64, max_bytes: usize) -> io::Result<()> {
    if length > max_bytes as u64 {
        return Err(io::Error::other(format!("it is larger than the limit of {} MiB", max_bytes >> 20)));
    }
    Ok(())
}

pub fn read_at_most(file: impl Read, max_bytes: usize) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let length = file.take(max_bytes as u64 + 1).read_to_end(&mut bytes)?;
    check_size(length as u64, max_bytes)?;
    Ok(bytes)
}

/// The lock is on a file of its own, beside `file`, which may be replaced. It ends with its process.
pub fn take_turn(file: &Path) -> io::Result<File> {
    fs::create_dir_all(file.parent().unwrap_or(file))?;
    let lock = File::options().create(true).append(true).read(true).open(file.with_added_extension("lock"))?;
    lock.lock()?;
    Ok(lock)
}
