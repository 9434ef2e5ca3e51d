//! Textures: the size in the image's header, and the import settings in its meta.

use std::io::BufReader;

use scenegate_unity_files::{Files, ReadError, UnityFile, Value as Saved, is_lfs_pointer, paths};
use serde_json::json;

use super::arguments::Arguments;
use super::assets;
use super::outcome::{Outcome, failed, unreadable};
use super::reader::Reader;
use super::texture_meta::{SPRITE, choice, importer, read_meta, texture_type};

fn source_size(reader: &Reader<'_>, path: &str) -> Result<[u64; 2], ReadError> {
    match reader.disk.head(path, 64)?.as_slice() {
        [] => return Err(ReadError::Empty),
        head if is_lfs_pointer(head) => return Err(ReadError::LfsPointer),
        _ => {}
    }
    let size = imagesize::reader_type(BufReader::new(reader.disk.open_file(path)?))
        .and_then(|kind| kind.reader_size(&mut BufReader::new(reader.disk.open_file(path)?)))
        .map_err(|_| ReadError::NoImageSize)?;
    Ok([size.width, size.height].map(|side| (side as u64).clamp(1, u32::MAX.into())))
}

fn max_size(importer: Saved<'_>) -> Option<u64> {
    let mut platforms = importer.get("platformSettings").items();
    let default = platforms.find(|platform| platform.get("buildTarget").text() == "DefaultTexturePlatform");
    u64::try_from(default.unwrap_or(importer).get("maxTextureSize").integer()?).ok().filter(|&size| size > 0)
}

/// The size after Unity's scaling to a power of two and its limit, for the default platform.
fn imported_size(source: [u64; 2], importer: Saved<'_>) -> [u64; 2] {
    let is_sprite = importer.get("textureType").integer() == Some(SPRITE);
    let scaled = source.map(|side| {
        let (smaller, larger) = (1 << side.ilog2(), side.next_power_of_two());
        match importer.get("nPOTScale").integer().filter(|_| !is_sprite) {
            Some(1) if side - smaller < larger - side => smaller,
            Some(1 | 2) => larger,
            Some(3) => smaller,
            _ => side,
        }
    });
    let longest = scaled.into_iter().max().unwrap_or(1);
    match max_size(importer).filter(|&limit| limit < longest) {
        Some(limit) => scaled.map(|side| ((side * limit + longest / 2) / longest).max(1)),
        None => scaled,
    }
}

fn size(reader: &Reader<'_>, path: &str, meta: Option<&UnityFile>) -> (Option<u64>, Option<u64>) {
    let source = reader.warnings.or_warn(path, source_size(reader, path));
    let size = source.map(|source| meta.map_or(source, |meta| imported_size(source, importer(meta))));
    size.map(|[width, height]| (width, height)).unzip()
}

pub(super) fn get_info(reader: &Reader<'_>, arguments: Arguments<'_>) -> Outcome {
    let path = assets::chosen(reader, arguments, "Texture2D")?;
    if paths::asset_type(&path) != Some("Texture2D") {
        return Err(failed(format!("{path} is not an image file. texture.list shows those there are.")));
    }
    let meta = read_meta(reader, &path).map_err(unreadable(&format!("{path}.meta")))?;
    let (width, height) = size(reader, &path, Some(&meta));
    let importer = importer(&meta);
    let settings = importer.get("textureSettings");
    let mipmap_count = match importer.get("mipmaps").get("enableMipMap").integer() {
        Some(0) => Some(1),
        _ => width.max(height).map(|longest| longest.ilog2() + 1),
    };
    Ok(json!({
        "success": true,
        "path": path,
        "name": paths::stem(&path),
        "width": width,
        "height": height,
        "format": null,
        "mipmapCount": mipmap_count,
        "filterMode": choice(settings.get("filterMode"), &["Point", "Bilinear", "Trilinear"], "Bilinear"),
        "wrapMode": choice(settings.either("wrapU", "wrapMode"), &["Repeat", "Clamp", "Mirror", "MirrorOnce"], "Repeat"),
        "isReadable": importer.get("isReadable").integer() == Some(1),
        "textureType": texture_type(importer),
        "maxTextureSize": max_size(importer),
    }))
}

pub(super) fn list(reader: &Reader<'_>, arguments: Arguments<'_>) -> Outcome {
    let page = arguments.page(assets::listed(reader, arguments, "Texture2D"), |path| {
        let meta = reader.warnings.or_warn(&format!("{path}.meta"), read_meta(reader, path));
        let (width, height) = size(reader, path, meta.as_ref());
        json!({"path": path, "name": paths::stem(path), "width": width, "height": height, "format": null})
    })?;
    Ok(page.under("textures"))
}
