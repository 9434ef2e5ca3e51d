//! Plugins in an OCI registry, in the CNCF's layout for Wasm artifacts.

use std::collections::BTreeMap;
use std::net::IpAddr;
use std::time::SystemTime;

use docker_credential::{CredentialRetrievalError, DockerCredential};
use futures_util::TryStreamExt;
use oci_client::annotations::{
    ORG_OPENCONTAINERS_IMAGE_DESCRIPTION, ORG_OPENCONTAINERS_IMAGE_TITLE, ORG_OPENCONTAINERS_IMAGE_VERSION,
};
use oci_client::client::{ClientConfig, ClientProtocol, Config, ImageLayer};
use oci_client::errors::OciDistributionError;
use oci_client::manifest::{OCI_IMAGE_MEDIA_TYPE, OciImageManifest, OciManifest, WASM_LAYER_MEDIA_TYPE};
use oci_client::secrets::RegistryAuth;
use oci_client::{Client, Reference};
use scenegate_gate::{Digest, Failure, names};
use scenegate_system::read;
use serde_json::{Value, json};
use wac_graph::types::{Package, Types};

use crate::invalid;
use crate::listing::PluginEntry;
use crate::transfer::{PATIENCE, TransferError, USER_AGENT, transfer};

const LAYER_TYPE: &str = "application/wasm";
const CONFIG_TYPE: &str = "application/vnd.wasm.config.v0+json";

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

pub(crate) async fn pull(reference: &Reference, max_bytes: usize) -> Result<Vec<u8>, TransferError> {
    let client = client(reference)?;
    let (manifest, _) = client.pull_manifest(reference, &credentials(reference)?).await.map_err(explain)?;
    let OciManifest::Image(manifest) = manifest else {
        return Err("it is an index of images, not a Wasm artifact".into());
    };
    let is_wasm = |kind: &str| [LAYER_TYPE, WASM_LAYER_MEDIA_TYPE].contains(&kind);
    let layers: Vec<_> = manifest.layers.iter().filter(|layer| is_wasm(&layer.media_type)).collect();
    let [layer] = layers.as_slice() else {
        return Err(format!("it has {} layers of type {LAYER_TYPE}, not one", layers.len()).into());
    };
    read::check_size(layer.size.unsigned_abs(), max_bytes)?;

    // By digest alone: a descriptor can also name other servers to ask. The stream checks the digest at its end.
    let mut stream = client.pull_blob_stream(reference, layer.digest.as_str()).await.map_err(explain)?;
    let mut bytes = Vec::new();
    while let Some(chunk) = stream.try_next().await? {
        bytes.extend_from_slice(&chunk);
        read::check_size(bytes.len() as u64, max_bytes)?;
    }
    Ok(bytes)
}

/// Gives the manifest's digest.
pub async fn push(reference: &Reference, bytes: Vec<u8>, plugin: &PluginEntry) -> Result<String, Failure> {
    transfer(format!("oci://{reference}"), "pushed", upload(reference, bytes, plugin)).await
}

async fn upload(reference: &Reference, bytes: Vec<u8>, plugin: &PluginEntry) -> Result<String, TransferError> {
    let config = Config::new(artifact_config(&bytes)?.to_string(), CONFIG_TYPE.into(), None);
    let title = BTreeMap::from([(ORG_OPENCONTAINERS_IMAGE_TITLE.into(), format!("{}.wasm", plugin.name))]);
    let layers = [ImageLayer::new(bytes, LAYER_TYPE.into(), Some(title))];
    let about = [
        (ORG_OPENCONTAINERS_IMAGE_VERSION, &plugin.version),
        (ORG_OPENCONTAINERS_IMAGE_DESCRIPTION, &plugin.description),
    ];
    let about = about.map(|(annotation, text)| (annotation.to_owned(), text.clone().unwrap_or_default()));
    let mut manifest = OciImageManifest::build(&layers, &config, Some(about.into()));
    manifest.media_type = Some(OCI_IMAGE_MEDIA_TYPE.into());

    let (client, credentials) = (client(reference)?, credentials(reference)?);
    client.push(reference, &layers, config, &credentials, Some(manifest)).await.map_err(explain)?;
    client.fetch_manifest_digest(reference, &credentials).await.map_err(explain)
}

fn artifact_config(bytes: &[u8]) -> Result<Value, TransferError> {
    let mut types = Types::default();
    let package = Package::from_bytes("plugin", None, bytes, &mut types)?;
    let world = std::ops::Index::index(&types, package.ty());
    let [exports, imports] = [&world.exports, &world.imports].map(|items| items.keys().collect::<Vec<_>>());
    Ok(json!({
        "created": humantime::format_rfc3339_seconds(SystemTime::now()).to_string(),
        "architecture": "wasm",
        "os": "wasip2",
        "layerDigests": [format!("sha256:{}", Digest::of(bytes))],
        "component": {"exports": exports, "imports": imports},
    }))
}

fn client(reference: &Reference) -> Result<Client, TransferError> {
    let mut config = ClientConfig {
        connect_timeout: Some(PATIENCE),
        read_timeout: Some(PATIENCE),
        user_agent: USER_AGENT,
        ..ClientConfig::default()
    };
    let registry = reference.resolve_registry();
    let host = registry.split_once(':').map_or(registry, |(host, _)| host);
    if host == "localhost" || host.parse::<IpAddr>().is_ok_and(|address| address.is_loopback()) {
        config.protocol = ClientProtocol::HttpsExcept(vec![registry.into()]);
        // Naming a proxy is this client's only way to ignore HTTP_PROXY, which would get the password in the clear.
        (config.http_proxy, config.no_proxy) = (Some(format!("http://{registry}")), Some(host.into()));
    }
    Ok(config.try_into()?)
}

/// Those of `docker login`. A credential helper's output is never shown, since it can hold the secret.
fn credentials(reference: &Reference) -> Result<RegistryAuth, TransferError> {
    let server = match reference.resolve_registry() {
        "index.docker.io" => "https://index.docker.io/v1/",
        registry => registry,
    };
    match docker_credential::get_credential(server) {
        Ok(DockerCredential::UsernamePassword(user, password)) => Ok(RegistryAuth::Basic(user, password)),
        Ok(DockerCredential::IdentityToken(_)) => {
            Err("Docker's login is an identity token: log in with a password".into())
        }
        Err(
            error @ (CredentialRetrievalError::CredentialDecodingError
            | CredentialRetrievalError::CredentialMismatchError),
        ) => Err(format!("Docker's login for {server} is damaged ({error}): log in again").into()),
        Err(_) => Ok(RegistryAuth::Anonymous),
    }
}

fn explain(error: OciDistributionError) -> TransferError {
    match error {
        OciDistributionError::UnauthorizedError { .. }
        | OciDistributionError::AuthenticationFailure(_)
        | OciDistributionError::ServerError { code: 401 | 403, .. } => {
            "the registry refused access. Check the name, and log in with `docker login`.".into()
        }
        error => error.into(),
    }
}
