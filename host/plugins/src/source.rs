//! Where `plugin add` gets a plugin's bytes, and the note that remembers it.

use std::fmt;
use std::path::{Path, PathBuf};

use oci_client::Reference;
use reqwest::Url;
use scenegate_gate::{Code, Digest, Failure};
use scenegate_system::write::{self, Readers};
use scenegate_system::{FileError, read};
use serde::{Deserialize, Serialize};

use crate::transfer::{PATIENCE, TransferError, USER_AGENT, transfer};
use crate::{invalid, registry};

const MAX_RECEIPT_BYTES: usize = 1 << 20;

pub enum Source {
    File(PathBuf),
    Https(Url),
    Registry(Reference),
}

/// `<name>.source.json`, beside an installed plugin.
#[derive(Deserialize, Serialize)]
struct Receipt {
    source: String,
    sha256: Digest,
}

impl Source {
    pub fn parse(given: &str) -> Result<Self, Failure> {
        let scheme = given.split_once("://").map(|(scheme, _)| scheme.to_lowercase());
        let is_reference = || !Path::new(given).exists() && !is_wasm_file_name(given) && registry::names_a_host(given);
        match scheme.as_deref() {
            Some("https") => {
                given.parse().map(Self::Https).map_err(|error| invalid(format!("That is not a valid URL: {error}")))
            }
            Some("oci") => registry::reference(given).map(Self::Registry),
            Some(_) => {
                Err(invalid("A plugin comes from a file, an https:// URL or an oci:// reference, and nowhere else"))
            }
            None if is_reference() => registry::reference(given).map(Self::Registry),
            None => std::path::absolute(given).map(Self::File).map_err(|_| invalid("The plugin's path is empty")),
        }
    }

    /// Gives no bytes but those that `expected` names.
    pub async fn fetch(&self, expected: Option<Digest>, max_bytes: usize) -> Result<Vec<u8>, Failure> {
        let bytes = match self {
            Self::File(file) => read::bytes(file, max_bytes).map_err(invalid)?,
            Self::Https(url) => transfer(self, "downloaded", download(url, max_bytes)).await?,
            Self::Registry(reference) => transfer(self, "pulled", registry::pull(reference, max_bytes)).await?,
        };
        let digest = Digest::of(&bytes);
        if let Some(expected) = expected.filter(|expected| *expected != digest) {
            let message = format!("{self} has the digest {digest}, not {expected}. It was not used.");
            return Err(Failure::new(Code::Refused, message));
        }
        Ok(bytes)
    }

    pub fn record(&self, plugin_file: &Path, sha256: Digest) -> Result<(), FileError> {
        let receipt = serde_json::json!(Receipt { source: self.to_string(), sha256 });
        write::replace(&receipt_file(plugin_file), receipt.to_string().as_bytes(), Readers::AsBefore)
    }
}

impl fmt::Display for Source {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::File(file) => file.display().fmt(formatter),
            // A URL's user and query can be secrets.
            Self::Https(url) => write!(formatter, "{}{}", url.origin().ascii_serialization(), url.path()),
            Self::Registry(reference) => write!(formatter, "oci://{reference}"),
        }
    }
}

/// Where these bytes were added from. `None` once the file has been replaced some other way.
pub fn recorded(plugin_file: &Path, digest: Digest) -> Option<String> {
    let receipt = read::bytes(&receipt_file(plugin_file), MAX_RECEIPT_BYTES).ok()?;
    let receipt: Receipt = serde_json::from_slice(&receipt).ok()?;
    (receipt.sha256 == digest).then_some(receipt.source)
}

pub(crate) fn receipt_file(plugin_file: &Path) -> PathBuf {
    plugin_file.with_extension("source.json")
}

fn is_wasm_file_name(given: &str) -> bool {
    given.to_lowercase().ends_with(".wasm")
}

async fn download(url: &Url, max_bytes: usize) -> Result<Vec<u8>, TransferError> {
    let client = reqwest::Client::builder().https_only(true).connect_timeout(PATIENCE).read_timeout(PATIENCE);
    let request = client.referer(false).user_agent(USER_AGENT).build()?.get(url.clone());
    let mut response = request.send().await.map_err(reqwest::Error::without_url)?;
    if !response.status().is_success() {
        return Err(format!("the server answered {}", response.status()).into());
    }
    read::check_size(response.content_length().unwrap_or_default(), max_bytes)?;
    let mut bytes = Vec::new();
    while let Some(chunk) = response.chunk().await.map_err(reqwest::Error::without_url)? {
        bytes.extend_from_slice(&chunk);
        read::check_size(bytes.len() as u64, max_bytes)?;
    }
    Ok(bytes)
}
