//! An MCP client, written from the specification, for both transports and both eras of the protocol.

use std::collections::HashMap;
use std::fs::File;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{Shutdown, TcpStream};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::Duration;

use serde_json::{Value, json};

use crate::support::{Gateway, Scratch, eventually};

const NAME: &str = "tests";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Era {
    /// With `initialize` and a session.
    Of2025,
    /// Stateless.
    Of2026,
}

#[derive(Clone, Copy, Debug)]
pub enum Way {
    Stdio(Era),
    Http(Era),
}

/// For what does not depend on the way.
pub const HTTP: Way = Way::Http(Era::Of2025);
pub const WAYS: [Way; 4] =
    [Way::Stdio(Era::Of2025), Way::Stdio(Era::Of2026), Way::Http(Era::Of2025), Way::Http(Era::Of2026)];

pub struct Mcp {
    pub era: Era,
    pub greeting: Value,
    identity: Value,
    capabilities: Value,
    link: Link,
    inbox: Receiver<Value>,
    /// Messages that came while another was awaited.
    set_aside: Vec<Value>,
    last_id: u64,
}

enum Link {
    Stdio(Child),
    Http { address: String, headers: String, inbox: Sender<Value>, streams: HashMap<u64, TcpStream> },
}

impl Era {
    fn version(self) -> &'static str {
        if self == Self::Of2025 { "2025-11-25" } else { "2026-07-28" }
    }
}

impl Mcp {
    pub fn connect(way: Way, scratch: &Scratch, gateway: &Gateway) -> Self {
        Self::capable_of(json!({}), way, scratch, gateway)
    }

    pub fn capable_of(capabilities: Value, way: Way, scratch: &Scratch, gateway: &Gateway) -> Self {
        match way {
            Way::Stdio(era) => Self::launch_as(NAME, era, capabilities, scratch, &[]),
            Way::Http(era) => {
                let (sender, inbox) = channel();
                let headers =
                    format!("Authorization: {}\r\nMCP-Protocol-Version: {}\r\n", gateway.bearer(), era.version());
                let address = gateway.http.url.replace("http://", "");
                Self::greet(
                    NAME,
                    era,
                    capabilities,
                    Link::Http { address, headers, inbox: sender, streams: HashMap::new() },
                    inbox,
                )
            }
        }
    }

    /// A `scenegate mcp` with these flags. Its stderr goes to `mcp.log`.
    pub fn launch(scratch: &Scratch, flags: &[&str]) -> Self {
        Self::launch_as(NAME, Era::Of2025, json!({}), scratch, flags)
    }

    /// The same, for a client of that name.
    pub fn launch_as(name: &str, era: Era, capabilities: Value, scratch: &Scratch, flags: &[&str]) -> Self {
        let (sender, inbox) = channel();
        Self::greet(name, era, capabilities, spawn(scratch, flags, sender), inbox)
    }

    /// The same, for a command that the test has made.
    pub fn of(mut command: Command) -> Self {
        let (sender, inbox) = channel();
        Self::greet(NAME, Era::Of2025, json!({}), converse_with(&mut command, sender), inbox)
    }

    fn greet(name: &str, era: Era, capabilities: Value, link: Link, inbox: Receiver<Value>) -> Self {
        let identity = json!({"name": name, "version": "1"});
        let hello = json!({"protocolVersion": era.version(), "capabilities": capabilities, "clientInfo": identity});
        let mut mcp =
            Self { era, greeting: Value::Null, identity, capabilities, link, inbox, set_aside: Vec::new(), last_id: 0 };
        if era == Era::Of2026 {
            mcp.greeting = mcp.request("server/discover", json!({}))["result"].take();
            return mcp;
        }
        mcp.greeting = mcp.request("initialize", hello)["result"].take();
        if let Link::Http { .. } = mcp.link {
            let session = mcp.next(|message| message["sessionHeader"].is_string());
            let Link::Http { headers, .. } = &mut mcp.link else { unreachable!() };
            *headers += &format!("{}\r\n", session["sessionHeader"].as_str().unwrap());
        }
        mcp.send(json!({"method": "notifications/initialized"}));
        mcp
    }

    /// The whole response.
    pub fn request(&mut self, method: &str, params: Value) -> Value {
        let id = self.start(method, params);
        self.response(id)
    }

    pub fn start(&mut self, method: &str, mut params: Value) -> u64 {
        if self.era == Era::Of2026 {
            let meta = &mut params["_meta"];
            meta["io.modelcontextprotocol/protocolVersion"] = json!(self.era.version());
            meta["io.modelcontextprotocol/clientCapabilities"] = self.capabilities.clone();
            meta["io.modelcontextprotocol/clientInfo"] = self.identity.clone();
        }
        self.last_id += 1;
        self.send(json!({"id": self.last_id, "method": method, "params": params}));
        self.last_id
    }

    pub fn start_call(&mut self, name: &str, arguments: Value) -> u64 {
        self.start("tools/call", json!({"name": name, "arguments": arguments}))
    }

