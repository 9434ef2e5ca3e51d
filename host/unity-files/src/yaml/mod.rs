//! Unity's dialect of YAML, which a stock parser misreads: keys repeat, ` #` starts no comment, and
//! a scalar has no type until its field is known.

mod parser;
mod scalar;
mod value;

use foldhash::HashMap;
use memchr::memmem;

use crate::{Guid, ReadError, components, text_guids};
use parser::{Node, Parser};
pub use value::{Reference, Shape, Value};

/// Whether the bytes are the stand-in that Git LFS leaves for content that was not fetched.
pub fn is_lfs_pointer(bytes: &[u8]) -> bool {
    bytes.starts_with(b"version https://git-lfs")
}

fn line_at(bytes: &[u8], offset: usize) -> usize {
    memchr::memchr_iter(b'\n', bytes.get(..offset).unwrap_or(bytes)).count() + 1
}

/// The offsets of the lines that start with `marker`, which itself starts with a line feed.
fn lines_starting<'a>(bytes: &'a [u8], marker: &'a str) -> impl Iterator<Item = usize> {
    let is_first = bytes.starts_with(marker.trim_start().as_bytes());
    let later = memmem::find_iter(bytes, marker).map(|offset| offset + 1);
    is_first.then_some(0).into_iter().chain(later)
}

/// A text file's bytes without the byte order mark, or why it is not usable text.
pub fn text_of(bytes: &[u8]) -> Result<&[u8], ReadError> {
    let bytes = bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(bytes);
    if bytes.trim_ascii().is_empty() {
        Err(ReadError::Empty)
    } else if matches!(bytes, [0xff, 0xfe, ..] | [0xfe, 0xff, ..]) {
        Err(ReadError::Utf16)
    } else if bytes.iter().take(64).any(|&byte| byte == 0) {
        Err(ReadError::Binary)
    } else if is_lfs_pointer(bytes) {
        Err(ReadError::LfsPointer)
    } else if let Some(offset) = lines_starting(bytes, "\n<<<<<<<").next() {
        Err(ReadError::Conflict(line_at(bytes, offset)))
    } else {
        Ok(bytes)
    }
}

#[derive(Clone, Copy, Debug, Default)]
struct Header {
    class_id: i64,
    file_id: i64,
    stripped: bool,
    /// The offset of its first line.
    start: usize,
    /// The node of the document's fields.
    body: usize,
}

impl Header {
    /// Reads `--- !u!<class> &<file id> [stripped]`.
    fn parse(line: &str) -> Option<Self> {
        let mut words = line.split_ascii_whitespace().skip(1);
        Some(Self {
            class_id: words.next()?.strip_prefix("!u!")?.parse().ok()?,
            file_id: value::parse_id(words.next()?.strip_prefix('&')?)?,
            stripped: words.next() == Some("stripped"),
            ..Self::default()
        })
    }
}

/// A parsed scene, prefab, asset or meta.
#[derive(Debug)]
pub struct UnityFile {
    text: String,
    nodes: Vec<Node>,
    headers: Vec<Header>,
    by_id: HashMap<i64, usize>,
}

impl UnityFile {
    /// Parses a file of objects, each headed `--- !u!`.
    pub fn parse(bytes: Vec<u8>) -> Result<Self, ReadError> {
        let text = decode(bytes)?;
        let starts: Vec<usize> = lines_starting(text.as_bytes(), "\n--- ").collect();
        let first = *starts.first().ok_or(ReadError::NotYaml)?;
        let mut preamble = text.get(..first).unwrap_or_default().lines();
        if !preamble.all(|line| line.trim().is_empty() || line.starts_with(['%', '#'])) {
            return Err(ReadError::NotYaml);
        }

        let mut parser = Parser::new(text.as_bytes());
        let mut headers = Vec::with_capacity(starts.len());
        let ends = starts.iter().copied().skip(1).chain([text.len()]);
        for (&start, end) in starts.iter().zip(ends) {
            let document = text.get(start..end).unwrap_or_default();
            let line = document.split('\n').next().unwrap_or_default();
            let header = Header::parse(line).ok_or_else(|| ReadError::Syntax {
                line: line_at(text.as_bytes(), start),
                problem: "expected `--- !u!<class> &<file id>`",
            })?;
            // The root has one key, the type's name, and the fields are its value.
            let body = parser.document(start + line.len(), end)? + 1;
            headers.push(Header { start, body, ..header });
        }
        let nodes = parser.finish();
        Ok(Self::assemble(text, nodes, headers))
    }

    /// Parses a file that is one bare map, such as a meta. The map is its [`Self::first_body`].
    pub fn parse_headerless(bytes: Vec<u8>) -> Result<Self, ReadError> {
        let text = decode(bytes)?;
        let mut parser = Parser::new(text.as_bytes());
        parser.document(0, text.len())?;
        let nodes = parser.finish();
        Ok(Self::assemble(text, nodes, vec![Header::default()]))
    }

