//! What a profile says to each kind of call.

use scenegate_gate::*;
use serde_json::{Value, json};

use crate::world::*;

fn confined() -> Value {
    json!({"changes": "allow", "write_paths": ["Assets/Sandbox/**", "Assets/Café", "Assets/Flat/*.mat"], "allow": ["test.run"]})
}

/// The decision and its rule, as `deny write_paths`.
fn word(world: &World, tool: &str, arguments: Value) -> String {
    let decision = world.decide(tool, &arguments, true);
    assert_eq!(decision.call().fault(), None, "{tool} {arguments}");
    let Ruling { decision, rule, .. } = decision.verdict().ruling.clone().unwrap();
    format!("{} {rule}", names::word(&decision))
}

fn fault_of(table: Value) -> String {
    serde_json::from_value::<Profile>(table).unwrap_err().to_string()
}

#[test]
fn every_change_has_its_effects_and_reach_and_no_read_has() {
    for tool in catalogue::tools() {
        let is_change = tool.risk == Risk::ProjectChanging;
        assert_eq!((tool.effects.is_some(), tool.reach.is_some()), (is_change, is_change), "{}", tool.name);
        assert!(tool.reach != Some(Reach::Paths) || !tool.writes.is_empty(), "{}", tool.name);
        for name in tool.writes.iter().chain(tool.deletes_when.keys()) {
            assert!(tool.signature.params.contains_key(name), "{} {name}", tool.name);
        }
        if let Some(twin) = tool.twin_of.as_deref().map(|name| catalogue::find(name).unwrap()) {
            assert_eq!((&twin.effects, twin.reach), (&tool.effects, tool.reach), "{}", tool.name);
        }
    }
}

#[test]
fn deny_beats_ask_which_beats_allow_and_only_deny_covers_reads() {
    let rules = json!({"changes": "allow", "deny": ["package.*", "asset.delete"], "ask": ["@delete", "scene.*"], "allow": ["*"]});
    let world = World::opted_in().under(rules);
    assert_eq!(word(&world, "package.list", json!({})), "deny package.*");
    assert_eq!(word(&world, "asset.delete", json!({"path": "Assets/a"})), "deny asset.delete");
    assert_eq!(word(&world, "component.remove", json!({"gameObject": "a", "type": "b"})), "ask @delete");
    assert_eq!(word(&world, "scene.save", json!({})), "ask scene.*");
    assert_eq!(word(&world, "scene.list", json!({})), "allow deny");
    assert_eq!(word(&world, "console.clear", json!({})), "allow changes");
}

#[test]
fn a_rule_covers_aliases_twins_and_any_letter_case() {
    let world = World::opted_in()
        .under(json!({"changes": "allow", "deny": ["GameObject.Delete", "input.click", "app.play", "pipeline.save*"]}));
    assert_eq!(word(&world, "gameobject.DESTROY", json!({"name": "a"})), "deny GameObject.Delete");
    assert_eq!(word(&world, "input.clickUI", json!({"name": "a"})), "deny input.click");
    assert_eq!(word(&world, "editor.play", json!({})), "deny app.play");
    assert_eq!(word(&world, "unity.command", json!({"name": "save_scene"})), "deny pipeline.save*");
    let world = World::opted_in().under(json!({"changes": "allow", "deny": ["unity.command"]}));
    assert_eq!(word(&world, "unity.command", json!({"name": "save_scene"})), "deny unity.command");
}

