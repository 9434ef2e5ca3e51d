//! `scenegate allow add --publisher`

use super::*;

fn with_census_allowed() -> Scratch {
    let scratch = machine();
    assert_said(&add(&scratch, &census("1.0.0"), Some("studio"), &[]), "allow add census --publisher");
    json_of(&scratch, &["allow", "add", "census", "--publisher"]);
    scratch
}

#[test]
fn an_entry_outlives_a_signed_update_and_not_one_that_asks_for_more() {
    let scratch = with_census_allowed();
    let _gateway = scratch.serve(&[]);
    assert_said(&add(&scratch, &census("1.1.0"), Some("studio"), &[]), "census.get stays allowed");
    assert_eq!((served(&scratch), scratch.run(&["allow", "check"]).code), (json!("1.1.0"), 0));

    // A second update asks for nothing new beside the first, and still for more than was allowed.
    for version in ["2.0.0", "2.0.1"] {
        assert_said(&add(&scratch, &asking_for_more(version), Some("studio"), &[]), "census.get is no longer exempt");
        scratch.run(&["call", "census.get"]).assert_stopped(3, "asks for more than the one that was allowed");
    }
    assert_eq!(scratch.run(&["allow", "check"]).code, 1);
    json_of(&scratch, &["allow", "add", "census", "--publisher"]);
    assert_eq!(served(&scratch), "2.0.1");
}

#[test]
fn an_entry_holds_for_nobody_elses_build_however_it_arrives() {
    let scratch = with_census_allowed();
    for signer in [Some("vendor"), Some("stranger"), None] {
        publish(&scratch, "home/plugins/census.wasm", &census("1.1.0"), signer);
        assert_eq!(served(&scratch), "refused", "{signer:?}");
    }
    scratch.run(&["allow", "add", "census", "--publisher"]).assert_stopped(2, "no known publisher has signed it");
    publish(&scratch, "home/plugins/census.wasm", &census("1.1.0"), Some("studio"));
    assert_eq!(served(&scratch), "1.1.0");
}

#[test]
fn an_entry_written_by_hand_is_measured_against_the_first_build_that_was_added() {
    let scratch = machine();
    configure(&scratch, "[[read_only]]\ntool = 'census.get'\npublisher = 'studio'");
    for (build, expected) in
        [(census("1.0.0"), "1.0.0"), (asking_for_more("2.0.0"), "refused"), (census("3.0.0"), "3.0.0")]
    {
        add(&scratch, &build, Some("studio"), &[]);
        assert_eq!(served(&scratch), expected);
    }
}

#[test]
fn removing_a_publisher_ends_its_entries_at_once_and_they_do_not_pass_to_the_next_key() {
    let scratch = with_census_allowed();
    let _gateway = scratch.serve(&[]);
    assert_eq!(served(&scratch), "1.0.0");
    assert_eq!(json_of(&scratch, &["publisher", "remove", "Studio"])["revoked"], json!(["census.get"]));
    assert_eq!(served(&scratch), "refused");

    json_of(&scratch, &["publisher", "add", "studio", "keys/stranger.pub"]);
    assert_said(&add(&scratch, &census("1.1.0"), Some("stranger"), &[]), "Updated");
    assert_eq!(served(&scratch), "refused");
    assert_said(&scratch.run(&["audit", "--edits"]), "publisher.remove");
}

#[test]
fn an_edition_without_the_plugin_does_not_reset_what_it_is_measured_against() {
    let scratch = machine();
    configure(&scratch, "[[read_only]]\ntool = 'census.get'\npublisher = 'studio'");
    sync(&scratch, &listed(&scratch, &census("1.0.0")));
    assert_eq!(served(&scratch), "1.0.0");
    assert_said(&sync(&scratch, "serial = 1"), "Removed census");
    assert_said(&sync(&scratch, &format!("serial = 2\n{}", listed(&scratch, &asking_for_more("2.0.0")))), "Installed");
    assert_eq!(served(&scratch), "refused");
}

#[test]
fn a_signature_that_was_missing_at_the_sync_is_drift_and_the_next_sync_fetches_it() {
    let scratch = machine();
    let file = listed(&scratch, &census("1.0.0")) + "[[read_only]]\ntool = 'census.get'\npublisher = 'studio'";
    publish(&scratch, "Game/Tools/census.wasm", &census("1.0.0"), None);
    sync(&scratch, &file);
    let checked = in_game(&scratch, &["sync", "--check"]);
    assert_eq!((checked.code, served(&scratch)), (1, json!("refused")));

    sign(&scratch, "Game/Tools/census.wasm", "studio", "scenegate-plugin");
    assert_said(&in_game(&scratch, &["sync"]), "Accepted");
    assert_eq!(served(&scratch), "1.0.0");
}
