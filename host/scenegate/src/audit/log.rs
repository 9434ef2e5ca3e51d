//! Appends to `audit.jsonl`, which the gateway shares with every `scenegate call` that works on its own.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::PathBuf;

use parking_lot::Mutex;

use crate::settings::home::Home;

pub const KEPT_FILES: usize = 8;

pub struct Log {
    /// Newest first.
    files: [PathBuf; KEPT_FILES],
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    /// The file's length after our latest line. Any other means that someone else wrote, or crashed.
    length: u64,
    fault: Option<String>,
}

impl Log {
    pub fn new(home: &Home) -> Self {
        Self { files: std::array::from_fn(|age| home.audit_file(age)), state: Mutex::default() }
    }

    pub fn fault(&self) -> Option<String> {
        self.state.lock().fault.clone()
    }

    /// Gives the file, for a caller that must wait until the line is on disk.
    pub fn append(&self, line: &str, max_bytes: usize) -> Result<File, String> {
        let mut state = self.state.lock();
        let written = self.write(&mut state, line, max_bytes as u64).map_err(|error| self.explain(&error));
        let fault = written.as_ref().err().cloned();
        if let Some(fault) = fault.as_ref().filter(|_| state.fault.is_none()) {
            tracing::warn!("{fault}");
        }
        state.fault = fault;
        written
    }

    pub fn explain(&self, error: &io::Error) -> String {
        let [newest, ..] = &self.files;
        format!("The audit log {} cannot be written: {error}.", newest.display())
    }

    /// The file is opened for each line, which follows another process's rotation with no state to go stale.
    fn write(&self, state: &mut State, line: &str, max_bytes: u64) -> io::Result<File> {
        let mut file = self.open()?;
        let mut length = file.metadata()?.len();
        if length >= max_bytes {
            // On Windows a viewer can keep the file from being renamed. It then grows a little longer.
            let _ = self.rotate(&file, max_bytes);
            drop(file);
            file = self.open()?;
            length = file.metadata()?.len();
        }
        let is_mid_line = length != state.length && length > 0 && last_byte(&mut file)? != b'\n';
        let text = [if is_mid_line { "\n" } else { "" }, line, "\n"].concat();
        file.write_all(text.as_bytes())?;
        state.length = length + text.len() as u64;
        if length == 0 {
            self.sync_folder();
        }
        Ok(file)
    }

    fn open(&self) -> io::Result<File> {
        let mut options = File::options();
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        let [newest, ..] = &self.files;
        options.create(true).append(true).read(true).open(newest)
    }

    fn rotate(&self, full: &File, max_bytes: u64) -> io::Result<()> {
        let [newest, ..] = &self.files;
        full.lock()?;
        // Another process may have got here first.
        if fs::metadata(newest).is_ok_and(|metadata| metadata.len() >= max_bytes) {
            // Only up to the first gap, so that repeated failures push nothing out.
            let moves = self.files.iter().zip(self.files.iter().skip(1)).take_while(|(newer, _)| newer.exists());
            moves.collect::<Vec<_>>().into_iter().rev().try_for_each(|(newer, older)| fs::rename(newer, older))?;
        }
        full.unlock()
    }

    /// So that a new file's name outlives a power cut. Windows cannot open a folder, and needs no such step.
    fn sync_folder(&self) {
        let [newest, ..] = &self.files;
        let _ = newest.parent().map(|folder| File::open(folder)?.sync_all());
    }
}

fn last_byte(file: &mut File) -> io::Result<u8> {
    let mut byte = [0];
    file.seek(SeekFrom::End(-1))?;
    file.read_exact(&mut byte)?;
    Ok(u8::from_le_bytes(byte))
}
