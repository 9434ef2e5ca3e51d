//! The history's size and age, and what is said and done when files cannot be kept.

use std::fs;

use serde_json::{Value, json};

use super::rig::*;
use crate::console::{ASK, await_question};
use crate::support::*;

const SMALL: &str = "history_max_mib = 1\n";
const MOVIE: &str = "Assets/Movie.mp4";

fn with_movie(config: &str) -> Rig {
    let game = Game::on(Scratch::new().config(config));
    game.write(MOVIE, vec![0; 2 << 20]);
    game.open()
}

fn delete_movie() -> Value {
    request("asset.delete", json!({"path": MOVIE}))
}

#[test]
fn the_plan_the_approval_and_the_reply_all_say_that_a_change_cannot_be_reverted() {
    let rig = with_movie(&format!("{ASK}{SMALL}"));
    let plan = rig.gateway.execute(json!({"tool": "asset.delete", "parameters": {"path": MOVIE}, "plan": true}));
    let call = rig.gateway.start(delete_movie());
    let id = await_question(&rig.game.scratch);
    let question = rig.game.scratch.run(&["approve", "--json"]).json()["waiting"][0].take();
    rig.game.scratch.run(&["approve", &id]);
    let command = rig.next_command();
    rig.game.delete(MOVIE);
    rig.editor.finish(&command, stock_reply(&command));
    let reply = call.join().unwrap();

    assert_mentions(&reply["warnings"], "no room for Assets/Movie.mp4");
    for told in [plan, question, reply, rig.game.last_change()] {
        assert_eq!(told["cannotRevert"]["reason"], "store-full", "{told}");
    }
    assert_eq!(files_of(&rig.game.last_change()), [format!("removed {MOVIE} (not kept)")]);
}

#[test]
fn an_approval_does_not_hold_for_a_file_that_has_outgrown_the_store_meanwhile() {
    let rig = Rig::new(&format!("{ASK}{SMALL}"));
    rig.game.write(MOVIE, "small");
    let call = rig.gateway.start(delete_movie());
    let id = await_question(&rig.game.scratch);
    rig.game.write(MOVIE, vec![0; 2 << 20]);
    rig.game.scratch.run(&["approve", &id]);
    assert_failure(&call.join().unwrap(), "refused", "was not told");
    rig.editor.assert_idle();
}

#[test]
fn required_refuses_what_cannot_be_kept_before_anyone_is_asked() {
    let rig = with_movie(&format!("{ASK}{SMALL}history = 'required'"));
    assert_failure(&rig.gateway.execute(delete_movie()), "refused", "history_max_mib");
    rig.editor.assert_idle();
    rig.game.scratch.write("home/config.toml", format!("{SMALL}history = 'required'"));
    rig.write(SCRIPT, "this fits");
}

#[test]
fn a_project_that_the_gateway_cannot_see_is_said_to_have_no_history() {
    let scratch = Scratch::new().opted_in();
    let gateway = scratch.serve(&[]);
    let editor = gateway.stand_in("/on/another/machine");
    assert_eq!(gateway.execute(run_code())["cannotRevert"]["reason"], "project-unseen");
    assert_eq!(editor.take_tools(), ["session.getInfo", "script.execute"]);

    scratch.write("home/config.toml", "history = 'required'");
    assert_failure(&gateway.execute(run_code()), "refused", "path_map");
    result_of(gateway.confirm("gameobject.create", json!({})));
    assert_eq!(editor.take_tools(), ["gameobject.create"]);
}

#[test]
fn off_keeps_nothing() {
    let rig = Rig::new("history = 'off'");
    for request in [overwrite(SCRIPT, "new"), run_code(), request("gameobject.create", json!({}))] {
        result_of(rig.change(request, |game| game.write(SCRIPT, "new")));
    }
    assert!(!rig.game.scratch.path("home/history").exists());
    assert_mentions(&rig.game.scratch.run(&["changes"]).stderr, r#"history = "off""#);
}

#[test]
fn a_wrong_setting_is_an_error() {
    for (line, words) in [("history = 'always'", r#""required" or "off""#), ("history_keep_days = 0", "nonzero")] {
        Scratch::new().config(line).run(&["changes"]).assert_stopped(2, words);
    }
}

#[test]
fn a_flood_of_changes_fills_the_store_and_evicts_nothing() {
    let rig = Rig::new(SMALL);
    let (mut before, first) = (rig.game.snapshot(), rig.write(SCRIPT, "new"));
    let flood = |round: u8| {
        let content = round.to_string().repeat(LARGE);
        rig.change(overwrite("Assets/Note.txt", &content), |game| game.write("Assets/Note.txt", &content))
    };
    assert_eq!(Vec::from_iter((0..9).map(flood))[8]["cannotRevert"]["reason"], "store-full");
    let copies = fs::read_dir(rig.game.scratch.path("home/history/objects")).unwrap();
    assert!(copies.map(|copy| copy.unwrap().metadata().unwrap().len()).sum::<u64>() <= 1 << 20);

    before.insert("Assets/Note.txt".into(), Some(rig.game.read("Assets/Note.txt").into()));
    rig.game.assert_reverts(&[&first], &before);
}

#[test]
fn a_change_goes_with_its_copies_once_it_is_older_than_the_age() {
    let rig = Rig::new("");
    rig.write(SCRIPT, "old");
    let game = rig.close();
    let (history, copies) = (game.scratch.path("home/history"), game.last_change()["files"][0].take());
    let today = fs::read_dir(history.join("changes")).unwrap().next().unwrap().unwrap().path();
    fs::rename(today, history.join("changes/2001-01-01.jsonl")).unwrap();
    fs::remove_file(history.join("tidied")).unwrap();

    game.scratch.write("home/config.toml", "history_keep_days = 36500");
    let rig = game.open();
    let (before, id) = (rig.game.snapshot(), rig.write(SCRIPT, "new"));
    assert_eq!(rig.game.changes(&[]).len(), 2);

    rig.game.scratch.write("home/config.toml", "history_keep_days = 1");
    let rig = rig.close().open();
    rig.change(run_code(), |_| {});
    assert_eq!(rig.game.changes(&[]).len(), 1);
    assert!(!history.join("objects").join(copies["before"]["sha256"].as_str().unwrap()).exists());
    rig.game.assert_reverts(&[&id], &before);
}

#[test]
fn passing_over_a_file_that_was_not_kept_leaves_both_ends_of_its_move() {
    let rig = Rig::new("history_max_mib = 1");
    rig.game.write("Assets/Hero.png", vec![0; 2 << 20]);
    rig.game.write("Assets/Hero.png.meta", "guid: 9");
    let moving = request("asset.move", json!({"source": "Assets/Hero.png", "destination": "Assets/Art/Hero.png"}));
    result_of(rig.change(moving, |game| game.rename("Assets/Hero.png", "Assets/Art/Hero.png")));
    rig.game.assert_reverts(&[&rig.game.last_id(), "--skip-unkept"], &rig.game.snapshot());
}
