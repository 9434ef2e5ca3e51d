//! Compares the fields of one saved object. What differs is found in the saved text, so that no change depends on a
//! script being understood. The script's types only give former names, and the form in which a value is shown.

use std::collections::{HashMap, HashSet};
use std::hash::{BuildHasher, Hash, Hasher, RandomState};

use scenegate_unity_files::{Document, Reference, Shape, Value as Saved, known};
use serde_json::{Value, json};

use super::numbers;
use super::pairing::Pairing;
use super::side::{Item, Role, Side};
use crate::csharp::Type;
use crate::diff::{BOOKKEEPING, Difference, Findings, Kind, changed_items};
use crate::offline::fields::{HIDDEN, VERSION, managed_type, member};
use crate::offline::scalars::unpack;
use crate::offline::script_types;

/// The Inspector hides these, and yet a change to them matters.
const HIDDEN_YET_REAL: [&str; 3] = ["m_Script", "m_ObjectHideFlags", "m_EditorHideFlags"];
const META_BOOKKEEPING: [&str; 3] = ["fileFormatVersion", "timeCreated", "licenseType"];
const SETS: [&str; 3] = ["m_ValidKeywords", "m_InvalidKeywords", "disabledShaderPasses"];
/// They are on unless a file says otherwise.
const SWITCHES: [&str; 7] = [
    "m_IsActive",
    "m_Enabled",
    "m_RaycastTarget",
    "m_Maskable",
    "m_ImplicitCom",
    "m_ImplicitTensor",
    "m_UseViewFrustumForShadowCasterCull",
];

/// A value under a name that it has in both versions.
#[derive(Clone)]
struct Entry<'a> {
    /// As it follows its owner in a field's path, such as `.speed` or `[2,0,0]`.
    step: String,
    value: Saved<'a>,
    kind: Type,
}

pub(super) struct FieldComparison<'a> {
    pairing: &'a Pairing<'a>,
    about: Difference,
    /// Its class is a script, and not one of Unity's own, such as `Image`.
    is_script: bool,
    /// Seeded anew, so that no file can be made to hide a change behind an equal hash.
    hasher: RandomState,
    findings: &'a mut Findings,
}

