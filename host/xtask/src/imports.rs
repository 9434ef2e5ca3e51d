//! Keeps the imports among a folder's modules free of circles.
//!
//! A folder with all that is in it counts as one module. A name that the parent re-exports counts as its owner's.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use walkdir::WalkDir;

use crate::workspace;

/// A module or an item, from the crate's root.
type ItemPath = Vec<String>;
type Imports = BTreeMap<String, BTreeSet<String>>;

/// Every path that is written in `tokens`, with `a::{b, c}` as two.
fn written_paths(tokens: TokenStream, prefix: &[String], module: &[String], found: &mut Vec<(ItemPath, ItemPath)>) {
    let tokens: Vec<TokenTree> = tokens.into_iter().collect();
    let is_colon = |token: &TokenTree| matches!(token, TokenTree::Punct(punct) if punct.as_char() == ':');
    let mut path = prefix.to_vec();
    for (index, token) in tokens.iter().enumerate() {
        let (before, after) = tokens.split_at(index);
        let continues = matches!(before, [.., first, second] if is_colon(first) && is_colon(second));
        let goes_on = matches!(after, [_, first, second, ..] if is_colon(first) && is_colon(second));
        if !continues && !is_colon(token) {
            path = prefix.to_vec();
        }
        match (token, before) {
            (TokenTree::Ident(name), _) => {
                path.push(name.to_string());
                found.extend((!goes_on && path.len() > 1).then(|| (module.to_vec(), path.clone())));
            }
            (TokenTree::Punct(punct), _) if continues && punct.as_char() == '*' => {
                found.push((module.to_vec(), path.clone()));
            }
            (TokenTree::Group(group), [.., TokenTree::Ident(keyword), TokenTree::Ident(name)])
                if keyword == "mod" && group.delimiter() == Delimiter::Brace =>
            {
                written_paths(group.stream(), &[], &[module, &[name.to_string()]].concat(), found);
            }
            (TokenTree::Group(group), _) => written_paths(group.stream(), &path, module, found),
            _ => {}
        }
    }
}

/// Each file's module, with the paths in it. Another crate's come out as paths that lead to no module.
fn paths_by_module(sources: &Path) -> Vec<(ItemPath, ItemPath)> {
    let mut written = Vec::new();
    for file in WalkDir::new(sources).into_iter().map(|entry| entry.unwrap().into_path()) {
        if file.extension().is_some_and(|extension| extension == "rs") {
            let relative = file.strip_prefix(sources).unwrap().with_extension("");
            let mut module: ItemPath = relative.iter().map(|part| part.to_str().unwrap().into()).collect();
            module.pop_if(|last| ["mod", "lib", "main"].contains(&last.as_str()));
            written_paths(fs::read_to_string(&file).unwrap().parse().unwrap(), &[], &module, &mut written);
        }
    }
    let resolve = |(module, path): (ItemPath, ItemPath)| {
        let mut resolved = module.clone();
        for part in path {
            match part.as_str() {
                "crate" => resolved.clear(),
                "super" => drop(resolved.pop()),
                "self" => {}
                _ => resolved.push(part),
            }
        }
        (module, resolved)
    };
    written.into_iter().map(resolve).collect()
}

/// Which of the modules directly in `parent` import which others.
fn imports_within(sources: &Path, parent: &[&str]) -> Imports {
    let paths = paths_by_module(sources);
    let child = |path: &ItemPath| path.get(parent.len()).filter(|_| path.iter().take(parent.len()).eq(parent)).cloned();
    let modules: BTreeSet<String> = paths.iter().filter_map(|(module, _)| child(module)).collect();
    let in_parent = paths.iter().filter(|(module, _)| module == parent);
    let owners: BTreeMap<&String, String> = in_parent
        .filter_map(|(_, path)| Some((path.last()?, child(path).filter(|owner| modules.contains(owner))?)))
        .collect();

    let mut imports = Imports::new();
    for (from, name) in paths.iter().filter_map(|(module, path)| child(module).zip(child(path))) {
        let to = modules.get(&name).or(owners.get(&name)).filter(|to| **to != from).cloned();
        imports.entry(from).or_default().extend(to);
    }
    imports
}

