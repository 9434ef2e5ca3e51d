//! The gate, as a caller and an Editor see it.

use fastrand::Rng;
use scenegate_gate::{Digest, Risk, catalogue};
use serde_json::{Value, json};

use crate::support::*;

#[test]
fn a_change_needs_both_opt_ins_and_a_refusal_sends_nothing() {
    let scratch = Scratch::new().env(OPT_IN, "0");
    let gateway = scratch.serve(&[]);
    let editor = gateway.stand_in("/a");
    let reply = gateway.confirm("asset.delete", json!({"path": "Assets/a"}));
    assert_failure(&reply, "refused", OPT_IN);
    assert_eq!(
        reply["gate"],
        json!({"allowed": false, "risk": "project-changing", "reason": "operator-opt-in-missing", "custom": false,
               "tools": ["asset.delete"]})
    );
    editor.assert_untouched();

    let scratch = Scratch::new().env("OPENCLAW_EDITOR_ALLOW_DESTRUCTIVE", "ON");
    let gateway = scratch.serve(&[]);
    let editor = gateway.stand_in("/a");
    let save = |confirm: &Value| gateway.execute(json!({"tool": "editor.pause", "confirm": confirm}));
    for confirm in json!([false, "false", "", 1, null, ["true"], "y"]).as_array().unwrap() {
        assert_eq!(save(confirm)["gate"]["reason"], "confirmation-missing", "{confirm}");
    }
    editor.assert_untouched();
    for confirm in json!([true, "1", "true", "Yes", "on"]).as_array().unwrap() {
        result_of(save(confirm));
        assert_eq!(editor.take_tools(), ["editor.pause"]);
    }
}

#[test]
fn a_dry_run_sends_nothing_and_classifies_even_wrong_arguments() {
    let scratch = Scratch::with_probe().opted_in();
    let gateway = scratch.serve(&[]);
    let editor = gateway.stand_in("/a");
    let preview = |tool, parameters| {
        let project = scratch.project("game");
        gateway.execute(
            json!({"tool": tool, "parameters": parameters, "confirm": true, "dryRun": "yes", "project": project}),
        )
    };
    assert_eq!(
        preview("ASSET.delete", json!({"path": "Assets\\a", "useTrash": "false"})),
        json!({"success": true, "dryRun": true, "executed": false, "tool": "asset.delete",
               "parameters": {"path": "Assets/a", "moveToTrash": false}, "risk": "project-changing", "custom": false,
               "projectChangingTools": ["asset.delete"], "requiresConfirmation": true,
               "destructiveOperationsEnabled": true, "wouldRun": true, "gate": {"reason": "confirmed"}})
    );
    let wrong = preview("asset.delete", json!({"pth": "a"}));
    assert_eq!((&wrong["risk"], &wrong["wouldRun"]), (&json!("project-changing"), &json!(false)));
    assert_mentions(&wrong["gate"]["message"], "Did you mean");
    assert_eq!(preview("probe.change", json!({"calls": [{"tool": "gameobject.create"}]}))["wouldRun"], true);
    editor.assert_untouched();
}

#[test]
fn an_editors_custom_tool_runs_unconfirmed_only_when_allowlisted() {
    let scratch = Scratch::new();
    let reply = scratch.serve(&[]).call("mygame.getScore", json!({}));
    assert_failure(&reply, "refused", "[[read_only]]");
    assert_eq!(reply["gate"]["custom"], true);

    let scratch = Scratch::new().env("OPENCLAW_EDITOR_READONLY_CUSTOM_TOOLS", "MYGAME.GETSCORE, script.execute");
    let gateway = scratch.serve(&[]);
    let editor = gateway.stand_in("/a");
    result_of(gateway.call("mygame.getscore", json!({"level": "1"})));
    assert_eq!(gateway.call("script.execute", json!({"code": "1"}))["code"], "refused");
    assert_eq!(editor.take_received(), [json!({"tool": "mygame.getScore", "arguments": {"level": "1"}})]);
    assert_mentions(&scratch.run(&["status"]).stderr, r#""script.execute" is ignored"#);
}

#[test]
fn a_pinned_entry_holds_for_those_bytes_alone() {
    let digest = Digest::of(&component::Component::new("tool", "1").build());
    let scratch = Scratch::new().config(&format!("[[read_only]]\ntool = \"tool.get\"\nsha256 = \"{digest}\""));
    let gateway = scratch.serve(&[]);
    scratch.write("home/plugins/tool.wasm", component::Component::new("tool", "1").build());
    assert_eq!(result_of(gateway.call("tool.get", json!({}))), 1);
    scratch.write("home/plugins/tool.wasm", component::Component::new("tool", "2").build());
    assert_failure(&gateway.call("tool.get", json!({})), "refused", "pinned to other bytes");
}

fn any_command(rng: &mut Rng, depth: u32) -> (String, Value) {
    let tool = rng.choice(catalogue::tools().iter().filter(|tool| !tool.saved).collect::<Vec<_>>()).unwrap();
    let (name, parameters) = match rng.u32(..6) {
        0 => ("mygame.getScore", json!({"tool": "asset.delete"})),
        1 | 2 if depth > 0 => {
            let commands = (0..rng.u32(..3)).map(|_| any_command(rng, depth - 1)).collect::<Vec<_>>().into_iter();
            let commands = commands.map(|(tool, parameters)| json!({"tool": tool, "parameters": parameters}));
            ("batch.execute", json!({"commands": Value::from_iter(commands)}))
        }
        _ => (tool.name.as_str(), json!(tool.example)),
    };
    let name = if rng.bool() { name.to_uppercase() } else { name.into() };
    (name, if rng.bool() { json!(parameters.to_string()) } else { parameters })
}

fn holds_a_change(tool: &Value, arguments: &Value) -> bool {
    match (tool.as_str().unwrap(), arguments["commands"].as_array()) {
        ("batch.execute", Some(commands)) => {
            commands.iter().any(|inner| holds_a_change(&inner["tool"], &inner["params"]))
        }
        (name, _) => !catalogue::tools().iter().any(|tool| tool.name == name && tool.risk == Risk::ReadOnly),
    }
}

#[test]
fn the_editor_gets_exactly_what_a_dry_run_showed_and_no_change_without_both_opt_ins() {
    for opted_in in [false, true] {
        let scratch = Scratch::new().env(OPT_IN, &opted_in.to_string());
        let gateway = scratch.serve(&["--project", &scratch.project("game")]);
        let editor = gateway.stand_in(&scratch.text_path("game"));
        result_of(gateway.call("script.list", json!({"folder": "Assets"})));
        editor.take_received();
        let mut changes = 0;
        for seed in 0..200 {
            let rng = &mut Rng::with_seed(seed);
            let ((tool, parameters), confirm) = (any_command(rng, 5), rng.bool());
            let request =
                |dry_run| json!({"tool": tool, "parameters": parameters, "confirm": confirm, "dryRun": dry_run});
            let (preview, reply) = (gateway.execute(request(true)), gateway.execute(request(false)));
            assert_eq!(reply["success"], preview["wouldRun"], "seed {seed}");

            let shown = json!({"tool": preview["tool"], "arguments": preview["parameters"]});
            let received = editor.take_received();
            assert_eq!(received, Vec::from_iter((reply["success"] == true).then_some(shown)), "seed {seed}");
            if received.iter().any(|command| holds_a_change(&command["tool"], &command["arguments"])) {
                assert!(opted_in && confirm && preview["risk"] == "project-changing", "seed {seed}");
                changes += 1;
            }
        }
        assert_eq!(changes > 20, opted_in);
    }
}
