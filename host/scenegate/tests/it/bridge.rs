//! The wire of `/unity/*`: tokens, nonces, isolation, polls and expiry.

use std::io::{BufRead, BufReader};

use serde_json::{Value, json};

use crate::support::*;

const ROUTES: [(&str, &str); 9] = [
    ("POST", "/unity/register"),
    ("GET", "/unity/poll"),
    ("POST", "/unity/heartbeat"),
    ("POST", "/unity/result"),
    ("GET", "/unity/status"),
    ("POST", "/v1/execute"),
    ("GET", "/v1/status"),
    ("GET", "/v1/tools"),
    ("GET", "/api/health"),
];

fn read() -> Value {
    json!({"tool": "scene.list"})
}

fn change() -> Value {
    json!({"tool": "editor.pause", "confirm": true})
}

#[test]
fn a_call_travels_to_the_editor_and_back() {
    let scratch = Scratch::new();
    let gateway = scratch.serve(&[]);
    let editor = gateway.register("Game");
    assert_eq!(editor.greeting["status"], "connected");
    assert_eq!(editor.greeting["sessionTokenHeader"], "X-OpenClaw-Session");
    editor.assert_idle();
    assert_eq!(editor.poll(20).status, 204);
    assert_eq!(editor.heartbeat(json!({"status": "alive", "time": 1.5})).json(), json!({"ok": true}));

    let call = gateway.start(json!({"tool": "GameObject.Find", "parameters": {"componentType": "Café"}}));
    let polled = editor.poll(60_000);
    assert_mentions(&polled.text, r#""tool":"gameobject.find","arguments":{"type":"Café"}"#);
    let command = polled.json();
    assert_eq!(
        Vec::from_iter(command.as_object().unwrap().keys()),
        ["toolCallId", "tool", "arguments", "createdAt", "nonce"]
    );
    editor.assert_idle();
    assert_eq!(editor.finish(&command, json!({"result": [1]})), 200);
    assert_eq!(call.join().unwrap(), json!({"success": true, "result": [1], "source": "editor"}));
}

#[test]
fn each_route_takes_its_own_token_and_no_other() {
    let scratch = Scratch::new();
    let gateway = scratch.serve(&[]);
    let (editor, other) = (gateway.register("A"), gateway.register("B"));
    let body = json!({"sessionId": editor.id, "toolCallId": "x"}).to_string();
    let as_caller = |token: &str| format!("Bearer {token}");
    let wrong = [
        ("X-OpenClaw-Bridge-Token", gateway.caller_token.clone()),
        ("X-OpenClaw-Session", other.token.clone()),
        ("X-OpenClaw-Session", gateway.bridge_token.clone()),
        ("Authorization", as_caller(&gateway.bridge_token)),
        ("Authorization", as_caller("")),
    ];
    for (method, route) in &ROUTES[..8] {
        let route = format!("{route}?sessionId={}", editor.id);
        for (header, token) in &wrong {
            let response = gateway.http.send(method, &route, &[(header, token)], &body);
            assert_eq!(response.status, 401, "{route} {header}");
            assert!(response.json()["error"].is_string());
        }
    }
    assert_eq!(gateway.http.send("GET", "/api/health", &[], "").json(), json!({"ok": true}));
    assert_eq!(Session { id: "unknown".into(), ..editor.clone() }.poll(0).status, 404);

    let shown =
        format!("{}{}{}", gateway.status(), scratch.run(&["status", "--json"]).stdout, scratch.read("gateway.log"));
    for token in [&gateway.bridge_token, &gateway.caller_token, &editor.token] {
        assert_eq!(token.len(), 64);
        assert!(!shown.contains(token));
    }
}

#[test]
fn browsers_foreign_hosts_and_wrong_methods_are_turned_away() {
    let scratch = Scratch::new();
    let gateway = scratch.serve(&[]);
    let bearer = gateway.bearer();
    let tokens = [("Authorization", bearer.as_str()), ("X-OpenClaw-Bridge-Token", &gateway.bridge_token)];
    for (method, route) in ROUTES {
        for header in [("Origin", "null"), ("Referer", "http://127.0.0.1/"), ("Host", "localhost.example")] {
            let response = gateway.http.send(method, route, &[&tokens[..], &[header]].concat(), "{}");
            assert_eq!(response.status, 403, "{route} {header:?}");
        }
        for wrong in ["OPTIONS", if method == "GET" { "POST" } else { "GET" }] {
            let response = gateway.http.send(wrong, route, &tokens, "");
            assert_eq!(response.status, 405, "{wrong} {route}");
            assert!(response.json()["error"].is_string());
            assert!(!response.headers.keys().any(|name| name.as_str().starts_with("access-control")));
        }
    }
    assert_eq!(gateway.http.send("HEAD", "/unity/poll", &[], "").status, 405);
    assert_eq!(gateway.http.send("GET", "/nowhere", &[], "").json()["error"], "There is no such route.");
    for (host, status) in [("", "403"), ("Host: LOCALHOST:1\r\n", "200"), ("Host: [::1]:1\r\n", "200")] {
        let stream = gateway.http.send_raw(&format!("GET /api/health HTTP/1.1\r\n{host}\r\n"));
        assert_mentions(&BufReader::new(stream).lines().next().unwrap().unwrap(), status);
    }
}

#[test]
fn a_result_counts_once_from_its_own_session_with_its_own_nonce() {
    let scratch = Scratch::new();
    let gateway = scratch.serve(&[]);
    let (editor, other) = (gateway.register("A"), gateway.register("B"));
    let call = gateway.start(json!({"tool": "scene.list", "sessionId": editor.id}));
    gateway.await_queued(1);
    other.assert_idle();
    let command = editor.next_command();

    assert_eq!(other.finish(&command, json!({"result": "stolen"})), 409);
    for forged in [json!({"nonce": "0"}), json!({"nonce": null}), json!({"toolCallId": "call-0"})] {
        assert_eq!(editor.finish(&command, forged), 409);
    }
    assert_eq!(other.post("/unity/result", format!("{} broken", other.envelope(&command, json!({})))).status, 400);
    assert_eq!(editor.finish(&command, json!({"result": "real"})), 200);
    assert_eq!(editor.finish(&command, json!({"result": "again"})), 409);
    assert_eq!(result_of(call.join().unwrap()), "real");
}

#[test]
fn a_call_that_timed_out_is_never_delivered_and_a_delivered_change_is_unknown() {
    let scratch = Scratch::new().opted_in().config("[limits]\ncommand_timeout_ms = 1000");
    let gateway = scratch.serve(&[]);
    let editor = gateway.register("Game");
    assert_failure(&gateway.execute(change()), "timeout", "was not delivered");
    editor.assert_idle();

    for (request, code) in [(read(), "timeout"), (change(), "outcome-unknown")] {
        let call = gateway.start(request);
        let command = editor.next_command();
        assert_failure(&call.join().unwrap(), code, "command_timeout_ms");
        assert_eq!(editor.finish(&command, json!({"result": "late"})), 409);
        editor.assert_idle();
    }
}

#[test]
fn jobs_have_their_own_time_limit() {
    let scratch = Scratch::new().opted_in().config("[limits]\njob_timeout_ms = 50");
    let gateway = scratch.serve(&[]);
    gateway.register_addon("one", &scratch.project("Game"), &[]);
    let batch = json!({"commands": [{"tool": "editor.recompile"}]});
    assert_failure(&gateway.confirm("batch.execute", batch), "timeout", "job_timeout_ms");
}

#[test]
fn a_caller_that_hangs_up_withdraws_its_queued_call_and_a_full_queue_is_busy() {
    let scratch = Scratch::new().opted_in().config("[limits]\nmax_queued_calls = 2");
    let gateway = scratch.serve(&[]);
    let editor = gateway.register("Game");
    let callers = [gateway.start_droppable(change()), gateway.start_droppable(change())];
    gateway.await_queued(2);
    assert_failure(&gateway.execute(read()), "busy", "max_queued_calls");
    drop(callers);
    gateway.await_queued(0);
    editor.assert_idle();
}

#[test]
fn a_silent_session_expires_and_fails_its_calls() {
    let scratch = Scratch::new().opted_in().config("[limits]\nsession_timeout_ms = 1500");
    let gateway = scratch.serve(&[]);
    let editor = gateway.register("Game");
    assert_eq!(editor.poll(2_000).status, 204, "a held poll is not silence");
    let delivered = gateway.start(change());
    editor.next_command();
    let queued = gateway.start(change());
    assert_failure(&delivered.join().unwrap(), "outcome-unknown", "silent");
    assert_eq!(queued.join().unwrap()["code"], "no-editor");
    assert_eq!(editor.poll(0).status, 404);
    assert_eq!(gateway.status()["sessionCount"], 0);
}

#[test]
fn legacy_mode_drops_tokens_and_nonces_on_the_bridge_alone_and_warns() {
    let scratch = Scratch::new().env("OPENCLAW_EDITOR_ALLOW_LEGACY_UNAUTHENTICATED", " Yes");
    let gateway = scratch.serve(&[]);
    let send = |method, route: &str, body: Value| gateway.http.send(method, route, &[], body.to_string());
    let id = send("POST", "/unity/register", json!({"project": "Old", "tools": 50})).json()["sessionId"].take();
    let status = send("GET", "/unity/status", json!({})).json();
    assert_eq!((&status["auth"], &status["sessions"][0]["toolCount"]), (&json!("legacy-unauthenticated"), &json!(50)));

    let call = gateway.start(read());
    let command = send("GET", &format!("/unity/poll?wait=60000&sessionId={}", id.as_str().unwrap()), json!({})).json();
    send("POST", "/unity/result", json!({"sessionId": id, "toolCallId": command["toolCallId"], "result": "old"}));
    assert_eq!(result_of(call.join().unwrap()), "old");

    assert_eq!(send("POST", "/v1/execute", read()).status, 401);
    assert_eq!(gateway.http.send("GET", "/unity/status", &[("Origin", "null")], "").status, 403);
    assert_mentions(&scratch.read("gateway.log"), "unauthenticated");
}

#[test]
fn concurrent_calls_to_several_editors_are_neither_lost_nor_crossed() {
    let scratch = Scratch::new();
    let gateway = scratch.serve(&[]);
    let echo = |name: &'static str| {
        gateway.register(name).answer_with("", move |command| json!({"result": [name, command["arguments"]["name"]]}))
    };
    let editors = ["A", "B", "C"].map(|name| (name, echo(name)));
    let calls = (0..60).map(|index| {
        let (name, editor) = &editors[index % 3];
        let request = json!({"tool": "gameobject.find", "parameters": {"name": index.to_string()}, "sessionId": editor.session.id});
        (json!([name, index.to_string()]), gateway.start(request))
    });
    for (expected, call) in calls.collect::<Vec<_>>() {
        assert_eq!(result_of(call.join().unwrap()), expected);
    }
    assert!(editors.iter().all(|(_, editor)| editor.take_received().len() == 20));
}
