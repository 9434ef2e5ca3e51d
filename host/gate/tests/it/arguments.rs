use scenegate_gate::{Call, Risk};
use serde_json::{Value, json};

use crate::world::*;

#[test]
fn aliases_become_the_names_that_the_addon_reads() {
    assert_eq!(
        sent("component.get", json!({"name": "Player", "componentType": "Transform"})),
        json!({"gameObject": "Player", "type": "Transform"})
    );
    assert_eq!(approved(" INPUT.Click ", json!({"name": "Play"})).unwrap().command().tool, "input.clickUI");
    assert_invalid("package.add", json!({"packageName": "a", "gitUrl": "b"}), "given twice");
}

#[test]
fn strings_are_converted_by_declared_type_and_nothing_is_added() {
    assert_eq!(
        sent("gameobject.create", json!({"name": "123", "primitive": "cube", "position": "{\"y\": 1}"})),
        json!({"name": "123", "primitive": "Cube", "position": {"y": 1}})
    );
    assert_eq!(
        sent("gameobject.getAll", json!(r#"{"rootOnly": " False", "maxCount": "5.0", "nameFilter": null}"#)),
        json!({"rootOnly": false, "maxCount": 5})
    );
    assert_eq!(sent("transform.setScale", json!({"name": "A", "x": " 0.5 "})), json!({"name": "A", "x": 0.5}));
    assert_eq!(sent("scene.getData", Value::Null), json!({}));
}

#[test]
fn an_untyped_value_is_sent_as_it_came() {
    for value in [json!("5"), json!(null), json!([1, "2"])] {
        let arguments = json!({"gameObject": "A", "type": "B", "field": "c", "value": value});
        assert_eq!(sent("component.set", arguments.clone()), arguments);
    }
}

#[test]
fn an_empty_optional_argument_is_left_out_unless_it_is_free_text() {
    assert_eq!(sent("asset.find", json!({"query": "", "folder": "", "limit": ""})), json!({"query": ""}));
    assert_eq!(sent("scene.list", json!("")), json!({}));
    assert_invalid("script.read", json!({"path": ""}), "must be relative");
}

#[test]
fn a_wrong_argument_is_named_with_its_remedy() {
    assert_invalid("gameobject.getData", json!({"nmae": "A"}), r#"Did you mean "name"?"#);
    assert_invalid("component.add", json!({"ComponentType": "A"}), r#"Did you mean "type"?"#);
    assert_invalid("gameobject.getData", json!({}), r#""name" is missing"#);
    assert_invalid("scene.open", json!({}), "one of these parameters: path, name");
    assert_invalid("scene.list", json!({"all": true}), "takes no parameters");
    assert_invalid("scene.list", json!([1]), "must be a JSON object");
    assert_invalid("gameobject.create", json!({"primitive": "Cone"}), "one of Cube, Sphere");
    assert_invalid("gameobject.getData", json!({"id": 568_105_584_918_935_294_u64}), "a string");
    assert_invalid("debug.hierarchy", json!({"depth": 1.5}), "a whole number");
    for number in ["0,5", "NaN", "1e999", "\"1\"", " "] {
        assert_invalid("transform.setScale", json!({"name": "A", "x": number}), "a number");
    }
}

#[test]
fn batch_commands_are_rebuilt_as_tool_and_params() {
    let commands =
        json!([{"tool": "Scene.List"}, {"parameters": "{\"objectName\": \"A\"}", "tool": "transform.getScale"}]);
    assert_eq!(
        sent("batch.execute", batch(json!(commands.to_string()))),
        batch(json!([{"tool": "scene.list", "params": {}}, {"tool": "transform.getScale", "params": {"name": "A"}}]))
    );
    assert_invalid("batch.execute", batch(json!([{"tool": "scene.list", "arguments": {}}])), "unknown key");
    assert_invalid("batch.execute", batch(json!([{"tool": "LINT.check"}])), "cannot run inside a batch");
}

#[test]
fn a_plugins_arguments_follow_its_schema() {
    let normalise = |schema: Value, arguments: Value| {
        let call = Call::to_plugin(&plugin_tool("lint.check", Risk::ReadOnly, schema, &[]), &arguments);
        call.fault().map_or(Ok(json!(call.parameters())), |fault| Err(fault.to_string()))
    };
    let schema = json!({"properties": {"depth": {"type": ["integer", "null"]}, "tag": true}, "required": ["tag"]});
    assert_eq!(normalise(schema.clone(), json!({"depth": "2", "tag": "3"})), Ok(json!({"depth": 2, "tag": "3"})));
    assert!(normalise(schema.clone(), json!({"dept": 2})).unwrap_err().contains(r#"Did you mean "depth"?"#));
    assert!(normalise(schema, json!({})).unwrap_err().contains(r#""tag" is missing"#));
    for open in [json!({"type": "object"}), json!({"properties": {}, "additionalProperties": true})] {
        assert_eq!(normalise(open, json!({"any": "1"})), Ok(json!({"any": "1"})));
    }
}