#[test]
fn effects_come_from_the_arguments_and_the_files_too() {
    let world =
        World::opted_in().under(json!({"changes": "allow", "ask": ["@code", "@delete", "@play"]})).on(Addon::Confining);
    let write = |path: &str| json!({"path": path, "content": ""});
    let moving = |source: &str, destination: &str| json!({"source": source, "destination": destination});
    for (tool, arguments, expected) in [
        ("script.write", write("Assets/a.txt"), "allow changes"),
        ("script.write", write("Assets/A.CS"), "ask @code"),
        ("script.write", write("Assets/a.cs. "), "ask @code"),
        ("script.write", write("Assets/a.dll.meta"), "ask @code"),
        ("script.write", write("Assets/csc.rsp"), "ask @code"),
        ("script.write", write("Assets/Native.bundle/Info.txt"), "ask @code"),
        ("script.write", write("Packages/manifest.json"), "ask @code"),
        ("script.write", write("Assets/manifest.json"), "allow changes"),
        ("script.write", write("Assets/Sandbox/ToScript.txt"), "ask @code"),
        ("script.write", json!({"path": "Assets/a.txt", "content": "", "overwrite": "true"}), "ask @delete"),
        ("asset.move", moving("Assets/a.txt", "Assets/a.cs"), "ask @code"),
        ("asset.move", moving("Assets/a.cs", "Assets/a.txt"), "ask @code"),
        ("asset.copy", moving("Assets/Scripts", "Assets/Copy"), "ask @code"),
        ("asset.copy", moving("Assets/Art", "Assets/Copy"), "allow changes"),
        ("asset.import", json!({"path": "Assets/Scripts"}), "ask @code"),
        ("scene.open", json!({"name": "a"}), "allow changes"),
        ("scene.open", json!({"name": "a", "discardChanges": true}), "ask @delete"),
        ("prefab.close", json!({"saveChanges": false}), "ask @delete"),
        ("input.keyPress", json!({"key": "a"}), "ask @play"),
        ("mygame.wipe", json!({}), "ask @code"),
        ("unity.eval", json!({"code": "1"}), "ask @code"),
    ] {
        assert_eq!(word(&world, tool, arguments.clone()), expected, "{tool} {arguments}");
    }
}

#[test]
fn what_only_the_stock_addon_overwrites_or_discards_is_a_delete_there() {
    let asking = || World::opted_in().under(json!({"changes": "allow", "ask": ["@delete"]}));
    let via_move = batch(json!([
        {"tool": "asset.move", "params": {"source": "Assets/Old.png", "destination": "Assets/New.png"}},
        {"tool": "texture.create", "params": {"path": "Assets/new.png"}},
    ]));
    for (tool, arguments) in [
        ("texture.create", json!({"path": "Assets/Old"})),
        ("texture.create", json!({"name": "Old"})),
        ("scene.open", json!({"name": "a"})),
        ("batch.execute", via_move),
    ] {
        assert_eq!(word(&asking().on(Addon::Stock), tool, arguments.clone()), "ask @delete", "{arguments}");
        assert_eq!(word(&asking().on(Addon::Confining), tool, arguments), "allow changes");
    }
    assert_eq!(word(&asking().on(Addon::Stock), "texture.create", json!({"path": "Assets/New.png"})), "allow changes");
}

#[test]
fn paths_match_by_whole_segments_in_any_case_or_unicode_form_after_links() {
    let world = World::opted_in().under(confined()).on(Addon::Stock);
    for (path, is_allowed) in [
        ("Assets/Sandbox/a.mat", true),
        ("assets\\SANDBOX/./deep/a.mat", true),
        ("Assets/Cafe\u{301}/a.mat", true),
        ("Assets/CAFÉ/a.mat", true),
        ("Assets/Flat/a.mat", true),
        ("Assets/Flat/deep/a.mat", false),
        ("Assets/Flat/Folder.mat", false),
        ("Assets/SandboxOld/a.mat", false),
        ("Assets/Sandbox.meta", false),
        ("Assets", false),
        ("Assets/Sandbox/ToScenes/Main.unity", false),
        ("Assets/ToSandbox/a.mat", false),
    ] {
        let expected = if is_allowed { "allow write_paths" } else { "deny write_paths" };
        assert_eq!(word(&world, "asset.delete", json!({"path": path})), expected, "{path}");
    }
}

#[test]
fn both_ends_of_a_move_count_and_only_the_new_end_of_a_copy() {
    let world = World::opted_in().under(confined()).on(Addon::Stock);
    let (inward, outward) = (
        json!({"source": "Assets/a.mat", "destination": "Assets/Sandbox/a.mat"}),
        json!({"source": "Assets/Sandbox/a.mat", "destination": "Assets/a.mat"}),
    );
    assert_eq!(word(&world, "asset.copy", inward.clone()), "allow write_paths");
    for (tool, arguments) in [("asset.move", inward), ("asset.move", outward.clone()), ("asset.copy", outward)] {
        assert_eq!(word(&world, tool, arguments), "deny write_paths");
    }
}

