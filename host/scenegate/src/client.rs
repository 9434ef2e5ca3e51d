//! Talks to the running gateway. It dials that one address itself, so no proxy or redirect can see the token.

use std::fmt::Display;

use anyhow::{Context, Result};
use http_body_util::BodyExt;
use hyper::body::Incoming;
use hyper::http::{Method, StatusCode, header};
use hyper_util::rt::TokioIo;
use scenegate_bridge::Secret;
use scenegate_gate::{Code, Failure};
use scenegate_sandbox::Progress;
use serde::Deserialize;
use serde_json::Value;
use tokio::net::TcpStream;

use crate::fields::text;
use crate::gateway::{ProgressSender, Request};
use crate::server::STREAM_TYPE;
use crate::settings::home::{Address, Home};

pub struct Client {
    pub address: Address,
    token: Secret,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Line {
    Progress(Progress),
    Reply(Value),
}

impl Client {
    /// `None` when no gateway is running.
    pub fn find(home: &Home) -> Result<Option<Self>> {
        let Some(address) = home.running_gateway() else { return Ok(None) };
        let token = home.caller_token().context("caller.token cannot be read. Restart the gateway")?;
        Ok(Some(Self { address, token }))
    }

    pub async fn get(&self, route: &str) -> Result<Value, Failure> {
        self.get_with(route, (header::AUTHORIZATION.as_str(), &self.bearer())).await
    }

    /// With another credential than the caller's.
    pub async fn get_with(&self, route: &str, credential: (&str, &str)) -> Result<Value, Failure> {
        let body = self.send(Method::GET, route, credential, String::new(), Code::NoEditor).await?;
        read_json(body).await.map_err(|error| self.no_answer(Code::NoEditor, error))
    }

    /// Calls a route under `/v1/operator`, with the operator's token.
    pub async fn operator(&self, home: &Home, method: Method, route: &str, body: &Value) -> Result<Value, Failure> {
        let token = home
            .operator_token()
            .map_err(|error| self.no_answer(Code::NoEditor, format!("operator.token: {error}")))?;
        let credential = (header::AUTHORIZATION.as_str(), &*format!("Bearer {}", token.expose()));
        let body = if body.is_null() { String::new() } else { body.to_string() };
        let body = self.send(method, route, credential, body, Code::NoEditor).await?;
        read_json(body).await.map_err(|error| self.no_answer(Code::NoEditor, error))
    }

    /// Dropping the future closes the connection, which cancels the call.
    pub async fn execute(&self, request: &Request, progress: ProgressSender) -> Result<Value, Failure> {
        let cut_off = |why: &dyn Display| self.no_answer(Code::OutcomeUnknown, why);
        let request = serde_json::to_string(request).map_err(|error| Failure::invalid(error.to_string()))?;
        let credential = (header::AUTHORIZATION.as_str(), &*self.bearer());
        let mut body = self.send(Method::POST, "/v1/execute", credential, request, Code::OutcomeUnknown).await?;
        let mut line = Vec::new();
        while let Some(frame) = body.frame().await {
            let chunk = frame.map_err(|error| cut_off(&error))?.into_data().unwrap_or_default();
            for piece in chunk.split_inclusive(|byte| *byte == b'\n') {
                line.extend_from_slice(piece);
                if piece.ends_with(b"\n") {
                    match serde_json::from_slice(&std::mem::take(&mut line)).map_err(|error| cut_off(&error))? {
                        Line::Reply(reply) => return Ok(reply),
                        Line::Progress(latest) => drop(progress.as_ref().map(|listener| listener.send_replace(latest))),
                    }
                }
            }
        }
        Err(cut_off(&"the connection closed"))
    }

    /// Gives the body of a 200; any other status means that nothing ran. `if_cut_off` is the code for a request that
    /// was sent and not answered.
    async fn send(
        &self,
        method: Method,
        route: &str,
        (credential, secret): (&str, &str),
        body: String,
        if_cut_off: Code,
    ) -> Result<Incoming, Failure> {
        let host = self.address.url.trim_start_matches("http://");
        let connect = async {
            let request = hyper::Request::builder().method(method).uri(route).header(header::HOST, host);
            let request = request.header(credential, secret).header(header::ACCEPT, STREAM_TYPE).body(body)?;
            let stream = TcpStream::connect(host.parse::<std::net::SocketAddr>()?).await?;
            stream.set_nodelay(true)?;
            let (sender, connection) = hyper::client::conn::http1::handshake(TokioIo::new(stream)).await?;
            tokio::spawn(connection);
            anyhow::Ok((sender, request))
        };
        let (mut sender, request) = connect.await.map_err(|error| self.no_answer(Code::NoEditor, error))?;
        let response = sender.send_request(request).await.map_err(|error| self.no_answer(if_cut_off, error))?;
        let status = response.status();
        let code = match status {
            StatusCode::OK => return Ok(response.into_body()),
            StatusCode::BAD_REQUEST => Code::InvalidArguments,
            StatusCode::PAYLOAD_TOO_LARGE => Code::LimitExceeded,
            _ => Code::NoEditor,
        };
        let reply = read_json(response.into_body()).await.unwrap_or_default();
        Err(Failure::new(code, format!("The gateway answered {status}. {}", text(&reply, "error"))))
    }

    fn bearer(&self) -> String {
        format!("Bearer {}", self.token.expose())
    }

    fn no_answer(&self, code: Code, why: impl Display) -> Failure {
        let advice = if code == Code::OutcomeUnknown { " The call may have run: check the project." } else { "" };
        Failure::new(code, format!("The gateway at {} did not answer ({why}).{advice}", self.address.url))
    }
}

async fn read_json(body: Incoming) -> Result<Value> {
    Ok(serde_json::from_slice(&body.collect().await?.to_bytes())?)
}
