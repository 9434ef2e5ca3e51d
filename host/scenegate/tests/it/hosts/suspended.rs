//! A gateway that was suspended, as by Ctrl-Z, is named instead of waited for.

use std::process::Child;

use rustix::process::{Pid, Signal, WaitOptions, kill_process, waitpid};

use super::*;
use crate::agents::client::reply_in;

/// Gives the words that name it.
fn suspend(process: &Child) -> String {
    kill_process(Pid::from_child(process), Signal::STOP).unwrap();
    waitpid(Some(Pid::from_child(process)), WaitOptions::UNTRACED).unwrap();
    format!("process {}, does not answer", process.id())
}

fn resume(process: &Child) {
    kill_process(Pid::from_child(process), Signal::CONT).unwrap();
}

#[test]
fn every_command_and_agent_names_it_and_nothing_runs_when_it_resumes() {
    let scratch = Scratch::with_probe().opted_in();
    let gateway = scratch.serve(&[]);
    let editor = gateway.register("Game");
    let mut mcp = Mcp::launch(&scratch, &[]);
    let named = suspend(&gateway.process);

    let commands: [&[&str]; 10] = [
        &["status"],
        &["sessions"],
        &["tools"],
        &["call", "probe.echo", r#"{"text": "a"}"#],
        &["call", "scene.save", "--confirm"],
        &["allow", "add", "probe.echo"],
        &["plugin", "list"],
        &["probe", "echo", "--text", "a"],
        &["approve"],
        &["stop"],
    ];
    let (doctor, commands) = (scratch.start(&["doctor"]), commands.map(|command| scratch.start(command)));
    let (listing, change) = (mcp.start("tools/list", json!({})), mcp.start_call("unity_execute", create()));
    let mut newcomer = Mcp::launch(&scratch, &[]);
    assert_mentions(&newcomer.request("tools/list", json!({}))["result"]["tools"], &named);
    assert_mentions(&mcp.response(listing)["result"]["tools"], &named);
    assert_failure(&reply_in(&mcp.response(change)), "no-editor", &named);
    commands.into_iter().for_each(|command| command.finish().assert_stopped(4, &named));
    let doctor = doctor.finish();
    assert!(doctor.code == 1 && doctor.stdout.contains(&named), "{}", doctor.stdout);

    resume(&gateway.process);
    assert_eq!(changes(&scratch, &gateway), Changes::Run);
    editor.assert_idle();
}

#[test]
fn serve_names_a_suspended_agent_that_cannot_make_way() {
    let scratch = Scratch::new();
    let mut mcp = Mcp::launch(&scratch, &[]);
    let named = suspend(mcp.process());
    scratch.start(&["serve", "--port", "0"]).finish().assert_stopped(4, &named);
}

#[test]
fn a_change_that_was_already_delivered_is_still_waited_for() {
    let scratch = Scratch::new().opted_in();
    let gateway = scratch.serve(&[]);
    let editor = gateway.register("Game");
    let call = scratch.start(&["call", "editor.pause", "--confirm"]);
    let command = editor.next_command();
    call.await_complaint(&suspend(&gateway.process));
    resume(&gateway.process);
    editor.finish(&command, stock_reply(&command));
    assert_eq!(call.finish().code, 0);
}
