//! Every catalogue tool of the release keeps its risk, and takes the calls that it took.

use serde_json::{Value, json};

use super::machine::Machine;
use super::pattern::Names;
use super::samples::{self, items, json_lines, words};
use super::schema::assert_still_accepts;

#[test]
fn every_catalogue_and_bundled_tool_is_listed_with_its_risk_and_parameters() {
    let listing = Machine::new().run(&["tools", "--json"]).json();
    for tool in ["catalogue.jsonl", "bundled-tools.jsonl"].iter().flat_map(|file| json_lines(&samples::text(file))) {
        let name = tool["name"].as_str().unwrap();
        let now = items(&listing["tools"]).find(|now| now["name"] == name).unwrap_or(&Value::Null);
        assert_still_accepts(name, &tool["inputSchema"], &now["inputSchema"]);
        assert_eq!(Names::default().compare(&tool["listed"], now), Ok(()), "{name}");
    }
}

#[test]
fn every_spelling_of_a_tool_and_a_parameter_leads_to_the_same_call() {
    let scratch = Machine::new().scratch.opted_in();
    let gateway = scratch.serve(&[]);
    let check = |spelling: &str, given: &Value, mut expected: Value| {
        let reply = gateway.execute(json!({"tool": spelling, "parameters": given, "confirm": true, "dryRun": true}));
        // A default that crept in would change what an Editor does.
        assert_eq!(reply["parameters"], expected["parameters"], "{spelling} {given}: {reply}");
        expected["wouldRun"] = json!(true);
        assert_eq!(Names::default().compare(&expected, &reply), Ok(()), "{spelling} {given}: {reply}");
    };
    for tool in json_lines(&samples::text("catalogue.jsonl")) {
        let (name, example) = (tool["name"].as_str().unwrap(), &tool["example"]);
        for spelling in words(&tool["aliases"]).chain([name, &name.to_uppercase()]) {
            check(spelling, example, json!({"tool": name, "parameters": example, "risk": tool["exampleRisk"]}));
        }
        for (parameter, released) in tool["inputSchema"]["properties"].as_object().unwrap() {
            for spelling in words(&released["aliases"]).chain([parameter.as_str()]) {
                for value in items(&released["enum"]).chain(released.get("accepts")) {
                    let (mut given, mut normal) = (example.clone(), example.clone());
                    given.as_object_mut().unwrap().remove(parameter);
                    (given[spelling], normal[parameter]) = (value.clone(), value.clone());
                    check(name, &given, json!({"tool": name, "parameters": normal}));
                }
            }
        }
    }
}
