//! What one command does and touches, from the catalogue and its arguments.

use serde_json::Value;

use crate::catalogue::{Tool, WRITE_TEXT};
use crate::surroundings::{Addon, OnDisk, Surroundings};
use crate::{Effect, Object, Reach, file_kinds, paths};

/// The tools that put a file or a whole folder where Unity imports it, and the parameter that names what they take.
const IMPORTERS: [(&str, &str); 3] = [("asset.copy", "source"), ("asset.move", "source"), ("asset.import", "path")];
/// Where ours refuses a path that is taken, the stock add-on overwrites the file.
const STOCK_OVERWRITERS: [&str; 5] =
    ["asset.copy", "material.create", "prefab.create", "scriptableobject.create", "texture.create"];

#[derive(Debug, Default)]
pub(crate) struct Footprint {
    pub effects: Vec<Effect>,
    pub reach: Reach,
    /// Those that its arguments name.
    pub files: Vec<Touched>,
}

#[derive(Debug)]
pub(crate) struct Touched {
    pub path: String,
    /// `None` if its links cannot be seen.
    pub real_path: Option<String>,
    /// All that is below it may be touched too.
    pub may_be_folder: bool,
    /// One of several files that the Editor could take the arguments to mean.
    pub is_guess: bool,
}

/// Works out the footprints of a call's commands, in their order.
pub(crate) struct Tracer<'a> {
    surroundings: &'a dyn Surroundings,
    addon: Option<Addon>,
    /// Where earlier commands of a batch copy or move things to. The disk does not show those yet.
    arrivals: Vec<String>,
}

impl Footprint {
    /// What holds whatever the arguments are.
    pub fn of_tool(tool: &Tool) -> Self {
        Self {
            effects: tool.effects.clone().unwrap_or_default(),
            reach: tool.reach.unwrap_or_default(),
            files: Vec::new(),
        }
    }

    pub fn of_unknown_code() -> Self {
        Self { effects: vec![Effect::Code], reach: Reach::Unknown, files: Vec::new() }
    }
}

impl<'a> Tracer<'a> {
    pub fn new(surroundings: &'a dyn Surroundings, addon: Option<Addon>) -> Self {
        Self { surroundings, addon, arrivals: Vec::new() }
    }

    /// `arguments` are in their normal form.
    pub fn trace(&mut self, tool: &Tool, arguments: &Object) -> Footprint {
        let Footprint { mut effects, mut reach, .. } = Footprint::of_tool(tool);
        let text = |name: &str| arguments.get(name).and_then(Value::as_str);
        let source = IMPORTERS.iter().find(|(name, _)| *name == tool.name).and_then(|(_, source)| text(source));
        // Both ends of a copy or a move are what the source is.
        let carries_folder = source.is_some_and(|source| self.may_be_folder(source));

        let mut files = Vec::new();
        for name in &tool.writes {
            let candidates = paths::files_named_by(tool, name, arguments);
            let is_guess = candidates.len() != 1 || text(name).is_none();
            if reach == Reach::Paths && text(name).is_none() {
                reach = Reach::Editor;
            }
            files.extend(candidates.into_iter().map(|path| Touched {
                real_path: self.look_at(&path).map(|found| found.real_path),
                may_be_folder: carries_folder || (tool.name == "asset.delete" && self.may_be_folder(&path)),
                is_guess,
                path,
            }));
        }

        let discards = tool.deletes_when.iter().any(|(name, value)| arguments.get(name) == Some(value));
        if discards && tool.name == "scene.create" {
            reach = Reach::Editor;
        }
        let is_taken = |file: &Touched| self.look_at(&file.path).map_or(self.addon.is_some(), |found| found.exists);
        let overwrites = tool.name == WRITE_TEXT && files.iter().any(is_taken);
        if discards || overwrites || self.stock_destroys(tool, arguments, &files) {
            effects.push(Effect::Delete);
        }
        let places_files = source.is_some() || ["script.write", WRITE_TEXT].contains(&tool.name.as_str());
        let is_code = |file: &Touched| file.real_path.iter().chain([&file.path]).any(|name| file_kinds::is_code(name));
        if places_files && (files.iter().any(is_code) || source.is_some_and(|source| self.is_code(source))) {
            effects.push(Effect::Code);
        }
        self.arrivals.extend(text("destination").map(paths::fold));
        Footprint { effects, reach, files }
    }

    fn look_at(&self, path: &str) -> Option<OnDisk> {
        let found = self.surroundings.look_at(path)?;
        let folded = paths::fold(path);
        let rests = || self.arrivals.iter().filter_map(|arrival| folded.strip_prefix(arrival.as_str()));
        if rests().any(|rest| rest.starts_with('/')) {
            return None;
        }
        let has_arrived = rests().any(str::is_empty);
        let is_folder = found.is_folder || (has_arrived && file_kinds::may_be_folder(path));
        Some(OnDisk { exists: found.exists || has_arrived, is_folder, ..found })
    }

    /// Before the Editor is chosen nothing can be seen, and what cannot be seen yet is not held against a call.
    fn may_be_folder(&self, path: &str) -> bool {
        self.look_at(path).map_or(self.addon.is_some() && file_kinds::may_be_folder(path), |found| found.is_folder)
    }

    fn is_code(&self, source: &str) -> bool {
        file_kinds::is_code(source)
            || match self.look_at(source) {
                Some(found) => {
                    file_kinds::is_code(&found.real_path) || (found.is_folder && self.surroundings.holds_code(source))
                }
                None => self.may_be_folder(source),
            }
    }

    /// The stock add-on also closes a scene without asking about its unsaved changes.
    fn stock_destroys(&self, tool: &Tool, arguments: &Object, files: &[Touched]) -> bool {
        let is_taken = |file: &Touched| self.look_at(&file.path).is_none_or(|found| found.exists && !found.is_folder);
        self.addon == Some(Addon::Stock)
            && ((tool.name == "scene.open" && arguments.get("mode").is_none_or(|mode| mode != "Additive"))
                || (STOCK_OVERWRITERS.contains(&tool.name.as_str()) && files.iter().any(is_taken)))
    }
}
