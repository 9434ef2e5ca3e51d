//! Which C# class a saved script reference stands for.

use scenegate_unity_files::{Reference, Value, Wanted, known, paths};

use super::reader::Reader;
use super::script_types;
use crate::csharp::{Type, short_name};

pub(super) const UNKNOWN_SCRIPT: &str = "(unknown script)";
const MISSING_SCRIPT: &str = "(missing script)";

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

    /// Its declared type, if its source is on disk.
    pub fn declared(&self, reader: &Reader<'_>) -> Type {
        let source = self.path.as_ref().filter(|path| paths::has_extension(path, &["cs"]));
        source.map_or(Type::Unknown, |path| script_types::of_script(reader, path))
    }

    pub fn full_name(&self, reader: &Reader<'_>) -> String {
        let from_source = self.declared(reader).class().map(|class| class.full_name().to_owned());
        from_source.or(self.full_name.clone()).unwrap_or(self.name.clone())
    }

    /// Whether it is the wanted class, or derives from it.
    pub fn is_a(&self, reader: &Reader<'_>, wanted: &str) -> bool {
        let short = short_name(wanted);
        if self.name.eq_ignore_ascii_case(short)
            && (short == wanted || self.full_name(reader).eq_ignore_ascii_case(wanted))
        {
            return true;
        }
        match script_types::layout(reader, &self.declared(reader)) {
            Some(layout) => layout.is_a(wanted),
            None => known::bases(&self.name).any(|base| base.eq_ignore_ascii_case(short)),
        }
    }
}
