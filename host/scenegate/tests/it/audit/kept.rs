//! Changes, approvals and denials are kept by age, where no number of reads can push them out.

use std::time::{Duration, SystemTime};

use serde_json::json;

use super::*;
use crate::console::{ASK, await_question};

const SMALL_LOG: &str = "[limits]\nmax_audit_mib = 1\n";

/// Reads until every earlier line has rotated out.
fn flood(scratch: &Scratch, gateway: &Gateway) {
    let long = json!({"names": vec!["x".repeat(4_000); 60]});
    gateway.call("scene.list", json!({"first": "of the flood"}));
    let rolling = |age| std::fs::read_to_string(scratch.path(&format!("home/audit{age}.jsonl"))).unwrap_or_default();
    let has_marker =
        || ["", ".1", ".2", ".3", ".4", ".5", ".6", ".7"].iter().any(|age| rolling(age).contains("of the flood"));
    while has_marker() {
        (0..12).for_each(|_| drop(gateway.call("scene.list", long.clone())));
    }
}

fn days_ago(days: u64) -> String {
    humantime::format_rfc3339_millis(SystemTime::now() - Duration::from_secs(days * 24 * 60 * 60)).to_string()
}

fn day_file(time: &str) -> String {
    format!("home/audit-changes/{}.jsonl", time.get(..10).unwrap())
}

#[test]
fn they_outlive_a_flood_of_reads_show_once_and_still_guard_their_call_ids() {
    let scratch = Scratch::new().opted_in().config(&format!("{ASK}{SMALL_LOG}"));
    let gateway = scratch.serve(&[]);
    let editor = gateway.stand_in("/a");
    let change = |tool: &str| json!({"tool": tool, "confirm": true, "callId": tool});
    for (tool, flags) in [("scene.save", &[][..]), ("scene.saveAll", &["--deny"])] {
        let call = gateway.start(change(tool));
        assert_eq!(scratch.run(&[&["approve", &await_question(&scratch)], flags].concat()).code, 0);
        call.join().unwrap();
    }
    let shown = |flags: &[&str]| {
        column(&records(&scratch, &[&["--changes"], flags].concat()), &["tool", "outcome", "approvedBy", "deniedBy"])
    };
    let expected = ["scene.save sending terminal -", "scene.save done terminal -", "scene.saveAll refused - terminal"];
    assert_eq!([shown(&[]), shown(&["-n", "9"])], [expected; 2]);
    assert_eq!(scratch.read("home/audit.jsonl").lines().count(), 3);

    flood(&scratch, &gateway);
    assert_eq!([shown(&[]), shown(&["-n", "9"])], [expected; 2]);
    let kept = scratch.read(&day_file(records(&scratch, &["--changes"])[0]["time"].as_str().unwrap()));
    assert!(kept.contains("scene.save") && !kept.contains("scene.list"), "{kept}");

    drop((editor, gateway));
    let gateway = scratch.serve(&[]);
    let editor = gateway.stand_in("/a");
    assert_failure(&gateway.execute(change("scene.save")), "outcome-unknown", "last word on it is \\\"done\\\"");
    editor.assert_untouched();
}

#[test]
fn the_gateway_removes_days_past_keep_days_and_no_command_does() {
    for (config, last_kept) in [("", 90), ("[audit]\nkeep_days = 7", 7)] {
        let scratch = Scratch::new().opted_in().config(config);
        let [kept, dropped] = [last_kept - 1, last_kept + 1].map(days_ago);
        for time in [&kept, &dropped] {
            scratch.write(&day_file(time), format!("{}\n", json!({"time": time, "tool": "asset.delete"})));
        }
        let times = || column(&records(&scratch, &["--tool", "asset.delete"]), &["time"]);
        assert_eq!(scratch.run(&["allow", "add", "mygame.getScore"]).code, 0);
        assert_eq!(times(), [dropped, kept.clone()]);

        let gateway = scratch.serve(&[]);
        let _editor = gateway.stand_in("/a");
        result_of(gateway.confirm("scene.save", json!({})));
        assert_eq!(times(), [kept]);
    }
    Scratch::new().config("[audit]\nkeep_days = 0").run(&["serve", "--port", "0"]).assert_stopped(2, "keep_days");
}

#[test]
fn the_changes_in_a_released_log_are_taken_over_once() {
    let scratch = Scratch::new().config(SMALL_LOG);
    let mut lines = Vec::new();
    for name in ["audit.1.jsonl", "audit.jsonl"] {
        let released = repository().join("host/scenegate/tests/released/0.1.0/home").join(name);
        let text = std::fs::read_to_string(released).unwrap();
        lines.extend(text.lines().filter_map(|line| serde_json::from_str::<Value>(line).ok()));
        scratch.write(&format!("home/{name}"), text);
    }
    let was_sent = |line: &&Value| lines.iter().any(|other| other["id"] == line["id"] && other["outcome"] == "sending");
    let is_denial = |line: &&Value| line["error"].as_str().is_some_and(|error| error.contains("a person denied it"));
    let wanted: Vec<Value> = lines.iter().filter(|line| was_sent(line) || is_denial(line)).cloned().collect();
    assert!(wanted.len() > 10);

    drop(scratch.run(&["call", "scene.list"]));
    assert_eq!(records(&scratch, &[]).len(), lines.len() + 1);
    flood(&scratch, &scratch.serve(&[]));
    let shown = column(&records(&scratch, &["--until", &days_ago(0), "--changes"]), &["id", "outcome"]);
    for line in column(&wanted, &["id", "outcome"]) {
        assert_eq!(shown.iter().filter(|other| **other == line).count(), 1, "{line} in {shown:#?}");
    }
}

#[test]
fn a_call_id_in_a_released_log_is_not_sent_again() {
    let scratch = Scratch::new().opted_in();
    let sent = json!({"time": days_ago(0), "id": "call-1", "tool": "scene.save", "callId": "once",
                      "risk": "project-changing", "reason": "confirmed", "outcome": "sending"});
    scratch.write("home/audit.jsonl", format!("{sent}\n"));
    let gateway = scratch.serve(&[]);
    let editor = gateway.stand_in("/a");
    let retry = gateway.execute(json!({"tool": "scene.save", "confirm": true, "callId": "once"}));
    assert_failure(&retry, "outcome-unknown", "earlier gateway");
    editor.assert_untouched();
}

#[test]
fn a_change_that_cannot_be_kept_is_refused() {
    let scratch = Scratch::new().opted_in();
    scratch.write("home/audit-changes", "in the way");
    let gateway = scratch.serve(&[]);
    let editor = gateway.stand_in("/a");
    assert_failure(&gateway.confirm("editor.pause", json!({})), "refused", "audit-changes cannot be");
    result_of(gateway.call("scene.list", json!({})));
    assert_eq!(editor.take_tools(), ["scene.list"]);
}
