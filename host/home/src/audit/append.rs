//! Appends to a file of lines that other processes append to as well.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;

/// The file is opened for each line, which follows another process's rotation with no state to go stale.
pub struct OpenFile<'a> {
    path: &'a Path,
    file: File,
    pub length: u64,
}

impl<'a> OpenFile<'a> {
    pub fn new(path: &'a Path) -> io::Result<Self> {
        let mut options = File::options();
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        let file = options.create(true).append(true).read(true).open(path)?;
        Ok(Self { path, length: file.metadata()?.len(), file })
    }

    /// `known_end` is the file's length after our latest line. Any other means that someone else wrote, or crashed.
    pub fn append(mut self, line: &str, known_end: &mut u64) -> io::Result<File> {
        let is_mid_line = self.length != *known_end && self.length > 0 && self.last_byte()? != b'\n';
        let text = [if is_mid_line { "\n" } else { "" }, line, "\n"].concat();
        self.file.write_all(text.as_bytes())?;
        *known_end = self.length + text.len() as u64;
        if self.length == 0 {
            sync_name(self.path);
        }
        Ok(self.file)
    }

    fn last_byte(&mut self) -> io::Result<u8> {
        let mut byte = [0];
        self.file.seek(SeekFrom::End(-1))?;
        self.file.read_exact(&mut byte)?;
        Ok(u8::from_le_bytes(byte))
    }
}

/// So that a new name outlives a power cut. Windows cannot open a folder, and needs no such step.
pub fn sync_name(path: &Path) {
    let _ = path.parent().map(|folder| File::open(folder)?.sync_all());
}
