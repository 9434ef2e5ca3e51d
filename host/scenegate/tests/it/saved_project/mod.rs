//! The offline Editor and the bundled plugin.

mod assets;
mod beside_editor;
mod changes;
mod checks;
mod confinement;
mod diff;
mod editor_tools;
mod empty_arguments;
#[cfg(feature = "real-projects")]
mod real;
mod references;
mod scenes;

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::support::{Gateway, Scratch, repository, result_of};

const MAIN: &str = "Assets/Scenes/Main.unity";
const PLAYER: &str = "Assets/Prefabs/Player.prefab";
const READ_ONLY_TOOLS: &str = "project.findReferences project.dependencies project.missingReferences \
                               project.unusedAssets project.checkMetas project.auditScene project.events \
                               project.fieldUses";

/// A gateway on a scratch copy of a project.
struct Game {
    gateway: Gateway,
    scratch: Scratch,
}

/// Every file below a folder, by relative path.
fn files_in(folder: &Path) -> Vec<String> {
    let entries = fs::read_dir(folder).unwrap().map(Result::unwrap);
    let paths = entries.flat_map(|entry| {
        let name = entry.file_name().into_string().unwrap();
        match entry.path().is_dir() {
            true => files_in(&entry.path()).iter().map(|inner| format!("{name}/{inner}")).collect(),
            false => vec![name],
        }
    });
    paths.collect()
}

impl Game {
    fn demo() -> Self {
        Self::demo_with(|scratch| scratch)
    }

    fn demo_with(set_up: impl FnOnce(Scratch) -> Scratch) -> Self {
        Self::copy_of(&repository().join("examples/demo-project"), set_up)
    }

    fn copy_of(project: &Path, set_up: impl FnOnce(Scratch) -> Scratch) -> Self {
        let scratch = set_up(Scratch::with_probe().env("OPENCLAW_UNITY_READONLY_CUSTOM_TOOLS", READ_ONLY_TOOLS));
        for file in files_in(project) {
            scratch.write(&format!("Game/{file}"), fs::read(project.join(&file)).unwrap());
        }
        Self { gateway: scratch.serve(&["--project", &scratch.text_path("Game")]), scratch }
    }

    fn call(&self, tool: &str, parameters: Value) -> Value {
        self.gateway.call(tool, parameters)
    }

    #[track_caller]
    fn result(&self, tool: &str, parameters: Value) -> Value {
        result_of(self.call(tool, parameters))
    }

    /// Each finding as its kind, path, object and field, as far as it has them.
    #[track_caller]
    fn findings(&self, tool: &str) -> Vec<String> {
        summarise(&self.result(tool, json!({}))["findings"], &["kind", "path", "object", "field"])
    }

    fn path(&self, file: &str) -> PathBuf {
        self.scratch.path(&format!("Game/{file}"))
    }

    fn read(&self, file: &str) -> String {
        fs::read_to_string(self.path(file)).unwrap()
    }

    fn write(&self, file: &str, content: impl AsRef<[u8]>) {
        self.scratch.write(&format!("Game/{file}"), content);
    }

    /// Writes a file with a meta, and gives its GUID.
    fn add_asset(&self, file: &str, content: impl AsRef<[u8]>) -> String {
        let guid = format!("{:032x}", fastrand::Rng::with_seed(file.bytes().fold(0, hash_step)).u128(..));
        self.write(file, content);
        self.write(&format!("{file}.meta"), format!("fileFormatVersion: 2\nguid: {guid}\n"));
        guid
    }

    fn delete_asset(&self, file: &str) {
        fs::remove_file(self.path(file)).unwrap();
        fs::remove_file(self.path(&format!("{file}.meta"))).unwrap();
    }

    /// Replaces the first occurrence.
    #[track_caller]
    fn edit(&self, file: &str, old: &str, new: &str) {
        let text = self.read(file);
        assert!(text.contains(old), "{file} does not hold {old:?}");
        self.write(file, text.replacen(old, new, 1));
    }

    fn guid(&self, file: &str) -> String {
        let meta = self.read(&format!("{file}.meta"));
        meta.lines().find_map(|line| line.strip_prefix("guid: ")).unwrap().into()
    }

    /// Adds a dependency to the manifest.
    fn require(&self, package: &str, version: &str) {
        self.edit(
            "Packages/manifest.json",
            "\"com.demo",
            &format!("{}: {}, \"com.demo", json!(package), json!(version)),
        );
    }
}

fn hash_step(hash: u64, byte: u8) -> u64 {
    hash.wrapping_mul(31).wrapping_add(byte.into())
}

/// Each row's values under these keys, joined by ` | `.
#[track_caller]
fn summarise(rows: &Value, keys: &[&str]) -> Vec<String> {
    let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    let line = |row: &Value| keys.iter().filter_map(|key| row.get(key)).map(text).collect::<Vec<_>>().join(" | ");
    rows.as_array().unwrap_or_else(|| panic!("not a list: {rows}")).iter().map(line).collect()
}

const NONE: [&str; 0] = [];
