//! `doctor --editor`, with an Editor that gets things wrong. The add-on's own tests run it against the add-on.

use serde_json::{Value, json};

use crate::support::*;

const SCENE: &str = "%YAML 1.1\n--- !u!1 &1\nGameObject:\n  m_Name: Crate\n  m_IsActive: 1\n  m_TagString: Untagged\n  \
    m_Layer: 0\n  m_Component:\n  - component: {fileID: 2}\n--- !u!4 &2\nTransform:\n  m_GameObject: {fileID: 1}\n  \
    m_LocalRotation: {x: 0, y: 0, z: 0, w: 1}\n  m_LocalPosition: {x: 0, y: 2, z: 0}\n  m_LocalScale: {x: 1, y: 1, z: 1}\n  \
    m_Children: []\n  m_Father: {fileID: 0}\n";

/// It has `Main` open, with a crate at this height, and cannot create a scene.
fn editor(gateway: &Gateway, project: &str, is_dirty: bool, height: f64) -> StandIn {
    let addon = json!({"protocol": 1, "addonVersion": "0.1.0", "processId": 1, "projectPath": project,
                       "instanceId": "one", "heldCalls": [], "features": ["scene.listOpen"]});
    let session = gateway.register_with(json!({"project": "Game", "version": "6000.0.1f1", "scenegate": addon}));
    let error = format!("Unity could not save {project}/Assets.\n# Heading");
    session.answer_with(project, move |command| {
        let result = match command["tool"].as_str().unwrap() {
            "scene.create" => return json!({"success": false, "error": error}),
            "scene.listOpen" => json!({"scenes": [{"path": "Assets/Main.unity", "isDirty": is_dirty}]}),
            "scene.getData" => json!({"total": 1, "rootObjects": [{
                "id": "id:-5", "path": "Crate", "components": ["Transform"], "position": {"y": height}}]}),
            _ => json!({"success": true}),
        };
        json!({"success": true, "result": result})
    })
}

fn game(scratch: &Scratch) -> String {
    scratch.write("Game/Assets/Main.unity", SCENE);
    scratch.project("Game")
}

fn row<'a>(reply: &'a Value, subject: &str) -> &'a Value {
    reply["checks"].as_array().unwrap().iter().find(|row| row["subject"] == subject).unwrap()
}

#[test]
fn it_names_the_opt_in_and_the_confirmation_at_once_and_sends_nothing() {
    let scratch = Scratch::new();
    let gateway = scratch.serve(&[]);
    scratch.run(&["doctor", "--editor"]).assert_stopped(4, "No such Editor");
    let editor = editor(&gateway, &game(&scratch), false, 2.0);
    scratch.run(&["doctor", "--editor"]).assert_stopped(3, "`serve --allow-changes`, and add --confirm");
    editor.assert_untouched();
}

#[test]
fn unsaved_work_stops_it_before_any_change() {
    let scratch = Scratch::new().opted_in();
    let gateway = scratch.serve(&[]);
    let editor = editor(&gateway, &game(&scratch), true, 2.0);
    scratch.run(&["doctor", "--editor", "--confirm"]).assert_stopped(1, "Save the open scenes");
    assert_eq!(editor.take_tools(), ["editor.getState", "scene.listOpen"]);
}

#[test]
fn a_live_answer_is_compared_with_the_saved_files_but_for_ids_and_rounding() {
    for (height, outcome, words) in [
        (2.000_01, "ok", "1 of 1 root objects and 1 components"),
        (7.5, "fault", "Crate.position.y is 7.5 in the Editor, and 2"),
    ] {
        let scratch = Scratch::new().opted_in();
        let gateway = scratch.serve(&[]);
        let _editor = editor(&gateway, &game(&scratch), false, height);
        let reply = scratch.run(&["doctor", "--editor", "--confirm", "--json"]).json();
        let scene = row(&reply, "Assets/Main.unity");
        assert_eq!(scene["outcome"], outcome, "{scene}");
        assert_mentions(&scene["message"], words);
    }
}

#[test]
fn without_its_scratch_scene_it_changes_no_object_and_the_report_has_the_failure_but_not_the_folder() {
    let scratch = Scratch::new().opted_in();
    let (gateway, project) = (scratch.serve(&[]), game(&scratch));
    let editor = editor(&gateway, &project, false, 2.0);
    let output = scratch.run(&["doctor", "--editor", "--confirm", "--json", "--report", "report.md"]);
    assert_eq!((output.code, &row(&output.json(), "the changes")["outcome"]), (1, &json!("skipped")));
    assert!(!editor.take_tools().iter().any(|tool| tool.starts_with("gameobject.") || tool == "asset.delete"));

    let report = scratch.read("report.md");
    assert_mentions(&report, "Unity could not save <project>/Assets.\\n# Heading");
    assert_mentions(&report, "6000.0.1f1");
    assert!(!report.contains(&project), "{report}");
}
