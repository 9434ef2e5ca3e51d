use serde_json::json;

use super::{Game, MAIN, PLAYER, summarise};
use crate::support::{assert_failure, assert_mentions};

#[test]
fn the_project_describes_itself() {
    let game = Game::demo();
    let info = game.result("session.getInfo", json!({}));
    assert_eq!(summarise(&json!([info]), &["project", "unityVersion", "isPlaying"]), ["Demo | 2022.3.20f1 | false"]);

    game.edit("ProjectSettings/EditorBuildSettings.asset", "enabled: 1", "enabled: 0");
    game.edit("ProjectSettings/EditorBuildSettings.asset", "Scenes/Menu", "Old/Menu");
    let scenes = summarise(&game.result("scene.list", json!({})), &["index", "path"]);
    assert_eq!(scenes, [&format!("-1 | {MAIN}"), "0 | Assets/Scenes/Menu.unity"]);

    game.require("com.example.maps", "https://example.com/maps.git");
    let packages = |parameters| summarise(&game.result("package.list", parameters)["packages"], &["name", "source"]);
    assert_eq!(packages(json!({})), ["com.demo.tools | Embedded", "com.example.maps | Git"]);
    assert_eq!(packages(json!({"includeBuiltIn": true})).len(), 4);
}

#[test]
fn assets_are_found_by_words_and_type_but_not_where_unity_does_not_look() {
    let game = Game::demo();
    game.add_asset("Assets/Samples~/Sword.prefab", "");
    game.add_asset("Assets/.Sword.prefab", "");
    let find = |parameters| summarise(&game.result("asset.find", parameters)["assets"], &["path", "type"]);
    let swords = ["Assets/Data/Sword.asset | WeaponData", "Assets/Prefabs/Sword.prefab | GameObject"];
    assert_eq!(find(json!({"query": "SWORD"})), swords);
    assert_eq!(find(json!({"query": "t:ScriptableObject"})), swords[..1]);
    assert_eq!(
        find(json!({"query": "enemy elite", "type": "Prefab"})),
        ["Assets/Prefabs/EliteEnemy.prefab | GameObject"]
    );
    assert_eq!(
        game.result("asset.find", json!({"query": "player", "type": "Prefab"}))["assets"][0]["guid"],
        game.guid(PLAYER)
    );

    let found = game.result("asset.getPath", json!({"name": "enemy", "type": "Prefab"}));
    assert_eq!(found["allPaths"], json!(["Assets/Prefabs/Enemy.prefab", "Assets/Prefabs/EliteEnemy.prefab"]));
    assert_failure(&game.call("asset.getPath", json!({"name": "Dragon"})), "tool-failed", "Dragon");
}

#[test]
fn scripts_are_listed_and_read_in_any_encoding() {
    let game = Game::demo();
    let read = |path| game.call("script.read", json!({"path": path}));
    assert_eq!(game.result("script.list", json!({"pattern": "p*.CS"})), json!(["Assets/Scripts/Player.cs"]));
    assert_eq!(read("Assets/Scripts/Player.cs")["result"]["content"], game.read("Assets/Scripts/Player.cs"));
    game.write("Assets/Wide.cs", b"\xff\xfe/\0/\0\xe9\0");
    assert_eq!(read("Assets/Wide.cs")["result"]["content"], "//é");
    game.write("Assets/Latin.cs", b"//\xe9");
    assert_mentions(&read("Assets/Latin.cs")["warnings"], "is not UTF-8");
    assert_failure(&read("Assets/Textures/Grid.png"), "tool-failed", "binary");
    game.write("Assets/Huge.txt", vec![b'a'; 9 << 20]);
    assert_failure(&read("Assets/Huge.txt"), "limit-exceeded", "8 MiB");
}

#[test]
fn a_bare_list_is_cut_with_a_warning_until_it_is_paged() {
    let game = Game::demo();
    (0..1_000).for_each(|number| game.write(&format!("Assets/Scripts/S{number}.cs"), ""));
    let reply = game.call("script.list", json!({}));
    assert_eq!(reply["result"].as_array().unwrap().len(), 1_000);
    assert_mentions(&reply["warnings"], "first 1000 of 1003");
    assert_eq!(
        game.result("script.list", json!({"cursor": "1002"})),
        json!({"items": ["Assets/Scripts/WeaponData.cs"], "total": 1003})
    );
}

