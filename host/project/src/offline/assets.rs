//! Finds assets by folder, name and type.

use scenegate_unity_files::{Asset, PACKAGE_CACHE, paths};
use serde_json::json;

use super::arguments::Arguments;
use super::asset_type::{AssetType, FOLDER_TYPE};
use super::outcome::{Outcome, failed};
use super::reader::Reader;
use super::texture_meta::read_meta;

const MAX_PATHS: usize = 10;

fn name_of(asset: &Asset) -> &str {
    if asset.is_folder { paths::file_name(&asset.path) } else { paths::stem(&asset.path) }
}

/// Everything below the `folder` argument, by path.
pub(super) fn in_folder<'a>(reader: &'a Reader<'_>, folder: &str) -> Vec<&'a Asset> {
    let Some(folder) = reader.locate(folder) else {
        reader.warn_of_refused_folders();
        reader.warnings.add(format!("The folder {folder} does not exist."));
        return Vec::new();
    };
    reader.warn_of_refused(&folder);
    let scan = if paths::below(&folder, PACKAGE_CACHE).is_some() { reader.cached_packages() } else { reader.own() };
    let unread = scan.listing.unread.iter().filter(|(path, _)| paths::below(path, &folder).is_some());
    unread.for_each(|(_, warning)| reader.warnings.add_detail(warning));

    let mut assets: Vec<&Asset> = scan.index.under(&folder).collect();
    if folder == "Packages" {
        assets.extend(&reader.cached_packages().index.assets);
    }
    assets
}

/// The files below the `folder` argument whose extension gives them this type and whose name holds each word of `filter`.
pub(super) fn listed<'a>(reader: &'a Reader<'_>, arguments: Arguments<'_>, type_name: &str) -> Vec<&'a str> {
    let words = paths::fold(arguments.text("filter").unwrap_or_default());
    let filter = |name: &str| words.split_whitespace().all(|word| paths::fold(name).contains(word));
    let assets = in_folder(reader, arguments.text("folder").unwrap_or("Assets"));
    let files = assets.into_iter().filter(|asset| !asset.is_folder).map(|asset| asset.path.as_str());
    files.filter(|path| paths::asset_type(path) == Some(type_name) && filter(paths::stem(path))).collect()
}

/// The types that a `.asset` file never has, so that a search for one need not open them all.
const NEVER_IN_ASSET_FILES: &[&str] = &[
    "prefab",
    "gameobject",
    "model",
    "scene",
    "sceneasset",
    "script",
    "monoscript",
    "material",
    "shader",
    "audioclip",
];

fn has_type(reader: &Reader<'_>, asset: &Asset, wanted: Option<&str>) -> bool {
    let is_among =
        |types: &[&str]| wanted.is_some_and(|wanted| types.iter().any(|one| one.eq_ignore_ascii_case(wanted)));
    if asset.is_folder {
        return is_among(&["Folder", FOLDER_TYPE]);
    }
    let Some(wanted) = wanted else { return true };
    if paths::has_extension(&asset.path, &["asset"]) && is_among(NEVER_IN_ASSET_FILES) {
        return false;
    }
    let found = reader.warnings.or_warn(&asset.path, AssetType::of(reader, &asset.path));
    found.is_some_and(|found| found.matches(reader, &asset.path, wanted))
}

/// The assets whose name holds every word of the query. As in Unity, a word `t:Type` gives a type and
/// `l:Label` a label, and any of the types and any of the labels will do.
fn search<'a>(reader: &Reader<'_>, mut assets: Vec<&'a Asset>, query: &str, wanted: Option<&str>) -> Vec<&'a Asset> {
    let query = paths::fold(query);
    let (types, words): (Vec<&str>, Vec<&str>) = query.split_whitespace().partition(|word| word.starts_with("t:"));
    let types: Vec<&str> = types.iter().filter_map(|word| word.strip_prefix("t:")).chain(wanted).collect();
    let (labels, words): (Vec<&str>, Vec<&str>) = words.into_iter().partition(|word| word.starts_with("l:"));
    let has_label = |asset: &Asset| {
        let meta = read_meta(reader, &asset.path).ok();
        let mut own = meta.iter().flat_map(|meta| meta.first_body().get("labels").items());
        own.any(|label| labels.contains(&format!("l:{}", paths::fold(&label.text())).as_str()))
    };
    let fits = |asset: &Asset| match types.as_slice() {
        [] => has_type(reader, asset, None),
        types => types.iter().any(|wanted| has_type(reader, asset, Some(wanted))),
    };
    assets.retain(|asset| {
        let name = paths::fold(paths::file_name(&asset.path));
        let name = if words.iter().any(|word| word.contains('.')) { &name } else { paths::stem(&name) };
        words.iter().all(|word| name.contains(word)) && fits(asset) && (labels.is_empty() || has_label(asset))
    });
    assets
}

