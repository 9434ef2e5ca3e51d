//! The plugin's tools that work through Editor calls.

use serde_json::{Value, json};

use super::{Game, MAIN, summarise};
use crate::support::{Scratch, assert_failure, result_of};

/// An object as the stock add-on lists it: with no id and no path.
fn row(name: &str, x: f64, components: Value, children: &[Value]) -> Value {
    json!({
        "name": name, "tag": "Untagged", "layer": "Default", "active": true, "components": components, "children": children,
        "position": {"x": x, "y": 0, "z": 0}, "rotation": {"x": 0, "y": 0, "z": 0}, "scale": {"x": 1, "y": 1, "z": 1},
    })
}

fn stock_editor(roots: Vec<Value>) -> impl FnMut(&Value) -> Value {
    move |command| {
        let result = match command["tool"].as_str().unwrap() {
            "scene.getData" => json!({"name": "Level", "rootObjects": roots}),
            "component.get" => json!({"fields": {"enabled": command["arguments"]["gameObject"] != "Muted"}}),
            _ => json!({"success": true}),
        };
        json!({"success": true, "result": result})
    }
}

#[test]
fn a_saved_scene_is_audited() {
    let game = Game::demo();
    game.delete_asset("Assets/Scripts/Player.cs");
    game.edit(MAIN, "{x: 20, y: 1, z: 20}", "{x: -20, y: 0, z: 20}");
    game.edit(MAIN, "{x: 0, y: 3, z: 0}", "{x: NaN, y: 3, z: 0}");
    game.edit(MAIN, "{x: 0, y: 0, z: 5}", "{x: 0, y: 0, z: 500000}");
    game.edit(MAIN, "m_Name: Checkpoint\n  m_TagString: Respawn", "m_Name: GameObject (2)\n  m_TagString: Untagged");
    let expected = [
        "invalid-transform | Directional Light",
        "zero-scale | Ground",
        "negative-collider-scale | Ground",
        "missing-script | Player",
        "far-from-origin | Enemies",
        "empty-object | GameObject (2)",
    ];
    assert_eq!(summarise(&game.result("project.auditScene", json!({}))["findings"], &["kind", "object"]), expected);
    assert_eq!(game.result("project.auditScene", json!({"scene": "Menu"}))["total"], 0);
}

#[test]
fn an_audit_reaches_more_children_than_one_reply_holds() {
    let game = Game::demo_with(|scratch| scratch.config("[limits]\nguest_timeout_ms = 120_000"));
    let object = |id: i32| {
        let (name, father) = match id {
            1 => ("Crowd", 0),
            20_002 => ("GameObject", 100_001),
            20_003 => ("GameObject", 0),
            _ => ("Extra", 100_001),
        };
        format!(
            "--- !u!1 &{id}\nGameObject:\n  m_Name: {name}\n--- !u!4 &{}\nTransform:\n  \
             m_GameObject: {{fileID: {id}}}\n  m_Father: {{fileID: {father}}}\n",
            id + 100_000
        )
    };
    game.write(MAIN, (1..=20_003).map(object).collect::<String>());
    let result = game.result("project.auditScene", json!({}));
    assert_eq!(result["checked"], 20_003);
    assert_eq!(summarise(&result["findings"], &["object"]), ["Crowd/GameObject", "GameObject"]);
}

#[test]
fn an_audit_reaches_below_the_depth_of_one_reply() {
    let game = Game::demo();
    let link = |id: i32| {
        let (transform, father) = (id + 1_000, if id == 1 { 0 } else { id + 999 });
        format!(
            "--- !u!1 &{id}\nGameObject:\n  m_Name: GameObject\n--- !u!4 &{transform}\nTransform:\n  \
             m_GameObject: {{fileID: {id}}}\n  m_Father: {{fileID: {father}}}\n"
        )
    };
    game.write(MAIN, (1..=130).map(link).collect::<String>());
    let result = game.result("project.auditScene", json!({}));
    assert_eq!((&result["checked"], &result["total"]), (&json!(130), &json!(1)));
}

#[test]
fn a_stock_editor_s_scene_is_audited() {
    let game = Game::demo();
    let (ears, mesh) = (json!(["Transform", "AudioListener"]), json!(["Transform", "MeshRenderer"]));
    let crates = [
        row("Crate", 1.0, mesh.clone(), &[]),
        row("Crate (1)", 1.0, mesh.clone(), &[]),
        row("Crate (2)", 2.0, mesh, &[]),
    ];
    let mut roots = ["Camera", "Muted", "Drone"].map(|name| row(name, 0.0, ears.clone(), &[])).to_vec();
    roots.push(row("Props", 0.0, json!(["Transform", null]), &crates));
    let _editor = game.gateway.register("Demo").answer_with(&game.scratch.text_path("Game"), stock_editor(roots));
    let expected = [
        "missing-script | Level | Props",
        "stacked-duplicate | Level | Props/Crate (1)",
        "several-audio-listeners | Level | Drone",
    ];
    assert_eq!(game.findings("project.auditScene"), expected);
}

#[test]
fn snapping_moves_parents_first_and_only_what_it_can_single_out() {
    let game = Game::demo_with(Scratch::opted_in);
    let plain = |name, x, children: &[Value]| row(name, x, json!(["Transform"]), children);
    let roots = vec![
        plain("Cart", 0.7, &[plain("Wheel", 2.0, &[])]),
        plain("Wheel", 1.5, &[]),
        plain("Twin", 0.2, &[]),
        plain("Twin", 0.3, &[]),
        row("Canvas", 0.3, json!(["RectTransform"]), &[]),
    ];
    let editor = game.gateway.register("Demo").answer_with(&game.scratch.text_path("Game"), stock_editor(roots));
    let snap = |parameters| game.gateway.confirm("project.snapToGrid", parameters);
    let moves = || {
        let calls = editor.take_received().into_iter().filter(|call| call["tool"] == "transform.setPosition");
        calls
            .map(|call| (call["arguments"]["name"].clone(), call["arguments"]["x"].as_f64().unwrap()))
            .collect::<Vec<_>>()
    };

    assert_failure(&game.call("project.snapToGrid", json!({})), "refused", "confirm");
    assert_failure(&snap(json!({"gridSize": 0})), "tool-failed", "gridSize");
    assert_failure(&snap(json!({"names": ["Cart", "Horse"]})), "tool-failed", "no object \\\"Horse");
    assert_failure(&snap(json!({"maxMoves": 1})), "tool-failed", "nothing was moved");
    assert_eq!(moves(), []);

    let result = result_of(snap(json!({"gridSize": 0.5})));
    assert_eq!(moves(), [(json!("Cart"), 0.5)]);
    assert_eq!(summarise(&result["skipped"], &["path"]), ["Twin", "Twin", "Canvas"]);
    assert_eq!(result["unchanged"], 1);
    result_of(snap(json!({"names": ["Cart/Wheel", "Cart"]})));
    assert_eq!(moves(), [(json!("Cart"), 1.0), (json!("/Cart/Wheel"), 2.0)]);
}

#[test]
fn snapping_needs_a_running_editor() {
    let game = Game::demo_with(Scratch::opted_in);
    let before = game.read(MAIN);
    assert_failure(&game.gateway.confirm("project.snapToGrid", json!({})), "needs-live-editor", "running Editor");
    assert_eq!(game.read(MAIN), before);
}
