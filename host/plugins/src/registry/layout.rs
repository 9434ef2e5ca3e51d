//! What pushing and pulling agree on.

use std::net::IpAddr;

use oci_client::Reference;

pub const LAYER_TYPE: &str = "application/wasm";
/// On the manifest. Other Wasm clients refuse a second layer, and ignore an annotation.
pub const SIGNATURE_ANNOTATION: &str = "scenegate.signature";
pub const NO_ACCESS: &str = "the registry refused access. Check the name, and log in with `docker login`.";

/// Such a registry is spoken to without TLS.
pub fn is_loopback(reference: &Reference) -> bool {
    let host = host(reference);
    host == "localhost" || host.parse::<IpAddr>().is_ok_and(|address| address.is_loopback())
}

pub fn host(reference: &Reference) -> &str {
    let registry = reference.resolve_registry();
    registry.split_once(':').map_or(registry, |(host, _)| host)
}
