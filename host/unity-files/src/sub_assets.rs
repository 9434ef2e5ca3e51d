//! The objects that an importer makes from one file, as far as its meta lists them.

use std::collections::{HashMap, HashSet};

use crate::Value;
use crate::known::TEXTURE_ID;

const SLICED: i64 = 2;

#[derive(Debug, Default)]
pub struct SubAssets {
    /// By file id. Unity keeps the names of objects that are gone, to give them their ids again.
    names: HashMap<i64, String>,
    /// The names of a sprite sheet's slices, if the id of each is known.
    slices: Option<HashSet<String>>,
}

impl SubAssets {
    /// `meta` is the body of a `.meta` file.
    pub fn read(meta: Value<'_>) -> Self {
        let Some(importer) = meta.items().find(|item| item.key().ends_with("Importer")) else {
            return Self::default();
        };
        let text = |value: Value<'_>| value.text().into_owned();
        let sheet = importer.get("spriteSheet");
        let oldest = importer.get("fileIDToRecycleName").items();
        let older = importer.get("internalIDToNameTable").items();
        let (table, sprites) = (sheet.get("nameFileIdTable").items(), || sheet.get("sprites").items());
        let names: HashMap<i64, String> = oldest
            .filter_map(|entry| Some((entry.key().parse().ok()?, text(entry))))
            .chain(
                older.filter_map(|entry| {
                    Some((entry.get("first").items().next()?.integer()?, text(entry.get("second"))))
                }),
            )
            .chain(table.filter_map(|entry| Some((entry.integer()?, entry.key().to_owned()))))
            .chain(sprites().filter_map(|sprite| Some((sprite.get("internalID").integer()?, text(sprite.get("name"))))))
            .filter(|&(id, _)| id != 0)
            .collect();

        let is_sliced = importer.key() == "TextureImporter" && importer.get("spriteMode").integer() == Some(SLICED);
        let slices: HashSet<String> = sprites().map(|sprite| text(sprite.get("name"))).collect();
        let named: HashSet<&String> = names.values().collect();
        let is_known = is_sliced && sheet.exists() && slices.iter().all(|slice| named.contains(slice));
        Self { slices: is_known.then_some(slices), names }
    }

    pub fn name(&self, file_id: i64) -> Option<&str> {
        self.names.get(&file_id).map(String::as_str)
    }

    /// False only for a sprite sheet that surely has no such slice.
    pub fn may_hold(&self, file_id: i64) -> bool {
        let has_slice = |slices: &HashSet<String>| self.name(file_id).is_some_and(|name| slices.contains(name));
        file_id == TEXTURE_ID || self.slices.as_ref().is_none_or(has_slice)
    }

    /// About how many bytes of memory it holds.
    pub fn weight(&self) -> usize {
        128 + 128 * self.names.len()
    }
}
