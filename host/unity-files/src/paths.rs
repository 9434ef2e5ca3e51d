//! Project-relative paths, and what Unity makes of their names.

use unicode_normalization::UnicodeNormalization;

/// A name in the form in which names are compared. Unity ignores letter case, and macOS decomposes accents.
pub fn fold(name: &str) -> String {
    if name.is_ascii() { name.to_ascii_lowercase() } else { name.nfc().collect::<String>().to_lowercase() }
}

/// The folder that holds a path; empty for a root.
pub fn parent(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(parent, _)| parent)
}

/// The last part of a path.
pub fn file_name(path: &str) -> &str {
    path.rsplit_once('/').map_or(path, |(_, name)| name)
}

/// The file's name without its extension, which is the asset's name.
pub fn stem(path: &str) -> &str {
    let name = file_name(path);
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}

/// Whether the path has one of these extensions, in any letter case.
pub fn has_extension(path: &str, extensions: &[&str]) -> bool {
    is_among(extension(path), extensions)
}

/// Empty if there is none.
fn extension(path: &str) -> &str {
    let last_mark = path.bytes().rposition(|byte| matches!(byte, b'.' | b'/'));
    last_mark.and_then(|mark| path.get(mark..)?.strip_prefix('.')).unwrap_or_default()
}

fn is_among(extension: &str, extensions: &[&str]) -> bool {
    extensions.iter().any(|one| one.eq_ignore_ascii_case(extension))
}

/// What follows `folder` in `path`; empty for the folder itself. Like Unity, this ignores letter case.
pub fn below<'a>(path: &'a str, folder: &str) -> Option<&'a str> {
    let (start, rest) = path.split_at_checked(folder.len())?;
    let rest = if rest.is_empty() { rest } else { rest.strip_prefix('/')? };
    start.eq_ignore_ascii_case(folder).then_some(rest)
}

/// The asset that a `.meta` file describes.
pub fn asset_of_meta(path: &str) -> Option<&str> {
    let (asset, ending) = path.split_at_checked(path.len().checked_sub(".meta".len())?)?;
    ending.eq_ignore_ascii_case(".meta").then_some(asset)
}

/// Whether Unity passes over a file or folder of this name.
pub fn is_hidden_name(name: &str) -> bool {
    name.starts_with('.') || name.ends_with('~') || name.eq_ignore_ascii_case("cvs") || has_extension(name, &["tmp"])
}

const MODELS: &[&str] =
    &["fbx", "obj", "dae", "3ds", "dxf", "blend", "max", "ma", "mb", "c4d", "glb", "gltf", "skp", "spm", "st"];
const TEXTURES: &[&str] = &[
    "png", "jpg", "jpeg", "tga", "psd", "psb", "tif", "tiff", "bmp", "gif", "exr", "hdr", "iff", "pict", "dds", "ktx",
    "pvr",
];
const AUDIO: &[&str] = &["wav", "mp3", "ogg", "aif", "aiff", "flac", "mod", "it", "s3m", "xm"];
const VIDEO: &[&str] = &["mp4", "mov", "webm", "avi", "m4v", "mpg", "ogv", "wmv"];
const FONTS: &[&str] = &["ttf", "otf", "ttc"];
const NATIVE: &[&str] = &["so", "a", "dylib", "aar", "jar", "pdb", "mdb", "exe", "zip"];

/// Whether the file is art, sound or compiled code. Only the meta of such a file holds GUIDs.
pub fn is_media(path: &str) -> bool {
    let own = extension(path);
    own != "meta" && [TEXTURES, AUDIO, MODELS, VIDEO, FONTS, NATIVE, &["dll"]].iter().any(|some| is_among(own, some))
}

/// Whether the file is a 3D model, whose objects exist only once Unity has imported it.
pub fn is_model(path: &str) -> bool {
    has_extension(path, MODELS)
}

/// Extensions of the files that Unity serialises itself, with the type of their main object.
const SERIALISED: &[(&str, &[&str])] = &[
    ("SceneAsset", &["unity"]),
    ("GameObject", &["prefab"]),
    ("Material", &["mat"]),
    ("AnimationClip", &["anim"]),
    ("AnimatorController", &["controller"]),
    ("AnimatorOverrideController", &["overrideController"]),
    ("AvatarMask", &["mask"]),
    ("AudioMixerController", &["mixer"]),
    ("PhysicMaterial", &["physicMaterial", "physicsMaterial"]),
    ("PhysicsMaterial2D", &["physicsMaterial2D"]),
    ("RenderTexture", &["renderTexture"]),
    ("Cubemap", &["cubemap"]),
    ("Flare", &["flare"]),
    ("Font", &["fontsettings"]),
    ("GUISkin", &["guiskin"]),
    ("LightingSettings", &["lighting"]),
    ("Preset", &["preset"]),
    ("ShaderVariantCollection", &["shadervariants"]),
    ("SpriteAtlas", &["spriteatlas", "spriteatlasv2"]),
    ("TerrainLayer", &["terrainlayer"]),
    ("TimelineAsset", &["playable"]),
    ("SignalAsset", &["signal"]),
    ("VisualEffectAsset", &["vfx"]),
];

const IMPORTED: &[(&str, &[&str])] = &[
    ("MonoScript", &["cs"]),
    ("Texture2D", TEXTURES),
    ("GameObject", MODELS),
    ("AudioClip", AUDIO),
    ("VideoClip", VIDEO),
    ("Font", FONTS),
    ("Shader", &["shader", "shadergraph"]),
    ("ComputeShader", &["compute"]),
    ("ShaderInclude", &["cginc", "hlsl"]),
    ("AssemblyDefinitionAsset", &["asmdef"]),
    ("AssemblyDefinitionReferenceAsset", &["asmref"]),
    ("InputActionAsset", &["inputactions"]),
    ("StyleSheet", &["uss"]),
    ("VisualTreeAsset", &["uxml"]),
    ("TextAsset", &["txt", "json", "xml", "csv", "md", "bytes", "html", "htm", "yaml", "fnt"]),
];

fn type_in(table: &[(&'static str, &[&str])], path: &str) -> Option<&'static str> {
    let own = extension(path);
    let row = table.iter().find(|row| is_among(own, row.1))?;
    Some(row.0)
}

/// Whether Unity serialises the file itself, so that it holds objects and references.
pub fn is_serialised(path: &str) -> bool {
    has_extension(path, &["asset"]) || type_in(SERIALISED, path).is_some()
}

/// The type of the file's main object, where its extension tells. That of `.asset` does not.
pub fn asset_type(path: &str) -> Option<&'static str> {
    type_in(SERIALISED, path).or_else(|| type_in(IMPORTED, path))
}
