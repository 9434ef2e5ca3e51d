use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::net::{UnixListener, UnixStream};

use serde_json::json;

use super::{OTHER_ROUTES, caller, status_of, taken_over, with_every_token};
use crate::agents::client::Mcp;
use crate::support::*;

const CONFIG: &str = "socket = 'run/s'";
const SOCKET: &str = "home/run/s";

fn through_socket(scratch: &Scratch) -> Scratch {
    caller(&format!("unix:{}", scratch.text_path(SOCKET)), &scratch.read("home/caller.token"))
}

#[test]
fn it_is_owner_only_needs_a_token_and_serves_the_callers_routes_alone() {
    let scratch = Scratch::with_probe().config(CONFIG);
    let gateway = scratch.serve(&[]);
    let _editor = gateway.stand_in("/a");
    let mode = |path| fs::metadata(scratch.path(path)).unwrap().permissions().mode() & 0o777;
    assert_eq!((mode("home/run"), mode(SOCKET)), (0o700, 0o600));

    let caller = through_socket(&scratch);
    assert_eq!(caller.run(&["call", "scene.list", "--json"]).json()["source"], "editor");
    assert_eq!(Mcp::launch(&caller, &[]).call("unity_read", json!({"tool": "scene.list"}))["source"], "editor");
    assert_mentions(&scratch.run(&["doctor"]).stdout, "ok     socket");

    let status =
        |request, headers: &str| status_of(UnixStream::connect(scratch.path(SOCKET)).unwrap(), request, headers);
    assert_eq!(status("GET /v1/status", "Host: localhost\r\n"), 401);
    assert_eq!(status("GET /v1/status", &format!("Host: any\r\nAuthorization: {}\r\n", gateway.bearer())), 200);
    for request in OTHER_ROUTES {
        assert_eq!(status(request, &format!("Host: localhost\r\n{}", with_every_token(&scratch, &gateway))), 404);
    }
}

#[test]
fn removing_the_key_shuts_it_at_once_and_adding_it_needs_a_restart() {
    let scratch = Scratch::with_probe().config(CONFIG);
    let _gateway = scratch.serve(&[]);
    scratch.write("home/config.toml", "socket = 'run/other'");
    through_socket(&scratch).run(&["status"]).assert_stopped(3, "no longer names this socket");
    assert_mentions(&scratch.run(&["doctor"]).stdout, "FAULT  socket");
}

#[test]
fn a_killed_gateways_file_is_replaced_and_a_stopped_one_leaves_none() {
    let scratch = Scratch::new().config(CONFIG);
    drop(scratch.serve(&[]));
    assert!(scratch.path(SOCKET).exists());
    through_socket(&scratch).run(&["status"]).assert_stopped(4, "did not answer");

    let mut gateway = scratch.serve(&[]);
    assert_eq!(through_socket(&scratch).run(&["status"]).code, 0);
    assert_eq!(scratch.run(&["stop"]).code, 0);
    gateway.process.wait().unwrap();
    assert!(!scratch.path(SOCKET).exists());
}

#[test]
fn what_is_in_its_place_is_left_alone() {
    let scratch = Scratch::new().config(CONFIG);
    scratch.write(SOCKET, "notes");
    scratch.run(&["serve", "--port", "0"]).assert_stopped(2, "not a socket");
    assert_eq!(Mcp::launch(&scratch, &[]).call("unity_sessions", json!({}))["success"], true);
    assert_mentions(&scratch.read("mcp.log"), "has no socket");
    assert_eq!(scratch.read(SOCKET), "notes");

    fs::remove_file(scratch.path(SOCKET)).unwrap();
    let _other = UnixListener::bind(scratch.path(SOCKET)).unwrap();
    scratch.run(&["serve", "--port", "0"]).assert_stopped(2, "another program listens");
    UnixStream::connect(scratch.path(SOCKET)).unwrap();
}

#[test]
fn a_place_that_is_unsafe_or_unusable_is_refused() {
    let too_long = format!("run/{}", "s".repeat(120));
    let cases = [
        ("s", "would share SCENEGATE_HOME"),
        ("../s", "would share SCENEGATE_HOME"),
        ("../Game/s", "inside a Unity project"),
        ("~/run/s", "with no ~"),
        ("", "a file's path"),
        (&too_long, "Change socket in the config"),
    ];
    for (path, words) in cases {
        let scratch = Scratch::new().config(&format!("socket = '{path}'"));
        scratch.project("Game");
        scratch.run(&["serve", "--port", "0"]).assert_stopped(2, words);
    }
}

#[test]
fn it_passes_to_an_mcp_that_takes_over_and_back_to_serve() {
    let scratch = Scratch::new().config(CONFIG);
    let (_mcp, after) = taken_over(&scratch, scratch.serve(&[]), &[]);
    assert_eq!(after["rulesNotice"], json!(null));
    let changes = || through_socket(&scratch).run(&["status", "--json"]).json()["destructiveOperations"].take();
    assert_eq!(changes(), "blocked");
    let _gateway = scratch.serve(&["--allow-changes"]);
    assert_eq!(changes(), "enabled");
}

#[test]
fn a_takeover_opens_none_that_was_not_open() {
    let scratch = Scratch::new();
    scratch.write("home/wider.toml", CONFIG);
    let (_mcp, after) = taken_over(&scratch, scratch.serve(&[]), &["--config", "home/wider.toml"]);
    assert_mentions(&after["rulesNotice"], "the socket stays closed");
    assert!(!scratch.path(SOCKET).exists());
}
