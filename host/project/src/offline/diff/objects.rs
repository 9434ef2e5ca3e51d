//! Compares two versions of a file of objects. It reports what this file says, and not what changed in its prefabs.

use std::collections::{HashMap, HashSet};

use scenegate_unity_files::scene::Object;
use scenegate_unity_files::{Document, paths};
use serde_json::Value;

use super::fields::FieldComparison;
use super::pairing::Pairing;
use super::side::{Item, Key, Role, Side};
use super::{order, overrides};
use crate::diff::{Difference, Findings, Kind};

/// For a file that only one version has.
pub(super) fn list(side: &Side<'_>, kind: Kind, findings: &mut Findings) {
    let ids = side.items.iter().map(|item| item.document.file_id).collect();
    for &item in side.items.iter().filter(|&&item| !goes_with_its_object(side, item, &ids)) {
        findings.add(|| side.whole(item, kind));
    }
}

pub(super) fn compare(before: &Side<'_>, after: &Side<'_>, findings: &mut Findings) {
    let pairing = &Pairing::new(before, after);
    let removed_ids: HashSet<i64> = pairing.removed().map(|item| item.document.file_id).collect();
    let added_ids = pairing.added_ids();
    let removed = pairing.removed().filter(|&item| !goes_with_its_object(before, item, &removed_ids));
    let kept_or_added = after.items.iter().filter(|&&item| !goes_with_its_object(after, item, &added_ids));
    let mut pairs: Vec<[Option<Item<'_>>; 2]> = removed
        .map(|item| [Some(item), None])
        .chain(kept_or_added.map(|&item| [pairing.earlier(item), Some(item)]))
        .collect();

    // What is gone comes first, and the rest in the order of the hierarchy.
    let ranks: HashMap<Key, usize> = after.saved.scene.objects().iter().map(|one| after.key_of(one)).zip(0..).collect();
    let rank =
        |side: &Side<'_>, item: Item<'_>| ranks.get(&pairing.shared_key(side, side.key_of(item.object()?))).copied();
    pairs.sort_by_cached_key(|pair| match *pair {
        [_, Some(new)] => Some(rank(after, new).unwrap_or(usize::MAX)),
        [old, None] => rank(before, old?),
    });

    let mut comparison = Comparison { pairing, reordered: order::reordered(pairing), findings };
    for pair in pairs {
        match pair {
            [Some(old), Some(new)] => comparison.both(old, new),
            [Some(old), None] => comparison.findings.add(|| before.whole(old, Kind::Removed)),
            [None, Some(new)] => comparison.findings.add(|| after.whole(new, Kind::Added)),
            [None, None] => {}
        }
    }
}

/// Whether it is a component that came or went with its object, which then names it.
fn goes_with_its_object(side: &Side<'_>, item: Item<'_>, ids: &HashSet<i64>) -> bool {
    let Role::Component(object) = item.role else { return false };
    ids.contains(&item.document.file_id) && matches!(side.key_of(object), Key::Own(id) if ids.contains(&id))
}

struct Comparison<'a> {
    pairing: &'a Pairing<'a>,
    reordered: HashMap<Key, [usize; 2]>,
    findings: &'a mut Findings,
}

impl Comparison<'_> {
    fn both(&mut self, old: Item<'_>, new: Item<'_>) {
        let Pairing { before, after, .. } = *self.pairing;
        let is_instance = new.document.class_id == Document::PREFAB_INSTANCE && new.object().is_some();
        let names = [old, new].map(|item| item.document.body.get("m_Name").text());
        if let [old_name, new_name] = &names
            && old_name != new_name
        {
            self.add(new, Kind::Renamed, None, names.map(Value::from));
        }

        let objects = old.object().zip(new.object());
        let has_new_parent = objects.is_some_and(|(old, new)| self.has_new_parent(old, new));
        let has_moved = match (new.role, objects) {
            (Role::Component(_), Some((old, new))) => self.key(before, old) != self.key(after, new),
            _ => has_new_parent,
        };
        if let Some((from, to)) = objects.filter(|_| has_moved) {
            self.add(
                new,
                Kind::Moved,
                None,
                [before.saved.scene.path(from), after.saved.scene.path(to)].map(Value::from),
            );
        } else if let Some(&indexes) = self.reordered.get(&Key::Own(new.document.file_id)) {
            let field = if matches!(new.role, Role::Object(_)) { "siblingIndex" } else { "componentIndex" };
            self.add(new, Kind::Moved, Some(field), indexes.map(Value::from));
        }

        // Other files point at a prefab's or an asset's objects by these ids, and lose them.
        let ids = [old, new].map(|item| item.document.file_id);
        if old.document.file_id != new.document.file_id && !paths::has_extension(&after.saved.path, &["unity"]) {
            self.add(new, Kind::Changed, Some("fileID"), ids.map(|id| id.to_string().into()));
        }

        FieldComparison::run(self.pairing, old, new, has_new_parent, self.findings);
        if is_instance {
            overrides::compare(self.pairing, old, new, self.findings);
        }
    }

    fn key(&self, side: &Side<'_>, object: &Object) -> Key {
        self.pairing.shared_key(side, side.key_of(object))
    }

    fn has_new_parent(&self, old: &Object, new: &Object) -> bool {
        let parent = |side: &Side<'_>, object| side.saved.scene.parent(object).map(|parent| self.key(side, parent));
        parent(self.pairing.before, old) != parent(self.pairing.after, new)
    }

    fn add(&mut self, item: Item<'_>, kind: Kind, field: Option<&str>, values: [Value; 2]) {
        let [before, after] = values.map(Some);
        let side = self.pairing.after;
        self.findings.add(|| Difference { kind, field: field.map(str::to_owned), before, after, ..side.about(item) });
    }
}
