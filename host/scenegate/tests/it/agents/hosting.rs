//! Which process is the gateway behind `scenegate mcp`.

use std::io::Write;
use std::net::TcpListener;
use std::process::Stdio;

use serde_json::{Value, json};

use super::client::{Mcp, reply_in};
use crate::support::*;

#[test]
fn the_first_hosts_the_second_attaches_and_each_keeps_its_project() {
    let scratch = Scratch::new();
    for name in ["One", "Two"] {
        scratch.write(&format!("{name}/Assets/Scripts/{name}.cs"), "");
    }
    let mut first = Mcp::launch(&scratch, &["--project", &scratch.project("One")]);
    let mut second = Mcp::launch(&scratch, &["--project", &scratch.project("Two")]);
    assert_eq!(scratch.run(&["status", "--json"]).json()["pid"], first.process().id());
    for (mcp, script) in [(&mut first, "One.cs"), (&mut second, "Two.cs")] {
        assert_mentions(&result_of(mcp.call("unity_read", json!({"tool": "script.list"}))), script);
        assert_eq!(mcp.call("unity_sessions", json!({}))["warnings"], Value::Null);
    }
    assert_eq!(second.hang_up(), Some(0));
    assert_eq!(scratch.published().unwrap()["pid"], first.process().id());
    assert_eq!(scratch.read("mcp.log"), "");
}

#[test]
fn an_attached_server_warns_that_its_own_opt_in_does_not_apply() {
    let scratch = Scratch::new();
    let gateway = scratch.serve(&[]);
    let editor = gateway.stand_in("/a");
    let scratch = scratch.opted_in();
    let mut mcp = Mcp::launch(&scratch, &[]);
    let refusal = mcp.call("unity_execute", json!({"tool": "scene.save", "confirm": true}));
    assert_failure(&refusal, "refused", OPT_IN);
    assert_mentions(&refusal["warnings"], "do not apply");
    assert_mentions(&mcp.call("unity_sessions", json!({}))["warnings"], "do not apply");
    eventually(|| scratch.read("mcp.log").contains("do not apply").then_some(()));
    editor.assert_untouched();
}

#[test]
fn it_takes_over_from_a_host_that_dies_and_does_not_repeat_the_change_in_flight() {
    let scratch = Scratch::new().opted_in();
    let mut gateway = scratch.serve(&[]);
    let mut mcp = Mcp::launch(&scratch, &[]);
    let session = gateway.register("Game");
    let change = mcp.start_call("unity_execute", json!({"tool": "editor.pause", "confirm": true}));
    assert_eq!(session.next_command()["tool"], "editor.pause");
    gateway.process.kill().unwrap();
    assert_failure(&reply_in(&mcp.response(change)), "outcome-unknown", "may have run");

    let editor = scratch.await_host(mcp.process().id()).stand_in("/a");
    result_of(mcp.call("unity_read", json!({"tool": "scene.list"})));
    assert_eq!(editor.take_tools(), ["scene.list"]);
}

#[test]
fn the_end_of_input_ends_it_and_frees_its_files_and_port() {
    let scratch = Scratch::new();
    let mut mcp = Mcp::launch(&scratch, &[]);
    let address = scratch.published().unwrap()["url"].as_str().unwrap().replace("http://", "");
    assert_eq!(mcp.hang_up(), Some(0));
    assert!(scratch.published().is_none() && !scratch.path("openclaw/unity-bridge.token").exists());
    TcpListener::bind(address).unwrap();

    let without_input = scratch.run(&["mcp", "--port", "0"]);
    assert_eq!((without_input.code, without_input.stdout.as_str()), (0, ""));
}

#[test]
fn the_end_of_input_ends_it_while_a_plugin_spins() {
    let scratch = Scratch::with_probe().config("[limits]\nguest_timeout_ms = 600000");
    let mut mcp = Mcp::launch(&scratch, &[]);
    mcp.start_call("unity_read", json!({"tool": "probe.attempt", "parameters": {"do": "spin"}}));
    assert_eq!(mcp.hang_up(), Some(0));
}

#[test]
fn input_that_ended_before_the_start_is_still_answered() {
    let scratch = Scratch::new();
    for input in ["", "{\"jsonrpc\": \"2.0\", \"id\": 1, \"method\": \"ping\"}\n"] {
        let (reader, mut writer) = std::io::pipe().unwrap();
        writer.write_all(input.as_bytes()).unwrap();
        drop(writer);
        let mut process =
            scratch.command(&["mcp", "--port", "0"]).stdin(reader).stdout(Stdio::piped()).spawn().unwrap();
        assert!(eventually(|| process.try_wait().unwrap()).success());
        assert_eq!(std::io::read_to_string(process.stdout.unwrap()).unwrap().lines().count(), input.lines().count());
    }
}

#[test]
fn a_closed_output_ends_it() {
    let scratch = Scratch::new();
    let mut process =
        scratch.command(&["mcp", "--port", "0"]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    drop(process.stdout.take());
    let exit = eventually(|| {
        let _ = writeln!(process.stdin.as_ref().unwrap(), r#"{{"jsonrpc": "2.0", "id": 1, "method": "ping"}}"#);
        process.try_wait().unwrap()
    });
    assert!(exit.success() && scratch.published().is_none());
}

#[test]
fn a_killed_server_does_not_block_the_next() {
    let scratch = Scratch::new();
    drop(Mcp::launch(&scratch, &[]));
    assert!(scratch.published().is_some());
    let mut next = Mcp::launch(&scratch, &[]);
    assert_eq!(scratch.published().unwrap()["pid"], next.process().id());
}

#[test]
fn a_chosen_port_that_is_taken_is_an_error() {
    let (scratch, taken) = (Scratch::new(), TcpListener::bind("127.0.0.1:0").unwrap());
    let port = taken.local_addr().unwrap().port().to_string();
    scratch.run(&["mcp", "--port", &port]).assert_stopped(2, &format!("Port {port} is already in use"));
    assert!(scratch.published().is_none());
}

#[test]
fn a_line_that_is_no_message_does_not_end_the_conversation() {
    let scratch = Scratch::new();
    let mut mcp = Mcp::launch(&scratch, &[]);
    mcp.process().stdin.as_ref().unwrap().write_all(b"hello\n\r\n{\"id\": [\n\xff\n").unwrap();
    assert_eq!(mcp.call("unity_sessions", json!({}))["sessionCount"], 0);
}

#[test]
fn after_an_invalid_edit_it_still_attaches_and_never_hosts() {
    let scratch = Scratch::new();
    let gateway = scratch.serve(&[]);
    let _editor = gateway.stand_in("/a");
    scratch.write("home/config.toml", "read_onli = []");
    let mut mcp = Mcp::launch(&scratch, &[]);
    result_of(mcp.call("unity_read", json!({"tool": "scene.list"})));
    assert_mentions(&scratch.read("mcp.log"), "read_onli");
    assert_eq!(mcp.hang_up(), Some(0));
    drop(gateway);
    scratch.run(&["mcp", "--port", "0"]).assert_stopped(2, "read_onli");
}
