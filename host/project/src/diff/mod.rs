//! How two versions of a file differ.
//!
//! [`OfflineEditor::compare`](crate::OfflineEditor::compare) makes a [`FileDiff`] from two versions' bytes, `asset.diff`
//! gives one for each changed file, and [`render`] turns them into text. Unity's objects are compared in
//! `offline/diff`, since their names come from the project.

mod align;
mod clip;
mod lines;
mod text;
mod version;

use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;

pub(crate) use align::{changed_items, out_of_order};
pub(crate) use clip::MAX_SHOWN_VALUES;
pub(crate) use lines::compare_lines;
pub use text::render;
pub(crate) use version::Version;

/// How many differences of one file are listed, unless a caller asks for more.
pub const DEFAULT_MAX_DIFFERENCES: usize = 200;

/// Unity saves these with every transform for its own use, and its Inspector does not show them.
pub(crate) const BOOKKEEPING: [&str; 2] = ["m_RootOrder", "m_LocalEulerAnglesHint"];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Added,
    Removed,
    Moved,
    Renamed,
    #[default]
    Changed,
}

impl Kind {
    /// For something that is in one version or in both.
    pub(crate) fn of<T>(before: &Option<T>, after: &Option<T>) -> Self {
        match (before, after) {
            (None, Some(_)) => Self::Added,
            (Some(_), None) => Self::Removed,
            _ => Self::Changed,
        }
    }
}

/// What a file's differences are about.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Unit {
    Objects,
    /// Each difference is a run of lines. `before` and `after` hold them, joined by line feeds.
    Lines,
    /// The one difference has the field `size`, in bytes.
    Size,
    /// The bytes are the same, or `left_out` says why they were not compared.
    #[default]
    Nothing,
}

/// One file's differences. With none of them and nothing left out, both versions say the same.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(default, rename_all = "camelCase")]
pub struct FileDiff {
    pub path: String,
    pub change: Kind,
    /// The earlier path of a file that was moved or renamed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub from: Option<String>,
    pub compared: Unit,
    pub differences: Vec<Difference>,
    /// What is not shown, each as a sentence.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub left_out: Vec<String>,
}

impl FileDiff {
    /// Whether the file is where it was, and says what it said.
    pub fn is_same(&self) -> bool {
        self.change == Kind::Changed && self.differences.is_empty() && self.left_out.is_empty()
    }
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(default)]
pub struct Difference {
    pub kind: Kind,
    /// A hierarchy path, the name of another saved object, or a place such as `line 12`.
    pub object: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub component: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub field: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none", deserialize_with = "present")]
    pub before: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none", deserialize_with = "present")]
    pub after: Option<Value>,
    /// The object's id, since paths repeat.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
    /// What happened to the prefab override that makes this difference.
    #[serde(rename = "override", skip_serializing_if = "Option::is_none")]
    pub of_override: Option<Kind>,
    /// It is an override whose target is gone, so Unity ignores it.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub stale: bool,
    /// The unchanged lines next to a run of lines. Those between two close runs are all `below` the first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub above: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub below: Vec<String>,
}

/// `null` is a value, that of an empty reference.
fn present<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Value>, D::Error> {
    Value::deserialize(deserializer).map(Some)
}

/// Keeps a file's first differences, within bounds, and counts them all.
pub(crate) struct Findings {
    listed: Vec<Difference>,
    max: usize,
    total: usize,
    /// How many more bytes of text may be shown.
    room: usize,
    has_cuts: bool,
    notes: Vec<String>,
}

impl Findings {
    pub fn new(max: usize) -> Self {
        let room = max.max(DEFAULT_MAX_DIFFERENCES).saturating_mul(clip::MAX_VALUE_BYTES);
        Self { listed: Vec::new(), max, total: 0, room, has_cuts: false, notes: Vec::new() }
    }

    /// `make` runs only for a difference that is listed.
    pub fn add(&mut self, make: impl FnOnce() -> Difference) {
        self.add_within(clip::MAX_VALUE_BYTES, make);
    }

    /// For a run of lines, which may take all the room that is left.
    fn add_lines(&mut self, make: impl FnOnce() -> Difference) {
        self.add_within((self.room / 2).max(clip::MAX_VALUE_BYTES), make);
    }

    fn add_within(&mut self, text_bytes: usize, make: impl FnOnce() -> Difference) {
        self.total += 1;
        if self.listed.len() < self.max && self.room > 0 {
            let mut difference = make();
            self.has_cuts |= clip::shorten(&mut difference, text_bytes);
            self.room = self.room.saturating_sub(serde_json::to_vec(&difference).map_or(0, |json| json.len()));
            self.listed.push(difference);
        }
    }

    pub fn note(&mut self, left_out: impl Into<String>) {
        self.notes.push(left_out.into());
    }

    /// The differences, and what was left out.
    pub fn finish(mut self) -> (Vec<Difference>, Vec<String>) {
        if self.total > self.listed.len() {
            self.note(format!("Only the first {} of {} differences are listed.", self.listed.len(), self.total));
        }
        if self.has_cuts {
            self.note("Long values are cut short where they show `…`.");
        }
        (self.listed, self.notes)
    }
}
