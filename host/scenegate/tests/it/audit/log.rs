//! What every line holds, and how the log is written and rotated.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use serde_json::{Value, json};

use super::*;

#[test]
fn every_call_refusal_and_nested_call_is_recorded_with_caller_digest_verdict_and_outcome() {
    let scratch = Scratch::with_probe().opted_in();
    let gateway = scratch.serve(&[]);
    let editor = gateway.stand_in("/a");
    gateway.call("Scene.List", json!({}));
    scratch.run(&["call", "scene.save", "--agent-id", "builder"]);
    gateway.execute(json!({"tool": "scene.save", "dryRun": true, "confirm": true, "callId": "once"}));
    let calls = json!([{"tool": "gameobject.create", "params": {"name": "A"}}, {"tool": "scene.save"}]);
    let run = json!({"tool": "probe.change", "parameters": {"calls": calls}, "confirm": true, "callId": "once"});
    assert_eq!(gateway.execute(run.clone()), gateway.execute(run));

    let all = records(&scratch, &[]);
    assert_eq!(
        column(&all, &["caller", "parentTool", "tool", "reason", "outcome"]),
        [
            "http - scene.list read-only done",
            "cli - scene.save confirmation-missing refused",
            "http - scene.save confirmed dry-run",
            "http - probe.change confirmed sending",
            "http probe.change gameobject.create confirmed sending",
            "http probe.change gameobject.create confirmed done",
            "http probe.change scene.save - refused",
            "http - probe.change confirmed done",
            "http - probe.change - replayed",
        ]
    );
    let (nested, digest) = (&all[5], scenegate_gate::Digest::of(&Scratch::probe()));
    assert_eq!(
        json!([nested["parent"], nested["sha256"], nested["sessionId"], nested["parameters"]]),
        json!([all[3]["id"], digest, editor.session.id, {"name": "A"}])
    );
    for (filters, count) in [
        (&["--tool", "PROBE"][..], 6),
        (&["--tool", "scene.save", "--outcome", "refused"], 2),
        (&["--caller", "builder"], 1),
        (&["--changes", "-n", "2"], 2),
        (&["--since", "1h"], 9),
        (&["--since", "2999-01-01 00:00:00"], 0),
    ] {
        assert_eq!(records(&scratch, filters).len(), count, "{filters:?}");
    }
    assert_mentions(&scratch.run(&["audit"]).stdout, "probe.change > gameobject.create {\"name\":\"A\"}");
    scratch.run(&["audit", "--since", "last week"]).assert_stopped(2, "such as 2h");
}

#[test]
fn a_change_is_logged_before_it_is_sent_and_its_callers_leaving_is_too() {
    let scratch = Scratch::new().opted_in();
    let gateway = scratch.serve(&[]);
    let editor = gateway.register("Game");
    let outcomes = || column(&records(&scratch, &[]), &["outcome"]);
    for (is_delivered, ending) in [(true, "outcome-unknown"), (false, "cancelled")] {
        let caller = gateway.start_droppable(json!({"tool": "editor.pause", "confirm": true}));
        if is_delivered {
            drop(editor.next_command())
        } else {
            gateway.await_queued(1)
        }
        assert_eq!(outcomes().last().unwrap(), "sending");
        drop(caller);
        assert_eq!(eventually(|| outcomes().pop().filter(|last| last != "sending")), ending);
    }
}

#[test]
fn a_change_that_cannot_be_logged_is_refused_while_reads_go_on() {
    let scratch = Scratch::with_probe().opted_in();
    let gateway = scratch.serve(&[]);
    let editor = gateway.stand_in("/a");
    let log = scratch.path("home/audit.jsonl");
    #[cfg(target_os = "linux")]
    std::os::unix::fs::symlink("/dev/full", &log).unwrap();
    #[cfg(not(target_os = "linux"))]
    std::fs::create_dir(&log).unwrap();
    assert_failure(&gateway.confirm("editor.pause", json!({})), "refused", "audit.jsonl cannot be written");
    assert_failure(&gateway.confirm("probe.change", json!({"calls": []})), "refused", "must be logged first");
    result_of(gateway.call("scene.list", json!({})));
    assert_eq!(editor.take_tools(), ["scene.list"]);
    assert_mentions(&scratch.run(&["status"]).stderr, "cannot be written");

    std::fs::remove_file(&log).or_else(|_| std::fs::remove_dir(&log)).unwrap();
    result_of(gateway.confirm("scene.save", json!({})));
    assert_eq!(scratch.run(&["status"]).stderr, "");
}

