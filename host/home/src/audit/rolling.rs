//! `audit.jsonl` and its older files, which get every line and rotate by size.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use scenegate_system::{FileContext, FileError, Lock};

use super::append::OpenFile;
use crate::folder::Home;

const FILES: usize = 8;

pub struct RollingFiles {
    /// Newest first.
    files: [PathBuf; FILES],
    /// Held alone while the files are renamed.
    lock: PathBuf,
}

impl RollingFiles {
    pub fn new(home: &Home) -> Self {
        let name = |age| if age == 0 { "audit.jsonl".into() } else { format!("audit.{age}.jsonl") };
        Self { files: std::array::from_fn(|age| home.file(&name(age))), lock: home.file("audit.lock") }
    }

    pub fn newest(&self) -> &Path {
        let [newest, ..] = &self.files;
        newest
    }

    pub fn append(&self, line: &str, max_bytes: u64, known_end: &mut u64) -> io::Result<File> {
        let mut file = OpenFile::new(self.newest())?;
        if file.length >= max_bytes {
            drop(file);
            // On Windows a viewer can keep the file from being renamed. It then grows a little longer.
            let _ = self.rotate(max_bytes);
            file = OpenFile::new(self.newest())?;
        }
        file.append(line, known_end)
    }

    fn rotate(&self, max_bytes: u64) -> io::Result<()> {
        // A reader that is suspended must not hold up the gateway. The next line tries again.
        let Some(_lock) = Lock::if_free(&self.lock).map_err(|error| error.cause)? else { return Ok(()) };
        // Another process may have got here first.
        if fs::metadata(self.newest())?.len() < max_bytes {
            return Ok(());
        }
        // Only up to the first gap, so that repeated failures push nothing out.
        let moves = self.files.iter().zip(self.files.iter().skip(1)).take_while(|(newer, _)| newer.exists());
        moves.collect::<Vec<_>>().into_iter().rev().try_for_each(|(newer, older)| fs::rename(newer, older))
    }

    /// Those that exist, newest first, as they were at one moment.
    pub fn open_all(&self) -> Result<Vec<(PathBuf, File)>, FileError> {
        // A home that cannot be written, such as a backup, has no writer to wait for.
        let _lock = self.lock.parent().is_some_and(Path::exists).then(|| Lock::shared(&self.lock));
        let open = |path: &PathBuf| match File::open(path).cannot_be("read", path) {
            Err(error) if error.is_not_found() => None,
            opened => Some(opened.map(|file| (path.clone(), file))),
        };
        self.files.iter().filter_map(open).collect()
    }
}
