use std::fs;

use serde_json::json;
use wac_graph::types::{Package, Types};

use super::stdout_of;
use crate::support::component::Component;
use crate::support::{Scratch, assert_mentions, repository};

const PROBE: &str = "home/plugins/probe.wasm";

#[test]
fn the_composed_plugin_keeps_its_tools_and_imports_only_wasi() {
    let scratch = Scratch::with_probe();
    let project = scratch.project("Game");
    let lines = stdout_of(scratch.run(&["plugin", "standalone", PROBE, "-o", "out.wasm", "--project", &project]));
    assert_mentions(&lines, "wasmtime run --invoke 'run(\"probe.echo\", \"{}\")' out.wasm\n");
    let mounting: Vec<&str> = lines.lines().filter(|line| line.contains("Assets::/project/Assets'")).collect();
    assert!(matches!(mounting[..], [only] if only.contains("probe.files")), "{lines}");

    assert_stands_alone(&scratch, "1.1.0");

    let released = repository().join("host/scenegate/tests/released/0.1.0/plugins/survey.wasm");
    stdout_of(scratch.run(&["plugin", "standalone", released.to_str().unwrap(), "-o", "out.wasm"]));
    assert_stands_alone(&scratch, "1.0.0");
}

#[track_caller]
fn assert_stands_alone(scratch: &Scratch, version: &str) {
    let mut types = Types::default();
    let package = Package::from_file("test:out", None, scratch.path("out.wasm"), &mut types).unwrap();
    let world = &types[package.ty()];
    assert!(world.imports.keys().all(|name| name.starts_with("wasi:")), "{:?}", world.imports.keys());
    assert!(world.exports.contains_key(&format!("scenegate:plugin/tools@{version}")));
}

#[test]
fn a_recordings_text_stays_text_in_the_printed_line() {
    let scratch = Scratch::with_probe();
    let case = json!({"tool": "probe.echo", "parameters": {"text": "it's $(x) \"\n"}, "result": null});
    scratch.write("my case.json", case.to_string());
    let line = stdout_of(scratch.run(&["plugin", "standalone", PROBE, "-o", "o.wasm", "--recording", "my case.json"]));
    let expected =
        r#"wasmtime run --invoke 'run("probe.echo", "{\"text\":\"it'\''s $(x) \\\"\\n\"}")' o.wasm < 'my case.json'"#;
    assert_eq!(line.trim_end(), expected);
}

#[test]
fn a_plugin_that_needs_no_editor_is_copied() {
    let (scratch, plugin) = (Scratch::new(), Component::new("tally", "1").build());
    scratch.write("any name.wasm", &plugin);
    stdout_of(scratch.run(&["plugin", "standalone", "any name.wasm", "-o", "out.wasm"]));
    assert_eq!(fs::read(scratch.path("out.wasm")).unwrap(), plugin);
}

#[test]
fn bad_input_is_named_and_nothing_is_written() {
    let scratch = Scratch::with_probe();
    scratch.write("core.wasm", wat::parse_str("(module)").unwrap());
    scratch.run(&["plugin", "standalone", "core.wasm", "-o", "out.wasm"]).assert_stopped(2, "core module");
    scratch.run(&["plugin", "standalone", "absent.wasm", "-o", "out.wasm"]).assert_stopped(2, "absent.wasm");
    assert!(!scratch.path("out.wasm").exists());
    scratch.run(&["plugin", "standalone", PROBE, "-o", &format!("./{PROBE}")]).assert_stopped(2, "overwrite");
    assert_eq!(fs::read(scratch.path(PROBE)).unwrap(), Scratch::probe());
}
