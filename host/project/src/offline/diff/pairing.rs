//! Finds which item of one version is which of the other: by file id, or else by place and type.

use std::collections::{HashMap, HashSet, VecDeque};
use std::hash::Hash;
use std::mem::discriminant;

use scenegate_unity_files::Reference;

use super::side::{Item, Key, Role, Side};

pub(super) struct Pairing<'a> {
    pub before: &'a Side<'a>,
    pub after: &'a Side<'a>,
    /// The earlier form of each item, by its later file id.
    earlier: HashMap<i64, Item<'a>>,
    /// By earlier file id.
    later_ids: HashMap<i64, i64>,
}

impl<'a> Pairing<'a> {
    pub fn new(before: &'a Side<'a>, after: &'a Side<'a>) -> Self {
        let mut pairing = Self { before, after, earlier: HashMap::new(), later_ids: HashMap::new() };
        pairing
            .pair_by(|_, _, Item { document, role }| Some((document.file_id, document.class_id, discriminant(&role))));
        pairing.pair_by(|_, side, Item { document, role }| match role {
            Role::Object(object) => Some((side.saved.scene.path(object), document.source_prefab())),
            _ => None,
        });
        pairing.pair_by(|pairing, side, Item { document, role }| {
            let owner = match role {
                Role::Object(_) => return None,
                Role::Component(object) => Some(pairing.shared_key(side, side.key_of(object))),
                Role::Other => None,
            };
            Some((owner, document.class_id, side.type_name(document), document.body.get("m_Name").text()))
        });
        pairing
    }

    /// Pairs the items that are left and have the same mark, in their order.
    fn pair_by<M: Eq + Hash>(&mut self, mark: impl Fn(&Self, &Side<'a>, Item<'a>) -> Option<M>) {
        let mut waiting: HashMap<M, VecDeque<Item<'a>>> = HashMap::new();
        for item in self.removed() {
            if let Some(mark) = mark(self, self.before, item) {
                waiting.entry(mark).or_default().push_back(item);
            }
        }
        let after = self.after;
        for &item in &after.items {
            let is_open = !waiting.is_empty() && self.earlier(item).is_none();
            let found = is_open.then(|| waiting.get_mut(&mark(self, after, item)?)?.pop_front()).flatten();
            if let Some(earlier) = found {
                self.earlier.insert(item.document.file_id, earlier);
                self.later_ids.insert(earlier.document.file_id, item.document.file_id);
            }
        }
    }

    pub fn earlier(&self, item: Item<'_>) -> Option<Item<'a>> {
        self.earlier.get(&item.document.file_id).copied()
    }

    pub fn removed(&self) -> impl Iterator<Item = Item<'a>> {
        self.before.items.iter().copied().filter(|item| !self.later_ids.contains_key(&item.document.file_id))
    }

    /// The file ids of the items that only the later version has.
    pub fn added_ids(&self) -> HashSet<i64> {
        self.after.items.iter().map(|item| item.document.file_id).filter(|id| !self.earlier.contains_key(id)).collect()
    }

    /// A key of either version, in the form that it has in the later one.
    pub fn shared_key(&self, side: &Side<'_>, key: Key) -> Key {
        let later = |id: i64| self.later_ids.get(&id).copied().unwrap_or(id);
        match key {
            _ if std::ptr::eq(side.saved, self.after.saved) => key,
            Key::Own(id) => Key::Own(later(id)),
            Key::Inherited { instance, source_id } => Key::Inherited { instance: later(instance), source_id },
            Key::Asset(..) => key,
        }
    }

    pub fn target(&self, side: &Side<'_>, reference: Reference) -> Key {
        self.shared_key(side, side.target(reference))
    }

    /// Whether a reference of each version points at the same thing.
    pub fn is_same_target(&self, before: Reference, after: Reference) -> bool {
        self.target(self.before, before) == self.target(self.after, after)
    }
}
