//! Starting and stopping the gateway, and the files that it keeps.

use std::net::TcpListener;

use serde_json::json;

use crate::support::*;

const FILES: [&str; 3] = ["home/gateway.json", "home/caller.token", "openclaw/unity-bridge.token"];

#[test]
fn a_second_gateway_fails_clearly_and_leaves_the_first_ones_files() {
    let scratch = Scratch::new();
    let gateway = scratch.serve(&[]);
    let before = FILES.map(|file| scratch.read(file));
    scratch.run(&["serve", "--port", "0"]).assert_stopped(2, "already running");

    let port = gateway.http.url.rsplit(':').next().unwrap();
    let mut other_home = scratch.command(&["serve", "--port", port]);
    Output::of(other_home.env("SCENEGATE_HOME", scratch.path("other"))).assert_stopped(2, "already in use");
    assert_eq!(FILES.map(|file| scratch.read(file)), before);
}

#[test]
fn the_caller_token_is_kept_and_the_bridge_token_is_new_after_a_crash() {
    let scratch = Scratch::new();
    let tokens = |gateway: Gateway| (gateway.caller_token.clone(), gateway.bridge_token.clone());
    let (first, second) = (tokens(scratch.serve(&[])), tokens(scratch.serve(&[])));
    assert!(first.0 == second.0 && first.1 != second.1);
    scratch.write("home/caller.token", format!("\u{feff}{}\r\n", first.0));
    assert_eq!(tokens(scratch.env("OPENCLAW_BRIDGE_TOKEN", "chosen").serve(&[])), (first.0, "chosen".into()));
}

#[test]
fn a_stale_address_is_never_dialled() {
    let scratch = Scratch::new();
    drop(scratch.serve(&[]));
    let stranger = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}", stranger.local_addr().unwrap());
    scratch.write("home/gateway.json", json!({"url": url, "pid": 1}).to_string());
    scratch.run(&["status"]).assert_stopped(4, "No gateway is running");
    let reply = scratch.run(&["call", "session.getInfo", "--json", "--project", &scratch.project("game")]).json();
    assert_eq!(reply["source"], "offline");
    stranger.set_nonblocking(true).unwrap();
    assert!(stranger.accept().is_err());
}

#[cfg(unix)]
#[test]
fn its_files_are_the_owners_alone() {
    use std::os::unix::fs::PermissionsExt;

    let scratch = Scratch::new().config("");
    let _gateway = scratch.serve(&[]);
    let mode = |path| scratch.path(path).metadata().unwrap().permissions().mode() & 0o777;
    assert_eq!((mode("home"), FILES.map(mode)), (0o700, [0o600; 3]));
}

#[cfg(unix)]
#[test]
fn ctrl_c_fails_waiting_calls_clearly_and_cleans_up() {
    use rustix::process::{Pid, Signal, kill_process};

    let scratch = Scratch::with_probe().opted_in();
    let mut gateway = scratch.serve(&[]);
    let editor = gateway.register("Game");
    let script = json!({"calls": [{"tool": "scene.list"}], "then": {"do": "spin"}});
    let spinning = gateway.start(json!({"tool": "probe.read", "parameters": script}));
    editor.finish(&editor.next_command(), json!({"result": []}));
    let delivered = gateway.start(json!({"tool": "editor.pause", "confirm": true}));
    editor.next_command();
    let queued = gateway.start(json!({"tool": "editor.stop", "confirm": true}));
    gateway.await_queued(1);

    kill_process(Pid::from_child(&gateway.process), Signal::INT).unwrap();
    for (call, code) in [(delivered, "outcome-unknown"), (queued, "no-editor"), (spinning, "no-editor")] {
        assert_failure(&call.join().unwrap(), code, "shutting down");
    }
    assert!(gateway.process.wait().unwrap().success());
    assert_eq!(FILES.map(|file| scratch.path(file).exists()), [false, true, false]);
}

#[test]
fn a_wrong_config_stops_the_start_and_names_the_fault() {
    for (config, words) in [
        ("[limits]\nmemory_mib = 0", "from 1 to"),
        ("[limits]\nguest_timeout_ms = -5", "from 1 to"),
        ("[limits]\nmemory = 5", "unknown field `memory`"),
        ("allow_destructive = true", "unknown field `allow_destructive`"),
        ("[[read_only]]\ntool = 'a.b'\nsha265 = ''", "unknown field `sha265`"),
        ("[[read_only]]\ntool = 'a.b'\nsha256 = 'abc'", "64 hexadecimal digits"),
    ] {
        Scratch::new().config(config).run(&["serve", "--port", "0"]).assert_stopped(2, words);
    }
    let scratch = Scratch::new();
    scratch.run(&["serve", "--port", "0", "--config", "missing.toml"]).assert_stopped(2, "missing.toml");
    scratch.write("home/config.toml", b"\xff\xfe[\0");
    scratch.run(&["serve", "--port", "0"]).assert_stopped(2, "UTF-8");
}

#[test]
fn a_config_as_notepad_saves_it_works() {
    let scratch = Scratch::new().config("\u{feff}[[read_only]]\r\ntool = \" MyGame.GetScore \"\r\n");
    assert_eq!(scratch.run(&["call", "mygame.getScore", "--dry-run", "--json"]).json()["risk"], "read-only");
}

#[test]
fn nothing_that_grants_may_lie_inside_a_project() {
    let scratch = Scratch::new();
    scratch.project("game");
    scratch.write("game/Tools/config.toml", "");
    let call = |config| scratch.run(&["call", "scene.list", "--config", config]);
    call("game/Tools/config.toml").assert_stopped(2, "inside the Unity project");
    for variable in ["SCENEGATE_HOME", "OPENCLAW_CONFIG_DIR"] {
        let mut command = scratch.command(&["serve", "--port", "0"]);
        Output::of(command.env(variable, scratch.path("game/new/folder")))
            .assert_stopped(2, "inside the Unity project");
    }
    #[cfg(unix)]
    {
        scratch.write("outside/config.toml", "");
        std::os::unix::fs::symlink(scratch.path("game/Tools/config.toml"), scratch.path("inward.toml")).unwrap();
        std::os::unix::fs::symlink(scratch.path("outside"), scratch.path("game/outward")).unwrap();
        call("inward.toml").assert_stopped(2, "inside the Unity project");
        call("game/outward/config.toml").assert_stopped(2, "inside the Unity project");
    }
    let mut from_inside = scratch.command(&["call", "session.getInfo", "--config", "../home/config.toml"]);
    scratch.write("home/config.toml", "");
    assert_eq!(Output::of(from_inside.current_dir(scratch.path("game"))).code, 0);
}
