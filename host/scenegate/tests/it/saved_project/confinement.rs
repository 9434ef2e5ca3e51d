use serde_json::json;

use super::{Game, PLAYER, summarise};
use crate::support::{Scratch, assert_failure, assert_mentions};

#[test]
fn the_stock_add_on_s_config_is_not_read_under_another_name() {
    let game = Game::demo();
    let config = game.read("Assets/Data/Sword.asset") + "  gatewayUrl: http://localhost:18789\n  apiToken: hunter2\n";
    game.add_asset("Assets/Renamed.asset", &config);
    game.add_asset("Assets/OpenClawConfig.asset", &config);
    for (tool, parameters) in [
        ("script.read", json!({"path": "Assets/Renamed.asset"})),
        ("scriptableobject.load", json!({"name": "Renamed"})),
        ("scriptableobject.load", json!({"name": "OpenClawConfig"})),
        ("scriptableobject.getField", json!({"path": "Assets/Renamed.asset", "field": "apiToken"})),
    ] {
        let reply = game.call(tool, parameters);
        assert_eq!(reply["success"], false);
        assert_mentions(&reply["error"], "OpenClawConfig");
    }
}

fn with_package_outside(set_up: impl FnOnce(Scratch) -> Scratch) -> Game {
    let game = Game::demo_with(|scratch| {
        scratch.write("Shared/kit/package.json", r#"{"name": "com.example.kit"}"#);
        set_up(scratch)
    });
    game.require("com.example.kit", "file:../../Shared/kit");
    game.scratch.write("Shared/kit/Uses.txt", game.guid(PLAYER));
    game
}

#[test]
fn a_package_outside_the_project_is_reached_only_when_the_operator_names_it() {
    let file = "Packages/com.example.kit/Uses.txt";
    let game = with_package_outside(|scratch| scratch);
    assert_failure(&game.call("script.read", json!({"path": file})), "invalid-arguments", "linked_folders");
    let reply = game.call("project.findReferences", json!({"path": PLAYER}));
    assert_eq!(reply["result"]["total"], 1);
    assert_mentions(&reply["warnings"], "linked_folders");

    let game = with_package_outside(|scratch| {
        let config = format!("linked_folders = [{}]", json!(scratch.text_path("Shared")));
        scratch.config(&config)
    });
    assert_eq!(game.result("script.read", json!({"path": file}))["content"], game.guid(PLAYER));
    let references = game.result("project.findReferences", json!({"path": PLAYER}));
    assert_eq!(summarise(&references["references"], &["path"])[1], file);
}

#[cfg(unix)]
mod links {
    use std::os::unix::fs::symlink;

    use super::*;

    #[test]
    fn no_link_leads_out_of_the_project_s_folders() {
        let game = Game::demo_with(Scratch::opted_in);
        game.scratch.write("Outside/Secret.cs", game.guid(PLAYER));
        game.write("Library/PackageCache/Cached.mat", "");
        symlink("../../Outside", game.path("Assets/Folder")).unwrap();
        symlink("../../Outside/Secret.cs", game.path("Assets/File.cs")).unwrap();
        symlink("../../Outside/New.mat", game.path("Assets/Dangling.mat")).unwrap();
        symlink("../Library/PackageCache/Cached.mat", game.path("Assets/Cached.mat")).unwrap();
        symlink("Loop", game.path("Assets/Loop")).unwrap();
        symlink("Scripts/Player.cs", game.path("Assets/Alias.cs")).unwrap();

        let read = |path| game.call("script.read", json!({"path": path}));
        assert_eq!(read("Assets/Alias.cs")["success"], true);
        assert_failure(&read("Assets/Folder/Secret.cs"), "invalid-arguments", "leads out");
        assert_failure(&read("Assets/File.cs"), "invalid-arguments", "leads out");
        assert_failure(&read("Assets/Loop/A.cs"), "invalid-arguments", "cannot be followed");
        // Where letter case matters, the gate sees no link here, and the file is found by a second look.
        assert_eq!(read("Assets/file.cs")["success"], false);
        let delete = |path| game.gateway.confirm("asset.delete", json!({"path": path}));
        assert_failure(&delete("Assets/Dangling.mat"), "invalid-arguments", "leads out");
        assert_failure(&delete("Assets/Cached.mat"), "invalid-arguments", "read-only");

        let references = game.result("project.findReferences", json!({"path": PLAYER}));
        assert_eq!(references["total"], 1);
        assert_mentions(&references["warnings"], "Assets/Folder was left out");
    }

    #[test]
    fn a_linked_root_is_not_mounted() {
        let game = Game::demo();
        game.scratch.write("Outside/Secret.cs", "");
        game.write(".git/Secret.cs", "");
        for target in ["../Outside", ".git", "."] {
            std::fs::remove_dir_all(game.path("Packages")).unwrap();
            symlink(target, game.path("Packages")).unwrap();
            assert_failure(
                &game.call("script.list", json!({"folder": "Packages"})),
                "invalid-arguments",
                "linked_folders",
            );
            assert_failure(&game.call("asset.getPath", json!({"name": "Secret"})), "tool-failed", "Secret");
        }
    }

    #[cfg(target_os = "linux")]
    #[test]
    fn a_name_that_is_not_unicode_hides_nothing_else() {
        use std::os::unix::ffi::OsStrExt;

        let game = Game::demo();
        std::fs::write(game.path("Assets/Scenes").join(std::ffi::OsStr::from_bytes(b"caf\xe9.txt")), "").unwrap();
        let references = game.result("project.findReferences", json!({"name": "Player", "type": "Prefab"}));
        assert_eq!(references["total"], 1);
        assert_mentions(&references["warnings"], "not named in Unicode");
    }

    #[test]
    fn a_pipe_is_never_waited_on() {
        let game = Game::demo();
        let pipes =
            ["Assets/Pipe.unity", "Assets/Pipe.unity.meta", "Packages/packages-lock.json"].map(|path| game.path(path));
        assert!(std::process::Command::new("mkfifo").args(pipes).status().unwrap().success());
        let pipe = json!({"path": "Assets/Pipe.unity"});
        assert_failure(&game.call("script.read", pipe.clone()), "tool-failed", "not a regular file");
        assert_failure(&game.call("project.findReferences", pipe), "tool-failed", "not a regular file");
        assert_mentions(
            &game.result("project.missingReferences", json!({}))["warnings"],
            "Assets/Pipe.unity was left out",
        );
    }
}
