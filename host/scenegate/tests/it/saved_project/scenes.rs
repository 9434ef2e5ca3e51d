use serde_json::json;

use super::{Game, MAIN, NONE, PLAYER, files_in, summarise};
use crate::support::{assert_failure, assert_mentions};

const OUTLINE: &str = "\
▶ Main Camera [Camera, AudioListener]
▶ Directional Light [Light]
▶ Ground [MeshFilter, MeshRenderer, BoxCollider]
▶ Player [MeshFilter, MeshRenderer, Rigidbody, Player]
  ▶ Hand
    ▶ Sword [MeshFilter, MeshRenderer]
▶ Enemies
  ▶ Grunt [MeshFilter, MeshRenderer, BoxCollider, Enemy]
    ▶ Shield [MeshFilter, MeshRenderer]
  ▶ Boss [MeshFilter, MeshRenderer, BoxCollider, Enemy]
    ▶ Crown [MeshFilter, MeshRenderer]
▷ Checkpoint
";

#[test]
fn a_scene_shows_its_nested_prefabs_and_variants_expanded() {
    let reply = Game::demo().call("debug.hierarchy", json!({}));
    assert_eq!(reply, json!({"success": true, "result": OUTLINE, "source": "offline"}));
}

#[test]
fn files_with_a_byte_order_mark_and_windows_line_endings_read_the_same() {
    let game = Game::demo();
    let tools = ["scene.getData", "material.list", "package.list", "session.getInfo", "project.checkMetas"];
    let before = tools.map(|tool| game.call(tool, json!({})));
    for file in files_in(&game.path("")).iter().filter(|file| !file.ends_with(".png")) {
        game.write(file, format!("\u{feff}{}", game.read(file).replace('\n', "\r\n")));
    }
    assert_eq!(tools.map(|tool| game.call(tool, json!({}))), before);
}

#[test]
fn an_object_has_world_values_and_an_id_that_finds_it() {
    let game = Game::demo();
    let boss = game.result("gameobject.getData", json!({"name": "Enemies/Boss", "depth": 0}));
    let expected = json!({
        "name": "Boss", "id": boss["id"], "path": "Enemies/Boss", "tag": "Enemy", "layer": "Enemies", "active": true,
        "position": {"x": 3, "y": 0.5, "z": 5}, "rotation": {"x": 0, "y": 90, "z": 0}, "scale": {"x": 1, "y": 1, "z": 1},
        "components": ["Transform", "MeshFilter", "MeshRenderer", "BoxCollider", "Enemy"], "childCount": 1,
        "prefab": {"source": "Assets/Prefabs/EliteEnemy.prefab", "isRoot": true},
    });
    assert_eq!(boss, expected);
    let vector = |tool, name| game.result(tool, json!({"name": name}));
    assert_eq!(vector("transform.getRotation", &boss["id"]), json!({"success": true, "x": 0, "y": 90, "z": 0}));
    let sword = json!("sword");
    assert_eq!(vector("transform.getPosition", &sword), json!({"success": true, "x": 0.8, "y": 1.5, "z": -1.95}));
    assert_eq!(vector("transform.getScale", &sword), json!({"success": true, "x": 0.1, "y": 1, "z": 0.1}));
    assert_failure(&game.call("gameobject.getData", json!({"name": "/Boss"})), "tool-failed", "has no object");
}

#[test]
fn selectors_combine_and_a_type_matches_its_subclasses() {
    let game = Game::demo();
    game.add_asset("Assets/Scripts/Creature.cs", "public class Creature : Living {}");
    game.edit("Assets/Scripts/Enemy.cs", ": MonoBehaviour", ": Creature");
    let find = |parameters| summarise(&game.result("gameobject.find", parameters), &["name"]);
    assert_eq!(find(json!({"type": "Collider"})), ["Ground", "Grunt", "Boss"]);
    assert_eq!(find(json!({"type": "Living"})), ["Grunt", "Boss"]);
    assert_eq!(find(json!({"type": "Demo.Enemy", "name": "Boss", "tag": "Enemy"})), ["Boss"]);
    assert_eq!(find(json!({"type": "Other.Enemy"})), NONE);
    assert_eq!(find(json!({"tag": "Respawn"})), NONE);
    assert_eq!(find(json!({"tag": "Respawn", "includeInactive": true})), ["Checkpoint"]);
}

#[test]
fn a_name_that_repeats_is_warned_of_and_one_with_a_slash_is_found() {
    let game = Game::demo();
    game.edit(MAIN, "value: Grunt", "value: Boss");
    game.edit(MAIN, "m_Name: Ground", "m_Name: \"N/A \\U0001F600 \"");
    assert_mentions(&game.call("transform.getScale", json!({"name": "Boss"}))["warnings"], "2 objects match");
    assert_eq!(game.result("transform.getScale", json!({"name": "N/A 😀 "}))["x"], 20);
}

#[test]
fn a_scene_is_chosen_by_name_by_path_or_as_unity_left_it() {
    let game = Game::demo();
    let roots = |name| summarise(&game.result("scene.getData", json!({"name": name}))["rootObjects"], &["name"]);
    assert_eq!(roots("menu"), ["Main Camera", "Title Sword"]);
    assert_eq!(roots("assets\\prefabs\\eliteenemy.prefab"), ["EliteEnemy"]);
    let script = json!({"name": "Assets/Scripts/Player.cs"});
    assert_failure(&game.call("scene.getData", script), "tool-failed", "is not a scene");

    assert_eq!(game.result("scene.getActive", json!({}))["path"], MAIN);
    game.write("Library/LastSceneManagerSetup.txt", "sceneSetups:\n- path: Assets/Scenes/Menu.unity\n  isActive: 1\n");
    let active = game.result("scene.getActive", json!({}));
    assert_eq!(summarise(&json!([active]), &["name", "buildIndex", "rootCount"]), ["Menu | 1 | 2"]);
}

