//! Shortens the values of a difference, and keeps the place where they differ.

use serde_json::Value;

use super::Difference;

pub(super) const MAX_VALUE_BYTES: usize = 1_000;
/// In the `before` or the `after` of one difference.
pub(crate) const MAX_SHOWN_VALUES: usize = 100;
const LEAD_BYTES: usize = 40;
const CUT: &str = "…";

/// Whether anything was cut.
pub(super) fn shorten(difference: &mut Difference, text_bytes: usize) -> bool {
    let Difference { object, component, field, before, after, above, below, .. } = difference;
    let mut clip = Clip { text_bytes, values: 0, has_cut: false };
    if let (Some(Value::String(before)), Some(Value::String(after))) = (&mut *before, &mut *after) {
        clip.shared_start(before, after);
    }
    for value in [before, after].into_iter().flatten() {
        clip.values = MAX_SHOWN_VALUES;
        clip.value(value);
    }
    clip.text_bytes = MAX_VALUE_BYTES;
    [object].into_iter().chain(component).chain(field).chain(above).chain(below).for_each(|text| clip.text(text));
    clip.has_cut
}

struct Clip {
    text_bytes: usize,
    /// How many more may be shown.
    values: usize,
    has_cut: bool,
}

impl Clip {
    fn shared_start(&mut self, before: &mut String, after: &mut String) {
        let shared = before.bytes().zip(after.bytes()).take_while(|(a, b)| a == b).count();
        let end = before.floor_char_boundary(shared.saturating_sub(LEAD_BYTES));
        if before.len().max(after.len()) > self.text_bytes && end > 0 {
            before.replace_range(..end, CUT);
            after.replace_range(..end, CUT);
            self.has_cut = true;
        }
    }

    fn text(&mut self, text: &mut String) {
        if text.len() > self.text_bytes {
            text.replace_range(text.floor_char_boundary(self.text_bytes).., CUT);
            self.has_cut = true;
        }
    }

    fn value(&mut self, value: &mut Value) {
        self.values = self.values.saturating_sub(1);
        match value {
            Value::String(text) => self.text(text),
            Value::Array(items) => {
                let count = items.len();
                items.retain_mut(|item| self.keeps(item));
                items.extend((items.len() < count).then(|| CUT.into()));
            }
            Value::Object(fields) => {
                let count = fields.len();
                fields.retain(|_, field| self.keeps(field));
                fields.extend((fields.len() < count).then(|| (CUT.to_owned(), CUT.into())));
            }
            _ => {}
        }
    }

    fn keeps(&mut self, value: &mut Value) -> bool {
        let has_room = self.values > 0;
        if has_room {
            self.value(value);
        }
        self.has_cut |= !has_room;
        has_room
    }
}
