//! Requests to the hosts that a tool has declared with [`hosts`](crate::Tool::hosts).

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::Result;

/// What [`Context::fetch`](crate::Context::fetch) sends.
#[derive(Clone, Debug, Eq, PartialEq)]
pub struct Request {
    /// In capitals, such as `GET`.
    pub method: String,
    /// With its scheme, and with its path and query already percent-encoded.
    pub url: String,
    /// A secret's header is not among them: the gateway adds it.
    pub headers: Vec<(String, String)>,
    /// Empty for none.
    pub body: Vec<u8>,
}

/// A server's answer, whatever its status. A redirect is not followed.
#[derive(Clone, Debug, Default, Eq, PartialEq)]
pub struct Response {
    /// Such as 200.
    pub status: u16,
    /// In the order in which they came.
    pub headers: Vec<(String, String)>,
    /// The whole body.
    pub body: Vec<u8>,
}

/// A value that the gateway adds to each request for one host. The tool never gets it.
#[derive(Clone, Copy, Debug)]
pub struct Secret {
    /// The name under which the operator grants it, such as `API_KEY`.
    pub name: &'static str,
    /// One of the tool's hosts.
    pub host: &'static str,
    /// The header that carries it.
    pub header: &'static str,
    /// What stands before the value in that header.
    pub prefix: &'static str,
}

impl Request {
    /// With no headers and no body.
    pub fn new(method: &str, url: impl Into<String>) -> Self {
        Self { method: method.to_ascii_uppercase(), url: url.into(), headers: Vec::new(), body: Vec::new() }
    }

    /// A `GET`.
    pub fn get(url: impl Into<String>) -> Self {
        Self::new("GET", url)
    }

    /// Adds a header.
    #[must_use]
    pub fn header(mut self, name: impl Into<String>, value: impl Into<String>) -> Self {
        self.headers.push((name.into(), value.into()));
        self
    }

    /// Sets the body, and its content type.
    pub fn json(self, body: &impl Serialize) -> Result<Self> {
        Ok(Self { body: serde_json::to_vec(body)?, ..self }.header("content-type", "application/json"))
    }
}

impl Response {
    /// The first header of this name, in any letter case.
    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.iter().find(|(own, _)| own.eq_ignore_ascii_case(name)).map(|(_, value)| value.as_str())
    }

    /// The body, which must be UTF-8, without its byte order mark.
    pub fn text(&self) -> Result<&str> {
        Ok(str::from_utf8(&self.body)?.trim_start_matches('\u{feff}'))
    }

    /// The body, which must be JSON.
    pub fn json<T: DeserializeOwned>(&self) -> Result<T> {
        Ok(serde_json::from_str(self.text()?)?)
    }
}

impl Secret {
    /// Sent as `Authorization: Bearer <value>`.
    pub fn bearer(name: &'static str, host: &'static str) -> Self {
        Self { name, host, header: "Authorization", prefix: "Bearer " }
    }
}
