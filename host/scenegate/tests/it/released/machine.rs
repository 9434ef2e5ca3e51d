//! A user's machine, with the frozen project in `Game` and the frozen plugins in `downloads`.

use std::collections::BTreeMap;
use std::path::Path;
use std::process::Command;
use std::sync::LazyLock;
use std::time::{Duration, SystemTime};
use std::{env, fs};

use serde_json::{Value, json};

use super::pattern::Names;
use super::samples::{self, files_in};
use crate::support::{Output, Scratch};

/// A developer's own must not steer a test, nor `setup` towards their real config.
const OUTSIDE_VARIABLES: [&str; 8] = [
    "APPDATA",
    "CLAUDE_CONFIG_DIR",
    "CODEX_HOME",
    "XDG_CONFIG_HOME",
    "SCENEGATE_AGENT_ID",
    "SCENEGATE_CONFIRM",
    "SCENEGATE_PROJECT_PATH",
    "SCENEGATE_SESSION",
];

/// The bundled and the frozen plugins, compiled once for all tests: each file's name and bytes.
static WARM_CACHE: LazyLock<Vec<(String, Vec<u8>)>> = LazyLock::new(|| {
    let scratch = Scratch::with_probe();
    copy(&samples::path("plugins"), &scratch.path("home/plugins"));
    assert_eq!(scratch.run(&["tools"]).code, 0);
    let cache = scratch.path("home/cache");
    files_in(&cache).into_iter().map(|file| (file.clone(), fs::read(cache.join(file)).unwrap())).collect()
});

pub struct Machine {
    pub scratch: Scratch,
    pub names: Names,
    /// `None` unsets one.
    pub variables: BTreeMap<String, Option<String>>,
}

impl Machine {
    pub fn new() -> Self {
        let (scratch, mut names) = (Scratch::new(), Names::default());
        copy(&samples::path("project"), &scratch.path("Game"));
        copy(&samples::path("plugins"), &scratch.path("downloads"));
        WARM_CACHE.iter().for_each(|(file, bytes)| scratch.write(&format!("home/cache/{file}"), bytes));
        names.set("game", &scratch.text_path("Game"));
        names.set("root", scratch.path("Game").parent().unwrap().to_str().unwrap());
        let mut variables = BTreeMap::from(OUTSIDE_VARIABLES.map(|name| (name.into(), None)));
        variables.insert("PATH".into(), Some(path_without_unity()));
        Self { scratch, names, variables }
    }

    /// With the home that the release left, whose plans were made a moment ago.
    pub fn upgraded() -> Self {
        let machine = Self::new();
        for file in files_in(&samples::path("home")).iter().map(|file| format!("home/{file}")) {
            machine.scratch.write(&file, machine.names.fill_quoted(&samples::text(&file)));
        }
        // These stand for the installed file and a project's own, so that the repository holds each once.
        for (name, folder) in [("survey.wasm", "home/plugins"), ("frozen.wasm", "Game/.scenegate/plugins")] {
            fs::copy(samples::path("plugins").join(name), machine.scratch.path(folder).join(name)).unwrap();
        }
        machine.age_plans(Duration::ZERO);
        machine
    }

    pub fn age_plans(&self, age: Duration) {
        let made_at = (SystemTime::now() - age).duration_since(SystemTime::UNIX_EPOCH).unwrap();
        for file in files_in(&self.scratch.path("home/plans")).iter().map(|file| format!("home/plans/{file}")) {
            let mut plan: Value = serde_json::from_str(&self.scratch.read(&file)).unwrap();
            plan["madeAt"]["secs_since_epoch"] = json!(made_at.as_secs() - 1);
            self.scratch.write(&file, plan.to_string());
        }
    }

    pub fn command<'a>(&self, words: impl IntoIterator<Item = &'a str>) -> Command {
        let mut command = self.scratch.command(&[]);
        for (name, value) in &self.variables {
            match value {
                Some(value) => command.env(name, self.names.fill(value)),
                None => command.env_remove(name),
            };
        }
        command.args(words.into_iter().map(|word| self.names.fill(word)));
        command
    }

    pub fn run(&self, words: &[&str]) -> Output {
        Output::of(&mut self.command(words.iter().copied()))
    }
}

fn copy(from: &Path, to: &Path) {
    for file in files_in(from) {
        fs::create_dir_all(to.join(&file).parent().unwrap()).unwrap();
        fs::copy(from.join(&file), to.join(&file)).unwrap();
    }
}

/// The release was recorded where Unity's CLI was not installed.
fn path_without_unity() -> String {
    let (path, program) = (env::var_os("PATH").unwrap(), format!("unity{}", env::consts::EXE_SUFFIX));
    let folders = env::split_paths(&path).filter(|folder| !folder.join(&program).is_file());
    env::join_paths(folders).unwrap().into_string().unwrap()
}
