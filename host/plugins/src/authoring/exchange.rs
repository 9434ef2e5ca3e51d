//! An HTTP request and its response, as a test case holds them.

use std::collections::BTreeMap;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use scenegate_gate::{Code, Failure, HttpRequest, HttpResponse};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::difference::Match;

/// It is a credential, and cases are committed.
const UNRECORDED_HEADER: &str = "set-cookie";

/// It is recorded as the tool saw it: before its secrets were added, and after they were taken out.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Exchange {
    pub method: String,
    pub url: String,
    /// Some that the request must have. None is recorded, since a tool may put anything there.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub headers: BTreeMap<String, String>,
    /// The request's. `None` accepts any.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub body: Option<Content>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub response: Option<Response>,
    /// In place of a response.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub code: Option<Code>,
}

#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Response {
    pub status: u16,
    #[serde(default)]
    pub headers: BTreeMap<String, String>,
    #[serde(default)]
    pub body: Content,
}

/// Bytes, written as text, or as `{"base64": "…"}` if they are not UTF-8. An author can also write `{"json": …}`.
#[derive(Clone, Debug, Default, Deserialize, PartialEq, Serialize)]
#[serde(try_from = "Written", into = "Written")]
pub struct Content(pub Vec<u8>);

#[derive(Deserialize, Serialize)]
#[serde(untagged, expecting = r#"expected text, {"json": …} or {"base64": "…"}"#)]
enum Written {
    Text(String),
    Binary { base64: String },
    Json { json: Value },
}

impl Exchange {
    pub fn of(request: &HttpRequest, outcome: &Result<HttpResponse, Failure>) -> Self {
        let failure = outcome.as_ref().err();
        Self {
            method: request.method.clone(),
            url: request.url.clone(),
            headers: BTreeMap::new(),
            body: (!request.body.is_empty()).then(|| Content(request.body.clone())),
            response: outcome.as_ref().ok().map(Response::of),
            error: failure.map(ToString::to_string),
            code: failure.map(|failure| failure.code),
        }
    }

    pub fn differs_from(&self, request: &HttpRequest, matching: Match) -> Option<String> {
        let Self { method, url, .. } = self;
        if !method.eq_ignore_ascii_case(&request.method) || *url != request.url {
            return Some(format!("expected {method} {url}, got {} {}", request.method, request.url));
        }
        let expected = Value::from_iter(self.headers.iter().map(|(name, value)| (name.to_lowercase(), json!(value))));
        let sent = Value::from_iter(request.headers.iter().map(|(name, value)| (name, String::from_utf8_lossy(value))));
        Match::Partial.first_difference("headers", &expected, &sent).or_else(|| {
            let sent = Content(request.body.clone());
            matching.first_difference("body", &self.body.as_ref()?.comparable(), &sent.comparable())
        })
    }

    pub fn reply(&self) -> Result<HttpResponse, Failure> {
        let error = || self.error.clone().unwrap_or_else(|| "The case gives this request no response.".into());
        let response =
            self.response.clone().ok_or_else(|| Failure::new(self.code.unwrap_or(Code::ToolFailed), error()))?;
        let headers = response.headers.into_iter().map(|(name, value)| (name.to_ascii_lowercase(), value.into()));
        Ok(HttpResponse { status: response.status, headers: headers.collect(), body: response.body.0 })
    }
}

impl Response {
    fn of(response: &HttpResponse) -> Self {
        let mut headers = BTreeMap::<String, String>::new();
        for (name, value) in response.headers.iter().filter(|(name, _)| name != UNRECORDED_HEADER) {
            let value = String::from_utf8_lossy(value);
            headers
                .entry(name.clone())
                .and_modify(|all| *all = format!("{all}, {value}"))
                .or_insert_with(|| value.into());
        }
        Self { status: response.status, headers, body: Content(response.body.clone()) }
    }
}

impl Content {
    /// As it can be written, but with JSON opened, so that its spacing and key order do not count.
    pub(super) fn comparable(&self) -> Value {
        serde_json::from_slice(&self.0).map_or_else(|_| json!(self), |json| json!(Written::Json { json }))
    }
}

impl TryFrom<Written> for Content {
    type Error = base64::DecodeError;

    fn try_from(written: Written) -> Result<Self, Self::Error> {
        match written {
            Written::Text(text) => Ok(Self(text.into())),
            Written::Json { json } => Ok(Self(json.to_string().into())),
            Written::Binary { base64 } => BASE64_STANDARD.decode(base64).map(Self),
        }
    }
}

impl From<Content> for Written {
    fn from(Content(bytes): Content) -> Self {
        String::from_utf8(bytes)
            .map_or_else(|error| Self::Binary { base64: BASE64_STANDARD.encode(error.as_bytes()) }, Self::Text)
    }
}
