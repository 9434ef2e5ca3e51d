//! `asset.inspectPackage`

use std::collections::HashMap;

use scenegate_gate::file_kinds;
use scenegate_unity_files::{Files, paths};
use serde_json::{Value, json};

use super::arguments::Arguments;
use super::outcome::Outcome;
use super::reader::Reader;
use crate::unitypackage::{self, Asset};

struct Row {
    asset: Asset,
    is_code: bool,
    clashes: Vec<Value>,
}

pub(super) fn run(reader: &Reader<'_>, arguments: Arguments<'_>) -> Outcome {
    let assets = unitypackage::read(reader.project, arguments.required("path")?)?;
    let listing = &reader.own().listing;
    reader.warn_of_refused_folders();
    listing.unread.iter().for_each(|(_, why)| reader.warnings.add(why));
    let taken = listing.files.iter().chain(&listing.folders).map(|path| (paths::fold(path), path.as_str())).collect();

    let row = |asset: Asset| Row {
        is_code: asset.bytes.is_some() && file_kinds::is_code(&asset.path),
        clashes: clashes(reader, &taken, &asset),
        asset,
    };
    let mut rows: Vec<Row> = assets.into_iter().map(row).collect();
    rows.sort_by_cached_key(|row| (row.clashes.is_empty(), !row.is_code, row.asset.path.clone()));
    let code_files = rows.iter().filter(|row| row.is_code).count();
    let clashing_files = rows.iter().filter(|row| !row.clashes.is_empty()).count();

    let page = arguments.page(rows, |Row { asset, is_code, clashes }| {
        let guid = asset.guid.map(|guid| guid.to_string());
        json!({"path": asset.path, "guid": guid, "bytes": asset.bytes, "isCode": is_code, "clashes": clashes})
    })?;
    let mut result = json!({"codeFiles": code_files, "clashingFiles": clashing_files});
    if let (Some(result), Value::Object(list)) = (result.as_object_mut(), page.under("files")) {
        result.extend(list);
    }
    Ok(result)
}

/// `taken` has the project's paths by their folded form.
fn clashes(reader: &Reader<'_>, taken: &HashMap<String, &str>, asset: &Asset) -> Vec<Value> {
    let folded = paths::fold(&asset.path);
    // The listing has neither the project's settings nor what Unity hides.
    let at_path = taken.get(&folded).copied().or_else(|| reader.disk.stamp(&asset.path).map(|_| asset.path.as_str()));
    // A folder merges with one that is there.
    let by_path = at_path.filter(|path| asset.bytes.is_some() || reader.disk.size(path).is_ok());
    let by_guid = asset.guid.and_then(|guid| reader.path_of(guid)).filter(|path| paths::fold(path) != folded);
    let both = [("path", by_path), ("guid", by_guid.as_deref())];
    both.into_iter().filter_map(|(kind, with)| Some(json!({"kind": kind, "with": with?}))).collect()
}
