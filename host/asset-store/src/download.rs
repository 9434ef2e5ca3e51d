//! Brings one purchase into the downloads folder.

use std::fs;
use std::io::{Read, Seek, Write};
use std::path::{Path, PathBuf};

use scenegate_gate::{Code, Failure, Progress};
use scenegate_system::{FileContext, FileError, write};

use crate::api::{Store, failed, unfamiliar, unreachable};
use crate::decrypt::Decryptor;

const MAX_GIB: u64 = 16;
const MAX_NAME_LETTERS: usize = 60;
const GZIP_MARK: [u8; 2] = [0x1f, 0x8b];

/// The file appears whole or not at all, and replaces an earlier download of the same purchase.
pub async fn download(
    store: &Store,
    package_id: u64,
    folder: &Path,
    mut report: impl FnMut(&Progress),
) -> Result<PathBuf, Failure> {
    let ticket = store.ticket(package_id).await?;
    let key = ticket.key.as_deref().filter(|key| !key.is_empty());
    let mut decryptor = key.map(|key| Decryptor::new(key).ok_or_else(unfamiliar)).transpose()?;
    let target = folder.join(file_name(ticket.filename_safe_package_name.as_deref().unwrap_or("package"), package_id));
    let not_saved = |error: FileError| failed(error.to_string());

    let mut response = store.start_download(&ticket).await?;
    let (total, mut done) = (response.content_length(), 0);
    check_size(total.unwrap_or_default())?;
    let partial = fs::create_dir_all(folder).and_then(|()| write::partial_in(folder));
    let mut file = partial.cannot_be("written", folder).map_err(not_saved)?;
    while let Some(chunk) = response.chunk().await.map_err(unreachable)? {
        done += chunk.len() as u64;
        check_size(done)?;
        let plain = decryptor.as_mut().map_or_else(|| chunk.to_vec(), |decryptor| decryptor.push(&chunk));
        file.write_all(&plain).cannot_be("written", &target).map_err(not_saved)?;
        report(&Progress { done: Some(done), total, ..Progress::saying("bytes") });
    }

    let damaged = || failed("The download is not a whole .unitypackage, and was not kept. Try again.");
    let end = decryptor.map_or(Some(Vec::new()), Decryptor::finish).ok_or_else(damaged)?;
    file.write_all(&end).and_then(|()| file.as_file().sync_all()).cannot_be("written", &target).map_err(not_saved)?;
    let mut start = [0; 2];
    if file.rewind().and_then(|()| file.read_exact(&mut start)).is_err() || start != GZIP_MARK {
        return Err(damaged());
    }
    file.persist(&target).map_err(|error| error.error).cannot_be("written", &target).map_err(not_saved)?;
    Ok(target)
}

fn check_size(bytes: u64) -> Result<(), Failure> {
    match bytes > MAX_GIB << 30 {
        true => Err(Failure::new(Code::LimitExceeded, format!("The download is larger than {MAX_GIB} GiB."))),
        false => Ok(()),
    }
}

/// The name is the server's, so only its letters and digits are kept.
fn file_name(name: &str, package_id: u64) -> String {
    let words: Vec<&str> =
        name.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let name: String = words.join("-").chars().take(MAX_NAME_LETTERS).collect();
    format!("{name}-{package_id}.unitypackage")
}
