//! A running `scenegate serve`, and HTTP to it.

use std::fs::File;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::ops::Deref;
use std::process::{Child, Command, Stdio};
use std::thread::JoinHandle;
use std::time::Duration;

use serde_json::{Value, json};
use ureq::Agent;
use ureq::http::{HeaderMap, Request};

use super::{Scratch, eventually};

pub struct Gateway {
    pub process: Child,
    pub endpoint: Endpoint,
}

/// How a gateway is reached, whichever process hosts it.
pub struct Endpoint {
    pub http: Http,
    pub caller_token: String,
    pub bridge_token: String,
}

#[derive(Clone)]
pub struct Http {
    pub url: String,
    agent: Agent,
}

pub struct Response {
    pub status: u16,
    pub headers: HeaderMap,
    pub text: String,
}

impl Scratch {
    /// The gateway's stderr goes to `gateway.log`.
    pub fn serve(&self, arguments: &[&str]) -> Gateway {
        self.start_gateway(self.command(&[&["serve", "--port", "0"], arguments].concat()))
    }

    pub fn start_gateway(&self, mut command: Command) -> Gateway {
        let log = File::create(self.path("gateway.log")).unwrap();
        let mut process = command.stdout(Stdio::piped()).stderr(log).spawn().unwrap();
        let mut greeting = String::new();
        BufReader::new(process.stdout.take().unwrap()).read_line(&mut greeting).unwrap();
        assert!(greeting.contains("listening"), "{}", self.read("gateway.log"));

        assert_eq!(self.published().unwrap()["pid"], process.id());
        Gateway { endpoint: self.await_host(process.id()), process }
    }

    /// The content of `gateway.json`.
    pub fn published(&self) -> Option<Value> {
        serde_json::from_slice(&std::fs::read(self.path("home/gateway.json")).ok()?).ok()
    }

    /// Until this process is the gateway.
    #[track_caller]
    pub fn await_host(&self, pid: u32) -> Endpoint {
        let address = eventually(|| self.published().filter(|address| address["pid"] == pid));
        Endpoint {
            http: Http::new(address["url"].as_str().unwrap()),
            caller_token: self.read("home/caller.token"),
            bridge_token: self.read("openclaw/unity-bridge.token"),
        }
    }
}

impl Deref for Gateway {
    type Target = Endpoint;

    fn deref(&self) -> &Endpoint {
        &self.endpoint
    }
}

impl Endpoint {
    pub fn execute(&self, request: Value) -> Value {
        self.start(request).join().unwrap()
    }

    pub fn call(&self, tool: &str, parameters: Value) -> Value {
        self.execute(json!({"tool": tool, "parameters": parameters}))
    }

    pub fn confirm(&self, tool: &str, parameters: Value) -> Value {
        self.execute(json!({"tool": tool, "parameters": parameters, "confirm": true}))
    }

    /// Calls from another thread, so that the test can play the Editor.
    pub fn start(&self, request: Value) -> JoinHandle<Value> {
        let (http, bearer) = (self.http.clone(), self.bearer());
        std::thread::spawn(move || {
            let response = http.send("POST", "/v1/execute", &[("Authorization", &bearer)], request.to_string());
            assert_eq!(response.status, 200, "{}", response.text);
            response.json()
        })
    }

    /// The lines of a call's progress and then its reply, as they arrive.
    pub fn start_streamed(&self, request: Value) -> impl Iterator<Item = Value> + use<> {
        let (body, bearer) = (request.to_string(), self.bearer());
        let head = format!("POST /v1/execute HTTP/1.0\r\nHost: localhost\r\nAuthorization: {bearer}\r\n");
        let accept = "Accept: application/x-ndjson\r\n";
        let stream = self.http.send_raw(&format!("{head}{accept}Content-Length: {}\r\n\r\n{body}", body.len()));
        stream.set_read_timeout(Some(Duration::from_secs(60))).unwrap();
        BufReader::new(stream).lines().filter_map(|line| serde_json::from_str(&line.unwrap()).ok())
    }

    /// Calls on a connection that the test can drop.
    pub fn start_droppable(&self, request: Value) -> TcpStream {
        let (body, bearer) = (request.to_string(), self.bearer());
        let head = format!("POST /v1/execute HTTP/1.1\r\nHost: localhost\r\nAuthorization: {bearer}\r\n");
        self.http.send_raw(&format!("{head}Content-Length: {}\r\n\r\n{body}", body.len()))
    }

    pub fn bearer(&self) -> String {
        format!("Bearer {}", self.caller_token)
    }

    pub fn status(&self) -> Value {
        self.http.send("GET", "/unity/status", &[("X-OpenClaw-Bridge-Token", &self.bridge_token)], "").json()
    }

    #[track_caller]
    pub fn await_sessions(&self, count: usize) {
        eventually(|| (self.status()["sessionCount"] == count).then_some(()));
    }

    /// Until the first session has this many calls waiting.
    #[track_caller]
    pub fn await_queued(&self, count: usize) {
        eventually(|| (self.status()["sessions"][0]["queuedCalls"] == count).then_some(()));
    }
}

impl Drop for Gateway {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

impl Http {
    pub fn new(url: &str) -> Self {
        Self { url: url.into(), agent: Agent::config_builder().proxy(None).http_status_as_error(false).build().into() }
    }

    pub fn send(&self, method: &str, route: &str, headers: &[(&str, &str)], body: impl AsRef<[u8]>) -> Response {
        self.try_send(method, route, headers, body.as_ref()).unwrap()
    }

    /// `None` when the gateway has gone.
    pub fn try_send(&self, method: &str, route: &str, headers: &[(&str, &str)], body: &[u8]) -> Option<Response> {
        let request = Request::builder().method(method).uri(format!("{}{route}", self.url));
        let request = headers.iter().fold(request, |request, (name, value)| request.header(*name, *value));
        let response = match method {
            "POST" => self.agent.run(request.body(body).unwrap()),
            _ => self.agent.run(request.body(()).unwrap()),
        };
        let (head, body) = response.ok()?.into_parts();
        let mut text = String::new();
        body.into_reader().read_to_string(&mut text).ok()?;
        Some(Response { status: head.status.as_u16(), headers: head.headers, text })
    }

    pub fn send_raw(&self, request: &str) -> TcpStream {
        let mut stream = TcpStream::connect(self.url.trim_start_matches("http://")).unwrap();
        stream.write_all(request.as_bytes()).unwrap();
        stream
    }
}

impl Response {
    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.text).unwrap_or_else(|_| panic!("not JSON ({}): {}", self.status, self.text))
    }
}
