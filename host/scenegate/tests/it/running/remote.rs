use std::io::{BufRead, BufReader, ErrorKind, Write};
use std::net::TcpListener;

use serde_json::json;

use super::caller;
use crate::agents::client::{Era, Mcp, Way, reply_in};
use crate::support::*;

/// A port that nothing should connect to.
struct Tripwire(TcpListener);

impl Tripwire {
    fn new() -> Self {
        Self(TcpListener::bind("127.0.0.1:0").unwrap())
    }

    fn url(&self) -> String {
        format!("http://{}", self.0.local_addr().unwrap())
    }

    #[track_caller]
    fn assert_untouched(&self) {
        self.0.set_nonblocking(true).unwrap();
        assert_eq!(self.0.accept().unwrap_err().kind(), ErrorKind::WouldBlock);
    }
}

#[test]
fn with_a_url_and_a_token_every_callers_command_works_and_makes_no_home() {
    let scratch = Scratch::with_probe();
    let project = scratch.project("Game");
    assert_eq!(scratch.run(&["plugin", "create", "greet", "--lang", "csharp", "-g"]).code, 0);
    let gateway = scratch.serve(&[]);
    let editor = gateway.stand_in(&project);
    let caller = caller(&gateway.http.url, &format!("{}\n", gateway.caller_token));

    let commands: [(&[&str], &str); 11] = [
        (&["call", "scene.getActive", "--project", &project], "scene.getActive"),
        (&["play", "status"], "app.getState"),
        (&["status"], &gateway.http.url),
        (&["sessions"], &editor.session.id),
        (&["tools", "probe.echo"], "read-only"),
        (&["probe", "echo", "--text", "hi", "--dry-run"], "would run"),
        (&["plugin", "run", "probe", "echo", "--text", "hi", "--dry-run"], "would run"),
        (&["greet", "hello", "--dry-run"], "script.execute"),
        (&["skill", "rebuild", "--print"], "scenegate"),
        (&["doctor"], "accepts SCENEGATE_TOKEN"),
        (&["--help"], "Usage"),
    ];
    for (words, expected) in commands {
        let output = caller.run(words);
        assert_eq!(output.code, 0, "{words:?}: {}{}", output.stdout, output.stderr);
        assert_mentions(&output.stdout, expected);
        assert!(!(output.stdout + &output.stderr).contains(&gateway.caller_token));
    }
    caller.run(&["nothing-of-the-kind"]).assert_stopped(2, "serves no such plugin");
    assert_eq!(Mcp::launch(&caller, &[]).call("unity_read", json!({"tool": "scene.list"}))["source"], "editor");
    assert_eq!(std::fs::read_dir(caller.path("")).unwrap().count(), 1, "only the test's own mcp.log is there");
}

#[test]
fn an_answer_from_the_saved_files_says_so() {
    let scratch = Scratch::new();
    let (project, gateway) = (scratch.project("Game"), scratch.serve(&[]));
    let caller = caller(&gateway.http.url, &gateway.caller_token);
    caller.run(&["call", "scene.list", "--project", &project]).assert_stopped(0, "saved files");
    let reply = Mcp::launch(&caller, &["--project", &project]).call("unity_read", json!({"tool": "scene.list"}));
    assert_mentions(&reply["warnings"], "saved files");
}

#[test]
fn with_the_token_alone_the_homes_gateway_answers_or_nothing_does() {
    let scratch = Scratch::new();
    let (project, gateway) = (scratch.project("Game"), scratch.serve(&[]));
    let with =
        |token: &str| Scratch::new().env("SCENEGATE_HOME", &scratch.text_path("home")).env("SCENEGATE_TOKEN", token);
    let (right, read) = (with(&gateway.caller_token), ["call", "scene.list", "--project", &project]);
    assert_eq!(right.run(&read).code, 0);
    let refused = with("not-a-token").run(&read);
    refused.assert_stopped(3, "does not know SCENEGATE_TOKEN");
    assert!(!refused.stderr.contains("not-a-token"));

    let mut mcp = Mcp::launch(&right, &["--project", &project]);
    drop(gateway);
    right.run(&read).assert_stopped(4, "No gateway is running");
    assert_failure(&mcp.call("unity_read", json!({"tool": "scene.list"})), "no-editor", "No gateway is running");
    assert_eq!(right.run(&["status", "--json"]).json()["running"], false);

    let _restarted = scratch.serve(&[]);
    assert_eq!(mcp.call("unity_read", json!({"tool": "scene.list"}))["success"], true);
}

