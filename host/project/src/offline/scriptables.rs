use scenegate_unity_files::{Document, paths};
use serde_json::{Value, json};

use super::arguments::Arguments;
use super::asset_type::AssetType;
use super::assets;
use super::fields::{self, Fields};
use super::handles::Home;
use super::outcome::{Outcome, failed, object, unreadable};
use super::reader::Reader;
use super::scripts::{ADD_ON_CONFIG_KEYS, refuse_add_on_config};

/// The asset's type and its fields.
fn read(reader: &Reader<'_>, path: &str) -> Outcome<(String, Value)> {
    let file = reader.parse(path).map_err(unreadable(path))?;
    let is_scriptable = |main: &Document<'_>| main.body.get("m_GameObject").local_id().is_none();
    let main = file.main_document().filter(is_scriptable).map(|main| (main, AssetType::of_document(reader, main)));
    let Some((main, AssetType::Script(class))) = main else {
        return Err(failed(format!("{path} is not a ScriptableObject. scriptableobject.list shows those there are.")));
    };
    let has_config_fields = ADD_ON_CONFIG_KEYS.iter().all(|key| main.body.get(key).exists());
    refuse_add_on_config(path, has_config_fields || class.name == "OpenClawConfig")?;
    if class.path.is_none() {
        reader
            .warnings
            .add(format!("The script of {path} is not on disk, so its fields' types are guessed from their text."));
    }
    let fields = Fields::new(reader, Some(&class)).of_body(main.body, Home::Asset(path, &file))?;
    Ok((class.name, fields))
}

pub(super) fn load(reader: &Reader<'_>, arguments: Arguments<'_>) -> Outcome {
    let path = assets::chosen(reader, arguments, "ScriptableObject")?;
    let (type_name, fields) = read(reader, &path)?;
    Ok(object([
        ("success", true.into()),
        ("path", path.as_str().into()),
        ("type", type_name.into()),
        ("name", paths::stem(&path).into()),
        ("fields", fields),
    ]))
}

pub(super) fn get_field(reader: &Reader<'_>, arguments: Arguments<'_>) -> Outcome {
    let (path, field) = (reader.existing(arguments.required("path")?)?, arguments.required("field")?);
    let (_, fields) = read(reader, &path)?;
    let value = fields::find(&fields, field).ok_or_else(|| {
        let names: Vec<&str> = fields.as_object().into_iter().flatten().map(|(key, _)| key.as_str()).collect();
        failed(format!("{path} has no saved field {field:?}. Its fields are: {}.", names.join(", ")))
    })?;
    // Saved text does not tell a whole float from an integer, so this is the type of the JSON.
    let type_name = match value {
        Value::Null => "null",
        Value::Bool(_) => "boolean",
        Value::Number(_) => "number",
        Value::String(_) => "string",
        Value::Array(_) => "array",
        Value::Object(_) => "object",
    };
    Ok(json!({"success": true, "field": field, "value": value, "type": type_name}))
}

pub(super) fn list(reader: &Reader<'_>, arguments: Arguments<'_>) -> Outcome {
    let all = assets::in_folder(reader, arguments.text("folder").unwrap_or("Assets"));
    let files = all.into_iter().filter(|asset| !asset.is_folder && paths::has_extension(&asset.path, &["asset"]));
    let found =
        files.filter_map(|asset| match reader.warnings.or_warn(&asset.path, AssetType::of(reader, &asset.path))? {
            AssetType::Script(class) if arguments.text("type").is_none_or(|wanted| class.is_a(reader, wanted)) => {
                Some((&asset.path, class.name))
            }
            _ => None,
        });
    let page =
        arguments.page(found, |(path, class)| json!({"path": path, "name": paths::stem(path), "type": class}))?;
    Ok(page.under("assets"))
}
