//! Finds the objects and components that have changed places with their siblings.

use std::collections::{HashMap, HashSet};

use scenegate_unity_files::scene::Object;

use super::pairing::Pairing;
use super::side::{Key, Side};
use crate::diff::out_of_order;

/// The earlier and the later index of each one that moved.
pub(super) fn reordered(pairing: &Pairing<'_>) -> HashMap<Key, [usize; 2]> {
    let Pairing { before, after, .. } = *pairing;
    let key = |side: &Side<'_>, object: &Object| pairing.shared_key(side, side.key_of(object));
    let children = |side: &Side<'_>, parent: Option<&Object>| -> Vec<Key> {
        match parent {
            Some(parent) => side.saved.scene.children(parent).map(|child| key(side, child)).collect(),
            None => side.saved.scene.roots().map(|root| key(side, root)).collect(),
        }
    };
    let components = |side: &Side<'_>, object: &Object| -> Vec<Key> {
        side.saved.scene.components(object).map(|part| pairing.shared_key(side, Key::of_part(part))).collect()
    };

    let earlier: HashMap<Key, &Object> =
        before.saved.scene.objects().iter().map(|object| (key(before, object), object)).collect();
    let mut moved: HashMap<Key, [usize; 2]> = among(&children(before, None), &children(after, None)).collect();
    for new in after.saved.scene.objects() {
        if let Some(&old) = earlier.get(&key(after, new)) {
            moved.extend(among(&children(before, Some(old)), &children(after, Some(new))));
            moved.extend(among(&components(before, old), &components(after, new)));
        }
    }
    moved
}

/// The order of what comes from a prefab is that prefab's affair, so only the file's own can have moved.
fn among(before: &[Key], after: &[Key]) -> impl Iterator<Item = (Key, [usize; 2])> + use<> {
    let mut moved = Vec::new();
    if before != after {
        let own =
            |keys: &[Key]| -> Vec<Key> { keys.iter().copied().filter(|key| matches!(key, Key::Own(_))).collect() };
        let overtaking = out_of_order(&own(before), &own(after));
        let earlier = places(before, after);
        moved.extend(places(after, before).into_iter().filter_map(|(key, new)| {
            let old = earlier.get(&key)?;
            (overtaking.contains(&key) || old.inherited_ahead != new.inherited_ahead)
                .then_some((key, [old.index, new.index]))
        }));
    }
    moved.into_iter()
}

struct Place {
    index: usize,
    /// Of those that both versions have.
    inherited_ahead: usize,
}

fn places(keys: &[Key], others: &[Key]) -> HashMap<Key, Place> {
    let others: HashSet<&Key> = others.iter().collect();
    let mut places = HashMap::new();
    let mut inherited_ahead = 0;
    for (index, &key) in keys.iter().enumerate() {
        match key {
            Key::Own(_) => drop(places.insert(key, Place { index, inherited_ahead })),
            _ => inherited_ahead += usize::from(others.contains(&key)),
        }
    }
    places
}
