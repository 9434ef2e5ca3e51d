//! The templates and SDKs inside the binary.

use std::borrow::Cow;
use std::fs;
use std::path::Path;

use rust_embed::Embed;
use scenegate_system::{FileContext, FileError};

use super::source_code::{Language, SDK_FOLDER, SourceCode};

// What is excluded is the litter of editors and linters.
#[derive(Embed)]
#[folder = "templates"]
#[exclude = "{**/.*,**/.*/**,**/*~,**/__pycache__/**}"]
struct Templates;

#[derive(Embed)]
#[folder = "../../guest-tools/sdk"]
#[exclude = "{**/.*,**/.*/**,**/*~,**/__pycache__/**}"]
struct Sdk;

#[derive(Embed)]
#[folder = "../../wit/1.1.0"]
#[include = "*.wit"]
struct Wit;

/// The name that the templates give their plugin.
const PLACEHOLDER: &str = "my-plugin";
pub const TEMPLATE_VERB: &str = "tagged";

pub fn write_template(source: &SourceCode, name: &str) -> Result<(), FileError> {
    let folder = match source.language {
        Language::Rust => "rust/",
        Language::Js => "js/",
        Language::Python => "python/",
    };
    for (file, bytes) in below::<Templates>(folder).chain(below::<Templates>("shared/")) {
        // Under their real names, cargo and git would act on these two in our own repository.
        let file = match file.as_str() {
            "Cargo.toml.in" => "Cargo.toml",
            "gitignore" => ".gitignore",
            file => file,
        };
        write(&source.folder.join(file), String::from_utf8_lossy(&bytes).replace(PLACEHOLDER, name).as_bytes())?;
    }
    Ok(())
}

/// Done at each build, so a plugin's repository holds no copy, and a new scenegate brings its SDK along.
pub fn write_sdk(source: &SourceCode) -> Result<(), FileError> {
    // Each part is a start of the embedded names, and what it becomes. The crate finds the WIT two folders up.
    let (sdk, wit): (&[_], &[_]) = match source.language {
        Language::Rust => (
            &[
                ("src/", "rust/sdk/src/"),
                ("generated/", "rust/sdk/generated/"),
                ("standalone.toml", "rust/sdk/Cargo.toml"),
            ],
            &[("", "wit/1.1.0/")],
        ),
        Language::Js => (&[("js/", "")], &[("deps/", "wit/deps/"), ("plugin.wit", "wit/deps/plugin.wit")]),
        Language::Python => (&[("python/", "")], &[("", "wit/")]),
    };
    let folder = source.folder.join(SDK_FOLDER);
    write_parts::<Sdk>(&folder, sdk).and_then(|()| write_parts::<Wit>(&folder, wit))
}

fn write_parts<Files: Embed>(folder: &Path, parts: &[(&str, &str)]) -> Result<(), FileError> {
    parts.iter().try_for_each(|(from, to)| {
        below::<Files>(from).try_for_each(|(rest, bytes)| write(&folder.join(format!("{to}{rest}")), &bytes))
    })
}

/// The files whose names have this start, each with the rest of its name.
fn below<Files: Embed>(start: &str) -> impl Iterator<Item = (String, Cow<'static, [u8]>)> {
    Files::iter().filter_map(move |name| Some((name.strip_prefix(start)?.to_owned(), Files::get(&name)?.data)))
}

/// Leaves an equal file alone, since its time tells cargo what to rebuild.
fn write(file: &Path, bytes: &[u8]) -> Result<(), FileError> {
    if fs::read(file).is_ok_and(|present| present == bytes) {
        return Ok(());
    }
    let written = fs::create_dir_all(file.parent().unwrap_or(file)).and_then(|()| fs::write(file, bytes));
    written.cannot_be("written", file)
}
