//! Compares what two versions of a prefab instance override, and puts each difference under the object that it affects.

use std::collections::{HashMap, HashSet};

use scenegate_unity_files::scene::{Object, Part, Scene};
use scenegate_unity_files::{Reference, Value as Saved};
use serde_json::Value;

use super::fields::told_apart;
use super::numbers;
use super::pairing::Pairing;
use super::side::{Item, Side};
use crate::diff::{BOOKKEEPING, Difference, Findings, Kind};
use crate::offline::{drift, field_changes};

/// A part of the prefab, and the path of one of its fields.
type Place = (Reference, String);

pub(super) fn compare<'a>(pairing: &Pairing<'a>, old: Item<'a>, new: Item<'a>, findings: &mut Findings) {
    let Some((mut old, mut new)) = Instance::new(pairing.before, old).zip(Instance::new(pairing.after, new)) else {
        return;
    };
    for (holder, other, kind) in [(&new, &old, Kind::Removed), (&old, &new, Kind::Added)] {
        let known: HashSet<Reference> = other.removals().collect();
        for target in holder.removals().filter(|target| !known.contains(target)) {
            let of_override = Some(if kind == Kind::Removed { Kind::Added } else { Kind::Removed });
            findings.add(|| Difference { kind, of_override, ..other.about(target) });
        }
    }

    let is_unchanged = |place: &Place| match (old.changes.get(place), new.changes.get(place)) {
        (Some(&old), Some(&new)) => {
            old.get("value").text() == new.get("value").text() && pairing.is_same_target(pointer(old), pointer(new))
        }
        // It went with its target, whose removal is reported here or in the prefab.
        (Some(_), None) => old.part(place.0).is_some() && new.part(place.0).is_none() && !new.is_partial,
        (None, _) => false,
    };
    let places = new.changes.keys().chain(old.changes.keys().filter(|place| !new.changes.contains_key(place)));
    let mut places: Vec<Place> = places.filter(|place| !is_unchanged(place)).cloned().collect();
    places.sort_by_cached_key(|(target, path)| {
        let object = new.part(*target).and_then(|part| new.side.saved.path_of(part));
        (object, target.file_id, target.guid, path.clone())
    });
    for place in &places {
        if let Some(difference) = changed(pairing, &mut old, &mut new, place) {
            findings.add(|| difference);
        }
    }
}

/// `None` if the field has the value that it had, as when Unity saves an override that repeats the prefab.
fn changed(pairing: &Pairing<'_>, old: &mut Instance<'_>, new: &mut Instance<'_>, place: &Place) -> Option<Difference> {
    let (target, path) = place;
    let changes = [old.changes.get(place).copied(), new.changes.get(place).copied()];
    let values = [old.value(place), new.value(place)];
    let is_same = match (&changes, &values) {
        (&[Some(old), Some(new)], _) if !pairing.is_same_target(pointer(old), pointer(new)) => false,
        (_, [Some(Value::String(old)), Some(Value::String(new))]) => old == new && changes.iter().any(Option::is_none),
        ([Some(old), Some(new)], _) => numbers::are_equal(&old.get("value").text(), &new.get("value").text()),
        (_, [Some(old), Some(new)]) => are_equal(old, new),
        _ => false,
    };
    if is_same {
        return None;
    }

    let part = new.part(*target);
    let [before, after] = told_apart(values, changes.map(|change| change.map(written)));
    let [old_change, new_change] = &changes;
    let is_name = path == "m_Name" && part.is_some_and(Part::is_game_object);
    let kind = match part {
        _ if is_name => Kind::Renamed,
        Some(_) if path.contains(".Array.data[") => Kind::of(&before, &after),
        _ => Kind::Changed,
    };
    let about = new.about(*target);
    let class = part.and_then(|part| new.side.saved.class(part));
    let reader = new.side.reader;
    Some(Difference {
        kind,
        field: (!is_name).then(|| field_changes::field_name(path)),
        before,
        after,
        of_override: Some(Kind::of(old_change, new_change)),
        stale: about.stale || class.is_some_and(|class| drift::is_stale_path(reader, &class.declared(reader), path)),
        ..about
    })
}

