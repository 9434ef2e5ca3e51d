//! `history/objects`: the contents of files, each under its SHA-256, and the count of the room that the history takes.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use parking_lot::Mutex;
use scenegate_gate::Digest;
use scenegate_system::new_id;
use sha2::{Digest as _, Sha256};
use walkdir::WalkDir;

/// Even a tiny file takes this much of a disk.
const BLOCK_BYTES: u64 = 4096;
/// A file system commits the writes that wait together in one go.
const SYNC_THREADS: usize = 8;

pub struct Store {
    /// That of the whole history.
    folder: PathBuf,
    /// Counted when it is first needed.
    used_bytes: Mutex<Option<u64>>,
}

impl Store {
    pub fn new(folder: &Path) -> Self {
        Self { folder: folder.into(), used_bytes: Mutex::default() }
    }

    pub fn objects(&self) -> PathBuf {
        self.folder.join("objects")
    }

    pub fn path(&self, digest: Digest) -> PathBuf {
        self.objects().join(digest.to_string())
    }

    /// Reads the copy through, since one that a power cut has damaged must not count as kept.
    pub fn holds(&self, digest: Digest) -> bool {
        self.copy_out(digest, &mut io::sink()).is_ok()
    }

    pub fn copy_out(&self, digest: Digest, to: &mut impl Write) -> io::Result<()> {
        let (found, _) = copy_hashing(&mut File::open(self.path(digest))?, to)?;
        if found == digest { Ok(()) } else { Err(io::Error::other("its copy in the history is damaged")) }
    }

    /// Fails unless the content has this digest. The caller has taken the room, and syncs the copy if it matters.
    pub fn put(&self, digest: Digest, content: &mut impl Read) -> io::Result<()> {
        let partial = self.objects().join(new_id("partial"));
        fs::create_dir_all(self.objects())?;
        let mut write = || match copy_hashing(content, &mut File::create_new(&partial)?)? {
            (found, _) if found == digest => fs::rename(&partial, self.path(digest)),
            _ => Err(io::Error::other("it changed while it was copied")),
        };
        write().inspect_err(|_| drop(fs::remove_file(&partial)))
    }

    pub fn room(&self, max_bytes: u64) -> u64 {
        max_bytes.saturating_sub(*self.used_bytes.lock().get_or_insert_with(|| self.count()))
    }

    /// False if the history would then take more than `max_bytes`.
    pub fn take_room(&self, bytes: u64, max_bytes: u64) -> bool {
        let mut used = self.used_bytes.lock();
        let used = used.get_or_insert_with(|| self.count());
        let fits = used.saturating_add(bytes) <= max_bytes;
        *used += if fits { bytes } else { 0 };
        fits
    }

    /// For what is written whether or not there is room.
    pub fn note_growth(&self, bytes: u64) {
        self.used_bytes.lock().iter_mut().for_each(|used| *used += bytes);
    }

    /// After something was removed, or another process has written.
    pub fn recount(&self) {
        self.used_bytes.lock().take();
    }

    fn count(&self) -> u64 {
        let files = WalkDir::new(&self.folder).into_iter().flatten().filter(|entry| entry.file_type().is_file());
        files.filter_map(|file| file.metadata().ok()).map(|metadata| on_disk(metadata.len())).sum()
    }
}

pub fn on_disk(bytes: u64) -> u64 {
    bytes.next_multiple_of(BLOCK_BYTES)
}

/// Gives the digest and the length of what was copied.
pub fn copy_hashing(from: &mut impl Read, to: &mut impl Write) -> io::Result<(Digest, u64)> {
    let mut writer = Hashing { to, hasher: Sha256::new() };
    let bytes = io::copy(&mut io::BufReader::with_capacity(64 << 10, from), &mut writer)?;
    Ok((<[u8; 32]>::from(writer.hasher.finalize()).into(), bytes))
}

struct Hashing<W> {
    to: W,
    hasher: Sha256,
}

impl<W: Write> Write for Hashing<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.hasher.update(bytes);
        self.to.write_all(bytes).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.to.flush()
    }
}

/// Blocks until these files, and their names, are on the disk.
pub fn sync(files: &[PathBuf]) -> io::Result<()> {
    let mut folders: Vec<&Path> = files.iter().filter_map(|file| file.parent()).collect();
    folders.dedup();
    std::thread::scope(|scope| {
        let sync_each = |files: &[PathBuf]| files.iter().try_for_each(|file| sync_file(file));
        let shares = files.chunks(files.len().div_ceil(SYNC_THREADS).max(1));
        let start = |share| std::thread::Builder::new().spawn_scoped(scope, move || sync_each(share));
        let threads = shares.map(start).collect::<io::Result<Vec<_>>>()?;
        // Windows cannot open a folder, and journals names itself.
        folders.into_iter().for_each(|folder| drop(File::open(folder).and_then(|folder| folder.sync_all())));
        threads.into_iter().try_for_each(|thread| thread.join().unwrap_or_else(|_| Err(io::ErrorKind::Other.into())))
    })
}

fn sync_file(file: &Path) -> io::Result<()> {
    File::options().append(true).open(file)?.sync_data()
}
