//! Talks to the running gateway, with no proxy and no redirect, so that nobody else sees the token.

use std::fmt::Display;
use std::net::SocketAddr;
use std::sync::OnceLock;
use std::time::Duration;

use reqwest::{ClientBuilder, Method, RequestBuilder, Response, StatusCode, header, redirect};
use scenegate_bridge::http::STREAM_TYPE;
use scenegate_gate::{Approver, Code, Failure, Progress, Question};
use scenegate_gateway::{ProgressSender, Request, StandingApproval, Status};
use scenegate_home::history::{Revert, RevertRequest};
use scenegate_home::{Address, Home};
use scenegate_plugins::Listing;
use scenegate_plugins::transfer::{choose_cryptography, with_causes};
use scenegate_system::Secret;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tokio::time::{sleep, timeout};

use crate::fields::{text, with_warnings};
use crate::remote::Endpoint;

/// A reply may rightly take minutes, so while one is awaited the gateway is asked this often whether it lives.
const PROBE_INTERVAL: Duration = Duration::from_millis(500);
/// With the interval, a gateway that does not answer is named within five seconds.
const PROBE_PATIENCE: Duration = Duration::from_millis(3_500);

const FROM_SAVED_FILES: &str = "The gateway answered from the project's saved files, not from an Editor.";

pub struct Client {
    /// `http://host:port`, or `unix:` and a path.
    pub url: String,
    /// What the home says of its gateway. Like `home`, it is `None` for one that a URL named.
    pub address: Option<Address>,
    home: Option<Home>,
    token: Secret,
    /// The token is `SCENEGATE_TOKEN`, not the home's.
    is_token_given: bool,
    http: reqwest::Client,
}

/// Why an operator wants the gateway to stop.
#[derive(Clone, Copy, Deserialize, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum StopReason {
    /// A `serve` waits to take its place. Only an `mcp` gives way.
    MakeWay,
    Stop,
}

#[derive(Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Stopping {
    pub changes_in_flight: usize,
}

#[derive(Deserialize, Serialize)]
pub struct Waiting {
    pub waiting: Vec<Question>,
    #[serde(default)]
    pub standing: Vec<StandingApproval>,
}

#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Reverting {
    pub request: RevertRequest,
    pub confirm: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Line {
    Progress(Box<Progress>),
    Reply(Value),
}

impl Client {
    /// `None` when no gateway is running.
    pub fn find(home: &Home) -> Result<Option<Self>, Failure> {
        let Some(address) = home.running_gateway() else { return Ok(None) };
        let token = home.caller_token().map_err(|error| Failure::invalid(format!("{error}. Restart the gateway.")))?;
        Self::of_home(home, address, token).map(Some)
    }

    pub fn require(home: &Home) -> Result<Self, Failure> {
        Self::find(home)?.ok_or_else(no_gateway)
    }

    /// The home's gateway, called with another token than the home's.
    pub fn with_token(home: &Home, token: Secret) -> Result<Self, Failure> {
        let address = home.running_gateway().ok_or_else(no_gateway)?;
        Ok(Self { is_token_given: true, ..Self::of_home(home, address, token)? })
    }

    /// It has no home, and so no token of one to send.
    pub fn at(endpoint: &Endpoint, token: Secret) -> Result<Self, Failure> {
        let (url, http) = match endpoint {
            Endpoint::Http(url) => (url.clone(), http_client()?),
            Endpoint::Unix(path) => (format!("unix:{}", path.display()), socket_client(path)?),
        };
        Ok(Self { url, address: None, home: None, token, is_token_given: true, http })
    }

    fn of_home(home: &Home, address: Address, token: Secret) -> Result<Self, Failure> {
        let (url, home) = (address.url.clone(), Some(home.clone()));
        Ok(Self { url, address: Some(address), home, token, is_token_given: false, http: http_client()? })
    }

    /// "process 123", as far as that is known.
    pub fn process(&self) -> String {
        self.address.as_ref().map_or_else(|| "its process".into(), |address| format!("process {}", address.pid))
    }

