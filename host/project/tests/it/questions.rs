//! The questions that only saved files answer.

use serde_json::{Value, json};

use crate::game::{Game, MAIN};
use crate::saved::{BUTTON, assert_says, behaviour, event, instance, lines, object, reference, scripted};

/// A `Tower` prefab, and a scene with two instances of it and one `Cannon`, which is a subclass.
fn towers() -> Game {
    let game = Game::demo();
    let source = "class Tower : MonoBehaviour { [FormerlySerializedAs(\"reach\")] public float range; public bool armed; \
                  public Shot[] shots; public void Fire() { } [System.Serializable] public class Shot { public int range; } }";
    let tower = game.add("Assets/T/Tower.cs", source);
    let cannon = game.add("Assets/T/Cannon.cs", "class Cannon : Tower { }");
    let saved = scripted("Tower", &tower, "range: 5\narmed: 1\nshots:\n- range: 2")
        + &behaviour(13, 10, BUTTON, &event("m_OnClick", &[(12, "Fire", 1)]));
    let prefab = game.add("Assets/T/Tower.prefab", saved);
    let north = [
        (10, "m_Name", "North"),
        (10, "m_IsActive", "0"),
        (12, "range", "9.5"),
        (12, "armed", "1"),
        (12, "gone", "1"),
        (99, "x", "1"),
    ];
    let south = [
        (10, "m_Name", "South"),
        (12, "shots.Array.data[0].range", "3"),
        (13, "m_OnClick.m_PersistentCalls.m_Calls.Array.data[0].m_MethodName", "Aim"),
    ];
    let removal = format!("    m_RemovedComponents:\n    - {}\n", reference(13, &prefab));
    let stub = format!(
        "--- !u!1 &7 stripped\nGameObject:\n  m_CorrespondingSourceObject: {}\n  m_PrefabInstance: {{fileID: 100}}\n",
        reference(10, &prefab)
    );
    let light = "--- !u!108 &8\nLight:\n  m_GameObject: {fileID: 7}\n  m_Intensity: 2\n";
    let own = object(300, "Gun") + &behaviour(302, 300, &cannon, "reach: 20\narmed: 0\nshots: []");
    game.add(
        "Assets/T/Wall.unity",
        [&instance(100, &prefab, &north), &removal, &stub, light, &instance(200, &prefab, &south), &own].concat(),
    );
    game
}

