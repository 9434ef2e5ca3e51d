//! Keeps secrets from a guest: they are added to its request on the way out, and taken out of whatever comes back.

use base64::Engine;
use base64::prelude::BASE64_STANDARD_NO_PAD;
use memchr::memmem;
use scenegate_gate::{DeclaredSecret, HttpResponse};
use scenegate_system::Secret;

const MASK: &[u8] = b"[secret]";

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
        let in_json = value.replace('\\', r"\\").replace('"', "\\\"");
        let in_url = |space: &str, is_kept: fn(u8) -> bool| -> String {
            let encode = |byte: u8| match byte {
                b' ' => space.into(),
                _ if byte.is_ascii_alphanumeric() || is_kept(byte) => char::from(byte).to_string(),
                _ => format!("%{byte:02x}"),
            };
            value.bytes().map(encode).collect()
        };
        let forms = [
            BASE64_STANDARD_NO_PAD.encode(value),
            in_url("%20", |byte| b"-._~".contains(&byte)),
            in_url("%20", |byte| b"-._~/".contains(&byte)),
            in_url("+", |byte| b"-._*".contains(&byte)),
            in_json.replace('/', r"\/"),
            in_json,
            value.into(),
        ];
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
        for (form, start) in
            self.forms.iter().flat_map(|form| memmem::find_iter(&lower, form).map(move |at| (form, at)))
        {
            is_hidden.resize(bytes.len(), false);
            is_hidden.get_mut(start..start + form.len())?.fill(true);
        }
        let (mut masked, mut rest) = (Vec::new(), bytes);
        for stretch in is_hidden.chunk_by(PartialEq::eq) {
            let piece = rest.split_off(..stretch.len())?;
            masked.extend_from_slice(if stretch.starts_with(&[true]) { MASK } else { piece });
        }
        (!is_hidden.is_empty()).then_some(masked)
    }
}
