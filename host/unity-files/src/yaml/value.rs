use std::borrow::Cow;
use std::fmt::{self, Write};

use super::parser::{Content, Span};
use super::{UnityFile, scalar};
use crate::Guid;

/// A pointer to an object: in the same file, or with a GUID in another asset.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Reference {
    /// 0 for none.
    pub file_id: i64,
    pub guid: Option<Guid>,
}

/// Reads a file id. Some tools write a negative one as unsigned.
pub(super) fn parse_id(text: &str) -> Option<i64> {
    let unsigned = || text.parse().ok().map(u64::cast_signed);
    text.parse().ok().or_else(unsigned)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    Absent,
    /// A bare scalar, which may be a number or text.
    Plain,
    Quoted,
    Map,
    List,
}

/// A value in a [`UnityFile`]. A look-up that finds nothing gives an absent value, which is empty.
#[derive(Clone, Copy)]
pub struct Value<'a> {
    pub(super) file: &'a UnityFile,
    pub(crate) node: usize,
}

impl fmt::Debug for Value<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}: {:?}", self.key(), self.shape())
    }
}

impl<'a> Value<'a> {
    fn content(self) -> Option<Content> {
        Some(self.file.nodes.get(self.node)?.content)
    }

    fn slice(self, span: Span) -> &'a str {
        let range = span.start as usize..span.end as usize;
        self.file.text.get(range).unwrap_or_default()
    }

    /// The node after this one and its descendants.
    fn end(self) -> usize {
        match self.content() {
            Some(Content::Map { end } | Content::List { end }) => end as usize,
            _ => self.node.saturating_add(1),
        }
    }

    /// How many values it is made of.
    pub(crate) fn weight(self) -> u64 {
        (self.end() - self.node) as u64
    }

    pub fn shape(self) -> Shape {
        match self.content() {
            None => Shape::Absent,
            Some(Content::Plain(_)) => Shape::Plain,
            Some(Content::SingleQuoted(_) | Content::DoubleQuoted(_)) => Shape::Quoted,
            Some(Content::Map { .. }) => Shape::Map,
            Some(Content::List { .. }) => Shape::List,
        }
    }

    pub fn exists(self) -> bool {
        self.content().is_some()
    }

    /// The key that it stands under; empty in a list.
    pub fn key(self) -> &'a str {
        let node = self.file.nodes.get(self.node);
        node.map_or("", |node| self.slice(node.key))
    }

    /// Where its key is in the file's text or, for an item of a list, its own text or first key.
    pub(super) fn offset(self) -> Option<usize> {
        let start = self.file.nodes.get(self.node..)?.iter().find_map(|node| match node.content {
            _ if node.key.end > node.key.start => Some(node.key.start),
            Content::Plain(span) | Content::SingleQuoted(span) | Content::DoubleQuoted(span) => Some(span.start),
            Content::Map { .. } | Content::List { .. } => None,
        });
        Some(start? as usize)
    }

    /// A list's items or a map's values, in order.
    pub fn items(self) -> impl Iterator<Item = Value<'a>> {
        let mut next = self.node.saturating_add(1);
        let end = self.end();
        std::iter::from_fn(move || {
            let item = (next < end).then_some(self.file.value(next))?;
            next = item.end();
            Some(item)
        })
    }

    /// The first value under this key.
    pub fn get(self, key: &str) -> Value<'a> {
        // Most keys differ in length, which is known without reading the text.
        let is_as_long = |item: &Value<'_>| {
            self.file.nodes.get(item.node).is_some_and(|node| (node.key.end - node.key.start) as usize == key.len())
        };
        let found = self.items().filter(is_as_long).find(|item| item.key() == key);
        found.unwrap_or(self.file.value(usize::MAX))
    }

    /// The value under a key that Unity has renamed.
    pub fn either(self, key: &str, older_key: &str) -> Value<'a> {
        match self.get(key) {
            value if value.exists() => value,
            _ => self.get(older_key),
        }
    }

    /// A scalar's text; empty for anything else.
    pub fn text(self) -> Cow<'a, str> {
        match self.content() {
            Some(Content::Plain(span)) => scalar::decode(self.slice(span), None),
            Some(Content::SingleQuoted(span)) => scalar::decode(self.slice(span), Some('\'')),
            Some(Content::DoubleQuoted(span)) => scalar::decode(self.slice(span), Some('\\')),
            _ => Cow::Borrowed(""),
        }
    }

    pub fn integer(self) -> Option<i64> {
        parse_id(&self.text())
    }

    /// Includes Unity's `Infinity` and `NaN`.
    pub fn number(self) -> Option<f64> {
        self.text().parse().ok()
    }

    /// Reads `{fileID: …, guid: …}`.
    pub fn reference(self) -> Option<Reference> {
        Some(Reference {
            file_id: self.get("fileID").integer()?,
            guid: Guid::parse(&*self.get("guid").text()).filter(|guid| guid.0 != 0),
        })
    }

    /// The file id of a reference to an object in the same file.
    pub fn local_id(self) -> Option<i64> {
        let reference = self.reference()?;
        (reference.guid.is_none() && reference.file_id != 0).then_some(reference.file_id)
    }

    /// Calls `visit` for each reference and each other scalar below this value, with the values
    /// that lead to it from here. The last of those is the leaf itself.
    pub fn for_each_leaf(self, visit: &mut impl FnMut(&[(usize, Value<'a>)])) {
        self.walk(&mut Vec::new(), visit);
    }

    fn walk(self, trail: &mut Vec<(usize, Value<'a>)>, visit: &mut impl FnMut(&[(usize, Value<'a>)])) {
        for (position, item) in self.items().enumerate() {
            trail.push((position, item));
            match item.items().next() {
                Some(first) if first.key() != "fileID" => item.walk(trail, visit),
                _ => visit(trail),
            }
            trail.pop();
        }
    }

    /// Spells a trail of [`Self::for_each_leaf`] as a field, such as `m_Materials[0]`.
    pub fn field_path(trail: &[(usize, Value<'_>)]) -> String {
        let mut path = String::new();
        for (position, value) in trail {
            let _ = match value.key() {
                "" => write!(path, "[{position}]"),
                key if path.is_empty() => write!(path, "{key}"),
                key => write!(path, ".{key}"),
            };
        }
        path
    }
}