#[test]
fn a_named_token_is_held_to_its_profile_beside_the_home_and_away_from_it() {
    let scratch = Scratch::with_probe().opted_in();
    let gateway = scratch.serve(&[]);
    let editor = gateway.stand_in("/a");
    let token = scratch.run(&["token", "create", "reviewer", "--profile", "read-only"]).stdout;
    let beside = Scratch::new().env("SCENEGATE_HOME", &scratch.text_path("home")).env("SCENEGATE_TOKEN", &token);
    let (away, change) = (caller(&gateway.http.url, &token), json!({"tool": "console.clear", "confirm": true}));
    for caller in [&beside, &away] {
        let reply = caller.run(&["call", "console.clear", "--confirm", "--json"]).json();
        assert_eq!(reply["gate"]["reason"], "profile-denied");
        assert_eq!(Mcp::launch(caller, &[]).call("unity_execute", change.clone())["gate"]["reason"], "profile-denied");
    }
    let unnamed = caller(&gateway.http.url, &gateway.caller_token);
    let narrowed = Mcp::launch(&unnamed, &["--profile", "read-only"]).call("unity_execute", change);
    assert_eq!(narrowed["gate"]["reason"], "profile-denied");
    unnamed.run(&["setup", "claude-code", "--print", "--profile", "absent"]).assert_stopped(2, "absent");
    assert_eq!(unnamed.run(&["setup", "claude-code", "--print", "--profile", "careful"]).code, 0);

    assert_eq!(scratch.run(&["token", "revoke", "reviewer"]).code, 0);
    away.run(&["call", "scene.list"]).assert_stopped(3, "revoked");
    editor.assert_untouched();
}

#[test]
fn a_user_at_a_url_is_not_asked_for_an_approval_that_could_not_count() {
    let scratch = Scratch::new().opted_in().config("approval = 'ask'\napproval_by_elicitation = true");
    let gateway = scratch.serve(&[]);
    let _editor = gateway.stand_in("/a");
    let caller = caller(&gateway.http.url, &gateway.caller_token);
    let mut mcp = Mcp::capable_of(json!({"elicitation": {"form": {}}}), Way::Stdio(Era::Of2026), &caller, &gateway);
    let arguments = json!({"tool": "console.clear", "confirm": true});
    let id = mcp
        .start("tools/call", json!({"name": "unity_execute", "arguments": arguments, "_meta": {"progressToken": 1}}));
    // This progress holds the question, so a form would have gone out by now.
    mcp.next(|message| message["params"]["message"].as_str().is_some_and(|text| text.contains("approv")));
    let waiting = scratch.run(&["approve", "--json"]).json();
    assert_eq!(scratch.run(&["approve", waiting["waiting"][0]["id"].as_str().unwrap()]).code, 0);
    assert_eq!(reply_in(&mcp.response(id))["success"], true);
}

#[test]
fn a_gateway_that_does_not_answer_is_an_error_and_nothing_stands_in_for_it() {
    let port = Tripwire::new();
    let caller = caller(&port.url(), "token");
    // It hangs up on everyone. A closed port could become another test's.
    std::thread::spawn(move || port.0.incoming().for_each(drop));
    let project = caller.project("Game");
    for words in [&["call", "scene.list", "--project", &project][..], &["tools"], &["status"], &["project", "--help"]] {
        caller.run(words).assert_stopped(4, "did not answer");
    }
    let doctor = caller.run(&["doctor"]);
    assert_eq!(doctor.code, 1);
    assert_mentions(&doctor.stdout, "FAULT  gateway");
    let reply = Mcp::launch(&caller, &["--project", &project]).call("unity_read", json!({"tool": "scene.list"}));
    assert_mentions(&reply["error"], "did not answer");
    assert!(!caller.path("home").exists());
}

