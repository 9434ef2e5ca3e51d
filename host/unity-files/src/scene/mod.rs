//! A scene or prefab as the Editor shows it: prefab instances expanded, and overrides applied.

mod expand;
mod hierarchy;
mod placement;
mod sources;

use std::sync::Arc;

use foldhash::HashMap;

use crate::{Document, Reference, UnityFile, Value, components};
pub use hierarchy::Object;
pub use placement::{Certainty, Placement};
pub use sources::{Prefabs, SceneError};

/// One use of a file: the scene itself, or one instance of a prefab. File ids hold within it.
#[derive(Debug)]
struct Frame {
    file: Arc<UnityFile>,
    /// `None` for a prefab that is missing.
    path: Option<String>,
    /// The file id of the instance that places it, in the frame around it.
    instance_id: i64,
    ids: HashMap<i64, Slot>,
    /// The frame of each prefab instance that the file places.
    instances: HashMap<i64, usize>,
    /// Root transforms, in order.
    roots: Vec<usize>,
    /// Set when the frame stands in for a model or prefab that was not read.
    stand_in_name: Option<String>,
    /// The root transform of a stand-in, here or in a nested instance.
    stand_ins: Vec<usize>,
}

#[derive(Clone, Copy, Debug)]
enum Slot {
    Record(usize),
    /// Something unknown, at or below this transform.
    Inside(usize),
}

/// A document in one frame, with what has been done to it.
#[derive(Debug, Default)]
struct Record {
    id: i64,
    /// Its id in the prefab of the outermost instance that it is a part of.
    source_id: i64,
    class_id: i64,
    frame: usize,
    body: usize,
    /// The frame and node of each modification. A later one wins.
    overrides: Vec<(usize, usize)>,
    removed: bool,
    /// A component's game object.
    owner: Option<usize>,
    /// A game object's components, or a transform's child transforms.
    members: Vec<usize>,
    /// Its true parent is somewhere below the transform that lists it.
    adopted: bool,
    /// The frame of the outermost prefab instance that it is a part of.
    instance: Option<usize>,
    /// The frame of the outermost prefab whose root it is. Unity names a root after its file.
    root_of: Option<usize>,
    /// A game object's place in [`Scene::objects`].
    object: Option<usize>,
}

impl Record {
    fn is_transform(&self) -> bool {
        const TRANSFORM: i64 = 4;
        matches!(self.class_id, TRANSFORM | placement::RECT_TRANSFORM)
    }
}

#[derive(Debug, Default)]
pub struct Scene {
    /// The scene's own frame is the last.
    frames: Vec<Frame>,
    records: Vec<Record>,
    objects: Vec<Object>,
    warnings: Vec<String>,
}

impl Scene {
    /// Expands a scene or prefab file. What cannot be read becomes one object and a warning.
    pub fn expand(path: &str, file: Arc<UnityFile>, prefabs: &mut impl Prefabs) -> Result<Self, SceneError> {
        let sources = sources::Sources::load(path, &file, prefabs)?;
        let mut scene = expand::expand(path, file, &sources);
        scene.objects = hierarchy::arrange(&mut scene, path)?;
        scene.warnings.sort_unstable();
        scene.warnings.dedup();
        Ok(scene)
    }

    /// Every object, in the order of the Hierarchy window.
    pub fn objects(&self) -> &[Object] {
        &self.objects
    }

    pub fn roots(&self) -> impl Iterator<Item = &Object> {
        siblings(&self.objects)
    }

    pub fn children(&self, object: &Object) -> impl Iterator<Item = &Object> {
        siblings(self.objects.get(object.descendants.clone()).unwrap_or_default())
    }

    pub fn parent(&self, object: &Object) -> Option<&Object> {
        self.objects.get(object.parent?)
    }

    /// The object, then its parent, and so on up to a root.
    pub fn ancestry<'a>(&'a self, object: &'a Object) -> impl Iterator<Item = &'a Object> {
        std::iter::successors(Some(object), |object| self.parent(object))
    }