#[test]
fn a_cached_package_is_reached_by_unity_s_path_for_it() {
    let game = Game::demo();
    game.require("com.example.maps", "2.0.0");
    game.write("Library/PackageCache/com.example.maps@ab12/package.json", r#"{"name": "com.example.maps"}"#);
    game.add_asset("Library/PackageCache/com.example.maps@ab12/Map.cs", "class Map {}");
    assert_eq!(
        game.result("script.read", json!({"path": "Packages/com.example.maps/Map.cs"}))["content"],
        "class Map {}"
    );
    assert_eq!(game.result("project.findReferences", json!({"name": "Map"}))["total"], 0);
}

#[test]
fn materials_shaders_and_textures_are_read() {
    let game = Game::demo();
    let ground = game.result("material.getInfo", json!({"name": "ground"}));
    assert_eq!(
        ground["properties"],
        json!({"color": "669966FF", "renderQueue": -1, "_Color": "669966FF", "_MainTex": "Grid"})
    );
    let materials = summarise(&game.result("material.list", json!({"filter": "O"}))["materials"], &["name", "shader"]);
    assert_eq!(materials, ["Ground | Demo/Tinted", "OldGold | Standard"]);
    assert_eq!(
        summarise(&game.result("shader.list", json!({}))["shaders"], &["name", "propertyCount"]),
        ["Demo/Tinted | 2"]
    );

    let keys = ["width", "height", "mipmapCount", "filterMode"];
    assert_eq!(
        summarise(&json!([game.result("texture.getInfo", json!({"name": "Grid"}))]), &keys),
        ["64 | 64 | 7 | Point"]
    );
    game.edit("Assets/Textures/Grid.png.meta", "2048", "32");
    assert_eq!(summarise(&game.result("texture.list", json!({}))["textures"], &keys), ["32 | 32"]);
}

#[test]
fn a_material_may_be_a_variant_or_in_the_unity_5_layout() {
    let game = Game::demo();
    let parent = game.guid("Assets/Materials/RedMetal.mat");
    let material = format!(
        "--- !u!21 &2100000\nMaterial:\n  m_Parent: {{fileID: 2100000, guid: {parent}, type: 2}}\n  m_SavedProperties:\n    \
         m_Floats:\n      data:\n        first:\n          name: _Metallic\n        second: .25\n"
    );
    game.add_asset("Assets/Dull.mat", material);
    let properties = &game.result("material.getInfo", json!({"path": "Assets/Dull.mat"}))["properties"];
    assert_eq!((&properties["color"], &properties["_Metallic"]), (&json!("CC3333FF"), &json!(0.25)));
}

#[test]
fn scriptable_objects_are_read() {
    let game = Game::demo();
    let sword = game.result("scriptableobject.load", json!({"name": "Sword"}));
    assert_eq!(summarise(&json!([sword["fields"]]), &["displayName", "damage", "twoHanded"]), ["Épée | 12 | false"]);
    let field =
        |field| game.call("scriptableobject.getField", json!({"path": "Assets/Data/Sword.asset", "field": field}));
    assert_eq!(field("Model")["result"]["value"]["assetPath"], "Assets/Prefabs/Sword.prefab");
    assert_failure(&field("weight"), "tool-failed", "displayName, damage");
    let list = |kind| game.result("scriptableobject.list", json!({"type": kind}))["total"].clone();
    assert_eq!((list("WeaponData"), list("Player")), (json!(1), json!(0)));
}

#[test]
fn a_batch_runs_whole_or_not_at_all() {
    let game = Game::demo();
    let batch = |tool| game.call("batch.execute", json!({"commands": [{"tool": "scene.list"}, {"tool": tool}]}));
    assert_eq!(batch("scene.getActive")["result"]["results"][1]["result"]["name"], "Main");
    assert_failure(&batch("editor.listWindows"), "needs-live-editor", "editor.listWindows");

    let commands = json!([{"tool": "transform.getScale", "params": {"name": "Nobody"}}, {"tool": "scene.list"}]);
    let stopped = game.call("batch.execute", json!({"commands": commands, "stopOnError": true}));
    assert_eq!((&stopped["code"], &stopped["details"]["executed"]), (&json!("tool-failed"), &json!(1)));
}

const LOG: &str = "\
Assets/Old.cs(1,1): error CS0001: since mended
[ScriptCompilation] Requested script compilation because: Assetdatabase observed changes
Assets/A.cs(3,9): error CS1002: ; expected
Assets/A.cs(3,9): error CS1002: ; expected
Assets/A.cs(4,1): warning CS0414: never used

Only a note about an Exception: harmless
UnityEngine.Debug:Log (object)

Out of arrows
UnityEngine.StackTraceUtility:ExtractStackTrace ()
UnityEngine.Debug:LogError (object)
Demo.Player:Update () (at Assets/Scripts/Player.cs:15)

NullReferenceException: Object reference not set to an instance of an object
  at Demo.Enemy.Update () [0x00001] in Assets/Scripts/Enemy.cs:13
";

#[test]
fn errors_come_from_the_editor_s_log_only_if_it_is_this_project_s() {
    let game = Game::demo_with(|scratch| {
        let user = scratch.text_path("user");
        scratch.env("HOME", &user).env("LOCALAPPDATA", &user)
    });
    let log_for = |project: &str| {
        for folder in [".config/unity3d", "Library/Logs/Unity", "Unity/Editor"] {
            let head = format!("-projectpath\n{}\n\n", game.scratch.text_path(project));
            game.scratch.write(&format!("user/{folder}/Editor.log"), (head + LOG).replace('\n', "\r\n"));
        }
    };
    log_for("Game2");
    assert_failure(&game.call("console.getErrors", json!({})), "needs-live-editor", "No Editor log");
    log_for("Game");
    let expected = [
        "CompileError | Assets/A.cs(3,9): error CS1002: ; expected",
        "Error | Out of arrows",
        "Exception | NullReferenceException: Object reference not set to an instance of an object",
    ];
    assert_eq!(summarise(&game.result("console.getErrors", json!({}))["errors"], &["type", "message"]), expected);
    assert_eq!(game.result("console.getErrors", json!({"includeWarnings": true}))["count"], 4);
}
