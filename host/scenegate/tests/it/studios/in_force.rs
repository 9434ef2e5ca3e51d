//! What an accepted studio file does to calls.

use super::*;

const ALLOW_CUSTOM: &str = "[[read_only]]\ntool = 'mygame.getScore'\n";

fn with_census(scratch: &Scratch, lines: &str) {
    let text = format!("{lines}\n{}[[read_only]]\ntool = 'census.get'", listed(scratch, &census("1.0.0")));
    assert_said(&sync(scratch, &text), "Accepted");
}

/// Whether a confirmed change in that project would be let through.
fn may(scratch: &Scratch, project: &str, tool: &str, flags: &[&str]) -> bool {
    let call = ["call", tool, r#"{"name": "Crate"}"#, "--confirm", "--dry-run", "--json", "--project", project];
    scratch.run(&[&call, flags].concat()).json()["wouldRun"].as_bool().unwrap()
}

#[test]
fn its_plugins_and_entries_hold_for_its_project_alone() {
    let scratch = machine();
    let (game, other) = (scratch.text_path("Game"), scratch.project("Other"));
    add(&scratch, &census("0.9.0"), Some("studio"), &[]);
    with_census(&scratch, ALLOW_CUSTOM);
    // A copy of the file was never accepted.
    scratch.write("Other/.scenegate/studio.toml", scratch.read(STUDIO_FILE));
    let gateway = scratch.serve(&[]);
    let call = |tool: &str, project: &str| outcome(gateway.execute(json!({"tool": tool, "project": project})));
    assert_eq!([call("census.get", &game), call("census.get", &other)], ["1.0.0", "refused"]);
    assert_eq!(outcome(gateway.call("census.get", json!({}))), "refused");

    let editors = [&game, &other].map(|folder| gateway.stand_in(folder));
    let in_editor = |index: usize| json!({"tool": "mygame.getScore", "sessionId": editors[index].session.id});
    result_of(gateway.execute(in_editor(0)));
    assert_eq!(outcome(gateway.execute(in_editor(1))), "refused");
    assert!(!editors[1].take_tools().contains(&"mygame.getScore".into()));
}

#[test]
fn its_profiles_bind_beside_the_users_even_under_the_same_name() {
    let scratch = machine().opted_in();
    scratch.project("Other");
    configure(&scratch, "default_profile = 'team'\n[profiles.team]\nchanges = 'allow'\ndeny = ['gameobject.create']");
    sync(&scratch, "[profiles.team]\nchanges = 'allow'\ndeny = ['@delete']\n[profiles.viewer]\nchanges = 'deny'");
    let tools = ["gameobject.create", "gameobject.destroy", "gameobject.setActive"];
    assert_eq!(tools.map(|tool| may(&scratch, "Game", tool, &[])), [false, false, true]);
    assert_eq!(tools.map(|tool| may(&scratch, "Other", tool, &[])), [false, true, true]);
    assert!(!may(&scratch, "Game", "gameobject.setActive", &["--profile", "viewer"]));

    // Its own default takes the place of nothing.
    sync(&scratch, "default_profile = 'free'\n[profiles.free]\nchanges = 'allow'\ndeny = ['gameobject.setActive']");
    assert_eq!(tools.map(|tool| may(&scratch, "Game", tool, &[])), [false, true, false]);
}

#[test]
fn its_profile_binds_a_call_that_names_no_project_and_reaches_that_editor() {
    let scratch = machine().opted_in();
    sync(&scratch, "default_profile = 'read-only'");
    let gateway = scratch.serve(&[]);
    let editor = gateway.stand_in(&scratch.text_path("Game"));
    let reply = gateway.confirm("gameobject.create", json!({"name": "Crate"}));
    assert_eq!(reply["gate"]["reason"], "profile-denied", "{reply}");
    assert_eq!(editor.take_tools(), ["session.getInfo"]);
}

#[test]
fn removing_its_signer_ends_its_plugins_and_entries_and_leaves_its_profiles() {
    let scratch = machine().opted_in();
    with_census(&scratch, "default_profile = 'read-only'");
    let _gateway = scratch.serve(&[]);
    assert_eq!(served(&scratch), "1.0.0");
    assert_said(&scratch.run(&["publisher", "remove", "studio"]), "have ended");
    assert_eq!(served(&scratch), "refused");
    assert!(!may(&scratch, "Game", "gameobject.create", &[]));
    assert_eq!(in_game(&scratch, &["sync", "--check"]).code, 1);
    in_game(&scratch, &["sync"]).assert_stopped(3, "an unknown key");
}

#[test]
fn a_damaged_record_refuses_every_call_and_says_how_to_mend_it() {
    let scratch = machine();
    with_census(&scratch, "");
    scratch.write("home/studios/accepted.json", "[{");
    in_game(&scratch, &["call", "scene.list"]).assert_stopped(3, "Delete it, then run `scenegate sync`");
    std::fs::remove_file(scratch.path("home/studios/accepted.json")).unwrap();
    in_game(&scratch, &["sync"]);
    assert_eq!(served(&scratch), "1.0.0");
}

#[test]
fn a_check_can_name_its_tools_after_a_sync() {
    let scratch = machine();
    let rules = Component::new("rules", r#"{"findings": [{"message": "Too many lights"}]}"#);
    assert_said(&sync(&scratch, &listed(&scratch, &rules)), "Installed rules");
    let check = in_game(&scratch, &["check", "rules.get"]);
    assert_eq!(check.code, 1, "{}", check.stderr);
    assert_mentions(&check.stdout, "Too many lights");
}
