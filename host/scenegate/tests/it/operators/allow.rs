//! `scenegate allow`

use serde_json::json;

use super::*;

#[test]
fn new_bytes_under_an_allowed_name_lose_a_pinned_exemption() {
    let scratch = Scratch::with_probe();
    let first = write_plugin(&scratch, "one.wasm", "lookup", 1);
    let second = write_plugin(&scratch, "two.wasm", "lookup", 2);
    let gateway = scratch.serve(&[]);
    let get = || gateway.call("lookup.get", json!({}));
    json_of(&scratch, &["plugin", "add", "one.wasm"]);
    assert_failure(&get(), "refused", "does not name it");
    assert_eq!(json_of(&scratch, &["allow", "add", "LOOKUP.get"])["added"][0]["sha256"], first);
    assert_eq!(result_of(get()), 1);

    assert_mentions(&json_of(&scratch, &["plugin", "add", "two.wasm"])["notes"], "lookup.get is no longer exempt");
    assert_failure(&get(), "refused", "pinned to other bytes");
    let check = scratch.run(&["allow", "check", "--json"]);
    assert_eq!((check.code, &check.json()["findings"][0]["state"]), (1, &json!("stale")));

    scratch.run(&["allow", "add", "lookup", "--sha256", &first]).assert_stopped(3, "Nothing was allowed");
    json_of(&scratch, &["allow", "add", "lookup", "--sha256", &second]);
    assert_eq!(result_of(get()), 2);
    assert!(!scratch.read("home/config.toml").contains(&first));
    json_of(&scratch, &["allow", "check"]);

    json_of(&scratch, &["allow", "remove", "lookup.GET"]);
    assert_failure(&get(), "refused", "does not name it");
}

#[test]
fn an_entry_without_a_pin_passes_to_new_bytes_and_the_update_says_so() {
    let scratch = Scratch::with_probe();
    write_plugin(&scratch, "home/plugins/lookup.wasm", "lookup", 1);
    write_plugin(&scratch, "two.wasm", "lookup", 2);
    json_of(&scratch, &["allow", "add", "lookup.get", "--no-pin"]);
    assert_mentions(&json_of(&scratch, &["plugin", "add", "two.wasm"])["notes"], "without a pin");
    assert_eq!(json_of(&scratch, &["call", "lookup.get"])["result"], 2);
}

#[test]
fn a_plugins_name_stands_for_the_tools_that_can_be_exempt() {
    let scratch = Scratch::with_probe();
    let added = json_of(&scratch, &["allow", "add", "probe"])["added"].take();
    let tools: Vec<&Value> = added.as_array().unwrap().iter().map(|entry| &entry["tool"]).collect();
    assert_eq!(tools, ["probe.echo", "probe.attempt", "probe.files", "probe.read"]);

    let removal = scratch.run(&["allow", "remove", "probe"]);
    assert_eq!((removal.code, scratch.read("home/config.toml").trim()), (1, ""));
    assert_mentions(&removal.stdout, "probe.echo is STILL allowed, by the gateway's environment");
}

#[test]
fn a_name_that_could_never_hold_is_not_added() {
    let scratch = Scratch::with_probe();
    scratch.write("home/plugins/broken.wasm", "not a component");
    for (name, why) in [
        ("scene.save", "catalogue tool"),
        ("probe.change", "declares project-changing"),
        ("probe.listImports", "`import`"),
        ("probe.*", "without wildcards"),
        ("probe.ecko", "has no tool"),
        ("broken.get", "is refused"),
        ("broken", "is refused"),
        ("my\"tool\n[limits]", "not a tool's name"),
    ] {
        scratch.run(&["allow", "add", "probe.echo", name]).assert_stopped(2, why);
    }
    scratch.run(&["allow", "remove", "probe.echo"]).assert_stopped(2, "has no entry");
    assert!(!scratch.path("home/config.toml").exists());
}

#[test]
fn an_editors_custom_tool_cannot_be_pinned_and_the_operator_is_told() {
    let scratch = Scratch::with_probe();
    let gateway = scratch.serve(&[]);
    let _editor = gateway.stand_in("/work/Game");
    let added = json_of(&scratch, &["allow", "add", "MYGAME.getscore"])["added"][0].take();
    assert_eq!((&added["tool"], &added["sha256"]), (&json!("mygame.getScore"), &Value::Null));
    assert_mentions(&added["note"], "no pin is possible and no sandbox covers it");
    assert_eq!(result_of(gateway.call("mygame.getScore", json!({})))["ran"], "mygame.getScore");
}

#[test]
fn each_entry_is_listed_with_its_state_and_the_faulty_fail_the_check() {
    let pin = format!("sha256 = \"{}\"", "0".repeat(64));
    let entries = [
        ("project.checkMetas", "", "holds"),
        ("project.dependencies", &pin, "stale"),
        ("project.snapToGrid", "", "ignored"),
        ("scene.save", "", "ignored"),
        ("mygame.*", "", "ignored"),
        ("project.chekMetas", "", "unmatched"),
        ("gone.get", &pin, "unmatched"),
        ("mygame.getScore", "", "unmatched"),
        ("pipeline.editor_status", "", "unchecked"),
    ];
    let config: String =
        entries.iter().map(|(tool, pin, _)| format!("[[read_only]]\ntool = \"{tool}\"\n{pin}\n")).collect();
    let scratch = Scratch::with_probe().config(&config);
    let listed = json_of(&scratch, &["allow", "list"]);
    for (tool, _, state) in entries {
        assert_eq!(find(&listed["entries"], "tool", tool)["state"], state, "{tool}");
    }
    let check = scratch.run(&["allow", "check"]);
    assert_eq!(check.code, 1);
    assert_mentions(&check.stdout, "At fault: 7.");
    assert_mentions(&check.stdout, "scenegate allow add project.dependencies");
}

#[test]
fn the_running_gateways_config_is_the_one_that_is_edited_and_checked() {
    let scratch = Scratch::with_probe();
    scratch.write("team/rules.toml", "");
    write_plugin(&scratch, "team/plugins/lookup.wasm", "lookup", 1);
    let gateway = scratch.serve(&["--config", "team/rules.toml", "--plugins", "team/plugins"]);
    json_of(&scratch, &["allow", "add", "lookup.get"]);
    assert_eq!(result_of(gateway.call("lookup.get", json!({}))), 1);
    assert!(!scratch.path("home/config.toml").exists());
    assert_eq!(find(&json_of(&scratch, &["plugin", "list"])["plugins"], "name", "lookup")["scope"], "named");
    assert_eq!(json_of(&scratch, &["plugin", "inspect", "lookup"])["tools"][0]["risk"], "read-only");
    assert_eq!(scratch.run(&["lookup", "get"]).stdout, "1\n");

    scratch.write("team/rules.toml", "read_onli = []");
    scratch.run(&["allow", "check"]).assert_stopped(1, "read_onli");
}

#[test]
fn the_example_config_passes_the_check() {
    let example = std::fs::read_to_string(repository().join("examples/operator.toml")).unwrap();
    let scratch = Scratch::with_probe().config(&example);
    assert_eq!(find(&json_of(&scratch, &["allow", "list"])["entries"], "tool", "project.auditScene")["state"], "holds");
    assert_eq!(json_of(&scratch, &["allow", "check"])["ok"], true);
}
