//! Turns an object's saved fields into JSON, and applies prefab overrides to them.

use std::sync::Arc;

use scenegate_gate::{Code, Failure};
use scenegate_unity_files::scene::Override;
use scenegate_unity_files::{Shape, Value as Saved};
use serde_json::{Map, Value};

use super::csharp::{self, FieldType, Kind, Outline};
use super::handles::{self, Home};
use super::outcome::Outcome;
use super::reader::Reader;
use super::script_class::ScriptClass;

/// Unity's own bookkeeping, which the Inspector does not show.
const HIDDEN: &[&str] = &[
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
const VERSION: &str = "serializedVersion";

/// Text fields of Unity's own components, whose sources are not there to say so.
const TEXT_FIELDS: &[&str] = &["m_Name", "m_Text", "m_text", "m_StringArgument", "m_MethodName", "m_Tag"];

const MAX_VALUES: usize = 1_000_000;
const MAX_PATH_STEPS: usize = 20;
const MAX_EXACT_INTEGER: u64 = 1 << 53;

/// A number as Unity's 32-bit floats print it.
pub(super) fn float(number: f64) -> Value {
    let single = number as f32 + 0.0;
    match single {
        f32::INFINITY => "Infinity".into(),
        f32::NEG_INFINITY => "-Infinity".into(),
        _ if single.is_nan() => "NaN".into(),
        _ if single.fract() == 0.0 && single.abs() < 1e9 => (single as i64).into(),
        _ => single.to_string().parse::<f64>().map_or(Value::Null, Value::from),
    }
}

/// A bare scalar is a number only if it is written as Unity writes one, so `007` and a GUID stay text.
fn untyped(text: &str) -> Value {
    let digits = text.strip_prefix('-').unwrap_or(text);
    let number = match digits.as_bytes() {
        [b'0', b'0'..=b'9' | b'e', ..] => None,
        [b'0'..=b'9', ..] if digits.len() <= 24 => text.parse::<f64>().ok().filter(|number| number.is_finite()),
        _ => None,
    };
    match (number, text.parse::<i64>()) {
        (Some(_), Ok(integer)) if integer.unsigned_abs() <= MAX_EXACT_INTEGER => integer.into(),
        (Some(number), _) if digits.contains(['.', 'e', 'E']) => number.into(),
        _ => text.into(),
    }
}

fn scalar(saved: Saved<'_>, kind: Kind) -> Value {
    let text = saved.text();
    match (kind, &*text) {
        (Kind::Boolean, "0" | "1") => (text == "1").into(),
        (Kind::Text, _) => text.into(),
        _ if saved.shape() == Shape::Quoted => text.into(),
        _ => untyped(&text),
    }
}

/// Unity saves a list of whole numbers, booleans or enums as one run of little-endian hex.
fn unpack(text: &str, kind: Kind) -> Option<Vec<Value>> {
    let (width, is_signed) = match kind {
        Kind::Boolean => (1, false),
        Kind::Integer { bytes, is_signed } => (bytes, is_signed),
        Kind::Text | Kind::Other => (4, true),
    };
    let bytes = hex::decode(text).ok().filter(|bytes| bytes.len() % width == 0 && bytes.len() / width <= MAX_VALUES)?;
    let item = |bytes: &[u8]| {
        let unsigned = bytes.iter().rev().fold(0, |value, &byte| value << 8 | i128::from(byte));
        let is_negative = is_signed && unsigned >> (8 * width - 1) == 1;
        let value = if is_negative { unsigned - (1 << (8 * width)) } else { unsigned };
        if kind == Kind::Boolean { (value != 0).into() } else { untyped(&value.to_string()) }
    };
    Some(bytes.chunks(width).map(item).collect())
}

pub(super) struct Fields<'a> {
    reader: &'a Reader<'a>,
    outlines: Vec<Arc<Outline>>,
    /// How many more values may be made.
    budget: usize,
}

impl<'a> Fields<'a> {
    pub fn new(reader: &'a Reader<'a>, class: Option<&ScriptClass>) -> Self {
        let outlines = class.into_iter().flat_map(|class| class.lineage(reader)).collect();
        Self { reader, outlines, budget: MAX_VALUES }
    }

    pub fn type_of(&self, key: &str) -> FieldType {
        let kind = if TEXT_FIELDS.contains(&key) { Kind::Text } else { Kind::Other };
        let declared = self.outlines.iter().find_map(|outline| outline.field(key));
        declared.unwrap_or(FieldType { kind, is_list: false })
    }

    pub fn of_body(&mut self, body: Saved<'_>, home: Home<'_>) -> Outcome {
        let fields = self.map(body, HIDDEN, home);
        match self.budget {
            0 => Err(Failure::new(Code::LimitExceeded, format!("The object holds more than {MAX_VALUES} values."))),
            _ => Ok(fields),
        }
    }

    /// Older files repeat a key where newer ones have a list.
    fn map(&mut self, saved: Saved<'_>, hidden: &[&str], home: Home<'_>) -> Value {
        let mut entries = Vec::new();
        for item in saved.items().filter(|item| !hidden.contains(&item.key())) {
            entries.push((item.key(), self.value(item, self.type_of(item.key()), home)));
        }
        match entries.as_slice() {
            [(first, _), (second, _), ..] if first == second => entries.into_iter().map(|(_, value)| value).collect(),
            _ => entries.into_iter().collect(),
        }
    }

