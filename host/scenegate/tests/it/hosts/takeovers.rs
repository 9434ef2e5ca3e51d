//! An `mcp` that takes over keeps the stricter of its own rules and the last gateway's.

use super::*;
use crate::operators::write_plugin;

/// A read-only `serve` has gone, and an `mcp` with the opt-in has taken over.
fn after_a_read_only_serve() -> (Scratch, Mcp, Endpoint) {
    let scratch = Scratch::new();
    let gateway = scratch.serve(&[]);
    let scratch = scratch.opted_in();
    let mut mcp = Mcp::launch(&scratch, &[]);
    let host = take_over(&scratch, gateway, &mut mcp);
    (scratch, mcp, host)
}

#[test]
fn approval_outlives_a_serve_that_had_it_from_another_config() {
    let scratch = Scratch::new().opted_in();
    scratch.write("ask.toml", ASK);
    let gateway = scratch.serve(&["--config", "ask.toml"]);
    let mut mcp = Mcp::launch(&scratch, &[]);
    let host = take_over(&scratch, gateway, &mut mcp);
    assert_eq!(changes(&scratch, &host), Changes::Ask);
    assert_mentions(&status(&scratch)["rulesNotice"], "changes wait for a person");
}

#[test]
fn changes_stay_blocked_and_every_report_says_why() {
    let (scratch, mut mcp, host) = after_a_read_only_serve();
    assert_eq!(changes(&scratch, &host), Changes::Blocked);
    let reports = [
        status(&scratch)["rulesNotice"].to_string(),
        scratch.run(&["status"]).stderr,
        scratch.run(&["doctor"]).stdout,
        mcp.call("unity_execute", create())["warnings"].to_string(),
        scratch.read("mcp.log"),
    ];
    reports.iter().for_each(|report| assert_mentions(report, "changes stay blocked"));
}

#[test]
fn its_own_stricter_rules_hold_too_and_need_no_notice() {
    let scratch = Scratch::new();
    let gateway = scratch.serve(&["--allow-changes"]);
    let mut mcp = Mcp::launch(&scratch, &[]);
    let host = take_over(&scratch, gateway, &mut mcp);
    assert_eq!(changes(&scratch, &host), Changes::Blocked);
    assert_eq!(status(&scratch)["rulesNotice"], Value::Null);
}

#[test]
fn an_edit_of_the_config_ends_the_inherited_rules_and_emptying_it_does_not() {
    let (scratch, _mcp, host) = after_a_read_only_serve();
    for (text, expected) in [("\n", Changes::Blocked), ("read_onli = []", Changes::Blocked), ("# Mine", Changes::Run)] {
        scratch.write("home/config.toml", text);
        assert_eq!(changes(&scratch, &host), expected, "{text:?}");
    }
    assert_eq!(status(&scratch)["rulesNotice"], Value::Null);
}

#[test]
fn serve_uses_its_own_rules_and_the_next_takeover_follows_those() {
    let (scratch, mut mcp, _) = after_a_read_only_serve();
    let gateway = scratch.serve(&[]);
    assert_eq!((changes(&scratch, &gateway), &status(&scratch)["rulesNotice"]), (Changes::Run, &Value::Null));
    assert_eq!(changes(&scratch, &take_over(&scratch, gateway, &mut mcp)), Changes::Run);
}

#[test]
fn inherited_rules_pass_through_further_takeovers_and_restarts() {
    let (scratch, first, _) = after_a_read_only_serve();
    let mut second = Mcp::launch(&scratch, &[]);
    assert_eq!(changes(&scratch, &take_over(&scratch, first, &mut second)), Changes::Blocked);
    assert_eq!(second.hang_up(), Some(0));
    let mut restarted = Mcp::launch(&scratch, &[]);
    assert_eq!(changes(&scratch, &scratch.await_host(restarted.process().id())), Changes::Blocked);
}

