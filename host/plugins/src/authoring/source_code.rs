//! The folder that holds a plugin's source code.

use std::fs;
use std::path::{Path, PathBuf};

use scenegate_gate::{Digest, Failure, names};
use scenegate_home::Home;
use scenegate_project::enclosing_project;
use walkdir::{DirEntry, WalkDir};

use crate::found::project_plugins;

pub const SDK_FOLDER: &str = "scenegate-sdk";
pub const CASES_FOLDER: &str = "tests";
pub const BUILD_FOLDER: &str = "build";
const NOT_SOURCES: [&str; 4] = [BUILD_FOLDER, CASES_FOLDER, "node_modules", "target"];

#[derive(Clone, Copy)]
pub enum Language {
    Rust,
    Js,
    Python,
}

pub struct SourceCode {
    pub folder: PathBuf,
    pub language: Language,
}

impl SourceCode {
    /// `given` is a folder, or the name of a plugin of `project` or the user. The default is the working directory.
    pub fn find(given: Option<&Path>, project: Option<&Path>, home: &Home) -> Result<Self, Failure> {
        const KINDS: &str = "plugin.js, plugin.py, or a Cargo.toml that uses scenegate-sdk";
        let given = given.unwrap_or(Path::new("."));
        let mut places = vec![given.to_owned()];
        if given.to_str().is_some_and(|name| names::check_plugin_name(name).is_ok()) {
            let folders = project.map(project_plugins).into_iter().chain([home.plugins()]);
            places.extend(folders.map(|folder| folder.join(given)));
        }
        let mut found: Vec<Self> = places.iter().filter_map(|place| Self::open(place)).collect();
        found.sort_by(|left, right| left.folder.cmp(&right.folder));
        found.dedup_by(|left, right| left.folder == right.folder);
        // A build runs the folder's code, so a cloned project must not be able to stand in for the user's plugin.
        if found.len() > 1 {
            let folders = either(found.iter().map(|source| &source.folder));
            return Err(Failure::invalid(format!("{} could be {folders}. Give the folder's path.", given.display())));
        }
        found.pop().ok_or_else(|| {
            Failure::invalid(format!(
                "There is no plugin's source ({KINDS}) in {}. Give a plugin's name or folder, or make one with \
                 `scenegate plugin create`.",
                either(places.iter().filter_map(|place| std::path::absolute(place).ok()))
            ))
        })
    }

    fn open(folder: &Path) -> Option<Self> {
        let folder = dunce::canonicalize(folder).ok()?;
        let language = if fs::read_to_string(folder.join("Cargo.toml")).is_ok_and(|text| text.contains(SDK_FOLDER)) {
            Language::Rust
        } else if folder.join("plugin.js").is_file() {
            Language::Js
        } else if folder.join("plugin.py").is_file() {
            Language::Python
        } else {
            return None;
        };
        Some(Self { folder, language })
    }

    /// The project whose own plugin this is. Any other plugin is the user's.
    pub fn owner(&self) -> Option<PathBuf> {
        enclosing_project(&self.folder).filter(|project| self.folder.starts_with(project_plugins(project)))
    }

    /// The files and folders that a build reads.
    pub fn entries(&self) -> impl Iterator<Item = DirEntry> {
        let is_source = |entry: &DirEntry| {
            let name = entry.file_name().to_string_lossy();
            // A component here is the work of `--output`, and must not set off the next build.
            let is_product = entry.depth() == 1 && (NOT_SOURCES.contains(&&*name) || name.ends_with(".wasm"));
            entry.depth() == 0 || !(is_product || name.starts_with('.') || name.ends_with('~') || name == "__pycache__")
        };
        WalkDir::new(&self.folder).follow_links(true).sort_by_file_name().into_iter().filter_entry(is_source).flatten()
    }

    /// Changes when a source file does.
    pub fn digest(&self) -> Digest {
        let files = self.entries().filter(|entry| entry.file_type().is_file());
        digest_of(files.map(DirEntry::into_path))
    }
}

/// Of the files' paths and contents. One that cannot be read counts as empty: the compiler will name it.
pub fn digest_of(files: impl IntoIterator<Item = PathBuf>) -> Digest {
    let line = |file: PathBuf| format!("{file:?} {}\n", Digest::of(&fs::read(&file).unwrap_or_default()));
    Digest::of(files.into_iter().map(line).collect::<String>().as_bytes())
}

fn either(paths: impl Iterator<Item = impl AsRef<Path>>) -> String {
    paths.map(|path| path.as_ref().display().to_string()).collect::<Vec<_>>().join(" or ")
}
