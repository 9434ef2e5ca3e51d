//! Which C# class a saved script reference stands for.

use std::sync::Arc;

use scenegate_unity_files::{Reference, Value, Wanted, known, paths};

use super::csharp::Outline;
use super::reader::Reader;

pub(super) const UNKNOWN_SCRIPT: &str = "(unknown script)";
const MISSING_SCRIPT: &str = "(missing script)";
const MAX_BASE_CLASSES: usize = 16;

/// The class behind a MonoBehaviour or a ScriptableObject.
#[derive(Clone, Debug)]
pub(super) struct ScriptClass {
    pub name: String,
    /// Its script or DLL, if that is on disk.
    pub path: Option<String>,
    /// For a class whose source is not on disk.
    full_name: Option<String>,
}

impl ScriptClass {
    pub fn find(reader: &Reader<'_>, script: Reference, body: Value<'_>) -> Self {
        Self::new(reader, script, script.guid.and_then(|guid| reader.path_of(guid)), body)
    }

    pub fn new(reader: &Reader<'_>, script: Reference, path: Option<String>, body: Value<'_>) -> Self {
        let named = |name: &str, full_name| Self { name: name.to_owned(), path: path.clone(), full_name };
        if let Some(source) = path.as_ref().filter(|path| !paths::has_extension(path, &["dll"])) {
            return named(paths::stem(source), None);
        }
        let known_name = known::script(script).map(str::to_owned);
        let is_built_in = script.guid.is_some_and(|guid| guid.is_built_in());
        if path.is_none() && !is_built_in && known_name.is_none() && reader.absences().is_missing(script, Wanted::Code)
        {
            return named(MISSING_SCRIPT, None);
        }
        // Recent versions save `Assembly::Namespace.Class` with each object.
        let identifier = body.get("m_EditorClassIdentifier").text();
        match known_name.or(identifier.split_once("::").map(|(_, class)| class.to_owned())) {
            Some(full_name) => named(full_name.rsplit('.').next().unwrap_or_default(), Some(full_name.clone())),
            None => named(UNKNOWN_SCRIPT, None),
        }
    }

    /// Its own outline, then those of its base classes, as far as their sources are in the project.
    pub fn lineage<'a>(&self, reader: &'a Reader<'_>) -> impl Iterator<Item = Arc<Outline>> + 'a {
        let mut own = self.path.clone().filter(|path| paths::has_extension(path, &["cs"]));
        let mut base: Option<String> = None;
        let next = move || {
            let path = own.take().or_else(|| source_of(reader, &base.take()?))?;
            let read = |bytes: Vec<u8>| Ok(Outline::read(&encoding_rs::UTF_8.decode(&bytes).0, paths::stem(&path)));
            let outline = reader.through(&reader.caches.outlines, &path, Outline::weight, read).ok()?;
            base.clone_from(&outline.base);
            Some(outline)
        };
        std::iter::from_fn(next).take(MAX_BASE_CLASSES)
    }

    pub fn full_name(&self, reader: &Reader<'_>) -> String {
        let namespace = self.lineage(reader).next().and_then(|outline| outline.namespace.clone());
        let from_source = namespace.map(|namespace| format!("{namespace}.{}", self.name));
        from_source.or(self.full_name.clone()).unwrap_or(self.name.clone())
    }

    /// Whether it is the wanted class, or derives from it.
    pub fn is_a(&self, reader: &Reader<'_>, wanted: &str) -> bool {
        let short = short_name(wanted);
        if self.name.eq_ignore_ascii_case(short) {
            return short == wanted || self.full_name(reader).eq_ignore_ascii_case(wanted);
        }
        self.lineage(reader).any(|outline| outline.base.as_ref().is_some_and(|base| base.eq_ignore_ascii_case(short)))
    }
}

pub(super) fn short_name(type_name: &str) -> &str {
    type_name.rsplit('.').next().unwrap_or(type_name)
}

fn source_of(reader: &Reader<'_>, class: &str) -> Option<String> {
    if ["MonoBehaviour", "ScriptableObject"].contains(&class) {
        return None;
    }
    let ending = format!("/{class}.cs");
    reader.own().listing.files.iter().find(|path| path.ends_with(&ending)).cloned()
}
