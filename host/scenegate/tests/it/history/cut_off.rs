//! Changes that nobody saw end.

use serde_json::json;

use super::rig::*;
use crate::support::*;

#[test]
fn a_change_is_found_and_reverted_after_the_gateway_was_killed_during_it() {
    for request in [overwrite(SCRIPT, "new"), run_code()] {
        let rig = Rig::new("");
        let (before, _caller) = (rig.game.snapshot(), rig.deliver(request));
        let game = rig.close();
        assert_mentions(&game.scratch.run(&["changes"]).stderr, "may yet act");
        game.write(SCRIPT, "new");
        assert_mentions(&game.last_change()["warnings"], "cut off");
        game.assert_reverts(&[&game.last_id()], &before);
    }
}

#[test]
fn a_change_whose_caller_has_left_is_kept() {
    let rig = Rig::new("");
    let before = rig.game.snapshot();
    drop(rig.deliver(run_code()));
    rig.game.delete(SCRIPT);
    let change = eventually(|| rig.game.changes(&[]).pop());
    rig.game.assert_reverts(&[change["id"].as_str().unwrap()], &before);
}

#[test]
fn other_text_than_a_cut_off_call_would_write_is_someones_edit_and_stays() {
    let rig = Rig::new("");
    let _caller = rig.deliver(overwrite(SCRIPT, "new"));
    let game = rig.close();
    game.write(SCRIPT, "mine");
    game.assert_revert_refused(&[&game.last_id()], "may have been edited afterwards");
}

#[test]
fn a_change_that_a_reload_ended_gets_no_edit_from_afterwards() {
    let mut rig = Rig::stock();
    let call = rig.gateway.start(run_code());
    rig.next_command();
    rig.game.write(SCRIPT, "new");
    rig.editor = rig.gateway.register("Game");
    rig.identify(&rig.editor.next_command());
    assert_failure(&call.join().unwrap(), "outcome-unknown", "reloaded");
    rig.game.write("Assets/Note.txt", "mine");
    assert_eq!(files_of(&rig.game.last_change()), [format!("changed {SCRIPT}")]);
}

#[test]
fn nothing_is_reverted_while_a_change_is_under_way() {
    let rig = Rig::new("[limits]\ncommand_timeout_ms = 600000");
    let (before, id) = (rig.game.snapshot(), rig.write(SCRIPT, "new"));
    let (call, command) = (rig.gateway.start(overwrite("Assets/Note.txt", "Game")), rig.next_command());
    let revert = rig.game.scratch.start(&["revert", &id, "--confirm"]);
    assert_eq!(rig.game.scratch.run(&["revert", &id]).code, 0);
    assert_eq!(rig.game.read(SCRIPT), "new");
    rig.editor.finish(&command, stock_reply(&command));
    result_of(call.join().unwrap());
    assert_eq!(revert.finish().code, 0);
    rig.game.assert_is(&before);
}

/// The gateway that sent it has been killed, and another has started.
fn while_the_editor_works_on(request: serde_json::Value) -> (Rig, Snapshot) {
    let rig = Rig::new("");
    let (before, _caller) = (rig.game.snapshot(), rig.deliver(request));
    (rig.close().open(), before)
}

#[test]
fn what_a_cut_off_call_does_during_or_after_the_next_change_is_still_its_own() {
    let delete = request("asset.delete", json!({"path": SCRIPT}));
    let removed = [format!("removed {SCRIPT}"), format!("removed {SCRIPT}.meta")];
    let own = |rig: &Rig| {
        let change = rig.game.changes(&[]).into_iter().find(|change| change["tool"] == "asset.delete").unwrap();
        files_of(&change)
    };

    let (rig, before) = while_the_editor_works_on(delete.clone());
    result_of(rig.change(run_code(), |game| game.delete(SCRIPT)));
    assert_eq!(own(&rig), removed);
    rig.game.assert_reverts(&["--agent", AGENT, "--since", "1h"], &before);

    // The gateway writes this itself, so its end says nothing about the Editor.
    let (rig, before) = while_the_editor_works_on(delete);
    result_of(rig.gateway.execute(request("asset.writeText", json!({"path": "Assets/New.txt", "content": ""}))));
    rig.game.delete(SCRIPT);
    assert_eq!(own(&rig), removed);
    rig.game.assert_reverts(&["--agent", AGENT, "--since", "1h"], &before);
}

#[test]
fn listing_a_cut_off_call_does_not_stop_it_being_followed_and_the_editors_next_answer_does() {
    let (rig, mut before) = while_the_editor_works_on(run_code());
    rig.game.write(SCRIPT, "new");
    let id = rig.game.last_id();
    rig.game.write(SCENE, "new");
    let later = rig.game.last_change();
    assert_eq!((&later["id"], files_of(&later)), (&json!(format!("{id}+2")), vec![format!("changed {SCENE}")]));

    result_of(rig.change(run_code(), |_| {}));
    rig.game.write("Assets/Mine.txt", "mine");
    before.insert("Assets/Mine.txt".into(), Some("mine".into()));
    rig.game.assert_reverts(&["--agent", AGENT, "--since", "1h"], &before);
}
