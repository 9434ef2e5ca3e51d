//! `project.checkMetas`

use std::collections::HashMap;

use scenegate_sdk::{Context, Result, Value, json};
use scenegate_unity_files::{Asset, Files, ReadError, paths};

use crate::report::{CheckArguments, Finding};
use crate::survey::{Survey, tracked};

/// Folders that Unity imports as one plugin, so that what is inside needs no meta.
const BUNDLES: &[&str] = &["bundle", "framework", "xcframework", "androidlib", "androidpack", "plugin", "app", "dSYM"];

pub fn run(context: &Context, arguments: CheckArguments) -> Result<Value> {
    let mut page = arguments.paging.page()?;
    let survey = Survey::new(context)?;
    let is_in_scope = survey.scope(arguments.folder.as_deref())?;
    let index = survey.index();
    let is_checked = |asset: &&Asset| is_in_scope(&asset.path) && is_imported(&survey, &asset.path);

    let mut orphans: HashMap<String, &Asset> =
        index.orphans.iter().filter(is_checked).map(|orphan| (orphan.path.to_lowercase(), orphan)).collect();
    let assets: Vec<&Asset> = index.assets.iter().filter(is_checked).collect();
    let mut findings = Vec::new();
    for asset in tracked(context, assets.iter(), "Checking metas") {
        findings.extend(check(&survey, asset, &mut orphans));
    }
    findings.extend(orphans.into_values().map(|orphan| orphaned(&survey, orphan)));

    findings.sort_by(|a, b| a.path.cmp(&b.path));
    findings.into_iter().for_each(|finding| page.add(|| finding));
    Ok(page.finish("findings", json!({"checked": assets.len()}), survey.warnings.take()))
}

/// In `Packages`, only what lies inside a package is an asset.
fn is_imported(survey: &Survey<'_>, path: &str) -> bool {
    let folders = survey.packages.all().filter_map(|package| package.folder.as_deref());
    let inside = ["Assets"].into_iter().chain(folders).find_map(|folder| paths::below(path, folder));
    inside.is_some_and(|inside| {
        !inside.is_empty() && !inside.rsplit('/').skip(1).any(|folder| paths::has_extension(folder, BUNDLES))
    })
}

fn check(survey: &Survey<'_>, asset: &Asset, orphans: &mut HashMap<String, &Asset>) -> Option<Finding> {
    let meta = format!("{}.meta", asset.path);
    match &asset.guid {
        Err(ReadError::NotFound) => Some(match orphans.remove(&asset.path.to_lowercase()) {
            Some(orphan) => {
                let message =
                    format!("Its meta is spelled {}.meta. Rename it, or Linux will lose the GUID.", orphan.path);
                Finding::new("meta-case-mismatch", &asset.path, message)
            }
            None => {
                let message = "It has no .meta file, so each copy of the project will give it a different GUID.";
                Finding::new("missing-meta", &asset.path, message)
            }
        }),
        Err(error) => Some(Finding::new("broken-meta", &meta, format!("It {error}."))),
        Ok(guid) => {
            if let Some(other) = survey.index().with_guid(*guid).find(|other| other.path != asset.path) {
                let message = format!("It has the same GUID as {}. Unity will give one of them a new one.", other.path);
                return Some(Finding {
                    guid: Some(guid.to_string()),
                    ..Finding::new("duplicate-guid", &asset.path, message)
                });
            }
            // The index reads only as far as the GUID.
            let error = survey.read(&meta).and_then(|bytes| scenegate_unity_files::text_of(&bytes).map(drop)).err()?;
            Some(Finding::new("broken-meta", &meta, format!("It {error}.")))
        }
    }
}

fn orphaned(survey: &Survey<'_>, orphan: &Asset) -> Finding {
    let meta = format!("{}.meta", orphan.path);
    let head = survey.disk.head(&meta, 256).unwrap_or_default();
    let message = match memchr::memmem::find(&head, b"folderAsset: yes") {
        Some(_) => "Its folder is gone, perhaps because Git keeps no empty folder. Delete the meta, or add a .gitkeep.",
        None => "Its asset is gone. Restore the asset, or delete the meta.",
    };
    Finding {
        guid: orphan.guid.as_ref().ok().map(ToString::to_string),
        ..Finding::new("orphaned-meta", &meta, message)
    }
}
