//! A file's own objects, components and fields.

use scenegate_project::diff::{FileDiff, Unit};
use serde_json::json;

use super::{ENEMY, SAME, STEEL, after_edits, edited, shown, without_documents};
use crate::game::{Game, MAIN};
use crate::saved::{assert_says, behaviour, object};

#[test]
fn a_field_is_named_with_its_object_and_component_and_a_reference_by_its_target() {
    let game = Game::demo();
    let (ground, steel) = (game.guid("Assets/Materials/Ground.mat"), game.guid(STEEL));
    let edits = [("y: 4, z: -10", "y: 5, z: -10"), ("m_Intensity: 1", "m_Intensity: 2.5"), (&ground, &steel)];
    let expected = [
        "Main Camera",
        "Transform.m_LocalPosition.y: 4 → 5",
        "Directional Light",
        "Light.m_Intensity: 1 → 2.5",
        "Ground",
        "MeshRenderer.m_Materials[0]: Assets/Materials/Ground.mat (Material) → Assets/Materials/Steel.mat (Material)",
    ];
    assert_eq!(after_edits(&game, MAIN, &edits), expected);
}

#[test]
fn a_difference_has_the_documented_keys_and_is_read_back_whole() {
    let game = Game::demo();
    let after = edited(&game.read(ENEMY), &[("target: {fileID: 0}", "target: {fileID: 3101}")]);
    let file = game.compare(ENEMY, Some(game.read(ENEMY).as_bytes()), Some(after.as_bytes()));
    let shield = json!({"name": "Shield", "type": "Transform", "id": "id:file:3101", "path": "Enemy/Shield"});
    let difference = json!({
        "kind": "changed", "object": "Enemy", "component": "Enemy", "field": "target", "before": null, "after": shield,
        "id": "id:file:3000",
    });
    let expected = json!({"path": ENEMY, "change": "changed", "compared": "objects", "differences": [difference]});
    assert_eq!(json!(file), expected);
    assert_eq!(serde_json::from_value::<FileDiff>(expected).unwrap(), file);
}

