//! What a plugin is given: settings, state, hosts, secrets and other plugins' tools. Every server is on loopback.

mod addresses;
mod cases;
mod commands;
mod composition;
mod network;
mod publishers;
mod secrets;
mod server;
mod state;

use std::fs;
use std::sync::LazyLock;

use scenegate_gate::Digest;
use serde_json::{Value, json};

use crate::support::*;
use server::Server;

const KEY: &str = "s3cr3t/K+y \"42\"";
const READ_ONLY: &str =
    "ping.plain ping.fetch ping.sign ping.keep ping.relay pong.plain pong.fetch pong.keep pong.relay";

/// `ping` calls the tools of `pong`, and `pong` those of `ping`.
fn build(name: &str) -> Vec<u8> {
    let mut bytes = fs::read(repository().join("guest-tools/built/grants-probe.wasm")).unwrap();
    if name == "pong" {
        let start = bytes.windows(15).position(|window| window == b"ping calls pong").unwrap();
        bytes[start..start + 15].copy_from_slice(b"pong calls ping");
    }
    bytes
}

fn digest(name: &str) -> Digest {
    Digest::of(&build(name))
}

fn install(scratch: Scratch) -> Scratch {
    for name in ["ping", "pong"] {
        scratch.write(&format!("home/plugins/{name}.wasm"), build(name));
    }
    scratch.env("OPENCLAW_UNITY_READONLY_CUSTOM_TOOLS", READ_ONLY).env("PING_KEY", KEY)
}

/// With both plugins installed and compiled, and their read-only tools allowlisted.
fn with_both(scratch: Scratch) -> Scratch {
    static COMPILED: LazyLock<Vec<(String, Vec<u8>)>> = LazyLock::new(|| install(Scratch::with_probe()).compiled());
    COMPILED.iter().for_each(|(name, bytes)| scratch.write(&format!("home/cache/{name}"), bytes));
    install(scratch)
}

fn machine() -> Scratch {
    with_both(Scratch::new()).opted_in()
}

/// The table that gives this server to a plugin. More keys can follow it.
fn granted(name: &str, server: &Server) -> String {
    format!("[plugins.{name}]\nsha256 = '{}'\nhosts = ['{}']\n", digest(name), server.url(""))
}

fn with_secret(server: &Server) -> String {
    granted("ping", server) + "[plugins.ping.secrets.API_KEY]\nenv = 'PING_KEY'\nhost = '127.0.0.1'\n"
}

fn get(url: &str) -> Value {
    json!({"do": "request", "url": url})
}

fn post(url: &str) -> Value {
    json!({"do": "request", "url": url, "method": "POST", "value": "sent"})
}

fn set(key: &str, value: &str) -> Value {
    json!({"do": "set", "key": key, "value": value})
}

fn stored(key: &str) -> Value {
    json!({"do": "get", "key": key})
}

fn call(tool: &str, steps: &[Value]) -> Value {
    json!({"do": "call", "tool": tool, "params": {"steps": steps}, "must": true})
}

fn with(mut object: Value, key: &str, value: impl Into<Value>) -> Value {
    object[key] = value.into();
    object
}

/// The tool fails if this step does.
fn must(step: Value) -> Value {
    with(step, "must", true)
}

fn request(tool: &str, steps: &[Value]) -> Value {
    json!({"tool": tool, "parameters": {"steps": steps}})
}

impl Endpoint {
    fn steps(&self, tool: &str, steps: &[Value]) -> Value {
        self.execute(request(tool, steps))
    }

    /// What one step gives.
    #[track_caller]
    fn step(&self, tool: &str, step: Value) -> Value {
        result_of(self.steps(tool, &[must(step)]))[0]["ok"].take()
    }

    /// Fails one step, and gives the command that the reply names.
    #[track_caller]
    fn remedy(&self, tool: &str, step: Value) -> String {
        let reply = self.steps(tool, &[must(step)]);
        assert_failure(&reply, "refused", "`scenegate allow ");
        reply["error"].as_str().unwrap().rsplit("`scenegate ").next().unwrap().split('`').next().unwrap().into()
    }
}

#[track_caller]
fn run(scratch: &Scratch, command: &str) -> String {
    let output = scratch.run(&Vec::from_iter(command.split(' ')));
    assert_eq!(output.code, 0, "{command}: {}{}", output.stdout, output.stderr);
    output.stdout
}

fn logged_requests(scratch: &Scratch) -> Vec<Value> {
    let lines =
        Vec::from_iter(scratch.read("home/audit.jsonl").lines().map(|line| serde_json::from_str(line).unwrap()));
    lines.into_iter().filter(|line: &Value| line["tool"] == "@network").collect()
}
