//! `asset.writeText`

use serde_json::{Value, json};

use super::rig::*;
use crate::support::*;

const NEW: &str = "Assets/Generated/Größen und Tags.cs";

/// With no gateway, and with Unity closed.
fn call(game: &Game, path: &str, content: &str, flags: &[&str]) -> Value {
    let parameters = json!({"path": path, "content": content}).to_string();
    game.scratch
        .run(&[&["call", "asset.writeText", &parameters, "--project", &game.folder, "--json"], flags].concat())
        .json()
}

#[test]
fn with_no_gateway_it_writes_the_exact_text_and_has_history() {
    let game = Game::on(Scratch::new().opted_in());
    let (before, content) = (game.snapshot(), "\u{feff}// é \"\\n\"\r\nclass Tags {}");
    for path in [NEW, SCRIPT] {
        assert_eq!(result_of(call(&game, path, content, &["--confirm", "--agent-id", AGENT]))["path"], path);
        assert_eq!(game.read(path), content);
    }
    assert_mentions(&game.scratch.read("home/audit.jsonl"), r#""outcome":"sending""#);
    game.assert_reverts(&["--agent", AGENT, "--since", "1h"], &before);
}

#[test]
fn it_needs_its_own_processs_opt_in_and_confirm_and_is_refused_if_a_person_must_approve() {
    let careful = "default_profile = 'careful'";
    let confined = "default_profile = 'p'\nprofiles.p = {changes = 'allow', write_paths = ['Assets/Generated/**']}";
    let opted_in = |config| Scratch::new().opted_in().config(config);
    for (scratch, flags, words) in [
        (Scratch::new(), &["--confirm"][..], "--allow-changes"),
        (opted_in(""), &[], "confirm"),
        (opted_in("approval = 'ask'"), &["--confirm"], "approv"),
        (opted_in(careful), &["--confirm"], "approv"),
        (opted_in(confined), &["--confirm"], "write_paths"),
    ] {
        let game = Game::on(scratch);
        let before = game.snapshot();
        assert_failure(&call(&game, "Assets/Note.txt", "new", flags), "refused", words);
        game.assert_is(&before);
    }
}

#[test]
fn it_writes_neither_unitys_own_files_nor_outside_the_project() {
    let game = Game::on(Scratch::new().opted_in());
    game.write("Assets/Disguised.txt", format!("\u{feff}{}", scene_with("Hero")));
    game.scratch.write("outside/Mine.txt", "mine");
    #[cfg(unix)]
    std::os::unix::fs::symlink(game.scratch.path("outside"), game.path("Assets/Linked")).unwrap();
    let (before, scene) = (game.snapshot(), scene_with("New"));
    for (path, content, words) in [
        (SCENE, "text", "Unity's own"),
        ("Assets/New.PREFAB", "text", "Unity's own"),
        ("Assets/Scripts/Player.cs.meta", "text", "Unity's own"),
        ("Assets/Disguised.txt", "text", "Unity's own"),
        ("Assets/New.txt", scene.as_str(), "Unity's YAML"),
        ("Assets/New.txt", "a\0b", "not text"),
        ("Assets/Scripts", "text", "not a file"),
        ("Assets/../../outside/Mine.txt", "text", "path"),
        #[cfg(unix)]
        ("Assets/Linked/Mine.txt", "text", "leads out"),
    ] {
        assert_failure(&call(&game, path, content, &["--confirm"]), "invalid-arguments", words);
    }
    game.assert_is(&before);
    assert_eq!(game.scratch.read("outside/Mine.txt"), "mine");
}

#[test]
fn a_plan_applies_with_unity_closed() {
    let game = Game::on(Scratch::new().opted_in());
    let before = game.snapshot();
    let plan = call(&game, NEW, "class Tags {}", &["--plan"]);
    game.assert_is(&before);
    result_of(call(&game, NEW, "class Tags {}", &["--confirm", "--plan-id", plan["plan"]["id"].as_str().unwrap()]));
    assert_eq!(game.read(NEW), "class Tags {}");
    game.assert_reverts(&[&game.last_id()], &before);
}

#[test]
fn a_plugin_generates_code_with_unity_closed() {
    let (game, mut probe) = (Game::on(Scratch::new().opted_in()), Scratch::probe());
    // The test plugin does not declare the tool, so it takes the place of one whose name is as long.
    while let Some(at) = probe.windows(15).position(|name| name == b"gameobject.find") {
        probe[at..at + 15].copy_from_slice(b"asset.writeText");
    }
    game.scratch.write("home/plugins/probe.wasm", probe);
    let calls = json!({"calls": [{"tool": "asset.writeText", "params": {"path": NEW, "content": "class Tags {}"}}]});
    let words = ["call", "probe.change", &calls.to_string(), "--confirm", "--json", "--project", &game.folder];
    let reply = game.scratch.run(&words).json();
    assert!(game.path(NEW).exists(), "{reply}");
    assert_eq!(files_of(&game.last_change()), [format!("added {NEW}")]);
}

#[test]
fn our_add_on_is_sent_the_call_and_the_stock_one_never_is() {
    let write = request("asset.writeText", json!({"path": NEW, "content": "text"}));
    let stock = Rig::stock();
    let call = stock.gateway.start(write.clone());
    stock.identify(&stock.editor.next_command());
    assert_mentions(&call.join().unwrap()["warnings"], "next refresh");
    assert_eq!(stock.game.read(NEW), "text");
    stock.editor.assert_idle();

    let ours = Game::on(Scratch::new()).open_with_our_add_on();
    result_of(ours.change(write, |game| assert!(!game.path(NEW).exists())));
}
