//! Which files are kept around a change, whoever makes it and whatever delivers it.

use serde_json::json;

use super::rig::*;
use crate::support::*;
use crate::unity_cli;

#[test]
fn a_deleted_folder_comes_back_with_its_metas_and_its_large_files() {
    let rig = Rig::stock();
    rig.game.write("Assets/Scripts/Art/Größe 1.psd", vec![0; LARGE]);
    std::fs::create_dir(rig.game.path("Assets/Scripts/Empty")).unwrap();
    let before = rig.game.snapshot();
    let delete = request("asset.delete", json!({"path": "Assets/Scripts"}));
    let reply = rig.change(delete, |game| game.delete("Assets/Scripts"));
    assert_eq!((&reply["success"], reply.get("cannotRevert")), (&json!(true), None));

    let removed = [".meta", "/Art/Größe 1.psd", "/Empty", "/Player.cs", "/Player.cs.meta"];
    assert_eq!(files_of(&rig.game.last_change()), removed.map(|rest| format!("removed Assets/Scripts{rest}")));
    rig.game.assert_reverts(&[&rig.game.last_id()], &before);
}

#[test]
fn a_move_is_listed_as_one_and_undone_with_the_folders_that_it_made() {
    let rig = Rig::stock();
    let (before, to) = (rig.game.snapshot(), "Assets/Old/Hero.cs");
    rig.change(request("asset.move", json!({"source": SCRIPT, "destination": to})), |game| {
        game.rename(SCRIPT, to);
        game.write("Assets/Old.meta", "guid: new");
    });
    let moves = [format!("moved {SCRIPT} -> {to}"), format!("moved {SCRIPT}.meta -> {to}.meta")];
    assert_eq!(files_of(&rig.game.last_change()), [&["added Assets/Old.meta".into()], &moves[..]].concat());
    rig.game.assert_reverts(&[&rig.game.last_id()], &before);
}

#[test]
fn a_change_of_unknown_reach_gets_what_happened_during_it_and_no_edit_from_before_or_after() {
    let rig = Rig::stock();
    rig.game.write("Packages/manifest.json", "{}");
    rig.game.write("Assets/Long.txt", "text\n".repeat(LARGE));
    rig.change(run_code(), |_| {});
    assert!(rig.game.changes(&[]).is_empty());

    rig.game.write(SCRIPT, "// uncommitted");
    rig.game.write("Assets/Note.txt", "mine");
    let mut before = rig.game.snapshot();
    rig.change(run_code(), |game| {
        game.write(SCRIPT, "// the snippet's");
        game.delete("Assets/Long.txt");
        game.write("Packages/manifest.json", "[]");
        game.write("ProjectSettings/New.asset", "new");
    });
    rig.game.write("Assets/Note.txt", "mine again");
    let expected = [
        "removed Assets/Long.txt",
        "changed Assets/Scripts/Player.cs",
        "changed Packages/manifest.json",
        "added ProjectSettings/New.asset",
    ];
    assert_eq!(files_of(&rig.game.last_change()), expected);
    before.insert("Assets/Note.txt".into(), Some("mine again".into()));
    rig.game.assert_reverts(&[&rig.game.last_id()], &before);
}

#[test]
fn a_large_binary_file_that_no_call_named_is_listed_as_not_kept_and_can_be_passed_over() {
    let rig = Rig::new("");
    rig.game.write("Assets/Sky.exr", vec![0; LARGE]);
    let mut before = rig.game.snapshot();
    let reply = rig.change(run_code(), |game| {
        game.write("Assets/Sky.exr", vec![0; LARGE + 1]);
        game.write(SCRIPT, "");
    });
    assert_eq!(reply["cannotRevert"]["reason"], "large-binary");
    assert_eq!(
        files_of(&rig.game.last_change()),
        ["changed Assets/Scripts/Player.cs", "changed Assets/Sky.exr (not kept)"]
    );

    let id = rig.game.last_id();
    rig.game.assert_revert_refused(&[&id], "--skip-unkept");
    before.insert("Assets/Sky.exr".into(), Some(vec![0; LARGE + 1]));
    rig.game.assert_reverts(&[&id, "--skip-unkept"], &before);
}

