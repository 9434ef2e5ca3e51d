//! A project's own WASM plugins.

use serde_json::json;

use super::*;

#[test]
fn a_cloned_project_can_neither_run_its_own_plugin_nor_grant_itself_anything() {
    let scratch = Scratch::with_probe().opted_in();
    let project = scratch.project("Clone");
    let digest = write_plugin(&scratch, "Clone/.scenegate/plugins/lookup.wasm", "lookup", 1);
    write_plugin(&scratch, "Clone/.scenegate/plugins/probe.wasm", "probe", 1);
    let grants =
        format!("[[trusted]]\nplugin = \"lookup\"\nsha256 = \"{digest}\"\n[[read_only]]\ntool = \"lookup.get\"\n");
    for file in ["config.toml", ".scenegate/config.toml", ".unityctl/config.toml"] {
        scratch.write(&format!("Clone/{file}"), &grants);
    }
    let inside = |arguments: &[&str]| Output::of(scratch.command(arguments).current_dir(&project));
    let compiled = || std::fs::read_dir(scratch.path("home/cache")).unwrap().count();
    let compiled_before = compiled();

    assert_eq!(inside(&["call", "lookup.get", "--confirm", "--json"]).json()["success"], false);
    inside(&["lookup", "get", "--confirm"]).assert_stopped(3, "scenegate plugin trust lookup");
    inside(&["plugin", "push", "lookup", "127.0.0.1:1/a:1"]).assert_stopped(3, "scenegate plugin trust lookup");
    inside(&["allow", "add", "lookup.get"]).assert_stopped(2, "untrusted");
    assert_eq!(inside(&["call", "probe.echo", r#"{"text": "a"}"#]).code, 0, "the user's plugin keeps its name");
    assert_eq!(find(&inside(&["plugin", "list", "--json"]).json()["plugins"], "name", "lookup")["state"], "untrusted");
    assert!(!inside(&["--help"]).stdout.contains("lookup"));
    assert_eq!(compiled(), compiled_before);

    for command in [&["call", "lookup.get"][..], &["plugin", "trust", "lookup"], &["allow", "add", "probe.echo"]] {
        inside(&[command, &["--config", ".scenegate/config.toml"]].concat())
            .assert_stopped(2, "inside the Unity project");
        let mut as_home = scratch.command(command);
        Output::of(as_home.env("SCENEGATE_HOME", scratch.path("Clone/.scenegate")))
            .assert_stopped(2, "inside the Unity");
    }
    assert_eq!(scratch.read("Clone/.scenegate/config.toml"), grants);

    // Trust lets it load. It grants no exemption.
    assert_eq!(inside(&["plugin", "trust", "lookup"]).code, 0);
    inside(&["call", "lookup.get"]).assert_stopped(3, "does not name it");
    assert_eq!(inside(&["lookup", "get", "--confirm"]).stdout, "1\n");
}

#[test]
fn trust_holds_for_the_bytes_that_were_shown_and_no_others() {
    let scratch = Scratch::with_probe().opted_in();
    let project = scratch.project("Game");
    let build = |number| write_plugin(&scratch, "Game/.scenegate/plugins/lookup.wasm", "lookup", number);
    let trust = |more: &[&str]| scratch.run(&[&["plugin", "trust", "lookup", "--project", &project], more].concat());
    let gateway = scratch.serve(&[]);
    let get = || gateway.execute(json!({"tool": "lookup.get", "project": project, "confirm": true}))["result"].take();

    let first = build(1);
    let inspected = json_of(&scratch, &["plugin", "inspect", "lookup", "--project", &project]);
    assert_eq!((&inspected["plugin"]["state"], &inspected["plugin"]["sha256"]), (&json!("untrusted"), &json!(first)));
    assert_eq!(get(), Value::Null);
    assert_eq!(trust(&["--sha256", &first]).code, 0);
    assert_eq!(get(), 1);

    build(2);
    assert_eq!(get(), Value::Null);
    trust(&["--sha256", &first]).assert_stopped(3, "Nothing was trusted");
    assert_eq!((trust(&[]).code, get()), (0, json!(2)));
    build(1);
    assert_eq!(get(), Value::Null);
    assert_eq!((trust(&["--keep-earlier"]).code, get()), (0, json!(1)));
    build(2);
    assert_eq!(get(), 2);
    assert_eq!((trust(&["--revoke"]).code, get()), (0, Value::Null));

    scratch.run(&["plugin", "trust", "probe", "--project", &project]).assert_stopped(2, "The project has no plugin");
    scratch.run(&["plugin", "trust", "lookup"]).assert_stopped(2, "inside a Unity project");
}

#[test]
fn a_projects_pinned_entry_is_safe_from_commands_in_other_folders() {
    let scratch = Scratch::with_probe();
    let project = scratch.project("Game");
    let digest = write_plugin(&scratch, "Game/.scenegate/plugins/lookup.wasm", "lookup", 1);
    json_of(&scratch, &["plugin", "trust", "lookup", "--project", &project]);
    json_of(&scratch, &["allow", "add", "lookup.get", "--project", &project]);

    scratch.run(&["allow", "add", "lookup.get"]).assert_stopped(2, "--no-pin");
    json_of(&scratch, &["allow", "check"]);
    let entry = json_of(&scratch, &["allow", "list"])["entries"].take();
    let entry = find(&entry, "tool", "lookup.get");
    assert_eq!((&entry["state"], &entry["sha256"]), (&json!("unchecked"), &json!(digest)));

    write_plugin(&scratch, "Game/.scenegate/plugins/lookup.wasm", "lookup", 2);
    assert_mentions(&scratch.run(&["plugin", "remove", "lookup", "--project", &project]).stdout, "still trusted");
    json_of(&scratch, &["plugin", "trust", "lookup", "--revoke"]);
}
