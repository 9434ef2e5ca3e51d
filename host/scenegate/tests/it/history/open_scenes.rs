//! A revert while our add-on has the project open. The add-on's own tests hold its side.

use serde_json::{Value, json};

use super::rig::*;
use crate::support::*;

fn saved_scene() -> (Rig, String, Snapshot) {
    let rig = Game::on(Scratch::new()).open_with_our_add_on();
    let before = rig.game.snapshot();
    rig.change(request("scene.save", json!({})), |game| game.write(SCENE, scene_with("Villain")));
    let id = rig.game.last_id();
    (rig, id, before)
}

fn open(path: &str, is_dirty: bool) -> Value {
    json!({"scenes": [{"path": path, "isDirty": is_dirty}], "prefabMode": null})
}

/// The Editor expects these calls, in this order, and gives these results.
fn revert_with(rig: &Rig, id: &str, conversation: &[(&str, Value)]) -> Output {
    let revert = rig.game.scratch.start(&["revert", id, "--confirm"]);
    for (tool, result) in conversation {
        let command = rig.next_command();
        assert_eq!(command["tool"], *tool);
        rig.editor.finish(&command, json!({"success": true, "result": result}));
    }
    let output = revert.finish();
    rig.editor.assert_idle();
    output
}

#[test]
fn unsaved_work_play_mode_or_an_unclear_answer_stops_the_revert_of_an_open_scene() {
    let (rig, id, _) = saved_scene();
    let after = rig.game.snapshot();
    let mut in_prefab_mode = open(SCENE, false);
    in_prefab_mode["prefabMode"] = json!({"path": "Assets/Car.prefab", "isDirty": true});
    for (listed, is_playing, words) in [
        (open(SCENE, true), false, "Main.unity has unsaved changes"),
        (in_prefab_mode, false, "Car.prefab has unsaved changes"),
        (open(SCENE, false), true, "Play mode"),
    ] {
        let conversation = [("scene.listOpen", listed), ("app.getState", json!({"isPlaying": is_playing}))];
        revert_with(&rig, &id, &conversation).assert_stopped(3, words);
    }
    revert_with(&rig, &id, &[("scene.listOpen", json!({}))]).assert_stopped(1, "did not say what is unsaved");
    rig.game.assert_is(&after);
}

#[test]
fn another_scenes_unsaved_work_is_no_obstacle_and_unity_is_refreshed_afterwards() {
    let (rig, id, before) = saved_scene();
    let conversation = [("scene.listOpen", open("Assets/Other.unity", true)), ("editor.refresh", json!({}))];
    assert_eq!(revert_with(&rig, &id, &conversation).code, 0);
    rig.game.assert_is(&before);
}

#[test]
fn the_file_of_an_open_scene_is_not_removed() {
    let rig = Game::on(Scratch::new()).open_with_our_add_on();
    let path = "Assets/New.unity";
    rig.change(request("scene.create", json!({"path": path})), |game| game.write(path, scene_with("New")));
    let conversation = [("scene.listOpen", open(path, false)), ("app.getState", json!({"isPlaying": false}))];
    revert_with(&rig, &rig.game.last_id(), &conversation).assert_stopped(3, "Open another scene");
}
