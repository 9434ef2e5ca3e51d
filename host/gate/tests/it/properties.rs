//! Seeded random calls, judged by rules that share no code with the gate.

use fastrand::Rng;
use scenegate_gate::{Allowed, Call, Consent, EditorCall, Risk, catalogue, decide};
use serde_json::{Value, json};

use crate::world::*;

const ALLOWED: &str = "mygame.getScore";
const OTHER_NAMES: [&str; 8] =
    [ALLOWED, "mygame.wipe", "lint.check", "input.click", "scene.peek", "a.runAll", "", "\"x"];
const AWKWARD_TEXT: [&str; 8] = ["", "5", "true", "Assets/a", "../x", "a\\", "\",\"tool\":\"asset.delete", "[{}]"];

fn any_value(rng: &mut Rng, depth: u32) -> Value {
    match rng.u32(..if depth == 0 { 4 } else { 6 }) {
        0 => Value::Null,
        1 => json!(rng.i32(-3..3)),
        2 => json!(rng.bool()),
        3 => json!(rng.choice(AWKWARD_TEXT)),
        4 => (0..rng.u32(..3)).map(|_| any_value(rng, depth - 1)).collect(),
        _ => json!({"tool": "asset.delete", "params": any_value(rng, depth - 1)}),
    }
}

pub fn any_command(rng: &mut Rng, depth: u32) -> (String, Value) {
    let (name, mut arguments) = match rng.u32(..10) {
        0..=2 if depth > 0 => ("batch.execute", any_batch(rng, depth - 1)),
        3 => (rng.choice(OTHER_NAMES).unwrap(), json!({})),
        kind => {
            let wanted = catalogue::tools().iter().filter(|tool| kind == 4 || tool.risk == Risk::ReadOnly);
            let tool = rng.choice(wanted.collect::<Vec<_>>()).unwrap();
            (tool.name.as_str(), json!(tool.example))
        }
    };
    match rng.u32(..20) {
        0 => arguments[rng.choice(["tool", "commands", "path", "name", "depth"]).unwrap()] = any_value(rng, 2),
        1 => arguments = any_value(rng, 2),
        2..=4 => arguments = json!(arguments.to_string()),
        _ => {}
    }
    let name = match rng.u32(..12) {
        0 => name.to_uppercase(),
        1 => format!(" {name}\n"),
        2 => name.replace('s', "ſ").replace('k', "\u{212a}"),
        _ => name.into(),
    };
    (name, arguments)
}

fn any_batch(rng: &mut Rng, depth: u32) -> Value {
    let item = |_| {
        let (tool, arguments) = any_command(rng, depth);
        match rng.u32(..30) {
            0 => json!([{"tool": tool, "params": arguments}]),
            1 => json!({"tool": tool, "params": arguments, "parameters": any_value(rng, 1)}),
            2..=9 => json!({"tool": tool, "parameters": arguments}),
            _ => json!({"tool": tool, "params": arguments}),
        }
    };
    let commands: Value = (0..1 + depth % 3).map(item).collect();
    batch(if rng.u32(..6) == 0 { json!(commands.to_string()) } else { commands })
}

/// Every tool that an Editor would run, read from the bytes that it would get.
fn tools_on_the_wire(call: &EditorCall) -> Vec<String> {
    fn collect(command: &Value, tools: &mut Vec<String>) {
        assert_eq!(command.as_object().unwrap().keys().collect::<Vec<_>>(), ["tool", "params"]);
        tools.push(command["tool"].as_str().unwrap().into());
        if command["tool"] == "batch.execute" {
            command["params"]["commands"].as_array().unwrap().iter().for_each(|inner| collect(inner, tools));
        }
    }
    let wire = json!({"tool": call.command().tool, "params": call.command().parameters}).to_string();
    let mut tools = Vec::new();
    collect(&serde_json::from_str(&wire).unwrap(), &mut tools);
    tools
}

const ANNOUNCED_READS: [&str; 6] =
    ["script.lookUp", "editor.getSelection", "editor.getStats", "scene.listOpen", "menu.list", "input.listUI"];

fn only_reads(tool: &str) -> bool {
    [ALLOWED, "batch.execute", "unity.status", "unity.listCommands"].contains(&tool)
        || READ_ONLY.split_whitespace().any(|name| name == tool)
        || catalogue::is_saved_tool(tool)
        || ANNOUNCED_READS.contains(&tool)
}

fn any_world(rng: &mut Rng) -> World {
    let world = if rng.bool() { World::opted_in() } else { World::default() };
    world.allowing(&[(ALLOWED, None), ("scene.save", None), ("scene.peek", None), ("a.runAll", None)])
}

