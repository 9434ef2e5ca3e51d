//! `scenegate plugin add | inspect | list | remove`

use std::fs;

use serde_json::json;

use super::*;

/// A custom section makes a component larger, and no slower to compile.
fn padded(mut component: Vec<u8>, filler: u8) -> Vec<u8> {
    const MEBIBYTE_AS_LEB128: [u8; 3] = [0x80, 0x80, 0x40];
    component.extend([0].iter().chain(&MEBIBYTE_AS_LEB128).chain(&[1, b'x']));
    component.resize(component.len() + (1 << 20) - 2, filler);
    component
}

#[test]
fn a_file_is_installed_under_its_manifests_name_and_its_source_is_remembered() {
    let scratch = Scratch::with_probe();
    let digest = write_plugin(&scratch, "Downloads/Lookup (1).WASM", "lookup", 1);
    let add = || json_of(&scratch, &["plugin", "add", "Downloads/Lookup (1).WASM", "--sha256", &digest.to_uppercase()]);
    assert_eq!((add()["action"].take(), add()["action"].take()), (json!("installed"), json!("unchanged")));

    let plugin = json_of(&scratch, &["plugin", "inspect", "Lookup"])["plugin"].take();
    assert_eq!(plugin["sha256"], digest);
    assert_eq!(std::path::Path::new(plugin["origin"].as_str().unwrap()), scratch.path("home/plugins/lookup.wasm"));
    assert_mentions(&plugin["source"], "Lookup (1).WASM");

    write_plugin(&scratch, "home/plugins/lookup.wasm", "lookup", 2);
    assert_eq!(json_of(&scratch, &["plugin", "inspect", "lookup"])["plugin"]["source"], Value::Null);
}

#[test]
fn what_is_not_the_wanted_plugin_leaves_the_installed_one() {
    let scratch = Scratch::with_probe().config("[limits]\nmax_component_mib = 1\n");
    let installed = write_plugin(&scratch, "home/plugins/lookup.wasm", "lookup", 1);
    write_plugin(&scratch, "new.wasm", "lookup", 2);
    write_plugin(&scratch, "reserved.wasm", "scene", 2);
    write_plugin(&scratch, "escaping.wasm", "../lookup", 2);
    scratch.write("page.wasm", "<html>Sign in</html>");
    scratch.write("large.wasm", padded(Component::new("lookup", "2").build(), 0));
    for (arguments, code, why) in [
        (&["new.wasm", "--sha256", &installed][..], 3, "It was not used"),
        (&["new.wasm", "--sha256", "abc"], 2, "64 hexadecimal digits"),
        (&["reserved.wasm"], 2, "reserved"),
        (&["escaping.wasm"], 2, "not a plugin's name"),
        (&["page.wasm"], 2, "not a usable plugin"),
        (&["large.wasm"], 2, "larger than the limit of 1 MiB"),
        (&["home"], 2, "not a regular file"),
        (&["build.out/lookup.wasm"], 2, "cannot be read"),
        (&["team/lookup:1"], 2, "cannot be read"),
        (&["oci://lookup"], 2, "not an OCI reference"),
        (&["https://127.0.0.1:0/lookup.wasm"], 2, "add --sha256"),
        (&["http://127.0.0.1:0/lookup.wasm", "--sha256", &installed], 2, "https://"),
    ] {
        scratch.run(&[&["plugin", "add"], arguments].concat()).assert_stopped(code, why);
    }
    assert_eq!(Digest::of(&fs::read(scratch.path("home/plugins/lookup.wasm")).unwrap()).to_string(), installed);
    assert_eq!(fs::read_dir(scratch.path("home/plugins")).unwrap().count(), 2);
}

#[test]
fn inspect_gives_each_tools_access_risk_and_reach() {
    let scratch = Scratch::with_probe();
    let tools = json_of(&scratch, &["plugin", "inspect", "probe"])["tools"].take();
    let facts =
        |name| ["declaredAccess", "risk", "readsProjectFiles"].map(|key| find(&tools, "name", name)[key].clone());
    assert_eq!(json!(facts("probe.files")), json!(["read-only", "read-only", true]));
    assert_eq!(json!(facts("probe.listImports")), json!(["read-only", "project-changing", false]));
    assert_mentions(&find(&tools, "name", "probe.listImports")["why"], "never exempt");

    let shown = scratch.run(&["plugin", "inspect", "probe"]).stdout;
    assert_mentions(&shown, "LEAVES THE SANDBOX: mygame.getScore is an Editor custom tool");
    assert_mentions(&shown, "declares itself project-changing");
    scratch.run(&["plugin", "inspect", "prob"]).assert_stopped(2, "There is no plugin");
}

