//! The asset that a call is about.

use scenegate_sdk::{Context, Result, json};
use schemars::JsonSchema;
use serde::Deserialize;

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
    /// The asset's path, and a warning if a name left that in doubt.
    pub fn resolve(&self, context: &Context) -> Result<(String, Option<String>)> {
        match (given(&self.path), given(&self.name)) {
            (Some(path), _) => Ok((path.to_owned(), None)),
            (None, Some(name)) => self.ask_editor(context, name),
            (None, None) => Err("Give the asset's path, or its name.".into()),
        }
    }

    /// The stock add-on's search is fuzzy, and its first hit need not be the one with that name.
    fn ask_editor(&self, context: &Context, name: &str) -> Result<(String, Option<String>)> {
        let found: Found = context.call("asset.getPath", json!({"name": name, "type": given(&self.r#type)}))?;
        let has_name = |path: &&String| {
            let file = path.rsplit('/').next().unwrap_or(path);
            let stem = file.rsplit_once('.').map_or(file, |(stem, _)| stem);
            [stem, file].iter().any(|own| own.to_lowercase() == name.to_lowercase())
        };
        let mut named = found.all_paths.iter().filter(has_name);
        let chosen = named.next().unwrap_or(&found.path);
        let warning = match named.next() {
            Some(other) => Some(format!(
                "Several assets are named {name:?}. This is {chosen}; give type or path for another, such as {other}."
            )),
            None => (!has_name(&chosen)).then(|| format!("No asset is named exactly {name:?}. This is {chosen}.")),
        };
        Ok((chosen.clone(), warning))
    }
}

fn given(text: &Option<String>) -> Option<&str> {
    text.as_deref().map(str::trim).filter(|text| !text.is_empty())
}
