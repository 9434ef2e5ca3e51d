//! Finds the GUIDs that a file mentions, whatever its format and size.

use std::collections::HashMap;
use std::io::Read;

use scenegate_unity_files::{Files, Guid, ReadError, is_lfs_pointer, paths, text_guids};

use crate::disk::Disk;

const CHUNK_BYTES: usize = 64 << 10;
/// More than a GUID and its key, so that one cut by a chunk's end is whole in the next.
const OVERLAP: usize = 64;

/// How a file mentions a GUID.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mention {
    /// After `guid: `, so it is surely a GUID.
    Keyed,
    /// Any other 32 hex digits, or a known GUID in binary.
    Bare,
}

pub struct Scanner<'a> {
    disk: &'a Disk,
    buffer: Vec<u8>,
    /// Any 16 bytes could be a GUID, so in a binary file only these are looked for.
    binary: HashMap<[u8; 16], Guid>,
    /// One bit for each three bytes that one of those starts with, folded to 20 bits.
    starts: Vec<u8>,
}

fn start_bit([a, b, c, ..]: [u8; 16]) -> (usize, u8) {
    (usize::from(a) << 9 | usize::from(b) << 1 | usize::from(c >> 3 & 1), 1 << (c & 7))
}

impl<'a> Scanner<'a> {
    pub fn new(disk: &'a Disk, known: impl IntoIterator<Item = Guid>) -> Self {
        let known = known.into_iter().filter(|guid| !guid.is_built_in());
        let binary: HashMap<_, _> = known.map(|guid| (guid.to_binary(), guid)).collect();
        let mut starts = vec![0; 1 << 17];
        for (index, bit) in binary.keys().copied().map(start_bit) {
            if let Some(byte) = starts.get_mut(index) {
                *byte |= bit;
            }
        }
        Self { disk, buffer: vec![0; OVERLAP + CHUNK_BYTES], binary, starts }
    }

    /// Calls `found` for each mention, in order and perhaps twice. Tells whether the file is binary.
    pub fn scan(&mut self, path: &str, mut found: impl FnMut(Guid, Mention)) -> Result<bool, ReadError> {
        if paths::is_media(path) {
            return Ok(true);
        }
        let mut file = self.disk.open(path)?;
        let mut kept = 0;
        let mut is_binary = false;
        loop {
            let read = file.read(self.buffer.get_mut(kept..).unwrap_or_default())?;
            if read == 0 {
                return Ok(is_binary);
            }
            let length = kept + read;
            let chunk = self.buffer.get(..length).unwrap_or_default();
            if kept == 0 && is_lfs_pointer(chunk) {
                return Err(ReadError::LfsPointer);
            } else if kept == 0 {
                is_binary = chunk.iter().take(OVERLAP).any(|&byte| byte == 0);
            }
            for (offset, guid) in text_guids(chunk) {
                let is_keyed = chunk.get(..offset).is_some_and(|before| before.ends_with(b"guid: "));
                found(guid, if is_keyed { Mention::Keyed } else { Mention::Bare });
            }
            if is_binary {
                self.binary_guids(chunk).for_each(|guid| found(guid, Mention::Bare));
            }
            kept = length.min(OVERLAP);
            self.buffer.copy_within(length - kept..length, 0);
        }
    }

    fn binary_guids(&self, chunk: &[u8]) -> impl Iterator<Item = Guid> {
        chunk.array_windows::<16>().filter_map(|window| {
            let (index, bit) = start_bit(*window);
            self.starts.get(index).filter(|&&byte| byte & bit != 0)?;
            self.binary.get(window).copied()
        })
    }
}
