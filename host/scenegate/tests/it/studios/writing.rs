//! `scenegate studio write`

use super::*;

#[test]
fn what_one_operator_has_set_up_reaches_another_machine() {
    let (lead, colleague) = (machine(), machine());
    listed(&lead, &census("1.0.0"));
    json_of(&lead, &["plugin", "add", "Game/Tools/census.wasm"]);
    json_of(&lead, &["allow", "add", "census", "--publisher"]);
    json_of(&lead, &["allow", "add", "probe.echo"]);
    configure(&lead, "approval = 'ask'\ndefault_profile = 'team'\n[profiles.team]\nchanges = 'ask'\ndeny = ['@code']");
    let write = || in_game(&lead, &["studio", "write", "--key", "../keys/studio"]);
    write().assert_stopped(0, "probe and its allowlist entries are left out");
    assert_said(&write(), "serial 2");

    for file in [".scenegate/studio.toml", ".scenegate/studio.toml.sig", "Tools/census.wasm", "Tools/census.wasm.sig"] {
        colleague.write(&format!("Game/{file}"), std::fs::read(lead.path(&format!("Game/{file}"))).unwrap());
    }
    let synced = in_game(&colleague, &["sync", "--json"]).json();
    assert_eq!((&synced["acceptedBy"], &synced["warnings"]), (&json!("publisher"), &json!([])), "{synced}");
    assert_eq!(synced["contents"].as_array().unwrap().len(), 4, "{synced}");
    assert_eq!(served(&colleague), "1.0.0");
    let listing = in_game(&colleague, &["tools", "--json"]).json();
    assert_eq!(find(&listing["profiles"], "name", "team")["deny"], json!(["@code"]));
}

#[test]
fn a_file_that_a_person_wrote_is_kept_and_a_stale_signature_is_not() {
    let scratch = machine();
    sync(&scratch, "# Ours\nserial = 7");
    in_game(&scratch, &["studio", "write"]).assert_stopped(2, "--force");
    assert_eq!(scratch.read(STUDIO_FILE), "# Ours\nserial = 7");
    assert_said(&in_game(&scratch, &["studio", "write", "--force"]), "serial 8");
    assert!(!scratch.path(&format!("{STUDIO_FILE}.sig")).exists());
}

#[test]
fn a_merge_conflict_does_not_start_the_serial_again() {
    let scratch = machine();
    assert_said(&in_game(&scratch, &["studio", "write"]), "serial 1");
    scratch.write(STUDIO_FILE, scratch.read(STUDIO_FILE) + "<<<<<<< HEAD\n");
    in_game(&scratch, &["studio", "write"]).assert_stopped(2, "the last serial is not known");
}
