//! Plugins as files: where they come from, and how they are installed.

pub mod allowlist;
mod bundle;
pub mod commands;
pub mod config_edit;
mod executables;
pub mod files;
mod inventory;
mod registry;
pub mod report;
pub mod scripts;
pub mod skills;
mod source;

use std::path::{Path, PathBuf};

use anyhow::Result;
use scenegate_gate::names;
use scenegate_sandbox::Sources;

/// Writes `<name>.wasm`. A kill at any point leaves the old plugin or the new one.
pub fn install(folder: &Path, name: &str, bytes: &[u8]) -> Result<PathBuf> {
    names::check_plugin_name(name).map_err(anyhow::Error::msg)?;
    let file = installed_file(folder, name).unwrap_or_else(|| folder.join(format!("{name}.wasm")));
    files::replace(&file, bytes)?;
    Ok(file)
}

/// In whatever letter case it was saved.
fn installed_file(folder: &Path, name: &str) -> Option<PathBuf> {
    Sources::files_in(folder).into_iter().find(|(claimed, _)| claimed == name).map(|(_, file)| file)
}
