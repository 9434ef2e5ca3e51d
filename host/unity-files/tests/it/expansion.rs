use scenegate_unity_files::scene::{Certainty, Object, Prefabs, Scene, SceneError};

use crate::exercise::Numbered;

fn guid(file: usize) -> String {
    format!("a{file:031x}")
}

/// A reference into one of the numbered files.
fn inside(file: usize, id: i64) -> String {
    format!("{{fileID: {id}, guid: {}, type: 3}}", guid(file))
}

fn ids(ids: &[i64]) -> String {
    format!("[{}]", ids.iter().map(|id| format!("{{fileID: {id}}}")).collect::<Vec<_>>().join(", "))
}

/// An object with this id, and a transform with the next, which ends with `fields`.
pub fn object(id: i64, name: &str, father: i64, fields: &str) -> String {
    let transform = id + 1;
    format!(
        "--- !u!1 &{id}\nGameObject:\n  m_Component:\n  - component: {{fileID: {transform}}}\n  m_Name: {name}\n\
         --- !u!4 &{transform}\nTransform:\n  m_GameObject: {{fileID: {id}}}\n  m_Father: {{fileID: {father}}}\n  {fields}\n"
    )
}

fn component(id: i64, type_name: &str, owner: i64) -> String {
    format!("--- !u!65 &{id}\n{type_name}:\n  m_GameObject: {{fileID: {owner}}}\n")
}

pub fn instance(id: i64, file: usize, parent: i64, changes: &[(i64, &str, &str)], lists: &str) -> String {
    let change = |&(target, path, value): &(i64, &str, &str)| {
        format!("    - target: {}\n      propertyPath: {path}\n      value: {value}\n", inside(file, target))
    };
    format!(
        "--- !u!1001 &{id}\nPrefabInstance:\n  m_Modification:\n    m_TransformParent: {{fileID: {parent}}}\n    \
         m_Modifications:\n{}    {lists}\n  m_SourcePrefab: {}\n",
        changes.iter().map(change).collect::<String>(),
        inside(file, 100_100_000)
    )
}

fn stub(id: i64, file: usize, source: i64, instance: i64) -> String {
    format!(
        "--- !u!4 &{id} stripped\nTransform:\n  m_CorrespondingSourceObject: {}\n  m_PrefabInstance: {{fileID: {instance}}}\n",
        inside(file, source)
    )
}

pub fn expand(files: &[String]) -> Result<Scene, SceneError> {
    let mut prefabs = Numbered(files.iter().map(|file| file.clone().into_bytes()).collect());
    Scene::expand("0.unity", prefabs.parse("0.prefab").unwrap(), &mut prefabs)
}

pub fn paths(scene: &Scene) -> Vec<String> {
    scene.objects().iter().map(|object| scene.path(object)).collect()
}

fn check(files: &[String], expected: &[&str]) -> Scene {
    let scene = expand(files).unwrap();
    assert_eq!(paths(&scene), expected);
    scene
}

fn named<'a>(scene: &'a Scene, name: &str) -> &'a Object {
    scene.objects().iter().find(|object| object.name == name).unwrap()
}

fn assert_near(found: [f64; 3], expected: [f64; 3]) {
    assert!(found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-4), "{found:?} is not {expected:?}");
}

/// Car, with the children Front and Back, and a collider on Front.
fn car() -> String {
    object(10, "Car", 0, &format!("m_Children: {}", ids(&[31, 21])))
        + &object(20, "Back", 11, "")
        + &object(30, "Front", 11, "")
        + &component(35, "BoxCollider", 30)
}

#[test]
fn roots_follow_scene_roots_or_else_their_root_order() {
    let scene = object(1, "A", 0, "m_RootOrder: 2")
        + &object(3, "B", 0, "m_RootOrder: 0")
        + &instance(500, 1, 0, &[(10, "m_Name", "C"), (11, "m_RootOrder", "1")], "");
    let prefab = object(10, "C", 0, "m_RootOrder: 0");
    check(&[scene.clone(), prefab.clone()], &["B", "C", "A"]);
    let roots = format!("--- !u!1660057539 &9\nSceneRoots:\n  m_Roots: {}\n", ids(&[500, 2, 4]));
    check(&[scene + &roots, prefab], &["C", "A", "B"]);
}

