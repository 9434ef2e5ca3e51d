//! `asset.checkMetas`

use std::collections::HashMap;

use rayon::prelude::*;
use scenegate_unity_files::{Asset, AssetIndex, Files, ReadError, paths, text_of};
use serde_json::json;

use super::report::{self, Finding};
use crate::disk::Disk;
use crate::offline::arguments::Arguments;
use crate::offline::outcome::Outcome;
use crate::offline::reader::{MAX_FILE_BYTES, Reader};

/// Folders that Unity imports as one plugin, so that what is inside needs no meta.
const BUNDLES: &[&str] = &["bundle", "framework", "xcframework", "androidlib", "androidpack", "plugin", "app", "dSYM"];

pub fn run(reader: &Reader<'_>, arguments: Arguments<'_>) -> Outcome {
    report::begin(reader)?;
    let is_in_scope = report::scope(reader, arguments)?;
    let (disk, index) = (&reader.disk, &reader.own().index);
    let is_checked = |asset: &&Asset| is_in_scope(&asset.path) && is_imported(reader, &asset.path);

    let mut orphans: HashMap<String, &Asset> =
        index.orphans.iter().filter(is_checked).map(|orphan| (orphan.path.to_lowercase(), orphan)).collect();
    let assets: Vec<&Asset> = index.assets.iter().filter(is_checked).collect();
    let mut findings: Vec<Finding> = assets.par_iter().filter_map(|asset| check_meta(disk, index, asset)).collect();
    let bare = assets.iter().filter(|asset| asset.guid == Err(ReadError::NotFound));
    findings.extend(bare.map(|asset| without_meta(asset, orphans.remove(&asset.path.to_lowercase()))));
    findings.extend(orphans.into_values().map(|orphan| orphaned(disk, orphan)));

    findings.sort_by(|a, b| a.path.cmp(&b.path));
    let mut page = arguments.page(findings, |finding| json!(finding))?;
    report::unchecked_folders(reader, &mut page, is_in_scope);
    Ok(report::finish(reader, page, "findings", [("checked", assets.len().into())]))
}

/// In `Packages`, only what lies inside a package is an asset.
fn is_imported(reader: &Reader<'_>, path: &str) -> bool {
    let folders = reader.packages().all().filter_map(|package| package.folder.as_deref());
    let inside = ["Assets"].into_iter().chain(folders).find_map(|folder| paths::below(path, folder));
    inside.is_some_and(|inside| {
        !inside.is_empty() && !inside.rsplit('/').skip(1).any(|folder| paths::has_extension(folder, BUNDLES))
    })
}

/// `orphan` is a meta whose name differs only in letter case.
fn without_meta(asset: &Asset, orphan: Option<&Asset>) -> Finding {
    match orphan {
        Some(orphan) => {
            let message = format!("Its meta is spelled {}.meta. Rename it, or Linux will lose the GUID.", orphan.path);
            Finding::new("meta-case-mismatch", &asset.path, message)
        }
        None => {
            let message = "It has no .meta file, so each copy of the project will give it a different GUID.";
            Finding::new("missing-meta", &asset.path, message)
        }
    }
}

fn check_meta(disk: &Disk, index: &AssetIndex, asset: &Asset) -> Option<Finding> {
    let meta = format!("{}.meta", asset.path);
    match &asset.guid {
        Err(ReadError::NotFound) => None,
        Err(error) => Some(Finding::new("broken-meta", &meta, format!("It {error}."))),
        Ok(guid) => {
            if let Some(other) = index.with_guid(*guid).find(|other| other.path != asset.path) {
                let message = format!("It has the same GUID as {}. Unity will give one of them a new one.", other.path);
                return Some(Finding {
                    guid: Some(guid.to_string()),
                    ..Finding::new("duplicate-guid", &asset.path, message)
                });
            }
            // The index reads only as far as the GUID.
            let error = disk.read(&meta, MAX_FILE_BYTES).and_then(|bytes| text_of(&bytes).map(drop)).err()?;
            Some(Finding::new("broken-meta", &meta, format!("It {error}.")))
        }
    }
}

fn orphaned(disk: &Disk, orphan: &Asset) -> Finding {
    let meta = format!("{}.meta", orphan.path);
    let head = disk.head(&meta, 256).unwrap_or_default();
    let message = match memchr::memmem::find(&head, b"folderAsset: yes") {
        Some(_) => "Its folder is gone, perhaps because Git keeps no empty folder. Delete the meta, or add a .gitkeep.",
        None => "Its asset is gone. Restore the asset, or delete the meta.",
    };
    Finding {
        guid: orphan.guid.as_ref().ok().map(ToString::to_string),
        ..Finding::new("orphaned-meta", &meta, message)
    }
}
