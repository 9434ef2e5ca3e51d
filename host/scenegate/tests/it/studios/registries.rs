//! What the real registry of `.ci/suites/registry.sh` does not do: bearer tokens, and answers without an end.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::TcpListener;

use super::*;

type Answer = (String, Box<dyn Read>);

/// Gives the reference of a plugin on loopback. `answer` gets each request's head, and the server's address.
fn registry(answer: impl Fn(&str, &str) -> Answer + Send + 'static) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap().to_string();
    let reference = format!("{address}/team/census:1");
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let lines = BufReader::new(&stream).lines().map_while(Result::ok).take_while(|line| !line.is_empty());
            let (status, mut body) = answer(&Vec::from_iter(lines).join("\n"), &address);
            let _ = write!(stream, "HTTP/1.1 {status}\r\nConnection: close\r\n\r\n");
            let _ = io::copy(&mut body, &mut stream);
        }
    });
    reference
}

fn found(body: impl Into<Vec<u8>>) -> Answer {
    ("200 OK".into(), Box::new(io::Cursor::new(body.into())))
}

fn artifact(request: &str) -> Answer {
    let bytes = census("1.0.0").build();
    let layer = json!({"mediaType": "application/wasm", "digest": format!("sha256:{}", Digest::of(&bytes)), "size": bytes.len()});
    let manifest = json!({"schemaVersion": 2, "config": layer, "layers": [layer]});
    if request.contains("/manifests/") { found(manifest.to_string()) } else { found(bytes) }
}

fn challenge(address: &str) -> Answer {
    let header = format!(r#"WWW-Authenticate: Bearer realm="http://{address}/token",service="test""#);
    (format!("401 Unauthorized\r\n{header}"), Box::new(io::empty()))
}

fn with_docker_config(config: &Value) -> Scratch {
    let scratch = Scratch::new().env("DOCKER_CONFIG", "");
    scratch.write("user/.docker/config.json", format!("\u{feff}{config}"));
    scratch
}

#[test]
fn a_manifest_a_token_and_an_error_each_have_a_limit() {
    let endless = |status: &str| -> Answer { (status.into(), Box::new(io::repeat(b' '))) };
    let manifest = registry(move |_, _| endless("200 OK"));
    let token = registry(move |request, at| if request.contains("/token") { endless("200 OK") } else { challenge(at) });
    let error = registry(move |_, _| endless("500 Internal Server Error"));
    let scratch = with_docker_config(&json!({}));
    for (reference, why) in [(manifest, "limit of 4 MiB"), (token, "limit of 1 MiB"), (error, "answered 500")] {
        scratch.run(&["plugin", "add", &reference]).assert_stopped(1, why);
    }
}

#[test]
fn the_login_in_the_users_folder_is_traded_for_a_token() {
    const LOGIN: &str = "YWRhOnNlc2FtZQ==";
    let reference = registry(|request, address| match request.starts_with("GET /token?scope=repository%3Ateam") {
        true if request.contains(&format!("Basic {LOGIN}")) => found(r#"{"token": "pass"}"#),
        false if request.contains("Bearer pass") => artifact(request),
        _ => challenge(address),
    });
    with_docker_config(&json!({})).run(&["plugin", "add", &reference]).assert_stopped(1, "docker login");
    let scratch = with_docker_config(&json!({"auths": {reference.split_once('/').unwrap().0: {"auth": LOGIN}}}));
    assert_said(&scratch.run(&["plugin", "add", &reference]), "Installed");
}

#[cfg(unix)]
#[test]
fn a_credential_helper_that_is_missing_or_fails_is_reported_without_its_output() {
    use std::os::unix::fs::PermissionsExt;

    let reference = registry(|request, _| artifact(request));
    let scratch = with_docker_config(&json!({"credsStore": "vault"}));
    let helper = "bin/docker-credential-vault";
    let add = || Output::of(scratch.command(&["plugin", "add", &reference]).env("PATH", scratch.path("bin")));
    let failing_with = |words: &str| {
        scratch.write(helper, format!("#!/bin/sh\nread -r server\necho '{words}'\nexit 1\n"));
        std::fs::set_permissions(scratch.path(helper), PermissionsExt::from_mode(0o755)).unwrap();
        add()
    };
    add().assert_stopped(0, r#""docker-credential-vault" is missing"#);
    let failed = failing_with("sesame");
    failed.assert_stopped(0, r#""docker-credential-vault" failed"#);
    assert!(!failed.stderr.contains("sesame"));
    assert_eq!(failing_with("credentials not found in native keychain").stderr, "");
}
