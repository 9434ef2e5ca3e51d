//! What every download and upload shares.

use std::error::Error;
use std::fmt::Display;
use std::time::Duration;

use reqwest::{ClientBuilder, Response};
use scenegate_gate::{Code, Failure};
pub use scenegate_sandbox::network::{USER_AGENT, choose_cryptography, with_causes};
use scenegate_system::read;

/// How long a server may be silent.
pub const PATIENCE: Duration = Duration::from_secs(30);
/// For a whole transfer, so that a server cannot hold the command by trickling.
const TRANSFER_TIME: Duration = Duration::from_secs(900);

/// It completes "… cannot be pulled: …".
pub type TransferError = Box<dyn Error + Send + Sync>;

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