#[test]
fn a_rename_and_a_move_are_not_a_removal_and_an_addition() {
    let edits = [
        ("m_Name: Enemies", "m_Name: Foes"),
        ("m_Father: {fileID: 0}\n--- !u!1660057539", "m_Father: {fileID: 501}\n--- !u!1660057539"),
        ("  - {fileID: 801}\n", ""),
        ("  - {fileID: 601}\n", "  - {fileID: 801}\n  - {fileID: 601}\n"),
    ];
    let expected =
        ["Foes", r#"renamed: "Enemies" → "Foes""#, "Foes/Checkpoint", r#"moved: "Checkpoint" → "Foes/Checkpoint""#];
    assert_eq!(after_edits(&Game::demo(), MAIN, &edits), expected);
}

#[test]
fn what_is_gone_comes_first_and_an_object_names_its_components() {
    let game = Game::demo();
    let after = without_documents(&game.read(MAIN), &[200, 201, 202, 304]) + &object(900, "Door");
    let after = edited(&after, &[("  - {fileID: 201}\n", ""), ("  - component: {fileID: 304}\n", "")]);
    let expected = [
        "Directional Light",
        r#"removed: {components: ["Transform", "Light"]}"#,
        "Ground",
        "removed BoxCollider: {m_IsTrigger: 0, m_Enabled: 1, m_Size: {x: 1, y: 1, z: 1}, m_Center: {x: 0, y: 0, z: 0}}",
        "Door",
        r#"added: {components: ["Transform"]}"#,
    ];
    assert_eq!(shown(&game, MAIN, &game.read(MAIN), &after), expected);
}

#[test]
fn the_order_of_siblings_and_of_components_is_a_difference_for_the_one_that_moved() {
    let edits = [
        ("  - {fileID: 801}\n", ""),
        ("m_Roots:\n", "m_Roots:\n  - {fileID: 801}\n"),
        ("  - component: {fileID: 304}\n", ""),
        ("  - component: {fileID: 302}\n", "  - component: {fileID: 304}\n  - component: {fileID: 302}\n"),
    ];
    let expected = ["Checkpoint", "moved siblingIndex: 5 → 0", "Ground", "moved BoxCollider.componentIndex: 3 → 1"];
    assert_eq!(after_edits(&Game::demo(), MAIN, &edits), expected);
}

#[test]
fn what_unity_merely_saves_anew_is_no_difference() {
    let game = Game::demo();
    let edits = [
        ("near clip plane: 0.3", "near clip plane: .300000012"),
        ("{x: 0, y: 3, z: 0}", "{x: -0, y: 3.0,\n    z: 0}"),
        ("serializedVersion: 10", "serializedVersion: 11\n  m_Cookie: {fileID: 0}\n  m_UseColorTemperature: 0"),
        ("  m_Children: []", "  m_RootOrder: 0\n  m_LocalEulerAnglesHint: {x: 15, y: 0, z: 0}\n  m_Children: []"),
        ("  m_Type: 1\n", ""),
        ("m_Intensity: 1\n", "m_Intensity: 1\n  m_Type: 1\n"),
        ("m_Name: Ground", "m_Name: 'Ground'"),
    ];
    let after = edited(&game.read(MAIN), &edits).replace("&401", "&77401").replace(": 401}", ": 77401}");
    let mut documents: Vec<&str> = after.split("--- ").collect();
    documents[1..].reverse();
    let after = format!("\u{feff}{}", documents.join("--- ").replace('\n', "\r\n"));
    assert_eq!(shown(&game, MAIN, &game.read(MAIN), &after), SAME);
}

#[test]
fn a_new_field_at_zero_is_hidden_only_where_that_is_unity_s_default() {
    let game = Game::demo();
    let gains = |script: &str, field: &str| {
        let asset = |fields: &str| format!("%YAML 1.1\n{}", behaviour(1, 0, script, &format!("m_Name: A{fields}")));
        shown(&game, "Assets/A.asset", &asset(""), &asset(&format!("\n{field}: 0")))
    };
    let image = "fe87c0e1cc204ed48ad3b37840f39efc";
    assert_eq!(gains(image, "m_UseSpriteMesh"), SAME);
    assert_eq!(gains(image, "m_Maskable"), ["A", "added Image.m_Maskable: 0"]);
    assert_eq!(gains(&game.guid("Assets/Scripts/Enemy.cs"), "m_Armour"), ["A", "added Enemy.m_Armour: 0"]);
}

#[test]
fn a_new_file_id_matters_only_where_other_files_can_point_at_it() {
    let game = Game::demo();
    let scene = game.read(MAIN).replace("&50", "&7750").replace("fileID: 50", "fileID: 7750");
    assert_eq!(shown(&game, MAIN, &game.read(MAIN), &scene), SAME);
    let prefab = game.read(ENEMY).replace("3005", "3006");
    assert_eq!(shown(&game, ENEMY, &game.read(ENEMY), &prefab), ["Enemy", r#"Enemy.fileID: "3005" → "3006""#]);
}

#[test]
fn a_material_s_properties_go_by_name_in_any_order() {
    let edits = [(
        "    - _Glossiness: 0.7\n    - _Metallic: 1\n",
        "    - _Cutoff: 0\n    - _Metallic: 0.5\n    - _Glossiness: 0.7\n",
    )];
    let expected = [
        "Steel",
        "added Material.m_SavedProperties.m_Floats._Cutoff: 0",
        "Material.m_SavedProperties.m_Floats._Metallic: 1 → 0.5",
    ];
    assert_eq!(after_edits(&Game::demo(), STEEL, &edits), expected);
}

#[test]
fn a_script_gives_types_and_former_names() {
    let game = Game::demo();
    let source = r#"class Chest : MonoBehaviour {
        [FormerlySerializedAs("gold")] public int coins; public bool locked; public int[] loot; public string code;
    }"#;
    let script = game.add("Assets/Chest.cs", source);
    let chest =
        |fields| format!("%YAML 1.1\n{}", behaviour(11_400_000, 0, &script, &format!("m_Name: Chest\n{fields}")));
    let before = chest("gold: 5\nlocked: 0\nloot: 0100000005000000\ncode: 1.0");
    let after = chest("coins: 5\nlocked: 1\nloot: 010000000200000005000000\ncode: 1");
    let expected = ["Chest", "Chest.locked: false → true", "added Chest.loot[1]: 2", r#"Chest.code: "1.0" → "1""#];
    assert_eq!(shown(&game, "Assets/Chest.asset", &before, &after), expected);
}

#[test]
fn an_item_that_is_inserted_or_set_does_not_change_those_after_it() {
    let game = Game::demo();
    let list = |items: &str| {
        let items: String = items.split(',').map(|item| format!("  - {item}\n")).collect();
        format!("%YAML 1.1\n--- !u!78 &1\nTagManager:\n  layers:\n{items}")
    };
    let compare = |before, after| shown(&game, "ProjectSettings/TagManager.asset", &list(before), &list(after));
    assert_eq!(compare("A,B,C", "New,A,B,C"), ["TagManager", r#"added layers[0]: "New""#]);
    assert_eq!(compare("A,,,,", "A,,Foe,,"), ["TagManager", r#"layers[2]: "" → "Foe""#]);
}

#[test]
fn two_values_that_differ_never_read_alike() {
    let game = Game::demo();
    let (model, script) = (game.add_imported("Assets/Ship.fbx", ""), "5".repeat(32));
    let asset = |fields: String| format!("%YAML 1.1\n{}", behaviour(1, 0, &script, &format!("m_Name: A\n{fields}")));
    let before = asset(format!("id: 76561198012345679\nlabel: 1.10\nmesh: {{fileID: 71, guid: {model}, type: 3}}"));
    let after = asset(format!("id: 76561198012345680\nlabel: 1.1\nmesh: {{fileID: 72, guid: {model}, type: 3}}"));
    let lines = shown(&game, "Assets/A.asset", &before, &after);
    let values: Vec<&str> = lines[1..].iter().map(|line| line.split_once(": ").unwrap().1).collect();
    let expected = [
        r#""76561198012345679" → "76561198012345680""#,
        r#""1.10" → "1.1""#,
        "Assets/Ship.fbx #71 → Assets/Ship.fbx #72",
    ];
    assert_eq!(values, expected);
}

#[test]
fn a_meta_is_compared_by_its_settings() {
    let edits =
        [("maxTextureSize: 2048", "maxTextureSize: 512"), ("TextureImporter:", "timeCreated: 1\nTextureImporter:")];
    let expected = ["Grid.png.meta", "TextureImporter.maxTextureSize: 2048 → 512"];
    assert_eq!(after_edits(&Game::demo(), "Assets/Textures/Grid.png.meta", &edits), expected);
}

#[test]
fn a_file_that_cannot_be_read_as_objects_is_compared_by_lines_and_says_why() {
    let game = Game::demo();
    let before = game.read(MAIN);
    for (after, why) in [
        (edited(&before, &[("  m_Intensity: 1\n", "<<<<<<< HEAD\n")]), "merge conflict"),
        (before.clone() + &object(100, "Twin"), "one file id to two objects"),
        (String::new(), "is empty"),
    ] {
        let file = game.compare(MAIN, Some(before.as_bytes()), Some(after.as_bytes()));
        assert_eq!((file.compared, file.differences.len()), (Unit::Lines, 1));
        assert_says(file.left_out, why);
    }
}

/// Whichever value of the demo's files is changed, a difference shows it, unless it is Unity's own bookkeeping.
#[test]
fn no_changed_value_goes_unseen() {
    let game = Game::demo();
    let unseen =
        ["serializedVersion", "m_CorrespondingSourceObject", "m_Prefab", "m_EditorClass", "insertIndex", "fileFormat"];
    let mut tried = 0;
    for path in [MAIN, ENEMY, STEEL, "Assets/Prefabs/EliteEnemy.prefab", "Assets/Textures/Grid.png.meta"] {
        let before = game.read(path);
        let lines: Vec<&str> = before.lines().collect();
        for (number, line) in lines.iter().enumerate() {
            let is_value =
                line.contains(": ") && !line.contains("fileID") && !line.ends_with("[]") && !line.ends_with("{}");
            let is_of_root_list = lines[number.saturating_sub(1)] == "SceneRoots:";
            if !is_value || is_of_root_list || unseen.iter().any(|key| line.contains(key)) {
                continue;
            }
            let changed = line.strip_suffix('}').map_or_else(|| format!("{line}7"), |start| format!("{start}7}}"));
            let after = [&lines[..number], &[changed.as_str()], &lines[number + 1..]].concat().join("\n");
            let file = game.compare(path, Some(before.as_bytes()), Some(after.as_bytes()));
            assert!(file.compared == Unit::Objects && !file.differences.is_empty(), "{path}: {changed}");
            tried += 1;
        }
    }
    assert!(tried > 150, "{tried}");
}
