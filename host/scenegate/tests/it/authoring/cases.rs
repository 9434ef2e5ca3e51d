//! `plugin test`, on the probe plugin, which makes whatever Editor calls its parameters list.

use serde_json::{Value, json};

use super::stdout_of;
use crate::support::{Output, Scratch, assert_mentions, repository};

const PROBE: &str = "home/plugins/probe.wasm";

fn test(scratch: &Scratch, case: &Value) -> Output {
    scratch.write("cases/case.json", case.to_string());
    scratch.run(&["plugin", "test", PROBE, "cases"])
}

#[track_caller]
fn assert_passes(scratch: &Scratch, case: &Value) {
    assert_mentions(&stdout_of(test(scratch, case)), "1 passed, 0 failed.");
}

#[track_caller]
fn assert_fails(scratch: &Scratch, case: &Value, words: &str) {
    let output = test(scratch, case);
    assert_eq!(output.code, 1, "{}{}", output.stdout, output.stderr);
    assert_mentions(&output.stdout, words);
}

fn finding() -> Value {
    json!({
        "tool": "probe.read",
        "parameters": {"calls": [{"tool": "gameobject.find", "params": {"name": "Boss", "depth": 0}}]},
        "editorCalls": [{"tool": "gameobject.find", "parameters": {"name": "Boss", "depth": 0}, "result": [{"y": 2}]}],
        "result": [{"ok": [{"y": 2}]}],
    })
}

fn changed(mut case: Value, pointer: &str, value: Value) -> Value {
    *case.pointer_mut(pointer).unwrap() = value;
    case
}

#[test]
fn a_case_passes_whatever_the_spelling_of_its_calls_and_numbers() {
    let scratch = Scratch::with_probe();
    assert_passes(&scratch, &finding());
    assert_passes(&scratch, &changed(finding(), "/editorCalls/0/parameters", json!({"depth": "0", "id": "Boss"})));
    assert_passes(&scratch, &changed(finding(), "/editorCalls/0/tool", json!("GameObject.Find")));
    assert_passes(&scratch, &changed(finding(), "/result/0/ok/0/y", json!(2.0)));
}

