//! An expanded scene, kept for as long as everything that it was made from is unchanged.

use std::collections::{BTreeSet, HashMap};
use std::sync::{Arc, Weak};

use scenegate_gate::{Code, Failure};
use scenegate_system::Stamp;
use scenegate_unity_files::scene::{Object, Part, Prefabs, Scene, SceneError};
use scenegate_unity_files::{Guid, ReadError, Reference, UnityFile};

use super::outcome::{Outcome, failed, unreadable};
use super::reader::Reader;
use super::script_class::{ScriptClass, UNKNOWN_SCRIPT};
use crate::cache::Cache;
use crate::scan::Scan;

const MAX_NAMED_SCRIPTS: usize = 5;
/// The live add-on's ids start `id:` too, so a name is never taken for one.
pub(super) const ID_PREFIX: &str = "id:file:";

pub(super) fn id_text(id: i64) -> String {
    format!("{ID_PREFIX}{id}")
}

pub(super) struct SceneCache(Cache<Arc<SavedScene>>);

impl Default for SceneCache {
    fn default() -> Self {
        Self(Cache::new(256 << 20))
    }
}

#[derive(Clone, Debug, thiserror::Error)]
pub(super) enum LoadError {
    #[error(transparent)]
    Unreadable(#[from] ReadError),
    #[error(transparent)]
    NotExpanded(#[from] SceneError),
}

impl SceneCache {
    /// Without the scene's warnings, for a tool that goes through many.
    pub fn get(&self, reader: &Reader<'_>, path: &str) -> Result<Arc<SavedScene>, LoadError> {
        self.0.in_turn(path, || match self.0.get(path).filter(|saved| saved.is_current(reader)) {
            Some(saved) => Ok(saved),
            None => SavedScene::read(reader, self, path),
        })
    }

    pub fn load(&self, reader: &Reader<'_>, path: &str) -> Outcome<Arc<SavedScene>> {
        let saved = self.get(reader, path).map_err(|error| match error {
            LoadError::Unreadable(error) => unreadable(path)(error),
            LoadError::NotExpanded(SceneError::Cycle(_)) => failed(format!("{path} {error}.")),
            LoadError::NotExpanded(_) => Failure::new(Code::LimitExceeded, format!("{path} {error}.")),
        })?;
        saved.warnings.iter().for_each(|warning| reader.warnings.add_detail(warning));
        if saved.scans.is_some() {
            reader.warn_of_refused_folders();
            let Scan { listing, index } = &**reader.own();
            let unread = listing.unread.iter().map(|(_, warning)| warning.clone());
            unread.chain(index.broken_metas()).for_each(|warning| reader.warnings.add_detail(warning));
        }
        Ok(saved)
    }
}

pub(super) struct SavedScene {
    pub path: String,
    pub scene: Scene,
    classes: HashMap<Reference, ScriptClass>,
    by_id: HashMap<i64, usize>,
    warnings: BTreeSet<String>,
    /// The files that it was made from. `None` for one that was absent.
    stamps: HashMap<String, Option<Stamp>>,
    /// Set when a GUID was unknown or ambiguous, which a change to any meta may mend.
    scans: Option<[Weak<Scan>; 2]>,
}

impl SavedScene {
    pub fn class(&self, part: Part<'_>) -> Option<&ScriptClass> {
        self.classes.get(&part.script()?)
    }

    /// The name that the Inspector would show.
    pub fn type_name<'a>(&'a self, part: Part<'a>) -> &'a str {
        self.class(part).map_or(part.type_name(), |class| &class.name)
    }

    /// What was not read, each as a sentence.
    pub fn warnings(&self) -> impl Iterator<Item = &String> {
        self.warnings.iter()
    }

    /// The hierarchy path of the object that a part is, or belongs to.
    pub fn path_of(&self, part: Part<'_>) -> Option<String> {
        Some(self.scene.path(part.object()?))
    }

    pub fn with_id(&self, id: i64) -> Option<&Object> {
        self.scene.objects().get(*self.by_id.get(&id)?)
    }

    fn is_current(&self, reader: &Reader<'_>) -> bool {
        let is_same = |(earlier, now): (&Weak<Scan>, &Arc<Scan>)| earlier.as_ptr() == Arc::as_ptr(now);
        self.stamps.iter().all(|(path, stamp)| reader.disk.stamp(path) == *stamp)
            && self.scans.as_ref().is_none_or(|scans| scans.iter().zip(scans_of(reader)).all(is_same))
    }

    fn read(reader: &Reader<'_>, cache: &SceneCache, path: &str) -> Result<Arc<Self>, LoadError> {
        let mut sources =
            Sources { reader, stamps: HashMap::new(), is_settled: true, has_doubts: false, warnings: BTreeSet::new() };
        let file = sources.parse(path)?;
        let scene = Scene::expand(path, file, &mut sources)?;

        let mut classes = HashMap::new();
        for component in scene.objects().iter().flat_map(|object| scene.components(object)) {
            if let Some(script) = component.script() {
                classes.entry(script).or_insert_with(|| {
                    let path = script.guid.and_then(|guid| sources.path_of(guid));
                    ScriptClass::new(reader, script, path, component.body)
                });
            }
        }
        if sources.has_doubts {
            ["Packages/manifest.json", "Packages/packages-lock.json"].into_iter().for_each(|path| sources.note(path));
        }

        let Sources { stamps, is_settled, has_doubts, mut warnings, .. } = sources;
        warnings.extend(scene.warnings().iter().cloned().chain(unknown_scripts(path, &classes)));
        let saved = Arc::new(Self {
            path: path.to_owned(),
            by_id: scene.objects().iter().map(|object| object.id).zip(0..).collect(),
            scans: has_doubts.then(|| scans_of(reader).map(Arc::downgrade)),
            scene,
            classes,
            warnings,
            stamps,
        });
        if is_settled {
            cache.0.put(path, Arc::clone(&saved), saved.scene.weight());
        }
        Ok(saved)
    }
}

fn scans_of<'a>(reader: &'a Reader<'_>) -> [&'a Arc<Scan>; 2] {
    [reader.own(), reader.cached_packages()]
}

fn unknown_scripts(path: &str, classes: &HashMap<Reference, ScriptClass>) -> Option<String> {
    let unknown = classes.iter().filter(|(_, class)| class.name == UNKNOWN_SCRIPT);
    let sources = unknown.filter_map(|(script, class)| class.path.clone().or(script.guid.map(|guid| guid.to_string())));
    let sources: BTreeSet<String> = sources.collect();
    let named: Vec<&str> = sources.iter().take(MAX_NAMED_SCRIPTS).map(String::as_str).collect();
    let more =
        if sources.len() > named.len() { format!(" and {} more", sources.len() - named.len()) } else { String::new() };
    (!named.is_empty()).then(|| {
        let named = named.join(", ");
        format!(
            "{path} uses scripts in a DLL or a package that is not on disk, shown as {UNKNOWN_SCRIPT}: {named}{more}."
        )
    })
}

/// Supplies prefabs, and notes each file that the result depends on.
struct Sources<'a> {
    reader: &'a Reader<'a>,
    stamps: HashMap<String, Option<Stamp>>,
    is_settled: bool,
    has_doubts: bool,
    warnings: BTreeSet<String>,
}

impl Sources<'_> {
    fn note(&mut self, path: &str) {
        let stamp = *self.stamps.entry(path.to_owned()).or_insert_with(|| self.reader.disk.stamp(path));
        self.is_settled &= stamp.is_none_or(Stamp::is_settled);
    }
}

impl Prefabs for Sources<'_> {
    fn path_of(&mut self, guid: Guid) -> Option<String> {
        let found = self.reader.look_up(guid);
        self.has_doubts |= found.as_ref().is_none_or(|(_, warning)| warning.is_some());
        let (path, warning) = found?;
        self.warnings.extend(warning);
        self.note(&path);
        self.note(&format!("{path}.meta"));
        Some(path)
    }

    fn parse(&mut self, path: &str) -> Result<Arc<UnityFile>, ReadError> {
        self.note(path);
        self.reader.parse(path)
    }
}
