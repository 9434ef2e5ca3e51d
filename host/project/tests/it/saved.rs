//! Short ways to write the files that Unity saves.

use serde_json::Value;

pub const BUTTON: &str = "4e29b1a8efbd4b44bb3f3716e73f07ff";
pub const NONE: [&str; 0] = [];

/// A root object. Its transform's id is the next one, and its components follow that.
pub fn object(id: i64, name: &str) -> String {
    let transform = id + 1;
    format!(
        "--- !u!1 &{id}\nGameObject:\n  m_Component:\n  - component: {{fileID: {transform}}}\n  m_Name: {name}\n\
         --- !u!4 &{transform}\nTransform:\n  m_GameObject: {{fileID: {id}}}\n  m_Father: {{fileID: 0}}\n"
    )
}

fn indented(fields: &str) -> String {
    fields.lines().map(|line| format!("  {line}\n")).collect()
}

/// A script's component on the object `owner`, or with 0 a ScriptableObject.
pub fn behaviour(id: i64, owner: i64, script: &str, fields: &str) -> String {
    format!(
        "--- !u!114 &{id}\nMonoBehaviour:\n  m_GameObject: {{fileID: {owner}}}\n  \
         m_Script: {{fileID: 11500000, guid: {script}, type: 3}}\n{}",
        indented(fields)
    )
}

/// An object with the id 10 and one script, whose id is 12.
pub fn scripted(name: &str, script: &str, fields: &str) -> String {
    object(10, name) + &behaviour(12, 10, script, fields)
}

/// Each change is a target in the prefab, a property path, and a value or a `{fileID: …}`.
pub fn instance(id: i64, prefab: &str, changes: &[(i64, &str, &str)]) -> String {
    let changes = changes.iter().map(|&(target, path, value)| {
        let (value, reference) = if value.starts_with('{') { ("", value) } else { (value, "{fileID: 0}") };
        format!(
            "    - target: {{fileID: {target}, guid: {prefab}, type: 3}}\n      propertyPath: '{path}'\n      \
             value: {value}\n      objectReference: {reference}\n"
        )
    });
    format!(
        "--- !u!1001 &{id}\nPrefabInstance:\n  m_SourcePrefab: {{fileID: 100100000, guid: {prefab}, type: 3}}\n  \
         m_Modification:\n    m_TransformParent: {{fileID: 0}}\n    m_Modifications:\n{}",
        changes.collect::<String>()
    )
}

pub fn reference(file_id: i64, guid: &str) -> String {
    format!("{{fileID: {file_id}, guid: {guid}, type: 3}}")
}

/// A UnityEvent's field. Each call is a target's file id, a method and a mode.
pub fn event(field: &str, calls: &[(i64, &str, i64)]) -> String {
    let calls = calls.iter().map(|(target, method, mode)| {
        format!("    - m_Target: {{fileID: {target}}}\n      m_MethodName: {method}\n      m_Mode: {mode}\n")
    });
    format!("{field}:\n  m_PersistentCalls:\n    m_Calls:\n{}", calls.collect::<String>())
}

/// Each row's values under these keys, joined by ` | `.
#[track_caller]
pub fn lines(rows: &Value, keys: &str) -> Vec<String> {
    let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    let line = |row: &Value| keys.split(' ').filter_map(|key| row.get(key)).map(text).collect::<Vec<_>>().join(" | ");
    rows.as_array().unwrap().iter().map(line).collect()
}

#[track_caller]
pub fn assert_says(warnings: impl std::fmt::Debug, words: &str) {
    assert!(format!("{warnings:?}").contains(words), "{warnings:?} lacks {words:?}");
}
