//! One version of a file of objects: what it holds, and what each thing is called.

use std::cell::OnceCell;
use std::collections::{HashMap, HashSet};

use scenegate_unity_files::scene::{Object, Part, Scope};
use scenegate_unity_files::{Document, Guid, Reference, UnityFile, Value as Saved, paths};
use serde_json::{Value, json};

use crate::csharp::Type;
use crate::diff::{Difference, Kind, MAX_SHOWN_VALUES};
use crate::offline::fields::{Fields, HIDDEN};
use crate::offline::handles::Home;
use crate::offline::reader::Reader;
use crate::offline::saved_scene::{SavedScene, id_text};
use crate::offline::script_class::ScriptClass;

/// What a thing is known by. Unlike the id that tools show, it does not depend on which stubs a file has.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Key {
    /// A document of the file. That of an instance stands for its root object too.
    Own(i64),
    Inherited {
        instance: i64,
        source_id: i64,
    },
    Asset(Guid, i64),
}

impl Key {
    /// The ids of nested objects have no sign.
    fn inherited(instance: i64, source_id: i64) -> Self {
        Self::Inherited { instance, source_id: source_id & i64::MAX }
    }

    pub fn of_part(part: Part<'_>) -> Self {
        part.instance().map_or(Self::Own(part.id()), |instance| Self::inherited(instance.file_id, part.source_id()))
    }
}

#[derive(Clone, Copy)]
pub(super) enum Role<'a> {
    /// A game object, or a prefab instance with its root.
    Object(&'a Object),
    Component(&'a Object),
    /// What is in no hierarchy, such as a material or a scene's lighting.
    Other,
}

/// A document that says something of its own.
#[derive(Clone, Copy)]
pub(super) struct Item<'a> {
    pub document: Document<'a>,
    pub role: Role<'a>,
}

impl<'a> Item<'a> {
    pub fn object(self) -> Option<&'a Object> {
        match self.role {
            Role::Object(object) | Role::Component(object) => Some(object),
            Role::Other => None,
        }
    }
}

pub(super) struct Side<'a> {
    pub reader: &'a Reader<'a>,
    pub saved: &'a SavedScene,
    /// In the order of the hierarchy, each object before its components.
    pub items: Vec<Item<'a>>,
    file: &'a UnityFile,
    scope: Scope<'a>,
    /// Where each document is first pointed at, such as `Idle.m_Transitions[0]`.
    places: OnceCell<HashMap<i64, String>>,
}

impl<'a> Side<'a> {
    pub fn new(reader: &'a Reader<'a>, saved: &'a SavedScene) -> Option<Self> {
        let (file, scope) = (saved.scene.file()?, saved.scene.own_scope()?);
        let mut side = Self { reader, saved, items: Vec::new(), file, scope, places: OnceCell::new() };
        let own = |key: Key, role| match key {
            Key::Own(id) => Some(Item { document: file.document(id)?, role }),
            _ => None,
        };
        for object in saved.scene.objects() {
            side.items.extend(own(side.key_of(object), Role::Object(object)));
            let components = saved.scene.components(object);
            side.items.extend(components.filter_map(|part| own(Key::of_part(part), Role::Component(object))));
        }
        let placed: HashSet<i64> = side.items.iter().map(|item| item.document.file_id).collect();
        let others = file.documents().filter(|&document| !placed.contains(&document.file_id) && has_content(document));
        side.items.extend(others.map(|document| Item { document, role: Role::Other }));
        Some(side)
    }

    pub fn key_of(&self, object: &Object) -> Key {
        let Some(part) = self.saved.scene.game_object(object) else { return Key::Own(object.id) };
        let as_root = part.instance().filter(|instance| instance.root.is_some_and(|root| root.id == object.id));
        as_root.map_or_else(|| Key::of_part(part), |instance| Key::Own(instance.file_id))
    }

    /// What a reference points at.
    pub fn target(&self, Reference { file_id, guid }: Reference) -> Key {
        if let Some(guid) = guid.filter(|_| file_id != 0) {
            return Key::Asset(guid, file_id);
        }
        let through_stub = || {
            let stub = self.file.document(file_id).filter(|document| document.stripped)?;
            Some(Key::inherited(stub.instance_id()?, stub.source_object()?.file_id))
        };
        through_stub().or_else(|| self.scope.resolve(file_id).map(Key::of_part)).unwrap_or(Key::Own(file_id))
    }