    /// The reply in the tool's result.
    #[track_caller]
    pub fn call(&mut self, name: &str, arguments: Value) -> Value {
        let id = self.start_call(name, arguments);
        reply_in(&self.response(id))
    }

    pub fn response(&mut self, id: u64) -> Value {
        self.next(|message| message["id"] == id && message["method"].is_null())
    }

    /// The first message of that kind from the server.
    pub fn next(&mut self, is_wanted: impl Fn(&Value) -> bool) -> Value {
        loop {
            if let Some(index) = self.set_aside.iter().position(&is_wanted) {
                return self.set_aside.remove(index);
            }
            let message = self.inbox.recv_timeout(Duration::from_secs(60));
            self.set_aside.push(message.unwrap_or_else(|error| panic!("{error}, after {:?}", self.set_aside)));
        }
    }

    pub fn cancel(&mut self, id: u64) {
        match &self.link {
            Link::Http { streams, .. } if self.era == Era::Of2026 => streams[&id].shutdown(Shutdown::Both).unwrap(),
            _ => self.send(json!({"method": "notifications/cancelled", "params": {"requestId": id}})),
        }
    }

    pub fn send(&mut self, mut message: Value) {
        message["jsonrpc"] = json!("2.0");
        let (address, headers, inbox, streams) = match &mut self.link {
            Link::Stdio(child) => return writeln!(child.stdin.as_ref().unwrap(), "{message}").unwrap(),
            Link::Http { address, headers, inbox, streams } => (address, headers, inbox, streams),
        };
        let routing = [("Method", "/method"), ("Name", "/params/name"), ("Name", "/params/uri")];
        let header = |(name, at): (&str, &str)| Some(format!("Mcp-{name}: {}\r\n", message.pointer(at)?.as_str()?));
        let (routing, body) = (routing.into_iter().filter_map(header).collect::<String>(), message.to_string());
        // HTTP/1.0, so that the answer is not chunked.
        let request = format!(
            "POST /mcp HTTP/1.0\r\nHost: {address}\r\n{headers}{routing}Accept: application/json, text/event-stream\r\n\
             Content-Type: application/json\r\nContent-Length: {}\r\n\r\n{body}",
            body.len()
        );
        let mut stream = TcpStream::connect(&*address).unwrap();
        stream.write_all(request.as_bytes()).unwrap();
        match message["id"].as_u64().filter(|_| message["method"].is_string()) {
            Some(id) => {
                listen(stream.try_clone().unwrap(), inbox.clone(), from_http);
                streams.insert(id, stream);
            }
            None => crate::support::assert_mentions(&std::io::read_to_string(stream).unwrap(), "202 Accepted"),
        }
    }

    pub fn process(&mut self) -> &mut Child {
        let Link::Stdio(child) = &mut self.link else { panic!("an HTTP client has no process") };
        child
    }

    /// Ends the input, and gives the exit code.
    pub fn hang_up(&mut self) -> Option<i32> {
        drop(self.process().stdin.take());
        eventually(|| self.process().try_wait().unwrap()).code()
    }
}

impl Drop for Link {
    fn drop(&mut self) {
        if let Self::Stdio(child) = self {
            let _ = child.kill();
            let _ = child.wait();
        }
    }
}

pub fn each_way(scratch: &Scratch, gateway: &Gateway, mut check: impl FnMut(&mut Mcp)) {
    for way in WAYS {
        println!("{way:?}");
        check(&mut Mcp::connect(way, scratch, gateway));
    }
}

/// Also checks that `isError` agrees with it.
#[track_caller]
pub fn reply_in(response: &Value) -> Value {
    let text = response["result"]["content"][0]["text"].as_str().unwrap_or_else(|| panic!("{response}"));
    let reply: Value = serde_json::from_str(text).unwrap();
    assert_eq!(response["result"]["isError"], reply["success"] != true && reply["pending"] != true, "{response}");
    reply
}

fn spawn(scratch: &Scratch, flags: &[&str], inbox: Sender<Value>) -> Link {
    let mut command = scratch.command(&[&["mcp", "--port", "0"], flags].concat());
    converse_with(command.stderr(File::create(scratch.path("mcp.log")).unwrap()), inbox)
}

fn converse_with(command: &mut Command, inbox: Sender<Value>) -> Link {
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    // Nothing but messages may reach stdout.
    listen(child.stdout.take().unwrap(), inbox, |line| Some(serde_json::from_str(line).unwrap()));
    Link::Stdio(child)
}

fn listen(source: impl Read + Send + 'static, inbox: Sender<Value>, parse: fn(&str) -> Option<Value>) {
    std::thread::spawn(move || {
        let mut messages = BufReader::new(source).lines().map_while(Result::ok).filter_map(|line| parse(&line));
        messages.try_for_each(|message| inbox.send(message))
    });
}

fn from_http(line: &str) -> Option<Value> {
    if line.starts_with("mcp-session-id:") {
        return Some(json!({"sessionHeader": line}));
    }
    serde_json::from_str(line.strip_prefix("data:").unwrap_or(line)).ok()
}
