//! Describes what a reference points at, without following it further.

use scenegate_unity_files::scene::Scope;
use scenegate_unity_files::{Document, Guid, Reference, UnityFile, known, meta_guid, paths};
use serde_json::{Value, json};

use super::asset_type::AssetType;
use super::reader::Reader;
use super::saved_scene::{SavedScene, id_text};

/// The file that a value was read from, in which its local file ids hold.
#[derive(Clone, Copy)]
pub(super) enum Home<'a> {
    Scene(&'a SavedScene, Scope<'a>),
    Asset(&'a str, &'a UnityFile),
}

/// The classes of what an importer makes, whose older file ids are `<class>00000` and up.
const IMPORTED_CLASSES: &[(i64, &str)] =
    &[(21, "Material"), (43, "Mesh"), (74, "AnimationClip"), (89, "Cubemap"), (90, "Avatar"), (213, "Sprite")];

/// The ids of a model as a whole, of its root object and of that one's transform.
const MODEL_ROOTS: [i64; 3] = [100_100_000, 919_132_149_155_446_097, -8_679_921_383_154_817_045];

/// `null` for no reference, and for one that Unity would show as missing.
pub(super) fn describe(reader: &Reader<'_>, reference: Reference, home: Home<'_>) -> Value {
    match (reference.guid, home) {
        _ if reference.file_id == 0 => Value::Null,
        (Some(guid), _) => asset(reader, reference, guid),
        (None, Home::Asset(path, file)) => file.document(reference.file_id).map_or(Value::Null, |document| {
            let (name, type_name) = identify(reader, path, file, document);
            let guid = meta_guid(&reader.disk, &format!("{path}.meta")).ok().map(|guid| guid.to_string());
            json!({"name": name, "type": type_name, "assetPath": path, "guid": guid})
        }),
        (None, Home::Scene(saved, scope)) => match scope.resolve(reference.file_id) {
            Some(part) => json!({
                "name": part.object().map_or_else(|| part.body.get("m_Name").text(), |object| object.name.as_str().into()),
                "type": saved.type_name(part),
                "id": id_text(part.id()),
                "path": part.object().map(|object| saved.scene.path(object)),
            }),
            None if scope.is_partial() => json!({"name": null, "type": null, "unresolved": true}),
            None => Value::Null,
        },
    }
}

fn asset(reader: &Reader<'_>, reference: Reference, guid: Guid) -> Value {
    if guid.is_built_in() {
        let shader = known::shader(reference).map(|name| (name, "Shader"));
        let (name, type_name) = known::built_in_object(reference).or(shader).unzip();
        return json!({"name": name, "type": type_name, "assetPath": null, "guid": guid.to_string()});
    }
    let Some(path) = reader.path_of(guid) else {
        reader.warnings.add_detail(format!("The asset {guid} is missing, or in a package that is not on disk."));
        return json!({"name": null, "type": null, "assetPath": null, "guid": guid.to_string(), "unresolved": true});
    };
    let file = paths::is_serialised(&path).then(|| reader.parse(&path).ok()).flatten();
    let saved = file.as_ref().and_then(|file| Some(identify(reader, &path, file, file.document(reference.file_id)?)));
    let (name, type_name) = match saved {
        Some((name, type_name)) => {
            (Some(if name.is_empty() { paths::stem(&path).to_owned() } else { name }), type_name)
        }
        None => (imported_name(reader, &path, reference.file_id), imported_type(&path, reference.file_id)),
    };
    json!({"name": name, "type": type_name, "assetPath": path, "guid": guid.to_string()})
}

/// A saved object's name, which a component takes from its game object, and its type.
fn identify(reader: &Reader<'_>, path: &str, file: &UnityFile, document: Document<'_>) -> (String, Option<String>) {
    let owner = document.body.get("m_GameObject").local_id().and_then(|id| file.document(id));
    let named = owner.unwrap_or(document);
    let is_root = paths::has_extension(path, &["prefab"]) && transform_of(file, named).is_some_and(is_root);
    let name = if is_root { paths::stem(path).into() } else { named.body.get("m_Name").text().into_owned() };
    (name, Some(AssetType::of_document(reader, document).name().to_owned()))
}

/// A game object's transform, which is its first component.
pub(super) fn transform_of<'a>(file: &'a UnityFile, object: Document<'_>) -> Option<Document<'a>> {
    file.document(object.body.get("m_Component").items().next()?.items().next()?.local_id()?)
}

pub(super) fn is_root(transform: Document<'_>) -> bool {
    transform.body.get("m_Father").reference().is_some_and(|father| father.file_id == 0)
}

/// A slice, a mesh or a clip has a name of its own, which its meta may give.
fn imported_name(reader: &Reader<'_>, path: &str, file_id: i64) -> Option<String> {
    let is_model = paths::is_model(path);
    if !is_model && paths::asset_type(path) != Some("Texture2D") {
        return Some(paths::stem(path).to_owned());
    }
    let sub_assets = reader.sub_assets(path);
    let why = match sub_assets.name(file_id) {
        _ if !sub_assets.may_hold(file_id) => "no longer has a sprite that is pointed at",
        Some(name) if name != "//RootNode" => return Some(name.to_owned()),
        None if is_model && !MODEL_ROOTS.contains(&file_id) => "has parts whose names only Unity's import gives",
        _ => return Some(paths::stem(path).to_owned()),
    };
    reader.warnings.add_detail(format!("{path} {why}, so that reference's name is null."));
    None
}

/// `None` where only the import would tell, as for a hashed id in a model.
fn imported_type(path: &str, file_id: i64) -> Option<String> {
    let by_id = IMPORTED_CLASSES.iter().find(|(class, _)| *class == file_id / 100_000).map(|(_, name)| *name);
    let by_extension = match paths::asset_type(path) {
        Some("Texture2D") if file_id != 2_800_000 => Some("Sprite"),
        Some("GameObject") => None,
        other => other,
    };
    by_id.or(by_extension).map(str::to_owned)
}