impl<'a> FieldComparison<'a> {
    pub fn run(pairing: &'a Pairing<'a>, old: Item<'_>, new: Item<'_>, has_moved: bool, findings: &'a mut Findings) {
        let bodies = [old, new].map(|item| item.document.body);
        let is_old_prefab = bodies.iter().any(|body| body.get("m_PrefabInternal").local_id().is_some());
        let is_compared = |value: &Saved<'_>| match value.key() {
            // The hierarchy tells of these, except of a parent inside a model.
            "m_GameObject" | "m_Component" | "m_Modification" | "m_ParentPrefab" | "m_SourcePrefab" => {
                matches!(new.role, Role::Other)
            }
            "m_Father" => !has_moved,
            "m_IsPrefabParent" | "m_IsPrefabAsset" | "m_RootGameObject" => false,
            // Before 2018.3, Unity itself hid a prefab's deeper objects.
            "m_ObjectHideFlags" if is_old_prefab => false,
            key if new.document.class_id == 0 => !META_BOOKKEEPING.contains(&key),
            key => HIDDEN_YET_REAL.contains(&key) || !(HIDDEN.contains(&key) || BOOKKEEPING.contains(&key)),
        };
        let [old_fields, new_fields] = [old, new].map(|item| {
            let mut fields: Vec<Saved<'_>> = item.document.body.items().filter(is_compared).collect();
            if item.document.class_id == Document::PREFAB_INSTANCE && item.object().is_some() {
                let body = item.document.body;
                fields.push(body.either("m_SourcePrefab", "m_ParentPrefab"));
                fields.extend((!has_moved).then(|| body.get("m_Modification").get("m_TransformParent")));
            }
            fields
        });
        if are_identical(pairing, old_fields.iter().copied(), new_fields.iter().copied()) {
            return;
        }
        let known_name = new.document.body.get("m_Script").reference().and_then(known::script);
        let is_script = new.document.class_id == Document::MONO_BEHAVIOUR
            && !known_name.is_some_and(|name| name.starts_with("UnityEngine."));
        let mut comparison =
            Self { pairing, about: pairing.after.about(new), is_script, hasher: RandomState::new(), findings };
        let kind = pairing.after.declared(new.document);
        let [old_fields, new_fields] = [old_fields, new_fields].map(|fields| comparison.members(fields, &kind, None));
        comparison.entries("", &old_fields, &new_fields, true);
    }

    fn values(&mut self, path: &str, kind: &Type, old: Saved<'_>, new: Saved<'_>) {
        if is_identical(self.pairing, old, new) || (is_blank(old, false) && is_blank(new, false)) {
            return;
        }
        if is_scalar(old) && is_scalar(new) {
            return self.scalars(path, kind, old, new);
        }
        if [old, new].into_iter().any(|value| is_scalar(value) || reference(value).is_some()) {
            return self.report(path, kind, Some(old), Some(new));
        }
        if let Some((old, new)) = self.named_items(path, old).zip(self.named_items(path, new)) {
            self.entries(path, &old, &new, false);
        } else if is_list(old) || is_list(new) {
            self.lists(path, kind.item(), old, new);
        } else {
            let [old, new] = [old, new].map(|map| self.members(map.items().collect(), kind, Some(map)));
            self.entries(path, &old, &new, true);
        }
    }

    fn scalars(&mut self, path: &str, kind: &Type, old: Saved<'_>, new: Saved<'_>) {
        let (old_text, new_text) = (old.text(), new.text());
        let unpacked = |text: &str| matches!(kind, Type::List(_)).then(|| unpack(text, kind.item())).flatten();
        if let Some((old, new)) = unpacked(&old_text).zip(unpacked(&new_text)).filter(|(old, new)| old != new) {
            for [from, to] in changed_items(&old, &new) {
                let values = || [from.and_then(|at| old.get(at).cloned()), to.and_then(|at| new.get(at).cloned())];
                self.add(Kind::of(&from, &to), &format!("{path}[{}]", to.or(from).unwrap_or_default()), values);
            }
        } else if is_text(kind, new.key()) || !numbers::are_equal(&old_text, &new_text) {
            self.report(path, kind, Some(old), Some(new));
        }
    }

    fn lists(&mut self, path: &str, kind: &Type, old: Saved<'_>, new: Saved<'_>) {
        let Pairing { before, after, .. } = *self.pairing;
        let [(old_hashes, old_items), (new_hashes, new_items)] = [(before, old), (after, new)].map(|(side, list)| {
            let mut items: Vec<(u64, Saved<'_>)> = list.items().map(|item| (self.hash(side, item), item)).collect();
            if SETS.contains(&list.key()) {
                items.sort_by_key(|(_, item)| item.text());
            }
            items.into_iter().collect::<(Vec<_>, Vec<_>)>()
        });
        for [from, to] in changed_items(&old_hashes, &new_hashes) {
            let path = format!("{path}[{}]", to.or(from).unwrap_or_default());
            match (from.and_then(|at| old_items.get(at).copied()), to.and_then(|at| new_items.get(at).copied())) {
                (Some(old), Some(new)) => self.values(&path, kind, old, new),
                (old, new) => self.report(&path, kind, old, new),
            }
        }
    }

    /// `are_fields` of a class, and not the entries of a dictionary.
    fn entries(&mut self, path: &str, old: &[Entry<'_>], new: &[Entry<'_>], are_fields: bool) {
        let earlier: HashMap<&str, &Entry<'_>> = old.iter().map(|entry| (entry.step.as_str(), entry)).collect();
        let later: HashSet<&str> = new.iter().map(|entry| entry.step.as_str()).collect();
        for Entry { step, value, kind } in old.iter().filter(|entry| !later.contains(entry.step.as_str())) {
            if !(are_fields && is_blank(*value, false)) {
                self.report(&format!("{path}{step}"), kind, Some(*value), None);
            }
        }
        for Entry { step, value, kind } in new {
            // Each version of Unity gives its own classes new fields, and most of them start at zero.
            let is_unitys = !self.is_script && (path.is_empty() || value.key().starts_with("m_"));
            match earlier.get(step.as_str()) {
                Some(old) => self.values(&format!("{path}{step}"), kind, old.value, *value),
                None if are_fields && is_blank(*value, is_unitys && !SWITCHES.contains(&value.key())) => {}
                None => self.report(&format!("{path}{step}"), kind, None, Some(*value)),
            }
        }
    }

    /// A map's values under their present names. A key that repeats is numbered.
    fn members<'v>(&self, values: Vec<Saved<'v>>, owner: &Type, map: Option<Saved<'v>>) -> Vec<Entry<'v>> {
        let reader = self.pairing.after.reader;
        let layout = script_types::layout(reader, owner);
        let keys: HashSet<&str> = values.iter().map(|value| value.key()).collect();
        let mut counts: HashMap<&str, usize> = HashMap::new();
        let mut entries = Vec::new();
        for &value in values.iter().filter(|value| value.exists() && value.key() != VERSION) {
            let (key, kind) = member(layout.as_deref(), value.key());
            let key = if keys.contains(key) { value.key() } else { key };
            let key = if key == "m_ParentPrefab" { "m_SourcePrefab" } else { key };
            let managed = map.filter(|_| key == "data").and_then(|map| managed_type(reader, map));
            let step = match *counts.entry(key).and_modify(|count| *count += 1).or_default() {
                0 => format!(".{key}"),
                count => format!(".{key}[{count}]"),
            };
            entries.push(Entry { step, value, kind: managed.unwrap_or(kind) });
        }
        entries
    }

    /// The entries of what Unity saves as a list but reads as a dictionary, so that their order means nothing.
    fn named_items<'v>(&self, path: &str, list: Saved<'v>) -> Option<Vec<Entry<'v>>> {
        let is_material = path.starts_with(".m_SavedProperties.m_") && path.matches('.').count() == 2;
        let entry = |item: Saved<'v>| {
            let (name, value) = match item.items().take(3).collect::<Vec<_>>().as_slice() {
                [id, ..] if list.key() == "RefIds" && id.key() == "rid" => (format!("rid {}", id.text()), item),
                &[name, value] if !self.is_script && (name.key(), value.key()) == ("first", "second") => {
                    (words(name), value)
                }
                &[value] if is_material => (value.key().to_owned(), value),
                _ => return None,
            };
            let step = if is_material { format!(".{name}") } else { format!("[{name}]") };
            Some(Entry { step, value, kind: Type::Unknown })
        };
        let is_collection = is_list(list) || list.items().all(|item| item.key() == "data");
        let entries: Vec<Entry<'v>> = is_collection.then(|| list.items().map(entry).collect::<Option<_>>())??;
        let names: HashSet<&str> = entries.iter().map(|entry| entry.step.as_str()).collect();
        (names.len() == entries.len()).then_some(entries)
    }

    fn hash(&self, side: &Side<'_>, value: Saved<'_>) -> u64 {
        let mut hasher = self.hasher.build_hasher();
        match reference(value) {
            Some(reference) => self.pairing.target(side, reference).hash(&mut hasher),
            None if is_scalar(value) => value.text().hash(&mut hasher),
            None => value.items().for_each(|item| (item.key(), self.hash(side, item)).hash(&mut hasher)),
        }
        hasher.finish()
    }

    fn report(&mut self, path: &str, kind: &Type, old: Option<Saved<'_>>, new: Option<Saved<'_>>) {
        let Pairing { before, after, .. } = *self.pairing;
        self.add(Kind::of(&old, &new), path, || {
            let shown = [old.map(|old| before.show(old, kind)), new.map(|new| after.show(new, kind))];
            told_apart(shown, [old, new])
        });
    }

    fn add(&mut self, kind: Kind, path: &str, values: impl FnOnce() -> [Option<Value>; 2]) {
        self.findings.add(|| {
            let [before, after] = values();
            let field = Some(path.strip_prefix('.').unwrap_or(path).to_owned());
            Difference { kind, field, before, after, ..self.about.clone() }
        });
    }
}

