//! A plugin's settings against its schema.

use scenegate_gate::{Digest, Manifest, Plugin};
use serde_json::{Value, json};

fn settings(schema: &Value, given: &Value) -> Result<Value, String> {
    let manifest = Manifest { name: "lint".into(), settings_schema: Some(schema.to_string()), ..Manifest::default() };
    let plugin = Plugin::check("lint", Digest::of(b""), &[], manifest)?;
    plugin.settings(given.as_object().unwrap().clone()).map(Value::Object).map_err(|failure| failure.to_string())
}

#[test]
fn each_keyword_accepts_and_refuses() {
    for (property, right, wrong) in [
        (json!({"type": ["integer", "null"]}), json!(2.0), json!(2.5)),
        (json!({"enum": [1, "a"]}), json!(1.0), json!("A")),
        (json!({"const": true}), json!(true), json!(1)),
        (json!({"minimum": 1, "exclusiveMaximum": 3}), json!(1), json!(3)),
        (json!({"multipleOf": 0.1}), json!(0.3), json!(0.35)),
        (json!({"maxLength": 2}), json!("éé"), json!("abc")),
        (json!({"pattern": "^\\w+$"}), json!("ab"), json!("a b")),
        (json!({"uniqueItems": true, "minItems": 1}), json!([1, 2]), json!([1, 1])),
        (json!({"prefixItems": [{"type": "string"}], "items": {"type": "number"}}), json!(["a", 1]), json!(["a", "b"])),
        (json!({"properties": {"a": {}}, "additionalProperties": false}), json!({"a": 1}), json!({"b": 1})),
        (json!({"required": ["a"]}), json!({"a": 1}), json!({})),
        (json!({"propertyNames": {"minLength": 2}}), json!({"ab": 1}), json!({"a": 1})),
        (json!({"oneOf": [{"type": "number"}, {"type": "integer"}]}), json!(1.5), json!(1)),
        (json!({"anyOf": [{"type": "string"}, {"$ref": "#/$defs/list"}]}), json!([["a"]]), json!([[1]])),
        (json!({"allOf": [{"not": {"const": 1}}], "format": "anything"}), json!(2), json!(1)),
    ] {
        let list = json!({"type": "array", "items": {"$ref": "#/properties/x"}});
        let schema = json!({"properties": {"x": property}, "$defs": {"list": list}});
        assert_eq!(settings(&schema, &json!({"x": right})), Ok(json!({"x": right})));
        assert!(settings(&schema, &json!({"x": wrong})).unwrap_err().contains("settings.x"), "{schema}");
    }
}

#[test]
fn a_required_setting_is_its_default_or_else_names_the_command_that_sets_it() {
    let schema = json!({"properties": {"a": {"default": 1}, "b": {}}, "required": ["a", "b"]});
    assert_eq!(settings(&schema, &json!({"b": 2})), Ok(json!({"b": 2, "a": 1})));
    assert!(settings(&schema, &json!({})).unwrap_err().contains("`scenegate allow grant lint --setting b=VALUE`"));
    assert!(settings(&json!({"required": ["a; b"]}), &json!({})).unwrap_err().contains("name it with a letter"));
}

#[test]
fn a_schema_that_cannot_be_followed_accepts_nothing_and_ends() {
    let level = |depth: usize| json!({"allOf": vec![json!({"$ref": format!("#/$defs/{}", depth + 1)}); 10]});
    let vast = Value::from_iter((0..20).map(level).chain([json!({})]));
    for schema in [
        json!({"$ref": "#"}),
        json!({"not": {"$ref": "#"}}),
        json!({"$ref": "#/$defs/0", "$defs": vast}),
        json!({"$ref": "other.json"}),
        json!({"if": {}, "then": false}),
        json!({"properties": {"a": {"default": "a", "pattern": "(?=a)"}}}),
    ] {
        assert!(settings(&schema, &json!({})).unwrap_err().contains("cannot be checked"), "{schema}");
    }
}
