use scenegate_gate::Risk::{ProjectChanging, ReadOnly};
use scenegate_gate::{Call, Code, Digest, Reason, decide};
use serde_json::{Value, json};

use crate::world::*;

fn nested(depth: usize) -> Value {
    let wrap = |inner, _| batch(json!([{"tool": "batch.execute", "params": inner}]));
    (1..depth).fold(batch(json!([{"tool": "scene.list"}])), wrap)
}

#[test]
fn a_change_needs_the_opt_in_and_the_confirmation() {
    let reason = |world: World, confirmed| world.decide("scene.save", &json!({}), confirmed).verdict().reason;
    assert_eq!(reason(World::default(), false), Reason::OperatorOptInMissing);
    assert_eq!(reason(World::default(), true), Reason::OperatorOptInMissing);
    assert_eq!(reason(World::opted_in(), false), Reason::ConfirmationMissing);
    assert_eq!(reason(World::opted_in(), true), Reason::Confirmed);
}

#[test]
fn a_batch_is_as_risky_as_its_riskiest_command() {
    let world = World::default();
    assert_eq!(world.risk("batch.execute", nested(4)), ReadOnly);
    assert_eq!(world.risk("batch.execute", nested(5)), ProjectChanging);
    let mixed = batch(json!([{"tool": "scene.list"}, {"tool": "scene.save"}, {"tool": "a.b"}, {"tool": "SCENE.SAVE"}]));
    let decision = world.decide("batch.execute", &mixed, false);
    assert_eq!(decision.verdict().tools, ["scene.save", "a.b"]);
    assert!(decision.verdict().custom);
}

#[test]
fn a_malformed_batch_is_project_changing_and_never_sent() {
    let read = json!({"tool": "scene.list"});
    let both = json!([{"tool": "scene.list", "params": {}, "parameters": {}}]);
    let malformed = [json!([]), json!("x"), json!([[read]]), json!([read, 1]), json!([{}]), both];
    for arguments in malformed.map(batch).into_iter().chain([json!({}), nested(33)]) {
        let refused = World::default().decide("batch.execute", &arguments, true);
        assert_eq!(refused.verdict().risk, ProjectChanging, "{arguments}");
        assert_eq!(refused.allow().unwrap_err().code, Code::Refused);
        assert_invalid("batch.execute", arguments, "batch.execute");
    }
}

#[test]
fn the_limit_on_a_batch_counts_nested_commands() {
    let reads = |count| batch(json!(vec![json!({"tool": "scene.list"}); count]));
    assert!(approved("batch.execute", reads(10_000)).is_ok());
    let halves = batch(json!(vec![json!({"tool": "batch.execute", "params": reads(5_000)}); 2]));
    for too_many in [reads(10_001), halves] {
        assert_eq!(approved("batch.execute", too_many).unwrap_err().code, Code::LimitExceeded);
    }
}

#[test]
fn a_custom_tool_is_read_only_when_allowlisted_and_is_sent_in_a_trusted_spelling() {
    assert_eq!(World::default().risk("mygame.getScore", json!({})), ProjectChanging);
    let sent_as = |world: World| {
        let call = world.decide("MYGAME.getscore", &json!({}), false).allow().unwrap().into_editor_call().unwrap();
        call.command().tool.to_owned()
    };
    let allowing = || World::default().allowing(&[("MyGame.GetScore", None)]);
    assert_eq!(sent_as(allowing().announcing(&["mygame.getScore"])), "mygame.getScore");
    assert_eq!(sent_as(allowing()), "MyGame.GetScore");
}

#[test]
fn some_names_are_never_exempt() {
    let names = "manage_tools Manage_Script scene.getSecrets menu.listDishes asset.delete a.executeIt a.getEval a.undelete \
                 a.destroyAll a.REMOVE a.installed a.getBuild a.imports a.deploy a.publish a.getPreset \
                 a.run run_tests a.runAll a.dryRun a.AIRun a.RUN_ALL a.run2 mygame.*";
    for name in names.split_whitespace() {
        let world = World::default().allowing(&[(name, None)]);
        assert_eq!(world.risk(name, json!({})), ProjectChanging, "{name}");
        assert!(world.policy.allowlist.ignored()[0].contains(name));
    }
    for name in ["a.getRuntime", "a.prune", "a.listRunners", "a.TRUNK"] {
        assert_eq!(World::default().allowing(&[(name, None)]).risk(name, json!({})), ReadOnly, "{name}");
    }
    let lower_cased = World::default().allowing(&[("a.runall", None)]).announcing(&["a.runAll"]);
    assert_eq!(lower_cased.risk("a.runall", json!({})), ProjectChanging);
}

#[test]
fn custom_names_that_differ_only_by_case_are_never_exempt_or_guessed() {
    let world = World::opted_in().allowing(&[("a.peek", None)]).announcing(&["a.peek", "a.Peek"]);
    assert_eq!(world.risk("a.peek", json!({})), ProjectChanging);
    assert_eq!(world.decide("a.Peek", &json!({}), true).call().tool(), "a.Peek");
    assert_eq!(world.decide("A.PEEK", &json!({}), true).allow().unwrap_err().code, Code::InvalidArguments);
}

#[test]
fn a_plugins_tool_is_read_only_when_it_says_so_and_the_operator_agrees() {
    let risk = |declared, entries: &[(&str, Option<Digest>)]| {
        let call = Call::to_plugin(&plugin_tool("lint.check", declared, json!({}), &[]), &json!({}));
        decide(&World::default().allowing(entries).policy, call, false).verdict().risk
    };
    assert_eq!(risk(ReadOnly, &[]), ProjectChanging);
    assert_eq!(risk(ReadOnly, &[("LINT.CHECK", None)]), ReadOnly);
    assert_eq!(risk(ReadOnly, &[("lint.check", Some(Digest::of(b"lint")))]), ReadOnly);
    assert_eq!(risk(ReadOnly, &[("lint.check", Some(Digest::of(b"rebuilt")))]), ProjectChanging);
    assert_eq!(risk(ProjectChanging, &[("lint.check", None)]), ProjectChanging);
}

#[test]
fn a_pinned_entry_does_not_cover_an_editor_tool_of_that_name() {
    let world = World::default().allowing(&[("a.peek", Some(Digest::of(b"")))]).announcing(&["a.peek"]);
    assert!(world.decide("a.peek", &json!({}), false).allow().unwrap_err().message.contains("Editor custom tool"));
}

#[test]
fn a_misspelt_catalogue_name_is_unknown_unless_an_editor_has_announced_it() {
    for typo in ["scene.getActiv", "scen.getActive"] {
        assert_eq!(World::default().decide(typo, &json!({}), false).call().unknown_tool(), Some(typo));
        assert_eq!(World::default().announcing(&[typo]).decide(typo, &json!({}), false).call().unknown_tool(), None);
        assert_eq!(scenegate_gate::catalogue::suggest(typo), Some("scene.getActive"));
    }
}
