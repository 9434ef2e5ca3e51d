//! What uses an asset, what it needs, and what nothing uses.

use serde_json::json;

use crate::game::{Game, MAIN};
use crate::saved::{NONE, assert_says, instance, lines, reference, scripted};

const GOLD: &str = "Assets/Materials/OldGold.mat";

fn hits(game: &Game, path: &str, key: &str) -> Vec<String> {
    let result = game.result("asset.getUsers", json!({"path": path}));
    let of_file = |row: &serde_json::Value| {
        let file = row["path"].as_str().unwrap().to_owned();
        lines(&row["hits"], "object line uses").into_iter().map(move |hit| format!("{file}: {hit}"))
    };
    result[key].as_array().unwrap().iter().flat_map(of_file).collect()
}

fn users(game: &Game, path: &str) -> Vec<String> {
    hits(game, path, "references")
}

fn needs(game: &Game, path: &str) -> Vec<String> {
    let mut paths = lines(&game.result("asset.getDependencies", json!({"path": path}))["dependencies"], "path");
    paths.sort();
    paths
}

fn unused(game: &Game) -> Vec<String> {
    lines(&game.result("asset.findUnused", json!({}))["findings"], "path")
}

#[test]
fn a_folder_stands_for_its_contents_in_both_directions() {
    let game = Game::demo();
    assert_eq!(users(&game, "Assets/Data"), ["Assets/Prefabs/Player.prefab: Player | Assets/Data/Sword.asset"]);
    assert_eq!(
        needs(&game, "Assets/Data"),
        ["Assets/Materials/Steel.mat", "Assets/Prefabs/Sword.prefab", "Assets/Scripts/WeaponData.cs"]
    );

    game.add("Assets/Group.json", game.guid("Assets/Materials"));
    assert_eq!(users(&game, GOLD), ["Assets/Group.json: 1 | Assets/Materials"]);
    assert!(needs(&game, "Assets/Group.json").contains(&GOLD.to_owned()));
}

#[test]
fn a_path_is_a_use() {
    let game = Game::demo();
    game.add("Assets/Art/My Icon.png", "");
    game.add("Assets/Ui/Menu.uss", "/* url('../Art/My Icon.png') */\r\na { b: url('../art/My%20Icon.png'); }");
    game.add("Assets/Ui/Menu.uxml", "<Style src=\"project://database/Assets/Ui/Menu.uss\" />\n<a style=\"b: url(&apos;/Assets/Art/My Icon.png&apos;)\" />");
    game.add("Assets/Art/Noise.hlsl", "");
    game.add("Assets/Fog.shader", "// #include \"Art/Noise.hlsl\"\n  #include \"Art/Noise.hlsl\"");
    assert_eq!(users(&game, "Assets/Art/My Icon.png"), ["Assets/Ui/Menu.uss: 2", "Assets/Ui/Menu.uxml: 2"]);
    assert_eq!(users(&game, "Assets/Art/Noise.hlsl"), ["Assets/Fog.shader: 2"]);
    assert_eq!(needs(&game, "Assets/Ui/Menu.uxml"), ["Assets/Art/My Icon.png", "Assets/Ui/Menu.uss"]);
}

#[test]
fn a_licence_a_library_s_manual_and_a_file_that_a_script_names_are_not_unused() {
    let game = Game::demo();
    for path in ["Licenses/Font.txt", "Lib/Tween.dll", "Lib/Tween.XML", "Lib/Other.xml", "Catalog.json"] {
        game.add(&format!("Assets/{path}"), "");
    }
    game.add("Assets/Loader.cs", "class Loader { string file = Root + \"/Assets/Catalog.json\"; }");
    assert_eq!(unused(&game), [GOLD, "Assets/Lib/Other.xml"]);
}

#[test]
fn a_shader_s_name_is_a_use() {
    let game = Game::demo();
    game.add("Assets/A.shader", "Shader \"Fx/Plain\" { }");
    game.add("Assets/Resources/B.shader", "Shader \"Fx/Rich\" {\nUsePass \"Fx/Plain/SHADOW\"\nFallBack \"Fx/Plain\" }");
    assert_eq!(users(&game, "Assets/A.shader"), ["Assets/Resources/B.shader: 2", "Assets/Resources/B.shader: 3"]);
    assert_eq!(unused(&game), [GOLD]);
}

