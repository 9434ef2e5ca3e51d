//! Scripts, agents and add-ons that were written against the release get the answers that it gave.

use serde_json::{Value, json};

use super::machine::Machine;
use super::samples::{self, items, json_lines};
use super::schema::assert_still_accepts;
use super::transcript::Player;
use crate::agents::client::{WAYS, each_way};
use crate::support::Scratch;

fn play(transcript: &str) {
    Player::on(Machine::new()).play(transcript);
}

#[test]
fn calls_from_the_command_line_keep_their_exit_codes_and_keys() {
    play("calls");
}

#[test]
fn the_operators_commands_keep_their_exit_codes_and_keys() {
    play("operating");
}

#[test]
fn reads_of_a_saved_project_keep_their_results() {
    play("saved-project");
}

#[test]
fn every_environment_variable_keeps_its_effect() {
    play("environment");
}

#[test]
fn the_http_routes_keep_their_tokens_statuses_and_keys() {
    play("http");
}

#[test]
fn the_released_add_on_is_understood_and_gets_what_it_reads() {
    play("addon");
}

#[test]
fn mcp_calls_and_resources_answer_as_before_on_each_transport_and_revision() {
    for way in WAYS {
        println!("{way:?}");
        Player::on(Machine::new()).through(way).play("mcp");
    }
}

#[test]
fn every_mcp_tool_keeps_its_arguments_and_hints() {
    // Unity's CLI has its tools listed once it is configured.
    let scratch = Scratch::new().config("[unity_cli]\nbin = 'absent-unity'");
    let (gateway, released) = (scratch.serve(&[]), json_lines(&samples::text("mcp-tools.jsonl")));
    each_way(&scratch, &gateway, |mcp| {
        let listing = mcp.request("tools/list", json!({}));
        for tool in &released {
            let name = tool["name"].as_str().unwrap();
            let now = items(&listing["result"]["tools"]).find(|now| now["name"] == name).unwrap_or(&Value::Null);
            assert_still_accepts(name, &tool["inputSchema"], &now["inputSchema"]);
            for (hint, value) in tool["annotations"].as_object().unwrap() {
                assert_eq!(&now["annotations"][hint], value, "{hint} of {name}");
            }
        }
    });
}

#[test]
fn a_released_plugins_progress_is_streamed_with_its_keys() {
    let Machine { scratch, .. } = Machine::upgraded();
    let gateway = scratch.serve(&[]);
    // It never answers, so the run stays at its progress line.
    let _editor = gateway.register_addon("editor", &scratch.text_path("Game"), &[]);
    let mut lines = gateway.start_streamed(json!({"tool": "survey.count", "parameters": {"tag": "Enemy"}}));
    let line = lines.find(|line| line["progress"]["text"] == "Counting").unwrap();
    assert_eq!((&line["progress"]["done"], &line["progress"]["total"]), (&json!(1), &json!(2)));
}
