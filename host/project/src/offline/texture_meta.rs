//! A texture's import settings, which are in its meta.

use scenegate_unity_files::{Files, ReadError, UnityFile, Value as Saved};

use super::reader::Reader;

const MAX_META_BYTES: u64 = 32 << 20;
pub(super) const SPRITE: i64 = 8;

const TEXTURE_TYPES: &[&str] = &[
    "Default",
    "NormalMap",
    "GUI",
    "Cubemap",
    "Cookie",
    "Advanced",
    "Lightmap",
    "Cursor",
    "Sprite",
    "HDRI",
    "SingleChannel",
    "Shadowmask",
    "DirectionalLightmap",
];

pub(super) fn read_meta(reader: &Reader<'_>, path: &str) -> Result<UnityFile, ReadError> {
    UnityFile::parse_headerless(reader.disk.read(&format!("{path}.meta"), MAX_META_BYTES)?)
}

pub(super) fn importer(meta: &UnityFile) -> Saved<'_> {
    meta.first_body().get("TextureImporter")
}

pub(super) fn is_sprite(reader: &Reader<'_>, path: &str) -> bool {
    read_meta(reader, path).is_ok_and(|meta| importer(&meta).get("textureType").integer() == Some(SPRITE))
}

/// The name of an enum's value. Older metas write -1 for the default.
pub(super) fn choice(saved: Saved<'_>, names: &[&'static str], default: &'static str) -> &'static str {
    let index = saved.integer().and_then(|index| usize::try_from(index).ok());
    index.and_then(|index| names.get(index)).unwrap_or(&default)
}

pub(super) fn texture_type(importer: Saved<'_>) -> &'static str {
    choice(importer.get("textureType"), TEXTURE_TYPES, "Default")
}
