//! What reaches the CLI, and what the gate keeps from it.

use serde_json::{Value, json};

use super::{Rig, config, request};
use crate::support::{Scratch, assert_failure, result_of};

#[test]
fn each_tool_has_its_command_line() {
    for rig in Rig::both_ways("") {
        let project = rig.scratch.project("My Gäme");
        let sent = |tool: &str, parameters: Value| {
            let reply = rig
                .gateway
                .execute(json!({"tool": tool, "parameters": parameters, "project": project, "confirm": true}));
            result_of(reply)["argv"].take()
        };
        let live = |words: &[&str]| {
            json!([&["--non-interactive"], words, &["--format", "json", "--project-path", &project]].concat())
        };

        assert_eq!(sent("unity.status", json!({})), live(&["status"]));
        assert_eq!(
            sent("unity.listCommands", json!({"query": "scene"})),
            live(&["command", "--detail", "full", "--query", "scene"])
        );
        assert_eq!(
            sent("unity.eval", json!({"code": "--n;\r\nreturn \"é\";"})),
            live(&["command", "script", "eval", " --n;\r\nreturn \"é\";"])
        );
        let args = json!({"name": "$(a) `b`; \"c\" %PATH%", "x": -1.5, "at": [0, 1], "on": true, "unset": null});
        assert_eq!(
            sent("unity.command", json!({"name": " gameobject  create", "args": args})),
            live(&[
                "command",
                "gameobject",
                "create",
                "--name",
                "$(a) `b`; \"c\" %PATH%",
                "--x",
                "-1.5",
                "--at",
                "[0,1]",
                "--on",
                "true"
            ])
        );
    }
}

#[test]
fn the_raw_tool_runs_in_the_project_with_its_arguments_as_they_are() {
    let rig = Rig::new("");
    let project = rig.scratch.project("Game");
    let parameters = json!({"args": ["run", "a b", "--", "-executeMethod", "*"]});
    let reply = rig
        .gateway
        .execute(json!({"tool": "unity.cli", "parameters": parameters, "project": project, "confirm": true}));
    let echo = &result_of(reply)["envelope"]["data"];
    assert_eq!(echo["argv"], json!(["--non-interactive", "run", "a b", "--", "-executeMethod", "*"]));
    assert_eq!(echo["cwd"], project);
}

#[test]
fn eval_falls_back_to_the_flat_name_with_or_without_an_envelope() {
    for mark in ["no groups", "no groups, and silent"] {
        for rig in Rig::both_ways("") {
            rig.scratch.write(&format!("stand-in/{mark}"), "");
            let argv = result_of(rig.gateway.confirm("unity.eval", json!({"code": "1"})))["argv"].take();
            assert_eq!(argv, json!(["--non-interactive", "command", "eval", " 1", "--format", "json"]));
        }
    }
}

#[test]
fn code_that_ran_is_not_sent_again_whatever_its_exit_code() {
    for rig in Rig::both_ways("") {
        assert_failure(&rig.gateway.confirm("unity.eval", json!({"code": "exit(13)"})), "tool-failed", "gave up");
        assert_eq!(rig.requests().len(), 1);
    }
}

#[test]
fn no_argument_can_choose_another_command_or_target() {
    let rig = Rig::new("");
    for name in ["", "--runtime", "get_info --port", "a b c", "a;b", "../x", "ｅval"] {
        assert_failure(&rig.command(name, json!({})), "invalid-arguments", "not a command's name");
    }
    let keys = "project-path projectPath PROJECT_PATH runtime runtime-path port pid instance json color fields plain";
    for key in keys.split(' ') {
        assert_failure(
            &rig.command("get_info", json!({key: "1"})),
            "invalid-arguments",
            "an option of Unity's CLI itself",
        );
    }
    for key in ["", "--port", "-p", "port=1", "a b"] {
        assert_failure(&rig.command("get_info", json!({key: "1"})), "invalid-arguments", "not a parameter's name");
    }
    for value in ["--port=7801", "--", "-p"] {
        assert_failure(&rig.command("get_info", json!({"name": value})), "invalid-arguments", "starts with a hyphen");
        assert_failure(&rig.gateway.call("unity.listCommands", json!({"query": value})), "invalid-arguments", "hyphen");
    }
    assert_failure(&rig.command("get_info", json!({"name": "a\0b"})), "invalid-arguments", "NUL");
    for args in [json!([]), json!(["build", 5])] {
        assert_failure(
            &rig.gateway.confirm("unity.cli", json!({"args": args})),
            "invalid-arguments",
            "list of strings",
        );
    }
    assert_eq!(rig.requests().len(), 0);
}