    pub async fn status(&self) -> Result<Status, Failure> {
        self.fetch(self.request(Method::GET, "/v1/status")?.bearer_auth(self.token.expose())).await
    }

    pub async fn tools(&self, project: Option<&std::path::Path>, profile: Option<&str>) -> Result<Listing, Failure> {
        let project = project.map(|folder| ("project", folder.to_string_lossy()));
        let query = form_urlencoded::Serializer::new(String::new())
            .extend_pairs(project)
            .extend_pairs(profile.map(|name| ("profile", name)))
            .finish();
        self.fetch(self.request(Method::GET, &format!("/v1/tools?{query}"))?.bearer_auth(self.token.expose())).await
    }

    pub async fn accepts_bridge_token(&self, token: &Secret) -> bool {
        let request = self.request(Method::GET, "/unity/status");
        async { self.fetch::<Value>(request?.header("X-OpenClaw-Bridge-Token", token.expose())).await }.await.is_ok()
    }

    pub async fn waiting(&self) -> Result<Waiting, Failure> {
        self.fetch(self.as_operator(Method::GET, "approvals")?).await
    }

    pub async fn answer(&self, id: &str, approve: bool, by: Approver) -> Result<Value, Failure> {
        let body = json!({"id": id, "approve": approve, "by": by});
        self.fetch(self.as_operator(Method::POST, "approvals")?.body(body.to_string())).await
    }

    pub async fn approve_for(&self, id: &str, minutes: u32) -> Result<Value, Failure> {
        let body = json!({"id": id, "approve": true, "by": Approver::Terminal, "minutes": minutes});
        self.fetch(self.as_operator(Method::POST, "approvals")?.body(body.to_string())).await
    }

    pub async fn revoke_standing(&self, id: &str) -> Result<Value, Failure> {
        self.fetch(self.as_operator(Method::POST, "approvals/revoke")?.body(json!({"id": id}).to_string())).await
    }

    pub async fn settle_history(&self) -> Result<(), Failure> {
        self.fetch(self.as_operator(Method::POST, "history/settle")?).await?
    }

    pub async fn revert(&self, request: RevertRequest, confirm: bool) -> Result<Revert, Failure> {
        // Sent to a suspended gateway, it would be done whenever that is resumed.
        self.probe().await?;
        let body = json!(Reverting { request, confirm }).to_string();
        let answer = self.fetch(self.as_operator(Method::POST, "history/revert")?.body(body)).await;
        answer.map_err(|mut failure| {
            failure.message += if confirm { " `scenegate changes` shows whether the revert was done." } else { "" };
            failure
        })?
    }

    pub async fn console_link(&self) -> Result<String, Failure> {
        Ok(text(&self.fetch(self.as_operator(Method::POST, "console")?).await?, "url").into())
    }

    /// The gateway stops once its changes in flight have ended.
    pub async fn ask_to_stop(&self, reason: StopReason) -> Result<Stopping, Failure> {
        // A request would wait for a suspended gateway, and stop it long after its sender was told that it had failed.
        self.probe().await?;
        self.fetch(self.as_operator(Method::POST, "stop")?.body(json!({"reason": reason}).to_string())).await
    }

    /// Gives the reply's JSON. Dropping the future closes the connection, which cancels the call.
    pub async fn execute(&self, request: &Request, progress: ProgressSender) -> Result<Value, Failure> {
        let reply = self.await_reply(request, progress).await?;
        // Such a caller may have no way to see whether Unity is open.
        let is_offline = self.is_token_given && text(&reply, "source") == "offline";
        Ok(with_warnings(reply, is_offline.then(|| FROM_SAVED_FILES.into())))
    }