#[test]
fn no_change_is_sent_without_both_opt_ins_and_what_is_sent_is_what_was_classified() {
    let (mut reads, mut changes, mut stopped) = (0, 0, 0);
    for seed in 0..6_000 {
        let rng = &mut Rng::with_seed(seed);
        let (world, confirmed, (name, arguments)) = (any_world(rng), rng.bool(), any_command(rng, 6));
        let decision = world.decide(&name, &arguments, confirmed);
        let (verdict, previewed) = (decision.verdict().clone(), decision.call().parameters().clone());
        let Ok(call) = decision.allow().and_then(Allowed::into_editor_call) else {
            stopped += 1;
            continue;
        };

        let changing: Vec<String> = tools_on_the_wire(&call).into_iter().filter(|tool| !only_reads(tool)).collect();
        *(if changing.is_empty() { &mut reads } else { &mut changes }) += 1;
        assert!(changing.is_empty() || (world.policy.allow_changes && confirmed && call.is_change()), "seed {seed}");
        let is_named = |tool: &String| verdict.tools.contains(tool) || verdict.tools == ["pipeline.save_scene"];
        assert!(changing.iter().all(is_named), "seed {seed}");
        assert_eq!(*call.command().parameters, previewed, "seed {seed}");

        let again = world.decide(call.command().tool, &json!(previewed), confirmed);
        assert_eq!((again.verdict(), again.call().parameters()), (&verdict, &previewed), "seed {seed}");
    }
    assert!(reads > 1_000 && changes > 100 && stopped > 1_000, "{reads} {changes} {stopped}");
}

#[test]
fn a_run_sends_only_declared_tools_and_changes_only_when_it_declared_that_and_was_confirmed() {
    let mut changes = 0;
    for seed in 0..3_000 {
        let rng = &mut Rng::with_seed(seed);
        let world = World::opted_in().allowing(&[(ALLOWED, None), ("lint.check", None)]);
        let names = catalogue::tools().iter().map(|tool| tool.name.as_str()).chain([ALLOWED]);
        let declared: Vec<&str> = names.filter(|_| rng.u32(..5) > 0).collect();
        let (access, confirmed) = (rng.choice([Risk::ReadOnly, Risk::ProjectChanging]).unwrap(), rng.bool());
        let call = Call::to_plugin(&plugin_tool("lint.check", access, json!({}), &declared), &json!({}));
        let Ok(Allowed::Plugin(run)) = decide(&world.policy, call, confirmed).allow() else { continue };

        let (name, arguments) = any_command(rng, 3);
        let Ok(call) = run.allow(&world.policy, world.call(&name, &arguments)).and_then(Allowed::into_editor_call)
        else {
            continue;
        };
        for tool in tools_on_the_wire(&call) {
            assert!(declared.contains(&tool.as_str()), "seed {seed}");
            assert!(only_reads(&tool) || (access == Risk::ProjectChanging && confirmed), "seed {seed}");
            changes += usize::from(!only_reads(&tool));
        }
    }
    assert!(changes > 20, "{changes}");
}

#[test]
fn planning_never_yields_a_change_that_could_be_sent_and_lists_every_change() {
    let mut planned = 0;
    for seed in 0..3_000 {
        let rng = &mut Rng::with_seed(seed);
        let (world, (name, arguments)) = (any_world(rng), any_command(rng, 3));
        let names: Vec<&str> = catalogue::tools().iter().map(|tool| tool.name.as_str()).collect();
        let tool = Call::to_plugin(&plugin_tool("lint.fix", Risk::ProjectChanging, json!({}), &names), &json!({}));
        let approved = match decide(&world.policy, tool, Consent::PlanOnly).allow() {
            Ok(Allowed::Plugin(run)) if rng.bool() => {
                assert!(run.ending(true).is_none(), "seed {seed}");
                run.allow(&world.policy, world.call(&name, &arguments))
            }
            _ => decide(&world.policy, world.call(&name, &arguments), Consent::PlanOnly).allow(),
        };
        match approved {
            Ok(Allowed::Editor(call)) => assert!(tools_on_the_wire(&call).iter().all(|tool| only_reads(tool))),
            Ok(Allowed::Planned(call)) => {
                assert!(world.policy.allow_changes, "seed {seed}");
                let sent = world.decide(&name, &arguments, true).allow().unwrap().into_editor_call().unwrap();
                let changing: Vec<String> =
                    tools_on_the_wire(&sent).into_iter().filter(|tool| !only_reads(tool)).collect();
                assert_eq!(
                    Vec::from_iter(call.changes().into_iter().map(|change| change.tool)),
                    changing,
                    "seed {seed}"
                );
                planned += 1;
            }
            _ => {}
        }
    }
    assert!(planned > 100, "{planned}");
}
