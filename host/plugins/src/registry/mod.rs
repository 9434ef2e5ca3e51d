//! Plugins in an OCI registry, in the CNCF's layout for Wasm artifacts.

mod layout;
mod login;
mod pull;
mod push;

use oci_client::Reference;
use scenegate_gate::{Failure, names};

use crate::invalid;
use crate::signature::Claim;
use crate::transfer::TransferError;
pub use push::{Pushed, push};

/// A reference must name its registry, so that a mistyped one never goes to Docker Hub.
pub fn reference(given: &str) -> Result<Reference, Failure> {
    let bare = match given.split_once("://") {
        Some((scheme, rest)) if scheme.eq_ignore_ascii_case("oci") => rest,
        _ => given,
    };
    let advice = format!("{} is not an OCI reference. Write it like ghcr.io/team/tool:1.0.0", names::quote(given));
    if !names_a_host(bare) {
        return Err(invalid(advice));
    }
    bare.parse().map_err(|error| invalid(format!("{advice}: {error}")))
}

pub(crate) fn names_a_host(given: &str) -> bool {
    given.split_once('/').is_some_and(|(host, _)| {
        let has_two_parts =
            host.split_once(['.', ':']).is_some_and(|(left, right)| !left.is_empty() && !right.is_empty());
        host == "localhost" || (has_two_parts && !host.contains('\\'))
    })
}

pub(crate) async fn pull(reference: &Reference, max_bytes: usize) -> Result<(Vec<u8>, Claim), TransferError> {
    let login = login::login(reference)?;
    let mut reader = pull::Reader::new(reference, login.as_ref())?;
    let artifact = reader.artifact().await??;
    Ok((reader.layer(&artifact.layer, max_bytes).await?, artifact.signature))
}
