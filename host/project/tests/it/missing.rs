//! Which references are broken, and which only look it.

use std::fs;

use serde_json::json;

use crate::game::{Game, MAIN};
use crate::saved::{BUTTON, NONE, behaviour, event, instance, lines, object, reference, scripted};

const GONE: &str = "0123456789abcdef0123456789abcdef";

fn findings(game: &Game) -> Vec<String> {
    lines(&game.result("asset.findMissing", json!({}))["findings"], "kind path field line")
}

#[test]
fn addressables_are_checked_in_fields_overrides_and_groups() {
    let game = Game::demo();
    let script = game.add("Assets/Thing.cs", "");
    let prefab = game
        .add("Assets/It.prefab", scripted("It", &script, &format!("a:\n  m_AssetGUID: {GONE}\nb:\n  m_AssetGUID: ")));
    game.write(MAIN, instance(5, &prefab, &[(12, "b.m_AssetGUID", GONE)]));
    game.add(
        "Assets/Group.asset",
        behaviour(1, 0, &script, &format!("m_GUID: {GONE}\nm_SerializeEntries:\n- m_GUID: {GONE}")),
    );
    let expected = [
        "missing-asset | Assets/Group.asset | m_SerializeEntries[0].m_GUID | 7",
        "missing-asset | Assets/It.prefab | a.m_AssetGUID | 15",
        "missing-asset | Assets/Scenes/Main.unity | b.m_AssetGUID | 9",
    ];
    assert_eq!(findings(&game), expected);
}

#[test]
fn metas_assembly_definitions_and_ui_files_are_checked() {
    let game = Game::demo();
    let gone = reference(2_800_000, GONE);
    game.add_imported(
        "Assets/A.png",
        &format!("TextureImporter:\n  spriteSheet:\n    secondaryTextures:\n    - texture: {gone}\n"),
    );
    game.add_imported("Assets/B.fbx", &format!("ModelImporter:\n  lastHumanDescriptionAvatarSource: {gone}\n"));
    game.add("Assets/C.asmdef", format!("{{\"references\": [\n\"GUID:{GONE}\"]}}"));
    game.add(
        "Assets/D.asmdef",
        format!(r#"{{"references": ["GUID:{GONE}"], "versionDefines": [{{"expression": "1"}}]}}"#),
    );
    game.add("Assets/E.tss", "@import url(\"unity-theme://default\");");
    game.add("Assets/F.uxml", format!("<Style src=\"E.tss?guid={GONE}\" />\n<Style src=\"Lost.uss\" />"));
    let expected = [
        "missing-asset | Assets/A.png.meta | TextureImporter.spriteSheet.secondaryTextures[0].texture | 6",
        "missing-asset | Assets/C.asmdef | 2",
        "missing-asset | Assets/F.uxml | 2",
    ];
    assert_eq!(findings(&game), expected);
}

#[test]
fn a_slice_that_the_sheet_only_remembers_is_missing() {
    let game = Game::demo();
    let meta = "TextureImporter:\n  spriteMode: 2\n  spriteSheet:\n    sprites:\n    - name: here\n      internalID: 1\n    \
                nameFileIdTable:\n      here: 1\n      cut: 2\n";
    let sheet = game.add_imported("Assets/Sheet.png", meta);
    let fields = [1, 2, 2_800_000].map(|id| format!("f{id}: {}\n", reference(id, &sheet))).concat();
    game.write(MAIN, scripted("It", &game.add("Assets/Thing.cs", ""), &fields));
    assert_eq!(findings(&game), [format!("missing-object | {MAIN} | f2 | 15")]);
}

#[test]
fn an_event_s_method_is_missing_only_when_the_sources_show_it() {
    let game = Game::demo();
    game.add(
        "Assets/Screen.cs",
        "class Screen : MonoBehaviour { public void Close() { } public int Page { get; set; } }",
    );
    let shop = game.add("Assets/Shop.cs", "class Shop : Screen { public void Buy(int item) { } }");
    let net = game.add("Assets/Net.cs", "class Net : FromADll { }");
    let calls = [
        (12, "Close", 1),
        (12, "set_Page", 3),
        (12, "set_enabled", 6),
        (13, "Any", 1),
        (12, "Buy", 1),
        (12, "Sell", 3),
    ];
    game.write(
        MAIN,
        scripted("It", &shop, "")
            + &behaviour(13, 10, &net, "")
            + &behaviour(14, 10, BUTTON, &event("m_OnClick", &calls)),
    );
    game.edit("Packages/manifest.json", "\"com.demo", "\"com.unity.ugui\": \"1.0.0\", \"com.demo");
    assert_eq!(
        findings(&game),
        [4, 5].map(|index| format!("missing-method | {MAIN} | m_OnClick.m_PersistentCalls.m_Calls[{index}]"))
    );
}

#[test]
fn a_leftover_field_or_material_slot_is_no_fault() {
    let game = Game::demo();
    let gone = reference(2_800_000, GONE);
    let script = game.add("Assets/Thing.cs", "class Thing : MonoBehaviour { public Texture now; }");
    game.write(
        MAIN,
        scripted("It", &script, &format!("now: {gone}\nbefore: {gone}\n{}", event("old", &[(12, "Gone", 1)]))),
    );
    let shader =
        game.add("Assets/S.shader", "Shader \"S\" { Properties { _Now (\"Now\", 2D) = \"\" {} } SubShader { } }");
    let slots = ["_Now", "_Before"].map(|slot| format!("    - {slot}:\n        m_Texture: {gone}\n")).concat();
    let shader = reference(4_800_000, &shader);
    game.add(
        "Assets/M.mat",
        format!("--- !u!21 &2100000\nMaterial:\n  m_Shader: {shader}\n  m_SavedProperties:\n    m_TexEnvs:\n{slots}"),
    );
    let standard = reference(46, "0000000000000000f000000000000000");
    game.add("Assets/N.mat", game.read("Assets/M.mat").replace(&shader, &standard));
    let expected = [
        "missing-asset | Assets/M.mat | m_SavedProperties.m_TexEnvs[0]._Now.m_Texture | 7",
        "missing-asset | Assets/Scenes/Main.unity | now | 14",
    ];
    assert_eq!(findings(&game), expected);
}

#[test]
fn prefabs_that_hold_each_other_are_a_cycle_though_every_reference_resolves() {
    let game = Game::demo();
    let [one, other] = ["Assets/A.prefab", "Assets/B.prefab"].map(|path| game.add(path, ""));
    game.write("Assets/A.prefab", instance(4, &other, &[]));
    game.write("Assets/B.prefab", instance(4, &one, &[]));
    assert_eq!(findings(&game), ["prefab-cycle | Assets/A.prefab", "prefab-cycle | Assets/B.prefab"]);
}

#[test]
fn ugui_comes_with_the_manifest_that_unity_writes() {
    let game = Game::demo();
    game.write(MAIN, object(10, "Ok") + &behaviour(12, 10, BUTTON, ""));
    assert_eq!(findings(&game), [format!("missing-script | {MAIN} | m_Script | 13")]);
    fs::remove_file(game.path("Packages/manifest.json")).unwrap();
    assert_eq!(findings(&game), NONE);
}
