//! Searches find what a running Editor's would, and say why when they find nothing.

use serde_json::json;

use crate::game::{Game, MAIN, each};
use crate::saved::{BUTTON, NONE, assert_says, behaviour, object, scripted};

#[test]
fn a_type_finds_its_subclasses_also_through_ugui() {
    let game = Game::demo();
    let fancy = game.add("Assets/Fancy.cs", "class Fancy : UnityEngine.UI.Image { }");
    game.write(
        MAIN,
        scripted("Ok", BUTTON, "") + &object(20, "Icon") + &behaviour(22, 20, &fancy, "") + &object(30, "Bare"),
    );
    let find = |kind| each(&game.result("gameobject.find", json!({"type": kind})), "name");
    let found = ["Selectable", "Graphic", "UIBehaviour", "Behaviour"].map(find);
    assert_eq!(json!(found), json!([["Ok"], ["Icon"], ["Ok", "Icon"], ["Ok", "Icon"]]));
}

#[test]
fn a_type_that_nothing_declares_is_not_taken_for_one_that_is_unused() {
    let warnings = |kind| Game::demo().answer("gameobject.find", json!({"type": kind})).warnings;
    assert_says(warnings("Enemey"), "Check its spelling");
    assert_eq!([warnings("WeaponData"), warnings("Rigidbody2D")], [NONE, NONE]);
}

#[test]
fn labels_are_alternatives_and_narrow_a_search() {
    let game = Game::demo();
    game.add_imported("Assets/Oak.png", "labels:\n- Tree\n");
    game.add_imported("Assets/Fern.png", "labels:\n- Plant\n");
    let find = |query| each(&game.result("asset.find", json!({"query": query}))["assets"], "name");
    assert_eq!([find("l:tree l:plant"), find("l:Tree fern")], [json!(["Fern", "Oak"]), json!([])]);
}

#[test]
fn a_decomposed_name_is_found_as_it_is_typed() {
    let game = Game::demo();
    game.add("Assets/Cafe\u{301}.prefab", object(10, "x"));
    assert_eq!(game.result("asset.find", json!({"query": "café"}))["total"], 1);
    assert_eq!(
        game.result("gameobject.getData", json!({"scene": "Assets/Café.prefab", "name": "Café"}))["childCount"],
        0
    );
    assert_eq!(game.result("asset.getUsers", json!({"path": "Assets/Café.prefab"}))["total"], 0);
}

#[test]
fn an_empty_optional_argument_is_not_given() {
    let result = Game::demo().result("asset.find", json!({"query": "Grid", "type": "", "folder": "", "limit": ""}));
    assert_eq!(result["total"], 1);
}

#[cfg(unix)]
#[test]
fn a_linked_assets_folder_is_never_an_empty_project() {
    let (game, other) = (Game::demo(), Game::demo());
    std::fs::remove_dir_all(game.path("Assets")).unwrap();
    std::os::unix::fs::symlink(other.path("Assets"), game.path("Assets")).unwrap();
    for tool in
        ["asset.find", "material.list", "scene.query", "asset.findUnused", "script.findEventCalls", "debug.hierarchy"]
    {
        assert_says(game.call(tool, json!({})), "linked_folders");
    }
}
