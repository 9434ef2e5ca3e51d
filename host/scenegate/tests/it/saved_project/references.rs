use serde_json::json;

use super::{Game, MAIN, PLAYER, summarise};
use crate::support::{assert_failure, assert_mentions};

/// One line for each hit, or for a file that has none to name.
fn hits(game: &Game, path: &str) -> Vec<String> {
    let result = game.result("project.findReferences", json!({"path": path}));
    let lines = result["references"].as_array().unwrap().iter().flat_map(|row| {
        let file = summarise(&json!([row]), &["path", "binary", "ignoredByUnity"]).concat();
        match summarise(&row["hits"], &["object", "component", "field", "line"]).as_slice() {
            [] => vec![file],
            hits => hits.iter().map(|hit| format!("{file}: {hit}")).collect(),
        }
    });
    lines.collect()
}

#[test]
fn each_hit_names_its_object_component_and_field() {
    let game = Game::demo();
    assert_eq!(hits(&game, PLAYER), [format!("{MAIN}: Player | PrefabInstance | m_SourcePrefab")]);
    assert_eq!(hits(&game, "assets\\data\\sword.asset"), [format!("{PLAYER}: Player | Player | weapon")]);
    assert_eq!(
        hits(&game, MAIN),
        ["ProjectSettings/EditorBuildSettings.asset: EditorBuildSettings | m_Scenes[0].guid"]
    );
    let expected = [
        "Assets/Prefabs/EliteEnemy.prefab: EliteEnemy/Crown | MeshRenderer | m_Materials[0]",
        "Assets/Prefabs/EliteEnemy.prefab: EliteEnemy | MeshRenderer | m_Materials[0]",
    ];
    assert_eq!(hits(&game, "Assets/Materials/RedMetal.mat"), expected);
}

#[test]
fn a_guid_is_found_in_any_kind_of_file_and_across_a_read_s_end() {
    let game = Game::demo();
    let guid = "0123456789abcdef0123456789abcdef";
    game.write("Assets/Wanted.txt", "");
    game.write("Assets/Wanted.txt.meta", format!("guid: {guid}"));
    let swapped = [0x10, 0x32, 0x54, 0x76, 0x98, 0xba, 0xdc, 0xfe].repeat(2);
    game.write("Assets/A.asset", [vec![0; (1 << 20) - 6], swapped].concat());
    game.write("Assets/B.asmdef", format!("{}\n\"GUID:{}\"", " ".repeat((1 << 20) - 26), guid.to_uppercase()));
    game.write(
        "Assets/C.fbx.meta",
        format!("guid: {}\nModelImporter:\n  avatar: {{fileID: 9, guid: {guid}}}", "1".repeat(32)),
    );
    game.write("Assets/D~/Old.txt", guid);
    let expected = [
        "Assets/A.asset | true",
        "Assets/B.asmdef: 2",
        "Assets/C.fbx.meta: ModelImporter.avatar",
        "Assets/D~/Old.txt | true: 1",
    ];
    assert_eq!(hits(&game, "Assets/Wanted.txt"), expected);
}

#[test]
fn a_name_is_resolved_by_the_editor_and_a_bad_target_is_explained() {
    let game = Game::demo();
    let find = |parameters| game.call("project.findReferences", parameters);
    assert_eq!(find(json!({"name": "Player", "type": "Script"}))["result"]["references"][0]["path"], PLAYER);
    assert_mentions(&find(json!({"name": "Player"}))["result"]["warnings"], "Several assets");
    assert_failure(&find(json!({})), "tool-failed", "path, or its name");
    assert_failure(&find(json!({"path": "Assets/../../x"})), "tool-failed", "must not climb");
    assert_failure(&find(json!({"path": "Assets/x"})), "tool-failed", "does not exist");
    game.write("Assets/New.txt", "");
    assert_failure(&find(json!({"path": "Assets/New.txt"})), "tool-failed", "has no .meta");
}

#[test]
fn references_are_paged() {
    let game = Game::demo();
    let page = |cursor| game.result("project.findReferences", json!({"name": "Steel", "limit": 2, "cursor": cursor}));
    let first = page(json!(""));
    let second = page(first["nextCursor"].clone());
    assert_eq!(summarise(&first["references"], &["path"]), ["Assets/Prefabs/Enemy.prefab", PLAYER]);
    assert_eq!(summarise(&second["references"], &["path"]), ["Assets/Prefabs/Sword.prefab"]);
    assert_eq!((&second["total"], second.get("nextCursor")), (&json!(3), None));
}

#[test]
fn dependencies_are_followed_and_sized() {
    let game = Game::demo();
    let script = game.guid("Assets/Scripts/WeaponData.cs");
    game.delete_asset("Assets/Scripts/WeaponData.cs");
    let result = game.result("project.dependencies", json!({"path": "Assets/Data/Sword.asset"}));
    let (prefab, material) = ("Assets/Prefabs/Sword.prefab", "Assets/Materials/Steel.mat");
    let sizes = [prefab, material].map(|file| game.read(file).len());
    let expected = [
        format!("{prefab} | {} | true | Assets/Data/Sword.asset", sizes[0]),
        format!("{material} | {} | false | {prefab}", sizes[1]),
    ];
    assert_eq!(summarise(&result["dependencies"], &["path", "bytes", "direct", "via"]), expected);
    assert_eq!((&result["totalBytes"], &result["unresolved"]), (&json!(sizes[0] + sizes[1]), &json!([script])));
    let direct = game.result("project.dependencies", json!({"path": "Assets/Data/Sword.asset", "recursive": false}));
    assert_eq!(direct["total"], 1);
}