    /// Names joined by `/`. Names repeat and may hold a slash, so this is not an identifier.
    pub fn path(&self, object: &Object) -> String {
        let mut names: Vec<&str> = self.ancestry(object).map(|object| object.name.as_str()).collect();
        names.reverse();
        names.join("/")
    }

    pub fn components(&self, object: &Object) -> impl Iterator<Item = Part<'_>> {
        self.components_of(object.record)
    }

    /// The object's own record, beside those of its components.
    pub fn game_object(&self, object: &Object) -> Option<Part<'_>> {
        self.view(object.record)
    }

    /// What gives the file ids of the scene's own file their meaning.
    pub fn own_scope(&self) -> Option<Scope<'_>> {
        Some(Scope { scene: self, frame: self.frames.len().checked_sub(1)? })
    }

    /// The scene's own file.
    pub fn file(&self) -> Option<&UnityFile> {
        Some(&self.frames.last()?.file)
    }

    /// What was not read, each as a sentence.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// Whether it holds a model or prefab that was not read.
    pub fn is_partial(&self) -> bool {
        self.frames.last().is_some_and(|frame| !frame.stand_ins.is_empty())
    }

    /// What a file id of the scene's own file stands for. An instance stands for its root transform.
    pub fn part(&self, file_id: i64) -> Option<Part<'_>> {
        self.part_in(self.frames.len().checked_sub(1)?, file_id)
    }

    /// What an override of one of the file's own instances changes.
    pub fn override_target(&self, instance_id: i64, target: Reference) -> Option<Part<'_>> {
        self.part_in(*self.frames.last()?.instances.get(&instance_id)?, target.file_id)
    }

    /// About how many bytes of memory it holds, its files included.
    pub fn weight(&self) -> usize {
        let files: HashMap<_, _> = self.frames.iter().map(|frame| (Arc::as_ptr(&frame.file), &frame.file)).collect();
        let ids: usize = self.frames.iter().map(|frame| 256 + 48 * frame.ids.len()).sum();
        let files: usize = files.values().map(|file| file.weight()).sum();
        files + ids + 2 * size_of_val(self.records.as_slice()) + size_of_val(self.objects.as_slice())
    }

    fn part_in(&self, frame: usize, file_id: i64) -> Option<Part<'_>> {
        match *self.frames.get(frame)?.ids.get(&file_id)? {
            Slot::Record(record) => self.view(record).filter(|part| !part.record.removed),
            Slot::Inside(_) => None,
        }
    }

    fn view(&self, record: usize) -> Option<Part<'_>> {
        let record = self.records.get(record)?;
        let body = self.frames.get(record.frame)?.file.value(record.body);
        Some(Part { scene: self, record, body })
    }

    fn components_of(&self, game_object: usize) -> impl Iterator<Item = Part<'_>> {
        let members = self.records.get(game_object).into_iter().flat_map(|record| &record.members);
        members.filter_map(|&member| self.view(member)).filter(|part| !part.record.removed)
    }
}

/// The outermost objects of a run of whole subtrees.
fn siblings(mut rest: &[Object]) -> impl Iterator<Item = &Object> {
    std::iter::from_fn(move || {
        let (object, after) = rest.split_first()?;
        rest = after.get(object.descendants.len()..)?;
        Some(object)
    })
}

/// The file use that a value was read in, which gives its file ids their meaning.
#[derive(Clone, Copy, Debug)]
pub struct Scope<'a> {
    scene: &'a Scene,
    frame: usize,
}

impl<'a> Scope<'a> {
    pub fn resolve(self, file_id: i64) -> Option<Part<'a>> {
        self.scene.part_in(self.frame, file_id)
    }

    /// Whether it is the scene's own file, and not a prefab inside it.
    pub fn is_outermost(self) -> bool {
        self.frame + 1 == self.scene.frames.len()
    }

    /// Whether an id that does not resolve may belong to something that was not read.
    pub fn is_partial(self) -> bool {
        self.scene.frames.get(self.frame).is_some_and(|frame| !frame.stand_ins.is_empty())
    }
}

