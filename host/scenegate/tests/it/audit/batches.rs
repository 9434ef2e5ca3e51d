//! Every command of a change is on record, however large the change.

use scenegate_gate::Digest;
use serde_json::json;

use super::*;
use crate::plans::{applying, plan};

fn moves_then_a_delete(moves: usize) -> Value {
    let folder = "Assets/A folder with a long name/And another inside it";
    let moving = |number| {
        let params =
            json!({"source": format!("{folder}/{number}.mat"), "destination": format!("{folder}/New {number}.mat")});
        json!({"tool": "asset.move", "params": params})
    };
    let delete = json!({"tool": "asset.delete", "params": {"path": "Assets/Precious.prefab"}});
    json!({"commands": Vec::from_iter((0..moves).map(moving).chain([delete]))})
}

#[test]
fn the_last_command_of_a_long_batch_is_found_by_its_tool() {
    let scratch = Scratch::new().opted_in();
    let gateway = scratch.serve(&[]);
    let _editor = gateway.stand_in(&scratch.project("Game"));
    // Past the size at which a call that is no change is cut.
    result_of(gateway.confirm("batch.execute", moves_then_a_delete(2_000)));
    let found = records(&scratch, &["--tool", "asset.delete"]);
    assert_eq!(column(&found, &["outcome"]), ["sending", "done"]);
    for record in &found {
        let commands = record["parameters"]["commands"].as_array().unwrap();
        assert_eq!((commands.len(), &commands[2_000]["params"]["path"]), (2_001, &json!("Assets/Precious.prefab")));
    }
    let text = scratch.run(&["audit", "--tool", "asset.delete"]).stdout;
    assert_mentions(&text, r#"2001. asset.delete {"path":"Assets/Precious.prefab""#);
    assert_mentions(&text, "2000 more commands are left out");
    assert_eq!(records(&scratch, &["--tool", "asset.copy"]), [] as [Value; 0]);
}

#[test]
fn the_commands_of_nested_batches_and_applied_plans_are_found_too() {
    let scratch = Scratch::with_probe().opted_in();
    let gateway = scratch.serve(&[]);
    let _editor = gateway.stand_in(&scratch.project("Game"));
    let sent =
        |tool: &str| column(&records(&scratch, &["--tool", tool, "--outcome", "sending"]), &["parentTool", "tool"]);
    let nested = json!({"commands": [{"tool": "batch.execute", "params": moves_then_a_delete(1)}]});
    result_of(gateway.confirm("batch.execute", nested));
    assert_eq!(sent("Asset.Delete"), ["- batch.execute"]);

    let run = json!({"calls": [{"tool": "gameobject.create", "params": {"name": "Crate"}}]});
    result_of(gateway.execute(applying("probe.change", &run, &plan(&gateway, "probe.change", &run))));
    assert_eq!(sent("gameobject.create"), ["probe.change batch.execute"]);
    assert_mentions(&scratch.run(&["audit", "--tool", "gameobject", "--outcome", "done"]).stdout, "Crate");
}

#[test]
fn only_a_long_value_is_cut_and_it_hides_no_other() {
    let scratch = Scratch::new().opted_in();
    let project = scratch.project("Game");
    let gateway = scratch.serve(&[]);
    let _editor = gateway.register_addon("one", &project, &[]).answer_with(&project, stock_reply);
    let content = "// é\n".repeat(20_000);
    let parameters = json!({"content": content, "path": "Assets/Spin.cs"});
    assert_failure(&gateway.call("script.write", parameters.clone()), "refused", "confirm");
    result_of(gateway.confirm("script.write", parameters));

    let all = records(&scratch, &[]);
    assert_eq!(column(&all, &["outcome"]), ["refused", "sending", "done"]);
    for parameters in all.iter().map(|record| &record["parameters"]) {
        let (path, cut) = (&parameters["path"], &parameters["content"]);
        assert_eq!(
            json!([path, cut["bytes"], cut["sha256"]]),
            json!(["Assets/Spin.cs", content.len(), Digest::of(content.as_bytes())])
        );
        assert!(cut["cut"].as_str().is_some_and(|start| start.starts_with("// é") && start.len() < 5_000));
    }
    assert_eq!(scratch.run(&["audit"]).stdout.matches("Assets/Spin.cs").count(), 3);
}
