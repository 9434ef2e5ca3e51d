//! `scenegate revert`, where the host alone writes the files.

use serde_json::json;

use super::rig::*;
use crate::support::*;

#[test]
fn without_confirm_it_only_shows_what_it_would_do() {
    let rig = Rig::new("");
    let id = rig.write(SCRIPT, "new");
    let (after, shown) = (rig.game.snapshot(), rig.game.scratch.run(&["revert", &id]));
    assert_eq!(shown.code, 0);
    assert_mentions(&shown.stdout, &format!("restore  {SCRIPT}"));
    rig.game.assert_is(&after);
    assert_eq!(rig.game.changes(&[]).len(), 1);
}

#[test]
fn it_must_be_told_which_changes() {
    let game = Game::on(Scratch::new());
    for words in [&[][..], &["--agent", AGENT], &["--since", "1h"]] {
        game.revert(words).assert_stopped(2, "Say what to revert");
    }
    game.revert(&["no-such-id"]).assert_stopped(2, "has no change");
}

#[test]
fn a_revert_is_on_record_and_can_be_reverted_with_or_without_a_gateway() {
    let rig = Rig::new("");
    let before = rig.game.snapshot();
    let id = rig.write("Assets/New/Folder/Added.txt", "new");
    let after = rig.game.snapshot();
    rig.game.assert_reverts(&[&id], &before);
    rig.game.assert_revert_refused(&[&id], "reverted already");

    let game = rig.close();
    let changes = game.changes(&[]);
    assert_eq!([&changes[1]["tool"], &changes[1]["reverts"][0]], ["revert", &id]);
    assert_eq!(changes[0]["revertedBy"], changes[1]["id"]);
    assert_mentions(&game.scratch.run(&["audit", "--edits"]).stdout, &id);
    game.assert_reverts(&[&game.last_id()], &after);
    game.assert_reverts(&["--agent", AGENT, "--since", "1h"], &before);
}

#[test]
fn one_file_that_has_changed_since_stops_the_whole_revert() {
    let rig = Rig::new("");
    let ids = [rig.write(SCRIPT, "one"), rig.write("Assets/Added.txt", "two")];
    for (path, edit) in [(SCRIPT, Some("One")), (SCRIPT, None), ("Assets/Added.txt", Some("mine"))] {
        match edit {
            Some(text) => rig.game.write(path, text),
            None => rig.game.delete(path),
        }
        rig.game.assert_revert_refused(&[&ids[0], &ids[1]], &format!("{path} has changed since"));
        assert_eq!(rig.game.scratch.run(&["revert", &ids[0], &ids[1]]).code, 3);
        rig.game.write(SCRIPT, "one");
    }
}

#[test]
fn an_edit_between_two_changes_or_a_later_change_is_not_reverted_with_them() {
    let rig = Rig::new("");
    let first = rig.write(SCRIPT, "one");
    rig.game.write(SCRIPT, "mine");
    let (mine, second) = (rig.game.snapshot(), rig.write(SCRIPT, "two"));
    rig.game.assert_revert_refused(&[&first], "has changed since");
    rig.game.assert_revert_refused(&["--agent", AGENT, "--since", "1h"], "changed by something else between");
    rig.game.assert_reverts(&[&second], &mine);
}

#[test]
fn an_added_folder_stays_while_it_holds_someone_elses_file() {
    let rig = Rig::new("");
    let id = rig.write("Assets/New/Added.txt", "new");
    rig.game.write("Assets/New/Mine.txt", "mine");
    let mut expected = rig.game.snapshot();
    expected.remove("Assets/New/Added.txt");
    rig.game.assert_reverts(&[&id], &expected);
}

#[test]
fn a_damaged_copy_is_never_written_into_the_project() {
    let rig = Rig::new("");
    let id = rig.write(SCRIPT, "new");
    let digest = rig.game.last_change()["files"][0]["before"]["sha256"].take();
    rig.game.scratch.write(&format!("home/history/objects/{}", digest.as_str().unwrap()), "rot");
    assert_eq!(files_of(&rig.game.last_change()), [format!("changed {SCRIPT} (not kept)")]);
    rig.game.assert_revert_refused(&[&id], "gone or damaged");
}

#[test]
fn a_caller_cannot_revert() {
    let rig = Rig::new("");
    let body = json!({"request": {"filter": {"ids": [rig.write(SCRIPT, "new")]}}, "confirm": true}).to_string();
    let headers = [("Authorization", &*rig.gateway.bearer())];
    assert_eq!(rig.gateway.http.send("POST", "/v1/operator/history/revert", &headers, body).status, 401);
    assert_eq!(rig.game.read(SCRIPT), "new");
}