#[test]
fn the_log_holds_no_token_and_a_callers_text_cannot_forge_a_line() {
    let scratch = Scratch::new();
    let gateway = scratch.serve(&[]);
    let tokens = [&gateway.caller_token, &gateway.bridge_token, &scratch.read("home/operator.token")];
    for token in tokens {
        gateway.call(token, json!({"key": token}));
        gateway.call("a\n{\"tool\":\"forged\"}\u{1b}", json!({"key": format!("{} {token}", " ".repeat(16_340))}));
    }
    let log = scratch.read("home/audit.jsonl");
    assert!(tokens.iter().all(|token| !log.contains(token.get(..16).unwrap())));
    assert_eq!(log.lines().count(), 6);
    let shown = scratch.run(&["audit"]).stdout;
    assert!(shown.lines().count() == 6 && !shown.contains('\u{1b}'));
}

#[test]
fn the_log_opens_after_a_crash_mid_line() {
    let scratch = Scratch::new();
    scratch.write("home/audit.jsonl", b"{\"tool\":\"whole\"}\r\n{\"tool\":\"cut \xc3");
    scratch.run(&["call", "scene.list"]);
    assert_eq!(column(&records(&scratch, &[]), &["tool"]), ["whole", "scene.list"]);
}

#[test]
fn the_log_rotates_and_a_follower_misses_and_repeats_nothing() {
    let scratch = Scratch::new().config("[limits]\nmax_audit_mib = 1");
    let gateway = scratch.serve(&[]);
    let call = |number: usize| gateway.call(&format!("custom{number}"), json!({"text": "x ".repeat(7_000)}));
    call(0);
    let mut follower = scratch.command(&["audit", "--follow", "--json"]).stdout(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(follower.stdout.take().unwrap()).lines();
    for number in 0..200 {
        let record: Value = serde_json::from_str(&lines.next().unwrap().unwrap()).unwrap();
        assert_eq!(record["tool"], format!("custom{number}"));
        call(number + 1);
    }
    follower.kill().unwrap();
    follower.wait().unwrap();
    assert!(scratch.path("home/audit.2.jsonl").exists() && scratch.read("home/audit.1.jsonl").len() < 1_100_000);
    assert_eq!(column(&records(&scratch, &[]), &["tool"]), Vec::from_iter((0..=200).map(|n| format!("custom{n}"))));
}

#[test]
fn a_change_retried_across_a_restart_is_not_sent_again() {
    let scratch = Scratch::new().opted_in();
    let with_id = |tool: &str| json!({"tool": tool, "confirm": true, "callId": tool});
    let gateway = scratch.serve(&[]);
    let editor = gateway.stand_in("/a");
    result_of(gateway.execute(with_id("scene.save")));
    result_of(gateway.execute(with_id("scene.list")));
    drop((editor, gateway));

    let gateway = scratch.serve(&[]);
    let editor = gateway.stand_in("/a");
    assert_failure(&gateway.execute(with_id("scene.save")), "outcome-unknown", "earlier gateway");
    result_of(gateway.execute(with_id("scene.list")));
    assert_eq!(editor.take_tools(), ["scene.list"]);
}

#[test]
fn deeply_nested_parameters_do_not_hide_a_change() {
    let scratch = Scratch::new().opted_in();
    let gateway = scratch.serve(&[]);
    let _editor = gateway.register_addon("one", "/a", &[]);
    let deep = format!(r#"{{"a":{}{}}}"#, "[".repeat(126), "]".repeat(126));
    let _caller = gateway.start_droppable(json!({"tool": "mygame.set", "parameters": deep, "confirm": true}));
    gateway.await_queued(1);
    assert_eq!(records(&scratch, &["--changes"])[0]["parameters"]["cut"], deep);
}

#[test]
fn a_rotation_pushes_no_file_past_a_gap() {
    let scratch = Scratch::new().config("[limits]\nmax_audit_mib = 1");
    scratch.write("home/audit.jsonl", "\n".repeat(1 << 20));
    scratch.write("home/audit.2.jsonl", "older\n");
    scratch.run(&["call", "scene.save"]);
    assert_eq!(
        (scratch.read("home/audit.1.jsonl").len(), scratch.read("home/audit.2.jsonl")),
        (1 << 20, "older\n".into())
    );
}
