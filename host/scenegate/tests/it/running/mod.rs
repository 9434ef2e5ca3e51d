//! Callers and Editors that are not beside the gateway. `.ci/suites/running.sh` crosses real namespaces.

mod allowed_hosts;
mod path_map;
mod remote;
#[cfg(unix)]
mod socket;

use serde_json::{Value, json};

use crate::agents::client::Mcp;
use crate::support::*;

/// Another machine, whose home does not exist.
fn caller(url: &str, token: &str) -> Scratch {
    Scratch::new().env("SCENEGATE_URL", url).env("SCENEGATE_TOKEN", token)
}

/// The status of a request with exactly these header lines.
fn status_of(mut stream: impl std::io::Read + std::io::Write, request: &str, headers: &str) -> u16 {
    write!(stream, "{request} HTTP/1.0\r\n{headers}Content-Length: 0\r\n\r\n").unwrap();
    std::io::read_to_string(stream).unwrap().split(' ').nth(1).unwrap().parse().unwrap()
}

/// Every token that the gateway has, so that only the route can be why a request fails.
fn with_every_token(scratch: &Scratch, gateway: &Gateway) -> String {
    let operator = scratch.read("home/operator.token");
    format!("Authorization: Bearer {operator}\r\nX-OpenClaw-Bridge-Token: {}\r\n", gateway.bridge_token)
}

const OTHER_ROUTES: [&str; 6] = [
    "GET /unity/status",
    "POST /unity/register",
    "GET /api/health",
    "GET /v1/operator/approvals",
    "POST /v1/operator/console",
    "GET /v1/status/../operator/approvals",
];

/// Kills the gateway under an `mcp` with these flags, and gives that and its status once it has taken over.
fn taken_over(scratch: &Scratch, gateway: Gateway, flags: &[&str]) -> (Mcp, Value) {
    let mut mcp = Mcp::launch(scratch, flags);
    let successor = json!(mcp.process().id());
    drop(gateway);
    let status = eventually(|| {
        let status: Value = serde_json::from_str(&scratch.run(&["status", "--json"]).stdout).ok()?;
        (status["pid"] == successor).then_some(status)
    });
    (mcp, status)
}