/// A shortest circle through each module that `counts`, such as `a -> b -> a`.
fn circles(imports: &Imports, counts: impl Fn(&str) -> bool) -> Vec<String> {
    let through = |start: &String| {
        let (mut trails, mut seen) = (std::collections::VecDeque::from([(start, start.clone())]), BTreeSet::new());
        while let Some((end, trail)) = trails.pop_front() {
            for next in imports.get(end).into_iter().flatten().filter(|next| seen.insert(*next)) {
                if next == start {
                    return Some(format!("{trail} -> {next}"));
                }
                trails.push_back((next, format!("{trail} -> {next}")));
            }
        }
        None
    };
    imports.keys().filter(|module| counts(module)).filter_map(through).collect()
}

/// A circle may also pass through the files beside the folders.
fn circles_through_folders(sources: &Path) -> Vec<String> {
    circles(&imports_within(sources, &[]), |module| sources.join(module).is_dir())
}

#[test]
fn no_folder_of_a_crate_is_in_a_circle_of_imports() {
    let crates = ["host", "guest-tools"].into_iter().flat_map(|folder| fs::read_dir(workspace().join(folder)).unwrap());
    let sources: Vec<_> =
        crates.map(|entry| entry.unwrap().path().join("src")).filter(|folder| folder.is_dir()).collect();
    assert!(sources.contains(&workspace().join("host/scenegate/src")));
    let found = sources.iter().map(|folder| (folder, circles_through_folders(folder)));
    let found: Vec<_> = found.filter(|(_, circles)| !circles.is_empty()).collect();
    assert!(found.is_empty(), "{found:#?}");
}

#[test]
fn the_files_that_answer_from_a_saved_project_import_each_other_in_no_circle() {
    let imports = imports_within(&workspace().join("host/project/src"), &["offline"]);
    assert!(imports.values().any(|imported| !imported.is_empty()));
    assert_eq!(circles(&imports, |_| true), [] as [String; 0]);
}

fn sources_of(files: &[(&str, &str)]) -> tempfile::TempDir {
    let sources = tempfile::tempdir().unwrap();
    for (name, text) in files {
        fs::create_dir_all(sources.path().join(name).parent().unwrap()).unwrap();
        fs::write(sources.path().join(name), text).unwrap();
    }
    sources
}

#[test]
fn a_circle_is_found_however_its_import_is_written() {
    let with_import = |text| {
        let files = [("lib.rs", "pub use a::Thing;"), ("a/mod.rs", "use crate::b::Other;"), ("b/inner.rs", text)];
        circles_through_folders(sources_of(&files).path())
    };
    for text in [
        "use crate::a::Thing;",
        "use crate::{c, a::{self, Thing}};",
        "use crate::a::*;",
        "use super::super::a as renamed;",
        "use crate::Thing;",
        "fn call() { assert!(crate::a::check()); }",
    ] {
        assert_eq!(with_import(text), ["a -> b -> a", "b -> a -> b"], "{text}");
    }
    for text in ["use other::a;", "// crate::a\nconst A: &str = \"crate::a\";", "mod tests { use super::super::a; }"] {
        assert_eq!(with_import(text), [] as [String; 0], "{text}");
    }
}

#[test]
fn a_circle_is_found_among_the_files_of_a_folder() {
    let sources = sources_of(&[
        ("offline/a.rs", "use super::b::B;"),
        ("offline/b.rs", "use crate::offline::c::C;"),
        ("offline/c.rs", "use super::{a, d};"),
        ("offline/d.rs", "use crate::a;"),
    ]);
    let found = circles(&imports_within(sources.path(), &["offline"]), |_| true);
    assert_eq!(found, ["a -> b -> c -> a", "b -> c -> a -> b", "c -> a -> b -> c"]);
}
