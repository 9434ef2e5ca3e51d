//! Every offline tool's results fit its schema, on a sound project and on a damaged one.

use scenegate_gate::catalogue::{self, Tool};
use scenegate_project::OfflineEditor;
use serde_json::{Value, json};

use crate::game::{Game, MAIN, each};
use crate::saved::{event, scripted};
use crate::schema_check::faults;
use crate::unitypackage::Package;

const LOG: &str = "\
Assets/A.cs(3,9): error CS1002: ; expected
Assets/A.cs(4,1): warning CS0414: never used

Out of arrows
UnityEngine.Debug:LogError (object)

Never negative
UnityEngine.Debug:LogAssertion (object)

NullReferenceException: Object reference not set to an instance of an object
";

fn offline_tools() -> Vec<&'static Tool> {
    catalogue::tools().iter().filter(|tool| OfflineEditor::answers(&tool.name)).collect()
}

/// So that each check has something to find.
fn with_a_faulty_prefab() -> Game {
    let game = Game::demo().committed();
    game.edit(MAIN, "m_Intensity: 1", "m_Intensity: 2");
    game.write("Assets/Stray.prefab", scripted("Stray", &"5".repeat(32), &event("onUse", &[(10, "SetActive", 6)])));
    game.write("Downloads/Props.unitypackage", Package::new().asset("a", "Assets/A.cs", Some("")).bytes());
    game
}

#[test]
fn every_offline_tool_answers_its_example_in_its_shape() {
    let game = with_a_faulty_prefab();
    game.write("Logs/Editor.log", LOG);
    assert!(offline_tools().len() >= 39);
    for tool in offline_tools() {
        let result = game.result(&tool.name, json!(tool.example));
        // An empty list would fit any shape of row.
        assert!(result != json!([]) && result["total"] != 0, "{}: {result}", tool.name);
    }
}

#[test]
fn every_list_has_its_shape_on_each_page() {
    let game = with_a_faulty_prefab();
    let paged: Vec<_> =
        offline_tools().into_iter().filter(|tool| tool.signature.params.contains_key("limit")).collect();
    assert!(paged.len() >= 22);
    for tool in paged {
        let required = tool.signature.to_schema()["required"] != json!([]);
        let ask = |cursor: &Value| {
            let mut parameters = if required { json!(tool.example) } else { json!({}) };
            (parameters["limit"], parameters["cursor"]) = (json!(1), cursor.clone());
            game.result(&tool.name, parameters)
        };
        let mut page = ask(&Value::Null);
        let mut pages = 1;
        while let Some(cursor) = page.get("nextCursor") {
            page = ask(cursor);
            pages += 1;
        }
        assert_eq!(page["total"], pages, "{}", tool.name);
    }
}

#[test]
fn the_keys_that_a_caller_can_leave_out_are_optional() {
    let game = Game::demo();
    let tree = game.result("gameobject.getData", json!({"name": "Player", "includeComponents": false}));
    let flat = game.result("gameobject.getAll", json!({"includePosition": false}));
    assert_eq!((tree.get("components"), flat["objects"][0].get("x")), (None, None));
}

#[test]
fn each_kind_of_log_entry_has_its_shape() {
    let game = Game::demo();
    game.write("Logs/Editor.log", LOG);
    let result = game.result("console.getErrors", json!({"includeWarnings": true}));
    assert_eq!(each(&result["errors"], "type"), json!(["CompileError", "Warning", "Error", "Assert", "Exception"]));
}

#[test]
fn a_damaged_scene_keeps_its_shapes() {
    let game = Game::demo();
    game.edit(MAIN, "{x: 20, y: 1, z: 20}", "{x: NaN, y: Infinity, z: -Infinity}");
    game.write("Assets/Prefabs/Player.prefab", "");
    let scale = game.result("transform.getScale", json!({"name": "Ground"}));
    assert_eq!(scale, json!({"success": true, "x": "NaN", "y": "Infinity", "z": "-Infinity"}));
    assert_eq!(game.result("scene.getData", json!({}))["rootObjects"][3]["partial"], true);
    assert_eq!(game.result("gameobject.getAll", json!({"nameFilter": "Player"}))["objects"][0]["partial"], true);
}

#[test]
fn what_damaged_files_cannot_tell_is_null() {
    let game = Game::demo();
    let emptied = [
        "Assets/Data/Sword.asset",
        "Assets/Data/Sword.asset.meta",
        "Assets/Shaders/Tinted.shader",
        "Assets/Textures/Grid.png",
        "ProjectSettings/ProjectVersion.txt",
    ];
    emptied.into_iter().for_each(|file| game.write(file, ""));
    game.write("Assets/Textures/Grid.png.meta", "TextureImporter:\n  isReadable: 0\n");
    game.edit("Packages/manifest.json", "\"com.demo", "\"com.absent\": \"1.0.0\", \"com.demo");
    let cases = [
        ("asset.find", json!({"folder": "Assets/Data"}), "/assets/0/type /assets/0/guid"),
        ("material.getInfo", json!({"name": "Ground"}), "/shader"),
        ("material.list", json!({"filter": "Ground"}), "/materials/0/shader"),
        ("package.list", json!({}), "/packages/0/folder"),
        ("session.getInfo", json!({}), "/unityVersion"),
        ("shader.list", json!({}), "/shaders/0/name /shaders/0/propertyCount"),
        ("texture.getInfo", json!({"name": "Grid"}), "/width /height /mipmapCount /maxTextureSize"),
        ("texture.list", json!({}), "/textures/0/width"),
    ];
    for (tool, parameters, places) in cases {
        let result = game.result(tool, parameters);
        assert!(places.split(' ').all(|place| result.pointer(place) == Some(&Value::Null)), "{tool}: {result}");
    }
}

#[test]
fn an_extra_a_missing_or_a_mistyped_key_is_a_fault_at_any_depth() {
    let sound = Game::demo().result("gameobject.find", json!({"name": "Player", "limit": 1}));
    let check = |spoil: fn(&mut Value), fault: &str| {
        let mut result = sound.clone();
        spoil(&mut result["items"][0]["children"][0]);
        let found = faults("gameobject.find", &result);
        assert!(found.contains(&format!("gameobject.find.items[0].children[0].{fault}")), "{found:#?}");
    };
    check(|hand| hand["colour"] = json!("red"), "colour is not in the schema");
    check(|hand| drop(hand.as_object_mut().unwrap().remove("tag")), "tag is missing");
    check(|hand| hand["childCount"] = json!(0.5), "childCount is 0.5, not \"integer\"");
    check(|hand| hand["scale"]["x"] = json!("wide"), "scale.x is \"wide\", not \"number\"");
}

#[test]
fn the_commands_of_a_batch_are_held_to_their_own_schemas() {
    let mut result = Game::demo().result("batch.execute", json!({"commands": [{"tool": "scene.getActive"}]}));
    result["results"][0]["result"].as_object_mut().unwrap().remove("isDirty");
    assert_eq!(faults("batch.execute", &result), ["scene.getActive.isDirty is missing"]);
}
