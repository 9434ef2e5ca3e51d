//! One version of a file, and what kind of content it has.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8, WINDOWS_1252};
use scenegate_gate::Digest;
use scenegate_unity_files::is_lfs_pointer;

/// As far as git looks for a zero byte.
const SNIFFED_BYTES: usize = 8_000;

#[derive(Clone, Copy)]
pub(crate) enum Version<'a> {
    Bytes(&'a [u8]),
    /// Git LFS holds the content.
    InLfs {
        size: u64,
        sha256: &'a str,
    },
    /// It is art or sound, or too large to read.
    Unread {
        size: u64,
    },
}

impl<'a> Version<'a> {
    pub fn of(bytes: &'a [u8]) -> Self {
        let in_lfs = || {
            let pointer = is_lfs_pointer(bytes).then(|| str::from_utf8(bytes).ok())??;
            let value = |key: &str| pointer.lines().find_map(|line| line.strip_prefix(key));
            Some(Self::InLfs { size: value("size ")?.parse().ok()?, sha256: value("oid sha256:")? })
        };
        // Anything could follow a pointer's lines, and must not be hidden by them.
        in_lfs().filter(|_| bytes.trim_ascii().split(|&byte| byte == b'\n').count() == 3).unwrap_or(Self::Bytes(bytes))
    }

    pub fn size(self) -> u64 {
        match self {
            Self::Bytes(bytes) => bytes.len() as u64,
            Self::InLfs { size, .. } | Self::Unread { size } => size,
        }
    }

    /// Whether both surely have the same content.
    pub fn is_same(self, other: Self) -> bool {
        self.size() == other.size()
            && match (self, other) {
                (Self::Bytes(one), Self::Bytes(other)) => one == other,
                (Self::InLfs { sha256: one, .. }, Self::InLfs { sha256: other, .. }) => one == other,
                (Self::Bytes(bytes), Self::InLfs { sha256, .. }) | (Self::InLfs { sha256, .. }, Self::Bytes(bytes)) => {
                    Digest::of(bytes).to_string() == sha256
                }
                _ => false,
            }
    }

    /// `None` for a binary file. Text in an unknown encoding keeps a letter for each byte, so that no change is lost.
    pub fn text(self) -> Option<Cow<'a, str>> {
        let Self::Bytes(bytes) = self else { return None };
        let (encoding, mark) = Encoding::for_bom(bytes).unwrap_or((UTF_8, 0));
        let bytes = bytes.get(mark..)?;
        let text = encoding.decode_without_bom_handling_and_without_replacement(bytes);
        let text = text.unwrap_or_else(|| WINDOWS_1252.decode_without_bom_handling(bytes).0);
        (!text.bytes().take(SNIFFED_BYTES).any(|byte| byte == 0)).then_some(text)
    }
}