    async fn await_reply(&self, request: &Request, progress: ProgressSender) -> Result<Value, Failure> {
        if !request.may_change() {
            return self.unless_silent(self.exchange(request, &progress)).await?;
        }
        // Sent to a suspended gateway, a change would run whenever that is resumed.
        self.probe().await?;
        let mut reply = std::pin::pin!(self.exchange(request, &progress));
        match self.unless_silent(&mut reply).await {
            Ok(reply) => reply,
            // Hanging up would leave the change's fate unknown for good.
            Err(silence) => {
                let notice = format!("{silence} The change is still waited for.");
                tracing::warn!("{notice}");
                progress.iter().for_each(|listener| drop(listener.send_replace(Progress::saying(&notice))));
                reply.await
            }
        }
    }

    /// Waits for `work`, for as long as the gateway shows that it lives.
    pub async fn unless_silent<T>(&self, work: impl Future<Output = T>) -> Result<T, Failure> {
        let silence = async {
            loop {
                sleep(PROBE_INTERVAL).await;
                if let Err(failure) = self.probe().await {
                    return failure;
                }
            }
        };
        tokio::select! {
            biased;
            outcome = work => Ok(outcome),
            failure = silence => Err(failure),
        }
    }

    /// Fails only on silence. A gateway that has gone shows in whatever else is asked of it.
    pub async fn probe(&self) -> Result<(), Failure> {
        timeout(PROBE_PATIENCE, self.request(Method::GET, "/api/health")?.send()).await.map(drop).map_err(|_| {
            let advice = "It may be suspended, as by Ctrl-Z: resume it with fg, or end that process.";
            let process = self.address.as_ref().map(|_| format!(", {},", self.process())).unwrap_or_default();
            Failure::new(Code::NoEditor, format!("The gateway at {}{process} does not answer. {advice}", self.url))
        })
    }

    async fn exchange(&self, request: &Request, progress: &ProgressSender) -> Result<Value, Failure> {
        let cut_off = |why: &dyn Display| self.no_answer(Code::OutcomeUnknown, why);
        let body = serde_json::to_string(request).map_err(|error| Failure::invalid(error.to_string()))?;
        let request = self.request(Method::POST, "/v1/execute")?.bearer_auth(self.token.expose());
        let mut response =
            self.send(request.header(header::ACCEPT, STREAM_TYPE).body(body), Code::OutcomeUnknown).await?;
        let mut line = Vec::new();
        while let Some(chunk) = response.chunk().await.map_err(|error| cut_off(&with_causes(&error)))? {
            for piece in chunk.split_inclusive(|byte| *byte == b'\n') {
                line.extend_from_slice(piece);
                if piece.ends_with(b"\n") {
                    match serde_json::from_slice(&std::mem::take(&mut line)).map_err(|error| cut_off(&error))? {
                        Line::Reply(reply) => return Ok(reply),
                        Line::Progress(latest) => {
                            drop(progress.as_ref().map(|listener| listener.send_replace(*latest)))
                        }
                    }
                }
            }
        }
        Err(cut_off(&"the connection closed"))
    }

    async fn fetch<T: DeserializeOwned>(&self, request: RequestBuilder) -> Result<T, Failure> {
        let unreadable = |why: &dyn Display| self.no_answer(Code::NoEditor, why);
        let read = async {
            let body = self.send(request, Code::NoEditor).await?.bytes().await.map_err(|error| unreadable(&error))?;
            serde_json::from_slice(&body).map_err(|error| unreadable(&error))
        };
        self.unless_silent(read).await?
    }

