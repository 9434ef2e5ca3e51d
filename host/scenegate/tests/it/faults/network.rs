//! Connections to a gateway that can be replaced at any moment, and that can be cut between a request and its reply.

use std::io::{BufRead, BufReader, ErrorKind, Read, Write};
use std::net::TcpStream;
use std::time::Duration;

use parking_lot::RwLock;
use serde_json::Value;

use super::hosts::{Host, Rules};

/// Far past every limit of the gateway's. It only ends a test that has failed.
const PATIENCE: Duration = Duration::from_secs(90);

pub struct Network(RwLock<Host>);

pub struct Link {
    stream: BufReader<TcpStream>,
    pub bearer: String,
    /// These two are new at each launch.
    pub operators_bearer: String,
    pub bridge_token: String,
    /// Those that the gateway at the other end must keep.
    pub rules: Rules,
}

impl Network {
    pub fn new(host: Host) -> Self {
        Self(RwLock::new(host))
    }

    /// Under the lock, so that no one dials the dead gateway's port, which may be another test's by then.
    pub fn replace(&self, succeed: impl FnOnce(&mut Host) -> Host) {
        let mut host = self.0.write();
        *host = succeed(&mut host);
    }

    pub fn connect(&self) -> Link {
        let Host { endpoint, operator_token, rules, .. } = &*self.0.read();
        let stream = endpoint.http.send_raw("");
        stream.set_nodelay(true).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        Link {
            stream: BufReader::new(stream),
            bearer: endpoint.bearer(),
            operators_bearer: format!("Bearer {operator_token}"),
            bridge_token: endpoint.bridge_token.clone(),
            rules: *rules,
        }
    }
}

impl Link {
    /// A null body makes a GET. `None` when the gateway has gone.
    pub fn send(&mut self, route: &str, (header, token): (&str, &str), body: &Value) -> Option<()> {
        let (method, body) = if body.is_null() { ("GET", String::new()) } else { ("POST", body.to_string()) };
        let head = format!("{method} {route} HTTP/1.1\r\nHost: localhost\r\n{header}: {token}\r\n");
        self.stream.get_mut().write_all(format!("{head}Content-Length: {}\r\n\r\n{body}", body.len()).as_bytes()).ok()
    }

    pub fn receive(&mut self) -> Option<(u16, Value)> {
        let status = self.line()?.split(' ').nth(1)?.parse().ok()?;
        let mut body = Vec::new();
        while let Some((name, value)) = self.line()?.split_once(':') {
            if name.eq_ignore_ascii_case("content-length") {
                body.resize(value.trim().parse().unwrap(), 0);
            }
        }
        self.stream.read_exact(&mut body).ok()?;
        Some((status, serde_json::from_slice(&body).unwrap_or_default()))
    }

    fn line(&mut self) -> Option<String> {
        let mut line = String::new();
        match self.stream.read_line(&mut line) {
            Err(error) if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::TimedOut) => {
                panic!("a call never ended")
            }
            read => read.ok().filter(|_| line.ends_with('\n')).map(|_| line),
        }
    }
}
