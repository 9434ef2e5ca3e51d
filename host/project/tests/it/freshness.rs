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