#[test]
fn the_outermost_override_wins_and_a_stale_one_is_skipped() {
    let variant = instance(1000, 2, 0, &[(10, "m_Name", "Taxi"), (20, "m_Name", "Boot"), (77, "m_Name", "Stale")], "");
    let scene = instance(5, 1, 0, &[(1000 ^ 20, "m_Name", "Trunk"), (1000 ^ 10, "m_IsActive", "0")], "")
        + &instance(6000, 1, 0, &[], "");
    // The variant's file is 1.prefab, and a root takes the name of its file.
    let scene = check(&[scene, variant, car()], &["1", "1/Front", "1/Trunk", "1", "1/Front", "1/Boot"]);
    let trunk = named(&scene, "Trunk");
    assert!(trunk.active_self && !trunk.active_in_hierarchy);
    assert!(named(&scene, "Boot").active_in_hierarchy);
    assert_eq!(scene.warnings(), [""; 0]);
}

#[test]
fn an_instance_removes_and_adds_objects_and_components() {
    let lists = format!(
        "m_RemovedGameObjects: [{}]\n    m_RemovedComponents: [{}]\n    m_AddedGameObjects:\n    \
         - {{insertIndex: -1, addedObject: {{fileID: 4}}}}\n    - {{insertIndex: 0, addedObject: {{fileID: 2}}}}",
        inside(1, 20),
        inside(1, 35)
    );
    let scene = instance(500, 1, 0, &[(10, "m_Name", "Car")], &lists)
        + &stub(600, 1, 11, 500)
        + &stub(601, 1, 30, 500)
        + &object(1, "First", 600, "")
        + &object(3, "Last", 600, "")
        + &component(7, "Light", 601);
    let scene = check(&[scene, car()], &["Car", "Car/First", "Car/Front", "Car/Last"]);
    let types: Vec<_> = scene.components(named(&scene, "Front")).map(|part| part.type_name()).collect();
    assert_eq!(types, ["Transform", "Light"]);
    assert_eq!(scene.warnings(), [""; 0]);
}

#[test]
fn unity_5_files_use_older_keys_and_leave_instances_out_of_child_lists() {
    let older = |text: String| {
        text.replace("m_SourcePrefab", "m_ParentPrefab")
            .replace("m_CorrespondingSourceObject", "m_PrefabParentObject")
            .replace("m_PrefabInstance", "m_PrefabInternal")
            .replace("PrefabInstance:", "Prefab:")
            .replace("- component:", "- 4:")
    };
    let record = "--- !u!1001 &100100000\nPrefab:\n  m_ParentPrefab: {fileID: 0}\n  m_IsPrefabParent: 1\n";
    let scene = object(1, "Road", 0, &format!("m_Children: {}", ids(&[4, 6])))
        + &object(3, "Start", 2, "")
        + &object(5, "End", 2, "")
        + &instance(500, 1, 2, &[(10, "m_Name", "Car"), (11, "m_RootOrder", "1")], "")
        + &stub(600, 1, 11, 500)
        + &object(7, "Flag", 600, "m_RootOrder: 2");
    let expected = ["Road", "Road/Start", "Road/Car", "Road/Car/Front", "Road/Car/Back", "Road/Car/Flag", "Road/End"];
    check(&[older(scene), older(car() + record)], &expected);
}

#[test]
fn an_instance_that_is_written_out_in_full_is_not_doubled() {
    let written = object(1, "Car", 0, "").replace("  m_Name", "  m_PrefabInternal: {fileID: 500}\n  m_Name");
    check(&[written + &instance(500, 1, 0, &[], ""), car()], &["Car"]);
}

#[test]
fn a_prefab_that_cannot_be_read_is_one_object_and_a_warning() {
    let changes = [(100_000, "m_Name", "Tank"), (400_000, "m_LocalPosition.x", "3")];
    let scene = instance(500, 1, 0, &changes, "") + &stub(600, 1, 400_008, 500) + &object(1, "Muzzle", 600, "");
    let scene = check(&[scene, "version https://git-lfs.github.com/spec/v1".into()], &["Tank", "Tank/Muzzle"]);
    assert!(named(&scene, "Tank").is_stand_in);
    assert_near(named(&scene, "Tank").placement.position, [3.0, 0.0, 0.0]);
    assert_eq!(named(&scene, "Muzzle").placement.certainty, Certainty::UnderUnread);
    assert!(matches!(scene.warnings(), [warning] if warning.starts_with("1.prefab is a Git LFS pointer")));
}

