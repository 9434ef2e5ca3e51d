//! `asset.getDependencies`

use std::collections::{BTreeSet, HashSet, VecDeque};

use scenegate_unity_files::{Asset, Files, Guid, paths};
use serde_json::json;

use super::report;
use super::usage::Usage;
use crate::offline::arguments::Arguments;
use crate::offline::outcome::Outcome;
use crate::offline::reader::Reader;

const MAX_UNRESOLVED: usize = 100;

pub fn run(reader: &Reader<'_>, arguments: Arguments<'_>) -> Outcome {
    let usage = Usage::new(reader)?;
    let (start, start_guid) = usage.target(arguments.required("path")?)?;
    let is_recursive = arguments.flag("recursive", true);

    // What a folder needs is what its contents need from outside it.
    let contents = usage.under(&start).into_iter().filter(|asset| !asset.is_folder).map(|asset| asset.path.as_str());
    let mut pending: VecDeque<&str> = std::iter::once(start.as_str()).chain(contents).collect();
    let is_start = |path: &str| paths::below(path, &start).is_some();
    let (mut found, mut unresolved, mut seen) = (Vec::new(), BTreeSet::new(), HashSet::new());
    while let Some(user) = pending.pop_front() {
        for asset in used_by(&usage, user, &mut unresolved) {
            if !is_start(&asset.path) && seen.insert(&asset.path) {
                pending.extend(is_recursive.then_some(asset.path.as_str()));
                found.push((asset, reader.disk.size(&asset.path).unwrap_or_default(), user));
            }
        }
    }

    if !unresolved.is_empty() {
        let count = unresolved.len();
        reader
            .warnings
            .add(format!("{count} dependencies are missing, or in packages that are not on disk: see unresolved."));
    }
    found.sort_unstable_by_key(|&(asset, bytes, _)| (std::cmp::Reverse(bytes), &asset.path));
    let head = [
        ("path", json!(start)),
        ("guid", json!(start_guid.to_string())),
        ("totalBytes", json!(found.iter().map(|&(_, bytes, _)| bytes).sum::<u64>())),
        ("unresolved", unresolved.iter().take(MAX_UNRESOLVED).map(ToString::to_string).collect()),
    ];
    let page = arguments.page(found, |(asset, bytes, via)| {
        let guid = reader.warnings.or_warn(&format!("{}.meta", asset.path), asset.guid.clone());
        let guid = guid.map(|guid| guid.to_string()).unwrap_or_default();
        json!({"path": asset.path, "guid": guid, "bytes": bytes, "direct": is_start(via), "via": via})
    })?;
    Ok(report::finish(reader, page, "dependencies", head))
}

/// What an asset and its meta mention, or a folder holds. A script's source pulls nothing into a build.
fn used_by<'a>(usage: &Usage<'a>, path: &str, unresolved: &mut BTreeSet<Guid>) -> Vec<&'a Asset> {
    let reader = usage.reader;
    let mut used = usage.under(path);
    used.retain(|asset| !asset.is_folder);
    let content = (!paths::has_extension(path, &["cs"])).then(|| path.to_owned());
    let meta = format!("{path}.meta");
    for file in content.into_iter().chain([meta.clone()]).filter(|file| reader.disk.size(file).is_ok()) {
        let uses = reader.warnings.or_warn(&file, usage.uses(&file)).unwrap_or_default();
        used.extend(uses.assets);
        // The meta of a deleted asset gives a GUID that nothing has.
        let own = (file == meta).then(|| scenegate_unity_files::meta_guid(&reader.disk, &meta).ok()).flatten();
        unresolved.extend(uses.unresolved.into_iter().filter(|&guid| Some(guid) != own));
    }
    used
}
