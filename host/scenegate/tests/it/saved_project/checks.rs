use std::fs;

use serde_json::json;

use super::{Game, MAIN, NONE, PLAYER, summarise};
use crate::support::assert_mentions;

const GOLD: &str = "Assets/Materials/OldGold.mat";

#[test]
fn the_example_project_has_no_fault_but_one_unused_material() {
    let game = Game::demo();
    for tool in ["project.missingReferences", "project.checkMetas", "project.auditScene"] {
        assert_eq!(game.findings(tool), NONE, "{tool}");
    }
    assert_eq!(game.findings("project.unusedAssets"), [format!("unused-asset | {GOLD}")]);
}

#[test]
fn each_kind_of_missing_reference_is_found() {
    let game = Game::demo();
    for file in ["Materials/RedMetal.mat", "Scripts/Player.cs", "Scenes/Menu.unity", "Prefabs/Sword.prefab"] {
        game.delete_asset(&format!("Assets/{file}"));
    }
    game.edit(PLAYER, "hand: {fileID: 2101}", "hand: {fileID: 77}");
    game.edit(PLAYER, "weapon: {fileID: 11400000", "weapon: {fileID: 11400002");
    game.edit(GOLD, "  m_Name", "<<<<<<< HEAD\n  m_Name");
    let expected = [
        "missing-asset | Assets/Data/Sword.asset | Sword | model",
        "broken-file | Assets/Materials/OldGold.mat",
        "missing-asset | Assets/Prefabs/EliteEnemy.prefab | EliteEnemy/Crown | m_Materials[0]",
        "missing-asset | Assets/Prefabs/EliteEnemy.prefab | EliteEnemy | m_Materials[0]",
        "missing-script | Assets/Prefabs/Player.prefab | Player | m_Script",
        "missing-object | Assets/Prefabs/Player.prefab | Player | weapon",
        "missing-object | Assets/Prefabs/Player.prefab | Player | hand",
        "missing-prefab | Assets/Prefabs/Player.prefab | Player/Hand/Sword | m_SourcePrefab",
        "missing-scene | ProjectSettings/EditorBuildSettings.asset",
    ];
    assert_eq!(game.findings("project.missingReferences"), expected);
    assert_eq!(game.result("project.missingReferences", json!({"folder": "Assets/Data/"}))["total"], 1);
}

#[test]
fn what_an_absent_package_could_hold_is_unknown_and_not_missing() {
    let game = Game::demo();
    game.delete_asset("Assets/Scripts/Enemy.cs");
    game.delete_asset("Assets/Materials/Ground.mat");
    let check = |findings: &[&str], unknown: &[&str]| {
        let result = game.result("project.missingReferences", json!({}));
        assert_eq!(summarise(&result["findings"], &["kind"]), findings);
        assert_eq!(summarise(&result["unknown"], &["expected"]), unknown);
    };
    check(&["missing-script", "missing-asset"], &[]);
    game.require("com.unity.ugui", "1.0.0");
    check(&["missing-asset"], &["script"]);
    game.require("com.example.art", "1.0.0");
    check(&[], &["asset", "script"]);
    for package in ["com.unity.ugui", "com.example.art"] {
        game.write(&format!("Library/PackageCache/{package}@1/package.json"), json!({"name": package}).to_string());
    }
    check(&["missing-script", "missing-asset"], &[]);
}

#[test]
fn an_override_that_unity_ignores_is_no_fault() {
    let game = Game::demo();
    game.edit("Assets/Prefabs/EliteEnemy.prefab", "target: {fileID: 3003", "target: {fileID: 3999");
    game.delete_asset("Assets/Materials/RedMetal.mat");
    assert_eq!(game.findings("project.missingReferences").len(), 1);
}

#[test]
fn each_kind_of_meta_fault_is_found() {
    let game = Game::demo();
    game.write("Assets/Copy.mat", "");
    game.write("Assets/Copy.mat.meta", game.read(&format!("{GOLD}.meta")));
    fs::remove_file(game.path("Assets/Data.meta")).unwrap();
    fs::remove_file(game.path(PLAYER)).unwrap();
    fs::rename(game.path(MAIN), game.path("Assets/Scenes/main.unity")).unwrap();
    game.write("Assets/Scripts/Enemy.cs.meta", "fileFormatVersion: 2\n");
    game.edit("Assets/Textures/Grid.png.meta", "  userData", "<<<<<<< HEAD\n  userData");
    game.write("Packages/com.demo.tools/New.txt", "");
    // None of these needs a meta.
    game.write("Assets/Docs~/Guide.md", "");
    game.write("Assets/.keep", "");
    game.write("Assets/Native.bundle/Contents/Info.plist", "");
    game.write("Assets/Native.bundle.meta", format!("guid: {}", "2".repeat(32)));
    let expected = [
        "duplicate-guid | Assets/Copy.mat",
        "missing-meta | Assets/Data",
        "duplicate-guid | Assets/Materials/OldGold.mat",
        "orphaned-meta | Assets/Prefabs/Player.prefab.meta",
        "meta-case-mismatch | Assets/Scenes/main.unity",
        "broken-meta | Assets/Scripts/Enemy.cs.meta",
        "broken-meta | Assets/Textures/Grid.png.meta",
        "missing-meta | Packages/com.demo.tools/New.txt",
    ];
    assert_eq!(game.findings("project.checkMetas"), expected);
}

#[test]
fn an_asset_is_used_when_any_root_leads_to_it() {
    let game = Game::demo();
    let unused = || summarise(&game.result("project.unusedAssets", json!({}))["findings"], &["path"]);
    let uses_gold = format!("guid: {}", game.guid(GOLD));
    for (root, content) in [
        ("Assets/Resources/A.asset", uses_gold.clone()),
        ("Assets/StreamingAssets/A.json", uses_gold.clone()),
        ("Assets/Tools/editor/A.asset", uses_gold.clone()),
        ("Assets/Editor/A.uss", "a { b: url('../Materials/OldGold.mat'); }".into()),
        ("Assets/AddressableAssetsData/Group.asset", format!("m_GUID: {}", game.guid("Assets/Materials"))),
        ("Packages/com.demo.tools/A.asset", uses_gold.clone()),
    ] {
        game.add_asset(root, content);
        assert_eq!(unused(), NONE, "{root}");
        game.delete_asset(root);
    }

    let loose = "Assets/Loose.unity";
    game.add_asset(loose, uses_gold);
    assert_eq!(unused(), [GOLD, loose]);
    game.edit(&format!("{loose}.meta"), "\n", "\n  assetBundleName: extras\n");
    assert_eq!(unused(), NONE);

    game.write(MAIN, "version https://git-lfs.github.com/spec/v1\n");
    let result = game.result("project.unusedAssets", json!({}));
    assert_mentions(&result["warnings"], "What Assets/Scenes/Main.unity uses may be listed as unused");
    assert_mentions(&result["cannotKnow"], "Shader.Find");
}
