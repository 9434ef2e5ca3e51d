//! Talks to the running gateway.

use std::io::{BufRead, BufReader, ErrorKind};
use std::path::Path;

use anyhow::{Context, Result};
use scenegate_bridge::Secret;
use scenegate_gate::{Code, Failure};
use scenegate_sandbox::Progress;
use serde::Deserialize;
use serde_json::Value;
use ureq::http::{Response, StatusCode};
use ureq::{Agent, Body, RequestBuilder};

use crate::gateway::Request;
use crate::server::STREAM_TYPE;
use crate::settings::home::{Address, Home};

pub struct Client {
    pub address: Address,
    token: Secret,
    agent: Agent,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Line {
    Progress(Progress),
    Reply(Value),
}

impl Client {
    /// `None` when no gateway is running.
    pub fn find() -> Result<Option<Self>> {
        let home = Home::locate()?;
        let Some(address) = home.running_gateway() else { return Ok(None) };
        let token = home.caller_token().context("caller.token cannot be read. Restart the gateway")?;
        // A proxy or a redirect would see the token.
        let agent = Agent::config_builder().proxy(None).max_redirects(0).http_status_as_error(false).build().into();
        Ok(Some(Self { address, token, agent }))
    }

    pub fn get(&self, route: &str, project: Option<&Path>) -> Result<Value, Failure> {
        let project = project.map(|folder| ("project", folder.to_string_lossy()));
        let request = self.authorised(self.agent.get(self.url(route))).query_pairs(project);
        let body = accepted(request.call().map_err(|error| self.unreachable(&error))?)?;
        serde_json::from_reader(body).map_err(|error| self.unreachable(&error))
    }

    pub fn execute(&self, request: &Request, mut on_progress: impl FnMut(&Progress)) -> Result<Value, Failure> {
        let cut_off = |why: &dyn std::fmt::Display| {
            let message = format!("The gateway did not answer ({why}). The call may have run: check the project.");
            Failure::new(Code::OutcomeUnknown, message)
        };
        let body = serde_json::to_vec(request).map_err(|error| Failure::invalid(error.to_string()))?;
        let sent = self.authorised(self.agent.post(self.url("/v1/execute"))).header("Accept", STREAM_TYPE).send(&body);
        let response = sent.map_err(|error| match &error {
            ureq::Error::Io(cause) if cause.kind() == ErrorKind::ConnectionRefused => self.unreachable(&error),
            _ => cut_off(&error),
        })?;
        for line in accepted(response)?.lines() {
            match serde_json::from_str(&line.map_err(|error| cut_off(&error))?).map_err(|error| cut_off(&error))? {
                Line::Progress(progress) => on_progress(&progress),
                Line::Reply(reply) => return Ok(reply),
            }
        }
        Err(cut_off(&"the connection closed"))
    }

    fn url(&self, route: &str) -> String {
        format!("{}{route}", self.address.url)
    }

    fn authorised<B>(&self, request: RequestBuilder<B>) -> RequestBuilder<B> {
        request.header("Authorization", format!("Bearer {}", self.token.expose()))
    }

    fn unreachable(&self, why: &dyn std::fmt::Display) -> Failure {
        Failure::new(Code::NoEditor, format!("The gateway at {} does not answer: {why}.", self.address.url))
    }
}

/// The body of a 200. Any other status means that nothing ran.
fn accepted(response: Response<Body>) -> Result<impl BufRead, Failure> {
    let status = response.status();
    let body = BufReader::new(response.into_body().into_reader());
    let code = match status {
        StatusCode::OK => return Ok(body),
        StatusCode::BAD_REQUEST => Code::InvalidArguments,
        StatusCode::PAYLOAD_TOO_LARGE => Code::LimitExceeded,
        _ => Code::NoEditor,
    };
    let reply: Value = serde_json::from_reader(body).unwrap_or_default();
    let why = reply.get("error").and_then(Value::as_str).unwrap_or_default();
    Err(Failure::new(code, format!("The gateway answered {status}. {why}")))
}
