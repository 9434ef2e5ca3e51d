//! Checks against public Unity projects, which are not in this repository. `SCENEGATE_REAL_PROJECTS` names a folder
//! that holds each project beside its `<name>.expected.json`.

use std::fs;
use std::path::PathBuf;

use serde_json::{Value, json};

use super::{Game, files_in, summarise};

const PROJECTS: [&str; 3] = ["mirror", "noteeditor", "unityctl"];

fn open(name: &str) -> (Game, Value) {
    let Some(folder) = std::env::var_os("SCENEGATE_REAL_PROJECTS").map(PathBuf::from) else {
        panic!("SCENEGATE_REAL_PROJECTS is not set");
    };
    let file = folder.join(format!("{name}.expected.json"));
    let expected = fs::read(&file).unwrap_or_else(|error| panic!("{}: {error}", file.display()));
    (Game::copy_of(&folder.join(name), |scratch| scratch), serde_json::from_slice(&expected).unwrap())
}

fn sorted(mut lines: Vec<String>) -> Value {
    lines.sort();
    json!(lines)
}

#[test]
fn references_are_the_expected_ones() {
    for name in PROJECTS {
        let (game, expected) = open(name);
        let references = expected["references"].as_object().unwrap();
        assert!(!references.is_empty(), "{name} expects no references");
        for (asset, files) in references {
            let result = game.result("project.findReferences", json!({"path": asset}));
            assert_eq!(sorted(summarise(&result["references"], &["path"])), *files, "{name}: {asset}");
        }
    }
}

#[test]
fn fifty_scenes_match_and_every_other_scene_and_prefab_gives_objects() {
    let mut matched = 0;
    for name in PROJECTS {
        let (game, expected) = open(name);
        for file in files_in(&game.path("")).iter().filter(|file| file.ends_with(".unity") || file.ends_with(".prefab"))
        {
            let reply = game.call("gameobject.getAll", json!({"scene": file, "limit": 50_000}));
            assert_eq!(reply["success"], true, "{name}: {reply}");
            let objects = &reply["result"]["objects"];
            if let Some(paths) = expected["scenes"].get(file) {
                assert_eq!(sorted(summarise(objects, &["path"])), *paths, "{name}: {file}");
                matched += 1;
            } else if objects.as_array().unwrap().iter().any(|object| object["partial"] == true) {
                assert!(reply["warnings"].to_string().contains("shows as one object"), "{name}: {file}");
            } else {
                assert!(reply["result"]["total"] != 0 || !game.read(file).contains("\nGameObject:"), "{name}: {file}");
            }
        }
    }
    assert_eq!(matched, 50);
}

#[test]
fn planted_faults_are_each_found_and_nothing_else_is_added() {
    let (game, _) = open("mirror");
    let example = |path: &str| format!("Assets/Mirror/Examples/{path}");
    let all = || {
        let tools = ["project.missingReferences", "project.checkMetas", "project.unusedAssets"];
        tools.map(|tool| summarise(&game.result(tool, json!({"limit": 5_000}))["findings"], &["kind", "path"])).concat()
    };
    let before = all();

    game.delete_asset(&example("TopDownShooter/Materials/PlayerLF.mat"));
    game.delete_asset(&example("AssignAuthority/Prefabs/Object.prefab"));
    fs::remove_file(game.path(&example("Pong/Scripts/Ball.cs"))).unwrap();
    game.write("Assets/New.cs", "");
    game.write("Assets/Copy.cs", "");
    game.write("Assets/Copy.cs.meta", game.read(&example("Pong/Scripts/Player.cs.meta")));
    game.add_asset("Assets/Stray.png", "");
    game.edit(&example("Pong/Prefabs/Racket.prefab"), "  m_Name:", "<<<<<<< HEAD\n  m_Name:");

    let mut added: Vec<String> = all().into_iter().filter(|finding| !before.contains(finding)).collect();
    added.dedup();
    let expected = [
        "missing-prefab | AssignAuthority/Scenes/MirrorAssignAuthority.unity",
        "missing-script | Pong/Prefabs/Ball.prefab",
        "broken-file | Pong/Prefabs/Racket.prefab",
        "missing-asset | TopDownShooter/Prefabs/PlayerPrefab.prefab",
        "duplicate-guid | Assets/Copy.cs",
        "orphaned-meta | Pong/Scripts/Ball.cs.meta",
        "duplicate-guid | Pong/Scripts/Player.cs",
        "missing-meta | Assets/New.cs",
        // Only the deleted assets used these two.
        "unused-asset | AssignAuthority/Materials/Object.mat",
        "unused-asset | TopDownShooter/Textures/PlayerFootLeft.png",
        "unused-asset | Assets/Stray.png",
    ];
    assert_eq!(added.iter().map(|finding| finding.replace(&example(""), "")).collect::<Vec<_>>(), expected);
}