/// A prefab instance that a scene's own file places.
#[derive(Clone, Copy, Debug)]
pub struct Instance<'a> {
    /// That of its `PrefabInstance` document.
    pub file_id: i64,
    /// The prefab or model, unless it is missing.
    pub source: Option<&'a str>,
    pub root: Option<&'a Object>,
}

/// A change that a prefab instance makes to one field.
#[derive(Clone, Copy, Debug)]
pub struct Override<'a> {
    /// Such as `m_Materials.Array.data[0]`.
    pub property_path: Value<'a>,
    pub value: Value<'a>,
    pub object_reference: Value<'a>,
    pub scope: Scope<'a>,
}

/// A game object, a component or another saved object of a scene.
#[derive(Clone, Copy, Debug)]
pub struct Part<'a> {
    scene: &'a Scene,
    record: &'a Record,
    /// Its fields before any override.
    pub body: Value<'a>,
}

impl<'a> Part<'a> {
    /// Unique in the scene, and the same at each read of unchanged files.
    pub fn id(self) -> i64 {
        self.record.id
    }

    /// Its id in the prefab of its [`Self::instance`].
    pub fn source_id(self) -> i64 {
        self.record.source_id
    }

    pub fn is_game_object(self) -> bool {
        self.record.class_id == Document::GAME_OBJECT
    }

    /// Unity's own class, which for every script is `MonoBehaviour`.
    pub fn type_name(self) -> &'a str {
        components::saved_type(self.record.class_id, self.body.key())
    }

    /// The object that it is, or is a component of.
    pub fn object(self) -> Option<&'a Object> {
        let game_object = match self.record.owner {
            Some(owner) => self.scene.records.get(owner)?,
            None => self.record,
        };
        self.scene.objects.get(game_object.object?)
    }

    pub fn scope(self) -> Scope<'a> {
        Scope { scene: self.scene, frame: self.record.frame }
    }

    /// The instance that it comes from. What was added to an instance comes from none.
    pub fn instance(self) -> Option<Instance<'a>> {
        let frame = self.scene.frames.get(self.record.instance?)?;
        let root = frame.roots.first().and_then(|&root| self.scene.view(root)?.object());
        Some(Instance { file_id: frame.instance_id, source: frame.path.as_deref(), root })
    }

    /// From the innermost prefab outwards, so that a later one wins.
    pub fn overrides(self) -> impl DoubleEndedIterator<Item = Override<'a>> {
        self.record.overrides.iter().filter_map(move |&(frame, node)| {
            let modification = self.scene.frames.get(frame)?.file.value(node);
            Some(Override {
                property_path: modification.get("propertyPath"),
                value: modification.get("value"),
                object_reference: modification.get("objectReference"),
                scope: Scope { scene: self.scene, frame },
            })
        })
    }

    fn last_override(self, path: &str) -> Option<Override<'a>> {
        self.overrides().rfind(|change| change.property_path.text() == path)
    }

    /// A scalar such as `m_LocalPosition.x`, after overrides.
    pub fn scalar(self, path: &str) -> Value<'a> {
        match self.last_override(path) {
            Some(change) => change.value,
            None => path.split('.').fold(self.body, Value::get),
        }
    }

    /// A MonoBehaviour's script, after overrides.
    pub fn script(self) -> Option<Reference> {
        if self.record.class_id != Document::MONO_BEHAVIOUR {
            return None;
        }
        let replaced = self.last_override("m_Script").map(|change| change.object_reference);
        let script = replaced.unwrap_or(self.body.get("m_Script")).reference();
        Some(script.unwrap_or(Reference { file_id: 0, guid: None }))
    }
}
