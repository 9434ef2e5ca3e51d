//! What `scenegate sync` accepts, and how drift is reported.

use super::*;

const ENTRY: &str = "[[read_only]]\ntool = 'census.get'\npublisher = 'studio'\n";

fn studio_file(scratch: &Scratch, serial: u32, build: &Component) -> String {
    format!("serial = {serial}\n{}{ENTRY}", listed(scratch, build))
}

#[test]
fn a_file_has_no_effect_until_a_studio_publisher_or_its_digest_vouches_for_it() {
    let scratch = machine();
    let text = studio_file(&scratch, 1, &census("1.0.0"));
    scratch.write(STUDIO_FILE, &text);
    let unsigned = in_game(&scratch, &["sync"]);
    unsigned.assert_stopped(3, "it has no signature");
    assert_mentions(&unsigned.stdout, r#"read-only "census.get", signed by "studio""#);
    for (signer, namespace, why) in [
        ("vendor", "scenegate-studio", "added without --studio"),
        ("stranger", "scenegate-studio", "an unknown key"),
        ("studio", "scenegate-plugin", "not scenegate-studio"),
    ] {
        sign(&scratch, STUDIO_FILE, signer, namespace);
        in_game(&scratch, &["sync"]).assert_stopped(3, why);
    }
    in_game(&scratch, &["sync", "--sha256", &"0".repeat(64)]).assert_stopped(3, "has the digest");
    assert_eq!(in_game(&scratch, &["plugin", "inspect", "census"]).code, 2);

    let accepted = in_game(&scratch, &["sync", "--sha256", &Digest::of(text.as_bytes()).to_string(), "--json"]);
    assert_eq!((accepted.json()["acceptedBy"].take(), served(&scratch)), (json!("sha256"), json!("1.0.0")));
    assert_said(&in_game(&scratch, &["sync"]), "Already up to date");
    assert_said(&scratch.run(&["audit", "--edits"]), "studio.sync");
}

#[test]
fn a_signed_file_may_be_checked_out_with_crlf_and_may_not_be_edited() {
    let scratch = machine();
    let text = studio_file(&scratch, 1, &census("1.0.0"));
    scratch.write(STUDIO_FILE, &text);
    assert_said(&in_game(&scratch, &["studio", "sign", "--key", "../keys/studio"]), "serial 1");

    let edited = format!("{text}[[read_only]]\ntool = 'mygame.wipe'\n");
    scratch.write(STUDIO_FILE, &edited);
    let digest = Digest::of(edited.as_bytes()).to_string();
    in_game(&scratch, &["sync", "--sha256", &digest]).assert_stopped(3, "does not match its signature");
    scratch.write(STUDIO_FILE, format!("\u{feff}{}", text.replace('\n', "\r\n")));
    assert_said(&in_game(&scratch, &["sync"]), "Installed census 1.0.0");
}

#[test]
fn an_update_shows_what_differs_and_keeps_an_entry_only_while_it_asks_for_no_more() {
    let scratch = machine();
    let _gateway = scratch.serve(&[]);
    sync(&scratch, &studio_file(&scratch, 1, &census("1.0.0")));
    let update = sync(&scratch, &studio_file(&scratch, 2, &census("1.1.0")));
    assert_said(&update, "Beside serial 1, it changes:\n  - plugin");
    assert_eq!(served(&scratch), "1.1.0");

    let greedy = sync(&scratch, &studio_file(&scratch, 3, &asking_for_more("2.0.0")));
    assert_said(&greedy, "census.more is a new tool");
    greedy.assert_stopped(0, "asks for more than the one that was allowed");
    assert_eq!(served(&scratch), "refused");
    assert_said(&sync(&scratch, "serial = 4"), "Removed census 2.0.0");
    assert_eq!(in_game(&scratch, &["plugin", "inspect", "census"]).code, 2);
}

#[test]
fn a_lower_serial_needs_a_flag() {
    let scratch = machine();
    sync(&scratch, &studio_file(&scratch, 2, &census("2.0.0")));
    sync(&scratch, &studio_file(&scratch, 1, &census("1.0.0"))).assert_stopped(3, "--allow-older");
    sync(&scratch, "").assert_stopped(3, "Its serial, 0, is lower");
    assert_eq!(served(&scratch), "2.0.0");
    assert_said(&in_game(&scratch, &["sync", "--allow-older"]), "Accepted serial 0");
}

#[test]
fn one_bad_plugin_leaves_everything_as_it_was() {
    let scratch = machine();
    sync(&scratch, &studio_file(&scratch, 1, &census("1.0.0")));
    let update = studio_file(&scratch, 2, &census("1.1.0"));
    let other = listed(&scratch, &Component::new("other", "1"));
    let (before, after) = (Component::new("other", "1").build(), Component::new("other", "2").build());
    scratch.write("Game/Tools/other.wasm", &after);
    let tampered = other.replace(&Digest::of(&before).to_string(), &Digest::of(&after).to_string());
    for (table, code, why) in [
        (other.replace("other.wasm", "absent.wasm"), 2, "cannot be read"),
        (other, 3, "has the digest"),
        (tampered, 3, "does not match its signature"),
        (listed(&scratch, &census("1.1.0")), 2, "two plugins named census"),
    ] {
        sync(&scratch, &format!("{update}{table}")).assert_stopped(code, why);
        assert_eq!(served(&scratch), "1.0.0");
    }

    configure(&scratch, "require_signatures = true");
    std::fs::remove_file(scratch.path("Game/Tools/census.wasm.sig")).unwrap();
    sync(&scratch, &update).assert_stopped(3, "require_signatures");
    assert_eq!(served(&scratch), "1.0.0");
}

#[test]
fn a_file_cannot_reach_the_operators_own_settings() {
    let scratch = machine();
    for (text, why) in [
        ("allow_changes = true", "cannot set"),
        ("approval = 'off'", "cannot set"),
        ("require_signatures = false", "cannot set"),
        ("[[publishers]]\nname = 'mine'", "cannot set"),
        ("[[trusted]]\nplugin = 'mine'", "cannot set"),
        ("[secrets]\nKEY = 'value'", "secret"),
        ("[plugins.census.secrets.KEY]\nenv = 'HOME'\nhost = 'example.com'", "secret"),
        ("default_profile = 'absent'", "neither built in nor one of its own"),
        ("[[plugin]]\nsource = 'a.wasm'", "sha256"),
        ("serial = -1", "not valid"),
    ] {
        sync(&scratch, text).assert_stopped(2, why);
    }
    assert!(!scratch.path("home/studios/accepted.json").exists());
}

#[test]
fn drift_is_reported_by_check_doctor_and_status_until_a_sync_ends_it() {
    let scratch = machine();
    let _gateway = scratch.serve(&[]);
    let assert_drift = |words: &str| {
        let check = in_game(&scratch, &["sync", "--check"]);
        assert_eq!(check.code, 1, "{words}");
        for report in [check.stdout, in_game(&scratch, &["doctor"]).stdout, in_game(&scratch, &["status"]).stderr] {
            assert_mentions(&report, words);
        }
    };
    assert_said(&in_game(&scratch, &["sync", "--check"]), "no studio file");
    let text = studio_file(&scratch, 1, &census("1.0.0"));
    scratch.write(STUDIO_FILE, &text);
    assert_drift("has not been accepted");
    sync(&scratch, &text);
    assert_said(&in_game(&scratch, &["sync", "--check"]), "as the studio file says");
    assert_eq!(in_game(&scratch, &["status"]).stderr, "");

    let stored = in_game(&scratch, &["plugin", "inspect", "census", "--json"]).json()["plugin"]["origin"].take();
    std::fs::write(stored.as_str().unwrap(), census("6.6.6").build()).unwrap();
    assert_drift("census cannot be loaded");
    assert_said(&in_game(&scratch, &["sync"]), "Accepted serial 1");

    scratch.write(STUDIO_FILE, text.replace(ENTRY, ""));
    assert_drift("has changed since it was accepted");
    std::fs::remove_file(scratch.path(STUDIO_FILE)).unwrap();
    assert_drift("is gone");
    assert_eq!(served(&scratch), "1.0.0");
    assert_said(&in_game(&scratch, &["studio", "forget"]), "no longer has any effect");
    assert_eq!(in_game(&scratch, &["sync", "--check"]).code, 0);
}
