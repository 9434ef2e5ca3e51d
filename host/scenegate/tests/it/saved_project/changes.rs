//! A change on disk shows in the next call, however warm the caches are.

use std::fs;
use std::time::Duration;

use serde_json::json;

use super::{Game, MAIN, PLAYER};
use crate::support::assert_mentions;

const SWORD: &str = "Assets/Prefabs/Sword.prefab";

/// Reads the scene until it is cached, makes the change, and looks for words that only it brings.
#[track_caller]
fn check(game: &Game, change: impl FnOnce(), words: &str) {
    // A file that was written a moment ago is never cached.
    std::thread::sleep(Duration::from_millis(80));
    for _ in 0..3 {
        let before = game.call("scene.getData", json!({}));
        assert!(!before.to_string().contains(words), "{before}");
    }
    change();
    assert_mentions(&game.call("scene.getData", json!({})), words);
}

#[test]
fn an_edit_shows_even_with_the_same_length_and_time() {
    let game = Game::demo();
    check(&game, || game.edit(MAIN, "m_Name: Ground", "m_Name: Garden"), "Garden");
    check(&game, || game.edit("ProjectSettings/TagManager.asset", "- Enemies", "- Baddies"), "Baddies");
    let edit_nested_prefab = || {
        let modified = fs::metadata(game.path(SWORD)).unwrap().modified().unwrap();
        game.edit(SWORD, "Untagged", "Sharpest");
        if cfg!(unix) {
            fs::File::open(game.path(SWORD)).unwrap().set_modified(modified).unwrap();
        }
    };
    check(&game, edit_nested_prefab, "Sharpest");
}

#[test]
fn a_moved_deleted_or_restored_asset_shows() {
    let game = Game::demo();
    let rename = |from: &str, to: &str| {
        for ending in ["", ".meta"] {
            fs::rename(game.path(&format!("{from}{ending}")), game.path(&format!("{to}{ending}"))).unwrap();
        }
    };
    check(&game, || rename("Assets/Scripts/Player.cs", "Assets/Hero.cs"), "\"Hero\"");

    let (meta, guid) = (format!("{PLAYER}.meta"), game.guid(PLAYER));
    let other = "1".repeat(32);
    check(&game, || game.edit(&meta, &guid, &other), "is missing");
    check(&game, || game.edit(&meta, &other, &guid), "Player/Hand");

    let script = game.read("Assets/Hero.cs.meta");
    check(&game, || game.delete_asset("Assets/Hero.cs"), "(missing script)");
    let fill_package_cache = || {
        game.write("Library/PackageCache/com.example.hero@1/Champion.cs", "");
        game.write("Library/PackageCache/com.example.hero@1/Champion.cs.meta", &script);
    };
    check(&game, fill_package_cache, "Champion");
}

#[test]
fn each_new_asset_is_found_at_once() {
    let game = Game::demo();
    for count in 1..20 {
        game.add_asset(&format!("Assets/New/{}Note{count}.txt", "In/".repeat(count / 3)), "");
        assert_eq!(game.result("asset.find", json!({"query": "Note"}))["total"], count);
    }
}
