use std::collections::{BTreeSet, HashSet};

use scenegate_gate::{Risk, catalogue};
use serde_json::json;

use crate::world::{READ_ONLY, sent};

#[test]
fn the_stock_tools_are_99_and_exactly_the_known_40_only_read() {
    assert_eq!(catalogue::tools().iter().filter(|tool| tool.stock).count(), 99);
    let read_only = catalogue::tools().iter().filter(|tool| tool.risk == Risk::ReadOnly && !tool.cli);
    let read_only: BTreeSet<&str> = read_only.map(|tool| tool.name.as_str()).collect();
    assert_eq!(read_only, READ_ONLY.split_whitespace().collect());
    assert_eq!(read_only.len(), 40);
}

/// On a stock add-on, a project's custom tool could answer to that name.
#[test]
fn a_tool_that_the_stock_addon_lacks_is_project_changing() {
    for tool in catalogue::tools().iter().filter(|tool| !tool.stock && !tool.cli) {
        assert_eq!(tool.risk, Risk::ProjectChanging, "{}", tool.name);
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
