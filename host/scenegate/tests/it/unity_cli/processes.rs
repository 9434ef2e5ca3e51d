//! Warm shells, and that no process is left over.

use serde_json::json;

use super::{Rig, await_processes, config, request};
use crate::support::{assert_failure, eventually, result_of};

const ALLOW_READS: &str = "[[read_only]]\ntool = 'pipeline.hang'\n[[read_only]]\ntool = 'pipeline.crash'";

#[test]
fn each_project_keeps_one_warm_shell_and_the_raw_tool_never_uses_it() {
    let rig = Rig::new("");
    let pid_for = |name| {
        let reply = rig.gateway.execute(json!({"tool": "unity.status", "project": rig.scratch.project(name)}));
        result_of(reply)["pid"].take()
    };
    let (first, second, shell) = (pid_for("First"), pid_for("Second"), rig.pid());
    assert_ne!(first, second);
    assert_eq!((pid_for("First"), pid_for("Second")), (first, second));

    assert_failure(&rig.command("fail", json!({"exit": 6})), "tool-failed", "exit code 6");
    assert_eq!(result_of(rig.gateway.confirm("unity.eval", json!({"code": "1"})))["pid"], shell);
    assert_ne!(
        result_of(rig.gateway.confirm("unity.cli", json!({"args": ["editors"]})))["envelope"]["data"]["pid"],
        shell
    );
    rig.await_processes(3);
}

#[test]
fn without_a_warm_shell_each_call_has_a_process() {
    let rig = Rig::new("warm_shell = false");
    assert_ne!(rig.pid(), rig.pid());
    rig.await_processes(0);
}

#[test]
fn a_shell_gets_one_request_at_a_time_and_its_queue_is_bounded() {
    let rig = Rig::new("[limits]\nmax_queued_calls = 1");
    let first = rig.gateway.start(request("wait", json!({})));
    eventually(|| (rig.requests().len() == 1).then_some(()));
    let mut others =
        vec![rig.gateway.start(json!({"tool": "unity.status"})), rig.gateway.start(json!({"tool": "unity.status"}))];
    let turned_away = eventually(|| others.iter().position(|call| call.is_finished()));
    assert_failure(&others.remove(turned_away).join().unwrap(), "busy", "max_queued_calls");
    assert_eq!(rig.requests().len(), 1);

    rig.scratch.write("stand-in/release", "");
    assert_eq!(result_of(first.join().unwrap())["pid"], result_of(others.remove(0).join().unwrap())["pid"]);
}

#[test]
fn a_change_that_hangs_is_outcome_unknown_and_its_whole_tree_ends() {
    for rig in Rig::both_ways("cli_timeout_ms = 1500\n[limits]\ncommand_timeout_ms = 1500") {
        let raw = rig.gateway.start(json!({"tool": "unity.cli", "parameters": {"args": ["hang"]}, "confirm": true}));
        assert_failure(&rig.command("hang", json!({})), "outcome-unknown", "command_timeout_ms");
        assert_failure(&raw.join().unwrap(), "outcome-unknown", "cli_timeout_ms");
        rig.await_processes(0);
        rig.scratch.write("home/config.toml", config(""));
        rig.pid();
    }
}

#[test]
fn a_read_that_hangs_or_crashes_is_safe_to_repeat() {
    let rig = Rig::new(ALLOW_READS);
    assert_failure(&rig.command("crash", json!({})), "tool-failed", "out of memory");
    rig.scratch.write("home/config.toml", config(&format!("[limits]\ncommand_timeout_ms = 500\n{ALLOW_READS}")));
    assert_failure(&rig.command("hang", json!({})), "timeout", "command_timeout_ms");
    rig.await_processes(0);
}

#[test]
fn a_caller_that_leaves_ends_the_tree_and_the_next_call_gets_a_new_shell() {
    let rig = Rig::new("");
    let before = rig.pid();
    for call in
        [request("hang", json!({})), json!({"tool": "unity.cli", "parameters": {"args": ["hang"]}, "confirm": true})]
    {
        let connection = rig.gateway.start_droppable(call);
        rig.await_processes(2);
        drop(connection);
        rig.await_processes(0);
    }
    assert_ne!(rig.pid(), before);
}

#[test]
fn a_shell_that_crashes_during_a_change_is_replaced_and_the_change_is_not_sent_again() {
    let rig = Rig::new("");
    assert_failure(&rig.command("crash", json!({})), "outcome-unknown", "out of memory");
    rig.await_processes(0);
    assert_eq!(rig.requests().len(), 1);
    rig.pid();
}

#[test]
fn a_shell_that_ends_between_calls_costs_no_call() {
    let rig = Rig::new("");
    let before = result_of(rig.command("quit_later", json!({})))["pid"].take();
    rig.scratch.write("stand-in/release", "");
    rig.await_processes(0);
    assert_ne!(result_of(rig.command("save_scene", json!({})))["pid"], before);
}

#[test]
fn an_idle_shell_is_closed() {
    let rig = Rig::new("shell_idle_ms = 100");
    let before = rig.pid();
    rig.await_processes(0);
    assert_ne!(rig.pid(), before);
}

#[test]
fn a_flood_is_stopped() {
    for rig in Rig::both_ways("[limits]\nmax_body_mib = 1\n[[read_only]]\ntool = 'pipeline.flood'") {
        for separator in ["x", "\n"] {
            assert_failure(&rig.command("flood", json!({"text": separator})), "limit-exceeded", "max_body_mib");
        }
        rig.await_processes(0);
        rig.pid();
    }
}

#[test]
fn an_editor_that_the_raw_tool_opened_lives_on_and_is_not_waited_for() {
    let rig = Rig::new("");
    assert_eq!(result_of(rig.gateway.confirm("unity.cli", json!({"args": ["open"]})))["exitCode"], 0);
    // This tree ends only after a grace period, by when the Editor's would have too.
    let connection = rig.gateway.start_droppable(request("hang", json!({})));
    rig.await_processes(3);
    drop(connection);
    rig.await_processes(1);
}

#[test]
fn no_shell_outlives_its_gateway_or_a_single_call() {
    let Rig { gateway, scratch } = {
        let rig = Rig::new("");
        rig.pid();
        rig
    };
    drop(gateway);
    await_processes(&scratch, 0);

    result_of(scratch.run(&["call", "unity.status", "--json"]).json());
    await_processes(&scratch, 0);
}

#[cfg(unix)]
#[test]
fn an_interrupted_gateway_or_call_takes_its_processes_with_it() {
    use rustix::process::{Pid, Signal, kill_process};

    let scratch = super::prepared(crate::support::Scratch::new().opted_in().config(&config("")));
    let mut call = scratch.command(&["call", "unity.cli", r#"{"args": ["hang"]}"#, "--confirm"]);
    let mut call = call.stderr(std::process::Stdio::null()).spawn().unwrap();
    await_processes(&scratch, 2);
    kill_process(Pid::from_child(&call), Signal::INT).unwrap();
    call.wait().unwrap();
    await_processes(&scratch, 0);

    let gateway = scratch.serve(&[]);
    let _connection = gateway.start_droppable(request("hang", json!({})));
    await_processes(&scratch, 2);
    kill_process(Pid::from_child(&gateway.process), Signal::TERM).unwrap();
    await_processes(&scratch, 0);
}
