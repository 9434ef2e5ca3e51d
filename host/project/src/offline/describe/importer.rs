//! The import settings in a meta.

use scenegate_unity_files::{UnityFile, Value as Saved};
use serde_json::{Value, json};

use super::names::{choice, flag, number, present};
use crate::csharp::Type;
use crate::offline::fields::Fields;
use crate::offline::handles::{self, Home};
use crate::offline::outcome::{Outcome, unreadable};
use crate::offline::reader::Reader;
use crate::offline::texture_meta::{read_meta, texture_type};

const COMPRESSION: &[(i64, &str)] = &[(0, "None"), (1, "Normal"), (2, "High"), (3, "Low")];
const TEXTURE_FORMATS: &[(i64, &str)] = &[
    (-1, "Automatic"),
    (1, "Alpha8"),
    (3, "RGB24"),
    (4, "RGBA32"),
    (7, "RGB16"),
    (10, "DXT1"),
    (12, "DXT5"),
    (13, "RGBA16"),
    (17, "RGBAHalf"),
    (24, "BC6H"),
    (25, "BC7"),
    (26, "BC4"),
    (27, "BC5"),
    (28, "DXT1Crunched"),
    (29, "DXT5Crunched"),
    (34, "ETC_RGB4"),
    (45, "ETC2_RGB4"),
    (47, "ETC2_RGBA8"),
    (48, "ASTC_4x4"),
    (49, "ASTC_5x5"),
    (50, "ASTC_6x6"),
    (51, "ASTC_8x8"),
    (52, "ASTC_10x10"),
    (53, "ASTC_12x12"),
];
/// Audio overrides are saved under the numbers of Unity's `BuildTargetGroup`.
const PLATFORMS: &[(&str, &str)] = &[("1", "Standalone"), ("4", "iPhone"), ("7", "Android"), ("13", "WebGL")];

pub fn describe(reader: &Reader<'_>, path: &str) -> Outcome<(String, Value)> {
    let meta = read_meta(reader, path).map_err(unreadable(&format!("{path}.meta")))?;
    let body = meta.first_body();
    let importer = body.items().find(|item| item.key().ends_with("Importer")).unwrap_or(body.get("DefaultImporter"));
    let mut summary = match importer.key() {
        "TextureImporter" => texture(importer),
        "ModelImporter" => model(reader, path, &meta, importer),
        "AudioImporter" => audio(importer),
        _ => Fields::new(reader).of_body(importer, &Type::Unknown, Home::Asset(path, &meta))?,
    };
    if let Some(fields) = summary.as_object_mut() {
        let bundle = Some(importer.get("assetBundleName").text()).filter(|name| !name.is_empty());
        fields.extend(bundle.map(|name| ("assetBundleName".into(), name.into())));
        fields.insert("labels".into(), body.get("labels").items().map(Saved::text).collect());
    }
    Ok((if importer.exists() { importer.key() } else { "DefaultImporter" }.to_owned(), summary))
}

fn texture(importer: Saved<'_>) -> Value {
    let compression = |settings: Saved<'_>| {
        [
            ("maxSize", settings.get("maxTextureSize").integer().into()),
            ("format", choice(settings.get("textureFormat"), TEXTURE_FORMATS)),
            ("compression", choice(settings.get("textureCompression"), COMPRESSION)),
            ("crunched", flag(settings.get("crunchedCompression"))),
        ]
    };
    let platforms = || importer.get("platformSettings").items();
    let is_default = |platform: &Saved<'_>| platform.get("buildTarget").text() == "DefaultTexturePlatform";
    let overridden =
        platforms().filter(|platform| !is_default(platform) && platform.get("overridden").integer() == Some(1));
    let overrides = overridden
        .map(|one| present([("platform", one.get("buildTarget").text().into())].into_iter().chain(compression(one))));
    let mipmaps = importer.get("mipmaps");
    let slices = importer.get("spriteSheet").get("sprites").items().map(|sprite| sprite.get("name").text());
    let is_sliced = importer.get("spriteMode").integer() == Some(2);
    let general = [
        ("textureType", texture_type(importer).into()),
        ("sRGB", flag(mipmaps.get("sRGBTexture"))),
        ("readWrite", flag(importer.get("isReadable"))),
        ("mipmaps", flag(mipmaps.get("enableMipMap"))),
        (
            "spriteMode",
            choice(importer.get("spriteMode"), &[(0, "None"), (1, "Single"), (2, "Multiple"), (3, "Polygon")]),
        ),
        ("sprites", is_sliced.then(|| slices.collect::<Value>()).into()),
    ];
    let default = compression(platforms().find(is_default).unwrap_or(importer));
    present(general.into_iter().chain(default).chain([("platformOverrides", overrides.collect())]))
}

fn model(reader: &Reader<'_>, path: &str, meta: &UnityFile, importer: Saved<'_>) -> Value {
    let (meshes, animations) = (importer.get("meshes"), importer.get("animations"));
    let remapped = importer.get("externalObjects").items().map(|entry| {
        let asset = entry.get("second").reference().map(|one| handles::describe(reader, one, Home::Asset(path, meta)));
        json!({"name": entry.get("first").get("name").text(), "asset": asset})
    });
    // Unity saves this switch among the animation settings.
    let is_readable = if animations.get("isReadable").exists() { animations } else { importer }.get("isReadable");
    present([
        ("scale", number(meshes.get("globalScale"))),
        ("readWrite", flag(is_readable)),
        ("compression", choice(meshes.get("meshCompression"), &[(0, "Off"), (1, "Low"), (2, "Medium"), (3, "High")])),
        ("colliders", flag(meshes.get("addColliders"))),
        ("lightmapUVs", flag(meshes.get("generateSecondaryUV"))),
        ("rig", choice(importer.get("animationType"), &[(0, "None"), (1, "Legacy"), (2, "Generic"), (3, "Humanoid")])),
        ("importsAnimation", flag(importer.get("importAnimation"))),
        ("clips", animations.get("clipAnimations").items().map(|clip| clip.get("name").text()).collect()),
        ("remapped", remapped.collect()),
    ])
}

fn audio(importer: Saved<'_>) -> Value {
    let sampling = |settings: Saved<'_>| {
        [
            (
                "loadType",
                choice(
                    settings.get("loadType"),
                    &[(0, "DecompressOnLoad"), (1, "CompressedInMemory"), (2, "Streaming")],
                ),
            ),
            (
                "compression",
                choice(
                    settings.get("compressionFormat"),
                    &[(0, "PCM"), (1, "Vorbis"), (2, "ADPCM"), (3, "MP3"), (7, "AAC")],
                ),
            ),
            ("quality", number(settings.get("quality"))),
        ]
    };
    let overrides = importer.get("platformSettingOverrides").items().map(|settings| {
        let platform = PLATFORMS.iter().find(|row| row.0 == settings.key()).map_or(settings.key(), |row| row.1);
        present([("platform", platform.into())].into_iter().chain(sampling(settings)))
    });
    let general = [
        ("mono", flag(importer.get("forceToMono"))),
        ("loadsInBackground", flag(importer.get("loadInBackground"))),
        ("platformOverrides", overrides.collect()),
    ];
    present(sampling(importer.get("defaultSettings")).into_iter().chain(general))
}