#[test]
fn what_only_the_editor_can_check_needs_an_addon_that_does() {
    for (tool, arguments) in [
        ("gameobject.create", json!({})),
        ("scene.saveAll", json!({})),
        ("material.modify", json!({"name": "Red"})),
        ("material.create", json!({"name": "Red"})),
        ("material.create", json!({"name": "Red", "path": "Assets/Sandbox"})),
    ] {
        let on = |addon| word(&World::opted_in().under(confined()).on(addon), tool, arguments.clone());
        assert_eq!(
            [Addon::Stock, Addon::Unconfined, Addon::Confining].map(on),
            ["deny write_paths", "deny write_paths", "allow write_paths"]
        );
    }
    let mut unseen = World::opted_in().under(confined()).on(Addon::Stock);
    unseen.sees_files = false;
    assert_eq!(word(&unseen, "asset.delete", json!({"path": "Assets/Sandbox/a.mat"})), "deny write_paths");
}

#[test]
fn code_and_unknown_reach_need_allow_which_exempts_from_nothing_else() {
    let world = World::opted_in().under(confined()).on(Addon::Confining);
    assert_eq!(word(&world, "script.execute", json!({"code": "1"})), "deny write_paths");
    for tool in ["editor.play", "editor.undo", "editor.refresh", "mygame.wipe"] {
        assert_eq!(word(&world, tool, json!({})), "deny write_paths");
    }
    assert_eq!(word(&world, "script.write", json!({"path": "Assets/Sandbox/a.cs", "content": ""})), "deny write_paths");
    assert_eq!(word(&world, "test.run", json!({})), "allow test.run");
    assert_eq!(
        word(&world.under(json!({"changes": "allow", "ask": ["@code"], "allow": ["test.run"]})), "test.run", json!({})),
        "ask @code"
    );
}

#[test]
fn the_addon_is_sent_each_profiles_paths_and_the_tools_that_are_exempt() {
    let world = World::opted_in()
        .under(confined())
        .under(json!({"changes": "allow", "write_paths": ["assets"], "allow": ["@code"]}));
    let commands = batch(json!([{"tool": "test.run"}, {"tool": "gameobject.create"}]));
    let call = world
        .on(Addon::Confining)
        .decide("batch.execute", &commands, true)
        .allow()
        .unwrap()
        .into_editor_call()
        .unwrap();
    assert_eq!(
        json!(call.confinements()),
        json!([{"paths": ["assets/sandbox/**", "assets/café/**", "assets/flat/*.mat"], "exempt": ["test.run"]},
               {"paths": ["assets/**"], "exempt": ["test.run"]}])
    );
}

#[test]
fn projects_bind_reads_too_and_an_unknown_project_is_denied() {
    let within =
        |projects: &[&str]| World::opted_in().under(json!({"changes": "allow", "projects": projects})).on(Addon::Stock);
    assert_eq!(word(&within(&["/game"]), "scene.list", json!({})), "allow deny");
    assert_eq!(word(&within(&["/gam", "/game/Assets"]), "scene.list", json!({})), "deny projects");
    assert_eq!(word(&within(&["/game"]), "unity.cli", json!({"args": ["open"]})), "deny projects");
    let mut nameless = within(&["/game"]);
    nameless.site.as_mut().unwrap().project = None;
    assert_eq!(word(&nameless, "scene.list", json!({})), "deny projects");
}

#[test]
fn a_rule_that_can_match_nothing_is_an_error_that_names_the_nearest() {
    for (key, rule, advice) in [
        ("deny", "asset.delte", "Did you mean asset.delete?"),
        ("deny", "pakage.*", "Did you mean package.*?"),
        ("deny", "assets.*", "Did you mean asset.*?"),
        ("deny", "package", "Did you mean package.*?"),
        ("ask", "@delet", "Did you mean @delete?"),
        ("ask", "delete", "Did you mean @delete?"),
        ("ask", "scene.list", "ask covers only changes"),
        ("allow", "{asset,prefab}.*", "its own entry"),
        ("deny", " ", "its own entry"),
        ("write_paths", "Sandbox/**", "Start it with"),
        ("write_paths", "/game/Assets", "Start it with"),
        ("write_paths", "Assets/../x", "no `..`"),
    ] {
        let fault = fault_of(json!({"changes": "allow", key: [rule]}));
        assert!(fault.contains(advice), "{rule}: {fault}");
    }
    assert!(fault_of(json!({})).contains("changes"));
    let strangers =
        World::opted_in().under(json!({"changes": "allow", "deny": ["census.*", "MyTool", "custom:assets.*"]}));
    assert_eq!(word(&strangers, "assets.wipe", json!({})), "deny custom:assets.*");
}
