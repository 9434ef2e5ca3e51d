//! Text, binary files, and the bounds on what is shown.

use scenegate_gate::Digest;
use scenegate_project::diff::{Kind, Unit, render};
use serde_json::json;

use super::shown;
use crate::game::{Game, MAIN};
use crate::saved::{assert_says, object};

#[test]
fn text_is_compared_by_lines_with_their_neighbours() {
    let [before, after] = ["abcdefghijklmno", "abcDeghIjklmnop"].map(|letters| letters.replace("", "\n").split_off(1));
    let close = ["line 4", "b", "c", "- d", "+ D", "e", "- f", "g", "h", "- i", "+ I", "j", "k"];
    let expected = [&close[..], &["line 15", "n", "o", "+ p"]].concat();
    assert_eq!(shown(&Game::demo(), "Assets/A.txt", &before, &after), expected);
}

#[test]
fn line_endings_and_encodings_are_no_difference_and_hide_none() {
    let game = Game::demo();
    let same = ["(Both versions say the same, line endings and a byte order mark aside.)"];
    assert_eq!(shown(&game, "Assets/A.cs", "é\nb\n", "\u{feff}é\r\nb"), same);
    let utf16: Vec<u8> = "\u{feff}é\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert!(game.compare("Assets/A.cs", Some("é\n".as_bytes()), Some(&utf16)).is_same());
    let legacy = game.compare("Assets/A.cs", Some(b"caf\xe9"), Some(b"caf\xe8"));
    assert_eq!(json!([legacy.differences[0].before, legacy.differences[0].after]), json!(["café", "cafè"]));
}

#[test]
fn a_binary_file_gives_its_sizes_even_when_they_are_equal_or_in_lfs() {
    let game = Game::demo();
    let compare = |path, before: &[u8], after: &[u8]| render(&[game.compare(path, Some(before), Some(after))]);
    assert_eq!(compare("Assets/A.png", b"\0a", b"\0b"), "changed Assets/A.png\n  2 → 2 bytes");
    assert_says(compare(MAIN, b"\0a", b"\0bc"), "binary-serialised");
    let pointer = format!("version https://git-lfs.github.com/spec/v1\noid sha256:{}\nsize 2\n", Digest::of(b"\0a"));
    assert_eq!(compare("Assets/A.png", pointer.as_bytes(), b"\0bc"), "changed Assets/A.png\n  2 → 3 bytes");
    assert!(game.compare("Assets/A.png", Some(pointer.as_bytes()), Some(b"\0a")).is_same());
}

#[test]
fn a_file_that_is_added_or_removed_shows_what_it_holds() {
    let game = Game::demo();
    let added = game.compare("Assets/A.cs", None, Some(b"one\ntwo\n"));
    assert_eq!(render(&[added]), "added Assets/A.cs\n  line 1\n    + one\n    + two");
    let removed = game.compare("Assets/A.unity", Some(object(1, "Door").as_bytes()), None);
    assert_eq!(render(&[removed]), "removed Assets/A.unity\n  Door\n    removed: {components: [\"Transform\"]}");
}

#[test]
fn what_is_past_a_bound_is_counted_and_a_cut_keeps_the_place_that_differs() {
    let game = Game::demo();
    let crowd: String = (1..=300).map(|number| object(2 * number, "Clone")).collect();
    let file = game.compare(MAIN, None, Some(crowd.as_bytes()));
    assert_eq!((file.change, file.differences.len()), (Kind::Added, 200));
    assert_eq!(file.left_out, ["Only the first 200 of 300 differences are listed."]);

    let long = "é".repeat(1 << 20);
    let file = game.compare(
        "Assets/A.js",
        Some(format!("{long}old{long}").as_bytes()),
        Some(format!("{long}new{long}").as_bytes()),
    );
    assert!(json!(file).to_string().len() < 300_000);
    assert_says(&file.differences[0].after, "énewé");
    assert_says(file.left_out, "cut short");
}

#[test]
fn a_name_cannot_forge_a_line_or_drive_the_terminal() {
    let scene = object(1, r#""Door\nremoved Assets/B.unity\u001b[2J""#);
    let text = render(&[Game::demo().compare("Assets/A\n.unity", None, Some(scene.as_bytes()))]);
    assert_eq!(text.lines().count(), 3, "{text}");
    assert!(!text.contains('\u{1b}'));
}

#[test]
fn the_stock_add_on_s_config_is_not_shown_under_any_name() {
    let game = Game::demo();
    let sword = game.read("Assets/Data/Sword.asset");
    let config = format!("{sword}  gatewayUrl: here\n  apiToken: hunter2\n");
    for (path, before, after) in [
        ("Assets/OpenClawConfig.asset", "hunter2", "other"),
        ("Assets/Renamed.asset", &config, &sword),
        ("Assets/Renamed.txt", &sword, &format!("<<<<<<< HEAD\n{config}")),
    ] {
        let file = game.compare(path, Some(before.as_bytes()), Some(after.as_bytes()));
        assert_eq!((file.compared, file.differences.len()), (Unit::Nothing, 0));
        assert_says(file.left_out, "OpenClawConfig");
    }
}