    fn value(&mut self, saved: Saved<'_>, field_type: FieldType, home: Home<'_>) -> Value {
        self.budget = self.budget.saturating_sub(1);
        let item_type = FieldType { is_list: false, ..field_type };
        match saved.shape() {
            _ if self.budget == 0 => Value::Null,
            Shape::Map => match saved.reference() {
                Some(reference) => handles::describe(self.reader, reference, home),
                None => self.map(saved, &[VERSION], home),
            },
            Shape::List => saved.items().map(|item| self.value(item, item_type, home)).collect(),
            _ => {
                let packed = field_type.is_list.then(|| unpack(&saved.text(), field_type.kind)).flatten();
                self.budget = self.budget.saturating_sub(packed.as_ref().map_or(0, Vec::len));
                packed.map_or_else(|| scalar(saved, field_type.kind), Value::from)
            }
        }
    }

    /// Sets the field that an override names, such as `items.Array.data[2].count`.
    pub fn apply(&mut self, fields: &mut Value, change: Override<'_>, home: Home<'_>) {
        let path = change.property_path.text();
        let steps: Vec<&str> = path.split('.').collect();
        if steps.first().is_some_and(|first| HIDDEN.contains(first)) {
            return;
        }
        let is_applied = steps.len() <= MAX_PATH_STEPS && self.set(fields, &steps, Kind::Other, change, home).is_some();
        if !is_applied {
            self.reader.warnings.add_detail(format!(
                "The prefab override of {path} was not applied, so that field may differ in Unity."
            ));
        }
    }

    fn set(
        &mut self,
        place: &mut Value,
        steps: &[&str],
        kind: Kind,
        change: Override<'_>,
        home: Home<'_>,
    ) -> Option<()> {
        match steps {
            [] => {
                let reference = change.object_reference.reference().filter(|reference| reference.file_id != 0);
                let is_text = kind == Kind::Text || place.is_string();
                *place = match reference {
                    Some(reference) => handles::describe(self.reader, reference, home),
                    None if change.value.text().is_empty() && !is_text => Value::Null,
                    None => scalar(change.value, kind),
                };
                Some(())
            }
            ["Array", "size"] => self.resize(as_list(place, kind)?, usize::try_from(change.value.integer()?).ok()?),
            ["Array", item, rest @ ..] => {
                // An override of an item beyond the end stays in the file, and Unity ignores it.
                let item = as_list(place, kind)?.get_mut(bracketed(item, "data")?.parse::<usize>().ok()?);
                item.map_or(Some(()), |item| self.set(item, rest, kind, change, home))
            }
            [key, rest @ ..] => {
                let inner = match bracketed(key, "managedReferences") {
                    Some(id) => managed_reference(place, id).filter(|_| !rest.is_empty())?,
                    None => as_map(place)?.entry(*key).or_insert(Value::Null),
                };
                self.set(inner, rest, self.type_of(key).kind, change, home)
            }
        }
    }

    /// As in the Inspector, new items copy the last one.
    fn resize(&mut self, list: &mut Vec<Value>, size: usize) -> Option<()> {
        let last = list.last().cloned().unwrap_or_default();
        let cost = size.saturating_sub(list.len()).checked_mul(1 + last.to_string().len() / 8)?;
        self.budget = self.budget.checked_sub(cost)?;
        list.resize(size, last);
        Some(())
    }
}

fn bracketed<'a>(step: &'a str, name: &str) -> Option<&'a str> {
    step.strip_prefix(name)?.strip_prefix('[')?.strip_suffix(']')
}

/// An override's path shows that a field is a list, where its script was not there to say so.
fn as_list(place: &mut Value, kind: Kind) -> Option<&mut Vec<Value>> {
    match place {
        Value::Null => *place = Value::Array(Vec::new()),
        Value::String(packed) => *place = unpack(packed, kind)?.into(),
        Value::Number(packed) => *place = unpack(&packed.to_string(), kind)?.into(),
        _ => {}
    }
    place.as_array_mut()
}

fn as_map(place: &mut Value) -> Option<&mut Map<String, Value>> {
    if place.is_null() {
        *place = Value::Object(Map::new());
    }
    place.as_object_mut()
}

/// The fields of a `[SerializeReference]` object, which are saved apart under its id.
fn managed_reference<'a>(fields: &'a mut Value, id: &str) -> Option<&'a mut Value> {
    let objects = fields.pointer_mut("/references/RefIds")?.as_array_mut()?;
    objects.iter_mut().find(|object| object.get("rid") == Some(&untyped(id)))?.get_mut("data")
}

/// A field such as `items[0].count`. A name is found as typed, or else without its case and its `m_` or `_`.
pub(super) fn find<'a>(fields: &'a Value, path: &str) -> Option<&'a Value> {
    let plain = |key: &str| {
        let name = csharp::property_name(key);
        name.strip_prefix("m_").unwrap_or(name).trim_start_matches('_').to_lowercase()
    };
    let path = path.replace(".Array.data[", "[");
    path.split(['.', '[']).try_fold(fields, |place, step| match (place, step.strip_suffix(']')) {
        (Value::Array(items), Some(index)) => items.get(index.parse::<usize>().ok()?),
        (Value::Object(map), None) => {
            map.get(step).or_else(|| Some(map.iter().find(|(key, _)| plain(key) == plain(step))?.1))
        }
        _ => None,
    })
}
