//! `asset.inspectPackage`

use scenegate_gate::{Code, Failure};
use serde_json::json;
use tar::EntryType;

use crate::game::{Game, each};
use crate::unitypackage::Package;

fn guid(digit: char) -> String {
    digit.to_string().repeat(32)
}

fn sound() -> Package {
    Package::new().asset(&guid('a'), "Assets/Props/Crate.txt", Some("wood"))
}

fn failure_of(game: &Game, bytes: Vec<u8>) -> Failure {
    game.write("P.unitypackage", bytes);
    game.call("asset.inspectPackage", json!({"path": "P.unitypackage"})).unwrap_err()
}

#[test]
fn clashes_come_first_with_the_project_s_file_and_then_code() {
    let game = Game::demo();
    let mine = game.add("Assets/Mine/Cafe\u{301}.txt", "mine");
    let package = sound()
        .asset(&guid('b'), "\u{feff}Assets\\Props\\Spin.cs\r\n00", Some("class Spin {}"))
        .asset(&guid('c'), "Assets/mine/CAFÉ.txt", Some("theirs"))
        .asset(&mine, "Assets/Props/Twin.txt", Some(""))
        .asset(&guid('d'), "Assets/Mine", None)
        .asset(&guid('e'), "ProjectSettings/TagManager.asset", Some(""))
        .entry(EntryType::XHeader, "PaxHeader", "12 mtime=17\n", 12)
        .entry(EntryType::Regular, ".icon.png", "", 0);
    game.write("Assets/My Props.UnityPackage", package.bytes());

    let result = game.result("asset.inspectPackage", json!({"path": "Assets\\My Props.UnityPackage"}));
    let paths = [
        "Assets/Props/Twin.txt",
        "Assets/mine/CAFÉ.txt",
        "ProjectSettings/TagManager.asset",
        "Assets/Props/Spin.cs",
        "Assets/Mine",
        "Assets/Props/Crate.txt",
    ];
    assert_eq!(each(&result["files"], "path"), json!(paths));
    let clash = |kind: &str, with: &str| json!([{"kind": kind, "with": with}]);
    let own = "Assets/Mine/Cafe\u{301}.txt";
    let clashes = json!([clash("guid", own), clash("path", own), clash("path", paths[2]), [], [], []]);
    assert_eq!(each(&result["files"], "clashes"), clashes);
    assert_eq!(each(&result["files"], "isCode"), json!([false, false, false, true, false, false]));
    assert_eq!(each(&result["files"], "bytes"), json!([0, 6, 0, 13, null, 4]));
    assert_eq!((&result["codeFiles"], &result["clashingFiles"]), (&json!(1), &json!(3)));
}

#[test]
fn one_entry_that_points_outside_refuses_the_package() {
    let game = Game::demo();
    let pathnames = ["../x", "Assets/../../x", "/etc/x", "C:\\x", "Library/x", ".git/hooks/x", "Assets/a:b", ""];
    let named = pathnames.map(|pathname| sound().asset(&guid('b'), pathname, Some("x")));
    let crafted = [
        sound().entry(EntryType::Regular, "../x", "", 0),
        sound().entry(EntryType::Regular, "/x", "", 0),
        sound().entry(EntryType::Symlink, "b/asset", "", 0),
        sound().entry(EntryType::GNULongName, "././@LongLink", "../x", 4),
        sound().entry(EntryType::XHeader, "PaxHeader", "13 path=../x\n", 13),
        sound().entry(EntryType::Regular, &format!("{}/PATHNAME", guid('A')), "Assets/x", 8),
    ];
    let hidden = [sound().bytes(), Package::new().asset(&guid('b'), "../x", Some("x")).bytes()].concat();
    for bytes in named.into_iter().chain(crafted).map(Package::bytes).chain([hidden]) {
        let failure = failure_of(&game, bytes);
        assert!(failure.code == Code::Refused && failure.message.contains("its entry"), "{failure}");
    }
}

#[cfg(unix)]
#[test]
fn no_link_is_followed_out_of_the_project() {
    let (game, outside) = (Game::demo(), tempfile::tempdir().unwrap());
    std::fs::write(outside.path().join("P.unitypackage"), sound().bytes()).unwrap();
    std::os::unix::fs::symlink(outside.path(), game.path("Assets/Props")).unwrap();
    assert!(failure_of(&game, sound().bytes()).message.contains("leads out of the project"));
    let through_link = game.call("asset.inspectPackage", json!({"path": "Assets/Props/P.unitypackage"}));
    assert!(through_link.unwrap_err().message.contains("cannot be read"));
}

#[test]
fn a_damaged_or_empty_file_is_never_an_empty_list() {
    let (game, whole) = (Game::demo(), sound().bytes());
    for bytes in
        [Vec::new(), b"<html>Sign in</html>".to_vec(), whole[..whole.len() - 9].to_vec(), Package::new().bytes()]
    {
        assert!(failure_of(&game, bytes).message.contains("not a whole .unitypackage"));
    }
}

#[test]
fn a_size_past_the_limit_is_refused_before_it_is_unpacked() {
    let huge = sound().entry(EntryType::Regular, "b/asset", "", 17 << 30);
    assert_eq!(failure_of(&Game::demo(), huge.bytes()).code, Code::LimitExceeded);
}
