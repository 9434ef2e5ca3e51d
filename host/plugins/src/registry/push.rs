//! Writes to a registry.

use std::collections::BTreeMap;
use std::time::SystemTime;

use oci_client::annotations::{
    ORG_OPENCONTAINERS_IMAGE_DESCRIPTION, ORG_OPENCONTAINERS_IMAGE_TITLE, ORG_OPENCONTAINERS_IMAGE_VERSION,
};
use oci_client::client::{ClientConfig, ClientProtocol, Config, ImageLayer};
use oci_client::errors::OciDistributionError;
use oci_client::manifest::{OCI_IMAGE_MEDIA_TYPE, OciImageManifest};
use oci_client::secrets::RegistryAuth;
use oci_client::{Client, Reference};
use reqwest::header::HeaderValue;
use scenegate_gate::{Digest, Failure};
use serde_json::{Value, json};
use wac_graph::types::{Package, Types};

use super::layout::{LAYER_TYPE, NO_ACCESS, SIGNATURE_ANNOTATION, host, is_loopback};
use super::login::{Login, login};
use super::pull::{Artifact, Reader};
use crate::listing::PluginEntry;
use crate::signature::Signature;
use crate::transfer::{PATIENCE, TransferError, USER_AGENT, transfer, with_causes};

const CONFIG_TYPE: &str = "application/vnd.wasm.config.v0+json";

pub struct Pushed {
    pub manifest_digest: String,
    /// What the push has done to those who already use the tag.
    pub warnings: Vec<String>,
}

pub async fn push(
    reference: &Reference,
    bytes: Vec<u8>,
    plugin: &PluginEntry,
    signature: Option<&Signature>,
) -> Result<Pushed, Failure> {
    let signature = signature.map(Signature::to_text).transpose()?;
    let work = async {
        let login = login(reference)?;
        let earlier = Reader::new(reference, login.as_ref())?.artifact().await;
        let warning = match earlier {
            _ if !is_a_versions_tag(reference) => None,
            Ok(Ok(earlier)) => moved_tag(reference, &earlier, Digest::of(&bytes), signature.is_some()),
            Ok(Err(_)) => None,
            Err(error) => Some(format!("It is not known what {reference} named before: {}", with_causes(&*error))),
        };
        let manifest_digest = upload(reference, login, bytes, plugin, signature).await?;
        Ok(Pushed { manifest_digest, warnings: Vec::from_iter(warning) })
    };
    transfer(format!("oci://{reference}"), "pushed", work).await
}

/// A tag such as `latest` is meant to move.
fn is_a_versions_tag(reference: &Reference) -> bool {
    reference.tag().is_some_and(|tag| tag.contains(|letter: char| letter.is_ascii_digit()))
}

fn moved_tag(reference: &Reference, earlier: &Artifact, digest: Digest, is_signed: bool) -> Option<String> {
    if earlier.layer.digest != format!("sha256:{digest}") {
        return Some(format!(
            "The tag {reference} has moved to other bytes: it named {}. Whoever pinned those can no longer get them by \
             this tag. Give each build a version of its own.",
            earlier.layer.digest.escape_debug()
        ));
    }
    (earlier.signature.is_ok() && !is_signed).then(|| format!("{reference} was signed, and no longer is."))
}

/// Gives the manifest's digest.
async fn upload(
    reference: &Reference,
    login: Option<Login>,
    bytes: Vec<u8>,
    plugin: &PluginEntry,
    signature: Option<String>,
) -> Result<String, TransferError> {
    let config = Config::new(artifact_config(&bytes)?.to_string(), CONFIG_TYPE.into(), None);
    let title = BTreeMap::from([(ORG_OPENCONTAINERS_IMAGE_TITLE.into(), format!("{}.wasm", plugin.name))]);
    let layers = [ImageLayer::new(bytes, LAYER_TYPE.into(), Some(title))];
    let about = [
        (ORG_OPENCONTAINERS_IMAGE_VERSION, plugin.version.clone()),
        (ORG_OPENCONTAINERS_IMAGE_DESCRIPTION, plugin.description.clone()),
        (SIGNATURE_ANNOTATION, signature),
    ];
    let about = about.into_iter().filter_map(|(annotation, text)| Some((annotation.to_owned(), text?)));
    let mut manifest = OciImageManifest::build(&layers, &config, Some(about.collect()));
    manifest.media_type = Some(OCI_IMAGE_MEDIA_TYPE.into());

    let credentials = login.map_or(RegistryAuth::Anonymous, |login| RegistryAuth::Basic(login.user, login.password));
    let client = client(reference)?;
    client.store_auth_if_needed(reference.resolve_registry(), &credentials).await;
    let blobs = layers.into_iter().map(|layer| layer.data).chain([config.data]);
    for (blob, descriptor) in blobs.zip(manifest.layers.iter().chain([&manifest.config])) {
        client.push_blob(reference, blob, &descriptor.digest).await.map_err(explain)?;
    }
    // The library's own writer leaves a line end in a string unescaped, and a signature has several.
    let manifest = serde_json::to_vec(&manifest)?;
    let (digest, media_type) = (Digest::of(&manifest), HeaderValue::from_static(OCI_IMAGE_MEDIA_TYPE));
    client.push_manifest_raw(reference, manifest, media_type).await.map_err(explain)?;
    Ok(format!("sha256:{digest}"))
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
    // There is no read timeout, since a registry is silent for as long as an upload takes.
    let mut config = ClientConfig {
        connect_timeout: Some(PATIENCE),
        // Every registry takes a file in one piece, and Google Artifact Registry takes it no other way.
        use_monolithic_push: true,
        user_agent: USER_AGENT,
        ..ClientConfig::default()
    };
    if is_loopback(reference) {
        let registry = reference.resolve_registry();
        config.protocol = ClientProtocol::HttpsExcept(vec![registry.into()]);
        // Naming a proxy is this client's only way to ignore HTTP_PROXY, which would get the password in the clear.
        (config.http_proxy, config.no_proxy) = (Some(format!("http://{registry}")), Some(host(reference).into()));
    }
    Ok(config.try_into()?)
}

fn explain(error: OciDistributionError) -> TransferError {
    match error {
        OciDistributionError::UnauthorizedError { .. }
        | OciDistributionError::AuthenticationFailure(_)
        | OciDistributionError::ServerError { code: 401 | 403, .. } => NO_ACCESS.into(),
        error => error.into(),
    }
}
