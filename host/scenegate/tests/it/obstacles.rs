//! A call that cannot start is told everything that stands in its way.

use serde_json::{Value, json};

use crate::support::*;

const OPT_IN_MISSING: &str = "operator-opt-in-missing";
const UNCONFIRMED: &str = "confirmation-missing";
const NO_EDITOR: &str = "needs-live-editor";

#[track_caller]
fn call(scratch: &Scratch, words: &[&str]) -> Value {
    scratch.run(&[&["call", "--json", "--project", &scratch.project("Game")], words].concat()).json()
}

#[test]
fn with_unity_closed_a_change_hears_of_the_opt_in_the_confirmation_and_the_editor_at_once() {
    let scratch = Scratch::new();
    let refusal = call(&scratch, &["scene.save"]);
    assert_eq!(refusal["obstacles"], json!([OPT_IN_MISSING, UNCONFIRMED, NO_EDITOR]));
    for remedy in ["serve --allow-changes", "--confirm", "Open the project in Unity"] {
        assert_failure(&refusal, "refused", remedy);
        scratch.run(&["call", "scene.save"]).assert_stopped(3, remedy);
    }
    assert_eq!(call(&scratch, &["scene.save", "--dry-run"])["obstacles"], refusal["obstacles"]);
}

#[test]
fn each_obstacle_goes_once_it_is_mended() {
    let scratch = Scratch::new();
    assert_eq!(call(&scratch, &["scene.save", "--confirm"])["obstacles"], json!([OPT_IN_MISSING, NO_EDITOR]));
    let gateway = scratch.serve(&["--allow-changes"]);
    assert_eq!(call(&scratch, &["scene.save"])["obstacles"], json!([UNCONFIRMED, NO_EDITOR]));
    assert_eq!(call(&scratch, &["scene.save", "--confirm"])["obstacles"], json!([NO_EDITOR]));
    let _editor = gateway.stand_in(&scratch.project("Game"));
    assert_eq!(call(&scratch, &["scene.save"])["obstacles"], json!([UNCONFIRMED]));
    result_of(call(&scratch, &["scene.save", "--confirm"]));
}

#[test]
fn wrong_arguments_batches_and_plugins_hear_of_the_rest_too() {
    let scratch = Scratch::with_probe();
    let wrong = call(&scratch, &["asset.delete"]);
    assert_eq!(wrong["obstacles"], json!(["invalid-arguments", OPT_IN_MISSING, UNCONFIRMED, NO_EDITOR]));
    assert_failure(&wrong, "invalid-arguments", "--allow-changes");
    let batch = r#"{"commands": [{"tool": "scene.list"}, {"tool": "scene.save"}]}"#;
    for words in [["batch.execute", batch], ["probe.change", r#"{"calls": []}"#]] {
        assert_eq!(call(&scratch, &words)["obstacles"], json!([OPT_IN_MISSING, UNCONFIRMED, NO_EDITOR]), "{words:?}");
    }
    assert_eq!(call(&scratch, &["scene.save", "--plan"])["obstacles"], json!([OPT_IN_MISSING]));
}

#[test]
fn a_misspelt_tool_reads_as_unknown_first() {
    let assert_unknown = |reply: Value, name: &str| {
        assert!(reply["error"].as_str().unwrap().starts_with(&format!("{name} is an unknown tool")), "{reply}");
        assert_eq!(reply["obstacles"][0], "unknown-tool");
    };
    let scratch = Scratch::new();
    assert_unknown(call(&scratch, &["prefab.getOverides"]), "prefab.getOverides");
    let gateway = scratch.serve(&["--allow-changes"]);
    assert_unknown(call(&scratch, &["prefab.getOverides", "--confirm"]), "prefab.getOverides");
    let _editor = gateway.stand_in("/a");
    assert_unknown(gateway.call("prefab.getOverides", json!({})), "prefab.getOverides");
    assert_mentions(&gateway.call("scene.getActiv", json!({}))["error"], "scene.getActive");
    assert_eq!(gateway.call("mygame.getScore", json!({}))["obstacles"], json!([UNCONFIRMED]));
}