    fn assemble(text: String, nodes: Vec<Node>, headers: Vec<Header>) -> Self {
        let positions = headers.iter().enumerate().rev();
        let by_id = positions.map(|(at, header)| (header.file_id, at)).collect();
        Self { text, nodes, headers, by_id }
    }

    pub fn documents(&self) -> impl ExactSizeIterator<Item = Document<'_>> {
        self.headers.iter().map(|header| self.view(header))
    }

    /// The documents whose text holds a GUID that is wanted.
    pub fn documents_that_mention(&self, is_wanted: impl Fn(Guid) -> bool) -> impl Iterator<Item = Document<'_>> {
        let mentions = text_guids(self.text.as_bytes()).filter(move |&(_, guid)| is_wanted(guid));
        let mut ends: Vec<usize> =
            mentions.map(|(offset, _)| self.headers.partition_point(|header| header.start <= offset)).collect();
        ends.dedup();
        ends.into_iter().filter_map(|end| Some(self.view(self.headers.get(end.checked_sub(1)?)?)))
    }

    /// The first document with this file id.
    pub fn document(&self, file_id: i64) -> Option<Document<'_>> {
        Some(self.view(self.headers.get(*self.by_id.get(&file_id)?)?))
    }

    /// The object that stands for the whole asset. Unity gives it the id `<class>00000`.
    pub fn main_document(&self) -> Option<Document<'_>> {
        self.documents()
            .find(|document| document.class_id.checked_mul(100_000) == Some(document.file_id))
            .or_else(|| self.documents().next())
    }

    /// The fields of the first document.
    pub fn first_body(&self) -> Value<'_> {
        let first = self.headers.first();
        self.value(first.map_or(usize::MAX, |header| header.body))
    }

    /// Gives the line of each of this file's values. Asked in order, it counts no line twice.
    pub fn line_counter(&self) -> impl FnMut(Value<'_>) -> Option<usize> {
        let (mut counted, mut line) = (0, 1);
        move |value| {
            let offset = value.offset()?;
            if offset < counted {
                (counted, line) = (0, 1);
            }
            line += memchr::memchr_iter(b'\n', self.text.as_bytes().get(counted..offset)?).count();
            counted = offset;
            Some(line)
        }
    }

    /// Whether two documents share a file id, as after a bad merge.
    pub fn repeats_an_id(&self) -> bool {
        self.by_id.len() != self.headers.len()
    }

    /// About how many bytes of memory it holds.
    pub fn weight(&self) -> usize {
        self.text.len() + size_of_val(self.nodes.as_slice()) + 64 * self.headers.len()
    }

    pub(crate) fn value(&self, node: usize) -> Value<'_> {
        Value { file: self, node }
    }

    fn view(&self, header: &Header) -> Document<'_> {
        Document {
            class_id: header.class_id,
            file_id: header.file_id,
            stripped: header.stripped,
            body: self.value(header.body),
        }
    }
}

fn decode(mut bytes: Vec<u8>) -> Result<String, ReadError> {
    let mark = bytes.len() - text_of(&bytes)?.len();
    bytes.drain(..mark);
    let text = String::from_utf8(bytes).unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned());
    // Nodes hold 32-bit offsets.
    match u32::try_from(text.len()) {
        Ok(_) => Ok(text),
        Err(_) => Err(ReadError::TooLarge(u32::MAX.into())),
    }
}

/// One saved object.
#[derive(Clone, Copy, Debug)]
pub struct Document<'a> {
    pub class_id: i64,
    pub file_id: i64,
    /// A stub for an object inside a prefab instance, with no fields of its own.
    pub stripped: bool,
    pub body: Value<'a>,
}

impl<'a> Document<'a> {
    pub const GAME_OBJECT: i64 = 1;
    pub const MONO_BEHAVIOUR: i64 = 114;
    pub const PREFAB_INSTANCE: i64 = 1001;
    pub const SCENE_ROOTS: i64 = 1_660_057_539;

    /// Such as `GameObject` or `MonoBehaviour`.
    pub fn type_name(self) -> &'a str {
        components::saved_type(self.class_id, self.body.key())
    }

    /// The prefab that it instantiates. An old prefab's own record has the same class, and is no
    /// instance.
    pub fn source_prefab(self) -> Option<Reference> {
        if self.class_id != Self::PREFAB_INSTANCE {
            return None;
        }
        let is_asset = self.body.either("m_IsPrefabAsset", "m_IsPrefabParent");
        let source = self.body.either("m_SourcePrefab", "m_ParentPrefab");
        source.reference().filter(|_| is_asset.integer() != Some(1))
    }

    /// The file id of the prefab instance that it is a part of.
    pub fn instance_id(self) -> Option<i64> {
        let instance = self.body.either("m_PrefabInstance", "m_PrefabInternal");
        instance.local_id()
    }

    /// The object in the prefab that it comes from.
    pub fn source_object(self) -> Option<Reference> {
        self.body.either("m_CorrespondingSourceObject", "m_PrefabParentObject").reference()
    }
}
