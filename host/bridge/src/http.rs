//! What all the gateway's routes share: who may call, how a body is read, how an error looks.

use std::net::{IpAddr, SocketAddr};
use std::time::Duration;

use axum::body::{Body, BodyDataStream};
use axum::extract::rejection::QueryRejection;
use axum::extract::{ConnectInfo, Request};
use axum::http::uri::Authority;
use axum::http::{HeaderMap, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use futures_util::StreamExt;
use scenegate_gate::check_value_count;
use serde::de::DeserializeOwned;
use serde_json::json;

/// A client that is cut off while it sends may never see the error, so its body is read and dropped for this long.
pub(crate) const DRAIN_TIME: Duration = Duration::from_millis(500);

/// Lines of JSON, sent as they come.
pub const STREAM_TYPE: &str = "application/x-ndjson";

#[derive(Debug)]
pub struct HttpError(pub StatusCode, pub String);

impl HttpError {
    pub fn new(status: StatusCode, message: impl Into<String>) -> Self {
        Self(status, message.into())
    }

    /// For a request whose body has not been read.
    pub async fn after_draining(self, body: Body) -> Self {
        drain(body.into_data_stream()).await;
        self
    }
}

async fn drain(mut chunks: BodyDataStream) {
    let _ = tokio::time::timeout(DRAIN_TIME, async { while let Some(Ok(_)) = chunks.next().await {} }).await;
}

impl From<QueryRejection> for HttpError {
    fn from(rejection: QueryRejection) -> Self {
        Self(StatusCode::BAD_REQUEST, rejection.body_text())
    }
}

impl IntoResponse for HttpError {
    fn into_response(self) -> Response {
        (self.0, json_response(json!({"error": self.1}).to_string())).into_response()
    }
}

pub fn json_response(body: impl Into<Body>) -> Response {
    ([(header::CONTENT_TYPE, "application/json")], body.into()).into_response()
}

/// Middleware that turns away other machines, web pages, and names rebound to loopback.
pub async fn local_programs_only(ConnectInfo(peer): ConnectInfo<SocketAddr>, request: Request, next: Next) -> Response {
    match check_local(peer.ip(), request.headers()) {
        Ok(()) => next.run(request).await,
        Err(why) => {
            HttpError::new(StatusCode::FORBIDDEN, why).after_draining(request.into_body()).await.into_response()
        }
    }
}

fn check_local(peer: IpAddr, headers: &HeaderMap) -> Result<(), &'static str> {
    if !peer.is_loopback() {
        return Err("The gateway answers only programs on its own machine.");
    }
    if headers.contains_key(header::ORIGIN) || headers.contains_key(header::REFERER) {
        return Err("The gateway does not answer browsers. Send no Origin or Referer header.");
    }
    let mut hosts = headers.get_all(header::HOST).iter();
    match (hosts.next().and_then(|host| Authority::try_from(host.as_bytes()).ok()), hosts.next()) {
        (Some(host), None) if is_loopback(&host) => Ok(()),
        _ => Err("The Host header must be a loopback address, such as 127.0.0.1."),
    }
}

fn is_loopback(authority: &Authority) -> bool {
    let host = authority.host();
    let is_loopback_address = host.trim_matches(['[', ']']).parse().is_ok_and(|address: IpAddr| address.is_loopback());
    !authority.as_str().contains('@') && (is_loopback_address || host.eq_ignore_ascii_case("localhost"))
}

/// A request's body, or the start of one that is over the limit.
pub struct Received {
    pub bytes: Vec<u8>,
    limit: usize,
}

impl Received {
    pub async fn read(body: Body, limit: usize) -> Result<Self, HttpError> {
        let mut chunks = body.into_data_stream();
        let mut bytes = Vec::new();
        while let Some(chunk) = chunks.next().await {
            let chunk = chunk.map_err(|_| HttpError::new(StatusCode::BAD_REQUEST, "The body was cut off."))?;
            bytes.extend_from_slice(&chunk);
            if bytes.len() > limit {
                drain(chunks).await;
                break;
            }
        }
        Ok(Self { bytes, limit })
    }

    pub fn is_too_large(&self) -> bool {
        self.bytes.len() > self.limit
    }

    pub fn parse<T: DeserializeOwned>(&self) -> Result<T, HttpError> {
        if self.is_too_large() {
            let message = format!("The body is larger than {} bytes (max_body_mib).", self.limit);
            return Err(HttpError::new(StatusCode::PAYLOAD_TOO_LARGE, message));
        }
        parse_object(&self.bytes)
    }
}

pub(crate) fn parse_object<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, HttpError> {
    let json = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    // serde would also fill a struct from an array, by position.
    if json.trim_ascii_start().first() != Some(&b'{') {
        return Err(HttpError::new(StatusCode::BAD_REQUEST, "The body must be a JSON object."));
    }
    check_value_count(json).map_err(|why| HttpError::new(StatusCode::PAYLOAD_TOO_LARGE, format!("The body {why}.")))?;
    serde_json::from_slice(json)
        .map_err(|error| HttpError::new(StatusCode::BAD_REQUEST, format!("The body cannot be read: {error}.")))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The end-to-end tests cannot come from another machine.
    #[test]
    fn a_peer_on_another_machine_is_turned_away() {
        let headers = HeaderMap::from_iter([(header::HOST, "127.0.0.1:27183".parse().unwrap())]);
        assert!(check_local([127, 0, 0, 1].into(), &headers).is_ok());
        assert!(check_local([192, 0, 2, 1].into(), &headers).is_err());
    }
}
