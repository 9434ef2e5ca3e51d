//! Materials and their shaders.

use std::collections::HashMap;
use std::sync::Arc;

use scenegate_unity_files::{UnityFile, Value as Saved, paths};
use serde_json::{Map, Value, json};

use super::arguments::Arguments;
use super::handles::{self, Home};
use super::outcome::{Outcome, failed, object, unreadable};
use super::reader::Reader;
use super::shaders::Shader;
use super::{assets, scalars};

const MAX_VARIANT_DEPTH: usize = 32;
/// The first that a material has is its `color`.
const BASE_COLOURS: [&str; 3] = ["_BaseColor", "_UnlitColor", "_Color"];

fn body(file: &UnityFile) -> Option<Saved<'_>> {
    Some(file.documents().find(|document| document.type_name() == "Material")?.body)
}

/// A material's file, after those of the materials that it is a variant of.
fn with_parents(reader: &Reader<'_>, file: Arc<UnityFile>) -> Vec<Arc<UnityFile>> {
    let parent = |child: &Arc<UnityFile>| {
        let guid = body(child)?.get("m_Parent").reference()?.guid?;
        let path = reader.path_of(guid);
        if path.is_none() {
            reader
                .warnings
                .add_detail(format!("The parent material {guid} is missing, or in a package that is not on disk."));
        }
        reader.warnings.or_warn(path.as_ref()?, reader.parse(path.as_ref()?))
    };
    let mut files: Vec<_> = std::iter::successors(Some(file), parent).take(MAX_VARIANT_DEPTH).collect();
    files.reverse();
    files
}

/// A property table's names and values, in any of the three layouts that Unity has used.
fn table<'a>(material: Saved<'a>, key: &str) -> impl Iterator<Item = (String, Saved<'a>)> {
    material.get("m_SavedProperties").get(key).items().filter_map(|entry| {
        if entry.get("second").exists() {
            return Some((entry.get("first").get("name").text().into_owned(), entry.get("second")));
        }
        entry.items().next().map(|value| (value.key().to_owned(), value))
    })
}

/// Unity saves vectors among the colours, so without the shader's source the name must tell.
fn colour_or_vector(name: &str, saved: Saved<'_>, declared: Option<&String>) -> Value {
    let parts = ["r", "g", "b", "a"].map(|part| saved.get(part).number().unwrap_or_default());
    let sounds_like_colour = ["color", "colour", "tint"].iter().any(|word| name.to_lowercase().contains(word));
    if declared.map_or(sounds_like_colour, |kind| kind == "color") {
        hex::encode_upper(parts.map(|part| (part.clamp(0.0, 1.0) * 255.0).round() as u8)).into()
    } else {
        object(["x", "y", "z", "w"].into_iter().zip(parts.map(scalars::float)))
    }
}

fn properties(reader: &Reader<'_>, path: &str, files: &[Arc<UnityFile>], shader: &Shader) -> Map<String, Value> {
    let declared = shader.properties.as_ref();
    let mut properties = Map::new();
    for (file, material) in files.iter().filter_map(|file| Some((file, body(file)?))) {
        for key in ["m_Colors", "m_Floats", "m_Ints", "m_TexEnvs"] {
            // A material keeps the values of every shader that it has had.
            let current = table(material, key).filter(|(name, _)| declared.is_none_or(|all| all.contains_key(name)));
            for (name, saved) in current {
                let value = match key {
                    "m_Colors" => colour_or_vector(&name, saved, declared.and_then(|all| all.get(&name))),
                    "m_TexEnvs" => {
                        let texture = saved.get("m_Texture").reference();
                        let handle = texture.map(|texture| handles::describe(reader, texture, Home::Asset(path, file)));
                        handle.and_then(|handle| handle.get("name").cloned()).unwrap_or_default()
                    }
                    _ => saved.number().map_or(Value::Null, scalars::float),
                };
                properties.insert(name, value);
            }
        }
    }
    properties
}

pub(super) fn get_info(reader: &Reader<'_>, arguments: Arguments<'_>) -> Outcome {
    let path = assets::chosen(reader, arguments, "Material")?;
    let not_a_material = || failed(format!("{path} is not a material. material.list shows those there are."));
    if !paths::has_extension(&path, &["mat", "asset"]) {
        return Err(not_a_material());
    }
    let file = reader.parse(&path).map_err(unreadable(&path))?;
    let material = body(&file).ok_or_else(not_a_material)?;
    let shader = material.get("m_Shader").reference().and_then(|shader| Shader::find(reader, shader));

    let files = with_parents(reader, Arc::clone(&file));
    let saved = properties(reader, &path, &files, &shader.clone().unwrap_or_default());
    let colour = BASE_COLOURS.into_iter().find_map(|name| saved.get(name)).map(|colour| ("color", colour.clone()));
    // -1 leaves the queue to the shader, as it does in Unity's Inspector.
    let queue = ("renderQueue", material.get("m_CustomRenderQueue").integer().unwrap_or(-1).into());
    let saved = saved.iter().map(|(name, value)| (name.as_str(), value.clone()));

    let older_keywords = material.get("m_ShaderKeywords").text();
    let keywords = material.get("m_ValidKeywords").items().map(Saved::text);
    Ok(json!({
        "success": true,
        "name": paths::stem(&path),
        "path": path,
        "shader": shader.map(|shader| shader.name),
        "properties": object(colour.into_iter().chain([queue]).chain(saved)),
        "keywords": keywords.chain(older_keywords.split_whitespace().map(Into::into)).collect::<Vec<_>>(),
    }))
}

pub(super) fn list(reader: &Reader<'_>, arguments: Arguments<'_>) -> Outcome {
    let mut shaders = HashMap::new();
    let page = arguments.page(assets::listed(reader, arguments, "Material"), |path| {
        let file = reader.warnings.or_warn(path, reader.parse(path));
        let shader = file.and_then(|file| body(&file)?.get("m_Shader").reference()).and_then(|shader| {
            shaders.entry(shader).or_insert_with(|| Some(Shader::find(reader, shader)?.name)).clone()
        });
        json!({"name": paths::stem(path), "path": path, "shader": shader})
    })?;
    Ok(page.under("materials"))
}

pub(super) fn list_shaders(reader: &Reader<'_>, arguments: Arguments<'_>) -> Outcome {
    let mut all = assets::in_folder(reader, "Assets");
    if arguments.flag("includeBuiltIn", false) {
        reader.warnings.add("Unity's built-in shaders are not files of the project, so they are not listed.");
        all.extend(assets::in_folder(reader, "Packages"));
    }
    let filter = arguments.filter("filter");
    let files = all.into_iter().filter(|asset| !asset.is_folder && paths::asset_type(&asset.path) == Some("Shader"));
    let shaders = files
        .map(|asset| (&asset.path, reader.warnings.or_warn(&asset.path, Shader::read(reader, &asset.path))))
        .filter(|(path, shader)| filter(shader.as_ref().map_or(paths::stem(path), |shader| &shader.name)));
    let page = arguments.page(shaders, |(path, shader)| {
        let count = shader.as_ref().and_then(|shader| Some(shader.properties.as_ref()?.len()));
        json!({"name": shader.map(|shader| shader.name), "path": path, "propertyCount": count, "isSupported": null})
    })?;
    Ok(page.under("shaders"))
}
