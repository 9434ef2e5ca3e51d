//! Which scene, and which object in it, a call means.

use scenegate_unity_files::scene::{Object, Scene};
use scenegate_unity_files::settings::BUILD_SETTINGS;
use scenegate_unity_files::{Files, UnityFile, paths};

use super::outcome::{Outcome, failed};
use super::reader::Reader;
use super::saved_scene::{ID_PREFIX, SavedScene, id_text};
use super::{assets, session};
use crate::disk::Disk;

const MAX_SETUP_BYTES: u64 = 1 << 20;

/// The file of a scene by name, of a scene or prefab by path, or else of the scene that Unity would open.
pub(super) fn scene(reader: &Reader<'_>, given: Option<&str>) -> Outcome<String> {
    let path = match given {
        None => active_scene(reader)?,
        Some(path) if path.contains('/') => reader.existing(path)?,
        Some(name) if paths::has_extension(name, &["prefab"]) => assets::first_named(reader, name, "Prefab")?,
        Some(name) => assets::first_named(reader, name, "Scene")?,
    };
    if paths::is_model(&path) {
        return Err(failed(format!("{path} is a model, which only Unity can import. Open the project in Unity.")));
    } else if !paths::has_extension(&path, &["unity", "prefab"]) {
        return Err(failed(format!("{path} is not a scene (.unity) or a prefab (.prefab).")));
    }
    Ok(path)
}

fn active_scene(reader: &Reader<'_>) -> Outcome<String> {
    let exists = |path: &String| !path.is_empty() && reader.disk.size(path).is_ok();
    if let Some(path) = last_open_scene(reader).filter(exists) {
        return Ok(path);
    }
    let in_build = reader.warnings.or_warn(BUILD_SETTINGS, session::build_scenes(reader)).unwrap_or_default();
    if let Some(path) = in_build.into_iter().filter(|scene| scene.enabled).map(|scene| scene.path).find(exists) {
        return Ok(path);
    }
    let all = reader.own().index.under("Assets").map(|asset| &asset.path);
    let mut scenes = all.filter(|path| paths::has_extension(path, &["unity"]) && exists(path));
    let first = scenes.next().ok_or_else(|| {
        reader.warn_of_refused_folders();
        failed("The project has no scene. Name a prefab's path instead.")
    })?;
    if scenes.next().is_some() {
        reader.warnings.add(format!("No scene was named and the build settings give none, so this is {first}."));
    }
    Ok(first.clone())
}

/// The active scene when Unity last closed the project.
fn last_open_scene(reader: &Reader<'_>) -> Option<String> {
    let project = Disk::of_folder("project", reader.project.root());
    let bytes = project.read("project/Library/LastSceneManagerSetup.txt", MAX_SETUP_BYTES).ok()?;
    let file = UnityFile::parse_headerless(bytes).ok()?;
    let mut setups = file.first_body().get("sceneSetups").items();
    Some(setups.find(|setup| setup.get("isActive").integer() == Some(1))?.get("path").text().into_owned())
}

/// The objects with this id, name, path or end of a path. Another letter case counts only if nothing else matches.
pub(super) fn matching<'a>(saved: &'a SavedScene, wanted: &str) -> Vec<&'a Object> {
    if let Some(id) = wanted.strip_prefix(ID_PREFIX) {
        return id.parse().ok().and_then(|id| saved.with_id(id)).into_iter().collect();
    }
    let scene = &saved.scene;
    let with = |fold: fn(&str) -> std::borrow::Cow<'_, str>| -> Vec<&Object> {
        let wanted = fold(wanted);
        scene.objects().iter().filter(|object| ends_path(scene, object, &wanted, fold)).collect()
    };
    let exact = with(|name| name.into());
    if exact.is_empty() { with(|name| paths::fold(name).into()) } else { exact }
}

/// Compares name by name from the end, since a name may hold a slash.
fn ends_path(scene: &Scene, object: &Object, mut wanted: &str, fold: fn(&str) -> std::borrow::Cow<'_, str>) -> bool {
    for ancestor in scene.ancestry(object) {
        match wanted.strip_suffix(&*fold(&ancestor.name)) {
            Some("") => return true,
            Some("/") if ancestor.depth == 0 => return true,
            Some(rest) if rest.ends_with('/') => wanted = rest.strip_suffix('/').unwrap_or(rest),
            _ => return false,
        }
    }
    false
}

/// The one object that a read is about. Of several, a whole path wins, and then the first.
pub(super) fn object<'a>(reader: &Reader<'_>, saved: &'a SavedScene, wanted: &str) -> Outcome<&'a Object> {
    let found = matching(saved, wanted);
    let folded = paths::fold(wanted);
    let whole: Vec<&Object> =
        found.iter().copied().filter(|object| paths::fold(&saved.scene.path(object)) == folded).collect();
    let Some(&chosen) = whole.first().or(found.first()) else {
        let hint = match wanted.starts_with("id:") {
            true => "An id holds only for its own scene, and a running Editor's ids do not hold for saved files.",
            false => "Use gameobject.getAll to list its objects, or name another scene.",
        };
        return Err(failed(format!("{} has no object {wanted:?}. {hint}", saved.path)));
    };
    // A path that a result gave is not in doubt just because a longer one ends in it.
    let count = if wanted.contains('/') && !whole.is_empty() { whole.len() } else { found.len() };
    if count > 1 {
        let (path, id) = (saved.scene.path(chosen), id_text(chosen.id));
        reader
            .warnings
            .add(format!("{count} objects match {wanted:?}. This is {path} ({id}); gameobject.find gives every id."));
    }
    Ok(chosen)
}
