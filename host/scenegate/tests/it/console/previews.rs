//! What a plan and `approve` say about a change.

use super::*;

const ENEMY: &str = "Assets/Scripts/Enemy.cs";

/// Nothing here is approved, so it is only read.
fn demo_project() -> String {
    dunce::canonicalize(repository().join("examples/demo-project")).unwrap().to_str().unwrap().into()
}

fn batch(commands: &Value) -> Value {
    json!({"tool": "batch.execute", "parameters": {"commands": commands}})
}

fn with(mut request: Value, more: &Value) -> Value {
    request.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    request
}

/// The preview's steps, with Unity closed.
fn planned_steps(commands: &Value) -> Value {
    let scratch = Scratch::new().opted_in();
    let project = demo_project();
    let parameters = json!({"commands": commands}).to_string();
    let mut reply =
        scratch.run(&["call", "batch.execute", &parameters, "--plan", "--json", "--project", &project]).json();
    assert_eq!(reply["preview"]["project"], project, "{reply}");
    reply["preview"]["steps"].take()
}

fn values(steps: &Value) -> Vec<String> {
    let all = steps.as_array().unwrap().iter().filter_map(|step| step["values"].as_array()).flatten();
    let line = |value: &Value| {
        let [field, before, after] = ["field", "before", "after"].map(|key| value[key].as_str().unwrap());
        format!("{field}: {before} → {after}")
    };
    all.map(line).collect()
}

#[test]
fn each_value_is_given_as_the_earlier_steps_leave_it() {
    let steps = planned_steps(&json!([
        {"tool": "transform.setPosition", "params": {"name": "Player", "x": 4}},
        {"tool": "transform.setPosition", "params": {"name": "player", "z": 0.5}},
        {"tool": "component.set", "params": {"gameObject": "Player", "type": "Rigidbody", "field": "mass", "value": 9}},
        {"tool": "gameobject.modify", "params": {"name": "Player", "newName": "Hero"}},
        {"tool": "material.modify", "params": {"name": "RedMetal", "metallic": 0.25}},
        {"tool": "scriptableobject.setField", "params": {"path": "Assets/Data/Sword.asset", "field": "damage", "value": 76561198012345679_u64}},
        {"tool": "gameobject.create", "params": {"name": "Ground"}},
        {"tool": "gameobject.setActive", "params": {"name": "Ground", "active": false}},
        {"tool": "gameobject.destroy", "params": {"name": "Nobody"}},
    ]));
    let expected = [
        "position: (0.3, 1, -2.2) → (4, 1, -2.2)",
        "position: (4, 1, -2.2) → (4, 1, 0.5)",
        "Rigidbody.mass: 70 → 9",
        r#"name: "Player" → "Hero""#,
        "metallic: 1 → 0.25",
        "damage: 12 → 76561198012345679",
    ];
    assert_eq!(values(&steps), expected);
    assert_eq!(steps[4]["subject"], "Assets/Materials/RedMetal.mat");
    // The saved scene has a Ground too, whose value would mislead.
    assert_eq!(steps[7], json!({"subject": "Ground"}));
    assert_mentions(&steps[8]["notes"][0].as_str().unwrap(), "has no object \"Nobody\"");
}

