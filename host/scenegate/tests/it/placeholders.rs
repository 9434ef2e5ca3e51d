//! A plan's later changes can name the objects that its earlier ones make.

use serde_json::{Value, json};

use crate::plans::{applying, plan};
use crate::support::*;

fn create(parent: Option<&str>) -> Value {
    json!({"tool": "gameobject.create", "params": {"name": "A", "parent": parent}})
}

fn family() -> Value {
    let click = json!({"tool": "input.click", "params": {"name": "Play"}});
    json!({"calls": [click, create(None), {"tool": "batch.execute", "params": {"commands": [create(Some("id:plan:2"))]}}]})
}

fn register(gateway: &Gateway, features: &[&str]) -> StandIn {
    let addon = json!({"protocol": 1, "addonVersion": "0.1.0", "processId": 1, "projectPath": "/a", "instanceId": "a",
                       "heldCalls": [], "features": features});
    let session =
        gateway.register_with(json!({"project": "Game", "version": "6000.0.1f1", "tools": [], "scenegate": addon}));
    session.answer_with("/a", |_| {
        let results = [json!({}), json!({"id": "id:70", "path": "A"}), json!({"id": "id:71", "path": "A/A"})];
        let results = results.map(|result| json!({"success": true, "result": result}));
        json!({"success": true, "result": {"success": true, "results": results}})
    })
}

#[test]
fn a_placeholder_goes_out_in_its_plans_batch_and_the_result_has_the_real_id() {
    let scratch = Scratch::with_probe().opted_in();
    let gateway = scratch.serve(&[]);
    let editor = register(&gateway, &["placeholderIds"]);
    let recorded =
        gateway.execute(json!({"tool": "probe.change", "parameters": family(), "plan": true, "record": true}));
    assert_eq!(recorded["editorCalls"][0]["result"], json!({"planned": true}));
    assert_eq!(recorded["editorCalls"][1]["result"], json!({"planned": true, "id": "id:plan:2"}));

    let applied = result_of(gateway.execute(applying("probe.change", &family(), &recorded["plan"])));
    assert_eq!(editor.take_received()[0]["arguments"]["commands"][2]["params"]["parent"], "id:plan:2");
    assert_eq!(applied[0]["ok"], json!({"applied": true}));
    assert_eq!(applied[1]["ok"], json!({"id": "id:70", "applied": true, "path": "A"}));
    assert_eq!(applied[2]["ok"]["results"][0]["result"]["id"], "id:71");
    assert!(!applied.to_string().contains("plan"), "{applied}");
}

#[test]
fn a_placeholder_is_refused_outside_the_later_changes_of_its_plan() {
    let scratch = Scratch::with_probe().opted_in();
    let gateway = scratch.serve(&[]);
    let editor = register(&gateway, &["placeholderIds"]);
    let batch = json!({"commands": [create(None), create(Some("id:plan:1"))], "atomic": true});
    let mut direct = json!({"tool": "batch.execute", "parameters": batch, "confirm": true});
    assert_failure(&gateway.execute(direct.clone()), "invalid-arguments", "only that plan's later changes");
    direct["dryRun"] = json!(true);
    assert_eq!(gateway.execute(direct)["wouldRun"], false);
    assert_eq!(plan(&gateway, "batch.execute", &batch)["changes"][1]["parameters"]["parent"], "id:plan:1");

    let save = json!({"tool": "scene.save"});
    for id in ["id:plan:0", "id:plan:1", "id:plan:02", "id:plan:3", "id:plan:99999999999999999999999"] {
        let parameters = json!({"commands": [save, create(None), create(Some(id))]});
        let reply = gateway.execute(json!({"tool": "batch.execute", "parameters": parameters, "plan": true}));
        assert_failure(&reply, "invalid-arguments", "no earlier change of this plan makes");
    }

    let reading = json!({"calls": [create(None), {"tool": "gameobject.find", "params": {"name": "id:plan:1"}}]});
    let reply = gateway.execute(json!({"tool": "probe.change", "parameters": reading, "plan": true, "record": true}));
    assert_eq!(reply["editorCalls"][1]["code"], "invalid-arguments");
    editor.assert_untouched();
}

#[test]
fn an_add_on_that_does_not_announce_placeholders_is_sent_none() {
    for is_stock in [true, false] {
        let scratch = Scratch::with_probe().opted_in();
        let gateway = scratch.serve(&[]);
        let editor = if is_stock { gateway.stand_in("/a") } else { register(&gateway, &[]) };
        let planned = gateway.execute(json!({"tool": "probe.change", "parameters": family(), "plan": true}));
        assert_mentions(&planned["warnings"].to_string(), "resolves no placeholder ids");
        let applied = gateway.execute(applying("probe.change", &family(), &planned["plan"]));
        assert_failure(&applied, "invalid-arguments", "lacks placeholderIds");
        editor.assert_only_asked_who();
    }
}
