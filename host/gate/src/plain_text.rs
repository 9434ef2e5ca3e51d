//! What `asset.writeText` may write: text that is not Unity's own YAML.

use serde_json::Value;

use crate::Object;
use crate::names::quote;

/// The files that Unity writes in its YAML, or in a binary form of the same.
const UNITYS_OWN: &[&str] = &[
    "anim",
    "asset",
    "brush",
    "controller",
    "cubemap",
    "flare",
    "fontsettings",
    "giparams",
    "guiskin",
    "lighting",
    "mask",
    "mat",
    "meta",
    "mixer",
    "overridecontroller",
    "physicmaterial",
    "physicsmaterial",
    "physicsmaterial2d",
    "playable",
    "prefab",
    "preset",
    "rendertexture",
    "scenetemplate",
    "shadervariants",
    "signal",
    "spriteatlas",
    "spriteatlasv2",
    "terrainlayer",
    "unity",
];
const ADVICE: &str = "Change that with the tools for scenes, objects and assets, which keep its references whole.";

pub(crate) fn check_arguments(arguments: &Object) -> Result<(), String> {
    let text = |name: &str| arguments.get(name).and_then(Value::as_str).unwrap_or_default();
    check_file(text("path"), &[])?;
    match text("content") {
        content if is_unity_yaml(content.as_bytes()) => Err(format!("content is Unity's YAML. {ADVICE}")),
        content if content.contains('\0') => Err("content has a NUL character, so it is not text.".into()),
        _ => Ok(()),
    }
}

/// `head` is the start of what the file holds now.
pub fn check_file(path: &str, head: &[u8]) -> Result<(), String> {
    // Windows drops trailing dots and spaces.
    let name = path.trim_end_matches(['.', ' ']).to_lowercase();
    let is_unitys = name.rsplit_once('.').is_some_and(|(_, extension)| UNITYS_OWN.contains(&extension));
    if is_unitys || is_unity_yaml(head) {
        Err(format!("{} is one of Unity's own files. {ADVICE}", quote(path)))
    } else {
        Ok(())
    }
}

fn is_unity_yaml(content: &[u8]) -> bool {
    let head = String::from_utf8_lossy(content.get(..256).unwrap_or(content));
    head.trim_start_matches('\u{feff}').trim_start().starts_with("%YAML") && head.contains("tag:unity3d.com")
}
