//! Which profiles bind a call, at every entrance, and what callers and operators are told of them.

use super::*;
use crate::agents::client::{Mcp, WAYS};
use crate::agents::local_bridge::Script;

#[test]
fn the_default_profile_binds_every_entrance() {
    let scratch = Scratch::new().opted_in().config(&by_default("changes = 'allow'\ndeny = ['@delete', 'scene.list']"));
    let script = Script::start(&scratch);
    let (gateway, editor) = (&script.gateway, script.gateway.stand_in("/a"));
    assert_denied(&gateway.execute(destroy()), "@delete");
    assert_denied(&gateway.call("scene.list", json!({})), "scene.list");
    assert_denied(&script.ask("POST", "/tool", destroy()).json(), "@delete");
    scratch
        .run(&["call", "gameobject.delete", r#"{"name": "a"}"#, "--confirm"])
        .assert_stopped(3, r#"by "@delete" in deny"#);
    for way in WAYS {
        let reply = Mcp::connect(way, &scratch, gateway).call("unity_execute", destroy());
        assert_denied(&reply, "@delete");
        assert_mentions(&reply["next"], "profile");
    }
    editor.assert_untouched();
    result_of(gateway.confirm("gameobject.create", json!({})));
}

#[test]
fn a_profile_grants_neither_the_opt_in_nor_confirm() {
    let scratch = Scratch::new().config(&by_default("changes = 'allow'\nallow = ['*']"));
    let reply = scratch.serve(&[]).call("scene.save", json!({}));
    assert_eq!(
        (&reply["gate"]["reason"], &reply["obstacles"][1]),
        (&json!("operator-opt-in-missing"), &json!("confirmation-missing"))
    );
}

#[test]
fn a_profile_that_a_caller_names_only_narrows_and_an_unknown_one_refuses() {
    let scratch = Scratch::new()
        .opted_in()
        .config(&(by_default("changes = 'allow'\ndeny = ['@delete']") + "[profiles.Open]\nchanges = 'ALLOW'"));
    let gateway = scratch.serve(&[]);
    let editor = gateway.stand_in("/a");
    let under = |profile: &str, tool: &str| {
        gateway.execute(json!({"tool": tool, "parameters": {"name": "a"}, "confirm": true, "profile": profile}))
    };
    assert_denied(&under("open", "gameobject.destroy"), "@delete");
    assert_denied(&under(" Read-Only", "gameobject.create"), "changes");
    assert_failure(&under("opne", "gameobject.find"), "refused", "The config has: read-only, careful, agent, open.");
    assert_failure(&under("", "gameobject.find"), "refused", "empty");
    scratch.run(&["call", "scene.save", "--confirm", "--profile", "read-only"]).assert_stopped(3, "read-only");
    assert_denied(
        &Mcp::launch(&scratch, &["--profile", "read-only"]).call("unity_execute", confirmed("scene.save", json!({}))),
        "changes",
    );
    editor.assert_untouched();
    result_of(under("OPEN", "gameobject.create"));
}

#[test]
fn a_hosting_mcp_and_a_call_with_no_gateway_are_bound_too() {
    let scratch = Scratch::new().opted_in().config(&by_default("changes = 'deny'\ndeny = ['script.read']"));
    let project = scratch.project("Game");
    scratch
        .run(&["call", "script.read", r#"{"path": "Assets/Note.txt"}"#, "--project", &project])
        .assert_stopped(3, "denies");
    assert_denied(&Mcp::launch(&scratch, &[]).call("unity_execute", destroy()), "changes");
}

#[test]
fn a_dry_run_and_the_list_of_tools_say_what_would_happen() {
    let scratch =
        Scratch::new().opted_in().config(&by_default("changes = 'allow'\ndeny = ['package.*']\nask = ['@delete']"));
    let gateway = scratch.serve(&[]);
    let _editor = gateway.stand_in("/a");
    let dry = |tool: &str, parameters: Value| {
        let reply = gateway.execute(json!({"tool": tool, "parameters": parameters, "confirm": true, "dryRun": true}));
        json!([reply["wouldRun"], reply["gate"]["decision"], reply["gate"]["profile"], reply["gate"]["rule"]])
    };
    assert_eq!(dry("package.list", json!({})), json!([false, "deny", "agent", "package.*"]));
    assert_eq!(dry("gameobject.destroy", json!({"name": "a"})), json!([true, "ask", "agent", "@delete"]));
    assert_eq!(dry("scene.save", json!({})), json!([true, "allow", "agent", "changes"]));

    let listed = scratch.run(&["tools", "package.add", "--json"]).json();
    assert_eq!(
        (&listed["tools"][0]["wouldRun"], &listed["tools"][0]["obstacle"]),
        (&json!(false), &json!("profile-denied"))
    );
    assert_mentions(&scratch.run(&["tools", "scene.save", "--profile", "read-only"]).stdout, "denies scene.save");
    let found = Mcp::connect(WAYS[0], &scratch, &gateway).call("unity_tools", json!({}));
    let decision = |name: &str| {
        found["tools"].as_array().unwrap().iter().find(|tool| tool["name"] == name).unwrap()["decision"].clone()
    };
    assert_eq!(json!(["package.list", "asset.delete", "scene.save"].map(decision)), json!(["deny", "ask", null]));
    assert_eq!(found["profiles"][0]["deny"], json!(["package.*"]));
}

#[test]
fn projects_hold_however_a_call_picks_its_project() {
    let scratch = Scratch::with_probe().opted_in();
    let (own, other) = (scratch.project("Own"), scratch.project("Other"));
    let scratch = scratch.config(&by_default("changes = 'allow'\nprojects = ['../Own/']"));
    let gateway = scratch.serve(&["--project", &other]);
    let note =
        |project: Value| json!({"tool": "script.read", "parameters": {"path": "Assets/Note.txt"}, "project": project});
    result_of(gateway.execute(note(json!(own))));
    assert_denied(&gateway.execute(note(json!(other))), "projects");
    assert_denied(&gateway.execute(note(Value::Null)), "projects");
    assert_denied(&gateway.call("probe.files", json!({"do": "fail"})), "projects");

    let editor = gateway.stand_in(&other);
    assert_denied(&gateway.call("scene.list", json!({})), "projects");
    assert_denied(&gateway.execute(json!({"tool": "scene.list", "sessionId": editor.session.id})), "projects");
    let relayed = result_of(gateway.call("probe.read", json!({"calls": [{"tool": "scene.list"}]})));
    assert_mentions(&relayed[0]["denied"], "by projects");
    assert_eq!(editor.take_tools(), ["session.getInfo"]);
}

#[test]
fn an_unreadable_rule_stops_a_start_and_refuses_those_whom_it_could_bind() {
    let typo = by_default("changes = 'allow'\ndeny = ['asset.delte']");
    Scratch::new().config(&typo).run(&["serve", "--port", "0"]).assert_stopped(2, "Did you mean asset.delete?");

    let scratch = Scratch::new().opted_in();
    let gateway = scratch.serve(&[]);
    let editor = gateway.stand_in("/a");
    scratch.write("home/config.toml", &typo);
    assert_failure(&gateway.execute(destroy()), "refused", "asset.delte");
    editor.assert_untouched();

    scratch.write("home/config.toml", by_default("changes = 'allow'"));
    result_of(gateway.execute(destroy()));
    scratch.write("home/config.toml", by_default("changes = 'allow'") + "[limits]\nno_such_limit = 1");
    result_of(gateway.execute(destroy()));
}

#[test]
fn neither_an_emptied_config_nor_a_takeover_lifts_a_profile() {
    let scratch = Scratch::new().opted_in();
    scratch.write(
        "strict.toml",
        format!("\u{feff}{}", by_default("changes = 'allow'\ndeny = ['@delete']").replace('\n', "\r\n")),
    );
    let gateway = scratch.serve(&["--config", &scratch.text_path("strict.toml")]);
    assert_denied(&gateway.execute(destroy()), "@delete");
    scratch.write("strict.toml", "");
    assert_denied(&gateway.execute(destroy()), "@delete");

    let mut mcp = Mcp::launch(&scratch, &[]);
    drop(gateway);
    let sessions = eventually(|| Some(mcp.call("unity_sessions", json!({}))).filter(|reply| reply["success"] == true));
    assert_mentions(&sessions["warnings"], "the earlier profiles hold too");
    assert_denied(&mcp.call("unity_execute", destroy()), "@delete");
}

#[test]
fn allow_check_and_doctor_name_idle_rules_and_missing_profiles() {
    let scratch = Scratch::with_probe().config("[profiles.a]\nchanges = 'allow'\ndeny = ['probe.change', '@network']");
    assert_mentions(&scratch.run(&["doctor", "--port", "0"]).stdout, "ok     profiles: Defined: 1");
    token(&scratch, "bot", "a");
    scratch.write(
        "home/config.toml",
        "default_profile = 'gone'\n[profiles.b]\nchanges = 'allow'\ndeny = ['probe.chnage']\nprojects = ['/nowhere']",
    );
    for command in [&["allow", "check"][..], &["doctor", "--port", "0"]] {
        let report = scratch.run(command);
        assert_eq!(report.code, 1);
        for words in [
            "under default_profile is refused",
            r#"token "bot" is refused"#,
            "the nearest name is probe.change",
            "is no Unity project",
        ] {
            assert_mentions(&report.stdout, words);
        }
    }
}

#[test]
fn setup_writes_the_profile_once_and_refuses_an_unknown_one() {
    let scratch = Scratch::new();
    let project = scratch.project("Game");
    let setup = |flags: &[&str]| scratch.run(&[&["setup", "claude-code", "--project", &project], flags].concat());
    setup(&["--profile", "carefull"]).assert_stopped(2, "There is no profile");
    for flags in [&["--profile", "read-only"][..], &["--profile", "careful"], &[]] {
        assert_eq!(setup(flags).code, 0);
    }
    let written: Value = serde_json::from_str(&scratch.read("Game/.mcp.json")).unwrap();
    assert_eq!(
        written["mcpServers"]["scenegate"]["args"],
        json!(["mcp", "--project", project, "--profile", "careful", "--handle-after", "240"])
    );
}
