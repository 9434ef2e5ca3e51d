//! The frozen files in `tests/released/0.1.0`.

use std::fs;
use std::path::{Path, PathBuf};

use scenegate_gate::Digest;
use serde_json::Value;

use crate::support::repository;

pub fn path(relative: &str) -> PathBuf {
    repository().join("host/scenegate/tests/released/0.1.0").join(relative)
}

pub fn text(relative: &str) -> String {
    fs::read_to_string(path(relative)).unwrap()
}

pub fn json_lines(text: &str) -> Vec<Value> {
    let values: Vec<Value> = text.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert!(!values.is_empty());
    values
}

/// An absent list is empty.
pub fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

pub fn words(list: &Value) -> impl Iterator<Item = &str> {
    items(list).map(|word| word.as_str().unwrap())
}

/// Every file below a folder, relative to it, with `/` on every system.
pub fn files_in(folder: &Path) -> Vec<String> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
        let name = entry.file_name().into_string().unwrap();
        match entry.path().is_dir() {
            true => files.extend(files_in(&entry.path()).iter().map(|file| format!("{name}/{file}"))),
            false => files.push(name),
        }
    }
    files
}

/// A formatter or a search-and-replace would otherwise move the promise along with the code.
#[test]
fn no_sample_has_been_edited_added_or_removed() {
    let sums = text("SHA256SUMS");
    let mut listed = vec!["README.md", "SHA256SUMS"];
    for (digest, file) in sums.lines().map(|line| line.split_once("  ").unwrap()) {
        assert_eq!(Digest::of(&fs::read(path(file)).unwrap()).to_string(), digest, "{file} is frozen: restore it");
        listed.push(file);
    }
    let mut unlisted = files_in(&path(""));
    unlisted.retain(|file| !listed.contains(&file.as_str()));
    assert!(unlisted.is_empty(), "not samples of this release: {unlisted:?}");
}