#[test]
fn a_query_counts_instances_inactive_objects_and_subclasses() {
    let game = towers();
    let query = |parameters| {
        let mut rows = lines(&game.result("scene.query", parameters)["rows"], "object values");
        rows.sort();
        rows
    };
    assert_eq!(query(json!({"component": "Tower"})).len(), 4);
    assert_eq!(
        query(json!({"component": "Tower", "where": {"range": {"gt": 5}}})),
        [r#"Gun | {"range":20}"#, r#"North | {"range":9.5}"#]
    );
    let narrow =
        json!({"name": "s*H", "where": {"armed": true}, "fields": ["shots[0].range"], "in": ["Assets/T/Wall.unity"]});
    assert_eq!(query(narrow), [r#"South | {"shots[0].range":3,"armed":true}"#]);
    assert_eq!(
        query(json!({"component": "Light", "layer": "default", "fields": ["intensity"], "in": "Assets/T"})),
        [r#"North | {"intensity":2}"#]
    );
}

#[test]
fn a_query_says_what_it_could_not_search_or_find() {
    let game = towers();
    game.write(MAIN, "<<<<<<< HEAD\n");
    let warnings = game.answer("scene.query", json!({"component": "Tower", "where": {"rnage": 1}})).warnings;
    assert_says(&warnings, "Main.unity was not searched");
    assert_says(&warnings, "has a saved field");
    assert_says(game.call("scene.query", json!({"where": {"range": {"above": 1}}})), "no operator");
    assert_says(game.call("scene.query", json!({"in": ["Assets/Nowhere"]})), "does not exist");
}

#[test]
fn an_instance_s_differences_leave_out_what_is_equal_and_mark_what_is_stale() {
    let game = towers();
    let result = game.result("prefab.getOverrides", json!({"scene": "Wall", "name": "North"}));
    let expected = [
        "renamed | North | Tower | North",
        "changed | North | m_IsActive | 0",
        "changed | North | Tower | range | 5 | 9.5",
        "changed | North | Tower | gone | 1 | true",
        "changed | North | x | 1 | true",
        "removed | North | Button",
        "added | North | Light",
    ];
    assert_eq!(lines(&result["differences"], "kind object component field before after stale"), expected);
    assert_says(
        game.call("prefab.getOverrides", json!({"scene": "Wall", "name": "Gun"})),
        "not a part of a prefab instance",
    );
}

#[test]
fn an_object_says_which_prefab_it_comes_from() {
    let game = towers();
    let prefab = |name| game.result("gameobject.getData", json!({"scene": "Wall", "name": name}))["prefab"].take();
    assert_eq!(
        [prefab("South"), prefab("Gun")],
        [json!({"source": "Assets/T/Tower.prefab", "isRoot": true}), Value::Null]
    );
}

#[test]
fn event_calls_are_listed_where_they_are_saved_or_overridden() {
    let game = towers();
    let calls = |parameters| {
        lines(&game.result("script.findEventCalls", parameters)["events"], "object target targetType method exists")
    };
    assert_eq!(
        calls(json!({"type": "Tower"})),
        ["Tower | Tower | Tower | Fire | true", "South | South | Tower | Aim | false"]
    );
    assert_eq!([calls(json!({"method": "aim"})).len(), calls(json!({"type": "Enemy"})).len()], [1, 0]);
}

fn clip(game: &Game) {
    let script = reference(11_500_000, &game.guid("Assets/T/Cannon.cs"));
    let curve = format!("  - attribute: range\n    path: Top\n    classID: 114\n    script: {script}\n");
    let rest = "  m_ScaleCurves:\n  - path: Base\n  m_Events:\n  - time: 0.5\n    functionName: Fire\n";
    game.add(
        "Assets/T/Grow.anim",
        format!("--- !u!74 &7400000\nAnimationClip:\n  m_FloatCurves:\n{curve}  m_EditorCurves:\n{curve}{rest}"),
    );
}

#[test]
fn a_field_s_uses_are_its_values_overrides_and_bindings_and_not_a_namesake_s() {
    let game = towers();
    clip(&game);
    let uses = |kind| {
        lines(
            &game.result("script.findFieldUses", json!({"type": kind, "field": "range"}))["uses"],
            "kind object field value",
        )
    };
    assert_eq!(
        uses("Tower"),
        [
            "animation | Top | range",
            "value | Tower | range | 5",
            "override | North | range | 9.5",
            "value | Gun | reach | 20"
        ]
    );
    assert_eq!(uses("Tower.Shot"), ["value | Tower | shots[0].range | 2", "override | South | shots[0].range | 3"]);
}

fn summary(game: &Game, path: &str, select: &str) -> Value {
    game.result("asset.describe", json!({"path": path, "select": select}))["summary"].take()
}

#[test]
fn a_clip_gives_its_bindings_and_events() {
    let game = towers();
    clip(&game);
    let clip = summary(&game, "Assets/T/Grow.anim", "");
    assert_eq!(
        lines(&clip["bindings"], "object component field"),
        ["Base | Transform | m_LocalScale", "Top | Cannon | range"]
    );
    assert_eq!(clip["events"], json!([{"time": 0.5, "method": "Fire"}]));
}

#[test]
fn an_animator_gives_its_states_and_transitions_even_with_a_loop_of_machines() {
    let game = Game::demo();
    let controller = "\
--- !u!91 &9100000
AnimatorController:
  m_AnimatorParameters:
  - {m_Name: Speed, m_Type: 1, m_DefaultFloat: 0.5}
  m_AnimatorLayers:
  - {m_Name: Legs, m_StateMachine: {fileID: 1}}
--- !u!1107 &1
AnimatorStateMachine:
  m_ChildStates:
  - m_State: {fileID: 3}
  m_ChildStateMachines:
  - m_StateMachine: {fileID: 2}
  m_DefaultState: {fileID: 3}
--- !u!1107 &2
AnimatorStateMachine:
  m_Name: Air
  m_ChildStates:
  - m_State: {fileID: 4}
  m_ChildStateMachines:
  - m_StateMachine: {fileID: 1}
--- !u!1102 &3
AnimatorState:
  m_Name: Idle
  m_Transitions:
  - {fileID: 5}
--- !u!1102 &4
AnimatorState:
  m_Name: Fall
--- !u!1101 &5
AnimatorStateTransition:
  m_Conditions:
  - {m_ConditionMode: 3, m_ConditionEvent: Speed, m_EventTreshold: 0.1}
  - {m_ConditionMode: 2, m_ConditionEvent: Grounded}
  m_DstState: {fileID: 4}
";
    game.add("Assets/Hero.controller", controller);
    let part = |select| summary(&game, "Assets/Hero.controller", select);
    assert_eq!(part("parameters"), json!([{"name": "Speed", "type": "Float", "default": 0.5}]));
    assert_eq!(lines(&part("layers[0].states"), "name"), ["Idle", "Air/Fall"]);
    assert_eq!(
        part("layers[0].transitions"),
        json!([{"from": "Idle", "to": "Air/Fall", "conditions": ["Speed > 0.1", "!Grounded"]}])
    );
}

#[test]
fn settings_name_their_tags_layers_and_collision_pairs() {
    let game = Game::demo();
    let layers = format!("  - Default\n{}  - Ghost\n", "  - \n".repeat(8));
    game.write(
        "ProjectSettings/TagManager.asset",
        format!("--- !u!78 &1\nTagManager:\n  tags:\n  - Loot\n  layers:\n{layers}"),
    );
    let matrix = format!("fffdffff{}feffffff{}", "ffffffff".repeat(8), "ffffffff".repeat(22));
    game.write(
        "ProjectSettings/DynamicsManager.asset",
        format!("--- !u!55 &1\nPhysicsManager:\n  m_LayerCollisionMatrix: {matrix}\n"),
    );
    assert_eq!(summary(&game, "ProjectSettings/TagManager.asset", "layers[1]"), json!({"index": 9, "name": "Ghost"}));
    assert_eq!(summary(&game, "ProjectSettings/DynamicsManager.asset", "ignoredPairs"), json!([["Default", "Ghost"]]));
}

#[test]
fn an_importer_lists_only_the_platforms_that_override_it() {
    let game = Game::demo();
    let platforms = "  - {buildTarget: DefaultTexturePlatform, textureCompression: 2}\n  - {buildTarget: WebGL, overridden: 0}\n  \
                     - {buildTarget: Android, overridden: 1, maxTextureSize: 512, textureFormat: 50}\n";
    game.add_imported(
        "Assets/A.png",
        &format!("TextureImporter:\n  mipmaps: {{sRGBTexture: 0}}\n  isReadable: 1\n  platformSettings:\n{platforms}"),
    );
    let texture = summary(&game, "Assets/A.png", "");
    assert_eq!(lines(&json!([texture]), "sRGB readWrite compression"), ["false | true | High"]);
    assert_eq!(texture["platformOverrides"], json!([{"platform": "Android", "maxSize": 512, "format": "ASTC_6x6"}]));
}

#[test]
fn no_new_tool_shows_the_stock_add_on_s_token() {
    let game = Game::demo();
    let script = game.add("Assets/Conf.cs", "class Conf : ScriptableObject { public string gatewayUrl, apiToken; }");
    game.add("Assets/Renamed.asset", behaviour(11_400_000, 0, &script, "gatewayUrl: x\napiToken: hunter2"));
    assert_says(game.call("asset.describe", json!({"path": "Assets/Renamed.asset"})), "no tool reads it");
    assert_eq!(game.result("script.findFieldUses", json!({"type": "Conf", "field": "apiToken"}))["total"], 0);
}
