//! Where `plugin add` gets a plugin's bytes, and the note that remembers it.

use std::fmt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use oci_client::Reference;
use reqwest::Url;
use scenegate_gate::{Code, Digest, Failure};
use serde::{Deserialize, Serialize};

use super::{files, registry};

/// How long a server may be silent.
pub const PATIENCE: Duration = Duration::from_secs(30);
/// For a whole transfer, so that a server cannot hold the command by trickling.
const TRANSFER_TIME: Duration = Duration::from_secs(900);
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
    pub fn parse(given: &str) -> Result<Self> {
        let scheme = given.split_once("://").map(|(scheme, _)| scheme.to_lowercase());
        let is_reference = || !Path::new(given).exists() && !is_wasm_file_name(given) && registry::names_a_host(given);
        match scheme.as_deref() {
            Some("https") => Ok(Self::Https(given.parse().context("That is not a valid URL")?)),
            Some("oci") => registry::reference(given).map(Self::Registry),
            Some(_) => bail!("A plugin comes from a file, an https:// URL or an oci:// reference, and nowhere else."),
            None if is_reference() => registry::reference(given).map(Self::Registry),
            None => Ok(Self::File(std::path::absolute(given).context("The plugin's path is empty")?)),
        }
    }

    /// Gives no bytes but those that `expected` names.
    pub async fn fetch(&self, expected: Option<Digest>, max_bytes: usize) -> Result<Vec<u8>> {
        let bytes = match self {
            Self::File(file) => files::read(file, max_bytes).with_context(|| format!("{self} cannot be read"))?,
            Self::Https(url) => transfer(self, "downloaded", download(url, max_bytes)).await?,
            Self::Registry(reference) => transfer(self, "pulled", registry::pull(reference, max_bytes)).await?,
        };
        let digest = Digest::of(&bytes);
        if let Some(expected) = expected.filter(|expected| *expected != digest) {
            let message = format!("{self} has the digest {digest}, not {expected}. It was not used.");
            bail!(Failure::new(Code::Refused, message));
        }
        Ok(bytes)
    }

    pub fn record(&self, plugin_file: &Path, sha256: Digest) -> Result<()> {
        files::replace(&receipt_file(plugin_file), &serde_json::to_vec(&Receipt { source: self.to_string(), sha256 })?)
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
    let receipt = files::read(&receipt_file(plugin_file), MAX_RECEIPT_BYTES).ok()?;
    let receipt: Receipt = serde_json::from_slice(&receipt).ok()?;
    (receipt.sha256 == digest).then_some(receipt.source)
}

pub fn receipt_file(plugin_file: &Path) -> PathBuf {
    plugin_file.with_extension("source.json")
}

fn is_wasm_file_name(given: &str) -> bool {
    given.to_lowercase().ends_with(".wasm")
}

/// Runs work that uses the network.
pub async fn transfer<T>(source: &Source, verb: &str, work: impl Future<Output = Result<T>>) -> Result<T, Failure> {
    // It fails only when the provider is already installed.
    #[expect(deprecated, reason = "ring has no post-quantum key exchange, but builds without CMake")]
    let _ = rustls::crypto::ring::default_provider().install_default();
    let outcome = tokio::time::timeout(TRANSFER_TIME, work).await.context("it took too long").flatten();
    outcome.map_err(|error| Failure::new(Code::ToolFailed, format!("{source} cannot be {verb}: {error:#}")))
}

async fn download(url: &Url, max_bytes: usize) -> Result<Vec<u8>> {
    let client = reqwest::Client::builder().https_only(true).connect_timeout(PATIENCE).read_timeout(PATIENCE);
    let request = client.referer(false).user_agent(registry::USER_AGENT).build()?.get(url.clone());
    let mut response = request.send().await.map_err(reqwest::Error::without_url)?;
    ensure!(response.status().is_success(), "the server answered {}", response.status());
    files::check_size(response.content_length().unwrap_or_default(), max_bytes)?;
    let mut bytes = Vec::new();
    while let Some(chunk) = response.chunk().await.map_err(reqwest::Error::without_url)? {
        bytes.extend_from_slice(&chunk);
        files::check_size(bytes.len() as u64, max_bytes)?;
    }
    Ok(bytes)
}
