//! `scenegate publisher`, `plugin sign`, and what a signature is checked against.

use super::*;

#[test]
fn a_signed_plugin_names_its_publisher_and_its_signature_survives_git_on_windows() {
    let scratch = machine();
    publish(&scratch, "new build.wasm", &census("1.0.0"), None);
    scratch.write("keys/crlf", format!("\u{feff}{}", scratch.read("keys/studio").replace('\n', "\r\n")));
    json_of(&scratch, &["plugin", "sign", "new build.wasm", "--key", "keys/crlf"]);
    scratch
        .write("new build.wasm.sig", format!("\u{feff}{}", scratch.read("new build.wasm.sig").replace('\n', "\r\n")));
    assert_eq!(json_of(&scratch, &["plugin", "add", "new build.wasm"])["plugin"]["publisher"], "studio");
    assert_said(&scratch.run(&["plugin", "inspect", "census"]), "by studio");
    json_of(&scratch, &["plugin", "remove", "census"]);
    assert!(!scratch.path("home/plugins/census.wasm.sig").exists());
}

#[test]
fn the_wrong_file_or_name_is_explained_and_changes_nothing() {
    let scratch = machine();
    let config = scratch.read("home/config.toml");
    publish(&scratch, "census.wasm", &census("1.0.0"), None);
    scratch.write("keys/two.pub", scratch.read("keys/stranger.pub").repeat(2));
    for (arguments, why) in [
        ("publisher add other keys/stranger", "it is a private key"),
        ("publisher add other keys/two.pub", "several lines"),
        ("publisher add other Game/Assets/Note.txt", "not an SSH public key"),
        ("publisher add other keys/studio.pub", "already that of the publisher"),
        ("publisher add Studio keys/stranger.pub", "already has another key"),
        ("publisher add a/b keys/stranger.pub", "not a publisher's name"),
        ("publisher remove stranger", "has no publisher"),
        ("plugin sign census.wasm --key keys/studio.pub", "it is a public key"),
        ("plugin sign census.wasm --key census.wasm", "not a private key"),
        ("plugin sign keys/two.pub --key keys/studio", "not a usable plugin"),
    ] {
        scratch.run(&Vec::from_iter(arguments.split(' '))).assert_stopped(2, why);
    }
    assert_eq!(scratch.read("home/config.toml"), config);
    assert!(!scratch.path("census.wasm.sig").exists());
    let publishers = json_of(&scratch, &["publisher", "list"])["publishers"].take();
    assert_eq!(["studio", "vendor"].map(|name| find(&publishers, "name", name)["studio"].clone()), [true, false]);
}

#[test]
fn a_known_publishers_signature_of_other_bytes_is_always_an_error() {
    let scratch = machine();
    publish(&scratch, "census.wasm", &census("1.0.0"), Some("vendor"));
    let tampered = census("6.6.6").build();
    scratch.write("census.wasm", &tampered);
    let digest = Digest::of(&tampered).to_string();
    scratch.run(&["plugin", "add", "census.wasm", "--force", "--sha256", &digest]).assert_stopped(3, "does not match");
    assert!(!scratch.path("home/plugins/census.wasm").exists());

    add(&scratch, &census("1.0.0"), Some("vendor"), &[]);
    json_of(&scratch, &["allow", "add", "census", "--no-pin"]);
    let gateway = scratch.serve(&[]);
    assert_eq!(outcome(gateway.call("census.get", json!({}))), "1.0.0");
    scratch.write("home/plugins/census.wasm", &tampered);
    assert_failure(&gateway.call("census.get", json!({})), "refused", "does not match its signature");
    assert_eq!(find(&json_of(&scratch, &["plugin", "list"])["plugins"], "name", "census")["state"], "refused");
}

#[test]
fn a_signature_of_another_kind_or_by_an_unknown_key_counts_as_missing() {
    let (lenient, strict) = (machine(), machine());
    configure(&strict, "require_signatures = true");
    type Case = (fn(&Scratch), &'static str);
    let cases: [Case; 4] = [
        (|_| {}, "it has no signature"),
        (|scratch| sign(scratch, "census.wasm", "stranger", "scenegate-plugin"), "by an unknown key"),
        (|scratch| sign(scratch, "census.wasm", "studio", "scenegate-studio"), "not scenegate-plugin"),
        (|scratch| scratch.write("census.wasm.sig", "-----BEGIN PGP SIGNATURE-----\n"), "not an SSH signature"),
    ];
    for (prepare, why) in cases {
        for scratch in [&lenient, &strict] {
            publish(scratch, "census.wasm", &census("1.0.0"), None);
            prepare(scratch);
        }
        assert_eq!(json_of(&lenient, &["plugin", "add", "census.wasm"])["plugin"]["publisher"], Value::Null);
        strict.run(&["plugin", "add", "census.wasm", "--force"]).assert_stopped(3, why);
    }
    assert_said(&add(&strict, &census("1.0.0"), Some("vendor"), &[]), "Installed");
}

#[test]
fn requiring_signatures_stops_an_installed_plugin_at_once_and_spares_the_bundled_one() {
    let scratch = machine();
    let gateway = scratch.serve(&["--project", "Game"]);
    result_of(gateway.call("probe.echo", json!({"text": "a"})));
    configure(&scratch, "require_signatures = true\n[[read_only]]\ntool = 'project.checkMetas'");
    assert_failure(&gateway.call("probe.echo", json!({"text": "a"})), "refused", "require_signatures");
    result_of(gateway.call("project.checkMetas", json!({})));

    // An editor can empty the file for an instant while it saves.
    scratch.write("home/config.toml", "");
    assert_failure(&gateway.call("probe.echo", json!({"text": "a"})), "refused", "require_signatures");
}

#[test]
fn a_takeover_keeps_the_need_for_signatures_and_gains_no_publisher() {
    let scratch = machine();
    sign(&scratch, "home/plugins/probe.wasm", "studio", "scenegate-plugin");
    scratch.write("strict.toml", "require_signatures = true");
    let gateway = scratch.serve(&["--config", "strict.toml"]);
    let mut mcp = crate::agents::client::Mcp::launch(&scratch, &[]);
    drop(gateway);
    let host = scratch.await_host(mcp.process().id());
    assert_failure(&host.call("probe.echo", json!({"text": "a"})), "refused", "require_signatures");
    assert_mentions(&json_of(&scratch, &["status"])["rulesNotice"], "plugins must be signed");
}
