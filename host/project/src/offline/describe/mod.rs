//! `asset.describe`: a short form of an asset, with names in place of Unity's numbers and ids.

mod animator;
mod clip;
mod importer;
mod names;
mod settings;

use scenegate_unity_files::{Files, ReadError, paths};
use serde_json::{Value, json};

use super::arguments::Arguments;
use super::asset_type::AssetType;
use super::fields::{self, Fields};
use super::handles::Home;
use super::outcome::{Outcome, failed, unreadable};
use super::reader::Reader;
use super::scripts::{has_add_on_config_fields, refuse_add_on_config};
use crate::csharp::Type;

pub(super) fn run(reader: &Reader<'_>, arguments: Arguments<'_>) -> Outcome {
    let path = reader.existing(arguments.required("path")?)?;
    let (kind, summary) = match paths::asset_of_meta(&path) {
        Some(asset) => importer::describe(reader, asset)?,
        None if paths::has_extension(&path, &["unity", "prefab"]) => {
            return Err(failed(format!(
                "{path} holds objects. Use scene.getData, scene.query or prefab.getOverrides."
            )));
        }
        None if paths::is_serialised(&path) && reader.disk.size(&path).is_ok() => serialised(reader, &path)?,
        None => importer::describe(reader, &path)?,
    };
    let summary = match arguments.text("select") {
        None => &summary,
        Some(select) => fields::find(&summary, select).ok_or_else(|| {
            let keys: Vec<&str> = summary.as_object().into_iter().flatten().map(|(key, _)| key.as_str()).collect();
            failed(format!("The summary of {path} has no {select:?}. Its keys are: {}.", keys.join(", ")))
        })?,
    };
    Ok(json!({"path": path, "kind": kind, "summary": summary}))
}

fn serialised(reader: &Reader<'_>, path: &str) -> Outcome<(String, Value)> {
    let file = reader.parse(path).map_err(unreadable(path))?;
    let controller = file.documents().find(|document| document.type_name() == "AnimatorController");
    let main = controller.or(file.main_document()).ok_or_else(|| unreadable(path)(ReadError::Empty))?;
    let asset_type = AssetType::of_document(reader, main);
    refuse_add_on_config(path, has_add_on_config_fields(main.body) || asset_type.name() == "OpenClawConfig")?;

    let home = Home::Asset(path, &file);
    let summary = match main.type_name() {
        "AnimatorController" => animator::describe(reader, path, &file, main.body),
        "AnimationClip" => clip::describe(reader, main.body),
        "TagManager" => settings::tags_and_layers(reader, main.body),
        _ => {
            let kind = if let AssetType::Script(class) = &asset_type { class.declared(reader) } else { Type::Unknown };
            settings::with_collision_pairs(reader, main.body, Fields::new(reader).of_body(main.body, &kind, home)?)
        }
    };
    Ok((asset_type.name().to_owned(), summary))
}
