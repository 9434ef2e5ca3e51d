//! A saved value comes back as Unity would load it.

use serde_json::{Value, json};

use crate::game::{Game, MAIN, each};
use crate::saved::{NONE, assert_says, instance, object, reference, scripted};

/// `component.get` of a `Thing` with this source and these saved fields.
fn thing(game: &Game, source: &str, fields: &str) -> Value {
    game.write(MAIN, scripted("It", &game.add("Assets/Thing.cs", source), fields));
    game.result("component.get", json!({"gameObject": "It", "type": "Thing"}))
}

#[test]
fn a_field_has_the_type_that_its_own_class_declares() {
    let source = "class Thing : MonoBehaviour { public bool r, g; public Color tint; public Part part; \
                  [System.Serializable] public struct Part { public string r; } }";
    let result = thing(&Game::demo(), source, "r: 1\ng: 0\ntint: {r: 1, g: 0}\npart: {r: 1}");
    assert_eq!(result["fields"], json!({"r": true, "g": false, "tint": {"r": 1, "g": 0}, "part": {"r": "1"}}));
}

#[test]
fn types_are_followed_through_partial_inherited_and_generic_classes_in_any_file() {
    let game = Game::demo();
    game.add(
        "Assets/Bits.cs",
        "\u{feff}namespace Kit;\r\npublic enum Size : byte { S }\r\nclass Pair<A, B> { public A a; public B[] b; }",
    );
    game.add("Assets/Other.cs", "namespace Elsewhere { class Pair<A, B> { public string a; } }");
    game.add("Assets/Base.cs", "namespace Kit { class Holder<T> : MonoBehaviour { [SerializeField] T held; } }");
    game.add(
        "Assets/More.cs",
        "using Kit; using Flag = System.Boolean; partial class Thing : IFoo { public Pair<Flag, Size> pair; }",
    );
    let source = "using Kit; partial class Thing : Holder<List<short>> {\n#if DEBUG\npublic bool loud;\n#endif\n\
                  [field: SerializeField] public bool On { get; set; } }";
    let result = thing(&game, source, "held: 1000ffff\npair:\n  a: 1\n  b: 0102\nloud: 1\n<On>k__BackingField: 0");
    let expected =
        json!({"held": [16, -1], "pair": {"a": true, "b": [1, 2]}, "loud": true, "<On>k__BackingField": false});
    assert_eq!((&result["fields"], result.get("unsavedFields")), (&expected, None));
}

