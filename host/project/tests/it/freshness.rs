//! A change on disk shows in the very next call, also once the folders are watched.

use std::fs;

use serde_json::json;

use crate::game::{Game, each};

#[test]
fn an_asset_that_is_added_moved_or_deleted_shows_at_once() {
    let game = Game::demo();
    let check = |expected: &[&str]| {
        // The second call follows no change, so it is the watch that answers it.
        for _ in 0..2 {
            assert_eq!(each(&game.result("asset.find", json!({"query": "Note"}))["assets"], "path"), json!(expected));
        }
    };
    check(&[]);
    for round in 0..20 {
        let (first, second) = (format!("Assets/New{round}/Note.txt"), format!("Assets/New{round}/Notes.txt"));
        game.write(&first, "");
        check(&[&first]);
        fs::rename(game.path(&first), game.path(&second)).unwrap();
        check(&[&second]);
        fs::remove_file(game.path(&second)).unwrap();
        check(&[]);
    }
}

#[test]
fn an_edit_shows_in_the_index_at_once() {
    let game = Game::demo();
    let gold = "Assets/Materials/OldGold.mat";
    for round in 0..10 {
        // The same length each time, so that only the time of the change tells.
        game.write("Assets/List.txt", if round % 2 == 0 { game.guid(gold) } else { "x".repeat(32) });
        for _ in 0..2 {
            assert_eq!(game.result("asset.getUsers", json!({"path": gold}))["total"], 1 - round % 2);
        }
    }
}

#[test]
fn a_stored_index_serves_the_next_process_and_may_be_out_of_date_or_damaged() {
    let (mut game, store) = (Game::demo(), tempfile::TempDir::new().unwrap());
    let gold = "Assets/Materials/OldGold.mat";
    (0..600).for_each(|number| game.write(&format!("Assets/{number}.txt"), game.guid(gold)));
    // A file that has only just been written is not trusted to stay as it is.
    std::thread::sleep(std::time::Duration::from_millis(2_100));
    let users = |game: &mut Game| {
        game.restart(store.path());
        game.result("asset.getUsers", json!({"path": gold, "limit": 1}))["total"].take()
    };
    assert_eq!(users(&mut game), 600);
    let table = fs::read_dir(store.path()).unwrap().next().unwrap().unwrap().path().join("mentions");
    let written = || fs::metadata(&table).unwrap().modified().unwrap();
    let first = written();
    let reports = |game: &Game| game.progress_reports.load(std::sync::atomic::Ordering::Relaxed);
    assert_eq!(reports(&game), 1);

    game.write("Assets/0.txt", "");
    fs::remove_file(game.path("Assets/1.txt")).unwrap();
    assert_eq!(users(&mut game), 598);
    assert_eq!((written(), reports(&game)), (first, 1), "the files were all read again");

    fs::write(&table, &fs::read(&table).unwrap()[7..]).unwrap();
    assert_eq!(users(&mut game), 598);
}

#[cfg(unix)]
#[test]
fn a_project_that_takes_another_s_place_shows_at_once() {
    let (game, other) = (Game::demo(), Game::demo());
    other.write("Assets/Note.txt", "");
    let total = || game.result("asset.find", json!({"query": "Note"}))["total"].take();
    assert_eq!([total(), total(), total()], [0, 0, 0]);
    let away = tempfile::TempDir::new().unwrap();
    fs::rename(game.path(""), away.path().join("old")).unwrap();
    fs::rename(other.path(""), game.path("")).unwrap();
    assert_eq!(total(), 1);
}
