//! `asset.diff` on real repositories.

use std::fs;

use scenegate_gate::Code;
use scenegate_project::git::Repository;
use scenegate_unity_files::Guid;
use serde_json::{Value, json};

use super::{ENEMY, STEEL};
use crate::game::{Game, MAIN};
use crate::saved::{NONE, assert_says, lines};

const GROUND: &str = "Assets/Materials/Ground.mat";

fn files(game: &Game, parameters: Value) -> Vec<String> {
    lines(&game.result("asset.diff", parameters)["files"], "change from path")
}

fn move_asset(game: &Game, from: &str, to: &str) {
    fs::rename(game.path(from), game.path(to)).unwrap();
    fs::rename(game.path(&format!("{from}.meta")), game.path(&format!("{to}.meta"))).unwrap();
}

#[test]
fn by_default_head_is_compared_with_the_disk_staged_or_not() {
    let game = Game::demo().committed();
    assert_eq!(files(&game, json!({})), NONE);

    game.edit(MAIN, "m_Intensity: 1", "m_Intensity: 2");
    game.write("Assets/Staged.txt", "staged");
    game.git(&["add", "Assets/Staged.txt"]);
    game.write("Assets/Né w.txt", "new");
    fs::remove_file(game.path("Assets/Scripts/Enemy.cs")).unwrap();
    game.write(ENEMY, game.read(ENEMY));
    game.write(STEEL, game.read(STEEL).replace('\n', "\r\n"));
    game.write(".gitignore", "*.log");
    game.write("Assets/Ignored.log", "ignored");
    game.write("Secrets/Key.txt", "outside the project's folders");

    let result = game.result("asset.diff", json!({}));
    let expected = [
        "added | Assets/Né w.txt",
        "changed | Assets/Scenes/Main.unity",
        "removed | Assets/Scripts/Enemy.cs",
        "added | Assets/Staged.txt",
    ];
    assert_eq!(lines(&result["files"], "change path"), expected);
    assert_eq!(json!([result["resaved"], result["to"], result["total"]]), json!([[STEEL], null, 5]));
    assert_eq!(files(&game, json!({"path": ["assets/scenes", "Assets/Staged.txt"]})).len(), 2);
}

#[test]
fn a_file_moves_with_its_guid_or_with_its_bytes() {
    let game = Game::demo().committed();
    move_asset(&game, STEEL, "Assets/Materials/Iron.mat");
    game.edit("Assets/Materials/Iron.mat", "_Metallic: 1", "_Metallic: 0");
    fs::rename(game.path("Packages/manifest.json"), game.path("Assets/manifest.json")).unwrap();
    let expected = [
        "renamed | Assets/Materials/Steel.mat | Assets/Materials/Iron.mat",
        "renamed | Assets/Materials/Steel.mat.meta | Assets/Materials/Iron.mat.meta",
        "moved | Packages/manifest.json | Assets/manifest.json",
    ];
    assert_eq!(files(&game, json!({})), expected);
    game.commit();
    assert_eq!(files(&game, json!({"from": "HEAD~", "to": "HEAD"})), expected);
    let result = game.result("asset.diff", json!({"from": "HEAD~", "path": STEEL}));
    assert_eq!(
        lines(&result["files"][0]["differences"], "field before after"),
        ["m_SavedProperties.m_Floats._Metallic | 1 | 0"]
    );
}

#[test]
fn references_and_prefabs_are_those_of_each_revision() {
    let game = Game::demo().committed();
    game.edit(MAIN, &game.guid(GROUND), &game.guid(STEEL));
    game.edit(MAIN, "propertyPath: m_LocalPosition.z\n      value: -3", "propertyPath: m_LocalScale.z\n      value: 4");
    game.edit(ENEMY, "m_LocalScale: {x: 1, y: 1, z: 1}", "m_LocalScale: {x: 3, y: 3, z: 3}");
    fs::remove_file(game.path(GROUND)).unwrap();
    game.commit();
    move_asset(&game, STEEL, "Assets/Later.mat");
    move_asset(&game, ENEMY, "Assets/Later.prefab");
    game.write("Assets/Later.prefab", "");

    let result = game.result("asset.diff", json!({"from": "HEAD~", "to": "HEAD", "path": MAIN}));
    let differences = &result["files"][0]["differences"];
    assert_eq!(
        json!([differences[0]["before"]["assetPath"], differences[0]["after"]["assetPath"]]),
        json!([GROUND, STEEL])
    );
    let expected = ["Enemies/Grunt | m_LocalPosition.z | -3 | 0", "Enemies/Grunt | m_LocalScale.z | 1 | 4"];
    assert_eq!(lines(differences, "object field before after")[1..], expected);
}