#[test]
fn settings_packages_and_scenes_give_their_values_too() {
    let grid = "Assets/Textures/Grid.png";
    let steps = planned_steps(&json!([
        {"tool": "scene.save"},
        {"tool": "texture.resize", "params": {"path": grid, "width": 32, "height": 32}},
        {"tool": "asset.setImporter", "params": {"path": grid, "settings": {"isReadable": true, "unheardOf": 1}}},
        {"tool": "asset.setImporter", "params": {"path": grid, "platform": "Android", "settings": {"maxTextureSize": 512}}},
        {"tool": "scene.setBuildList", "params": {"scenes": [{"path": "Assets/Scenes/Menu.unity", "enabled": false}]}},
        {"tool": "package.add", "params": {"package": "com.unity.cinemachine@3.1.0"}},
        {"tool": "package.remove", "params": {"package": "com.unity.modules.audio"}},
        {"tool": "scene.open", "params": {"path": "Assets/Scenes/Menu.unity"}},
        {"tool": "scene.save"},
        {"tool": "gameobject.setActive", "params": {"name": "Player", "active": false}},
    ]));
    let expected = [
        "width: 64 → 32",
        "height: 64 → 32",
        "isReadable: false → true",
        "Android.maxTextureSize: 2048 → 512",
        r#"scenes: ["Assets/Scenes/Main.unity", "Assets/Scenes/Menu.unity"] → ["Assets/Scenes/Menu.unity (off)"]"#,
        r#"version: none → "3.1.0""#,
        r#"version: "1.0.0" → none"#,
        r#"active scene: "Assets/Scenes/Main.unity" → "Assets/Scenes/Menu.unity""#,
    ];
    assert_eq!(values(&steps), expected);
    assert_eq!(steps[2]["notes"], json!(["The present value of unheardOf is not known."]));
    // The second save is of another scene than the one that is active now.
    assert_eq!([&steps[0]["subject"], &steps[8]["subject"]], [&json!("Assets/Scenes/Main.unity"), &Value::Null]);
}

