//! The project as a whole: its identity, build scenes and packages.

use std::path::Path;

use scenegate_unity_files::settings::{self, BUILD_SETTINGS, BuildScene};
use scenegate_unity_files::{ReadError, paths};
use serde_json::{Value, json};

use super::arguments::Arguments;
use super::outcome::{Outcome, failed, unreadable};
use super::reader::Reader;

pub(super) fn get_info(reader: &Reader<'_>, _: Arguments<'_>) -> Outcome {
    let root = reader.project.root();
    let folder_name = || root.file_name().map(|name| name.to_string_lossy().into_owned());
    let with_slashes = |path: &Path| path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
    Ok(json!({
        "success": true,
        "project": settings::product_name(&reader.disk).or_else(folder_name),
        "unityVersion": settings::unity_version(&reader.disk),
        "platform": "Offline",
        "dataPath": with_slashes(&root.join("Assets")),
        "isPlaying": false,
        "isPaused": false,
        "processId": null,
        "machineName": null,
        "sessionId": null,
        "projectPath": with_slashes(root),
        "addonVersion": null,
    }))
}

/// The build settings' scenes, each at the path that it has now.
pub(super) fn build_scenes(reader: &Reader<'_>) -> Result<Vec<BuildScene>, ReadError> {
    reader.warn_of_refused(BUILD_SETTINGS);
    let mut scenes = settings::build_scenes(&reader.disk)?;
    for scene in scenes.iter_mut().filter(|scene| reader.disk.stamp(&scene.path).is_none()) {
        match scene.guid.and_then(|guid| reader.path_of(guid)).or_else(|| reader.locate(&scene.path)) {
            Some(path) => scene.path = path,
            None if scene.enabled => {
                reader.warnings.add_detail(format!("{} is in the build settings, but does not exist.", scene.path))
            }
            None => {}
        }
    }
    Ok(scenes)
}

pub(super) fn list_scenes(reader: &Reader<'_>, _: Arguments<'_>) -> Outcome {
    let mut indexes = 0..;
    let row = |scene: BuildScene| {
        let index = if scene.enabled { indexes.next() } else { Some(-1) };
        json!({"index": index, "path": scene.path, "name": paths::stem(&scene.path), "enabled": scene.enabled})
    };
    Ok(build_scenes(reader).map_err(unreadable(BUILD_SETTINGS))?.into_iter().map(row).collect::<Value>())
}

pub(super) fn list_packages(reader: &Reader<'_>, arguments: Arguments<'_>) -> Outcome {
    let packages = reader.packages();
    if packages.all().next().is_none()
        && let Some(problem) = packages.warnings.first()
    {
        return Err(failed(problem));
    }
    packages.warnings.iter().for_each(|warning| reader.warnings.add_detail(warning));
    reader.warn_of_refused_folders();

    let includes_modules = arguments.flag("includeBuiltIn", false);
    let listed = packages.all().filter(|package| includes_modules || !package.is_module());
    let page = arguments.page(listed, |package| {
        if let Some(stale) = &package.stale_version {
            reader.warnings.add_detail(format!(
                "The project asks for {} {}, but the package cache holds {stale} until Unity next runs.",
                package.name, package.version
            ));
        }
        json!({
            "name": package.name,
            "version": package.version,
            "displayName": package.display_name.as_ref().unwrap_or(&package.name),
            "source": package.source,
            "direct": package.is_direct,
            "folder": package.folder,
        })
    })?;
    Ok(page.under("packages"))
}
