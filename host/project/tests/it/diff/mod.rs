//! Two versions of a file, and `asset.diff`.

mod objects;
mod other_files;
mod overrides;
#[cfg(unix)]
mod programs;
mod revisions;

use scenegate_project::diff::render;

use crate::game::Game;

const ENEMY: &str = "Assets/Prefabs/Enemy.prefab";
const STEEL: &str = "Assets/Materials/Steel.mat";

/// What a person is shown below the file's heading.
fn shown(game: &Game, path: &str, before: &str, after: &str) -> Vec<String> {
    let file = game.compare(path, Some(before.as_bytes()), Some(after.as_bytes()));
    render(&[file]).lines().skip(1).map(|line| line.trim().to_owned()).collect()
}

/// Replaces the first occurrence of each.
#[track_caller]
fn edited(text: &str, edits: &[(&str, &str)]) -> String {
    edits.iter().fold(text.to_owned(), |text, (old, new)| {
        assert!(text.contains(old), "the text does not hold {old:?}");
        text.replacen(old, new, 1)
    })
}

#[track_caller]
fn after_edits(game: &Game, path: &str, edits: &[(&str, &str)]) -> Vec<String> {
    shown(game, path, &game.read(path), &edited(&game.read(path), edits))
}

fn without_documents(text: &str, ids: &[i64]) -> String {
    let is_kept =
        |document: &&str| !ids.iter().any(|id| document.lines().next().unwrap().ends_with(&format!(" &{id}")));
    text.split("--- ").filter(is_kept).collect::<Vec<_>>().join("--- ")
}

const SAME: [&str; 1] = ["(Both versions say the same.)"];