#[test]
fn a_build_profile_s_scenes_are_built() {
    let game = Game::demo();
    game.add("Assets/Arena.unity", format!("guid: {}", game.guid(GOLD)));
    let profile = "--- !u!114 &11400000\nMonoBehaviour:\n  m_OverrideGlobalSceneList: 1\n  m_Scenes:\n  - m_path: Assets/Arena.unity\n";
    game.add("Assets/Console.asset", profile);
    assert_eq!(unused(&game), NONE);
    assert_eq!(users(&game, "Assets/Arena.unity"), ["Assets/Console.asset: 5"]);
}

#[test]
fn a_use_through_a_prefab_instance_names_the_object() {
    let game = Game::demo();
    let script = game.add("Assets/Lock.cs", "");
    let door = game.add("Assets/Door.prefab", scripted("Door", &script, ""));
    let house = game.add("Assets/House.prefab", instance(4, &door, &[]));
    let stub = format!(
        "--- !u!114 &7 stripped\nMonoBehaviour:\n  m_CorrespondingSourceObject: {}\n  m_PrefabInstance: {{fileID: 100}}\n  m_Script: {}\n",
        reference(12, &door),
        reference(11_500_000, &script)
    );
    game.add("Assets/Hall.unity", instance(100, &door, &[(10, "m_Name", "Front")]) + &stub);
    game.add("Assets/Street.unity", instance(100, &house, &[]));
    assert_eq!(users(&game, "Assets/Lock.cs"), ["Assets/Door.prefab: Door", "Assets/Hall.unity: Front"]);
    let expected = [
        "Assets/Hall.unity: Front | Assets/Door.prefab",
        "Assets/House.prefab: House | Assets/Door.prefab",
        "Assets/Street.unity: House | Assets/House.prefab",
    ];
    assert_eq!(hits(&game, "Assets/Lock.cs", "throughPrefabs"), expected);
}

#[test]
fn a_script_is_used_by_its_subclasses_and_their_users() {
    let game = Game::demo();
    game.add("Assets/Unit.cs", "abstract class Unit<T> : MonoBehaviour { }");
    game.add("Assets/Flyer.cs", "\nclass Flyer : Unit<int> { }");
    game.add("Assets/Namesake.cs", "namespace Other { class Unit<T> { } class Namesake : Unit<int> { } }");
    game.add("Assets/Bat.prefab", scripted("Bat", &game.add("Assets/Bat.cs", "class Bat : Flyer { }"), ""));
    assert_eq!(
        users(&game, "Assets/Unit.cs"),
        ["Assets/Bat.cs: 1", "Assets/Bat.prefab: Bat | Assets/Bat.cs", "Assets/Flyer.cs: 2"]
    );
}

#[test]
fn what_is_in_resources_has_a_warning_and_the_calls_that_name_it() {
    let game = Game::demo();
    let path = "Assets/Art/Resources/Sfx/Pop.wav";
    game.add(path, "");
    game.add("Assets/A.cs", "Log(\"Sfx/Pop\");\nResources.Load<AudioClip>(\"sfx/pop\");\nResources.LoadAll(\"Sfx\");\nResources.Load(\"Sfx/\" + x);");
    assert_eq!(users(&game, path), ["Assets/A.cs: 2", "Assets/A.cs: 3"]);
    assert_says(&game.result("asset.getUsers", json!({"path": path}))["warnings"], "Resources");
}

#[test]
fn a_damaged_file_does_not_make_a_used_asset_unused_in_silence() {
    let game = Game::demo();
    let (ground, scene) = ("Assets/Materials/Ground.mat", game.read(MAIN));
    let conflict =
        format!("<<<<<<< ours\nguid: {}\n=======\nguid: {}\n>>>>>>> theirs\n", "7".repeat(32), game.guid(ground));
    game.write(&format!("{ground}.meta"), conflict);
    game.write(
        MAIN,
        "\u{feff}".encode_utf16().chain(scene.encode_utf16()).flat_map(u16::to_le_bytes).collect::<Vec<u8>>(),
    );
    let warnings = || game.result("asset.findUnused", json!({}))["warnings"].take();
    assert_eq!(unused(&game), [GOLD]);
    assert_says(warnings(), "conflict marker");
    assert_says(warnings(), "UTF-16");
    game.write(MAIN, "");
    assert_says(warnings(), "may be listed as unused: it is empty");
}
