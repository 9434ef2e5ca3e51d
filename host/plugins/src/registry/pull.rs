//! Reads from a registry. `oci_client` takes manifests, tokens and errors into memory whole, whatever their size, so
//! these requests are made here, and every answer has a limit.

use oci_client::Reference;
use oci_client::manifest::{
    IMAGE_MANIFEST_LIST_MEDIA_TYPE, IMAGE_MANIFEST_MEDIA_TYPE, OCI_IMAGE_INDEX_MEDIA_TYPE, OCI_IMAGE_MEDIA_TYPE,
    OciDescriptor, OciManifest, WASM_LAYER_MEDIA_TYPE,
};
use reqwest::header::{ACCEPT, WWW_AUTHENTICATE};
use reqwest::{Client, RequestBuilder, Response, StatusCode, Url};
use scenegate_gate::names::quote;
use scenegate_system::read;
use serde_json::Value;
use sha2::{Digest, Sha256, Sha512};

use super::layout::{LAYER_TYPE, NO_ACCESS, SIGNATURE_ANNOTATION, is_loopback};
use super::login::Login;
use crate::signature::{self, Claim, Namespace, Signature};
use crate::transfer::{TransferError, body, http_client};

/// What the OCI distribution specification expects a registry to accept.
const MAX_MANIFEST_BYTES: usize = 4 << 20;
/// For a token or an error.
const MAX_REPLY_BYTES: usize = 1 << 20;
const MANIFEST_TYPES: [&str; 4] =
    [OCI_IMAGE_MEDIA_TYPE, IMAGE_MANIFEST_MEDIA_TYPE, OCI_IMAGE_INDEX_MEDIA_TYPE, IMAGE_MANIFEST_LIST_MEDIA_TYPE];

pub struct Reader<'a> {
    client: Client,
    reference: &'a Reference,
    login: Option<&'a Login>,
    /// `None` until the registry has asked for it.
    pass: Option<Pass>,
}

enum Pass {
    Login,
    Token(String),
}

/// What a manifest says of its plugin.
pub struct Artifact {
    pub layer: OciDescriptor,
    pub signature: Claim,
}

impl<'a> Reader<'a> {
    pub fn new(reference: &'a Reference, login: Option<&'a Login>) -> Result<Self, TransferError> {
        // A proxy would get the password in the clear.
        let client = if is_loopback(reference) { http_client().no_proxy() } else { http_client().https_only(true) };
        Ok(Self { client: client.build()?, reference, login, pass: None })
    }

    /// The inner error is the registry's word that there is no such manifest.
    pub async fn artifact(&mut self) -> Result<Result<Artifact, TransferError>, TransferError> {
        let wanted = self.reference.digest().or(self.reference.tag()).unwrap_or("latest");
        let response = self.get(&format!("manifests/{wanted}")).await?;
        if response.status() == StatusCode::NOT_FOUND {
            return Ok(Err(refusal(response).await));
        }
        let bytes = body(accepted(response).await?, MAX_MANIFEST_BYTES).await;
        let bytes = bytes.map_err(|error| format!("its manifest cannot be read: {error}"))?;
        self.reference.digest().into_iter().try_for_each(|digest| check_digest(&bytes, digest))?;

        let manifest = serde_json::from_slice(&bytes).map_err(|_| "its manifest is not an OCI manifest")?;
        let OciManifest::Image(manifest) = manifest else {
            return Err("it is an index of images, not a Wasm artifact".into());
        };
        let is_wasm = |layer: &OciDescriptor| [LAYER_TYPE, WASM_LAYER_MEDIA_TYPE].contains(&layer.media_type.as_str());
        let [layer] = <[_; 1]>::try_from(Vec::from_iter(manifest.layers.into_iter().filter(is_wasm)))
            .map_err(|layers| format!("it has {} layers of type {LAYER_TYPE}, not one", layers.len()))?;
        let signature = manifest.annotations.unwrap_or_default().remove(SIGNATURE_ANNOTATION);
        let signature =
            signature.map_or_else(signature::none, |text| Signature::parse(text.as_bytes(), Namespace::Plugin));
        Ok(Ok(Artifact { layer, signature }))
    }

