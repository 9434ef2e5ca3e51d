//! The calls that are tried. Each change names only what is in the scratch folder or scene.

use serde_json::json;

use super::scratch::Scratch;
use super::trial::{Outcome, Step, Trial, step};

pub async fn take(trial: &mut Trial, scratch: &Scratch) {
    for read in reads() {
        trial.take(read).await;
    }
    for opening in open_scene(scratch) {
        // New objects go to the active scene, which must not be the user's.
        if !trial.take(opening).await {
            return trial.note(Outcome::Skipped, "the changes", "They need the scratch scene.");
        }
    }
    for change in objects(scratch).into_iter().chain(assets(scratch)) {
        trial.take(change).await;
    }
}

/// The session must outlive a reload.
pub async fn reload(trial: &mut Trial) {
    trial.take(step("editor.domainReload", json!({}))).await;
    trial.take(step("editor.getState", json!({})).giving("/result/isCompiling", false)).await;
}

fn reads() -> Vec<Step> {
    vec![
        step("session.getInfo", json!({})),
        step("console.getLogs", json!({"count": 0})),
        step("editor.getSelection", json!({})),
        step("editor.getStats", json!({})),
        step("editor.listWindows", json!({})),
        step("menu.list", json!({"filter": "Light"})),
        step("script.lookUp", json!({"type": "UnityEngine.Transform", "member": "position"}))
            .giving("/result/kind", "class"),
    ]
}

fn open_scene(scratch: &Scratch) -> Vec<Step> {
    let scene = scratch.scene();
    vec![
        step("scene.create", json!({"path": scene, "mode": "Additive", "empty": true})),
        step("scene.setActive", json!({"name": scene})),
        step("scene.getActive", json!({})).giving("/result/path", scene),
    ]
}

fn objects(scratch: &Scratch) -> Vec<Step> {
    let [cube, lamp, copy, absent] = ["cube", "lamp", "copy", "absent"].map(|role| format!("{}-{role}", scratch.name));
    let light = json!({"gameObject": lamp, "type": "UnityEngine.Light"});
    let rolled_back = [
        json!({"tool": "transform.setPosition", "params": {"name": cube, "y": 9}}),
        json!({"tool": "gameobject.destroy", "params": {"name": absent}}),
    ];
    vec![
        step("gameobject.create", json!({"name": cube, "primitive": "Cube", "position": {"x": 1, "y": 2, "z": 3}}))
            .giving("/result/position/y", 2),
        step("transform.setPosition", json!({"name": cube, "y": 5})).giving("/result/position/y", 5),
        step("batch.execute", json!({"commands": rolled_back, "atomic": true})).failing().giving("/details/errors", 1),
        step("transform.getPosition", json!({"name": cube})).giving("/result/y", 5),
        step("gameobject.create", json!({"name": lamp})),
        step("gameobject.setParent", json!({"child": lamp, "parent": cube}))
            .giving("/result/path", format!("{cube}/{lamp}")),
        step("component.add", light.clone()),
        step(
            "component.set",
            json!({"gameObject": lamp, "type": "UnityEngine.Light", "field": "color", "value": "red"}),
        ),
        step("component.get", light).giving("/result/fields/m_Color/g", 0),
        step("gameobject.duplicate", json!({"name": lamp, "newName": copy})),
        step("gameobject.setActive", json!({"name": copy, "active": false})).giving("/result/active", false),
        step("gameobject.destroy", json!({"name": copy})),
        step("gameobject.getData", json!({"name": cube})).giving("/result/childCount", 1),
        step("debug.screenshot", json!({"frame": cube, "width": 64, "height": 64})).giving("/result/width", 64),
        step("script.execute", json!({"code": "1 + 1"})).giving("/result/result", 2),
    ]
}

fn assets(scratch: &Scratch) -> Vec<Step> {
    let [cube, instance] = ["cube", "instance"].map(|role| format!("{}-{role}", scratch.name));
    let files = ["Red.mat", "Grid.png", "Cube.prefab", "Copy.mat", "Moved.mat"];
    let [material, texture, prefab, copy, moved] = files.map(|file| format!("{}/{file}", scratch.folder()));
    vec![
        step("material.create", json!({"path": material, "name": "Red", "color": "#FF0000"})),
        step("material.assign", json!({"target": cube, "material": material})).giving("/result/material", "Red"),
        step("asset.copy", json!({"source": material, "destination": copy})),
        step("asset.move", json!({"source": copy, "destination": moved})),
        step("material.getInfo", json!({"path": moved})).giving("/result/name", "Moved"),
        step("texture.create", json!({"path": texture, "width": 8, "height": 8})),
        step("asset.setImporter", json!({"path": texture, "settings": {"isReadable": true}}))
            .giving("/result/settings/isReadable", true),
        step("prefab.create", json!({"source": cube, "path": prefab})),
        step("prefab.instantiate", json!({"path": prefab, "newName": instance})),
        step("transform.setScale", json!({"name": instance, "x": 2})),
        step("prefab.revert", json!({"name": instance})).giving("/result/hadOverrides", true),
        step("transform.getScale", json!({"name": instance})).giving("/result/x", 1),
        // With the path, it fails if the user has meanwhile made another scene the active one.
        step("scene.save", json!({"path": scratch.scene()})),
        step("prefab.open", json!({"path": prefab})),
        step("scene.listOpen", json!({})).giving("/result/prefabMode/path", prefab),
    ]
}
