//! The templates and SDKs inside the binary.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};

use super::source::{Language, SDK_FOLDER, Source};

type Files = &'static [(&'static str, &'static [u8])];

const TEMPLATES: Files = include!(concat!(env!("OUT_DIR"), "/template_files.rs"));
const SDK: Files = include!(concat!(env!("OUT_DIR"), "/sdk_files.rs"));
const WIT: &[u8] = include_bytes!("../../../../../wit/plugin.wit");

/// The name that the templates give their plugin.
const PLACEHOLDER: &str = "my-plugin";
pub const TEMPLATE_VERB: &str = "tagged";

pub fn write_template(source: &Source, name: &str) -> Result<()> {
    let folder = match source.language {
        Language::Rust => "rust/",
        Language::Js => "js/",
        Language::Python => "python/",
    };
    for (file, bytes) in below(TEMPLATES, folder).chain(below(TEMPLATES, "shared/")) {
        // Under their real names, cargo and git would act on these two in our own repository.
        let file = match file {
            "Cargo.toml.in" => "Cargo.toml",
            "gitignore" => ".gitignore",
            file => file,
        };
        write(&source.folder.join(file), String::from_utf8_lossy(bytes).replace(PLACEHOLDER, name).as_bytes())?;
    }
    Ok(())
}

/// Done at each build, so a plugin's repository holds no copy, and a new scenegate brings its SDK along.
pub fn write_sdk(source: &Source) -> Result<()> {
    // Each part is a start of the embedded names, and what it becomes. The crate finds the WIT two folders up.
    let (wit, parts): (_, &[_]) = match source.language {
        Language::Rust => ("wit/plugin.wit", &[("src/", "rust/sdk/src/"), ("standalone.toml", "rust/sdk/Cargo.toml")]),
        Language::Js => ("wit/deps/plugin.wit", &[("js/", "")]),
        Language::Python => ("wit/plugin.wit", &[("python/", "")]),
    };
    let folder = source.folder.join(SDK_FOLDER);
    for (from, to) in parts {
        below(SDK, from).try_for_each(|(rest, bytes)| write(&folder.join(format!("{to}{rest}")), bytes))?;
    }
    write(&folder.join(wit), WIT)
}

fn below(files: Files, start: &str) -> impl Iterator<Item = (&'static str, &'static [u8])> {
    files.iter().filter_map(move |(name, bytes)| Some((name.strip_prefix(start)?, *bytes)))
}

/// Leaves an equal file alone, since its time tells cargo what to rebuild.
fn write(file: &Path, bytes: &[u8]) -> Result<()> {
    if fs::read(file).is_ok_and(|present| present == bytes) {
        return Ok(());
    }
    let written = fs::create_dir_all(file.parent().unwrap_or(file)).and_then(|()| fs::write(file, bytes));
    written.with_context(|| format!("{} cannot be written", file.display()))
}
