use std::collections::{BTreeSet, HashSet};

use scenegate_gate::{Risk, catalogue};
use serde_json::{Value, json};

use crate::world::{READ_ONLY, sent};

#[test]
fn the_stock_tools_are_99_and_exactly_the_known_40_only_read() {
    assert_eq!(catalogue::tools().iter().filter(|tool| tool.stock).count(), 99);
    let read_only = catalogue::tools().iter().filter(|tool| tool.risk == Risk::ReadOnly && tool.stock);
    let read_only: BTreeSet<&str> = read_only.map(|tool| tool.name.as_str()).collect();
    assert_eq!(read_only, READ_ONLY.split_whitespace().collect());
    assert_eq!(read_only.len(), 40);
}

/// On a stock add-on, a project's custom tool could answer to that name.
#[test]
fn a_tool_that_the_stock_addon_lacks_is_project_changing_or_never_sent_to_it() {
    for tool in catalogue::tools().iter().filter(|tool| !tool.stock && !tool.cli && !tool.saved && !tool.announced) {
        assert_eq!(tool.risk, Risk::ProjectChanging, "{}", tool.name);
    }
}

#[test]
fn a_tool_that_the_saved_files_always_answer_only_reads() {
    for tool in catalogue::tools().iter().filter(|tool| tool.saved) {
        assert_eq!((tool.risk, tool.stock), (Risk::ReadOnly, false), "{}", tool.name);
    }
}

#[test]
fn every_example_passes_the_gate() {
    for tool in catalogue::tools().iter().filter(|tool| tool.name != catalogue::BATCH) {
        assert_eq!(sent(&tool.name, json!(tool.example)), json!(tool.example), "{}", tool.name);
    }
}

#[test]
fn every_name_means_one_thing_and_is_described() {
    for tool in catalogue::tools() {
        assert!(std::ptr::eq(catalogue::find(&tool.name.to_uppercase()).unwrap(), tool), "{}", tool.name);
        assert!(tool.description.ends_with('.'), "{}", tool.name);
        let (params, schema) = (&tool.signature.params, tool.signature.to_schema());
        let mut spellings = HashSet::new();
        for (name, param) in params {
            assert!(param.aliases.iter().chain([name]).all(|spelling| spellings.insert(spelling)), "{}", tool.name);
            assert!(schema["properties"][name]["description"].as_str().unwrap().ends_with('.'), "{}", tool.name);
        }
        assert!(tool.signature.needs_one_of.iter().all(|name| params.contains_key(name)), "{}", tool.name);
    }
}

fn output_schema(tool: &str) -> Value {
    catalogue::find(tool).unwrap().output_schema()
}

/// A schema and every schema inside it.
fn subschemas(schema: &Value) -> Vec<&Value> {
    let named =
        ["properties", "$defs"].into_iter().filter_map(|key| schema[key].as_object()).flat_map(|all| all.values());
    let single = ["items", "additionalProperties"].into_iter().filter_map(|key| schema.get(key));
    let inner = named.chain(single).chain(schema["anyOf"].as_array().into_iter().flatten());
    std::iter::once(schema).chain(inner.flat_map(subschemas)).collect()
}

#[test]
fn every_tool_has_a_result_schema_and_nothing_else_has() {
    for tool in catalogue::tools() {
        assert_ne!(tool.output_schema(), json!({}), "add {} to results.json", tool.name);
    }
    let table: Value = serde_json::from_str(include_str!("../../results.json")).unwrap();
    assert_eq!(table["tools"].as_object().unwrap().len(), catalogue::tools().len());
}

#[test]
fn a_result_schema_is_self_contained_and_lets_a_later_release_add_keys() {
    for tool in catalogue::tools() {
        let root = tool.output_schema();
        for schema in subschemas(&root) {
            assert_ne!(schema["additionalProperties"], false, "{}", tool.name);
            if let Some(target) = schema["$ref"].as_str() {
                assert!(root.pointer(target.trim_start_matches('#')).is_some(), "{}: {target}", tool.name);
            }
        }
    }
}

/// The checks of the add-on's and the offline replies, and the tool reference, would pass over any other keyword.
#[test]
fn a_result_schema_is_described_and_keeps_to_the_keywords_that_are_checked() {
    let known = "$defs $ref additionalProperties anyOf description enum items properties required title type";
    for tool in catalogue::tools() {
        for schema in subschemas(&tool.output_schema()) {
            let place = format!("{}: {schema}", tool.name);
            let mut keywords = schema.as_object().unwrap().keys();
            assert!(keywords.all(|keyword| known.split(' ').any(|one| one == keyword)), "{place}");
            assert!(schema["description"].as_str().is_none_or(|text| text.ends_with('.')), "{place}");
            assert_eq!(schema["type"] == "array", schema.get("items").is_some(), "{place}");
            let mut seen = HashSet::new();
            for key in schema["required"].as_array().into_iter().flatten().map(|key| key.as_str().unwrap()) {
                assert!(schema["properties"].get(key).is_some() && seen.insert(key), "{key} in {place}");
            }
        }
    }
}

#[test]
fn a_shared_shape_is_written_in_place_with_the_tool_s_own_keys() {
    let expected = json!({
        "type": "object",
        "properties": {"success": {"type": "boolean"}, "content": {"type": "string"}},
        "required": ["success", "content"],
    });
    assert_eq!(output_schema("script.read"), expected);
}

#[test]
fn a_shape_that_holds_itself_is_defined_inside_the_schema() {
    let schema = output_schema("gameobject.duplicate");
    let tree = &schema["$defs"]["tree"];
    for holder in [&schema, tree] {
        assert_eq!(holder["properties"]["children"]["items"], json!({"$ref": "#/$defs/tree"}));
    }
    // The tool's own key belongs to the copy, and not to its children.
    assert_eq!([&schema, tree].map(|holder| holder["properties"].get("success").is_some()), [true, false]);
}
