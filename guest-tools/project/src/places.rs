//! Names the object, component and field that a value of a saved file belongs to.

use std::cell::OnceCell;
use std::sync::Arc;

use scenegate_unity_files::scene::{Part, Scene, SceneError};
use scenegate_unity_files::{Document, Reference, UnityFile, Value, known, paths};

use crate::report::Place;
use crate::survey::Survey;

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
    survey: &'a Survey<'a>,
    path: &'a str,
    file: &'a Arc<UnityFile>,
    scene: OnceCell<Result<Scene, SceneError>>,
}

impl<'a> Places<'a> {
    pub fn new(survey: &'a Survey<'a>, path: &'a str, file: &'a Arc<UnityFile>) -> Self {
        Self { survey, path, file, scene: OnceCell::new() }
    }

    pub fn scene(&self) -> &Result<Scene, SceneError> {
        self.scene.get_or_init(|| self.survey.expand(self.path, self.file))
    }

    /// What a modification changes, if that still exists and was read.
    pub fn target(&self, instance: Document<'_>, change: Value<'_>) -> Option<Part<'_>> {
        self.scene().as_ref().ok()?.override_target(instance.file_id, change.get("target").reference()?)
    }

    pub fn of(&self, document: Document<'_>, trail: Trail<'_, '_>) -> Place {
        if let Role::Override(change) = role(document, trail) {
            let target = self.target(document, change);
            return Place {
                object: self.expanded_path(|scene| target.or(scene.part(document.file_id))),
                component: target.map(|target| self.type_name(target.type_name(), target.script())),
                field: Some(change.get("propertyPath").text().replace(".Array.data[", "[")),
                line: None,
            };
        }
        let owner = self.follow(document, "m_GameObject").unwrap_or(document);
        let name = || Some(owner.body.get("m_Name").text().into_owned()).filter(|name| !name.is_empty());
        Place {
            object: self
                .saved_path(owner)
                .or_else(|| self.expanded_path(|scene| scene.part(document.file_id)))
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
        let first_component = object.body.get("m_Component").items().next()?.items().next()?;
        let mut transform = self.file.document(first_component.local_id()?)?;
        let mut names = Vec::new();
        while names.len() < MAX_SAVED_PATH {
            names.push(self.follow(transform, "m_GameObject")?.body.get("m_Name").text());
            if transform.body.get("m_Father").reference()?.file_id == 0 {
                names.reverse();
                return Some(names.join("/"));
            }
            transform = self.follow(transform, "m_Father")?;
        }
        None
    }

    fn expanded_path<'b>(&'b self, part: impl FnOnce(&'b Scene) -> Option<Part<'b>>) -> Option<String> {
        let is_hierarchy = paths::has_extension(self.path, &["unity", "prefab"]);
        let scene = is_hierarchy.then(|| self.scene())?.as_ref().ok()?;
        Some(scene.path(part(scene)?.object()?))
    }

    /// A script's class, where that is known.
    fn type_name(&self, built_in: &str, script: Option<Reference>) -> String {
        let known_name = script.and_then(known::script).and_then(|name| name.rsplit('.').next());
        let source = || self.survey.path_of(script?.guid?).filter(|path| !paths::has_extension(path, &["dll"]));
        let class = known_name.map(str::to_owned).or_else(|| Some(paths::stem(&source()?).to_owned()));
        class.unwrap_or_else(|| built_in.to_owned())
    }
}