#[test]
fn pages_cover_a_list_once() {
    let game = Game::demo();
    let all = game.result("gameobject.getAll", json!({}));
    let first = game.result("gameobject.getAll", json!({"limit": 7, "maxCount": 2}));
    let second = game.result("gameobject.getAll", json!({"limit": 7, "cursor": first["nextCursor"]}));
    assert_eq!((&first["count"], &second["total"], second.get("nextCursor")), (&json!(7), &json!(12), None));
    assert_eq!(
        [first, second].map(|page| summarise(&page["objects"], &["id"])).concat(),
        summarise(&all["objects"], &["id"])
    );

    let lines = game.result("debug.hierarchy", json!({"limit": 1, "cursor": "4"}));
    assert_eq!(lines, json!({"items": ["  ▶ Hand"], "total": 12, "nextCursor": "5"}));
    assert_failure(&game.call("gameobject.getAll", json!({"cursor": "next"})), "invalid-arguments", "cursor");
}

#[test]
fn a_component_s_fields_are_typed_by_its_script_and_overridden_by_its_instances() {
    let game = Game::demo();
    let get = |object, kind| game.result("component.get", json!({"gameObject": object, "type": kind}));
    let player = get("Player", "Player");
    assert_eq!(summarise(&json!([player["fields"]]), &["speed", "canJump", "callSign"]), ["6.5 | true | 007"]);
    assert_eq!(player["fullType"], "Demo.Player");
    assert_eq!(player["fields"]["hand"]["path"], "Player/Hand");
    assert_eq!(player["fields"]["weapon"]["type"], "WeaponData");

    let boss = &get("Boss", "Enemy")["fields"];
    assert_eq!(
        (&boss["health"], &boss["lootTable"], &boss["target"]["path"]),
        (&json!(50), &json!([1, 5]), &json!("Player"))
    );
    assert_eq!(get("Boss", "Renderer")["fields"]["m_Materials"][0]["name"], "RedMetal");
    assert_eq!(get("Grunt", "Renderer")["fields"]["m_Materials"][0]["name"], "Steel");
    let absent = game.call("component.get", json!({"gameObject": "Hand", "type": "Light"}));
    assert_failure(&absent, "tool-failed", "Its components are: Transform");
}

#[test]
fn an_override_resizes_a_list_within_reason() {
    let game = Game::demo();
    let variant = "Assets/Prefabs/EliteEnemy.prefab";
    let get = || game.call("component.get", json!({"gameObject": "Boss", "type": "Enemy"}));
    game.edit(variant, "health\n      value: 50", "lootTable.Array.size\n      value: 3");
    assert_eq!(get()["result"]["fields"]["lootTable"], json!([1, 5, 5]));
    game.edit(variant, "size\n      value: 3", "size\n      value: 2000000000");
    assert_mentions(&get()["warnings"], "lootTable.Array.size was not applied");
}

#[test]
fn what_cannot_be_read_is_named() {
    let game = Game::demo();
    let read = || game.call("scene.getData", json!({}));
    let model = game.add_asset("Assets/Knight.fbx", "Kaydara");
    game.write(MAIN, game.read(MAIN).replace(&game.guid(PLAYER), &model));
    let partial = read();
    assert_mentions(&partial["warnings"], "Assets/Knight.fbx is a model");
    let player = &partial["result"]["rootObjects"][3];
    assert_eq!(
        (&player["name"], &player["partial"], &player["position"]["z"]),
        (&json!("Player"), &json!(true), &json!(-2.2))
    );

    game.write("Assets/Prefabs/Enemy.prefab.meta", "<<<<<<< HEAD");
    assert_mentions(&read()["warnings"], "Enemy.prefab.meta has a merge conflict");

    game.edit(MAIN, "  m_Name: Ground\n", "<<<<<<< HEAD\n  m_Name: Ground\n=======\n  m_Name: Floor\n>>>>>>> topic\n");
    assert_failure(&read(), "tool-failed", "merge conflict");
    game.write(MAIN, [0, 0, 0, 9, 0, 0]);
    assert_failure(&read(), "tool-failed", "binary-serialised");
    game.write(MAIN, "version https://git-lfs.github.com/spec/v1\n");
    assert_failure(&read(), "tool-failed", "git lfs pull");
}

#[test]
fn a_script_is_missing_only_when_no_absent_package_could_hold_it() {
    let game = Game::demo();
    game.delete_asset("Assets/Scripts/Player.cs");
    assert_mentions(&game.result("debug.hierarchy", json!({})), "Rigidbody, (missing script)]");
    game.require("com.example.movement", "1.0.0");
    let reply = game.call("debug.hierarchy", json!({}));
    assert_mentions(&reply["result"], "Rigidbody, (unknown script)]");
    assert_mentions(&reply["warnings"], "package that is not on disk");
}

#[test]
fn a_prefab_that_contains_itself_is_refused() {
    let game = Game::demo();
    game.write(PLAYER, game.read(PLAYER).replace(&game.guid("Assets/Prefabs/Sword.prefab"), &game.guid(PLAYER)));
    assert_failure(&game.call("scene.getData", json!({})), "tool-failed", "contains itself");
    assert!(game.findings("project.missingReferences").contains(&format!("prefab-cycle | {PLAYER}")));
}
