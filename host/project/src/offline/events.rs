//! The calls that UnityEvents save, and whether the methods that they name exist.

use std::collections::BTreeMap;

use scenegate_unity_files::scene::{Part, Scope};
use scenegate_unity_files::{Document, Reference, UnityFile, Value as Saved, paths};

use super::asset_type::AssetType;
use super::reader::Reader;
use super::saved_scene::SavedScene;
use super::script_class::ScriptClass;
use super::script_types;
use super::type_test::built_in_is_a;
use crate::csharp::short_name;

const CALLS: &str = ".m_PersistentCalls.m_Calls";
/// A call's `m_Mode` when it passes the event's own arguments, and when it passes none. Any other passes one.
const DYNAMIC: i64 = 0;
const VOID: i64 = 1;

/// What a script inherits from the engine, and the Inspector offers.
const INHERITED: &[&str] = &[
    "set_enabled",
    "set_name",
    "set_tag",
    "set_hideFlags",
    "set_useGUILayout",
    "set_runInEditMode",
    "SendMessage",
    "SendMessageUpwards",
    "BroadcastMessage",
    "CancelInvoke",
    "StartCoroutine",
    "StopCoroutine",
    "StopAllCoroutines",
    "SetDirty",
];

#[derive(Default)]
pub(super) struct Call<'a> {
    pub method: String,
    mode: i64,
    target: Option<(Reference, Option<Scope<'a>>)>,
    /// The target's type when the call was last edited.
    saved_type: String,
    /// Whether the file itself saves or overrides it, and not only a prefab inside it.
    is_own: bool,
}

impl<'a> Call<'a> {
    fn set(&mut self, key: &str, value: Saved<'_>, reference: Saved<'_>, scope: Option<Scope<'a>>) {
        match key {
            "m_MethodName" => self.method = value.text().into_owned(),
            "m_Mode" => self.mode = value.integer().unwrap_or_default(),
            "m_Target" => {
                self.target = reference.reference().filter(|target| target.file_id != 0).map(|target| (target, scope))
            }
            "m_TargetAssemblyTypeName" => {
                self.saved_type = value.text().split(',').next().unwrap_or_default().to_owned()
            }
            _ => return,
        }
        self.is_own = self.is_own || scope.is_none_or(Scope::is_outermost);
    }
}

/// By the event's field and the call's place in it.
pub(super) type Calls<'a> = BTreeMap<(String, usize), Call<'a>>;

fn in_body<'a>(body: Saved<'_>, scope: Option<Scope<'a>>) -> Calls<'a> {
    let mut calls = Calls::new();
    body.for_each_leaf(&mut |trail| {
        if let [event @ .., (_, group), (_, list), (index, _), (_, leaf)] = trail
            && (group.key(), list.key()) == ("m_PersistentCalls", "m_Calls")
        {
            calls.entry((Saved::field_path(event), *index)).or_default().set(leaf.key(), *leaf, *leaf, scope);
        }
    });
    calls
}

/// The calls of an object that is in no hierarchy, such as a ScriptableObject.
pub(super) fn of_document(document: Document<'_>) -> Calls<'static> {
    let mut calls = in_body(document.body, None);
    calls.retain(|_, call| !call.method.is_empty());
    calls
}

/// The calls of a component that the scene's own file saves or overrides.
pub(super) fn of_part(part: Part<'_>) -> Calls<'_> {
    let mut calls = in_body(part.body, Some(part.scope()));
    let mut sizes = BTreeMap::new();
    for change in part.overrides() {
        let path = change.property_path.text().replace(".Array.data[", "[");
        let Some((event, rest)) = path.rsplit_once(CALLS) else { continue };
        if rest == ".Array.size" {
            sizes.insert(event.to_owned(), change.value.integer().unwrap_or_default());
        } else if let Some((index, key)) = rest.strip_prefix('[').and_then(|rest| rest.split_once("]."))
            && let Ok(index) = index.parse()
        {
            let call = calls.entry((event.to_owned(), index)).or_default();
            call.set(key, change.value, change.object_reference, Some(change.scope));
        }
    }
    let is_within = |event: &String, index: usize| {
        sizes.get(event).is_none_or(|&size| i64::try_from(index).is_ok_and(|index| index < size))
    };
    calls.retain(|(event, index), call| call.is_own && !call.method.is_empty() && is_within(event, *index));
    calls
}

pub(super) fn field_of((event, index): &(String, usize)) -> String {
    format!("{event}{CALLS}[{index}]")
}

/// What a call is made on.
pub(super) struct Callee {
    /// A hierarchy path, or an asset's path.
    pub path: Option<String>,
    kind: Option<AssetType>,
    saved_type: String,
}

impl Callee {
    /// `saved` is the expansion of `file`, if that is a scene or prefab.
    pub fn of(
        reader: &Reader<'_>,
        call: &Call<'_>,
        (path, file): (&str, &UnityFile),
        saved: Option<&SavedScene>,
    ) -> Self {
        let in_file = |file: &UnityFile, id| Some(AssetType::of_document(reader, file.document(id)?));
        let (path, kind) = match (call.target, saved) {
            (None, _) => (None, None),
            (Some((Reference { file_id, guid: Some(guid) }, _)), _) => {
                let path = reader.path_of(guid);
                let file =
                    path.as_ref().filter(|path| paths::is_serialised(path)).and_then(|path| reader.parse(path).ok());
                (path, file.and_then(|file| in_file(&file, file_id)))
            }
            (Some((target, Some(scope))), Some(saved)) => {
                let part = scope.resolve(target.file_id);
                let kind = |part: Part<'_>| {
                    saved
                        .class(part)
                        .cloned()
                        .map_or_else(|| AssetType::BuiltIn(part.type_name().to_owned()), AssetType::Script)
                };
                (part.and_then(|part| saved.path_of(part)), part.map(kind))
            }
            (Some((target, _)), _) => (Some(path.to_owned()), in_file(file, target.file_id)),
        };
        Self { path, kind, saved_type: call.saved_type.clone() }
    }

    fn class(&self) -> Option<&ScriptClass> {
        if let Some(AssetType::Script(class)) = &self.kind { Some(class) } else { None }
    }

    pub fn type_name(&self) -> Option<&str> {
        let found = self.kind.as_ref().map(AssetType::name).filter(|name| !name.starts_with('('));
        found.or(Some(short_name(&self.saved_type)).filter(|name| !name.is_empty()))
    }

    pub fn is_a(&self, reader: &Reader<'_>, wanted: &str) -> bool {
        self.class().is_some_and(|class| class.is_a(reader, wanted))
            || self.type_name().is_some_and(|name| built_in_is_a(name, wanted))
    }

    /// `None` when the sources do not tell.
    pub fn has_method(&self, reader: &Reader<'_>, call: &Call<'_>) -> Option<bool> {
        let layout = script_types::layout(reader, &self.class()?.declared(reader))?;
        let takes = |count: usize| call.mode == DYNAMIC || count == usize::from(call.mode != VOID);
        let mut methods = layout.parts().flat_map(|part| &part.methods);
        let exists = methods.any(|(name, count)| *name == call.method && takes(*count))
            || INHERITED.contains(&call.method.as_str());
        // A source generator may write the rest of a partial class.
        let may_be_generated =
            layout.lineage.iter().any(|class| matches!(class.parts.as_slice(), [only] if only.is_partial));
        (exists || (layout.is_complete() && !may_be_generated)).then_some(exists)
    }
}
