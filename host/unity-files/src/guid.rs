use std::fmt;

use serde::{Deserialize, Serialize};

const DIGITS: usize = 32;

/// The identity of an asset, as its `.meta` file gives it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Deserialize, Serialize)]
pub struct Guid(pub(crate) u128);

impl Guid {
    /// Reads 32 hexadecimal digits, in either case.
    pub fn parse(digits: impl AsRef<[u8]>) -> Option<Self> {
        let digits = digits.as_ref();
        if digits.len() != DIGITS {
            return None;
        }
        // In halves, since WebAssembly has no 128-bit shift.
        let half = |digits: &[u8]| {
            digits
                .iter()
                .try_fold(0, |value: u64, &digit| Some(value << 4 | u64::from(char::from(digit).to_digit(16)?)))
        };
        let (high, low) = digits.split_at(DIGITS / 2);
        Some(Self(u128::from(half(high)?) << 64 | u128::from(half(low)?)))
    }

    /// Whether it is all zeros or names one of Unity's own resource files, which have no meta.
    pub fn is_built_in(self) -> bool {
        self.0 & !(0xf << 60) == 0
    }

    /// The bytes that stand for it in a binary-serialised file, where each has its nibbles swapped.
    pub fn to_binary(self) -> [u8; 16] {
        self.0.to_be_bytes().map(|byte| byte.rotate_left(4))
    }
}

impl fmt::Display for Guid {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{:032x}", self.0)
    }
}

/// Every run of exactly 32 hexadecimal digits, with its offset. Unity writes GUIDs under many keys
/// and in many formats, so the caller tells them from other hashes by looking them up.
pub fn text_guids(bytes: &[u8]) -> impl Iterator<Item = (usize, Guid)> {
    let mut start = 0;
    std::iter::from_fn(move || {
        loop {
            // Testing from the window's end skips most of the input unread.
            let window = bytes.get(start..start + DIGITS)?;
            if let Some(other) = window.iter().rposition(|byte| !byte.is_ascii_hexdigit()) {
                start += other + 1;
                continue;
            }
            let offset = start;
            let after = bytes.get(start + DIGITS..)?.iter();
            let surplus = after.take_while(|byte| byte.is_ascii_hexdigit()).count();
            start += DIGITS + surplus;
            if surplus == 0 {
                return Some((offset, Guid::parse(window)?));
            }
        }
    })
}
