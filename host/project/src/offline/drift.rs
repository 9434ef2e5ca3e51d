//! How saved fields differ from those that a script declares now. Unity rewrites a file only when it is saved.

use serde_json::{Map, Value};

use super::reader::Reader;
use super::script_types;
use crate::csharp::{Layout, Type};

const MAX_NAMED: usize = 10;
const MAX_LISTED: usize = 200;

/// Whether a saved key is surely no field of this class, so that Unity ignores it.
pub(super) fn is_stale(layout: &Layout, key: &str) -> bool {
    let is_unitys = layout.is_unity_object()
        && (["m_Enabled", "references"].contains(&key) || super::fields::HIDDEN.contains(&key));
    layout.is_complete() && !is_unitys && layout.member(key).is_none()
}

/// The layout of a type whose values are saved in place.
pub(super) fn inline_layout(reader: &Reader<'_>, kind: &Type) -> Option<std::rc::Rc<Layout>> {
    script_types::layout(reader, kind).filter(|layout| !layout.is_unity_object())
}

/// Whether a path such as `waves[0].count` or `waves.Array.data[0].count` leads through a key that is stale.
pub(super) fn is_stale_path(reader: &Reader<'_>, root: &Type, path: &str) -> bool {
    let mut layout = script_types::layout(reader, root);
    for key in keys(path) {
        let Some(owner) = layout.filter(|_| !path.starts_with("managedReferences[")) else { return false };
        if is_stale(&owner, key) {
            return true;
        }
        layout = owner.member(key).and_then(|member| inline_layout(reader, member.kind.item()));
    }
    false
}

/// The field names in a path, without its indexes.
pub(super) fn keys(path: &str) -> impl Iterator<Item = &str> {
    let mut previous = "";
    let steps =
        path.split('.').filter(move |&step| std::mem::replace(&mut previous, step) != "Array" && step != "Array");
    steps.map(|step| step.split('[').next().unwrap_or(step))
}

#[derive(Default)]
pub(super) struct Drift {
    /// The values of keys that are no longer fields, by path.
    stale: Map<String, Value>,
    unsaved: Vec<String>,
}

impl Drift {
    /// Removes the stale keys from `fields`, as Unity does when it loads them.
    pub fn take_from(reader: &Reader<'_>, fields: &mut Value, kind: &Type) -> Self {
        let mut drift = Self::default();
        if let Some(layout) = script_types::layout(reader, kind) {
            drift.visit(reader, fields, &layout, "");
        }
        drift
    }

    fn visit(&mut self, reader: &Reader<'_>, value: &mut Value, layout: &Layout, path: &str) {
        let inner = |key: &str| if path.is_empty() { key.to_owned() } else { format!("{path}.{key}") };
        match value {
            Value::Array(items) => {
                for (position, item) in items.iter_mut().enumerate() {
                    self.visit(reader, item, layout, &format!("{path}[{position}]"));
                }
            }
            Value::Object(fields) => {
                fields.retain(|key, value| {
                    let is_kept = !is_stale(layout, key);
                    if !is_kept && self.stale.len() < MAX_LISTED {
                        self.stale.insert(inner(key), value.take());
                    }
                    is_kept
                });
                for member in &layout.members {
                    match (fields.get_mut(&member.key), inline_layout(reader, member.kind.item())) {
                        (Some(value), Some(layout)) => self.visit(reader, value, &layout, &inner(&member.key)),
                        (None, _)
                            if !member.is_conditional
                                && self.unsaved.len() < MAX_LISTED
                                && is_saved(reader, &member.kind) =>
                        {
                            self.unsaved.push(inner(&member.key));
                        }
                        _ => {}
                    }
                }
            }
            _ => {}
        }
    }

    /// Warns of it, and gives the keys to add to a result.
    pub fn report(self, reader: &Reader<'_>, class: &str) -> Vec<(&'static str, Value)> {
        let mut keys = Vec::new();
        if !self.stale.is_empty() {
            let names = some_of(self.stale.keys());
            reader
                .warnings
                .add(format!("These saved keys are no longer fields of {class}, so Unity ignores them: {names}."));
            keys.push(("staleFields", self.stale.into()));
        }
        if !self.unsaved.is_empty() {
            let names = some_of(self.unsaved.iter());
            reader
                .warnings
                .add(format!("These fields of {class} are not saved, so they have their defaults: {names}."));
            keys.push(("unsavedFields", self.unsaved.into()));
        }
        keys
    }
}

/// Whether Unity surely saves a field of this type.
fn is_saved(reader: &Reader<'_>, kind: &Type) -> bool {
    match kind.item() {
        Type::Unknown | Type::List(_) => false,
        class @ Type::Class(_) => script_types::layout(reader, class).is_some_and(|layout| {
            let is_serialisable =
                layout.lineage.first().is_some_and(|class| class.parts.iter().any(|part| part.is_serialisable));
            layout.is_unity_object() || (is_serialisable && !layout.members.is_empty())
        }),
        _ => true,
    }
}

fn some_of<'a>(names: impl ExactSizeIterator<Item = &'a String>) -> String {
    let more = if names.len() > MAX_NAMED { " and more" } else { "" };
    names.take(MAX_NAMED).map(String::as_str).collect::<Vec<_>>().join(", ") + more
}
