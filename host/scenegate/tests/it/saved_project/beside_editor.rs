//! The tools that read saved files even while Unity has the project open.

use serde_json::json;

use super::{Game, PLAYER};
use crate::support::{assert_failure, assert_mentions};

#[test]
fn they_are_never_sent_to_an_editor_and_say_that_unsaved_changes_are_not_seen() {
    let game = Game::demo();
    let editor = game.gateway.stand_in(&game.scratch.text_path("Game"));
    let query = game.call("scene.query", json!({"component": "Player", "in": [PLAYER]}));
    assert_eq!((&query["result"]["total"], &query["source"]), (&json!(1), &json!("offline")), "{query}");
    assert_mentions(&query["warnings"], "has not saved");

    let uses = game.call("project.fieldUses", json!({"type": "Player", "field": "hand"}));
    assert_eq!(uses["result"]["uses"][0]["value"]["path"], "Player/Hand", "{uses}");
    assert_mentions(&uses["warnings"], "has not saved");

    let batch = game.call("batch.execute", json!({"commands": [{"tool": "scene.list"}, {"tool": "scene.query"}]}));
    assert_failure(&batch, "invalid-arguments", "Call it on its own");
    assert_eq!(editor.take_tools(), ["session.getInfo"]);
}

#[test]
fn they_are_found_by_a_developer_s_words() {
    let game = Game::demo();
    for (words, tool) in [
        ("which prefabs have component", "scene.query"),
        ("rename field", "project.fieldUses"),
        ("button listeners", "project.events"),
        ("animator transitions", "asset.describe"),
        ("safe to delete", "asset.getUsers"),
    ] {
        assert_mentions(&game.scratch.run(&["tools", words]).stdout, tool);
    }
}

#[test]
fn each_path_of_a_list_obeys_the_rules_on_paths() {
    let reply = Game::demo().call("scene.query", json!({"in": ["Assets", "Assets/../../Other"]}));
    assert_failure(&reply, "invalid-arguments", "must not climb");
}
