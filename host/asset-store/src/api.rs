//! The three requests of Unity's purchases service, which is undocumented.

use reqwest::{Client, RequestBuilder, Response, StatusCode, Url};
use scenegate_gate::{Code, Failure};
use scenegate_plugins::transfer::{PATIENCE, USER_AGENT, choose_cryptography, with_causes};
use scenegate_system::Secret;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::token;

const SERVICE: &str = "https://packages.unity.com/-/api";
const MOCK_VARIABLE: &str = "SCENEGATE_ASSET_STORE_MOCK";
const MAX_REPLY_BYTES: usize = 8 << 20;

pub struct Store {
    client: Client,
    service: String,
    token: Secret,
}

#[derive(Deserialize, Serialize)]
pub struct Purchases {
    pub total: u64,
    pub results: Vec<Purchase>,
}

#[derive(Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Purchase {
    pub package_id: Value,
    #[serde(default)]
    pub display_name: String,
}

/// What the service leaves out is null.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Product {
    pub package_id: u64,
    pub name: Value,
    pub version: Value,
    pub publisher: Value,
    pub unity_versions: Value,
}

#[derive(Deserialize)]
pub(crate) struct Ticket {
    pub url: String,
    pub key: Option<String>,
    pub filename_safe_package_name: Option<String>,
}

impl Store {
    pub fn sign_in() -> Result<Self, Failure> {
        choose_cryptography();
        let client = Client::builder().connect_timeout(PATIENCE).read_timeout(PATIENCE).referer(false);
        let (client, service, token) = match std::env::var(MOCK_VARIABLE) {
            // A mock never gets the stored sign-in, or whoever can set a variable could collect it.
            Ok(mock) if is_loopback(&mock) => (client.no_proxy(), mock, token::from_variable()),
            Ok(_) => return Err(Failure::invalid(format!("{MOCK_VARIABLE} must be an address on 127.0.0.1."))),
            Err(_) => {
                let token = token::from_variable().map_or_else(token::from_credential_store, Ok)?;
                (client.https_only(true), SERVICE.into(), Some(token))
            }
        };
        let token = token.ok_or_else(|| token::signed_out(&format!("{} is not set", token::VARIABLE)))?;
        Ok(Self { client: client.user_agent(USER_AGENT).build().map_err(unreachable)?, service, token })
    }

    pub async fn search(&self, words: &str, offset: u32, limit: u32) -> Result<Purchases, Failure> {
        let query = [("offset", offset.to_string()), ("limit", limit.to_string()), ("query", words.into())];
        shaped(self.get("purchases", &query).await?)
    }

    pub async fn product(&self, package_id: u64) -> Result<Product, Failure> {
        let product = self.get(&format!("product/{package_id}"), &[]).await?;
        let first = |places: &[&str]| places.iter().find_map(|place| product.pointer(place)).cloned();
        Ok(Product {
            package_id,
            name: first(&["/displayName", "/name"]).ok_or_else(unfamiliar)?,
            version: first(&["/version/name", "/version"]).unwrap_or_default(),
            publisher: first(&["/productPublisher/name", "/publisher"]).unwrap_or_default(),
            unity_versions: first(&["/supportedUnityVersions"]).unwrap_or_default(),
        })
    }

    pub(crate) async fn ticket(&self, package_id: u64) -> Result<Ticket, Failure> {
        let mut reply = self.get(&format!("legacy-package-download-info/{package_id}"), &[]).await?;
        shaped(reply.pointer_mut("/result/download").map(Value::take).unwrap_or_default())
    }

    /// The file lies on another host, which does not get the token.
    pub(crate) async fn start_download(&self, ticket: &Ticket) -> Result<Response, Failure> {
        succeeded(send(self.client.get(&ticket.url)).await?)
    }

    async fn get(&self, path: &str, query: &[(&str, String)]) -> Result<Value, Failure> {
        let mut url: Url = format!("{}/{path}", self.service).parse().map_err(|_| unfamiliar())?;
        for (name, value) in query.iter().filter(|(_, value)| !value.is_empty()) {
            url.query_pairs_mut().append_pair(name, value);
        }
        let response = send(self.client.get(url).bearer_auth(self.token.expose())).await?;
        if matches!(response.status(), StatusCode::UNAUTHORIZED | StatusCode::FORBIDDEN) {
            return Err(token::signed_out(
                "The Asset Store turned down the token, or this account has no such purchase",
            ));
        }
        let (mut response, mut body) = (succeeded(response)?, Vec::new());
        while let Some(chunk) = response.chunk().await.map_err(unreachable)? {
            body.extend_from_slice(&chunk);
            if body.len() > MAX_REPLY_BYTES {
                return Err(Failure::new(Code::LimitExceeded, "The Asset Store's reply is over 8 MiB. Ask for less."));
            }
        }
        // Parts of the reply are printed, where an agent may read them.
        let text = String::from_utf8_lossy(&body).replace(self.token.expose(), "(the token)");
        serde_json::from_str(&text).map_err(|_| unfamiliar())
    }
}

async fn send(request: RequestBuilder) -> Result<Response, Failure> {
    request.send().await.map_err(unreachable)
}

fn succeeded(response: Response) -> Result<Response, Failure> {
    match response.status() {
        status if status.is_success() => Ok(response),
        StatusCode::NOT_FOUND => {
            Err(failed("The Asset Store has no such package. `scenegate store search` gives the ids."))
        }
        status => Err(failed(format!("The Asset Store answered {status}. Try again later."))),
    }
}

fn is_loopback(url: &str) -> bool {
    url.parse::<Url>().is_ok_and(|url| url.host_str() == Some("127.0.0.1"))
}

fn shaped<T: DeserializeOwned>(reply: Value) -> Result<T, Failure> {
    serde_json::from_value(reply).map_err(|_| unfamiliar())
}

pub(crate) fn failed(message: impl Into<String>) -> Failure {
    Failure::new(Code::ToolFailed, message)
}

pub(crate) fn unfamiliar() -> Failure {
    failed("The Asset Store's reply has an unfamiliar shape. Download the package in Unity's Package Manager instead.")
}

/// Without the address, since a download's is signed.
pub(crate) fn unreachable(error: reqwest::Error) -> Failure {
    failed(format!("The request to the Asset Store failed: {}.", with_causes(&error.without_url())))
}
