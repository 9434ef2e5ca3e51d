//! `scenegate changes`

use serde_json::{Value, json};

use super::rig::*;
use crate::support::*;

#[test]
fn a_change_has_the_audit_logs_id_and_its_tokens_name() {
    let mut rig = Rig::new("");
    let token = rig.game.scratch.run(&["token", "create", "builder", "--profile", "careful"]).stdout;
    rig.gateway.endpoint.caller_token = token.trim().into();
    let write = request("script.write", json!({"path": "Assets/New.txt", "content": "new"}));
    result_of(rig.change(write, |game| game.write("Assets/New.txt", "new")));

    let change = rig.game.changes(&["--agent", "builder"]).pop().unwrap();
    assert_eq!(
        [&change["agent"], &change["tool"], &change["files"][0]["kept"]],
        [&json!("builder"), &json!("script.write"), &json!(true)]
    );
    assert_mentions(&rig.game.scratch.read("home/audit.jsonl"), &format!(r#""id":{}"#, change["id"]));
    assert!(rig.game.changes(&["--agent", AGENT]).is_empty(), "a token's holder cannot go by another name");
}

#[test]
fn changes_are_listed_oldest_first_and_picked_by_agent_time_and_path() {
    let rig = Rig::new("");
    let [first, second] = [rig.write(SCRIPT, "one"), rig.write("Assets/Note.txt", "two")];
    let game = rig.close();
    let ids = |flags: &[&str]| -> Vec<Value> { game.changes(flags).iter().map(|it| it["id"].clone()).collect() };
    let (first, second) = (first.as_str(), second.as_str());
    assert_eq!(ids(&["--agent", AGENT, "--since", "1h"]), [first, second]);
    assert_eq!(ids(&["--path", "*.cs"]), [first]);
    assert_eq!(ids(&["--path", "Assets/Scripts"]), [first]);
    assert_eq!(ids(&["--path", "Assets/*.txt"]), [second]);
    assert_eq!(ids(&[second]), [second]);
    game.scratch.project("elsewhere");
    for flags in [["--agent", "another"], ["--until", "1h"], ["--since", "2999-01-01"], ["--project", "elsewhere"]] {
        assert!(ids(&flags).is_empty(), "{flags:?}");
    }
    game.scratch.run(&["changes", "no-such-id"]).assert_stopped(2, "has no change");
    game.scratch.run(&["changes", "--since", "whenever"]).assert_stopped(2, "whenever");
}

#[test]
fn a_diff_shows_a_scene_by_its_objects_and_a_script_by_its_lines() {
    let rig = Rig::new("");
    let old_script = rig.game.read(SCRIPT);
    rig.change(request("scene.save", json!({})), |game| game.write(SCENE, scene_with("Villain")));
    let id = rig.write(SCRIPT, "class Boss {}\n");
    rig.game.write(SCRIPT, "a later edit, which no diff shows");

    let difference = &rig.game.changes(&["--diff"])[0]["diff"][0]["differences"][0];
    assert_eq!([&difference["kind"], &difference["before"], &difference["after"]], ["renamed", "Hero", "Villain"]);
    let text = rig.game.scratch.run(&["changes", "--diff"]).stdout;
    assert!(text.contains("class Player {}") && text.contains("class Boss {}") && !text.contains("later"), "{text}");
    assert_eq!(rig.game.scratch.run(&["changes", &id, "--before", SCRIPT]).stdout, old_script);
}

#[test]
fn an_objects_change_is_unsaved_with_its_values_until_its_scene_is_written() {
    let rig = Game::on(Scratch::new()).open_with_our_add_on();
    let set = json!({"gameObject": "Hero", "type": "Player", "field": "target", "value": "Boss"});
    let said = json!({"object": "Hero", "file": SCENE, "before": null, "after": "Boss"});
    let keys = json!({"success": true, "result": {"success": true, "change": said}});
    assert_eq!(result_of(rig.answer(request("component.set", set), |_| {}, keys)), json!({"success": true}));

    let change = rig.game.last_change();
    assert_eq!((change["unsaved"][0].get("before"), &change["files"]), (Some(&Value::Null), &json!([])));
    let line = format!(r#"unsaved  component.set Hero in {SCENE}: target null → "Boss""#);
    assert_mentions(&rig.game.scratch.run(&["changes"]).stdout, &line);
    assert_mentions(&rig.game.revert(&[&rig.game.last_id()]).stderr, "Undo");

    rig.change(request("scene.save", json!({})), |game| game.write(SCENE, scene_with("Saved")));
    let changes = rig.game.changes(&[]);
    assert_eq!((changes[0].get("unsaved"), &changes[0]["saved"][0]["savedBy"]), (None, &changes[1]["id"]));
}

#[test]
fn the_commands_of_a_batch_that_failed_or_were_rolled_back_are_not_listed() {
    let rig = Game::on(Scratch::new()).open_with_our_add_on();
    let commands = ["A", "B"].map(|name| json!({"tool": "gameobject.destroy", "params": {"name": name}}));
    let results =
        json!([{"success": true, "result": {"change": {"object": "A"}}}, {"success": false, "error": "No B"}]);
    for is_rolled_back in [true, false] {
        let keys =
            json!({"success": false, "error": "No B", "result": {"results": results, "rolledBack": is_rolled_back}});
        let reply = rig.answer(request("batch.execute", json!({"commands": commands})), |_| {}, keys);
        assert_eq!(reply["details"]["results"][0]["result"], json!({}));
    }
    let changes = rig.game.changes(&[]);
    assert_eq!((changes.len(), changes[0]["unsaved"].as_array().unwrap().len()), (1, 1));
    assert_eq!(changes[0]["unsaved"][0]["object"], "A");
}

#[test]
fn a_damaged_line_is_named_and_hides_no_other() {
    let rig = Rig::new("");
    rig.write(SCRIPT, "one");
    let day = std::fs::read_dir(rig.game.scratch.path("home/history/changes")).unwrap().next().unwrap().unwrap().path();
    std::fs::write(&day, std::fs::read_to_string(&day).unwrap() + r#"{"call":{"id":"torn"#).unwrap();
    rig.write(SCRIPT, "two");
    assert_eq!(rig.game.changes(&[]).len(), 2);
    assert_mentions(&rig.game.scratch.run(&["changes"]).stderr, "Damaged lines");
}
