//! Lists files for `include_bytes!`, so that `setup unity` and `plugin create` need only the binary.

use std::error::Error;
use std::fmt::Write;
use std::path::Path;
use std::{env, fs};

use walkdir::{DirEntry, WalkDir};

fn main() -> Result<(), Box<dyn Error>> {
    embed("../../unity-addon", "addon_files.rs")?;
    embed("../../guest-tools/sdk", "sdk_files.rs")?;
    embed("templates", "template_files.rs")
}

/// Leaves out what Unity ignores, which is also the litter of editors and linters.
fn embed(folder: &str, list_name: &str) -> Result<(), Box<dyn Error>> {
    let folder = Path::new(&env::var("CARGO_MANIFEST_DIR")?).join(folder);
    println!("cargo::rerun-if-changed={}", folder.display());
    let is_wanted = |entry: &DirEntry| {
        let name = entry.file_name().to_string_lossy();
        !name.starts_with('.') && !name.ends_with('~') && name != "__pycache__"
    };
    let mut list = String::new();
    for entry in WalkDir::new(&folder).sort_by_file_name().into_iter().filter_entry(is_wanted) {
        let entry = entry?;
        if entry.file_type().is_file() {
            let name = entry.path().strip_prefix(&folder)?.to_string_lossy().replace('\\', "/");
            writeln!(list, "({name:?}, include_bytes!({:?})),", entry.path())?;
        }
    }
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join(list_name), format!("&[{list}]"))?)
}