    /// Any status but 200 means that nothing ran. `if_cut_off` is the code for a request that was sent and not answered.
    async fn send(&self, request: RequestBuilder, if_cut_off: Code) -> Result<Response, Failure> {
        let response = request.send().await.map_err(|error| {
            let code = if error.is_connect() || error.is_builder() { Code::NoEditor } else { if_cut_off };
            self.no_answer(code, with_causes(&error.without_url()))
        })?;
        let status = response.status();
        let code = match status {
            StatusCode::OK => return Ok(response),
            StatusCode::BAD_REQUEST => Code::InvalidArguments,
            StatusCode::PAYLOAD_TOO_LARGE => Code::LimitExceeded,
            StatusCode::UNAUTHORIZED | StatusCode::FORBIDDEN if self.is_token_given => Code::Refused,
            _ => Code::NoEditor,
        };
        let reply = serde_json::from_slice(&response.bytes().await.unwrap_or_default()).unwrap_or_default();
        let (said, is_refusal) = (text(&reply, "error"), text(&reply, "code") == "refused");
        let why = match status {
            _ if !self.is_token_given || is_refusal => said.into(),
            // The gateway's own words would send this caller to the home.
            StatusCode::UNAUTHORIZED => "It does not know SCENEGATE_TOKEN. Ask its operator for a token.".into(),
            StatusCode::FORBIDDEN if !self.is_on_socket() => {
                format!("{said} Its operator can add the name in SCENEGATE_URL to allowed_hosts in the config.")
            }
            _ if status.is_redirection() => "No redirect is followed: set SCENEGATE_URL to the gateway itself.".into(),
            _ => said.into(),
        };
        Err(Failure::new(
            if is_refusal { Code::Refused } else { code },
            format!("The gateway answered {status}. {why}"),
        ))
    }

    fn as_operator(&self, method: Method, route: &str) -> Result<RequestBuilder, Failure> {
        let denied = |why: &dyn Display| Failure::new(Code::NoEditor, format!("Only the operator can do this: {why}."));
        let home = self.home.as_ref().ok_or_else(|| denied(&"SCENEGATE_URL reaches the caller's routes alone"))?;
        let token = home.operator_token().map_err(|error| denied(&error))?;
        Ok(self.request(method, &format!("/v1/operator/{route}"))?.bearer_auth(token.expose()))
    }

    fn request(&self, method: Method, route: &str) -> Result<RequestBuilder, Failure> {
        let url = match &self.address {
            Some(_) => format!("http://{}{route}", self.socket()?),
            None if self.is_on_socket() => format!("http://localhost{route}"),
            None => format!("{}{route}", self.url),
        };
        Ok(self.http.request(method, url))
    }

    fn is_on_socket(&self) -> bool {
        self.url.starts_with("unix:")
    }

    /// An address in numbers, so that no name is looked up.
    pub fn socket(&self) -> Result<SocketAddr, Failure> {
        self.url.trim_start_matches("http://").parse().map_err(|error| self.no_answer(Code::NoEditor, error))
    }

    fn no_answer(&self, code: Code, why: impl Display) -> Failure {
        let advice = match code {
            Code::OutcomeUnknown => " The call may have run: check the project.",
            _ if self.address.is_none() => " Check SCENEGATE_URL, and that the gateway is running.",
            _ => "",
        };
        Failure::new(code, format!("The gateway at {} did not answer ({why}).{advice}", self.url))
    }
}

fn no_gateway() -> Failure {
    Failure::new(Code::NoEditor, "No gateway is running. Start one with `scenegate serve`.")
}

/// It keeps no connection, which could outlive its gateway, and loads no certificate, which would slow each command.
fn client_builder() -> ClientBuilder {
    choose_cryptography();
    let builder = reqwest::Client::builder().no_proxy().redirect(redirect::Policy::none());
    builder.pool_max_idle_per_host(0).tls_certs_only([])
}

fn http_client() -> Result<reqwest::Client, Failure> {
    static CLIENT: OnceLock<reqwest::Result<reqwest::Client>> = OnceLock::new();
    CLIENT.get_or_init(|| client_builder().build()).as_ref().cloned().map_err(no_client)
}

#[cfg(unix)]
fn socket_client(path: &std::path::Path) -> Result<reqwest::Client, Failure> {
    client_builder().unix_socket(path).build().map_err(no_client)
}

#[cfg(not(unix))]
fn socket_client(_: &std::path::Path) -> Result<reqwest::Client, Failure> {
    Err(Failure::invalid("A unix: URL needs Linux or macOS. Set SCENEGATE_URL to http://HOST:PORT."))
}

fn no_client(error: impl Display) -> Failure {
    Failure::new(Code::NoEditor, format!("No request can be made: {error}."))
}