#[test]
fn an_editor_that_cannot_be_asked_about_unsaved_work_gives_a_warning() {
    let rig = Rig::new("");
    let id = rig.write(SCRIPT, "new");
    let is_warned = |game: &Game| game.scratch.run(&["revert", &id]).stderr.contains("what is unsaved");
    assert!(is_warned(&rig.game));
    let game = rig.close();
    assert!(!is_warned(&game));
    game.write("Temp/UnityLockfile", "");
    assert!(is_warned(&game));
}

#[cfg(unix)]
mod unix {
    use std::fs;
    use std::os::unix::fs::{PermissionsExt, symlink};

    use super::*;

    #[test]
    fn no_link_leads_a_revert_out_of_the_project() {
        let rig = Rig::new("");
        let (scratch, written) = (&rig.game.scratch, rig.write(SCRIPT, "new"));
        rig.change(request("asset.delete", json!({"path": SCENE})), |game| game.delete(SCENE));
        let deleted = rig.game.last_id();
        scratch.write("outside/Player.cs", "new");
        for (link, target) in
            [(SCRIPT, "outside/Player.cs"), ("Assets/Scripts", "outside"), ("Assets/Scenes", "outside")]
        {
            rig.game.delete(link);
            symlink(scratch.path(target), rig.game.path(link)).unwrap();
            let (id, why) = if link == "Assets/Scenes" { (&deleted, "a link") } else { (&written, "has changed") };
            rig.game.assert_revert_refused(&[id], why);
        }
        assert_eq!(scratch.read("outside/Player.cs"), "new");
        assert_eq!(fs::read_dir(scratch.path("outside")).unwrap().count(), 1);
    }

    #[test]
    fn a_link_and_a_files_permissions_come_back_and_what_the_link_leads_to_is_not_copied() {
        let rig = Rig::new("");
        rig.game.scratch.write("outside/Private.txt", "private");
        symlink(rig.game.scratch.path("outside"), rig.game.path("Assets/Scripts/Linked")).unwrap();
        fs::set_permissions(rig.game.path(SCRIPT), fs::Permissions::from_mode(0o750)).unwrap();
        let before = rig.game.snapshot();
        rig.change(run_code(), |game| game.delete("Assets/Scripts"));
        rig.game.assert_reverts(&[&rig.game.last_id()], &before);
        assert_eq!(fs::metadata(rig.game.path(SCRIPT)).unwrap().permissions().mode() & 0o777, 0o750);
        assert!(rig.game.changes(&["--path", "Private.txt"]).is_empty());
    }

    #[test]
    fn a_linked_folder_is_restored_only_while_the_config_allows_it() {
        let game = Game::on(Scratch::new().config("linked_folders = ['../shared']"));
        game.scratch.write("shared/tools/package.json", r#"{"name": "com.team.tools"}"#);
        game.write("Packages/manifest.json", r#"{"dependencies": {"com.team.tools": "file:../../shared/tools"}}"#);
        let rig = game.open();
        rig.change(run_code(), |game| game.scratch.write("shared/tools/package.json", "broken"));
        let (id, game) = (rig.game.last_id(), rig.close());

        game.scratch.write("narrow.toml", "");
        game.assert_revert_refused(&[&id, "--config", "narrow.toml"], "linked_folders");
        assert_eq!(game.revert(&[&id]).code, 0);
        assert_mentions(&game.scratch.read("shared/tools/package.json"), "com.team.tools");
    }
}

#[test]
fn options_that_would_select_nothing_by_mistake_are_errors() {
    let rig = Rig::new("");
    let id = rig.write(SCRIPT, "new");
    let inside = rig.game.scratch.text_path("Game/Assets");
    rig.game.revert(&["--agent", AGENT, "--since", "1h", "--project", &inside]).assert_stopped(2, "no Unity project");
    rig.game.revert(&[&id, "--project", &rig.game.scratch.project("Other")]).assert_stopped(2, "does not fit");
}

#[cfg(unix)]
#[test]
fn a_file_that_has_been_checked_in_since_is_not_replaced() {
    let rig = Rig::new("");
    let id = rig.write(SCRIPT, "new");
    std::fs::set_permissions(rig.game.path(SCRIPT), std::os::unix::fs::PermissionsExt::from_mode(0o444)).unwrap();
    rig.game.assert_revert_refused(&[&id], "Check it out");
}
