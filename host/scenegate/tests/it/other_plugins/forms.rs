//! `scenegate <plugin> <verb> --option`, for WASM tools.

use super::*;
use crate::support::component::Component;

fn with_schema(properties: Value) -> Scratch {
    let mut component = Component::new("shapes", "1");
    component.tools = vec!["shapes.getAll".into(), "shapes.help".into(), "shapes.-x".into()];
    component.schema = json!({"properties": properties}).to_string();
    let scratch = Scratch::with_probe();
    scratch.write("home/plugins/shapes.wasm", component.build());
    scratch
}

fn parameters(scratch: &Scratch, words: &[&str]) -> Value {
    json_of(scratch, &[&["shapes"], words, &["--dry-run"]].concat())["parameters"].take()
}

#[test]
fn options_come_from_the_schema_with_its_types() {
    let scratch = with_schema(json!({
        "gridSize": {"type": "number"}, "name": {"type": ["string", "null"]}, "deep": {"type": "boolean"},
        "paths": {"type": "array", "items": {"type": "string"}}, "at": {"type": "object"},
    }));
    let words = [
        "get-all",
        "--grid-size",
        "-0.5",
        "--name",
        "12",
        "--deep",
        "--paths",
        "1",
        "--paths",
        "b",
        "--at",
        r#"{"x":1}"#,
    ];
    let expected = json!({"gridSize": -0.5, "name": "12", "deep": true, "paths": ["1", "b"], "at": {"x": 1}});
    assert_eq!(parameters(&scratch, &words), expected);
    let words = ["getAll", "--gridSize=2", "--deep=false", "--paths", r#"["a", "b"]"#];
    assert_eq!(parameters(&scratch, &words), json!({"gridSize": 2, "deep": false, "paths": ["a", "b"]}));
    scratch.run(&["shapes", "getAll", "--grid-size", "big"]).assert_stopped(2, "must be a number");
    scratch.run(&["shapes", "getAll", "--grid-sise", "1"]).assert_stopped(2, "--grid-size");
    scratch.run(&["shapes", "getAll"]).assert_stopped(3, "was refused");
}

#[test]
fn no_schema_takes_the_gates_options_or_breaks_the_command() {
    let switch = json!({"type": "boolean", "description": "\u{1b}[2J"});
    let names = ["dryRun", "dry-run", "confirm", "help", "", "-", "--x", "a b", "a=b", "a_b", "aB", "a-b", "é"];
    let scratch = with_schema(names.into_iter().map(|name| (name, switch.clone())).collect());
    assert_eq!(parameters(&scratch, &["help", "--arg-confirm", "--dryRun"]), json!({"dryRun": true, "confirm": true}));
    let help = scratch.run(&["shapes", "getAll", "--help"]);
    assert!(help.code == 0 && help.stdout.contains("--arg-help") && !help.stdout.contains('\u{1b}'), "{}", help.stdout);
}

#[test]
fn a_bundled_tool_runs_on_a_saved_project() {
    let scratch = Scratch::with_probe().config("[[read_only]]\ntool = \"project.findReferences\"\n");
    let project = repository().join("examples/demo-project");
    let words = [
        "project",
        "find-references",
        "--path",
        "Assets/Prefabs/Player.prefab",
        "--project",
        project.to_str().unwrap(),
    ];
    assert_mentions(&json_of(&scratch, &words)["result"], "Assets/Scenes/Main.unity");
}

#[test]
fn a_mistyped_command_gets_a_suggestion_and_a_misplaced_option_is_never_dropped() {
    let scratch = Scratch::with_probe();
    scratch.run(&["stauts"]).assert_stopped(2, "`scenegate status`");
    scratch.run(&["scene.list"]).assert_stopped(2, "`scenegate call scene.list`");
    scratch.run(&["--dry-run", "call", "scene.save", "--confirm"]).assert_stopped(2, "after its name");
    assert_mentions(&scratch.config("not toml").run(&["--help"]).stdout, "Exit codes");
}
