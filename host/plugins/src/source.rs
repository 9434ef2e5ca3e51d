//! Where `plugin add` gets a plugin's bytes, and the note that remembers it.

use std::fmt;
use std::path::{Path, PathBuf};

use oci_client::Reference;
use reqwest::Url;
use scenegate_gate::{Asks, Code, Digest, Failure};
use scenegate_home::Rules;
use scenegate_system::write::{self, Readers};
use scenegate_system::{FileError, read};
use serde::{Deserialize, Serialize};

use crate::signature::{self, Claim, Namespace, Signature, Signed};
use crate::transfer::{TransferError, body, http_client, transfer, with_causes};
use crate::{invalid, registry};

const MAX_RECEIPT_BYTES: usize = 1 << 20;

pub enum Source {
    File(PathBuf),
    Https(Url),
    Registry(Reference),
}

/// A component as its source gave it.
pub struct Fetched {
    pub bytes: Vec<u8>,
    pub signed: Signed,
    /// Only one that matches the bytes. Its key may be unknown, since the operator can add that publisher later.
    pub signature: Option<Signature>,
}

/// `<name>.source.json`, beside an installed plugin.
#[derive(Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
struct Receipt {
    source: String,
    sha256: Digest,
    /// What the first signed build of this name asked for. It passes from receipt to receipt.
    #[serde(skip_serializing_if = "Option::is_none")]
    first_asks: Option<Asks>,
}

impl Source {
    pub fn parse(given: &str) -> Result<Self, Failure> {
        Self::parse_from(Path::new(""), given)
    }

    /// A relative path starts at `folder`.
    pub fn parse_from(folder: &Path, given: &str) -> Result<Self, Failure> {
        let path = folder.join(given);
        let scheme = given.split_once("://").map(|(scheme, _)| scheme.to_lowercase());
        let is_reference = || !path.exists() && !is_wasm_file_name(given) && registry::names_a_host(given);
        match scheme.as_deref() {
            Some("https") => {
                given.parse().map(Self::Https).map_err(|error| invalid(format!("That is not a valid URL: {error}")))
            }
            Some("oci") => registry::reference(given).map(Self::Registry),
            Some(_) => {
                Err(invalid("A plugin comes from a file, an https:// URL or an oci:// reference, and nowhere else"))
            }
            None if is_reference() => registry::reference(given).map(Self::Registry),
            None => std::path::absolute(&path).map(Self::File).map_err(|_| invalid("The plugin's path is empty")),
        }
    }

    /// Gives no bytes but those that `expected` names, and none that a known publisher's signature fails to match.
    pub async fn fetch(&self, expected: Option<Digest>, rules: &Rules) -> Result<Fetched, Failure> {
        let max_bytes = rules.policy.limits.component_bytes();
        let (bytes, claim) = match self {
            Self::File(file) => {
                (read::bytes(file, max_bytes).map_err(invalid)?, Signature::beside(file, Namespace::Plugin))
            }
            Self::Https(url) => transfer(self, "downloaded", download_signed(url, max_bytes)).await?,
            Self::Registry(reference) => transfer(self, "pulled", registry::pull(reference, max_bytes)).await?,
        };
        let digest = Digest::of(&bytes);
        if let Some(expected) = expected.filter(|expected| *expected != digest) {
            let message = format!("{self} has the digest {digest}, not {expected}. It was not used.");
            return Err(Failure::new(Code::Refused, message));
        }
        let matches = claim.as_ref().is_ok_and(|signature| signature.matches(&bytes));
        let signed = Signed::judge(&claim, rules, |_| matches);
        signed.refuse_mismatch(self)?;
        Ok(Fetched { bytes, signed, signature: claim.ok().filter(|_| matches) })
    }

    pub fn record(&self, plugin_file: &Path, sha256: Digest, first_asks: Option<Asks>) -> Result<(), FileError> {
        let receipt = serde_json::json!(Receipt { source: self.to_string(), sha256, first_asks });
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
    receipt(plugin_file).filter(|receipt| receipt.sha256 == digest).map(|receipt| receipt.source)
}

pub fn first_asks(plugin_file: &Path) -> Option<Asks> {
    receipt(plugin_file)?.first_asks
}

fn receipt(plugin_file: &Path) -> Option<Receipt> {
    serde_json::from_slice(&read::bytes(&receipt_file(plugin_file), MAX_RECEIPT_BYTES).ok()?).ok()
}

pub(crate) fn receipt_file(plugin_file: &Path) -> PathBuf {
    plugin_file.with_extension("source.json")
}

fn is_wasm_file_name(given: &str) -> bool {
    given.to_lowercase().ends_with(".wasm")
}

/// Servers say in many ways that they lack a file, so any failure to get `URL.sig` means that there is no signature.
async fn download_signed(url: &Url, max_bytes: usize) -> Result<(Vec<u8>, Claim), TransferError> {
    let bytes = download(url, max_bytes).await?;
    let mut beside = url.clone();
    beside.set_path(&format!("{}.sig", url.path()));
    let claim = match download(&beside, signature::MAX_BYTES).await {
        Ok(signature) => Signature::parse(&signature, Namespace::Plugin),
        Err(error) => Err(format!("no signature could be downloaded from beside it ({})", with_causes(&*error))),
    };
    Ok((bytes, claim))
}

async fn download(url: &Url, max_bytes: usize) -> Result<Vec<u8>, TransferError> {
    let request = http_client().https_only(true).build()?.get(url.clone());
    let response = request.send().await.map_err(reqwest::Error::without_url)?;
    if !response.status().is_success() {
        return Err(format!("the server answered {}", response.status()).into());
    }
    body(response, max_bytes).await
}
