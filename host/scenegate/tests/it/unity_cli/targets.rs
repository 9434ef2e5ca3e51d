//! A call to the CLI is bound to one project, and takes turns with that project's other changes.

use serde_json::json;

use super::{Rig, config, request};
use crate::support::{Scratch, assert_failure, result_of};

#[test]
fn a_plan_applies_only_in_the_project_that_it_was_made_for() {
    let rig = Rig::new("");
    let projects = ["One", "Two"].map(|name| rig.scratch.project(name));
    let aim_at = |project| rig.scratch.write("home/config.toml", config(&format!("project_path = {}", json!(project))));
    let apply_in = |project| {
        aim_at(&projects[0]);
        let mut call = request("save_scene", json!({}));
        let plan = rig.gateway.execute(json!({"tool": call["tool"], "parameters": call["parameters"], "plan": true}));
        call["planId"] = plan["plan"]["id"].clone();
        aim_at(project);
        rig.gateway.execute(call)
    };
    assert_eq!(apply_in(&projects[1])["details"]["differences"][0]["what"], "editor");
    assert!(rig.requests().is_empty());
    result_of(apply_in(&projects[0]));
}

#[test]
fn a_change_does_not_land_inside_a_run() {
    let rig = Rig::on(Scratch::with_probe().opted_in().config(&config("")));
    let editor = rig.gateway.register_addon("one", "/a", &[]);
    let calls = json!([{"tool": "gameobject.create", "params": {"name": "A"}}]);
    let _run =
        rig.gateway.start_droppable(json!({"tool": "probe.change", "parameters": {"calls": calls}, "confirm": true}));
    editor.next_command();
    rig.scratch.write("home/config.toml", config("[limits]\ncommand_timeout_ms = 50"));
    assert_failure(&rig.command("save_scene", json!({})), "busy", "still changing this Editor");
    assert!(rig.requests().is_empty());
}
