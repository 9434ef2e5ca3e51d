//! The few project settings that tools need.

use crate::{Files, Guid, ReadError, UnityFile, Value};

pub const BUILD_SETTINGS: &str = "ProjectSettings/EditorBuildSettings.asset";
const MAX_SETTINGS_BYTES: u64 = 16 << 20;

#[derive(Clone, Debug)]
pub struct BuildScene {
    pub path: String,
    /// Absent before Unity 5.6. It wins over the path, which goes stale when a scene moves.
    pub guid: Option<Guid>,
    pub enabled: bool,
}

/// The scenes in the build settings, in order.
pub fn build_scenes(files: &impl Files) -> Result<Vec<BuildScene>, ReadError> {
    let file = match files.read(BUILD_SETTINGS, MAX_SETTINGS_BYTES) {
        Err(ReadError::NotFound) => return Ok(Vec::new()),
        other => UnityFile::parse(other?)?,
    };
    let scenes = file.first_body().get("m_Scenes").items();
    let scenes = scenes.map(|scene| BuildScene {
        path: scene.get("path").text().into_owned(),
        guid: Guid::parse(&*scene.get("guid").text()).filter(|guid| !guid.is_built_in()),
        enabled: scene.get("enabled").integer() != Some(0),
    });
    Ok(scenes.collect())
}

fn setting(file: &UnityFile, key: &str) -> Option<String> {
    let value: Value<'_> = file.first_body().get(key);
    Some(value.text().into_owned()).filter(|text| !text.is_empty())
}

/// The version of Unity that last opened the project.
pub fn unity_version(files: &impl Files) -> Option<String> {
    let bytes = files.read("ProjectSettings/ProjectVersion.txt", MAX_SETTINGS_BYTES);
    let file = UnityFile::parse_headerless(bytes.ok()?).ok()?;
    setting(&file, "m_EditorVersion")
}

/// The product name in the Player settings.
pub fn product_name(files: &impl Files) -> Option<String> {
    let bytes = files.read("ProjectSettings/ProjectSettings.asset", MAX_SETTINGS_BYTES);
    setting(&UnityFile::parse(bytes.ok()?).ok()?, "productName")
}