#[test]
fn a_renamed_field_keeps_its_value_and_its_overrides() {
    let game = Game::demo();
    let script = game
        .add("Assets/Thing.cs", r#"class Thing : MonoBehaviour { [FormerlySerializedAs("old")] public int[] ranks; }"#);
    let prefab = game.add("Assets/It.prefab", scripted("It", &script, "old: 1100000012000000"));
    game.write(MAIN, instance(5, &prefab, &[(12, "old.Array.data[1]", "3")]));
    let answer = game.answer("component.get", json!({"gameObject": "It", "type": "Thing"}));
    assert_eq!((&answer.result["fields"], answer.warnings.len()), (&json!({"ranks": [17, 3]}), 0));
}

#[test]
fn stale_keys_and_unsaved_fields_are_told_apart_from_values() {
    let source = "class Thing : MonoBehaviour { public int kept, added; int hidden; public static int shared; \
                  public Dictionary<int, int> table; [NonSerialized] public int cache; }";
    let result = thing(&Game::demo(), source, "m_Enabled: 1\nkept: 1\nhidden: 2");
    assert_eq!(result["fields"], json!({"m_Enabled": 1, "kept": 1}));
    assert_eq!((&result["staleFields"], &result["unsavedFields"]), (&json!({"hidden": 2}), &json!(["added"])));
}

#[test]
fn no_key_is_called_stale_when_the_source_cannot_tell() {
    let sources =
        ["class Thing : FromADll { }", "class Thing : MonoBehaviour { int = ; }", "", "class Thing : Thing { }"];
    for source in sources {
        assert_eq!(thing(&Game::demo(), source, "speed: 2")["fields"], json!({"speed": 2}), "{source}");
    }
}

#[test]
fn deeply_nested_source_does_not_fill_the_stack() {
    let (open, close) = ("class A { ".repeat(3_000), "}".repeat(3_000));
    let source = format!(
        "class Thing : MonoBehaviour {{ public {}int{} x; {open}{close} }}",
        "List<".repeat(500),
        ">".repeat(500)
    );
    assert_eq!(thing(&Game::demo(), &source, "x: []")["fields"], json!({"x": []}));
}

fn with_managed_overrides(saved: &str, changes: &[(i64, &str, &str)]) -> Value {
    let game = Game::demo();
    let source = "class Thing : MonoBehaviour { [SerializeReference] List<object> acts; } \
                  namespace Ai { class Hide { public bool low; } class Run { public bool far; } }";
    let prefab = game.add("Assets/It.prefab", scripted("It", &game.add("Assets/Thing.cs", source), saved));
    game.write(MAIN, instance(5, &prefab, changes));
    let answer = game.answer("component.get", json!({"gameObject": "It", "type": "Thing"}));
    assert_eq!(answer.warnings, NONE);
    answer.result["fields"].clone()
}

#[test]
fn an_override_adds_and_changes_serialize_reference_objects() {
    let saved = "acts:\n- rid: 7\nreferences:\n  version: 2\n  RefIds:\n  - rid: 7\n    type: {class: Hide, ns: Ai, asm: Game}\n    data:\n      low: 0";
    let changes = [
        (12, "acts.Array.size", "2"),
        (12, "acts.Array.data[1]", "8"),
        (12, "managedReferences[7].low", "1"),
        (12, "managedReferences[8]", "Game Ai.Run"),
        (12, "managedReferences[8].far", "1"),
    ];
    let fields = with_managed_overrides(saved, &changes);
    assert_eq!(fields["acts"], json!([{"rid": 7}, {"rid": 8}]));
    assert_eq!(each(&fields["references"]["RefIds"], "data"), json!([{"low": true}, {"far": true}]));
}

#[test]
fn the_older_form_of_those_overrides_goes_through_the_field() {
    let saved = "acts:\n- id: 0\nreferences:\n  version: 1\n  00000000:\n    type: {class: Hide, ns: Ai, asm: Game}\n    data:\n      low: 0";
    let changes = [
        (12, "acts.Array.size", "2"),
        (12, "acts.Array.data[0].low", "1"),
        (12, "acts.Array.data[1]", "Game Ai.Run"),
        (12, "acts.Array.data[1].far", "0"),
    ];
    let fields = with_managed_overrides(saved, &changes);
    assert_eq!(fields["acts"], json!([{"id": 0}, {"id": 1}]));
    let data = ["00000000", "00000001"].map(|id| &fields["references"][id]["data"]);
    assert_eq!(json!(data), json!([{"low": true}, {"far": false}]));
}

#[test]
fn a_slice_or_a_mesh_has_its_own_name_or_none() {
    let game = Game::demo();
    let sheet = game.add_imported(
        "Assets/Tiles.png",
        "TextureImporter:\n  internalIDToNameTable:\n  - first:\n      213: 55\n    second: lava\n",
    );
    let model = game.add_imported("Assets/Car.fbx", "ModelImporter:\n  fileIDToRecycleName:\n    4300002: Wheel\n");
    let fields =
        format!("a: {}\nb: {}\nc: {}", reference(55, &sheet), reference(4_300_002, &model), reference(-77, &model));
    let fields = &thing(&game, "", &fields)["fields"];
    assert_eq!(json!(["a", "b", "c"].map(|key| &fields[key]["name"])), json!(["lava", "Wheel", null]));
}

#[test]
fn a_prefab_s_root_is_named_after_its_file_unless_an_instance_renames_it() {
    let game = Game::demo();
    let prefab = game.add("Assets/Gate.prefab", object(10, "Door"));
    let variant = game.add("Assets/Big Gate.prefab", instance(4, &prefab, &[(10, "m_Name", "Door Variant")]));
    game.write(MAIN, instance(100, &variant, &[]) + &instance(200, &prefab, &[(10, "m_Name", "Exit")]));
    let names = |scene| each(&game.result("gameobject.getAll", json!({"scene": scene}))["objects"], "name");
    assert_eq!([names("Assets/Gate.prefab"), names(MAIN)], [json!(["Gate"]), json!(["Big Gate", "Exit"])]);
}

#[test]
fn an_old_component_saved_as_a_behaviour_has_its_own_name() {
    let game = Game::demo();
    game.write(MAIN, object(10, "Ear") + "--- !u!81 &12\nBehaviour:\n  m_GameObject: {fileID: 10}\n");
    assert_eq!(game.result("debug.hierarchy", json!({})), "▶ Ear [AudioListener]\n");
}

#[test]
fn a_stale_package_cache_does_not_decide_the_version() {
    let game = Game::demo();
    game.write("Packages/manifest.json", r#"{"dependencies": {"a.newer": "3.1.0", "a.raised": "1.0.0"}}"#);
    game.write("Packages/packages-lock.json", r#"{"dependencies": {"a.raised": {"version": "1.10.0", "depth": 0}}}"#);
    for (name, version) in [("a.newer", "3.0.0"), ("a.raised", "1.10.0"), ("a.removed", "1.0.0")] {
        game.write(
            &format!("Library/PackageCache/{name}@{version}/package.json"),
            json!({"name": name, "version": version}).to_string(),
        );
    }
    let answer = game.answer("package.list", json!({}));
    assert_eq!(
        crate::saved::lines(&answer.result["packages"], "name version")[..2],
        ["a.newer | 3.1.0", "a.raised | 1.10.0"]
    );
    assert_eq!((&answer.result["total"], answer.warnings.len()), (&json!(3), 1));
    assert_says(answer.warnings, "holds 3.0.0");
}

#[test]
fn errors_without_a_place_and_shader_errors_are_read_from_the_log() {
    let game = Game::demo();
    let log = "error CS0006: Metadata file 'A.dll' could not be found\r\nerror while fetching\r\n\r\n\
               Shader error in 'Water': syntax error at line 4 (on metal)\r\nShader warning in 'Water': truncation\r\n";
    game.write("Logs/Editor.log", log);
    assert_eq!(each(&game.result("console.getErrors", json!({}))["errors"], "type"), json!(["CompileError", "Error"]));
}
