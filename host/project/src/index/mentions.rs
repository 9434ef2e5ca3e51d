//! Finds what a file mentions, whatever its format and size.

use std::collections::HashMap;
use std::io::Read;

use memchr::memmem;
use scenegate_unity_files::{Files, Guid, ReadError, is_lfs_pointer, known, paths, text_guids};
use serde::{Deserialize, Serialize};

use super::links::{self, Link};
use crate::disk::Disk;

/// Paths and names are looked for in a file's first chunk alone.
const CHUNK_BYTES: u64 = 1 << 20;
/// More than a GUID and its key, also in UTF-16, so that one cut by a chunk's end is whole in the next.
const OVERLAP: usize = 128;
/// What stands before 32 hex digits that are surely a GUID.
const KEYS: [&str; 4] = ["guid: ", "GUID:", "guid=", "m_AssetGUID: "];

#[derive(Debug, Default, Deserialize, Serialize)]
pub struct Mentions {
    /// Each run of 32 hex digits once, sorted, and whether a key shows that it is a GUID and no other hash.
    pub guids: Box<[(Guid, bool)]>,
    pub links: Box<[Link]>,
    /// The name that a shader gives itself.
    pub shader_name: Option<Box<str>>,
    pub is_binary: bool,
    pub is_utf16: bool,
    pub is_build_profile: bool,
    /// Whether it is a meta that puts its asset in an asset bundle.
    pub names_a_bundle: bool,
    /// Whether it may save or override a call of a UnityEvent.
    pub has_events: bool,
}

impl Mentions {
    pub fn may_be_in(path: &str) -> bool {
        !paths::is_media(path) || links::may_be_in_model(path)
    }

    pub fn read(disk: &Disk, path: &str) -> Result<Self, ReadError> {
        let mut mentions = Self::default();
        let mut guids = Vec::new();
        let mut is_first = true;
        for_each_chunk(disk, path, |chunk| {
            if is_first {
                mentions.is_utf16 = matches!(chunk, [0xff, 0xfe, ..] | [0xfe, 0xff, ..]);
                mentions.is_binary = !mentions.is_utf16 && chunk.iter().take(64).any(|&byte| byte == 0);
            }
            let narrowed: Option<Vec<u8>> =
                mentions.is_utf16.then(|| chunk.iter().copied().filter(|&byte| byte != 0).collect());
            let text = narrowed.as_deref().unwrap_or(chunk);
            if std::mem::take(&mut is_first) {
                mentions.read_start(path, chunk)?;
            }
            for (offset, guid) in
                text_guids(text).filter(|&(_, guid)| !guid.is_built_in() && !known::is_editor_library(guid))
            {
                let before = text.get(..offset).unwrap_or_default();
                guids.push((guid, KEYS.iter().any(|key| before.ends_with(key.as_bytes()))));
            }
            guids.sort_unstable_by_key(|&(guid, is_keyed)| (guid, !is_keyed));
            guids.dedup_by_key(|&mut (guid, _)| guid);
            mentions.has_events |=
                ["m_MethodName", "m_Calls.Array"].iter().any(|mark| memmem::find(text, mark.as_bytes()).is_some());
            mentions.names_a_bundle |= paths::asset_of_meta(path).is_some() && names_a_bundle(text);
            Ok(())
        })?;
        Ok(Self { guids: guids.into(), ..mentions })
    }

    fn read_start(&mut self, path: &str, start: &[u8]) -> Result<(), ReadError> {
        if is_lfs_pointer(start) {
            return Err(ReadError::LfsPointer);
        } else if paths::is_serialised(path) && start.trim_ascii().is_empty() {
            return Err(ReadError::Empty);
        } else if !self.is_binary {
            self.is_build_profile =
                paths::has_extension(path, &["asset"]) && memmem::find(start, b"m_OverrideGlobalSceneList:").is_some();
            self.links = links::read(path, start).into();
            self.shader_name = links::shader_name(path, start).map(Into::into);
        }
        Ok(())
    }
}

fn names_a_bundle(meta: &[u8]) -> bool {
    const KEY: &[u8] = b"assetBundleName:";
    let rest = memmem::rfind(meta, KEY).and_then(|offset| meta.get(offset + KEY.len()..));
    rest.and_then(|rest| rest.split(|&byte| byte == b'\n').next()).is_some_and(|name| !name.trim_ascii().is_empty())
}

/// Calls `visit` at least once.
fn for_each_chunk(
    disk: &Disk,
    path: &str,
    mut visit: impl FnMut(&[u8]) -> Result<(), ReadError>,
) -> Result<(), ReadError> {
    let mut file = disk.open(path)?;
    let mut buffer = Vec::with_capacity(16 << 10);
    loop {
        let read = file.by_ref().take(CHUNK_BYTES).read_to_end(&mut buffer)?;
        visit(&buffer)?;
        if (read as u64) < CHUNK_BYTES {
            return Ok(());
        }
        buffer.drain(..buffer.len().saturating_sub(OVERLAP));
    }
}

/// Looks for some GUIDs in the form that binary-serialised files give them.
pub struct BinarySearch {
    guids: HashMap<[u8; 16], Guid>,
    /// One bit for each three bytes that one of those starts with, folded to 20 bits.
    starts: Vec<u8>,
}

fn start_bit([a, b, c, ..]: [u8; 16]) -> (usize, u8) {
    (usize::from(a) << 9 | usize::from(b) << 1 | usize::from(c >> 3 & 1), 1 << (c & 7))
}

impl BinarySearch {
    pub fn new(known: &[Guid]) -> Self {
        let guids: HashMap<_, _> =
            known.iter().filter(|guid| !guid.is_built_in()).map(|&guid| (guid.to_binary(), guid)).collect();
        let mut starts = vec![0; 1 << 17];
        for (index, bit) in guids.keys().copied().map(start_bit) {
            if let Some(byte) = starts.get_mut(index) {
                *byte |= bit;
            }
        }
        Self { guids, starts }
    }

    pub fn run(&self, disk: &Disk, path: &str) -> Result<Vec<Guid>, ReadError> {
        let mut found = Vec::new();
        for_each_chunk(disk, path, |chunk| {
            found.extend(chunk.array_windows::<16>().filter_map(|window| {
                let (index, bit) = start_bit(*window);
                self.starts.get(index).filter(|&&byte| byte & bit != 0)?;
                self.guids.get(window).copied()
            }));
            found.sort_unstable();
            found.dedup();
            Ok(())
        })?;
        Ok(found)
    }
}