#[test]
fn a_change_to_a_prefab_is_not_repeated_for_its_instances() {
    let game = Game::demo().committed();
    game.edit(ENEMY, "m_Name: Shield", "m_Name: Buckler");
    game.edit(ENEMY, "health: 10", "health: 11");
    game.write(MAIN, game.read(MAIN) + "\n");
    assert_eq!(files(&game, json!({})), [format!("changed | {ENEMY}")]);
}

#[test]
fn a_project_in_a_subfolder_sees_only_itself() {
    let game = Game::demo();
    game.write("../Assets/Other.txt", "another project's");
    game.git(&["init", ".."]);
    game.commit();
    let guids = Repository::open(&game.path("")).and_then(|git| git.guids(&git.resolve("HEAD")?)).unwrap();
    assert_eq!(guids[&Guid::parse(game.guid("Assets/Scenes")).unwrap()], "Assets/Scenes");

    game.write("../Assets/Other.txt", "changed");
    game.edit(MAIN, "m_Intensity: 1", "m_Intensity: 2");
    game.write("Assets/New.txt", "new");
    let expected = ["added | Assets/New.txt", "changed | Assets/Scenes/Main.unity"];
    assert_eq!(files(&game, json!({})), expected);
    game.commit();
    assert_eq!(files(&game, json!({"from": "HEAD~", "to": "HEAD"})), expected);
}

#[test]
fn what_is_no_commit_is_refused_and_never_taken_for_an_option() {
    let game = Game::demo().committed();
    let output = format!("--output={}", game.path("written").display());
    for revision in
        [&output, "--help", "-p", "nowhere", "HEAD:Assets", "HEAD\nHEAD", "HEAD..HEAD", "@{upstream}", "HEAD~9"]
    {
        for key in ["from", "to"] {
            let failure = game.call("asset.diff", json!({key: revision})).unwrap_err();
            assert_eq!(failure.code, Code::InvalidArguments, "{revision}");
            assert_says(&failure.message, "names no commit");
        }
    }
    assert!(!game.path("written").exists());
}

#[test]
fn what_git_cannot_tell_of_is_never_an_empty_answer() {
    let game = Game::demo();
    assert_says(game.call("asset.diff", json!({})), "not in a git repository");
    let game = game.committed();
    assert_says(game.call("asset.diff", json!({"path": "Assets/Typo.unity"})), "in neither version");
    assert_eq!(files(&game, json!({"path": MAIN})), NONE);

    game.write("Assets/Kit/Tool.cs", "");
    game.git(&["init", "Assets/Kit"]);
    assert_says(&game.result("asset.diff", json!({}))["files"][0]["leftOut"], "repository of its own");
    game.git(&["-C", "Assets/Kit", "commit", "--allow-empty", "-m", "Kit"]);
    game.commit();
    assert_says(game.answer("asset.diff", json!({})).warnings, "Assets/Kit is a submodule");
}

#[cfg(unix)]
#[test]
fn no_link_is_followed() {
    let game = Game::demo().committed();
    game.write("../Outside/Enemy.cs", "secret");
    fs::remove_dir_all(game.path("Assets/Scripts")).unwrap();
    std::os::unix::fs::symlink("../../Outside", game.path("Assets/Scripts")).unwrap();
    std::os::unix::fs::symlink("../../Outside/Enemy.cs", game.path("Assets/Link.cs")).unwrap();
    let on_disk = game.result("asset.diff", json!({}));
    game.commit();
    for result in [on_disk, game.result("asset.diff", json!({"from": "HEAD~", "to": "HEAD"}))] {
        assert_says(&result["files"][0], "It is a link");
        assert!(!result.to_string().contains("secret"));
    }
}
