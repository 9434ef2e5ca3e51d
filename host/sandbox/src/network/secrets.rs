//! Keeps secrets from a guest: they are added to its request on the way out, and taken out of whatever comes back.

use base64::Engine;
use base64::prelude::BASE64_STANDARD_NO_PAD;
use scenegate_gate::{DeclaredSecret, HttpResponse};
use scenegate_system::Secret;

const MASK: &[u8] = b"[secret]";
/// A shorter piece of base64 would be found in other text by chance.
const MIN_PIECE_BYTES: usize = 8;

/// Reads an escape at the start of some text, and gives the byte that it stands for and its own length.
type Unescape = fn(&[u8]) -> Option<(u8, usize)>;

/// Servers differ in which bytes they escape, so any byte of a value may be.
const ENCODINGS: [Unescape; 3] = [|_| None, json_escape, percent_escape];

/// Those of one request.
#[derive(Default)]
pub struct Secrets {
    /// Each header's name and whole value.
    pub(super) headers: Vec<(String, Secret)>,
    /// Every form in which a value is looked for, in lower case.
    forms: Vec<String>,
}

impl Secrets {
    /// Adds it to the request, and hides it in the response.
    pub fn send(&mut self, declared: &DeclaredSecret, value: &Secret) {
        let whole = format!("{}{}", declared.prefix, value.expose());
        self.forms.push(BASE64_STANDARD_NO_PAD.encode(&whole).to_ascii_lowercase());
        self.headers.push((declared.header.to_ascii_lowercase(), Secret::new(whole)));
        self.hide(value);
    }

    /// For a value that the server may have kept from another request.
    pub fn hide(&mut self, value: &Secret) {
        let value = value.expose();
        let forms = [value.into(), BASE64_STANDARD_NO_PAD.encode(value)].into_iter().chain(inside_base64(value));
        self.forms.extend(forms.map(|form| form.to_ascii_lowercase()));
        self.forms.sort_unstable();
        self.forms.dedup();
    }

    pub(super) fn is_empty(&self) -> bool {
        self.forms.is_empty()
    }

    pub(super) fn remove_from(&self, response: &mut HttpResponse) {
        response.headers.retain(|(name, _)| self.masked(name.as_bytes()).is_none());
        for bytes in response.headers.iter_mut().map(|(_, value)| value).chain([&mut response.body]) {
            if let Some(masked) = self.masked(bytes) {
                *bytes = masked;
            }
        }
    }

    pub(super) fn remove_from_text(&self, text: String) -> String {
        self.masked(text.as_bytes()).map_or(text, |masked| String::from_utf8_lossy(&masked).into_owned())
    }

    /// `None` if there is nothing to hide. All matches are found first, so that none can cut another short.
    fn masked(&self, bytes: &[u8]) -> Option<Vec<u8>> {
        let lower = (!self.is_empty()).then(|| bytes.to_ascii_lowercase())?;
        let mut is_hidden = Vec::new();
        for (form, unescape) in self.forms.iter().flat_map(|form| ENCODINGS.map(|unescape| (form, unescape))) {
            for start in 0..lower.len() {
                if let Some(length) = length_at_start(lower.get(start..)?, form, unescape) {
                    is_hidden.resize(bytes.len(), false);
                    is_hidden.get_mut(start..start + length)?.fill(true);
                }
            }
        }
        let (mut masked, mut rest) = (Vec::new(), bytes);
        for stretch in is_hidden.chunk_by(PartialEq::eq) {
            let piece = rest.split_off(..stretch.len())?;
            masked.extend_from_slice(if stretch.starts_with(&[true]) { MASK } else { piece });
        }
        (!is_hidden.is_empty()).then_some(masked)
    }
}

/// How it reads within the base64 of a longer text, at each of three offsets, without the ends that its neighbours share.
fn inside_base64(value: &str) -> impl Iterator<Item = String> {
    let piece = move |offset: usize| {
        let encoded = BASE64_STANDARD_NO_PAD.encode(" ".repeat(offset) + value);
        encoded.get((offset * 4).div_ceil(3)..(offset + value.len()) * 4 / 3).map(str::to_owned)
    };
    (0..3).filter_map(piece).filter(|piece| piece.len() >= MIN_PIECE_BYTES)
}

fn length_at_start(text: &[u8], form: &str, unescape: Unescape) -> Option<usize> {
    form.bytes().try_fold(0, |length, wanted| {
        let rest = text.get(length..)?;
        let (byte, taken) = unescape(rest).unwrap_or((*rest.first()?, 1));
        // A form's fields have `+` for a space.
        (byte.to_ascii_lowercase() == wanted || (byte, wanted) == (b'+', b' ')).then_some(length + taken)
    })
}

fn json_escape(text: &[u8]) -> Option<(u8, usize)> {
    match text {
        [b'\\', b'u', b'0', b'0', high, low, ..] => Some((from_hex(*high, *low)?, 6)),
        [b'\\', byte @ (b'"' | b'/' | b'\\'), ..] => Some((*byte, 2)),
        _ => None,
    }
}

fn percent_escape(text: &[u8]) -> Option<(u8, usize)> {
    let [b'%', high, low, ..] = text else { return None };
    Some((from_hex(*high, *low)?, 3))
}

fn from_hex(high: u8, low: u8) -> Option<u8> {
    u8::try_from(char::from(high).to_digit(16)? * 16 + char::from(low).to_digit(16)?).ok()
}
