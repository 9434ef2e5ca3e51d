//! Finding, checking and reloading plugins.

use std::fs;

use serde_json::{Value, json};

use crate::support::component::Component;
use crate::support::*;

fn install(scratch: &Scratch, folder: &str, name: &str, result: &str) {
    scratch.write(&format!("{folder}/{name}.wasm"), Component::new(name, result).build());
}

fn get(gateway: &Gateway, plugin: &str) -> Value {
    gateway.confirm(&format!("{plugin}.get"), json!({}))
}

fn listed(scratch: &Scratch, name: &str) -> Value {
    let plugins = scratch.run(&["tools", "--json"]).json()["plugins"].take();
    plugins.as_array().unwrap().iter().find(|plugin| plugin["name"] == name).unwrap().clone()
}

fn later_wit() -> Vec<u8> {
    wat::parse_str(r#"(component (instance $tools) (export "scenegate:plugin/tools@2.0.0" (instance $tools)))"#)
        .unwrap()
}

#[test]
fn a_trap_shows_a_backtrace_with_the_names_that_the_plugin_kept() {
    let scratch = Scratch::new().opted_in();
    let extra = "(func $give_up unreachable)".into();
    scratch.write(
        "home/plugins/tool.wasm",
        Component { before_run: "call $give_up", extra, ..Component::new("tool", "1") }.build(),
    );
    let reply = get(&scratch.serve(&[]), "tool");
    assert_failure(&reply, "tool-failed", "Backtrace:");
    assert_mentions(&reply["error"], "give_up");
}

#[test]
fn the_first_file_of_a_name_wins() {
    let scratch = Scratch::with_probe().opted_in();
    let folders = ["first", "second", "home/plugins"];
    folders.iter().for_each(|folder| install(&scratch, folder, "project", &json!(folder).to_string()));
    let gateway = scratch.serve(&["--plugins", "first", "--plugins", "second"]);
    for folder in folders {
        assert_eq!(result_of(get(&gateway, "PROJECT")), folder);
        fs::remove_file(scratch.path(&format!("{folder}/project.wasm"))).unwrap();
    }
    assert_failure(&get(&gateway, "project"), "invalid-arguments", "has no tool");
    assert_eq!(listed(&scratch, "project")["origin"], "bundled");
}

#[test]
fn a_projects_own_plugin_is_not_compiled_and_reserves_nothing() {
    let scratch = Scratch::new().opted_in();
    let project = scratch.project("game");
    install(&scratch, "game/.scenegate/plugins", "mygame", "1");
    let gateway = scratch.serve(&["--project", &project]);
    let editor = gateway.stand_in(&project);
    result_of(get(&gateway, "mygame"));
    assert_eq!(editor.take_tools(), ["session.getInfo", "mygame.get"]);
    assert_eq!(listed(&scratch, "mygame")["state"], "untrusted");
    assert_eq!(fs::read_dir(scratch.path("home/cache")).unwrap().count(), 1, "only the bundled plugin");
}

#[test]
fn a_plugin_that_breaks_a_rule_is_refused_with_the_reason_and_the_others_load() {
    let named = |name: &str, tools: &[&str]| {
        Component { tools: tools.iter().map(ToString::to_string).collect(), ..Component::new(name, "1") }.build()
    };
    let broken = [
        ("thief", named("thief", &["scene.list"]), "must be named thief.<verb>"),
        ("squatter", named("squatter", &["probe.echo"]), "must be named squatter.<verb>"),
        ("impostor", named("probe", &["probe.echo"]), "make the two agree"),
        ("twins", named("twins", &["twins.get", "twins.GET"]), "twice"),
        ("scene", named("scene", &["scene.peek"]), "reserved"),
        ("unity", named("unity", &["unity.get"]), "reserved"),
        ("bad_name", named("bad_name", &["bad_name.get"]), "inner hyphens"),
        ("schema", Component { schema: "[".into(), ..Component::new("schema", "1") }.build(), "input schema"),
        ("trap", Component { before_describe: "unreachable", ..Component::new("trap", "1") }.build(), "describe()"),
        ("text", b"version https://git-lfs".to_vec(), "not a WebAssembly file"),
        ("module", wat::parse_str("(module)").unwrap(), "core module"),
        ("world", wat::parse_str("(component)").unwrap(), "does not fit the world"),
        ("later", later_wit(), "built for scenegate:plugin@2.0.0"),
        ("empty", Vec::new(), "cut off"),
        ("cut", Scratch::probe()[..5_000].to_vec(), "cut off"),
        ("huge", vec![0; (2 << 20) + 1], "max_component_mib"),
    ];
    let scratch = Scratch::with_probe().opted_in().config("[limits]\nmax_component_mib = 2");
    broken.iter().for_each(|(name, bytes, _)| scratch.write(&format!("home/plugins/{name}.wasm"), bytes));
    let gateway = scratch.serve(&[]);
    let editor = gateway.stand_in("/a");
    for (name, _, reason) in &broken {
        assert_mentions(&listed(&scratch, name)["error"], reason);
    }
    assert_failure(&get(&gateway, "text"), "tool-failed", "cannot be loaded");
    editor.assert_untouched();
    result_of(gateway.call("probe.echo", json!({"text": "still the real one"})));
    assert_eq!(gateway.call("scene.list", json!({}))["source"], "editor");
    assert_mentions(&listed(&scratch, "probe")["warnings"], "probe.listImports");
}

#[test]
fn a_file_saved_in_another_letter_case_is_the_same_plugin() {
    let scratch = Scratch::new().opted_in();
    scratch.write("home/plugins/Lint.WASM", Component::new("lint", "1").build());
    assert_eq!(result_of(get(&scratch.serve(&[]), "lint")), 1);
}

#[test]
fn a_plugin_that_hangs_while_loading_holds_up_nothing_else() {
    let scratch = Scratch::with_probe().opted_in().config("[limits]\nguest_timeout_ms = 600000");
    scratch.write(
        "home/plugins/hang.wasm",
        Component { before_describe: "(loop br 0)", ..Component::new("hang", "1") }.build(),
    );
    install(&scratch, "home/plugins", "fine", "1");
    let gateway = scratch.serve(&[]);
    let _waiting = gateway.start_droppable(json!({"tool": "hang.get"}));
    assert_eq!(result_of(get(&gateway, "fine")), 1);
    install(&scratch, "home/plugins", "hang", "2");
    assert_eq!(result_of(get(&gateway, "hang")), 2);
}

#[test]
fn describing_and_compiling_have_time_limits() {
    let scratch = Scratch::new().config("[limits]\nguest_timeout_ms = 200");
    let endless_start = "(func $start (loop br 0)) (start $start)".into();
    scratch.write("home/plugins/hang.wasm", Component { extra: endless_start, ..Component::new("hang", "1") }.build());
    assert_failure(&get(&scratch.serve(&[]), "hang"), "tool-failed", "guest_timeout_ms");

    let scratch = Scratch::new().config("[limits]\ncompile_timeout_ms = 1");
    assert_failure(&get(&scratch.serve(&[]), "project"), "tool-failed", "compile_timeout_ms");
}

#[test]
fn a_changed_file_serves_the_next_call_while_a_running_one_finishes_on_the_old_code() {
    let scratch = Scratch::with_probe().opted_in();
    let gateway = scratch.serve(&[]);
    let editor = gateway.register("Game");
    let running = gateway.start(json!({"tool": "probe.read", "parameters": {"calls": [{"tool": "scene.list"}]}}));
    let command = editor.next_command();
    for version in 1..=3 {
        install(&scratch, "home/plugins", "probe", &version.to_string());
        assert_eq!(result_of(get(&gateway, "probe")), version);
    }
    editor.finish(&command, json!({"result": "old"}));
    assert_eq!(result_of(running.join().unwrap()), json!([{"ok": "old"}]));
}