    /// By digest alone: a descriptor can also name other servers to ask.
    pub async fn layer(&mut self, layer: &OciDescriptor, max_bytes: usize) -> Result<Vec<u8>, TransferError> {
        read::check_size(layer.size.unsigned_abs(), max_bytes)?;
        if !layer.digest.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b':') {
            return Err(format!("its layer has an invalid digest, {}", quote(&layer.digest)).into());
        }
        let response = self.get(&format!("blobs/{}", layer.digest)).await?;
        let bytes = body(accepted(response).await?, max_bytes).await?;
        check_digest(&bytes, &layer.digest)?;
        Ok(bytes)
    }

    async fn get(&mut self, path: &str) -> Result<Response, TransferError> {
        let scheme = if is_loopback(self.reference) { "http" } else { "https" };
        let (registry, repository) = (self.reference.resolve_registry(), self.reference.repository());
        let url: Url = format!("{scheme}://{registry}/v2/{repository}/{path}").parse()?;
        let response = self.send(url.clone()).await?;
        // A server that the registry has redirected to does not get to ask for the login.
        let is_challenge = response.status() == StatusCode::UNAUTHORIZED && response.url().origin() == url.origin();
        if !is_challenge || self.pass.is_some() {
            return Ok(response);
        }
        self.pass = Some(self.answer(&response).await?);
        self.send(url).await
    }

    async fn send(&self, url: Url) -> Result<Response, TransferError> {
        let request = self.client.get(url).header(ACCEPT, MANIFEST_TYPES.join(", "));
        let request = match &self.pass {
            None => request,
            Some(Pass::Login) => self.with_login(request),
            Some(Pass::Token(token)) => request.bearer_auth(token),
        };
        Ok(request.send().await.map_err(reqwest::Error::without_url)?)
    }

    async fn answer(&self, challenge: &Response) -> Result<Pass, TransferError> {
        let headers =
            challenge.headers().get_all(WWW_AUTHENTICATE).into_iter().filter_map(|header| header.to_str().ok());
        let challenges =
            Vec::from_iter(headers.flat_map(|header| http_auth::parse_challenges(header).unwrap_or_default()));
        let Some(bearer) = challenges.iter().find(|challenge| challenge.scheme.eq_ignore_ascii_case("bearer")) else {
            return Ok(Pass::Login);
        };
        let parameter = |name: &str| {
            bearer.params.iter().find(|(key, _)| key.eq_ignore_ascii_case(name)).map(|(_, value)| value.to_unescaped())
        };
        let mut realm: Url = parameter("realm").ok_or("the registry names no server to get a token from")?.parse()?;
        let scope = format!("repository:{}:pull", self.reference.repository());
        let service = parameter("service").map(|service| ("service", service));
        realm.query_pairs_mut().append_pair("scope", &scope).extend_pairs(service);

        let response = self.with_login(self.client.get(realm)).send().await.map_err(reqwest::Error::without_url)?;
        let reply = body(accepted(response).await?, MAX_REPLY_BYTES).await;
        let reply = reply.map_err(|error| format!("the registry's token cannot be read: {error}"))?;
        let reply: Value = serde_json::from_slice(&reply).unwrap_or_default();
        let token = ["token", "access_token"].iter().find_map(|key| reply.get(key)?.as_str());
        Ok(Pass::Token(token.ok_or("the registry gave no token")?.into()))
    }

    fn with_login(&self, request: RequestBuilder) -> RequestBuilder {
        match self.login {
            Some(Login { user, password }) => request.basic_auth(user, Some(password)),
            None => request,
        }
    }
}

async fn accepted(response: Response) -> Result<Response, TransferError> {
    if response.status().is_success() { Ok(response) } else { Err(refusal(response).await) }
}

async fn refusal(response: Response) -> TransferError {
    let status = response.status();
    if matches!(status, StatusCode::UNAUTHORIZED | StatusCode::FORBIDDEN) {
        return NO_ACCESS.into();
    }
    let reply = body(response, MAX_REPLY_BYTES).await.unwrap_or_default();
    let reply: Value = serde_json::from_slice(&reply).unwrap_or_default();
    let words = reply.pointer("/errors/0/message").and_then(Value::as_str).map(|words| format!(": {}", quote(words)));
    format!("the registry answered {status}{}", words.unwrap_or_default()).into()
}

fn check_digest(bytes: &[u8], expected: &str) -> Result<(), TransferError> {
    let actual = match expected.starts_with("sha512:") {
        true => format!("sha512:{:x}", Sha512::digest(bytes)),
        false => format!("sha256:{:x}", Sha256::digest(bytes)),
    };
    if actual != expected {
        return Err(format!("what the registry sent has an invalid digest: {actual}, not {}", quote(expected)).into());
    }
    Ok(())
}
