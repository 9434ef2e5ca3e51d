//! One request and its whole response. No redirect is followed, no proxy is used, and no connection is kept.

use std::net::SocketAddr;
use std::time::Duration;

use http::header::{ACCEPT_ENCODING, CONTENT_ENCODING, CONTENT_LENGTH, RANGE, TRANSFER_ENCODING};
use http::{HeaderMap, HeaderName, HeaderValue, Method};
use reqwest::redirect;
use scenegate_gate::{AllowedRequest, Code, Failure, HOST_HEADERS, HttpResponse};

use super::{Resolver, Secrets};
use crate::allowance::Allowance;

pub const USER_AGENT: &str = concat!("scenegate/", env!("CARGO_PKG_VERSION"));

type AnyError = Box<dyn std::error::Error + Send + Sync>;

/// What a request is sent with.
pub struct Network<'a> {
    pub resolver: &'a Resolver,
    /// The gateway's.
    pub own_ports: &'a [u16],
    pub secrets: &'a Secrets,
    pub time_limit: Duration,
}

impl Network<'_> {
    pub async fn send(&self, request: &AllowedRequest<'_>, allowance: &mut Allowance) -> Result<HttpResponse, Failure> {
        let host = request.url().host_str().unwrap_or_default();
        let exchange = async {
            let addresses = self.resolver.addresses(request, self.own_ports).await?;
            self.exchange(request, &addresses, allowance).await.map_err(|error| match error.downcast::<Failure>() {
                Ok(failure) => *failure,
                Err(error) => {
                    let why = self.secrets.remove_from_text(with_causes(&*error));
                    Failure::new(Code::ToolFailed, format!("The request to {host} failed: {why}."))
                }
            })
        };
        tokio::time::timeout(self.time_limit, exchange).await.unwrap_or_else(|_| {
            let message = format!("{host} did not answer within {:?} (request_timeout_ms).", self.time_limit);
            Err(Failure::new(Code::LimitExceeded, message))
        })
    }

    async fn exchange(
        &self,
        allowed: &AllowedRequest<'_>,
        addresses: &[SocketAddr],
        allowance: &mut Allowance,
    ) -> Result<HttpResponse, AnyError> {
        let (request, url) = (allowed.request(), allowed.url());
        choose_cryptography();
        let mut client =
            reqwest::Client::builder().no_proxy().redirect(redirect::Policy::none()).user_agent(USER_AGENT);
        client = client.retry(reqwest::retry::never()).resolve_to_addrs(url.host_str().unwrap_or_default(), addresses);
        if url.scheme() == "http" {
            // Reading the system's certificates takes longer than the request.
            client = client.tls_certs_only([]);
        }
        let method = Method::from_bytes(request.method.as_bytes())?;
        let mut headers = self.headers(&request.headers)?;
        if [Method::POST, Method::PUT, Method::PATCH].contains(&method) {
            // Some servers want it of an empty body too.
            headers.insert(CONTENT_LENGTH, request.body.len().into());
        }
        let is_head = method == Method::HEAD;
        let outgoing = client.build()?.request(method, url.clone()).headers(headers).body(request.body.clone());
        let mut incoming = outgoing.send().await.map_err(reqwest::Error::without_url)?;

        let mut head = std::mem::take(incoming.headers_mut());
        self.check_readable(&head)?;
        let mut body = Vec::new();
        while let Some(chunk) = incoming.chunk().await.map_err(reqwest::Error::without_url)? {
            allowance.take_network_bytes(chunk.len())?;
            body.extend_from_slice(&chunk);
        }
        // The server's length would give away a secret's. The body is whole by now, so it has a length of its own.
        let _ = (head.remove(TRANSFER_ENCODING), (!is_head).then(|| head.remove(CONTENT_LENGTH)));
        let headers = Vec::from_iter(head.iter().map(|(name, value)| (name.to_string(), value.as_bytes().to_vec())));
        allowance.take_network_bytes(headers.iter().map(|(name, value)| name.len() + value.len()).sum())?;
        let mut response = HttpResponse { status: incoming.status().as_u16(), headers, body };
        self.secrets.remove_from(&mut response);
        response
            .headers
            .extend((!is_head).then(|| (CONTENT_LENGTH.to_string(), response.body.len().to_string().into())));
        Ok(response)
    }

    fn headers(&self, given: &[(String, Vec<u8>)]) -> Result<HeaderMap, AnyError> {
        let mut headers = HeaderMap::new();
        for (name, value) in given.iter().filter(|(name, _)| !HOST_HEADERS.contains(&name.as_str())) {
            headers.try_append(HeaderName::try_from(name)?, HeaderValue::from_bytes(value)?)?;
        }
        // A secret cannot be found in a response that is compressed, or fetched in pieces.
        headers.try_insert(ACCEPT_ENCODING, HeaderValue::from_static("identity"))?;
        if !self.secrets.is_empty() {
            headers.remove(RANGE);
        }
        for (name, secret) in &self.secrets.headers {
            let mut value = HeaderValue::from_str(secret.expose())?;
            value.set_sensitive(true);
            headers.try_insert(HeaderName::try_from(name)?, value)?;
        }
        Ok(headers)
    }

    fn check_readable(&self, head: &HeaderMap) -> Result<(), &'static str> {
        let is_only = |name, plain: &str| {
            head.get_all(name).iter().all(|coding| coding.as_bytes().eq_ignore_ascii_case(plain.as_bytes()))
        };
        match self.secrets.is_empty()
            || (is_only(CONTENT_ENCODING, "identity") && is_only(TRANSFER_ENCODING, "chunked"))
        {
            true => Ok(()),
            false => Err("its response is compressed, so it cannot be searched for secrets"),
        }
    }
}

/// An HTTP client cannot be built before this.
pub fn choose_cryptography() {
    // It fails only when the provider is already installed.
    #[expect(deprecated, reason = "ring has no post-quantum key exchange, but builds without CMake")]
    let _ = rustls::crypto::ring::default_provider().install_default();
}

/// An HTTP client's own message rarely says what went wrong.
pub fn with_causes(error: &(dyn std::error::Error + 'static)) -> String {
    let chain = std::iter::successors(Some(error), |error| (*error).source());
    chain.map(ToString::to_string).collect::<Vec<_>>().join(": ")
}
