//! What every download and upload shares.

use std::error::Error;
use std::fmt::Display;
use std::time::Duration;

use reqwest::{ClientBuilder, Response};
use scenegate_gate::{Code, Failure};
use scenegate_system::read;

pub const USER_AGENT: &str = concat!("scenegate/", env!("CARGO_PKG_VERSION"));
/// How long a server may be silent.
pub const PATIENCE: Duration = Duration::from_secs(30);
/// For a whole transfer, so that a server cannot hold the command by trickling.
const TRANSFER_TIME: Duration = Duration::from_secs(900);

/// It completes "… cannot be pulled: …".
pub type TransferError = Box<dyn Error + Send + Sync>;

/// An HTTP client cannot be built before this.
pub fn choose_cryptography() {
    // It fails only when the provider is already installed.
    #[expect(deprecated, reason = "ring has no post-quantum key exchange, but builds without CMake")]
    let _ = rustls::crypto::ring::default_provider().install_default();
}

/// Runs work that uses the network.
pub async fn transfer<T>(
    place: impl Display,
    verb: &str,
    work: impl Future<Output = Result<T, TransferError>>,
) -> Result<T, Failure> {
    choose_cryptography();
    let outcome = tokio::time::timeout(TRANSFER_TIME, work).await.unwrap_or_else(|_| Err("it took too long".into()));
    outcome
        .map_err(|error| Failure::new(Code::ToolFailed, format!("{place} cannot be {verb}: {}", with_causes(&*error))))
}

pub(crate) fn http_client() -> ClientBuilder {
    ClientBuilder::new().connect_timeout(PATIENCE).read_timeout(PATIENCE).referer(false).user_agent(USER_AGENT)
}

pub(crate) async fn body(mut response: Response, max_bytes: usize) -> Result<Vec<u8>, TransferError> {
    read::check_size(response.content_length().unwrap_or_default(), max_bytes)?;
    let mut bytes = Vec::new();
    while let Some(chunk) = response.chunk().await.map_err(reqwest::Error::without_url)? {
        bytes.extend_from_slice(&chunk);
        read::check_size(bytes.len() as u64, max_bytes)?;
    }
    Ok(bytes)
}

/// An HTTP client's own message rarely says what went wrong.
pub fn with_causes(error: &(dyn Error + 'static)) -> String {
    let chain = std::iter::successors(Some(error), |error| (*error).source());
    chain.map(ToString::to_string).collect::<Vec<_>>().join(": ")
}
