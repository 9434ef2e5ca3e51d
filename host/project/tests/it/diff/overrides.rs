//! What prefab instances override.

use super::{ENEMY, SAME, after_edits, edited, shown};
use crate::game::{Game, MAIN};
use crate::saved::{instance, reference};

const ELITE: &str = "Assets/Prefabs/EliteEnemy.prefab";

#[test]
fn an_override_is_shown_under_the_object_that_it_affects_beside_the_prefab_s_value() {
    let game = Game::demo();
    let enemy = game.guid(ENEMY);
    let gold = reference(2_100_000, &game.guid("Assets/Materials/OldGold.mat"));
    let before =
        instance(5_000, &enemy, &[(3000, "m_Name", "Grunt"), (3005, "health", "20"), (3004, "m_IsTrigger", "1")]);
    let after = instance(
        5_000,
        &enemy,
        &[(3103, "m_Materials.Array.data[0]", &gold), (3005, "health", "30"), (3000, "m_Name", "Thug")],
    );
    let expected = [
        "Thug",
        r#"renamed: "Grunt" → "Thug"  (override changed)"#,
        "BoxCollider.m_IsTrigger: 1 → 0  (override removed)",
        "Enemy.health: 20 → 30  (override changed)",
        "Thug/Shield",
        "MeshRenderer.m_Materials[0]: Assets/Materials/Steel.mat (Material) → Assets/Materials/OldGold.mat (Material)  (override added)",
    ];
    assert_eq!(shown(&game, MAIN, &before, &after), expected);
}

#[test]
fn reordered_overrides_and_one_that_repeats_the_prefab_are_no_difference() {
    let game = Game::demo();
    let enemy = game.guid(ENEMY);
    let before = instance(5_000, &enemy, &[(3005, "health", "20"), (3001, "m_LocalPosition.x", ".100000001")]);
    let changes = [
        (3001, "m_LocalRotation.w", "1"),
        (3001, "m_LocalRotation.x", "-0"),
        (3001, "m_LocalEulerAnglesHint.x", "9"),
        (3001, "m_LocalPosition.x", "0.1"),
        (3005, "health", "20"),
    ];
    assert_eq!(shown(&game, MAIN, &before, &instance(5_000, &enemy, &changes)), SAME);
}

#[test]
fn a_part_that_an_instance_removes_or_gets_back_is_named() {
    let game = Game::demo();
    let enemy = game.guid(ENEMY);
    let shield = format!("m_RemovedGameObjects:\n    - {}", reference(3100, &enemy));
    let collider = format!("m_RemovedComponents:\n    - {}", reference(3004, &enemy));
    let expected =
        ["EliteEnemy", "removed BoxCollider  (override added)", "EliteEnemy/Shield", "added  (override removed)"];
    let edits = [(shield.as_str(), "m_RemovedGameObjects: []"), ("m_RemovedComponents: []", &collider)];
    assert_eq!(after_edits(&game, ELITE, &edits), expected);
}

#[test]
fn an_instance_moves_and_is_replaced_as_an_object_does() {
    let game = Game::demo();
    let edits = [
        ("m_TransformParent: {fileID: 501}", "m_TransformParent: {fileID: 0}"),
        ("  - {fileID: 601}\n", ""),
        ("m_Roots:\n", "m_Roots:\n  - {fileID: 600}\n"),
    ];
    assert_eq!(after_edits(&game, MAIN, &edits), ["Grunt", r#"moved: "Enemies/Grunt" → "Grunt""#]);

    let before = instance(5_000, &game.guid(ENEMY), &[]);
    let expected = ["EliteEnemy", "m_SourcePrefab: Assets/Prefabs/Enemy.prefab → Assets/Prefabs/EliteEnemy.prefab"];
    assert_eq!(shown(&game, MAIN, &before, &edited(&before, &[(&game.guid(ENEMY), &game.guid(ELITE))])), expected);
}

#[test]
fn an_override_without_a_known_target_is_still_shown() {
    let game = Game::demo();
    let compare = |source: &str| {
        let [before, after] = ["1", "2"].map(|value| instance(5_000, source, &[(77, "m_Mass", value)]));
        shown(&game, MAIN, &before, &after)
    };
    assert_eq!(compare(&game.guid(ENEMY)), ["Enemy", "(part 77).m_Mass: 1 → 2  (stale override changed)"]);
    assert_eq!(
        compare(&game.add_imported("Assets/Ship.fbx", "")),
        ["Ship", "(part 77).m_Mass: 1 → 2  (override changed)"]
    );
}
