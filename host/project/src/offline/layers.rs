//! The names of a project's layers.

use super::reader::Reader;

const BUILT_IN: [&str; 6] = ["Default", "TransparentFX", "Ignore Raycast", "", "Water", "UI"];

/// By number. One that has no name is empty.
pub(super) struct Layers(Vec<String>);

impl Layers {
    pub fn read(reader: &Reader<'_>) -> Self {
        let file = reader.parse("ProjectSettings/TagManager.asset").ok();
        let saved = file.iter().flat_map(|file| file.first_body().get("layers").items());
        let mut names: Vec<String> = saved.map(|name| name.text().into_owned()).collect();
        names.extend(BUILT_IN.into_iter().skip(names.len()).map(str::to_owned));
        Self(names)
    }

    /// Its number, if it has no name.
    pub fn name(&self, layer: i64) -> String {
        let name = usize::try_from(layer).ok().and_then(|index| self.0.get(index));
        name.filter(|name| !name.is_empty()).cloned().unwrap_or_else(|| layer.to_string())
    }

    pub fn named(&self) -> impl Iterator<Item = (usize, &str)> + Clone {
        self.0.iter().map(String::as_str).enumerate().filter(|(_, name)| !name.is_empty())
    }
}
