//! No program that a project's git config names is run. Each test ends by showing that plain git would run it.

use std::fs::{self, File};
use std::os::unix::fs::PermissionsExt;
use std::time::{Duration, SystemTime};

use serde_json::json;

use super::STEEL;
use crate::game::Game;
use crate::saved::{assert_says, lines};

/// A program that leaves the file `ran` beside the project.
fn telltale(game: &Game, path: &str) -> String {
    game.write(path, format!("#!/bin/sh\ntouch '{}'\nexit 1\n", game.path("../ran").display()));
    fs::set_permissions(game.path(path), fs::Permissions::from_mode(0o755)).unwrap();
    game.path(path).display().to_string()
}

fn has_run(game: &Game) -> bool {
    game.path("../ran").exists()
}

/// Git reads a file, through its filter, when the file is no older than the index.
fn make_racy(game: &Game, path: &str) {
    let later = SystemTime::now() + Duration::from_secs(3_600);
    File::options().write(true).open(game.path(path)).unwrap().set_modified(later).unwrap();
    game.git(&["add", path]);
}

#[test]
fn no_filter_driver_monitor_or_hook_runs() {
    let keys = [
        "core.fsmonitor",
        "filter.a.b.clean",
        "filter.a.b.process",
        "diff.a.textconv",
        "diff.a.command",
        "diff.external",
    ];
    for key in keys.into_iter().chain(["hook"]) {
        let game = Game::demo().committed();
        game.edit("Assets/Scripts/Enemy.cs", "10", "20");
        game.commit();
        game.edit("Assets/Scripts/Enemy.cs", "20", "30");
        make_racy(&game, STEEL);
        game.write(".git/info/attributes", "* filter=a.b diff=a\n");
        match key {
            "hook" => drop(telltale(&game, ".git/hooks/post-index-change")),
            key => {
                game.git(&["config", "include.path", "included"]);
                game.git(&["config", "--file", ".git/included", key, &telltale(&game, "../program")]);
            }
        }
        for parameters in [json!({}), json!({"from": "HEAD~", "to": "HEAD"})] {
            assert_eq!(lines(&game.result("asset.diff", parameters)["files"], "path"), ["Assets/Scripts/Enemy.cs"]);
        }
        assert!(!has_run(&game), "{key}");
        game.try_git(if key == "hook" { &["add", "."] } else { &["diff", "HEAD"] });
        assert!(has_run(&game), "{key}");
    }
}

#[test]
fn a_filter_that_cannot_be_switched_off_stops_the_call() {
    let game = Game::demo().committed();
    make_racy(&game, STEEL);
    game.write(".git/info/attributes", "* filter=a=b\n");
    game.git(&["config", "filter.a=b.clean", &telltale(&game, "../program")]);
    assert_says(game.call("asset.diff", json!({})), "cannot be switched off");
    assert!(!has_run(&game));
    game.try_git(&["diff-index", "HEAD"]);
    assert!(has_run(&game));
}

#[test]
fn a_partial_clone_fetches_nothing_and_says_what_it_lacks() {
    let game = Game::demo().committed();
    let id = String::from_utf8(game.try_git(&["rev-parse", &format!("HEAD:{STEEL}")]).stdout).unwrap();
    let (folder, file) = id.trim().split_at(2);
    fs::remove_file(game.path(&format!(".git/objects/{folder}/{file}"))).unwrap();
    game.edit(STEEL, "_Metallic: 1", "_Metallic: 0");
    game.git(&["config", "remote.origin.url", game.path("").to_str().unwrap()]);
    game.git(&["config", "remote.origin.promisor", "true"]);
    game.git(&["config", "remote.origin.uploadpack", &telltale(&game, "../program")]);

    assert_says(&game.result("asset.diff", json!({}))["files"][0]["leftOut"], "lacks the object");
    assert!(!has_run(&game));
    game.try_git(&["cat-file", "-p", id.trim()]);
    assert!(has_run(&game));
}
