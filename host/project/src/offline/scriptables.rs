use scenegate_unity_files::{Document, paths};
use serde_json::{Value, json};

use super::arguments::Arguments;
use super::asset_type::AssetType;
use super::assets;
use super::drift::Drift;
use super::fields::{self, Fields};
use super::handles::Home;
use super::outcome::{Outcome, failed, object, unreadable};
use super::reader::Reader;
use super::scripts::{has_add_on_config_fields, refuse_add_on_config};

/// The asset's type, its fields, and how those differ from its script's.
fn read(reader: &Reader<'_>, path: &str) -> Outcome<(String, Value, Drift)> {
    let file = reader.parse(path).map_err(unreadable(path))?;
    let is_scriptable = |main: &Document<'_>| main.body.get("m_GameObject").local_id().is_none();
    let main = file.main_document().filter(is_scriptable).map(|main| (main, AssetType::of_document(reader, main)));
    let Some((main, AssetType::Script(class))) = main else {
        return Err(failed(format!("{path} is not a ScriptableObject. scriptableobject.list shows those there are.")));
    };
    refuse_add_on_config(path, has_add_on_config_fields(main.body) || class.name == "OpenClawConfig")?;
    if class.path.is_none() {
        reader
            .warnings
            .add(format!("The script of {path} is not on disk, so its fields' types are guessed from their text."));
    }
    let kind = class.declared(reader);
    let mut fields = Fields::new(reader).of_body(main.body, &kind, Home::Asset(path, &file))?;
    let drift = Drift::take_from(reader, &mut fields, &kind);
    Ok((class.name, fields, drift))
}

pub(super) fn load(reader: &Reader<'_>, arguments: Arguments<'_>) -> Outcome {
    let path = assets::chosen(reader, arguments, "ScriptableObject")?;
    let (type_name, fields, drift) = read(reader, &path)?;
    Ok(object(
        [
            ("success", true.into()),
            ("path", path.as_str().into()),
            ("type", type_name.as_str().into()),
            ("name", paths::stem(&path).into()),
            ("fields", fields),
        ]
        .into_iter()
        .chain(drift.report(reader, &type_name)),
    ))
}

pub(super) fn get_field(reader: &Reader<'_>, arguments: Arguments<'_>) -> Outcome {
    let (path, field) = (reader.existing(arguments.required("path")?)?, arguments.required("field")?);
    let (class, fields, drift) = read(reader, &path)?;
    let value = fields::find(&fields, field).ok_or_else(|| {
        drift.report(reader, &class);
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
