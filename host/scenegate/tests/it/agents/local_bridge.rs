use std::io::{BufRead, BufReader};
use std::process::Stdio;

use serde_json::{Value, json};

use crate::support::*;

/// A gateway with the local bridge, and a script that was written against the original.
pub struct Script {
    pub gateway: Gateway,
    url: String,
    token: String,
}

impl Script {
    pub fn start(scratch: &Scratch) -> Self {
        Self::start_with(scratch, &[])
    }

    pub fn start_with(scratch: &Scratch, flags: &[&str]) -> Self {
        // Only the greeting names the second port, so an ordinary gateway is started and then replaced.
        let mut gateway = scratch.serve(&[]);
        gateway.process.kill().unwrap();
        gateway.process.wait().unwrap();
        gateway.process = scratch
            .command(&["serve", "--port", "0", "--mcp-bridge", "0"])
            .args(flags)
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let greeting = BufReader::new(gateway.process.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let mut urls =
            greeting.split(' ').filter(|word| word.starts_with("http:")).map(|url| url.trim_end_matches('.'));
        gateway.endpoint.http.url = urls.next().unwrap().into();
        gateway.endpoint.bridge_token = scratch.read("openclaw/unity-bridge.token");
        Self { gateway, url: urls.next().unwrap().into(), token: scratch.read("openclaw/unity-mcp-bridge.token") }
    }

    fn send(&self, method: &str, route: &str, headers: &[(&str, &str)], body: &Value) -> Response {
        let mut http = self.gateway.http.clone();
        http.url.clone_from(&self.url);
        http.send(method, route, headers, body.to_string())
    }

    pub fn ask(&self, method: &str, route: &str, body: Value) -> Response {
        self.send(method, route, &[("X-OpenClaw-Token", &self.token)], &body)
    }
}

#[test]
fn a_script_reads_as_before_and_its_changes_pass_the_gate() {
    let scratch = Scratch::new().opted_in();
    let script = Script::start(&scratch);
    let editor = script.gateway.stand_in("/a");
    let status = script.ask("GET", "/Status", json!({})).json();
    assert_eq!(
        (&status["running"], &status["project"], &status["mode"]),
        (&json!(true), &json!("Game"), &json!("edit"))
    );
    let tools = script.ask("GET", "/tools", json!({})).json();
    assert_eq!(tools["count"], tools["tools"].as_array().unwrap().len());
    assert_mentions(&tools, "mygame.getScore");

    let create = |key: &str| {
        let mut body = json!({"tool": "gameobject.create", "arguments": {"name": "Crate"}, "confirm": false});
        body[key] = json!(true);
        script.ask("POST", "/tool", body)
    };
    assert_failure(&script.ask("POST", "/tool", json!({"tool": "scene.save"})).json(), "refused", "confirm");
    assert_eq!(create("dryRun").json()["executed"], false);
    assert_eq!(create("dry_run").status, 400);
    editor.assert_untouched();
    result_of(create("confirm").json());
    assert_eq!(editor.take_received(), [json!({"tool": "gameobject.create", "arguments": {"name": "Crate"}})]);
}

#[test]
fn its_token_is_its_own_and_browsers_are_turned_away() {
    let scratch =
        Scratch::new().env("OPENCLAW_BRIDGE_TOKEN", "chosen").env("OPENCLAW_UNITY_ALLOW_LEGACY_UNAUTHENTICATED", "1");
    let script = Script::start(&scratch);
    let status = |headers: &[(&str, &str)]| script.send("GET", "/status", headers, &json!({})).status;
    assert_eq!(status(&[]), 401);
    for other in ["chosen", &script.gateway.caller_token] {
        assert_eq!(status(&[("X-OpenClaw-Token", other)]), 401);
    }
    assert_eq!(status(&[("X-OpenClaw-Token", &script.token), ("Origin", "null")]), 403);
    for (method, route, status) in
        [("OPTIONS", "/tool", 405), ("GET", "/tool", 405), ("POST", "/tool", 400), ("GET", "/x", 404)]
    {
        assert_eq!(script.ask(method, route, json!({})).status, status, "{method} {route}");
    }
}

#[test]
fn it_is_off_unless_asked_for() {
    let scratch = Scratch::new();
    let _gateway = scratch.serve(&[]);
    assert!(!scratch.path("openclaw/unity-mcp-bridge.token").exists());
}
