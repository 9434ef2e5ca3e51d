use serde_json::json;

use super::*;
use crate::support::assert_mentions;

const BASELINE: &[&str] = &["--baseline", "baseline.jsonl"];

#[track_caller]
fn update(game: &Checkout, tools: &[&str]) {
    game.check(&[tools, BASELINE, &["--update-baseline"]].concat()).assert_stopped(0, "Wrote baseline.jsonl");
}

#[test]
fn a_known_finding_stays_known_when_its_line_object_and_file_move() {
    let game = Checkout::new();
    game.edit(PLAYER, "hand: {fileID: 2101}", "hand: {fileID: 77}");
    assert_eq!(game.found(&[]), [format!("missing-object {PLAYER}")]);
    update(&game, &[]);

    game.edit(PLAYER, "  m_Name:", "  m_Icon: {fileID: 0}\n  m_Name:");
    game.move_asset(PLAYER, "Assets/Hero.prefab");
    game.write("baseline.jsonl", format!("\u{feff}{}", game.read("baseline.jsonl").replace('\n', "\r\n")));
    assert_eq!(game.check(BASELINE).stdout, "New findings: 0. Known: 1.\n");

    game.edit("Assets/Hero.prefab", "weapon: {fileID: 11400000", "weapon: {fileID: 11400002");
    assert_eq!(game.found(BASELINE), ["missing-object Assets/Hero.prefab"]);
}

#[test]
fn a_known_finding_excuses_one_like_it_and_not_another_object_s() {
    let game = Checkout::new();
    let slow = |object: &str, line: u32| json!({"kind": "slow", "path": "A.cs", "object": object, "line": line, "message": format!("It takes {line} ms.")});
    let lines_of = |findings: Value| {
        game.install("lint", &json!({"findings": findings}));
        let report = game.check(&["lint.get", "--baseline", "baseline.jsonl", "--json"]).json();
        (
            Value::from_iter(report["findings"].as_array().unwrap().iter().map(|one| one["line"].clone())),
            report["mended"].clone(),
        )
    };
    game.install("lint", &json!({"findings": [slow("Door", 5)]}));
    update(&game, &["lint.get"]);
    assert_eq!(lines_of(json!([slow("Door", 9)])), (json!([]), json!(0)));
    assert_eq!(lines_of(json!([slow("Door", 2), slow("Door", 5)])), (json!([2]), json!(0)));
    assert_eq!(lines_of(json!([slow("Lamp", 5)])), (json!([5]), json!(1)));

    update(&game, &[]);
    assert_mentions(&game.read("baseline.jsonl"), "lint.get");
}

#[test]
fn a_deleted_asset_is_found_without_a_package_cache() {
    let game = Checkout::new();
    update(&game, &[]);
    game.assert_deletions_are_found(BASELINE);

    // This one never was the project's own, so it may be the package's.
    game.edit(PLAYER, "hand: {fileID: 2101}", &format!("hand: {{fileID: 1, guid: {}, type: 2}}", "ab".repeat(16)));
    assert_eq!(game.found(BASELINE), NONE);

    game.move_asset("Assets/Scripts/Player.cs", "Away");
    assert_eq!(game.found(&[]), NONE);
    update(&game, &[]);
    assert_eq!(game.check(BASELINE).stdout, "New findings: 0. Known: 1.\n");
}

#[test]
fn two_branches_that_each_accept_a_finding_merge() {
    let game = Checkout::new();
    game.write("Assets/M.txt", "");
    update(&game, &[]);
    game.commit();
    for (branch, file) in [("one", "Assets/A.txt"), ("two", "Assets/Z.txt")] {
        game.git(&["checkout", "-b", branch, "main"]);
        game.write(file, "");
        update(&game, &[]);
        game.commit();
    }
    game.git(&["merge", "one", "--no-edit"]);
    assert_eq!(game.check(BASELINE).stdout, "New findings: 0. Known: 3.\n");
}

#[test]
fn a_faulty_baseline_is_named_and_another_kind_of_file_is_never_overwritten() {
    let game = Checkout::new();
    game.check(BASELINE).assert_stopped(2, "Add --update-baseline");
    game.write("baseline.jsonl", "<<<<<<< HEAD\n=======\n>>>>>>> theirs\n");
    game.check(BASELINE).assert_stopped(2, "merge conflict on line 1");
    update(&game, &[]);
    assert_eq!(game.found(BASELINE), NONE);

    let manifest = game.read("Packages/manifest.json");
    game.check(&["--baseline", "Packages/manifest.json", "--update-baseline"]).assert_stopped(2, "not a baseline's");
    assert_eq!(game.read("Packages/manifest.json"), manifest);
}
