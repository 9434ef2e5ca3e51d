//! Loads the prefabs that a file uses, and refuses a cycle or a flood before anything is expanded.

use std::collections::HashMap;
use std::sync::Arc;

use crate::{Document, Guid, ReadError, UnityFile, paths};

const MAX_OBJECTS: u64 = 500_000;
/// Documents and overrides, each counted once for every level of prefab that it is nested in.
const MAX_WORK: u64 = 8_000_000;
const MAX_NESTING: usize = 64;

/// Finds the prefabs that a scene uses.
pub trait Prefabs {
    fn path_of(&mut self, guid: Guid) -> Option<String>;

    fn parse(&mut self, path: &str) -> Result<Arc<UnityFile>, ReadError>;

    /// The most documents that an expansion may hold, for a reader that is short of memory.
    fn max_work(&self) -> u64 {
        MAX_WORK
    }
}

/// Why a scene cannot be expanded. Each message reads on from the scene's path.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SceneError {
    #[error("uses a prefab that contains itself: {}", .0.join(" → "))]
    Cycle(Vec<String>),
    #[error("nests prefabs more than {MAX_NESTING} deep")]
    NestedTooDeeply,
    #[error("expands to more than {MAX_OBJECTS} objects")]
    TooManyObjects,
    #[error("expands to more than {0} components and overrides")]
    TooMuchWork(u64),
    #[error("has objects nested more than {0} deep")]
    HierarchyTooDeep(usize),
    #[error("expands to objects whose paths come to more than {} MiB", .0 >> 20)]
    NamesTooLong(usize),
}

pub(super) enum Source {
    Prefab { path: String, file: Arc<UnityFile> },
    Unread { path: Option<String>, warning: String },
}

#[derive(Clone, Copy, Default)]
struct Size {
    objects: u64,
    documents: u64,
    work: u64,
    nesting: usize,
}

#[derive(Default)]
pub(super) struct Sources {
    loaded: HashMap<Guid, (Source, Size)>,
    /// The files being measured, outermost first.
    chain: Vec<String>,
}

/// The instances that a file leaves to their prefabs. Older files write some out in full.
pub(super) fn instances(file: &UnityFile) -> Vec<(Document<'_>, Option<Guid>)> {
    let objects = file.documents().filter(|document| document.class_id == Document::GAME_OBJECT && !document.stripped);
    let mut written_out: Vec<i64> = objects.filter_map(Document::instance_id).collect();
    written_out.sort_unstable();
    file.documents()
        .filter(|document| !document.stripped && written_out.binary_search(&document.file_id).is_err())
        .filter_map(|document| Some((document, document.source_prefab()?.guid)))
        .collect()
}

impl Sources {
    pub fn load(path: &str, file: &UnityFile, prefabs: &mut impl Prefabs) -> Result<Self, SceneError> {
        let mut sources = Self::default();
        sources.measure(path, file, prefabs)?;
        Ok(sources)
    }

    pub fn get(&self, guid: Guid) -> Option<&Source> {
        Some(&self.loaded.get(&guid)?.0)
    }

    fn measure(&mut self, path: &str, file: &UnityFile, prefabs: &mut impl Prefabs) -> Result<Size, SceneError> {
        let repeats = self.chain.iter().any(|outer| outer == path);
        self.chain.push(path.to_owned());
        if repeats {
            return Err(SceneError::Cycle(std::mem::take(&mut self.chain)));
        }
        if self.chain.len() > MAX_NESTING {
            return Err(SceneError::NestedTooDeeply);
        }

        let objects = file.documents().filter(|document| document.class_id == Document::GAME_OBJECT);
        let mut size = Size {
            objects: objects.filter(|document| !document.stripped).count() as u64,
            documents: file.documents().len() as u64,
            ..Size::default()
        };
        for (instance, guid) in instances(file) {
            let inner = match guid {
                Some(guid) => self.size_of(guid, prefabs)?,
                None => STAND_IN,
            };
            size.objects += inner.objects;
            size.documents += inner.documents;
            size.work += inner.work + instance.body.get("m_Modification").weight() / NODES_IN_AN_OVERRIDE;
            size.nesting = size.nesting.max(inner.nesting + 1);
        }
        size.work += size.documents + file.weight() as u64 / BYTES_AS_WORK;
        self.chain.pop();

        if size.nesting >= MAX_NESTING {
            Err(SceneError::NestedTooDeeply)
        } else if size.objects > MAX_OBJECTS {
            Err(SceneError::TooManyObjects)
        } else if size.work > prefabs.max_work() {
            Err(SceneError::TooMuchWork(prefabs.max_work()))
        } else {
            Ok(size)
        }
    }

    fn size_of(&mut self, guid: Guid, prefabs: &mut impl Prefabs) -> Result<Size, SceneError> {
        if let Some((_, size)) = self.loaded.get(&guid) {
            return Ok(*size);
        }
        let source = open(guid, prefabs);
        let size = match &source {
            Source::Prefab { path, file } => self.measure(path, file, prefabs)?,
            Source::Unread { .. } => STAND_IN,
        };
        self.loaded.insert(guid, (source, size));
        Ok(size)
    }
}

const STAND_IN: Size = Size { objects: 1, documents: 2, work: 2, nesting: 0 };
const NODES_IN_AN_OVERRIDE: u64 = 8;
/// Each instance reads its file again, so a huge document counts as many.
const BYTES_AS_WORK: u64 = 2_048;

fn open(guid: Guid, prefabs: &mut impl Prefabs) -> Source {
    const EFFECT: &str = "Each instance of it shows as one object, without its own children and components.";
    let Some(path) = prefabs.path_of(guid) else {
        let warning = format!("The prefab or model {guid} is missing, or in a package that is not on disk. {EFFECT}");
        return Source::Unread { path: None, warning };
    };
    let why = if paths::is_model(&path) {
        "is a model, which only Unity can import".to_owned()
    } else if !paths::has_extension(&path, &["prefab"]) {
        "becomes a prefab only when Unity imports it".to_owned()
    } else {
        match prefabs.parse(&path) {
            Ok(file) => return Source::Prefab { path, file },
            Err(error) => error.to_string(),
        }
    };
    Source::Unread { warning: format!("{path} {why}. {EFFECT}"), path: Some(path) }
}