/// Two references without a name may point at different parts of a model.
fn are_equal(old: &Value, new: &Value) -> bool {
    let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    numbers::are_equal(&text(old), &text(new)) && !new.get("name").is_some_and(Value::is_null)
}

fn pointer(change: Saved<'_>) -> Reference {
    change.get("objectReference").reference().unwrap_or(Reference { file_id: 0, guid: None })
}

/// The one of an override's two slots that is in use.
fn written(change: Saved<'_>) -> Saved<'_> {
    change.get(if pointer(change).file_id == 0 { "value" } else { "objectReference" })
}

/// One version of an instance.
struct Instance<'a> {
    side: &'a Side<'a>,
    item: Item<'a>,
    root: &'a Object,
    /// Whether it holds a model or prefab that was not read.
    is_partial: bool,
    changes: HashMap<Place, Saved<'a>>,
    /// The fields of each part that was asked for, after all overrides.
    fields: HashMap<Reference, Value>,
}

impl<'a> Instance<'a> {
    fn new(side: &'a Side<'a>, item: Item<'a>) -> Option<Self> {
        let root = item.object()?;
        let changes = item.document.body.get("m_Modification").get("m_Modifications").items().filter_map(|change| {
            let path = change.get("propertyPath").text();
            let is_real = !BOOKKEEPING.iter().any(|key| path.starts_with(key));
            is_real.then_some(((change.get("target").reference()?, path.into_owned()), change))
        });
        let is_partial = side.saved.scene.is_partial() && has_stand_in(&side.saved.scene, root);
        Some(Self { side, item, root, is_partial, changes: changes.collect(), fields: HashMap::new() })
    }

    fn removals(&self) -> impl Iterator<Item = Reference> {
        let changes = self.item.document.body.get("m_Modification");
        let removed = changes.get("m_RemovedGameObjects").items().chain(changes.get("m_RemovedComponents").items());
        removed.filter_map(Saved::reference).filter(|target| target.file_id != 0)
    }

    fn part(&self, target: Reference) -> Option<Part<'a>> {
        let is_in_source = self.item.document.source_prefab()?.guid == target.guid;
        self.side.saved.scene.override_target(self.item.document.file_id, target).filter(|_| is_in_source)
    }

    fn about(&self, target: Reference) -> Difference {
        self.part(target).and_then(|part| self.side.about_part(part)).unwrap_or_else(|| Difference {
            component: Some(format!("(part {})", target.file_id)),
            stale: !self.is_partial,
            ..self.side.about_object(self.root)
        })
    }

    /// What the field holds in this instance. `None` if neither the prefab nor an override tells.
    fn value(&mut self, place: &Place) -> Option<Value> {
        let (Side { reader, saved, .. }, (target, path)) = (self.side, place);
        let loaded = self.part(*target).and_then(|part| {
            if path == "m_Name" && part.is_game_object() {
                return Some(part.object()?.name.as_str().into());
            }
            let read = || field_changes::of_part(reader, saved, part).map(|(fields, _)| fields).unwrap_or_default();
            let kind = saved.class(part).map(|class| class.declared(reader)).unwrap_or_default();
            field_changes::value_at(reader, self.fields.entry(*target).or_insert_with(read), &kind, path)
        });
        loaded.or_else(|| Some(field_changes::written_value(reader, *self.changes.get(place)?, self.side.home())))
    }
}

fn has_stand_in(scene: &Scene, root: &Object) -> bool {
    let mut pending = vec![root];
    while let Some(object) = pending.pop() {
        if object.is_stand_in {
            return true;
        }
        pending.extend(scene.children(object));
    }
    false
}
