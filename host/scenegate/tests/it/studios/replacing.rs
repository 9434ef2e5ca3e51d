//! `scenegate plugin add` over a plugin of the same name.

use super::*;

#[test]
fn over_a_signed_plugin_another_publisher_none_or_an_older_version_needs_force() {
    let scratch = machine();
    let installed = || json_of(&scratch, &["plugin", "inspect", "census"])["plugin"]["sha256"].take();
    for (version, signer, why) in [
        ("1.11.0", Some("vendor"), "signed by studio, and this one by vendor"),
        ("1.11.0", Some("stranger"), "by an unknown key"),
        ("1.11.0", None, "it has no signature"),
        ("1.9.0", Some("studio"), "older than the installed 1.10.0"),
        ("1.10.0-rc.1", Some("studio"), "older than the installed 1.10.0"),
        ("spring", Some("studio"), "cannot be compared"),
    ] {
        add(&scratch, &census("1.10.0"), Some("studio"), &["--force"]);
        let before = installed();
        add(&scratch, &census(version), signer, &[]).assert_stopped(3, why);
        assert_eq!(installed(), before);
        add(&scratch, &census(version), signer, &["--force"]).assert_stopped(0, why);
        assert_eq!(installed(), Digest::of(&census(version).build()).to_string());
    }
}

#[test]
fn over_an_unsigned_plugin_another_source_or_an_older_version_is_a_warning_beside_old_and_new() {
    let scratch = machine();
    add(&scratch, &census("2.0.0"), None, &[]);
    assert_eq!(add(&scratch, &census("v2.1"), None, &[]).stderr, "");
    publish(&scratch, "Downloads/other.wasm", &census("1.0.0"), None);
    let output = scratch.run(&["plugin", "add", "Downloads/other.wasm"]);
    output.assert_stopped(0, "older than the installed v2.1");
    output.assert_stopped(0, "another source");
    for (label, version, file) in [("old", "v2.1", "census.wasm"), ("new", "1.0.0", "other.wasm")] {
        let row = output.stdout.lines().find(|line| line.starts_with(label)).unwrap();
        assert!(row.contains(version) && row.ends_with(file), "{row}");
    }
}

#[test]
fn the_same_bytes_without_a_signature_do_not_strip_the_installed_one() {
    let scratch = machine();
    add(&scratch, &census("1.0.0"), Some("studio"), &[]);
    add(&scratch, &census("1.0.0"), None, &[]).assert_stopped(3, "--force");
    assert_eq!(json_of(&scratch, &["plugin", "inspect", "census"])["plugin"]["publisher"], "studio");
}
