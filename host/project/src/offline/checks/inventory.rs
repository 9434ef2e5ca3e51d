//! Which assets a project has, for the baseline of `scenegate check`.

use std::collections::HashSet;

use scenegate_unity_files::{Guid, paths};

use super::usage::Usage;
use crate::check::OwnAsset;
use crate::offline::outcome::Outcome;
use crate::offline::reader::Reader;

pub fn list(reader: &Reader<'_>) -> Outcome<Vec<OwnAsset>> {
    let (usage, index) = (Usage::new(reader)?, &reader.own().index);
    let mut used: HashSet<Guid> = HashSet::new();
    for (file, mentions) in usage.files().filter_map(|(file, mentions)| Some((file, mentions.ok()?))) {
        let own = paths::asset_of_meta(file).and_then(|asset| index.at(asset)?.guid.clone().ok());
        used.extend(usage.guids(file, mentions).map(|(guid, _)| guid).filter(|&guid| Some(guid) != own));
    }
    let assets = index.assets.iter().filter_map(|asset| Some((asset.path.clone(), asset.guid.clone().ok()?)));
    Ok(assets.map(|(path, guid)| OwnAsset { path, guid, is_used: used.contains(&guid) }).collect())
}
