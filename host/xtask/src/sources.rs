//! Finds what a plugin is built from.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use scenegate_gate::Digest;
use toml::{Table, Value};
use walkdir::WalkDir;

pub fn package_name(folder: &Path) -> Result<String> {
    let manifest = read_manifest(folder)?;
    let name = manifest.get("package").and_then(|package| package.get("name")?.as_str());
    name.map(str::to_owned).with_context(|| format!("{} holds no package", folder.display()))
}

/// One line: a digest of the WIT, and of the manifest and `src` of the plugin and each workspace crate that it uses.
pub fn digest(workspace: &Path, plugin: &Path) -> Result<String> {
    let workspace = workspace.canonicalize()?;
    let mut crates = BTreeSet::new();
    collect_crates(&workspace, plugin, &mut crates)?;
    let roots = crates.iter().flat_map(|folder| [folder.join("Cargo.toml"), folder.join("src")]);

    let mut listing = BTreeSet::new();
    for entry in roots.chain([workspace.join("wit")]).flat_map(WalkDir::new) {
        let entry = entry?;
        if entry.file_type().is_file() && !entry.file_name().to_string_lossy().starts_with('.') {
            let name = entry.path().strip_prefix(&workspace)?.to_string_lossy().replace('\\', "/");
            listing.insert(format!("{name} {}\n", Digest::of(&fs::read(entry.path())?)));
        }
    }
    Ok(format!("{}\n", Digest::of(String::from_iter(listing).as_bytes())))
}

fn collect_crates(workspace: &Path, folder: &Path, crates: &mut BTreeSet<PathBuf>) -> Result<()> {
    if !crates.insert(folder.canonicalize()?) {
        return Ok(());
    }
    let (manifest, root_manifest) = (read_manifest(folder)?, read_manifest(workspace)?);
    let shared = root_manifest.get("workspace").and_then(|table| table.get("dependencies"));
    let path_of = |dependency: &Value, base: &Path| Some(base.join(dependency.get("path")?.as_str()?));
    for (name, dependency) in manifest.get("dependencies").and_then(Value::as_table).into_iter().flatten() {
        if let Some(path) = path_of(dependency, folder).or_else(|| path_of(shared?.get(name)?, workspace)) {
            collect_crates(workspace, &path, crates)?;
        }
    }
    Ok(())
}

fn read_manifest(folder: &Path) -> Result<Table> {
    let path = folder.join("Cargo.toml");
    Ok(fs::read_to_string(&path).with_context(|| format!("reading {}", path.display()))?.parse()?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_digest_follows_the_plugin_its_crates_and_the_wit_alone() {
        let workspace = tempfile::tempdir().unwrap();
        let write = |path: &str, text: &str| {
            let path = workspace.path().join(path);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        };
        write("Cargo.toml", "[workspace.dependencies]\nsdk = { path = 'sdk' }");
        write("tool/Cargo.toml", "[dependencies]\nsdk.workspace = true");
        write("sdk/Cargo.toml", "");
        let sources = ["tool/src/lib.rs", "sdk/src/lib.rs", "wit/plugin.wit"];
        sources.iter().for_each(|path| write(path, "old"));
        let current = || digest(workspace.path(), &workspace.path().join("tool")).unwrap();

        let before = current();
        write("host/src/lib.rs", "unrelated");
        assert_eq!(current(), before);
        for path in sources {
            let before = current();
            write(path, "new");
            assert_ne!(current(), before, "{path}");
        }
    }
}