    pub fn home(&self) -> Home<'a> {
        Home::Scene(self.saved, self.scope)
    }

    pub fn class(&self, document: Document<'_>) -> Option<ScriptClass> {
        let script =
            document.body.get("m_Script").reference().filter(|_| document.class_id == Document::MONO_BEHAVIOUR);
        Some(ScriptClass::find(self.reader, script?, document.body))
    }

    pub fn declared(&self, document: Document<'_>) -> Type {
        self.class(document).map(|class| class.declared(self.reader)).unwrap_or_default()
    }

    pub fn type_name(&self, document: Document<'_>) -> String {
        self.class(document).map_or_else(|| document.type_name().to_owned(), |class| class.name)
    }

    /// A value as the tools give it. Beyond what a difference shows, it is not worked out.
    pub fn show(&self, value: Saved<'_>, kind: &Type) -> Value {
        Fields { reader: self.reader, budget: 2 * MAX_SHOWN_VALUES }.value(value, kind, self.home())
    }

    /// A difference that says which object it is about, and nothing else yet.
    pub fn about_object(&self, object: &Object) -> Difference {
        Difference { object: self.saved.scene.path(object), id: Some(id_text(object.id)), ..Difference::default() }
    }

    pub fn about_part(&self, part: Part<'_>) -> Option<Difference> {
        let component = (!part.is_game_object()).then(|| self.saved.type_name(part).to_owned());
        Some(Difference { component, ..self.about_object(part.object()?) })
    }

    pub fn about(&self, Item { document, role }: Item<'_>) -> Difference {
        let type_name = Some(self.type_name(document)).filter(|name| !name.is_empty());
        match role {
            Role::Object(object) => self.about_object(object),
            Role::Component(object) => Difference { component: type_name, ..self.about_object(object) },
            Role::Other => {
                let id = type_name.as_ref().map(|_| id_text(document.file_id));
                match self.name_of(document) {
                    Some(object) => Difference { object, component: type_name, id, ..Difference::default() },
                    None => {
                        let object = type_name.unwrap_or_else(|| paths::file_name(&self.saved.path).to_owned());
                        Difference { object, id, ..Difference::default() }
                    }
                }
            }
        }
    }

    /// An item that only this version has, with what it is made of.
    pub fn whole(&self, item: Item<'_>, kind: Kind) -> Difference {
        let Item { document, role } = item;
        let value = match role {
            Role::Object(object) => self.outline(object),
            _ if paths::asset_of_meta(&self.saved.path).is_some() => json!({"guid": document.body.get("guid").text()}),
            _ => {
                let mut fields = self.show(document.body, &self.declared(document));
                fields.as_object_mut().into_iter().for_each(|fields| fields.retain(|key, _| !HIDDEN.contains(&&**key)));
                fields
            }
        };
        let (before, after) = if kind == Kind::Removed { (Some(value), None) } else { (None, Some(value)) };
        Difference { kind, before, after, ..self.about(item) }
    }

    fn outline(&self, object: &Object) -> Value {
        let scene = &self.saved.scene;
        let components: Vec<&str> = scene.components(object).map(|part| self.saved.type_name(part)).collect();
        match scene.game_object(object).and_then(Part::instance) {
            Some(instance) => json!({"prefab": instance.source, "components": components}),
            None => json!({"components": components}),
        }
    }

    fn name_of(&self, document: Document<'_>) -> Option<String> {
        let own = Some(document.body.get("m_Name").text().into_owned()).filter(|name| !name.is_empty());
        // A component that was added to a part of a model.
        let around = || {
            let stub = self.file.document(document.body.get("m_GameObject").local_id()?)?;
            self.saved.path_of(self.saved.scene.part(stub.instance_id()?)?)
        };
        own.or_else(around).or_else(|| self.places.get_or_init(|| places(self.file)).get(&document.file_id).cloned())
    }
}

/// What a stub, the list of roots or an old prefab's own record says shows in the other documents.
fn has_content(document: Document<'_>) -> bool {
    let is_prefab_record = document.class_id == Document::PREFAB_INSTANCE && document.source_prefab().is_none();
    !document.stripped && !is_prefab_record && document.class_id != Document::SCENE_ROOTS
}

fn places(file: &UnityFile) -> HashMap<i64, String> {
    let mut places = HashMap::new();
    for document in file.documents() {
        let name = document.body.get("m_Name").text();
        if name.is_empty() {
            continue;
        }
        let name = name.get(..name.floor_char_boundary(MAX_NAME_BYTES)).unwrap_or_default();
        document.body.for_each_leaf(&mut |trail| {
            if let Some(id) =
                trail.last().and_then(|(_, leaf)| leaf.local_id()).filter(|&id| file.document(id).is_some())
            {
                places.entry(id).or_insert_with(|| format!("{name}.{}", Saved::field_path(trail)));
            }
        });
    }
    places
}

const MAX_NAME_BYTES: usize = 200;