#[test]
fn an_update_shows_what_it_newly_asks_for_before_and_when_it_is_installed() {
    let scratch = Scratch::with_probe();
    let mut update = Scratch::probe();
    for (old, new) in [("script.read", "package.add"), ("scene.list", "asset.move")] {
        let start = update.windows(old.len()).position(|window| window == old.as_bytes()).unwrap();
        update[start..start + old.len()].copy_from_slice(new.as_bytes());
    }
    scratch.write("update.wasm", &update);

    let preview = json_of(&scratch, &["plugin", "inspect", "update.wasm"]);
    let ways_out = &find(&preview["tools"], "name", "probe.change")["leavesSandbox"];
    assert_mentions(&find(ways_out, "tool", "package.add")["why"], "installs code");
    assert_mentions(&find(ways_out, "tool", "asset.move")["why"], "into a script");
    assert_eq!(preview["newlyAsks"].as_array().unwrap().len(), 4, "{preview}");
    assert_eq!(fs::read(scratch.path("home/plugins/probe.wasm")).unwrap(), Scratch::probe());
    let shown = scratch.run(&["plugin", "add", "update.wasm"]).stdout;
    assert_mentions(&shown, "probe.change calls package.add, which LEAVES THE SANDBOX");

    let mut smaller = Component::new("probe", "1");
    smaller.tools = vec!["probe.change".into(), "probe.files".into()];
    scratch.write("smaller.wasm", smaller.build());
    assert_mentions(&scratch.run(&["plugin", "add", "smaller.wasm"]).stdout, "asks for nothing new");
    let asks = json_of(&scratch, &["plugin", "add", "update.wasm"])["newlyAsks"].take();
    for asked in ["probe.echo is a new tool", "probe.change now declares project-changing", "probe.files reads the"] {
        assert_mentions(&asks, asked);
    }
}

#[test]
fn removing_a_plugin_takes_its_exemptions_and_leaves_its_sources() {
    let scratch = Scratch::with_probe();
    write_plugin(&scratch, "new.wasm", "lookup", 1);
    scratch.write("home/plugins/lookup/Cargo.toml", "");
    json_of(&scratch, &["plugin", "add", "new.wasm"]);
    json_of(&scratch, &["allow", "add", "lookup", "mygame.a", "--no-pin"]);
    assert_eq!(json_of(&scratch, &["plugin", "remove", "lookup"])["revoked"], json!(["lookup.get"]));
    assert_eq!(scratch.read("home/config.toml").trim(), "[[read_only]]\ntool = \"mygame.a\"");
    assert_eq!(fs::read_dir(scratch.path("home/plugins")).unwrap().count(), 2);
    assert!(scratch.path("home/plugins/lookup/Cargo.toml").exists());
    scratch.run(&["plugin", "remove", "lookup"]).assert_stopped(2, "There is no plugin");
    scratch.run(&["plugin", "remove", "project"]).assert_stopped(2, "bundled");
}

#[test]
fn a_killed_install_leaves_the_old_plugin_or_the_new() {
    let scratch = Scratch::with_probe();
    let builds = [0, 1].map(|filler| padded(Component::new("lookup", "1").build(), filler));
    scratch.write("home/plugins/lookup.wasm", &builds[1]);
    let installed = || fs::read(scratch.path("home/plugins/lookup.wasm")).unwrap();
    let command = |_| {
        scratch.write("new.wasm", builds.iter().find(|build| **build != installed()).unwrap());
        ["plugin", "add", "new.wasm"].map(String::from).into()
    };
    kill_at_random(&scratch, "home/plugins", 20, command, |_| assert!(builds.contains(&installed())));
    let listed = json_of(&scratch, &["plugin", "list"])["plugins"].take();
    let states: Vec<&Value> = listed.as_array().unwrap().iter().map(|plugin| &plugin["state"]).collect();
    assert_eq!(states, ["loaded"; 3]);
}

/// A limit on a file's size stands for a full disk: both fail a write half way.
#[cfg(unix)]
#[test]
fn an_install_that_cannot_be_written_whole_says_why_and_leaves_no_part() {
    let scratch = Scratch::with_probe();
    write_plugin(&scratch, "home/plugins/lookup.wasm", "lookup", 1);
    scratch.write("new.wasm", padded(Component::new("lookup", "2").build(), 0));
    json_of(&scratch, &["plugin", "inspect", "new.wasm"]);
    let add = scratch.command(&["plugin", "add", "new.wasm"]);
    let mut limited = std::process::Command::new("sh");
    limited.args(["-c", "trap '' XFSZ; ulimit -f 512; exec \"$@\"", "sh"]).arg(add.get_program()).args(add.get_args());
    limited.envs(add.get_envs().filter_map(|(name, value)| Some((name, value?)))).current_dir(scratch.path(""));
    Output::of(&mut limited).assert_stopped(2, "cannot be written, and is as it was: File too large");
    assert_eq!(fs::read(scratch.path("home/plugins/lookup.wasm")).unwrap(), Component::new("lookup", "1").build());
    assert_eq!(fs::read_dir(scratch.path("home/plugins")).unwrap().count(), 2);
}
