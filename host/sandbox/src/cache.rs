//! Compiled code and manifests, kept by digest in a folder that only the user can write.
//!
//! A file is a CRC-32 of the rest, the manifest as one line of JSON, and wasmtime's native code.

use std::cmp::Reverse;
use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io;
use std::path::{Path, PathBuf};

use memmap2::Mmap;
use scenegate_gate::{Digest, Manifest};
use scenegate_system::FileError;
use scenegate_system::write::{self, Readers};
use wasmtime::Engine;
use wasmtime::component::Component;

/// Each build of a Python plugin adds tens of megabytes.
const MAX_BYTES: u64 = 2 << 30;
const SUFFIX: &str = ".compiled";

pub struct Cache {
    folder: PathBuf,
    engine: Engine,
}

impl Cache {
    pub fn new(folder: &Path, engine: &Engine) -> Self {
        Self { folder: folder.into(), engine: engine.clone() }
    }

    /// A missing, damaged or outdated entry is `None`, and gets rebuilt.
    pub fn read(&self, digest: Digest) -> Option<(Manifest, Component)> {
        let entry = map(&self.path(digest)).ok()?;
        let (checksum, rest) = entry.split_first_chunk()?;
        if u32::from_le_bytes(*checksum) != crc32fast::hash(rest) {
            return None;
        }
        let mut parts = rest.splitn(2, |byte| *byte == b'\n');
        let manifest = serde_json::from_slice(parts.next()?).ok()?;
        Some((manifest, load_native_code(&self.engine, parts.next()?).ok()?))
    }

    pub fn write(&self, digest: Digest, manifest: &Manifest, code: &[u8]) -> Result<(), FileError> {
        let rest = [serde_json::json!(manifest).to_string().as_bytes(), b"\n", code].concat();
        self.drop_oldest();
        let entry = [&crc32fast::hash(&rest).to_le_bytes(), &rest[..]].concat();
        write::replace(&self.path(digest), &entry, Readers::OwnerOnly)
    }

    fn drop_oldest(&self) {
        let files = fs::read_dir(&self.folder).into_iter().flatten().flatten();
        let ours = files.filter(|file| file.file_name().to_string_lossy().ends_with(SUFFIX));
        let mut entries: Vec<_> = ours.filter_map(|file| Some((file.metadata().ok()?, file.path()))).collect();
        entries.sort_by_key(|(metadata, _)| Reverse(metadata.modified().ok()));
        let mut bytes = 0;
        for (metadata, path) in entries {
            bytes += metadata.len();
            if bytes > MAX_BYTES {
                // Another process may have got there first.
                let _ = fs::remove_file(path);
            }
        }
    }

    fn path(&self, digest: Digest) -> PathBuf {
        let mut engine = DefaultHasher::new();
        self.engine.precompile_compatibility_hash().hash(&mut engine);
        self.folder.join(format!("{digest}-{:016x}{SUFFIX}", engine.finish()))
    }
}

/// Only for as long as wasmtime takes to copy the code.
#[expect(unsafe_code, reason = "reading a Python plugin's entry into fresh memory takes a quarter of its start")]
fn map(entry: &Path) -> io::Result<Mmap> {
    // SAFETY: entries are replaced by renaming and never changed in place, in a folder that only the user can write.
    unsafe { Mmap::map(&fs::File::open(entry)?) }
}

/// `code` must come from our own compiler process, directly or through the cache.
#[expect(unsafe_code, reason = "wasmtime has no safe way to load code that another process compiled")]
pub fn load_native_code(engine: &Engine, code: &[u8]) -> wasmtime::Result<Component> {
    // SAFETY: both callers pass `precompile_component`'s output. The cache is in the user's own folder, never in a
    // project, and its checksum rules out damage.
    unsafe { Component::deserialize(engine, code) }
}
