//! The asset that a call is about.

use scenegate_sdk::{Result, json};
use scenegate_unity_files::{Files, Guid, ReadError, meta_guid, paths};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::survey::Survey;

pub const CALLS: [&str; 1] = ["asset.getPath"];

#[derive(Deserialize, JsonSchema)]
pub struct Target {
    /// The asset's path, such as Assets/Prefabs/Player.prefab.
    path: Option<String>,
    /// The asset's name, used when path is absent.
    name: Option<String>,
    /// With name: the asset's type, such as Prefab or Material.
    r#type: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Found {
    path: String,
    #[serde(default)]
    all_paths: Vec<String>,
}

impl Target {
    /// The asset's path on disk, and its GUID.
    pub fn resolve(&self, survey: &Survey<'_>) -> Result<(String, Guid)> {
        let given = |text: &Option<String>| text.clone().filter(|text| !text.trim().is_empty());
        let path = match (given(&self.path), given(&self.name)) {
            (Some(path), _) => path,
            (None, Some(name)) => self.ask_editor(survey, &name)?,
            (None, None) => return Err("Give the asset's path, or its name.".into()),
        };
        let path = paths::asset_of_meta(&path).unwrap_or(&path);
        // A deleted asset's meta still tells what used it.
        let meta = survey.locate(&format!("{}.meta", path.trim().trim_end_matches(['/', '\\'])));
        let meta = meta.or_else(|_| survey.locate(path).map(|path| format!("{path}.meta")))?;
        let path = paths::asset_of_meta(&meta).unwrap_or(path).to_owned();
        match survey.disk.size(&meta).map_err(ReadError::from).and_then(|_| meta_guid(&survey.disk, &meta)) {
            Ok(guid) => Ok((path, guid)),
            Err(ReadError::NotFound) => {
                Err(format!("{path} has no .meta file, so it has no GUID. Unity makes one when it imports it.").into())
            }
            Err(error) => Err(format!("{meta} {error}.").into()),
        }
    }

    /// The stock add-on's search is fuzzy, and its first hit need not be the one with that name.
    fn ask_editor(&self, survey: &Survey<'_>, name: &str) -> Result<String> {
        let parameters = match &self.r#type {
            Some(type_name) => json!({"name": name, "type": type_name}),
            None => json!({"name": name}),
        };
        let found: Found = survey.context.call("asset.getPath", parameters)?;
        let has_name = |path: &&String| {
            [paths::stem(path), paths::file_name(path)].iter().any(|own| own.to_lowercase() == name.to_lowercase())
        };
        let mut named = found.all_paths.iter().filter(has_name);
        let chosen = named.next().unwrap_or(&found.path);
        if let Some(other) = named.next() {
            survey.warnings.add(format!(
                "Several assets are named {name:?}. This is {chosen}; give type or path for another, such as {other}."
            ));
        } else if !has_name(&chosen) {
            survey.warnings.add(format!("No asset is named exactly {name:?}. This is {chosen}."));
        }
        Ok(chosen.clone())
    }
}
