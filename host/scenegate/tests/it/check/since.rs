use super::*;
use crate::support::assert_mentions;

const SINCE: &[&str] = &["--since", "HEAD"];

#[test]
fn a_deleted_asset_is_found_and_named_without_a_package_cache() {
    let game = Checkout::new();
    game.commit();
    game.assert_deletions_are_found(SINCE);

    game.move_asset("Assets/Scripts/Player.cs", "Away");
    game.commit();
    assert_eq!(game.found(SINCE), NONE);
    assert_mentions(&game.check(&["--since", "HEAD~"]).stdout, "It was Assets/Scripts/Player.cs.");
}

#[test]
fn a_file_whose_format_is_not_read_is_still_searched_for_deleted_assets() {
    let game = Checkout::new();
    let meta = game.read(&format!("{GOLD}.meta"));
    let guid = meta.lines().find_map(|line| line.strip_prefix("guid: ")).unwrap();
    let in_binary = u128::from_str_radix(guid, 16).unwrap().to_be_bytes().map(|byte| byte.rotate_left(4));
    game.write("Assets/Land.asset", [[0; 16], in_binary].concat());
    game.write("Assets/Glow.shadergraph", format!(r#"{{"texture": "{{\"guid\":\"{guid}\"}}"}}"#));
    game.commit();
    game.check(SINCE).assert_stopped(0, "could not be checked, now as before: 1. The first is Assets/Land.asset.");
    game.move_asset(GOLD, "Away");
    assert_eq!(game.found(SINCE), ["missing-asset Assets/Glow.shadergraph", "missing-asset Assets/Land.asset"]);
}

#[test]
fn what_the_revision_had_too_is_known_and_the_project_is_left_as_it_was() {
    let game = Checkout::new();
    game.edit(PLAYER, "hand: {fileID: 2101}", "hand: {fileID: 77}");
    game.write(".gitignore", "Ignored.txt\n");
    game.commit();
    game.move_asset(PLAYER, "Assets/Hero.prefab");
    assert_eq!(game.check(SINCE).stdout, "New findings: 0. Known: 1.\n");

    game.write("Assets/New.txt", "");
    game.write("Assets/Ignored.txt", "");
    game.write("Assets/Textures/Grid.png", "repainted");
    assert_eq!(game.found(SINCE), ["missing-meta Assets/Ignored.txt", "missing-meta Assets/New.txt"]);
    assert_eq!(game.read("Assets/Textures/Grid.png"), "repainted");
    assert_eq!(fs::read_dir(game.0.path("home/cache/revisions")).unwrap().count(), 0);
}

#[test]
fn a_revision_that_cannot_be_read_is_an_error() {
    let game = Checkout::new();
    game.check(SINCE).assert_stopped(2, "not in a git repository");
    game.commit();
    for revision in ["--since=nowhere", "--since=--all"] {
        game.check(&[revision]).assert_stopped(2, "names no commit");
    }
    game.check(&["--since", ""]).assert_stopped(2, "a value is required");
}
