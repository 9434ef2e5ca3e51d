//! The offline Editor gives what the add-on gives. `OfflineAgreementTests.cs`, among the add-on's cases, expects the same
//! values as the first five tests.

use serde_json::json;

use crate::game::{Game, each};

const TOO_LARGE: &str = "The tree is too large for one reply, so some objects have a childCount but no children. \
                         gameobject.getAll pages through them all.";
const NONE: [&str; 0] = [];

#[test]
fn the_outline_escapes_what_could_break_a_line() {
    let game = Game::with_objects([(r#""A\r\nB\tC\u001bD\u0085E\u2028F é""#, 0)]);
    assert_eq!(game.result("debug.hierarchy", json!({})), concat!(r"▶ A\r\nB\tC\u001bD\u0085E\u2028F é", "\n"));
}

#[test]
fn a_tree_holds_twenty_thousand_children() {
    let crowd = std::iter::repeat_n(("Extra", 1), 20_000);
    let game = Game::with_objects([("Crowd", 0), ("Stage", 0), ("Star", 2)].into_iter().chain(crowd));
    let answer = game.answer("scene.getData", json!({"depth": 1}));
    let roots = &answer.result["rootObjects"];
    assert_eq!((roots[0]["children"].as_array().unwrap().len(), roots[1].get("children")), (20_000, None));
    assert_eq!(answer.warnings, [TOO_LARGE]);
}

#[test]
fn a_tree_warns_of_its_depth_only_when_it_is_cut() {
    let game = Game::with_objects((1..=52).map(|level| (format!("Bone{level}"), level - 1)));
    let warnings = |name| game.answer("gameobject.getData", json!({"name": name, "depth": 99})).warnings;
    assert_eq!(warnings("Bone1"), [TOO_LARGE]);
    assert_eq!(warnings("Bone2"), NONE);
}

#[test]
fn a_whole_path_is_not_ambiguous() {
    let game = Game::with_objects([("Town", 0), ("House", 1), ("Door", 2), ("House", 0), ("Door", 4)]);
    let read = |name| game.answer("gameobject.getData", json!({"name": name}));
    assert_eq!(read("house/door").result["path"], "House/Door");
    assert_eq!(read("house/door").warnings, NONE);
    assert!(read("House").warnings[0].starts_with("2 objects match"));
}

#[test]
fn an_empty_cursor_asks_for_the_first_page() {
    let game = Game::with_objects([("Room", 0)]);
    assert_eq!(game.result("debug.hierarchy", json!({"cursor": ""})), json!({"items": ["▶ Room"], "total": 1}));
}

#[test]
fn a_bare_list_that_is_cut_names_the_next_cursor() {
    let game = Game::with_objects(std::iter::repeat_n(("Extra", 0), 1_001));
    let expected = "Only the first 1000 of 1001 are shown. For more, call again with cursor \"1000\".";
    assert_eq!(game.answer("debug.hierarchy", json!({})).warnings, [expected]);
}

#[test]
fn a_search_says_when_only_inactive_objects_match() {
    let game = Game::demo();
    let warnings = |tag| game.answer("gameobject.find", json!({"tag": tag})).warnings;
    assert_eq!(warnings("Respawn"), ["Only inactive objects match (1). Pass includeInactive: true to see them."]);
    assert_eq!([warnings("Enemy"), warnings("Finish")], [NONE; 2]);
}

#[test]
fn a_package_that_another_needs_is_listed_as_indirect() {
    let game = Game::demo();
    let lock = json!({"dependencies": {"com.example.maths": {"version": "1.2.0", "depth": 1, "source": "registry"}}});
    game.write("Packages/packages-lock.json", lock.to_string());
    let packages = &game.result("package.list", json!({}))["packages"];
    assert_eq!(each(packages, "name"), json!(["com.demo.tools", "com.example.maths"]));
    assert_eq!(each(packages, "direct"), json!([true, false]));
}

#[test]
fn the_session_names_the_project_s_folder() {
    let info = Game::demo().result("session.getInfo", json!({}));
    assert_eq!(info["dataPath"], format!("{}/Assets", info["projectPath"].as_str().unwrap()));
}

#[test]
fn errors_are_counted_before_they_are_cut() {
    let game = Game::demo();
    game.write("Logs/Editor.log", "Assets/A.cs(1,1): error CS1: first\nAssets/A.cs(2,1): error CS2: second\n");
    let result = game.result("console.getErrors", json!({"count": 1}));
    assert_eq!((&result["count"], &result["total"]), (&json!(1), &json!(2)));
}

#[test]
fn a_filter_is_words_in_any_order_and_several_types_are_alternatives() {
    let game = Game::demo();
    let materials = game.result("material.list", json!({"filter": "metal red"}));
    assert_eq!(each(&materials["materials"], "name"), json!(["RedMetal"]));
    for parameters in [json!({"query": "t:Shader t:Texture"}), json!({"query": "t:Shader", "type": "Texture"})] {
        assert_eq!(each(&game.result("asset.find", parameters)["assets"], "name"), json!(["Tinted", "Grid"]));
    }
}

#[test]
fn an_unlit_material_has_a_base_colour() {
    let game = Game::demo();
    game.edit("Assets/Materials/RedMetal.mat", "- _Color:", "- _UnlitColor:");
    assert_eq!(game.result("material.getInfo", json!({"name": "RedMetal"}))["properties"]["color"], "CC3333FF");
}

#[test]
fn a_reference_within_an_asset_has_the_asset_s_guid() {
    let (game, path) = (Game::demo(), "Assets/Data/Sword.asset");
    game.edit("Assets/Scripts/WeaponData.cs", "public int", "public WeaponData upgrade; public int");
    game.edit(path, "  damage:", "  upgrade: {fileID: 11400000}\n  damage:");
    let field = game.result("scriptableobject.getField", json!({"path": path, "field": "upgrade"}));
    assert_eq!(field["value"]["guid"], game.guid(path));
}

#[test]
fn each_command_of_a_batch_has_its_own_details_code_and_warnings() {
    let commands = json!([
        {"tool": "gameobject.find", "params": {"tag": "Respawn"}},
        {"tool": "batch.execute", "params": {"commands": [{"tool": "script.list", "params": {"cursor": "next"}}]}},
    ]);
    let failure = Game::demo().call("batch.execute", json!({"commands": commands})).unwrap_err();
    let error = "cursor must be the nextCursor of an earlier page.";
    let message = format!("Command 2 of 2 (batch.execute) failed: Command 1 of 1 (script.list) failed: {error}");
    assert_eq!(failure.message, message);

    let rows = &failure.details.as_ref().unwrap()["results"];
    let inner =
        json!({"success": false, "tool": "script.list", "result": null, "error": error, "code": "invalid-arguments"});
    assert_eq!(rows[1]["result"]["results"], json!([inner]));
    assert_eq!(failure.warnings.len(), 1);
    assert_eq!(each(rows, "warnings"), json!([failure.warnings, null]));
}

#[test]
fn an_atomic_batch_stops_at_its_first_failure() {
    let commands = json!([{"tool": "transform.getScale", "params": {"name": "Nobody"}}, {"tool": "scene.list"}]);
    let failure = Game::demo().call("batch.execute", json!({"commands": commands, "atomic": true})).unwrap_err();
    let details = failure.details.as_ref().unwrap();
    assert_eq!(json!([details["executed"], details["rolledBack"], details["notRestored"]]), json!([1, true, []]));
}
