//! Some clients send "" for each optional argument.

use serde_json::json;

use super::Game;
use crate::support::result_of;

#[test]
fn an_empty_option_is_not_given() {
    let request = json!({
        "tool": "project.events", "parameters": {"method": "", "type": "", "limit": "", "cursor": ""},
        "sessionId": "", "project": "", "callId": "", "planId": "", "confirm": "", "dryRun": "", "plan": "",
    });
    assert_eq!(result_of(Game::demo().gateway.execute(request)), json!({"events": [], "total": 0}));
}

#[test]
fn an_empty_plan_id_on_the_command_line_is_an_error() {
    let game = Game::demo();
    for command in [&["call", "project.snapToGrid"], &["project", "snap-to-grid"]] {
        let output = game.scratch.run(&[&command[..], &["--confirm", "--plan-id", ""]].concat());
        output.assert_stopped(2, "--plan-id");
    }
}
