//! Grants to a publisher, and those of a studio file.

use super::*;
use crate::studios::{self, sign};

fn signed_by_studio() -> Scratch {
    let scratch = with_both(studios::machine());
    sign(&scratch, "home/plugins/ping.wasm", "studio", "scenegate-plugin");
    scratch
}

#[test]
fn a_publishers_grant_holds_while_a_build_asks_for_no_more_and_ends_with_the_publisher() {
    let (server, scratch) = (Server::start(), signed_by_studio());
    let (gateway, fetch) = (scratch.serve(&[]), get(&server.url("/")));
    run(&scratch, &format!("allow grant ping --host {} --publisher", server.url("")));
    // A custom section makes other bytes, which ask for the same.
    scratch.write("home/plugins/ping.wasm", [build("ping"), b"\0\x02\x01x".into()].concat());
    sign(&scratch, "home/plugins/ping.wasm", "vendor", "scenegate-plugin");
    assert_failure(&gateway.steps("ping.fetch", &[must(fetch.clone())]), "refused", "no known publisher named");
    sign(&scratch, "home/plugins/ping.wasm", "studio", "scenegate-plugin");
    assert_eq!(gateway.step("ping.fetch", fetch.clone())["status"], 200);

    let config = scratch.read("home/config.toml");
    for (asked, earlier) in [
        (r#", "localhost""#, ""),
        ("as Authorization", "as X-Key"),
        ("state = true", "state = false"),
        ("pong.relay", "pong.other"),
    ] {
        assert_mentions(&config, asked);
        scratch.write("home/config.toml", config.replace(asked, earlier));
        assert_failure(&gateway.steps("ping.fetch", &[must(fetch.clone())]), "refused", "asks for more");
    }
    run(&scratch, &gateway.remedy("ping.fetch", fetch.clone()));
    assert_eq!(scratch.read("home/config.toml"), config);

    assert_mentions(&run(&scratch, "publisher remove studio"), "ping no longer has its hosts");
    run(&scratch, "publisher add studio keys/studio.pub");
    gateway.remedy("ping.fetch", fetch);
}

#[test]
fn a_studio_file_gives_hosts_and_settings_in_its_own_project_and_cannot_steer_a_secret() {
    let (server, scratch) = (Server::start(), signed_by_studio());
    let refused = studios::sync(&scratch, &with_secret(&server));
    assert_mentions(&refused.stderr, "can never name a secret");
    let synced = studios::sync(&scratch, &(granted("ping", &server) + "settings = { limit = 2, label = 'ours' }"));
    assert_mentions(&synced.stdout, &format!(r#""hosts":["{}"]"#, server.url("")));
    run(&scratch, "allow grant ping --setting limit=3 --secret API_KEY --env PING_KEY");

    let (gateway, other) = (scratch.serve(&[]), scratch.project("Other"));
    let step = |tool, project: &str, step| gateway.execute(with(request(tool, &[must(step)]), "project", project));
    let (game, fetch) = (scratch.text_path("Game"), get(&server.url("/")));
    assert_eq!(
        result_of(step("ping.plain", &game, json!({"do": "settings"})))[0]["ok"],
        json!({"limit": "3", "label": "\"ours\""})
    );
    result_of(step("ping.fetch", &game, fetch.clone()));
    assert_failure(&step("ping.fetch", &other, fetch.clone()), "refused", "has not been granted");
    assert_failure(&step("ping.sign", &game, fetch.clone()), "refused", "the secret API_KEY");

    run(&scratch, "publisher remove studio");
    assert_failure(&step("ping.fetch", &game, fetch), "refused", "has not been granted");
    assert_eq!(server.take().len(), 1);
}

#[test]
fn a_written_studio_file_has_the_grants_without_their_secrets() {
    let (server, scratch) = (Server::start(), signed_by_studio());
    scratch.write("Game/ping.wasm", build("ping"));
    sign(&scratch, "Game/ping.wasm", "studio", "scenegate-plugin");
    run(&scratch, "plugin add Game/ping.wasm");
    scratch.write("home/config.toml", scratch.read("home/config.toml") + &with_secret(&server));
    assert_mentions(&studios::in_game(&scratch, &["studio", "write"]).stderr, "The secret API_KEY of ping is left out");
    let file = scratch.read("Game/.scenegate/studio.toml");
    assert!(file.contains(&server.url("")) && !file.contains("PING_KEY"), "{file}");
}

#[test]
fn a_studios_switch_does_not_widen_what_the_users_secret_is_used_for() {
    let (server, scratch) = (Server::start(), signed_by_studio());
    studios::sync(&scratch, &(granted("ping", &server) + "any_method = true"));
    let gateway = scratch.serve(&["--project", &scratch.text_path("Game")]);
    let lacking = studios::in_game(&scratch, &["allow", "grant", "ping", "--secret", "API_KEY", "--env", "PING_KEY"]);
    assert_mentions(&lacking.stdout, &format!("has not been granted the secret API_KEY for {}", server.url("")));
    run(&scratch, &gateway.remedy("ping.sign", get(&server.url("/"))).replace("VARIABLE", "PING_KEY"));

    assert_eq!(gateway.step("ping.fetch", post(&server.url("/")))["status"], 200);
    run(&scratch, &gateway.remedy("ping.sign", post(&server.url("/"))));
    assert_eq!(gateway.step("ping.sign", post(&server.url("/")))["status"], 200);
    assert_eq!(server.take().len(), 2);
}

#[test]
fn a_studios_closed_store_outlasts_its_signer() {
    let scratch = signed_by_studio();
    studios::sync(&scratch, "[plugins.ping]\nstate = false");
    run(&scratch, "publisher remove studio");
    let gateway = scratch.serve(&["--project", &scratch.text_path("Game")]);
    assert_failure(&gateway.steps("ping.keep", &[must(set("a", "b"))]), "refused", "a studio file");
}

#[test]
fn removing_an_unused_copy_takes_nothing_from_the_studios_plugin() {
    let (server, scratch) = (Server::start(), signed_by_studio());
    scratch.write("Game/ping.wasm", build("ping"));
    sign(&scratch, "Game/ping.wasm", "studio", "scenegate-plugin");
    studios::sync(&scratch, &format!("[[plugin]]\nsource = 'ping.wasm'\nsha256 = '{}'", digest("ping")));
    run(&scratch, &format!("allow grant ping --host {} --publisher", server.url("")));
    let gateway = scratch.serve(&["--project", &scratch.text_path("Game")]);
    gateway.step("ping.keep", set("a", "kept"));

    scratch.write("Game/.scenegate/plugins/ping.wasm", [build("ping"), b"\0\x02\x01x".into()].concat());
    // First the project's untrusted copy, and then the user's.
    for _ in 0..2 {
        assert_eq!(studios::in_game(&scratch, &["plugin", "remove", "ping"]).code, 0);
        assert_eq!(gateway.step("ping.keep", stored("a")), "kept");
        assert_eq!(gateway.step("ping.fetch", get(&server.url("/")))["status"], 200);
    }
}
