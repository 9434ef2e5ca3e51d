//! Reads a secret's value from where its grant says that it is. No error holds any of the value.

use scenegate_gate::SecretGrant;
use scenegate_gate::names::quote;
use scenegate_system::read::{self, BOM};
use scenegate_system::{FileContext, Secret};

use crate::outside_projects::ensure_outside_projects;

const MAX_FILE_BYTES: usize = 1 << 20;
/// Servers take no longer header.
const MAX_VALUE_BYTES: usize = 16 << 10;

/// It is read anew each time, so a key that was rotated holds at once. An error completes "… cannot be used: …".
pub fn read(grant: &SecretGrant) -> Result<Secret, String> {
    let (text, place) = match (&grant.env, &grant.file) {
        (Some(name), _) => {
            let unset =
                |_| format!("{} is not set where the gateway runs. Set it, and start the gateway again", quote(name));
            (std::env::var(name).map_err(unset)?, quote(name))
        }
        (None, Some(file)) => {
            // Inside a project, any tool that reads files could read it.
            ensure_outside_projects("Its file", file).map_err(|error| error.to_string())?;
            let text = read::bytes(file, MAX_FILE_BYTES).and_then(|bytes| read::utf8(bytes).cannot_be("read", file));
            (text.map_err(|error| error.to_string())?, file.display().to_string())
        }
        (None, None) => return Err("it has neither env nor file".into()),
    };
    match text.trim_start_matches(BOM).trim() {
        "" => Err(format!("{place} is empty")),
        value if value.len() > MAX_VALUE_BYTES || !value.bytes().all(|byte| matches!(byte, b' '..=b'~')) => {
            Err(format!("{place} must hold the value alone, as one line of printable ASCII of at most 16 KiB"))
        }
        value => Ok(Secret::new(value.into())),
    }
}

/// A config's fault, without the parser's quotation where that may be a value which was written in by mistake.
pub(crate) fn word_fault(config: &str, fault: &toml::de::Error) -> String {
    let before = fault.span().and_then(|span| config.get(..span.end)).unwrap_or_default();
    let heading = before.lines().rfind(|line| line.trim_start().starts_with('['));
    if !heading.into_iter().chain(before.lines().next_back()).any(|line| line.contains("secrets")) {
        return fault.to_string();
    }
    format!(
        "at line {}, a secret takes a quoted host, and either env or file. Its value belongs in that variable or file",
        before.lines().count()
    )
}