#[test]
fn a_command_is_a_change_unless_the_allowlist_names_it_and_eval_and_cli_always_are() {
    let listed = [
        "pipeline.get_info",
        "pipeline.scene list",
        "pipeline.eval",
        "pipeline.script eval",
        "unity.eval",
        "unity.cli",
        "unity.command",
    ];
    let entries = listed.map(|tool| format!("[[read_only]]\ntool = \"{tool}\"\n")).concat();
    let rig = Rig::on(Scratch::new().config(&config(&entries)));

    for name in ["save_scene", "scene save", "eval", "script eval", "get_info more"] {
        assert_failure(&rig.command(name, json!({})), "refused", "");
    }
    assert_failure(&rig.gateway.confirm("unity.eval", json!({"code": "1"})), "refused", "");
    assert_failure(&rig.gateway.confirm("unity.cli", json!({"args": ["status"]})), "refused", "");
    assert_eq!(rig.requests().len(), 0);

    for name in ["get_info", "scene  list"] {
        result_of(rig.gateway.call("unity.command", json!({"name": name})));
    }
    result_of(rig.gateway.call("unity.listCommands", json!({})));
    rig.pid();

    // A project could have another command under this spelling.
    rig.gateway.call("unity.command", json!({"name": "GET_INFO"}));
    assert!(!json!(rig.requests()).to_string().contains("GET_INFO"));
}

#[test]
fn a_plugin_calls_them_under_the_same_rules() {
    // The test plugin, with two of its editor-tools swapped for names of the same length.
    let mut plugin = Scratch::probe();
    for (old, new) in [("component.get", "unity.command"), ("scene.list", "unity.eval")] {
        let start = plugin.windows(old.len()).position(|bytes| bytes == old.as_bytes()).unwrap();
        plugin[start..][..new.len()].copy_from_slice(new.as_bytes());
    }
    let allowlist = "[[read_only]]\ntool = 'probe.read'\n[[read_only]]\ntool = 'pipeline.get_info'";
    let scratch = Scratch::new().opted_in().config(&config(allowlist));
    scratch.write("home/plugins/probe.wasm", plugin);
    let rig = Rig::on(scratch);
    let script = json!({"calls": [
        {"tool": "unity.command", "params": {"name": "get_info"}},
        {"tool": "unity.command", "params": {"name": "save_scene"}},
        {"tool": "unity.eval", "params": {"code": "1"}},
        {"tool": "unity.cli", "params": {"args": ["status"]}},
    ]});
    let which_ran =
        |reply| result_of(reply).as_array().unwrap().iter().map(|call| call.get("ok").is_some()).collect::<Vec<_>>();

    assert_eq!(which_ran(rig.gateway.confirm("probe.read", script.clone())), [true, false, false, false]);
    assert_eq!(which_ran(rig.gateway.confirm("probe.change", script)), [true, true, true, false]);
    assert_eq!(rig.requests().len(), 4);
}

#[test]
fn a_change_needs_confirm_and_a_dry_run_starts_nothing() {
    let rig = Rig::new("");
    assert_failure(&rig.gateway.call("unity.command", json!({"name": "save_scene"})), "refused", "confirm");
    let mut dry_run = request("save_scene", json!({}));
    dry_run["dryRun"] = json!(true);
    assert_eq!(rig.gateway.execute(dry_run)["wouldRun"], true);
    assert_eq!(rig.requests().len(), 0);
}
