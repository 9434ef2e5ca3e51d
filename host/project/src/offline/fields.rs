//! Turns an object's saved fields into JSON, each as the type that its script declares.

use scenegate_gate::{Code, Failure};
use scenegate_unity_files::{Shape, Value as Saved};
use serde_json::Value;

use super::handles::{self, Home};
use super::outcome::Outcome;
use super::reader::Reader;
use super::scalars::{MAX_VALUES, scalar, unpack};
use super::script_types;
use crate::csharp::{Layout, Type, property_name};

/// Unity's own bookkeeping, which the Inspector does not show.
pub(super) const HIDDEN: &[&str] = &[
    "m_ObjectHideFlags",
    "m_CorrespondingSourceObject",
    "m_PrefabParentObject",
    "m_PrefabInstance",
    "m_PrefabInternal",
    "m_PrefabAsset",
    "m_GameObject",
    "m_Script",
    "m_Name",
    "m_EditorHideFlags",
    "m_EditorClassIdentifier",
    "m_Children",
    "m_Father",
    VERSION,
];
pub(super) const VERSION: &str = "serializedVersion";

/// Text fields of Unity's own components, whose sources are not there to say so.
const TEXT_FIELDS: &[&str] = &["m_Name", "m_Text", "m_text", "m_StringArgument", "m_MethodName", "m_Tag"];

/// The present name and the type of the field that a saved key stands for.
pub(super) fn member<'a>(owner: Option<&'a Layout>, key: &'a str) -> (&'a str, Type) {
    match owner.and_then(|layout| layout.member(key)) {
        Some(member) => (&member.key, member.kind.clone()),
        None if TEXT_FIELDS.contains(&key) => (key, Type::Text),
        None => (key, Type::Unknown),
    }
}

/// The type of the `data` beside a `type`, as a `[SerializeReference]` object is saved.
pub(super) fn managed_type(reader: &Reader<'_>, entry: Saved<'_>) -> Option<Type> {
    let named = entry.get("type");
    named
        .get("asm")
        .exists()
        .then(|| script_types::managed(reader, &named.get("ns").text(), &named.get("class").text()))
}

pub(super) struct Fields<'a> {
    pub reader: &'a Reader<'a>,
    /// How many more values may be made.
    pub budget: usize,
}

impl<'a> Fields<'a> {
    pub fn new(reader: &'a Reader<'a>) -> Self {
        Self { reader, budget: MAX_VALUES }
    }

    pub fn of_body(&mut self, body: Saved<'_>, kind: &Type, home: Home<'_>) -> Outcome {
        let fields = self.map(body, kind, HIDDEN, home);
        match self.budget {
            0 => Err(Failure::new(Code::LimitExceeded, format!("The object holds more than {MAX_VALUES} values."))),
            _ => Ok(fields),
        }
    }

    /// Older files repeat a key where newer ones have a list.
    fn map(&mut self, saved: Saved<'_>, kind: &Type, hidden: &[&str], home: Home<'_>) -> Value {
        let layout = script_types::layout(self.reader, kind);
        let mut entries = Vec::new();
        for item in saved.items().filter(|item| !hidden.contains(&item.key())) {
            let (key, kind) = member(layout.as_deref(), item.key());
            let managed = (key == "data").then(|| managed_type(self.reader, saved)).flatten();
            // A value under a field's present name wins over one under a former name.
            if key == item.key() || !saved.get(key).exists() {
                entries.push((item.key(), key, self.value(item, &managed.unwrap_or(kind), home)));
            }
        }
        match entries.as_slice() {
            [(first, ..), (second, ..), ..] if first == second => entries.into_iter().map(|entry| entry.2).collect(),
            _ => entries.into_iter().map(|(_, key, value)| (key, value)).collect(),
        }
    }

    pub fn value(&mut self, saved: Saved<'_>, kind: &Type, home: Home<'_>) -> Value {
        self.budget = self.budget.saturating_sub(1);
        match saved.shape() {
            _ if self.budget == 0 => Value::Null,
            Shape::Map => match saved.reference() {
                Some(reference) => handles::describe(self.reader, reference, home),
                None => self.map(saved, kind, &[VERSION], home),
            },
            Shape::List => saved.items().map(|item| self.value(item, kind.item(), home)).collect(),
            _ => {
                let packed = matches!(kind, Type::List(_)).then(|| unpack(&saved.text(), kind.item())).flatten();
                self.budget = self.budget.saturating_sub(packed.as_ref().map_or(0, Vec::len));
                packed.map_or_else(|| scalar(saved, kind), Value::from)
            }
        }
    }
}

/// A key without its letter case and its `m_` or `_`.
pub(super) fn plain_name(key: &str) -> String {
    let name = property_name(key);
    name.strip_prefix("m_").unwrap_or(name).trim_start_matches('_').to_lowercase()
}

/// A field such as `items[0].count`. A name is found as typed, or else without its case and its `m_` or `_`.
pub(super) fn find<'a>(fields: &'a Value, path: &str) -> Option<&'a Value> {
    let path = path.replace(".Array.data[", "[");
    path.split(['.', '[']).try_fold(fields, |place, step| match (place, step.strip_suffix(']')) {
        (Value::Array(items), Some(index)) => items.get(index.parse::<usize>().ok()?),
        (Value::Object(map), None) => {
            map.get(step).or_else(|| Some(map.iter().find(|(key, _)| plain_name(key) == plain_name(step))?.1))
        }
        _ => None,
    })
}
