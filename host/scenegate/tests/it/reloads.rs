//! The stock add-on registers anew after each reload. One Editor must count once, and two must count twice.

use serde_json::{Value, json};

use crate::support::*;

fn change() -> Value {
    json!({"tool": "editor.pause", "confirm": true})
}

#[test]
fn an_editor_that_reloads_again_and_again_counts_once() {
    let scratch = Scratch::new().opted_in();
    let gateway = scratch.serve(&[]);
    drop(gateway.stand_in("/a"));
    gateway.register("Game");
    drop(gateway.stand_in("/a"));
    let editor = gateway.stand_in("/a");
    result_of(gateway.execute(change()));
    assert_eq!(editor.take_tools(), ["editor.pause"]);
    assert_eq!(gateway.status()["sessionCount"], 1);
}

#[test]
fn a_supposed_reload_hands_over_waiting_reads_but_no_change() {
    let scratch = Scratch::new().opted_in();
    let gateway = scratch.serve(&[]);
    let old = gateway.register("Game");
    let delivered = gateway.start(json!({"tool": "console.clear", "confirm": true}));
    old.next_command();
    let waiting = gateway.start(change());
    let addressed = gateway.start(json!({"tool": "editor.stop", "confirm": true, "sessionId": old.id}));
    let read = gateway.start(json!({"tool": "scene.list"}));
    gateway.await_queued(3);

    let editor = gateway.stand_in("/a");
    assert_failure(&delivered.join().unwrap(), "outcome-unknown", "reloaded");
    assert_failure(&addressed.join().unwrap(), "no-editor", &editor.session.id);
    assert_failure(&waiting.join().unwrap(), "no-editor", "will not run");
    result_of(read.join().unwrap());
    assert_eq!(editor.take_tools(), ["scene.list"]);
}

#[test]
fn two_editors_of_one_name_count_twice_also_while_one_reloads() {
    let scratch = Scratch::new().opted_in();
    let gateway = scratch.serve(&[]);
    let (first, second) = (gateway.stand_in("/a"), gateway.stand_in("/b"));
    assert_failure(&gateway.execute(change()), "ambiguous-editor", &second.session.id);
    drop(second);
    assert_failure(&gateway.execute(change()), "ambiguous-editor", &first.session.id);

    let second = gateway.stand_in("/b");
    gateway.await_sessions(2);
    assert_failure(&gateway.execute(change()), "ambiguous-editor", &second.session.id);
    result_of(gateway.execute(json!({"tool": "editor.pause", "confirm": true, "sessionId": second.session.id})));
    assert_eq!(second.take_tools(), ["editor.pause"]);
    first.assert_untouched();
}

#[test]
fn an_editor_taken_for_abandoned_counts_again_when_it_polls() {
    let scratch = Scratch::new();
    let gateway = scratch.serve(&[]);
    let stalled = gateway.register("Game");
    stalled.assert_idle();
    let _second = gateway.stand_in("/b");
    gateway.await_sessions(1);
    stalled.assert_idle();
    assert_eq!(gateway.status()["sessionCount"], 2);
}

#[test]
fn once_its_folder_is_known_an_editor_keeps_its_session_id_and_a_namesake_cannot_take_it() {
    let scratch = Scratch::new().opted_in();
    let (ours, theirs) = (scratch.project("ours"), scratch.project("theirs"));
    let gateway = scratch.serve(&[]);
    let editor = gateway.stand_in(&ours);
    let old_id = editor.session.id.clone();
    result_of(gateway.execute(json!({"tool": "scene.list", "project": ours})));
    drop(editor);

    let waiting = gateway.start(json!({"tool": "editor.pause", "confirm": true, "project": ours}));
    gateway.await_queued(1);
    let namesake = gateway.stand_in(&theirs);
    assert_eq!(gateway.execute(change())["code"], "ambiguous-editor");

    let editor = gateway.stand_in(&ours);
    result_of(waiting.join().unwrap());
    result_of(gateway.execute(json!({"tool": "scene.list", "sessionId": old_id})));
    assert_eq!(editor.take_tools(), ["session.getInfo", "editor.pause", "scene.list"]);
    assert_eq!(namesake.take_tools(), ["session.getInfo"]);
    assert_eq!(gateway.status()["sessionCount"], 2);
}

#[test]
fn an_old_session_id_outlives_its_session_even_when_the_product_was_renamed() {
    let scratch = Scratch::new().config("[limits]\nsession_timeout_ms = 3000");
    let project = scratch.project("game");
    let gateway = scratch.serve(&[]);
    let editor = gateway.stand_in(&project);
    let old = editor.session.clone();
    result_of(gateway.execute(json!({"tool": "scene.list", "project": project})));
    drop(editor);

    let renamed = gateway.register("Renamed").answer_with(&project, stock_reply);
    gateway.await_sessions(1);
    let stranger = Session { token: "wrong".into(), ..old };
    eventually(|| (stranger.poll(0).status == 404).then_some(()));
    result_of(gateway.execute(json!({"tool": "scene.list", "sessionId": stranger.id})));
    assert_eq!(renamed.take_tools(), ["session.getInfo", "scene.list"]);
}
