//! Applies a prefab instance's overrides to a component's fields.

use scenegate_unity_files::Value as Saved;
use scenegate_unity_files::scene::{Override, Part};
use serde_json::{Map, Value, json};

use super::drift::Drift;
use super::fields::{Fields, HIDDEN, member};
use super::handles::{self, Home};
use super::outcome::Outcome;
use super::reader::Reader;
use super::saved_scene::SavedScene;
use super::scalars::{scalar, unpack, untyped};
use super::script_types;
use crate::csharp::Type;

const MAX_PATH_STEPS: usize = 20;

/// A part's fields as Unity would load them.
pub(super) fn of_part(reader: &Reader<'_>, saved: &SavedScene, part: Part<'_>) -> Outcome<(Value, Drift)> {
    let kind = saved.class(part).map(|class| class.declared(reader)).unwrap_or_default();
    let mut fields = Fields::new(reader);
    let root = fields.of_body(part.body, &kind, Home::Scene(saved, part.scope()))?;
    let mut patch = Patch { fields, root };
    for change in part.overrides() {
        let path = change.property_path.text();
        let steps: Vec<&str> = path.split('.').collect();
        let is_hidden = steps.first().is_some_and(|first| HIDDEN.contains(first));
        let home = Home::Scene(saved, change.scope);
        if !is_hidden && (steps.len() > MAX_PATH_STEPS || patch.apply(&kind, &steps, change, home).is_none()) {
            reader.warnings.add_detail(format!(
                "The prefab override of {path} was not applied, so that field may differ in Unity."
            ));
        }
    }
    let drift = Drift::take_from(reader, &mut patch.root, &kind);
    Ok((patch.root, drift))
}

/// What an override's path leads to in the fields that [`of_part`] gave. Unlike a caller's path, it is exact.
pub(super) fn value_at(reader: &Reader<'_>, fields: &Value, kind: &Type, path: &str) -> Option<Value> {
    let steps: Vec<&str> = path.split('.').collect();
    let (mut value, mut kind, mut steps) = (fields, kind.clone(), steps.as_slice());
    loop {
        (value, kind, steps) = match steps {
            [] => return Some(value.clone()),
            ["Array", "size"] => return Some(value.as_array()?.len().into()),
            ["Array", item, rest @ ..] => {
                (value.get(bracketed(item, "data")?.parse::<usize>().ok()?)?, kind.item().clone(), rest)
            }
            [step, rest @ ..] if let Some(id) = bracketed(step, "managedReferences") => {
                let entry = fields.pointer(&managed_entry(fields, &untyped(id))?)?;
                (entry.get(if rest.is_empty() { "type" } else { "data" })?, type_of_entry(reader, entry), rest)
            }
            [step, ..] if let Some(id) = managed_id(fields, value, &kind).filter(|_| value.get(step).is_none()) => {
                let entry = fields.pointer(&managed_entry(fields, id)?)?;
                let data = entry.get("data").filter(|data| managed_id(fields, data, &Type::Unknown).is_none())?;
                (data, type_of_entry(reader, entry), steps)
            }
            [step, rest @ ..] => {
                let layout = script_types::layout(reader, &kind);
                let (key, kind) = member(layout.as_deref(), step);
                (value.get(key)?, kind, rest)
            }
        };
    }
}

/// An override's path as a caller writes it, such as `items[2].count`.
pub(super) fn field_name(path: &str) -> String {
    path.replace(".Array.data[", "[")
}

/// What an override says, where its field is not there to give it a type.
pub(super) fn written_value(reader: &Reader<'_>, change: Saved<'_>, home: Home<'_>) -> Value {
    match change.get("objectReference").reference().filter(|reference| reference.file_id != 0) {
        Some(reference) => handles::describe(reader, reference, home),
        None => untyped(&change.get("value").text()),
    }
}

/// The type of the `[SerializeReference]` object with this id.
pub(super) fn managed_type(reader: &Reader<'_>, fields: &Value, id: &str) -> Type {
    let entry = managed_entry(fields, &untyped(id)).and_then(|pointer| fields.pointer(&pointer));
    entry.map(|entry| type_of_entry(reader, entry)).unwrap_or_default()
}

fn type_of_entry(reader: &Reader<'_>, entry: &Value) -> Type {
    let named = |key| entry.get("type").and_then(|named| named.get(key)?.as_str()).unwrap_or_default();
    script_types::managed(reader, named("ns"), named("class"))
}