#[test]
fn the_homes_token_is_never_sent_to_a_url() {
    let (scratch, elsewhere) = (Scratch::new(), Tripwire::new());
    let _gateway = scratch.serve(&[]);
    let scratch = scratch.env("SCENEGATE_URL", &elsewhere.url());
    for words in [&["call", "scene.list"][..], &["status"], &["tools"], &["mcp"]] {
        scratch.run(words).assert_stopped(2, "SCENEGATE_TOKEN is not");
    }
    elsewhere.assert_untouched();
}

#[test]
fn an_empty_or_malformed_variable_is_an_error_that_does_not_repeat_it() {
    let scratch = Scratch::new();
    let (project, port) = (scratch.project("Game"), Tripwire::new());
    let (url, read) = (port.url(), ["call", "scene.list", "--json", "--project", &project]);
    for token in ["", " \n"] {
        let output = Output::of(scratch.command(&read).env("SCENEGATE_TOKEN", token));
        assert_failure(&output.json(), "invalid-arguments", "SCENEGATE_TOKEN is set but empty");
    }
    let cases = [
        (String::new(), "s3cret", "SCENEGATE_URL is set but empty"),
        (url.clone(), "Bearer s3cret", "the token alone"),
        (url.replace("http:", "https:"), "s3cret", "http://HOST:PORT"),
        (url.replace("http://", ""), "s3cret", "http://HOST:PORT"),
        (url.replace("//", "//me:s3cret@"), "token", "http://HOST:PORT"),
        (format!("{url}/mcp"), "s3cret", "http://HOST:PORT"),
        (format!("{url}?token=s3cret"), "token", "http://HOST:PORT"),
        ("unix:".into(), "s3cret", "absolute path"),
    ];
    for (url, token, words) in cases {
        let output = caller(&url, token).run(&read);
        assert_failure(&output.json(), "invalid-arguments", words);
        assert!(!output.stdout.contains("s3cret"));
    }
    port.assert_untouched();
}

#[test]
fn what_needs_the_home_or_sets_policy_is_refused_and_says_why() {
    let scratch = Scratch::new().env("SCENEGATE_TOKEN", "token");
    let commands: [&[&str]; 9] = [
        &["token", "list"],
        &["serve", "--port", "0"],
        &["stop"],
        &["console"],
        &["approve"],
        &["audit"],
        &["allow", "list"],
        &["plugin", "trust", "census"],
        &["skill", "fetch"],
    ];
    for words in commands {
        scratch.run(words).assert_stopped(2, "Run it as the operator");
    }
    for words in [&["call", "scene.list", "--plugins", "."][..], &["mcp", "--config", "own.toml"]] {
        scratch.run(words).assert_stopped(2, "takes no --config or --plugins");
    }
    assert!(!scratch.path("home").exists());
}

#[test]
fn no_redirect_is_followed_and_no_proxy_is_used() {
    let (server, elsewhere) = (Tripwire::new(), Tripwire::new());
    let proxied = |caller: Scratch, name: &&str| caller.env(name, &elsewhere.url());
    let caller = caller(&server.url(), "token").env("NO_PROXY", "").env("no_proxy", "");
    let caller = ["HTTP_PROXY", "http_proxy", "ALL_PROXY"].iter().fold(caller, proxied);
    let redirect =
        format!("HTTP/1.1 307 Moved\r\nLocation: {}/v1/status\r\nContent-Length: 0\r\n\r\n", elsewhere.url());
    std::thread::spawn(move || {
        for mut stream in server.0.incoming().flatten() {
            BufReader::new(&stream).lines().map_while(Result::ok).find(String::is_empty);
            let _ = stream.write_all(redirect.as_bytes());
        }
    });
    caller.run(&["status"]).assert_stopped(4, "No redirect is followed");
    elsewhere.assert_untouched();
}