#[test]
fn a_prefab_instance_gives_its_overrides_in_the_direction_in_which_they_go() {
    let [applied, reverted] = ["prefab.apply", "prefab.revert"]
        .map(|tool| planned_steps(&json!([{"tool": tool, "params": {"name": "Boss"}}])));
    // Its name and position are overridden too, and stay as they are.
    assert_eq!(values(&applied), [r#"Enemies/Boss.Enemy.target: none → "Player""#]);
    assert_eq!(values(&reverted), [r#"Enemies/Boss.Enemy.target: "Player" → none"#]);
    assert_mentions(&applied[0]["notes"].to_string(), "changes every instance");
}

#[test]
fn a_file_gets_its_diff_and_a_delete_its_users() {
    let write = |path, content| json!({"tool": "script.write", "params": {"path": path, "content": content, "overwrite": true}});
    let delete = |path| json!({"tool": "asset.delete", "params": {"path": path}});
    let steps = planned_steps(&json!([
        write("Assets/New.txt", "a\nb\n"),
        write("Assets/New.txt", "a\nc\n"),
        delete("Assets/Materials/OldGold.mat"),
        delete("Assets/Scripts"),
        write(ENEMY, ""),
        delete("Assets/Absent.mat"),
    ]));
    assert_eq!((&steps[0]["diff"], &steps[0]["notes"]), (&Value::Null, &json!(["It is a new file."])));
    assert_mentions(&steps[1]["diff"]["text"].as_str().unwrap(), "- b\n    + c");
    assert_eq!(steps[2]["usedBy"], json!({"files": [], "total": 0}));
    assert!(steps[3]["usedBy"]["files"].as_array().unwrap().contains(&json!("Assets/Prefabs/Enemy.prefab")));
    assert_eq!(steps[3]["notes"][0], "It is a folder that holds 3 files.");
    assert_mentions(&steps[4]["notes"][0], "an earlier step");
    assert_eq!(steps[5]["usedBy"], Value::Null);
    assert_mentions(&steps[5]["notes"][0], "What uses it is not known");
}

#[test]
fn the_editor_is_asked_which_object_an_id_means_and_nothing_else_is_sent() {
    let scratch = Scratch::new().opted_in().config(ASK);
    let gateway = scratch.serve(&[]);
    let gate = json!({"success": true, "result": {"path": "Castle/Gate\nForged\u{200b}", "childCount": 2}});
    let editor = gateway.register_addon("one", "/a", &[]);
    let editor = editor.answer_with("/a", move |_| json!({"success": true, "result": {"results": [gate]}}));
    let _call = gateway
        .start_droppable(json!({"tool": "gameobject.destroy", "parameters": {"name": "id:-2460"}, "confirm": true}));
    await_question(&scratch);
    let listing = scratch.run(&["approve"]).stdout;
    assert_mentions(&listing, "  Object: \"Castle/Gate\\nForged\\u{200b}\"\n  Its 2 children go with it.\n");
    assert_mentions(&scratch.run(&["approve", "--json"]).stdout, r"Forged\u200b");
    let read = json!({"tool": "gameobject.getData", "params": {"name": "id:-2460", "depth": 0}});
    assert_eq!(editor.take_received(), [json!({"tool": "batch.execute", "arguments": {"commands": [read]}})]);
}

#[test]
fn a_caller_learns_nothing_from_a_preview_that_its_profile_hides() {
    let config = "default_profile = 'blind'\n[profiles.blind]\nchanges = 'ask'\ndeny = ['script.read']";
    let scratch = Scratch::new().opted_in().config(config);
    let gateway = scratch.serve(&[]);
    let _editor = gateway.register_addon("one", &demo_project(), &[]);
    let write = json!({"tool": "script.write", "parameters": {"path": ENEMY, "content": "", "overwrite": true}});
    let planned = gateway.execute(with(write.clone(), &json!({"plan": true})));
    assert_mentions(&planned["preview"]["steps"][0]["notes"][0], "blind");
    assert!(!planned.to_string().contains("MonoBehaviour"));

    let mut lines = gateway.start_streamed(with(write, &json!({"confirm": true})));
    let id = await_question(&scratch);
    assert_mentions(&scratch.run(&["approve"]).stdout, "│     -     public class Enemy");
    let heard = lines.find(|line| line.to_string().contains(&id)).unwrap();
    assert!(!heard.to_string().contains("MonoBehaviour"), "{heard}");
}

#[test]
fn a_big_batch_is_summarised_with_the_gravest_first() {
    let scratch = Scratch::new().opted_in().config(ASK);
    let gateway = scratch.serve(&[]);
    let _editor = gateway.stand_in("/a");
    let create = |number| json!({"tool": "gameobject.create", "params": {"name": format!("C{number}")}});
    let grave = [json!({"tool": "scene.save"}), json!({"tool": "script.execute", "params": {"code": "A();\nB();"}})];
    let commands: Value = (1..=20).map(create).chain(grave).collect();
    let _call = gateway.start_droppable(with(batch(&commands), &json!({"confirm": true})));
    await_question(&scratch);
    let expected = r#"  Its commands:
   1 × script.execute  (code; Undo cannot restore this)
   1 × scene.save  (Undo cannot restore this)
  20 × gameobject.create "C1", "C2", "C3", "C4", "C5", and 15 more

  22. script.execute {"code":…}  (code; Undo cannot restore this)
        Its code:
        │ A();
        │ B();
  21 of the 22 steps are not listed."#;
    let listing = scratch.run(&["approve"]).stdout;
    assert_mentions(&listing, expected);
    assert_mentions(&listing, "The stock add-on cannot roll back");
    assert_mentions(&scratch.run(&["approve", "--all"]).stdout, r#"  20. gameobject.create {"name":"C20"}"#);
}

#[test]
fn nobody_is_asked_about_a_plan_that_the_stock_addon_cannot_take() {
    let scratch = Scratch::new().opted_in().config(ASK);
    let gateway = scratch.serve(&[]);
    let editor = gateway.stand_in("/a");
    for (tool, name, words) in
        [("gameobject.create", "A\\", "would misread"), ("gameobject.duplicate", "A", "cannot run")]
    {
        let call = json!({"tool": tool, "parameters": {"name": name}});
        let id = gateway.execute(with(call.clone(), &json!({"plan": true})))["plan"]["id"].take();
        assert_failure(
            &gateway.execute(with(call, &json!({"planId": id, "confirm": true}))),
            "invalid-arguments",
            words,
        );
    }
    editor.assert_untouched();
}

#[test]
fn a_path_that_differs_from_an_earlier_steps_in_letter_case_gets_no_false_diff() {
    let scratch = Scratch::new().opted_in();
    let gateway = scratch.serve(&["--project", &demo_project()]);
    let write = |path: &str| json!({"tool": "asset.writeText", "params": {"path": path, "content": "text"}});
    let commands = [write(&ENEMY.replace("Enemy", "enemy")), write(ENEMY)];
    let planned = gateway.execute(json!({"tool": "batch.execute", "parameters": {"commands": commands}, "plan": true}));
    assert_mentions(&planned["preview"]["steps"][1]["notes"][0], "There is no diff");
}
