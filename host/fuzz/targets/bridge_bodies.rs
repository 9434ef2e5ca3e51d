//! Posts bodies to a bridge that has a call in flight. Each line is a letter for the route, then a body, in which
//! `$S`, `$C` and `$N` stand for the session's id, the call's id and its nonce.

#![no_main]

use axum::Router;
use axum::body::{Body, to_bytes};
use axum::http::Request;
use scenegate_bridge::{Bridge, Deliveries, Target, routes};
use scenegate_gate::{Call, Policy, Surroundings, decide};
use scenegate_system::Secret;
use serde_json::{Value, json};
use tower::ServiceExt;

struct Nothing;

impl Surroundings for Nothing {
    fn is_plugin(&self, _: &str) -> bool {
        false
    }

    fn custom_tools(&self) -> &[String] {
        &[]
    }

    fn resolve_links(&self, _: &str, _: bool) -> Result<Option<std::path::PathBuf>, String> {
        Ok(None)
    }
}

/// Every reply is JSON or empty, and none is a server's error.
async fn send(router: &Router, route: &str, token: &str, body: Option<Vec<u8>>) -> (u16, Value) {
    let request = Request::builder().method(if body.is_some() { "POST" } else { "GET" }).uri(route);
    let request = request.header("X-OpenClaw-Bridge-Token", "token").header("X-OpenClaw-Session", token);
    let response = router.clone().oneshot(request.body(Body::from(body.unwrap_or_default())).unwrap()).await.unwrap();
    let status = response.status().as_u16();
    let bytes = to_bytes(response.into_body(), usize::MAX).await.unwrap();
    assert!(status < 500);
    (status, if bytes.is_empty() { Value::Null } else { serde_json::from_slice(&bytes).unwrap() })
}

fn fill_in(template: &[u8], session: &Value, command: &Value) -> Vec<u8> {
    let mut parts = template.split(|byte| *byte == b'$');
    let mut body = parts.next().unwrap().to_vec();
    for part in parts {
        let (value, rest) = match part {
            [b'S', rest @ ..] => (&session["sessionId"], rest),
            [b'C', rest @ ..] => (&command["toolCallId"], rest),
            [b'N', rest @ ..] => (&command["nonce"], rest),
            _ => (&Value::Null, part),
        };
        body.extend(value.as_str().unwrap_or("$").bytes().chain(rest.iter().copied()));
    }
    body
}

async fn exercise(input: &[u8]) {
    let policy = Policy { allow_changes: true, ..Policy::default() };
    let bridge = Bridge::new(Some(Secret::new("token".into())), &policy);
    let router = routes(bridge.clone());
    let (_, session) = send(&router, "/unity/register", "", Some(br#"{"project":"Game"}"#.into())).await;
    let token = session["sessionToken"].as_str().unwrap();

    let call = Call::to_editor("batch.execute", &json!({"commands": [{"tool": "scene.save"}]}), &policy, &Nothing);
    let call = decide(&policy, call, true).allow().unwrap().into_editor_call().unwrap();
    let target = Target { session_id: None, folder: None, product_name: &|| None, needs_folder: false };
    let (editor, sender) = (bridge.peek(target).unwrap(), bridge.clone());
    let caller = tokio::spawn(async move { sender.send(&editor, &call, None, &Deliveries::default()).await });
    let poll = format!("/unity/poll?sessionId={}", session["sessionId"].as_str().unwrap());
    let (_, command) = send(&router, &format!("{poll}&wait=10000"), token, None).await;

    let mut accepted = 0;
    for (letter, template) in input.split(|byte| *byte == b'\n').filter_map(<[u8]>::split_first) {
        let route = match letter {
            b'r' => "/unity/register",
            b'h' => "/unity/heartbeat",
            _ => "/unity/result",
        };
        let (status, _) = send(&router, route, token, Some(fill_in(template, &session, &command))).await;
        accepted += usize::from(route == "/unity/result" && status == 200);
        assert_ne!(send(&router, &poll, token, None).await.1["tool"], "batch.execute", "delivered twice");
        send(&router, "/unity/status", token, None).await;
    }
    bridge.close();
    let outcome = caller.await.unwrap();
    assert!(accepted <= 1 && (outcome.is_err() || accepted == 1));
    assert!(accepted == 0 || input.windows(2).any(|pair| pair == b"$N"), "accepted without its nonce");
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    tokio::runtime::Builder::new_current_thread().enable_time().build().unwrap().block_on(exercise(input));
});
