//! A baseline on disk: a pack with the contents of files, and an index. Both only grow, so a kill tears only their ends.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use parking_lot::Mutex;
use scenegate_gate::{Digest, NotKept};
use scenegate_system::{Stamp, new_id};
use serde::{Deserialize, Serialize};

use super::store::copy_hashing;
use super::tree::Seen;

pub const INDEX: &str = "baseline.index";
const PACK: &str = "baseline.pack";
/// Part of each checksum, so that an index of another layout reads as none.
const FORMAT: u32 = 1;

#[derive(Clone, Deserialize, Serialize)]
pub struct Entry {
    pub seen: Seen,
    /// `None` for all but a file.
    pub copy: Option<Result<Packed, NotKept>>,
}

#[derive(Clone, Copy, Deserialize, Serialize)]
pub struct Packed {
    pub digest: Digest,
    pub bytes: u64,
    offset: u64,
}

/// One step of the index, which counts whole or not at all.
#[derive(Deserialize, Serialize)]
pub struct Frame {
    /// The same in all frames of one baseline.
    id: String,
    pub roots: Vec<String>,
    pub entries: Vec<(String, Option<Entry>)>,
}

/// Names a state of a baseline.
#[derive(Clone, Deserialize, Serialize)]
pub struct Mark {
    id: String,
    frames: usize,
}

pub struct BaselineFiles {
    folder: PathBuf,
    pack: Mutex<File>,
    index: File,
    mark: Mark,
    /// Of the index, as this process left it.
    stamp: Option<Stamp>,
}

impl Entry {
    pub fn packed(&self) -> Option<Packed> {
        self.copy?.ok()
    }
}

impl BaselineFiles {
    /// With no frames, the files are new.
    pub fn open(folder: &Path) -> io::Result<(Self, Vec<Frame>)> {
        let open = |name| File::options().create(true).truncate(false).read(true).write(true).open(folder.join(name));
        let (pack, mut index) = (open(PACK)?, open(INDEX)?);
        let mut bytes = Vec::new();
        index.read_to_end(&mut bytes)?;
        let (mut frames, mut rest) = (Vec::<Frame>::new(), bytes.as_slice());
        while let Some((frame, after)) = read_frame(rest) {
            frames.push(frame);
            rest = after;
        }
        let copies = frames.iter().flat_map(|frame| &frame.entries).filter_map(|(_, entry)| entry.as_ref()?.packed());
        let pack_end = copies.map(|copy| copy.offset + copy.bytes).max().unwrap_or_default();
        let is_whole = pack.metadata()?.len() >= pack_end;
        frames.retain(|_| is_whole);
        if frames.is_empty() {
            pack.set_len(0).and_then(|()| index.set_len(0))?;
        } else if !rest.is_empty() {
            index.set_len((bytes.len() - rest.len()) as u64)?;
        }

        let id = frames.first().map_or_else(|| new_id("baseline"), |frame| frame.id.clone());
        let (mark, stamp) = (Mark { id, frames: frames.len() }, Stamp::of(&folder.join(INDEX)));
        Ok((Self { folder: folder.into(), pack: pack.into(), index, mark, stamp }, frames))
    }

    pub fn remove(self) {
        let folder = self.folder.clone();
        drop(self);
        [INDEX, PACK].into_iter().for_each(|name| drop(fs::remove_file(folder.join(name))));
    }

    /// False once another process has written to the files, or they have been deleted.
    pub fn is_current(&self) -> bool {
        Stamp::of(&self.folder.join(INDEX)) == self.stamp && self.folder.join(PACK).exists()
    }

    pub fn mark(&self) -> Mark {
        self.mark.clone()
    }

    /// Whether this is that state, or has grown from it.
    pub fn follows(&self, mark: &Mark) -> bool {
        self.mark.id == mark.id && self.mark.frames >= mark.frames
    }

    pub fn bytes(&self) -> u64 {
        [&*self.pack.lock(), &self.index]
            .into_iter()
            .filter_map(|file| file.metadata().ok())
            .map(|file| file.len())
            .sum()
    }

    pub fn pack_bytes(&self, digest: Digest, content: &[u8]) -> io::Result<Packed> {
        let mut pack = self.pack.lock();
        let offset = pack.seek(SeekFrom::End(0))?;
        pack.write_all(content).map(|()| Packed { digest, bytes: content.len() as u64, offset })
    }

    pub fn pack_stream(&self, content: &mut impl Read) -> io::Result<Packed> {
        let mut pack = self.pack.lock();
        let offset = pack.seek(SeekFrom::End(0))?;
        copy_hashing(content, &mut *pack).map(|(digest, bytes)| Packed { digest, bytes, offset })
    }

    pub fn unpack(&self, copy: Packed) -> io::Result<impl Read + use<>> {
        let mut pack = File::open(self.folder.join(PACK))?;
        pack.seek(SeekFrom::Start(copy.offset))?;
        Ok(pack.take(copy.bytes))
    }

    /// Returns once the frame, and the contents that it names, are on the disk.
    pub fn append(&mut self, roots: Vec<String>, entries: Vec<(String, Option<Entry>)>) -> io::Result<()> {
        let body =
            postcard::to_allocvec(&Frame { id: self.mark.id.clone(), roots, entries }).map_err(io::Error::other)?;
        self.pack.lock().sync_data()?;
        self.index.seek(SeekFrom::End(0))?;
        self.index.write_all(&[&(body.len() as u64).to_le_bytes()[..], &checksum(&body), &body].concat())?;
        self.index.sync_data()?;
        self.mark.frames += 1;
        self.stamp = Stamp::of(&self.folder.join(INDEX));
        Ok(())
    }
}

fn read_frame(bytes: &[u8]) -> Option<(Frame, &[u8])> {
    let (length, rest) = bytes.split_first_chunk()?;
    let (sum, rest) = rest.split_first_chunk()?;
    let (body, rest) = rest.split_at_checked(u64::from_le_bytes(*length).try_into().ok()?)?;
    (*sum == checksum(body)).then(|| Some((postcard::from_bytes(body).ok()?, rest)))?
}

fn checksum(body: &[u8]) -> [u8; 4] {
    crc32fast::hash(body).wrapping_add(FORMAT).to_le_bytes()
}
