//! Writes each SDK's types for the catalogue's tools.

mod model;
mod python;
mod rust;
mod typescript;

use std::fs;
use std::path::PathBuf;

use anyhow::Result;

use crate::workspace;
use model::Model;

const NOTICE: &str =
    "Generated from host/gate/catalogue.json and results.json by `cargo xtask reference`. Do not edit.";

fn files() -> [(PathBuf, String); 3] {
    let (model, sdk) = (Model::of_catalogue(), workspace().join("guest-tools/sdk"));
    [
        (sdk.join("generated/tools.rs"), format!("// {NOTICE}\n{}", rust::write(&model))),
        (sdk.join("js/tools.d.ts"), format!("// {NOTICE}\n{}", typescript::write(&model))),
        (sdk.join("python/scenegate_tools.py"), format!("# {NOTICE}\n{}", python::write(&model))),
    ]
}

pub fn write() -> Result<()> {
    Ok(files().into_iter().try_for_each(|(file, text)| fs::write(file, text))?)
}

fn joined(parts: impl IntoIterator<Item = String>, separator: &str) -> String {
    Vec::from_iter(parts).join(separator)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_sdks_types_follow_the_catalogue() {
        for (file, text) in files() {
            let is_current = fs::read_to_string(&file).is_ok_and(|written| written == text);
            assert!(is_current, "{} is stale: run `cargo xtask reference` and commit the result", file.display());
        }
    }
}