#[test]
fn an_mcp_that_starts_alone_after_a_serve_has_its_own_rules() {
    let scratch = Scratch::new();
    drop(scratch.serve(&[]));
    let scratch = scratch.opted_in();
    let mut mcp = Mcp::launch(&scratch, &[]);
    assert_eq!(changes(&scratch, &scratch.await_host(mcp.process().id())), Changes::Run);
}

#[test]
fn an_emptied_or_removed_config_does_not_lose_approval() {
    let losses: [fn(&Scratch); 2] = [
        |scratch| scratch.write("home/config.toml", ""),
        |scratch| std::fs::remove_file(scratch.path("home/config.toml")).unwrap(),
    ];
    for lose in losses {
        let scratch = Scratch::new().opted_in().config(ASK);
        let gateway = scratch.serve(&[]);
        let mut mcp = Mcp::launch(&scratch, &[]);
        lose(&scratch);
        let host = take_over(&scratch, gateway, &mut mcp);
        assert_eq!(changes(&scratch, &host), Changes::Ask);
        assert_mentions(&status(&scratch)["rulesNotice"], "empty or gone");
        scratch.write("home/config.toml", "approval = 'off'");
        assert_eq!(changes(&scratch, &host), Changes::Run);
    }
}

#[test]
fn nothing_is_allowed_after_a_gateway_whose_rules_are_not_known() {
    let scratch = Scratch::new().opted_in();
    let gateway = scratch.serve(&[]);
    let mut mcp = Mcp::launch(&scratch, &[]);
    scratch.write("home/rules.json", "{\"own\": ");
    assert_eq!(changes(&scratch, &take_over(&scratch, gateway, &mut mcp)), Changes::Blocked);
}

#[test]
fn the_allowlist_the_plugin_folders_and_the_limits_do_not_widen() {
    let scratch = Scratch::new();
    for file in ["home/plugins/both", "home/plugins/mine", "more/extra"] {
        write_plugin(&scratch, &format!("{file}.wasm"), file.rsplit('/').next().unwrap(), 1);
    }
    scratch.write("strict.toml", "[[read_only]]\ntool = 'both.get'\n[limits]\nmemory_mib = 32");
    let gateway = scratch.serve(&["--config", "strict.toml"]);
    let scratch = scratch.env("OPENCLAW_UNITY_READONLY_CUSTOM_TOOLS", "both.get mine.get extra.get");
    let mut mcp = Mcp::launch(&scratch, &["--plugins", "more"]);
    let host = take_over(&scratch, gateway, &mut mcp);
    assert_eq!(result_of(host.call("both.get", json!({}))), 1);
    assert_failure(&host.call("mine.get", json!({})), "refused", "does not name it");
    assert_failure(&host.call("extra.get", json!({})), "refused", "unknown tool");
    assert_eq!(status(&scratch)["limits"]["memory_mib"], 32);
}

#[cfg(target_os = "linux")]
#[test]
fn plugins_still_compile_after_the_program_has_been_replaced_on_disk() {
    // A link, since a file that was just written cannot be started while other threads start processes.
    let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let program = folder.path().join("scenegate");
    std::fs::hard_link(env!("CARGO_BIN_EXE_scenegate"), &program).unwrap();
    let scratch = Scratch::new().config("[[read_only]]\ntool = 'score.get'").installed_at(&program);
    let gateway = scratch.serve(&[]);
    let mut mcp = Mcp::launch(&scratch, &[]);
    std::fs::remove_file(&program).unwrap();
    std::fs::write(&program, "another release").unwrap();

    write_plugin(&scratch, "home/plugins/score.wasm", "score", 1);
    assert_eq!(result_of(gateway.call("score.get", json!({}))), 1);
    let host = take_over(&scratch, gateway, &mut mcp);
    write_plugin(&scratch, "home/plugins/score.wasm", "score", 22);
    assert_eq!(result_of(host.call("score.get", json!({}))), 22);
}