#[test]
fn a_case_fails_at_the_first_difference_in_its_result_or_calls() {
    let scratch = Scratch::with_probe();
    let call = finding()["editorCalls"][0].clone();
    for (pointer, value, words) in [
        ("/result/0/ok/0/y", json!(3), "result[0].ok[0].y: expected 3, got 2"),
        ("/result/0/ok/0", json!({}), "result[0].ok[0].y: expected nothing, got 2"),
        ("/result", Value::Null, "result: expected null"),
        ("/editorCalls/0/parameters/name", json!("Grunt"), r#"parameters.name: expected "Grunt", got "Boss""#),
        ("/editorCalls/0/tool", json!("scene.list"), "Editor call 1: expected scene.list, got gameobject.find"),
        ("/editorCalls", json!([]), "Editor call 1: expected no more calls, got gameobject.find"),
        ("/editorCalls", json!([call, call]), "Editor call 2: expected gameobject.find, got no call"),
        ("/tool", json!("probe.raed"), "Did you mean probe.read?"),
    ] {
        assert_fails(&scratch, &changed(finding(), pointer, value), words);
    }
}

#[test]
fn a_case_can_expect_a_failure_and_can_make_the_editor_fail() {
    let scratch = Scratch::with_probe();
    let wrong = json!({"tool": "probe.read", "parameters": {}, "error": "calls", "code": "invalid-arguments"});
    assert_passes(&scratch, &wrong);
    assert_fails(&scratch, &changed(wrong.clone(), "/error", json!("other words")), "Expected an error with");
    assert_fails(&scratch, &changed(wrong.clone(), "/code", json!("refused")), r#"code: expected "refused""#);
    assert_fails(&scratch, &changed(wrong, "/parameters", json!({"calls": []})), "Expected an error, got []");

    let away = json!({"tool": "gameobject.find", "parameters": {"name": "Boss", "depth": 0}, "error": "Gone.", "code": "no-editor"});
    let case = changed(finding(), "/editorCalls/0", away);
    assert_passes(&scratch, &changed(case, "/result", json!([{"unavailable": "Gone."}])));
}

#[test]
fn a_recorded_reply_does_not_get_a_call_past_the_gate() {
    let scratch = Scratch::with_probe();
    let case = |tool: &str, editor_tool: &str| {
        json!({
            "tool": tool,
            "parameters": {"calls": [{"tool": editor_tool}]},
            "editorCalls": [{"tool": editor_tool, "result": 7}],
            "result": [{"ok": 7}],
        })
    };
    assert_passes(&scratch, &case("probe.change", "gameobject.create"));
    assert_passes(&scratch, &case("probe.read", "mygame.getScore"));
    assert_fails(&scratch, &case("probe.read", "gameobject.create"), "declares read-only");
    assert_fails(&scratch, &case("probe.change", "scene.save"), "not among its editor-tools");
}

#[test]
fn the_saved_project_answers_the_calls_that_have_no_reply() {
    let scratch = Scratch::with_probe();
    let project = scratch.project("Game");
    let read = json!({"tool": "script.read", "parameters": {"path": "Assets/Note.txt"}});
    let mut case = json!({
        "tool": "probe.read",
        "parameters": {"calls": [{"tool": read["tool"], "params": read["parameters"]}]},
        "editorCalls": [read],
        "result": [{"ok": {"success": true, "content": "Game"}}],
    });
    assert_fails(&scratch, &case, "nothing answers script.read");
    stdout_of(scratch.run(&["plugin", "test", PROBE, "cases/case.json", "--project", &project]));
    case["project"] = json!("../Game");
    assert_passes(&scratch, &case);
    case.as_object_mut().unwrap().remove("editorCalls");
    assert_passes(&scratch, &case);
}

#[test]
fn a_recording_of_a_live_editor_is_a_case_that_needs_none() {
    let scratch = Scratch::with_probe().opted_in();
    let gateway = scratch.serve(&[]);
    let editor = gateway.stand_in(&scratch.project("Game"));
    let calls = json!({"calls": [
        {"tool": "gameobject.find", "params": {"id": "Boss", "depth": "2"}},
        {"tool": "scene.save"},
        {"tool": "gameobject.find", "params": {"nmae": "Boss"}},
        {"tool": "gameobject.create", "params": {"name": "Crate"}},
    ]});
    stdout_of(scratch.run(&["call", "probe.change", &calls.to_string(), "--confirm", "--record", "live.json"]));
    assert!(editor.take_tools().contains(&"gameobject.create".into()));

    assert_mentions(&stdout_of(scratch.run(&["plugin", "test", PROBE, "live.json"])), "1 passed");
    editor.assert_untouched();
}

#[test]
fn a_recording_of_a_tool_that_reads_files_is_replayed_on_the_project() {
    let scratch = Scratch::with_probe().env("OPENCLAW_UNITY_READONLY_CUSTOM_TOOLS", "project.findReferences");
    let (demo, plugin) =
        (repository().join("examples/demo-project"), repository().join("guest-tools/built/project.wasm"));
    let (demo, plugin) = (demo.to_str().unwrap(), plugin.to_str().unwrap());
    let parameters = r#"{"path": "Assets/Prefabs/Player.prefab"}"#;
    stdout_of(scratch.run(&["call", "project.findReferences", parameters, "--project", demo, "--record", "case.json"]));
    stdout_of(scratch.run(&["plugin", "test", plugin, "case.json", "--project", demo]));
    assert_mentions(&scratch.run(&["plugin", "test", plugin, "case.json"]).stdout, "The tool reads files");
}

#[test]
fn every_case_runs_and_one_that_could_assert_nothing_fails() {
    let scratch = Scratch::with_probe();
    let as_windows_saves_it = format!("\u{feff}{:#}", finding()).replace('\n', "\r\n");
    scratch.write("cases/a mistyped key.json", r#"{"tool": "probe.echo", "result": {}, "editorcalls": []}"#);
    scratch.write("cases/b no outcome.json", r#"{"tool": "probe.echo"}"#);
    scratch.write("cases/c utf-16.json", b"\xff\xfe{\0}\0");
    scratch.write("cases/d scène.JSON", as_windows_saves_it);
    scratch.write("cases/notes.txt", "");
    let output = scratch.run(&["plugin", "test", PROBE, "cases"]);
    assert_eq!(output.code, 1);
    for words in
        ["unknown field `editorcalls`", "needs either a result", "UTF-8", "ok      d scène", "1 passed, 3 failed."]
    {
        assert_mentions(&output.stdout, words);
    }
    scratch.run(&["plugin", "test", PROBE]).assert_stopped(2, "There is no case");
}

fn partial(result: Value) -> Value {
    let mut case = changed(finding(), "/editorCalls/0/result", json!({"a": [{"b": 1, "c": 2}, 3], "d": "new"}));
    case["partial"] = json!(true);
    changed(case, "/result/0/ok", result)
}

#[test]
fn a_partial_case_checks_what_it_names_and_nothing_else() {
    let scratch = Scratch::with_probe();
    assert_passes(&scratch, &partial(json!({"a": [{"b": 1}, "..."], "d": "..."})));
    for (result, words) in [
        (json!({"a": []}), "ok.a[0]: expected nothing"),
        (json!({"a": [{"b": 2}, "..."]}), "ok.a[0].b: expected 2, got 1"),
        (json!({"e": "..."}), r#"ok.e: expected "...", got nothing"#),
    ] {
        assert_fails(&scratch, &partial(result), words);
    }
    assert_fails(&scratch, &changed(partial(json!("...")), "/partial", json!(false)), r#"expected "...""#);

    let mut case = changed(finding(), "/editorCalls/0/parameters", json!({"name": "Boss"}));
    case["partial"] = json!(true);
    assert_passes(&scratch, &case);
}

#[test]
fn update_rewrites_endings_but_neither_calls_nor_a_failure_into_a_pass() {
    let scratch = Scratch::with_probe();
    let kept = [
        ("calls", changed(finding(), "/editorCalls/0/parameters/name", json!("Grunt"))),
        ("fails", json!({"tool": "probe.read", "result": []})),
    ];
    kept.iter().for_each(|(name, case)| scratch.write(&format!("cases/{name}.json"), case.to_string()));
    let as_windows_saves_it = format!("\u{feff}{:#}", changed(finding(), "/result", Value::Null)).replace('\n', "\r\n");
    scratch.write("cases/whole.json", as_windows_saves_it);
    scratch.write("cases/partial.json", partial(json!({"a": [{"b": 9}, "..."]})).to_string());
    scratch.write("cases/words.json", json!({"tool": "probe.read", "error": "other words"}).to_string());

    let updated = scratch.run(&["plugin", "test", PROBE, "cases", "--update"]);
    assert_eq!(updated.code, 1);
    assert_mentions(&updated.stdout, "0 passed, 3 updated, 2 failed.");
    let read = |name: &str| serde_json::from_str::<Value>(&scratch.read(&format!("cases/{name}.json"))).unwrap();
    assert_eq!((read("whole"), read("partial")), (finding(), partial(json!({"a": [{"b": 1}, "..."]}))));
    assert_mentions(&scratch.read("cases/whole.json"), "\r\n");
    kept.iter().for_each(|(name, case)| assert_eq!(read(name), *case));
    assert_mentions(&scratch.run(&["plugin", "test", PROBE, "cases"]).stdout, "3 passed, 2 failed.");
}

#[test]
fn the_results_come_as_json_or_junit() {
    let scratch = Scratch::with_probe();
    scratch.write("cases/a.json", finding().to_string());
    scratch.write("cases/b&c.json", changed(finding(), "/result", json!("<x>")).to_string());
    let output = scratch.run(&["plugin", "test", PROBE, "cases", "--json"]);
    let report = output.json();
    assert_eq!((output.code, &report["success"], &report["passed"]), (1, &json!(false), &json!(1)));
    assert_eq!((&report["cases"][1]["name"], &report["cases"][1]["status"]), (&json!("b&c.json"), &json!("failed")));

    let xml = scratch.run(&["plugin", "test", PROBE, "cases", "--format", "junit"]).stdout;
    assert!(xml.starts_with("<?xml") && xml.ends_with("</testsuites>\n"), "{xml}");
    for words in [r#"tests="2" failures="1""#, r#"name="b&amp;c.json""#, "expected &quot;&lt;x&gt;&quot;"] {
        assert_mentions(&xml, words);
    }
}

#[test]
fn a_changing_tool_is_recorded_as_a_plan_with_unity_closed_and_not_otherwise() {
    let scratch = Scratch::with_probe().opted_in();
    let project = scratch.project("Game");
    let read = json!({"tool": "script.read", "params": {"path": "Assets/Note.txt"}});
    let child = json!({"tool": "gameobject.create", "params": {"name": "B", "parent": "id:plan:1"}});
    let batch = json!({"tool": "batch.execute", "params": {"commands": [child, read]}});
    let calls = json!({"calls": [{"tool": "gameobject.create", "params": {"name": "A"}}, batch]}).to_string();
    let record =
        |flag| scratch.run(&["call", "probe.change", &calls, "--project", &project, flag, "--record", "case.json"]);

    assert_mentions(&record("--confirm").stderr, "was not written, because no Editor answered gameobject.create");
    assert!(!scratch.path("case.json").exists());

    stdout_of(record("--plan"));
    let mut case: Value = serde_json::from_str(&scratch.read("case.json")).unwrap();
    assert_eq!((&case["plan"], case.get("result")), (&json!(true), None));
    assert_passes(&scratch, &case);
    let other = changed(case.clone(), "/changes/1/parameters/parent", json!("A"));
    assert_fails(&scratch, &other, r#"changes[1].parameters.parent: expected "A", got "id:plan:1""#);
    assert_fails(&scratch, &changed(case.clone(), "/plan", json!(false)), "only a plan has changes");

    case["partial"] = json!(true);
    case["result"] = json!(["...", {"ok": {"results": ["...", {"result": {"content": "Game"}}]}}]);
    assert_passes(&scratch, &case);
}
