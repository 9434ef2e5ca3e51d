//! Reads files whole, within a limit.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

use crate::{FileContext, FileError};

pub const BOM: &str = "\u{feff}";

pub fn bytes(file: &Path, max_bytes: usize) -> Result<Vec<u8>, FileError> {
    let read = || {
        let metadata = fs::metadata(file)?;
        check_readable(metadata.is_file(), metadata.len(), max_bytes)?;
        at_most(File::open(file)?, max_bytes)
    };
    read().cannot_be("read", file)
}

/// With its BOM, if it has one.
pub fn text(file: &Path) -> Result<String, FileError> {
    fs::read(file).and_then(utf8).cannot_be("read", file)
}

/// UTF-16 without a BOM is valid UTF-8, with a NUL in every other byte.
pub fn utf8(bytes: Vec<u8>) -> io::Result<String> {
    let text = String::from_utf8(bytes).ok().filter(|text| !text.contains('\0'));
    text.ok_or_else(|| io::Error::other("it is not UTF-8 text. If it was saved as UTF-16, save it as UTF-8"))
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
        let message = format!("it is larger than the limit of {} MiB", max_bytes >> 20);
        return Err(io::Error::new(io::ErrorKind::FileTooLarge, message));
    }
    Ok(())
}

pub fn at_most(file: impl Read, max_bytes: usize) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let length = file.take((max_bytes as u64).saturating_add(1)).read_to_end(&mut bytes)?;
    check_size(length as u64, max_bytes)?;
    Ok(bytes)
}