#[test]
fn a_damaged_hierarchy_is_reported() {
    for (file, expected, cause) in [
        (object(1, "A", 99, ""), &["A"][..], "is damaged"),
        (object(1, "A", 0, &format!("m_Children: {}", ids(&[99]))), &["A"], "is damaged"),
        (object(1, "A", 0, "") + &object(1, "B", 0, ""), &["A"], "is damaged"),
        (object(1, "A", 4, "") + &object(3, "B", 2, ""), &[], "loop of parents"),
    ] {
        let scene = check(&[file], expected);
        assert!(scene.warnings().iter().any(|warning| warning.contains(cause)), "{:?}", scene.warnings());
    }
}

#[test]
fn cycles_floods_and_endless_chains_are_refused() {
    let cycle = [instance(1, 1, 0, &[], ""), instance(1, 2, 0, &[], ""), instance(1, 1, 0, &[], "")];
    let message = expand(&cycle).unwrap_err().to_string();
    assert!(message.ends_with("0.unity → 1.prefab → 2.prefab → 1.prefab"), "{message}");

    let hundredfold = |file| (10..110).map(|id| instance(id, file, 2, &[], "")).collect::<String>();
    let flood: Vec<String> = (1..15).map(|file| object(1, "Cell", 0, "") + &hundredfold(file)).collect();
    assert_eq!(expand(&flood).unwrap_err(), SceneError::TooManyObjects);

    let long_names =
        [flood[0].clone(), flood[1].clone(), object(1, "Cell", 0, "") + &object(3, &"n".repeat(20_000), 2, "")];
    assert!(matches!(expand(&long_names), Err(SceneError::NamesTooLong(_))));

    let chain: String = (1..2_000).map(|link| object(2 * link, "Link", 2 * link - 1, "")).collect();
    assert_eq!(expand(&[chain]).unwrap_err(), SceneError::HierarchyTooDeep(1_000));
}

#[test]
fn world_values_pass_through_the_parent_s_rotation_and_scale() {
    let parent = "m_LocalPosition: {x: 10, y: 0, z: 0}\n  m_LocalScale: {x: 2, y: 3, z: 4}\n  \
                  m_LocalRotation: {x: 0, y: 0.70710677, z: 0, w: 0.70710677}";
    let child = "m_LocalPosition: {x: 1, y: 1, z: 1}\n  m_LocalRotation: {x: 0.70710677, y: 0, z: 0, w: 0.70710677}";
    // The rotation that Unity saves for a new scene's light, which its Inspector shows as (50, -30, 0).
    let light = "m_LocalRotation: {x: 0.40821788, y: -0.23456968, z: 0.10938163, w: 0.8754261}";
    let scene = object(1, "Parent", 0, parent) + &object(3, "Child", 2, child) + &object(5, "Light", 0, light);
    let scene = expand(&[scene]).unwrap();
    assert_near(named(&scene, "Child").placement.position, [14.0, 3.0, -2.0]);
    assert_near(named(&scene, "Child").placement.euler_angles(), [90.0, 90.0, 0.0]);
    assert_near(named(&scene, "Light").placement.euler_angles(), [50.0, 330.0, 0.0]);
}

#[test]
fn a_rect_transform_is_placed_by_its_anchors() {
    let panel = "m_AnchoredPosition: {x: 5, y: 0}\n  m_SizeDelta: {x: 200, y: 100}\n  m_Pivot: {x: 0.5, y: 0.5}";
    let corner = "m_AnchorMin: {x: 1, y: 1}\n  m_AnchorMax: {x: 1, y: 1}\n  m_AnchoredPosition: {x: -10, y: -10}";
    let scene = object(1, "Panel", 0, panel) + &object(3, "Corner", 2, corner);
    let scene = expand(&[scene.replace("!u!4 ", "!u!224 ").replace("Transform:", "RectTransform:")]).unwrap();
    assert_near(named(&scene, "Corner").placement.position, [95.0, 40.0, 0.0]);
}
