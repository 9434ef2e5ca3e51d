//! Lists the Unity package's files for `include_bytes!`, so that `setup unity` needs only the binary.

use std::error::Error;
use std::fmt::Write;
use std::path::Path;
use std::{env, fs};

use walkdir::{DirEntry, WalkDir};

fn main() -> Result<(), Box<dyn Error>> {
    let package = Path::new(&env::var("CARGO_MANIFEST_DIR")?).join("../../unity-addon");
    println!("cargo::rerun-if-changed={}", package.display());
    let unity_sees = |entry: &DirEntry| {
        let name = entry.file_name().to_string_lossy();
        !name.starts_with('.') && !name.ends_with('~')
    };
    let mut list = String::new();
    for entry in WalkDir::new(&package).sort_by_file_name().into_iter().filter_entry(unity_sees) {
        let entry = entry?;
        if entry.file_type().is_file() {
            let name = entry.path().strip_prefix(&package)?.to_string_lossy().replace('\\', "/");
            writeln!(list, "({name:?}, include_bytes!({:?})),", entry.path())?;
        }
    }
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("addon_files.rs"), format!("&[{list}]"))?)
}