/// Adds what the file says to two values that would read alike, and to a reference that has no name.
pub(super) fn told_apart(mut shown: [Option<Value>; 2], saved: [Option<Saved<'_>>; 2]) -> [Option<Value>; 2] {
    let without_id = |value: &Option<Value>| {
        let mut value = value.clone();
        value.as_mut().and_then(Value::as_object_mut).map(|fields| fields.shift_remove("id"));
        value
    };
    let [before, after] = shown.each_ref().map(without_id);
    let are_alike = before == after;
    for (shown, saved) in shown.iter_mut().zip(saved).filter_map(|(shown, saved)| shown.as_mut().zip(saved)) {
        match reference(saved) {
            Some(Reference { file_id, .. })
                if file_id != 0 && (are_alike || shown.get("name").is_none_or(Value::is_null)) =>
            {
                if !shown.is_object() {
                    *shown = json!({"name": null, "type": null, "unresolved": true});
                }
                shown.as_object_mut().map(|fields| fields.insert("fileId".into(), file_id.to_string().into()));
            }
            None if are_alike && is_scalar(saved) => *shown = saved.text().into(),
            _ => {}
        }
    }
    shown
}

/// Only what has a reference's keys and no others, so that no value hides beside them.
pub(super) fn reference(value: Saved<'_>) -> Option<Reference> {
    let has_its_keys = value.items().all(|item| matches!(item.key(), "fileID" | "guid" | "type"));
    has_its_keys.then(|| value.reference())?
}

fn is_identical(pairing: &Pairing<'_>, old: Saved<'_>, new: Saved<'_>) -> bool {
    match (is_scalar(old), is_scalar(new)) {
        (true, true) => old.text() == new.text(),
        (false, false) => match reference(old).zip(reference(new)) {
            Some((old, new)) => pairing.is_same_target(old, new),
            None => are_identical(pairing, old.items(), new.items()),
        },
        _ => false,
    }
}

fn are_identical<'v, 'w>(
    pairing: &Pairing<'_>,
    mut old: impl Iterator<Item = Saved<'v>>,
    mut new: impl Iterator<Item = Saved<'w>>,
) -> bool {
    old.all(|old| new.next().is_some_and(|new| old.key() == new.key() && is_identical(pairing, old, new)))
        && new.next().is_none()
}

fn is_scalar(value: Saved<'_>) -> bool {
    !matches!(value.shape(), Shape::Map | Shape::List)
}

/// Older files repeat a key where newer ones have a list.
fn is_list(value: Saved<'_>) -> bool {
    let mut keys = value.items().map(Saved::key);
    value.shape() == Shape::List || keys.next().is_some_and(|first| keys.next() == Some(first))
}

/// Whether it is empty text, an empty list or an empty reference, or is made of such.
fn is_blank(value: Saved<'_>, counts_zero: bool) -> bool {
    match (value.shape(), reference(value)) {
        (_, Some(reference)) => reference.file_id == 0,
        (Shape::List, _) => value.items().next().is_none(),
        (Shape::Map, _) => value.items().all(|item| item.key() == VERSION || is_blank(item, counts_zero)),
        _ => value.text().is_empty() || (counts_zero && numbers::are_equal(&value.text(), "0")),
    }
}

/// Whether `1.0` and `1` would differ in this field.
fn is_text(kind: &Type, key: &str) -> bool {
    let key = key.to_ascii_lowercase();
    match kind {
        Type::Unknown => ["name", "text", "version"].iter().any(|ending| key.ends_with(ending)),
        kind => matches!(kind, Type::Text),
    }
}

/// All the text in a value, such as `2,0,0` for a tile's position.
fn words(value: Saved<'_>) -> String {
    match is_scalar(value) {
        true => value.text().into_owned(),
        false => value.items().map(words).collect::<Vec<_>>().join(","),
    }
}
