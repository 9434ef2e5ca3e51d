//! A texture's import settings, which are in its meta.

use scenegate_unity_files::{Files, ReadError, UnityFile, Value as Saved};

use super::reader::Reader;

const MAX_META_BYTES: u64 = 32 << 20;
pub(super) const SPRITE: i64 = 8;

pub(super) fn read_meta(reader: &Reader<'_>, path: &str) -> Result<UnityFile, ReadError> {
    UnityFile::parse_headerless(reader.disk.read(&format!("{path}.meta"), MAX_META_BYTES)?)
}

pub(super) fn importer(meta: &UnityFile) -> Saved<'_> {
    meta.first_body().get("TextureImporter")
}

pub(super) fn is_sprite(reader: &Reader<'_>, path: &str) -> bool {
    read_meta(reader, path).is_ok_and(|meta| importer(&meta).get("textureType").integer() == Some(SPRITE))
}