#[test]
fn what_a_failed_call_has_written_is_kept_too() {
    let rig = Rig::new("");
    let before = rig.game.snapshot();
    let failure = json!({"success": false, "error": "It does not compile."});
    let reply = rig.answer(overwrite(SCRIPT, "class"), |game| game.write(SCRIPT, "class"), failure);
    assert_failure(&reply, "tool-failed", "compile");
    rig.game.assert_reverts(&[&rig.game.last_id()], &before);
}

#[test]
fn a_plugins_changes_are_kept_and_the_id_of_its_run_stands_for_all() {
    let rig = Game::on(Scratch::with_probe()).open_with_stock_add_on();
    let (before, paths) = (rig.game.snapshot(), [SCRIPT, SCENE]);
    // A project's custom tool has unknown reach.
    let calls = paths.map(|_| json!({"tool": "mygame.getScore"}));
    let run = rig.gateway.start(request("probe.change", json!({"calls": calls})));
    for path in paths {
        let command = rig.next_command();
        rig.game.delete(path);
        rig.editor.finish(&command, stock_reply(&command));
    }
    result_of(run.join().unwrap());
    let changes = rig.game.changes(&[]);
    assert_eq!((changes.len(), &changes[1]["parentTool"]), (2, &json!("probe.change")));
    rig.game.assert_reverts(&[changes[0]["parent"].as_str().unwrap()], &before);
}

#[test]
fn what_unitys_cli_changes_is_kept() {
    let game = Game::on(unity_cli::prepared(Scratch::new().config(&unity_cli::config(""))));
    let gateway = game.scratch.serve(&["--allow-changes", "--project", &game.folder]);
    let before = game.snapshot();
    let call = gateway.start(request("unity.command", json!({"name": "wait"})));
    eventually(|| game.scratch.read("stand-in/requests").contains("wait").then_some(()));
    game.delete("Assets/Scenes");
    game.scratch.write("stand-in/release", "");
    result_of(call.join().unwrap());
    game.assert_reverts(&[&game.last_id()], &before);
}

#[test]
fn changes_that_run_side_by_side_each_get_their_own_files() {
    let rig = Rig::new("");
    let before = rig.game.snapshot();
    let calls =
        [run_code(), overwrite(SCRIPT, "named")].map(|request| (rig.gateway.start(request), rig.next_command()));
    rig.game.write(SCRIPT, "named");
    rig.game.write("Assets/Note.txt", "unnamed");
    for (call, command) in calls {
        rig.editor.finish(&command, stock_reply(&command));
        result_of(call.join().unwrap());
    }
    let files: Vec<_> = rig.game.changes(&[]).iter().map(files_of).collect();
    assert_eq!(files, [["changed Assets/Note.txt"], ["changed Assets/Scripts/Player.cs"]]);
    rig.game.assert_reverts(&["--agent", AGENT, "--since", "1h"], &before);
}

#[test]
fn only_a_gateway_that_has_opted_in_takes_a_baseline_and_it_does_so_unasked() {
    let game = Game::on(Scratch::new());
    let reader = game.scratch.serve(&["--project", &game.folder]);
    result_of(reader.call("asset.find", json!({})));
    assert!(!game.scratch.path("home/history").exists());
    drop(reader);

    let rig = game.open_with_our_add_on();
    let is_baseline = |entry: &walkdir::DirEntry| entry.file_name().to_string_lossy().starts_with("baseline.");
    let history = rig.game.scratch.path("home/history");
    eventually(|| walkdir::WalkDir::new(&history).into_iter().flatten().find(is_baseline));
}