/// Before Unity 2021.2 the objects are saved under running numbers, and a field holds `id` in place of `rid`.
fn has_older_references(fields: &Value) -> bool {
    fields.pointer("/references/version").is_some_and(|version| version == 1)
}

/// The id that a `[SerializeReference]` field holds.
fn managed_id<'a>(fields: &Value, field: &'a Value, kind: &Type) -> Option<&'a Value> {
    let may_be_one = matches!(kind, Type::Managed | Type::Unknown) && fields.get("references").is_some();
    let field = field.as_object().filter(|field| may_be_one && field.len() == 1)?;
    field.get(if has_older_references(fields) { "id" } else { "rid" })
}

/// A JSON pointer to the type and data of the object with this id.
fn managed_entry(fields: &Value, id: &Value) -> Option<String> {
    if has_older_references(fields) {
        return Some(format!("/references/{:08X}", id.as_u64()?));
    }
    let entries = fields.pointer("/references/RefIds")?.as_array()?;
    Some(format!("/references/RefIds/{}", entries.iter().position(|entry| entry.get("rid") == Some(id))?))
}

struct Patch<'a> {
    fields: Fields<'a>,
    root: Value,
}

/// A place in the fields. It is a JSON pointer, since a path can jump to a `[SerializeReference]` object elsewhere.
struct Place {
    pointer: String,
    kind: Type,
}

