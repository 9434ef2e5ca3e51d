//! What the CLI prints, as a reply.

use serde_json::json;

use super::Rig;
use crate::support::{assert_failure, assert_mentions, result_of};

#[test]
fn an_envelope_gives_its_data_and_warnings() {
    for rig in Rig::both_ways("") {
        let reply = rig.command("get_info", json!({}));
        assert_eq!(
            (&reply["warnings"][0], &reply["result"]["argv"][2]),
            (&json!("a beta"), &json!("get_info")),
            "{reply}"
        );
        assert_failure(&rig.gateway.confirm("unity.eval", json!({"code": "oops"})), "tool-failed", "CS0103");
    }
}

#[test]
fn a_command_without_an_envelope_gives_its_own_values_and_exit_codes() {
    for rig in Rig::both_ways("") {
        let print = |text: &str, exit: u8| rig.command("print", json!({"text": text, "exit": exit}));
        assert_eq!(result_of(print("\u{feff}{\"id\":1,\"success\":true}\r", 0)), json!({"id": 1, "success": true}));
        assert_eq!(result_of(print("{\"row\":1}\n{\"row\":2}", 0)), json!([{"row": 1}, {"row": 2}]));
        assert_eq!(result_of(print("Saved 2 scenes", 0)), json!({"output": "Saved 2 scenes", "truncated": false}));
        assert_failure(&print(r#"{"error":"No such object"}"#, 12), "tool-failed", "No such object");
        assert_failure(&print("{}", 102), "busy", "Try again");
        assert_failure(&print("{}", 106), "outcome-unknown", "cancelled");
    }
}

#[test]
fn exit_codes_and_error_codes_say_what_to_do() {
    let cases = [
        (2, "", "invalid-arguments", "does not accept"),
        (3, "", "tool-failed", "unity auth login"),
        (8, "TESTS_FAILED", "tool-failed", "some failed"),
        (12, "", "no-editor", "unity pipeline install"),
        (13, "", "invalid-arguments", "unity.listCommands"),
        (14, "", "outcome-unknown", "check its effect"),
        (9, "", "outcome-unknown", "It may have run"),
        (10, "", "outcome-unknown", "It may have run"),
        (10, "EDITOR_NOT_READY", "busy", "not ready"),
        (17, "", "busy", "Try again"),
        (18, "", "outcome-unknown", "dialog"),
        (6, "AMBIGUOUS_EDITOR", "ambiguous-editor", "Name the project"),
        (6, "EDITOR_NOT_READY", "busy", "not ready"),
        (77, "NEW_CODE", "tool-failed", "It went wrong."),
    ];
    for rig in Rig::both_ways("") {
        for (exit, error_code, code, words) in cases {
            let reply = rig.command("fail", json!({"exit": exit, "code": error_code}));
            assert_failure(&reply, code, words);
            assert_eq!(
                (&reply["details"]["exitCode"], &reply["details"]["envelope"]["errors"][0]["code"]),
                (&json!(exit), &json!(error_code))
            );
        }
        rig.scratch.write("stand-in/no editor", "");
        assert_failure(&rig.gateway.call("unity.status", json!({})), "no-editor", "Open the project");
    }
}

#[test]
fn a_lock_a_wait_or_a_dialog_is_busy_only_for_a_read() {
    let rig = Rig::new("[[read_only]]\ntool = 'pipeline.fail'");
    for exit in [9, 10, 18] {
        let read = rig.gateway.call("unity.command", json!({"name": "fail", "args": {"exit": exit}}));
        assert_failure(&read, "busy", &format!("exit code {exit}"));
        let args = json!(["fail", "--exit", exit.to_string(), "--code", "EDITOR_NOT_READY"]);
        assert_failure(&rig.gateway.confirm("unity.cli", json!({"args": args})), "outcome-unknown", "It may have run");
    }
}

#[test]
fn bad_lines_and_noise_are_passed_over() {
    for rig in Rig::both_ways("") {
        let reply = rig.command("chatter", json!({}));
        assert_mentions(&reply["warnings"], "lines that were not a reply");
        assert_eq!(result_of(reply)["argv"][2], "chatter");
    }
}

#[test]
fn a_shell_that_answers_without_the_id_is_not_used_again() {
    let rig = Rig::new("");
    let before = rig.pid();
    assert_failure(&rig.command("lose_id", json!({})), "invalid-arguments", "It went wrong.");
    assert_ne!(rig.pid(), before);
    rig.await_processes(1);
}

#[test]
fn the_raw_tool_keeps_the_end_of_a_long_log() {
    let rig = Rig::new("[limits]\nmax_body_mib = 1\noutput_max_bytes = 100");
    let reply = rig.gateway.confirm("unity.cli", json!({"args": ["long_log", "--exit", "15"]}));
    assert_failure(&reply, "tool-failed", "the build or job failed");
    let log = reply["details"]["stdout"].as_str().unwrap();
    assert!(log.ends_with("the end") && log.len() <= 100 && reply["details"]["truncated"] == true, "{reply}");
}
