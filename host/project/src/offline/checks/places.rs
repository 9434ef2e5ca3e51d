//! Names the object, component and field that a value of a saved file belongs to.

use std::cell::OnceCell;
use std::sync::Arc;

use scenegate_unity_files::scene::{Part, Scene};
use scenegate_unity_files::{Document, Reference, UnityFile, Value, known, paths};

use super::report::Place;
use crate::csharp::short_name;
use crate::offline::handles;
use crate::offline::reader::Reader;
use crate::offline::saved_scene::{LoadError, SavedScene, SceneCache};

/// Ends the climb through parents that form a loop.
const MAX_SAVED_PATH: usize = 100;

/// The values that lead from a document's fields to one of them.
pub type Trail<'a, 'b> = &'b [(usize, Value<'a>)];

/// What a value in a file is for.
pub enum Role<'a> {
    Field,
    /// The prefab that an instance is made from.
    Source,
    /// The new value in one of an instance's modifications.
    Override(Value<'a>),
    /// The script of a component that is in a prefab instance.
    Stub,
    /// It only ties an instance to its prefab.
    Bookkeeping,
}

pub fn role<'a>(document: Document<'a>, trail: Trail<'a, '_>) -> Role<'a> {
    const TIES: &[&str] = &[
        "m_CorrespondingSourceObject",
        "m_PrefabParentObject",
        "m_PrefabInstance",
        "m_PrefabInternal",
        "m_PrefabAsset",
    ];
    let is_instance = document.class_id == Document::PREFAB_INSTANCE;
    match trail {
        // An instance's component has a stub when something points at it, and the stub repeats its script.
        [(_, field)] if document.stripped && field.key() == "m_Script" => Role::Stub,
        _ if document.stripped => Role::Bookkeeping,
        [(_, field)] if TIES.contains(&field.key()) => Role::Bookkeeping,
        [(_, field)] if is_instance && ["m_SourcePrefab", "m_ParentPrefab"].contains(&field.key()) => Role::Source,
        [_, _, (_, change), (_, leaf)] if is_instance && ["objectReference", "value"].contains(&leaf.key()) => {
            Role::Override(*change)
        }
        _ if is_instance => Role::Bookkeeping,
        _ => Role::Field,
    }
}

pub struct Places<'a> {
    reader: &'a Reader<'a>,
    scenes: &'a SceneCache,
    pub path: &'a str,
    file: &'a UnityFile,
    scene: OnceCell<Option<Result<Arc<SavedScene>, LoadError>>>,
}

impl<'a> Places<'a> {
    pub fn new(reader: &'a Reader<'a>, scenes: &'a SceneCache, path: &'a str, file: &'a UnityFile) -> Self {
        Self { reader, scenes, path, file, scene: OnceCell::new() }
    }

    /// `None` for a file that is no scene or prefab.
    pub fn expansion(&self) -> Option<&Result<Arc<SavedScene>, LoadError>> {
        let is_hierarchy = || paths::has_extension(self.path, &["unity", "prefab"]);
        self.scene.get_or_init(|| is_hierarchy().then(|| self.scenes.get(self.reader, self.path))).as_ref()
    }

    pub fn scene(&self) -> Option<&SavedScene> {
        self.expansion()?.as_deref().ok()
    }

    /// What a modification changes, if that still exists and was read.
    pub fn target(&self, instance: Document<'_>, change: Value<'_>) -> Option<Part<'_>> {
        self.scene()?.scene.override_target(instance.file_id, change.get("target").reference()?)
    }

    pub fn of_override(&self, instance: Document<'_>, change: Value<'_>) -> Place {
        let target = self.target(instance, change);
        Place {
            object: self.expanded_path(|scene| target.or(scene.part(instance.file_id))),
            component: target.map(|target| self.type_name(target.type_name(), target.script())),
            ..Place::in_field(change.get("propertyPath").text().replace(".Array.data[", "["))
        }
    }

    pub fn of(&self, document: Document<'_>, trail: Trail<'_, '_>) -> Place {
        if let Role::Override(change) = role(document, trail) {
            return self.of_override(document, change);
        }
        let owner = self.follow(document, "m_GameObject").unwrap_or(document);
        let name = || Some(owner.body.get("m_Name").text().into_owned()).filter(|name| !name.is_empty());
        Place {
            object: self
                .saved_path(owner)
                .or_else(|| self.expanded_path(|scene| scene.part(document.file_id)))
                .or_else(|| self.expanded_path(|scene| scene.part(document.instance_id()?)))
                .or_else(name),
            component: Some(self.type_name(document.type_name(), document.body.get("m_Script").reference())),
            field: Some(Value::field_path(trail)),
            line: None,
        }
    }

    fn follow(&self, document: Document<'_>, key: &str) -> Option<Document<'_>> {
        self.file.document(document.body.get(key).local_id()?)
    }

    /// The path of an object that has no prefab instance above it, which spares an expansion.
    fn saved_path(&self, object: Document<'_>) -> Option<String> {
        let mut transform = handles::transform_of(self.file, object)?;
        let mut names = Vec::new();
        while names.len() < MAX_SAVED_PATH {
            let (name, is_root) =
                (self.follow(transform, "m_GameObject")?.body.get("m_Name").text(), handles::is_root(transform));
            names.push(if is_root && paths::has_extension(self.path, &["prefab"]) {
                paths::stem(self.path).into()
            } else {
                name
            });
            if is_root {
                names.reverse();
                return Some(names.join("/"));
            }
            transform = self.follow(transform, "m_Father")?;
        }
        None
    }

    fn expanded_path<'b>(&'b self, part: impl FnOnce(&'b Scene) -> Option<Part<'b>>) -> Option<String> {
        let saved = self.scene()?;
        saved.path_of(part(&saved.scene)?)
    }

    /// A script's class, where that is known.
    fn type_name(&self, built_in: &str, script: Option<Reference>) -> String {
        let known_name = script.and_then(known::script).map(short_name);
        let source = || self.reader.path_of(script?.guid?).filter(|path| !paths::has_extension(path, &["dll"]));
        let class = known_name.map(str::to_owned).or_else(|| Some(paths::stem(&source()?).to_owned()));
        class.unwrap_or_else(|| built_in.to_owned())
    }
}
