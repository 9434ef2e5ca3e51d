use scenegate_gate::{Code, stock};
use serde_json::{Value, json};

use crate::world::*;

fn check_value(value: &Value) -> Result<Vec<String>, Code> {
    let set = json!({"gameObject": "A", "type": "B", "field": "c", "value": value});
    let call = approved("batch.execute", batch(json!([{"tool": "component.set", "params": set}]))).unwrap();
    stock::check(&call).map_err(|failure| failure.code)
}

#[test]
fn what_its_parser_would_misread_is_not_sent() {
    let misread = json!([
        "ends in \\", "C:\\new", "C:\\temp", "a\\r", "form\u{c}feed", "nul\0", [[1]], {"a": [{"b": [[]]}]},
        {"a:b": 1}, {"": 1}, {"é": 1}, [{"x y": 1}], 2_147_483_648_i64, u64::MAX, 1e39, ["fine", "not\\"]
    ]);
    for value in misread.as_array().unwrap() {
        assert_eq!(check_value(value), Err(Code::InvalidArguments), "{value}");
    }
}

#[test]
fn ordinary_values_pass() {
    let ordinary = json!(["日本語 \"quoted\",\n\t{}", "a\\b", -2_147_483_648_i64, 0.1, [{"x_1": [1]}], null]);
    for value in ordinary.as_array().unwrap() {
        assert_eq!(check_value(value), Ok(Vec::new()), "{value}");
    }
}

#[test]
fn ignored_parameters_and_getters_are_warned_of() {
    let warnings = |tool, arguments| stock::check(&approved(tool, arguments).unwrap()).unwrap().join(" ");
    assert!(warnings("gameobject.create", json!({"parent": "A"})).contains(r#"ignores the parameter "parent""#));
    assert!(warnings("prefab.instantiate", json!({"path": "Assets/a", "name": "B"})).contains(r#""name""#));
    assert!(warnings("component.get", json!({"name": "A", "type": "B"})).contains("getters"));
    assert!(warnings("editor.undo", json!({})).contains("needs the scenegate add-on"));
}
