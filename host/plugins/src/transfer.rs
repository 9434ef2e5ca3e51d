//! What every download and upload shares.

use std::error::Error;
use std::fmt::Display;
use std::time::Duration;

use scenegate_gate::{Code, Failure};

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

/// An HTTP client's own message rarely says what went wrong.
pub fn with_causes(error: &(dyn Error + 'static)) -> String {
    let chain = std::iter::successors(Some(error), |error| (*error).source());
    chain.map(ToString::to_string).collect::<Vec<_>>().join(": ")
}