impl Patch<'_> {
    fn at(&mut self, place: &Place) -> Option<&mut Value> {
        self.root.pointer_mut(&place.pointer)
    }

    /// Sets the field that an override names, such as `items.Array.data[2].count`.
    fn apply(&mut self, kind: &Type, mut steps: &[&str], change: Override<'_>, home: Home<'_>) -> Option<()> {
        let mut place = Place { pointer: String::new(), kind: kind.clone() };
        loop {
            (place, steps) = match steps {
                [] => return self.set(&place, change, home),
                ["Array", "size"] => return self.resize(&place, usize::try_from(change.value.integer()?).ok()?),
                ["Array", item, rest @ ..] => {
                    let index = bracketed(item, "data")?.parse::<usize>().ok()?;
                    // An override of an item beyond the end stays in the file, and Unity ignores it.
                    if index >= as_list(self.at(&place)?, &place.kind)?.len() {
                        return Some(());
                    }
                    (Place { pointer: format!("{}/{index}", place.pointer), kind: place.kind.item().clone() }, rest)
                }
                [step, rest @ ..] => match bracketed(step, "managedReferences") {
                    Some(id) if rest.is_empty() => return self.set_managed_type(&untyped(id), &change.value.text()),
                    Some(id) => (self.managed_data(&untyped(id))?, rest),
                    None => (self.field(place, step)?, rest),
                },
            };
        }
    }

    fn field(&mut self, owner: Place, key: &str) -> Option<Place> {
        let owner = match self.managed_id(&owner) {
            Some(id) if !["rid", "id"].contains(&key) => self.managed_data(&id)?,
            _ => owner,
        };
        let layout = script_types::layout(self.fields.reader, &owner.kind);
        let (key, kind) = member(layout.as_deref(), key);
        as_map(self.at(&owner)?)?.entry(key).or_insert(Value::Null);
        Some(Place { pointer: format!("{}/{}", owner.pointer, key.replace('~', "~0").replace('/', "~1")), kind })
    }

    fn set(&mut self, place: &Place, change: Override<'_>, home: Home<'_>) -> Option<()> {
        let text = change.value.text();
        if matches!(place.kind, Type::Managed) || self.managed_id(place).is_some() {
            return self.set_managed(place, &text);
        }
        let reference = change.object_reference.reference().filter(|reference| reference.file_id != 0);
        let reader = self.fields.reader;
        let value = self.at(place)?;
        *value = match reference {
            Some(reference) => handles::describe(reader, reference, home),
            None if text.is_empty() && !matches!(place.kind, Type::Text) && !value.is_string() => Value::Null,
            None => scalar(change.value, &place.kind),
        };
        Some(())
    }

    /// As in the Inspector, new items copy the last one.
    fn resize(&mut self, place: &Place, size: usize) -> Option<()> {
        let list = as_list(self.root.pointer_mut(&place.pointer)?, &place.kind)?;
        let last = list.last().cloned().unwrap_or_default();
        let cost = size.saturating_sub(list.len()).checked_mul(1 + last.to_string().len() / 8)?;
        self.fields.budget = self.fields.budget.checked_sub(cost)?;
        list.resize(size, last);
        Some(())
    }

    fn managed_id(&self, place: &Place) -> Option<Value> {
        managed_id(&self.root, self.root.pointer(&place.pointer)?, &place.kind).cloned()
    }

    fn managed_data(&mut self, id: &Value) -> Option<Place> {
        let pointer = managed_entry(&self.root, id)?;
        let kind = type_of_entry(self.fields.reader, self.root.pointer(&pointer)?);
        let entry = self.root.pointer_mut(&pointer)?.as_object_mut()?;
        if !entry.get("data").is_some_and(Value::is_object) {
            entry.insert("data".into(), json!({}));
        }
        Some(Place { pointer: format!("{pointer}/data"), kind })
    }

    /// A newer override gives the field an id. An older one gives it a type, and so an object of its own.
    fn set_managed(&mut self, place: &Place, text: &str) -> Option<()> {
        let is_older = has_older_references(&self.root);
        let id = match text.parse::<i64>() {
            Ok(_) => untyped(text),
            Err(_) => {
                let current = self.managed_id(place).and_then(|id| self.root.pointer(&managed_entry(&self.root, &id)?));
                let current = current.filter(|entry| entry.get("type") == Some(&type_block(text)));
                let data = current.and_then(|entry| entry.get("data")).cloned();
                let id = (0..)
                    .map(Value::from)
                    .find(|id| managed_entry(&self.root, id).and_then(|entry| self.root.pointer(&entry)).is_none())?;
                self.set_managed_type(&id, text)?;
                if let Some(data) = data {
                    let copy = self.managed_data(&id)?;
                    self.fields.budget = self.fields.budget.checked_sub(data.to_string().len() / 8)?;
                    *self.at(&copy)? = data;
                }
                id
            }
        };
        *self.at(place)? = json!({if is_older { "id" } else { "rid" }: id});
        Some(())
    }

    /// `text` is `Assembly Namespace.Class`. An object that has that type already keeps its values.
    fn set_managed_type(&mut self, id: &Value, text: &str) -> Option<()> {
        let (named, existing) = (type_block(text), managed_entry(&self.root, id));
        if let Some(entry) = existing.and_then(|pointer| self.root.pointer_mut(&pointer)?.as_object_mut()) {
            if entry.insert("type".into(), named.clone()) != Some(named) {
                entry.insert("data".into(), json!({}));
            }
        } else if has_older_references(&self.root) {
            let entries = self.root.get_mut("references")?.as_object_mut()?;
            entries.insert(format!("{:08X}", id.as_u64()?), json!({"type": named, "data": {}}));
        } else {
            let references = self.root.as_object_mut()?.entry("references").or_insert_with(|| json!({"version": 2}));
            let entries = as_list(as_map(references)?.entry("RefIds").or_insert(Value::Null), &Type::Unknown)?;
            entries.push(json!({"rid": id, "type": named, "data": {}}));
        }
        Some(())
    }
}

fn type_block(text: &str) -> Value {
    let (assembly, full_name) = text.split_once(' ').unwrap_or(("", text));
    // A generic class's arguments follow in brackets, and have dots of their own.
    let dot = full_name.split('[').next().and_then(|head| head.rfind('.'));
    let (namespace, class) = dot.and_then(|dot| full_name.split_at_checked(dot)).unwrap_or(("", full_name));
    json!({"class": class.trim_start_matches('.'), "ns": namespace, "asm": assembly})
}

fn bracketed<'a>(step: &'a str, name: &str) -> Option<&'a str> {
    step.strip_prefix(name)?.strip_prefix('[')?.strip_suffix(']')
}

/// An override's path shows that a field is a list, where its script was not there to say so.
fn as_list<'a>(place: &'a mut Value, kind: &Type) -> Option<&'a mut Vec<Value>> {
    match place {
        Value::Null => *place = Value::Array(Vec::new()),
        Value::String(packed) => *place = unpack(packed, kind.item())?.into(),
        Value::Number(packed) => *place = unpack(&packed.to_string(), kind.item())?.into(),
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