pub(super) fn find(reader: &Reader<'_>, arguments: Arguments<'_>) -> Outcome {
    let assets = in_folder(reader, arguments.text("folder").unwrap_or("Assets"));
    let found = search(reader, assets, arguments.text("query").unwrap_or_default(), arguments.text("type"));
    let page = arguments.page(found, |asset| {
        let asset_type = match asset.is_folder {
            true => Some(AssetType::BuiltIn(FOLDER_TYPE.to_owned())),
            false => reader.warnings.or_warn(&asset.path, AssetType::of(reader, &asset.path)),
        };
        let guid = reader.warnings.or_warn(&format!("{}.meta", asset.path), asset.guid.clone());
        json!({
            "path": asset.path,
            "name": name_of(asset),
            "type": asset_type.as_ref().map(AssetType::name),
            "guid": guid.map(|guid| guid.to_string()),
        })
    })?;
    Ok(page.under("assets"))
}

fn everywhere<'a>(reader: &'a Reader<'_>, name: &str, wanted: Option<&str>) -> Vec<&'a Asset> {
    let all = reader.own().index.assets.iter().chain(&reader.cached_packages().index.assets);
    search(reader, all.collect(), name, wanted)
}

fn is_named(asset: &Asset, name: &str) -> bool {
    let name = paths::fold(name);
    [name_of(asset), paths::file_name(&asset.path)].iter().any(|own| paths::fold(own) == name)
}

pub(super) fn get_path(reader: &Reader<'_>, arguments: Arguments<'_>) -> Outcome {
    let name = arguments.text("name").unwrap_or_default();
    let mut found = everywhere(reader, name, arguments.text("type"));
    found.sort_by_cached_key(|asset| !is_named(asset, name));
    let Some(first) = found.first() else {
        reader.warn_of_refused_folders();
        let kind = arguments.text("type").unwrap_or("asset");
        return Err(failed(format!("No {kind} has {name:?} in its name. Use asset.find to see what there is.")));
    };
    let all_paths: Vec<&str> = found.iter().take(MAX_PATHS).map(|asset| asset.path.as_str()).collect();
    Ok(json!({"success": true, "path": first.path, "allPaths": all_paths, "total": found.len()}))
}

/// The assets of a type that have exactly this name, in any letter case.
pub(super) fn named<'a>(reader: &'a Reader<'_>, name: &str, type_name: &str) -> Vec<&'a str> {
    let matching = |assets: &'a [Asset]| -> Vec<&'a str> {
        let found = assets.iter().filter(|asset| is_named(asset, name) && has_type(reader, asset, Some(type_name)));
        found.map(|asset| asset.path.as_str()).collect()
    };
    let own = matching(&reader.own().index.assets);
    if own.is_empty() { matching(&reader.cached_packages().index.assets) } else { own }
}

/// The first of the assets that have a name, with a warning if there are more.
pub(super) fn first_named(reader: &Reader<'_>, name: &str, type_name: &str) -> Outcome<String> {
    let found = named(reader, name, type_name);
    let first = found.first().ok_or_else(|| {
        failed(format!("No {type_name} is named {name:?}. Use asset.find with type {type_name} to see what there is."))
    })?;
    if let Some(second) = found.get(1) {
        let count = found.len();
        reader.warnings.add(format!(
            "{count} assets are named {name:?}. This is {first}; give a path for another, such as {second}."
        ));
    }
    Ok((*first).to_owned())
}

/// The asset that `path`, or else `name`, stands for.
pub(super) fn chosen(reader: &Reader<'_>, arguments: Arguments<'_>, type_name: &str) -> Outcome<String> {
    match arguments.text("path") {
        Some(path) => reader.existing(path),
        None => first_named(reader, arguments.required("name")?, type_name),
    }
}
