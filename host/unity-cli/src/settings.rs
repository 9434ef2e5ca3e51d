//! The operator's settings, and the program and environment that follow from them.

use std::collections::BTreeMap;
use std::env;
use std::ffi::{OsStr, OsString};
use std::num::NonZeroU32;
use std::path::{Path, PathBuf};
use std::time::Duration;

use scenegate_gate::{Code, Failure};
use scenegate_project::enclosing_project;
use serde::Deserialize;
use tokio::process::Command;

const CREDENTIAL_FRAGMENTS: [&str; 7] =
    ["SECRET", "TOKEN", "PASSWORD", "PASSWD", "PASSPHRASE", "CREDENTIAL", "SERVICE_ACCOUNT"];
const CREDENTIAL_ENDINGS: [&str; 9] = ["KEY", "KEYS", "KEY_ID", "_PASS", "_PWD", "_PAT", "_AUTH", "_SERIAL", "_COOKIE"];

/// The `[unity_cli]` table of the config.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    bin: Option<Program>,
    project_path: Option<AbsolutePath>,
    env: BTreeMap<String, Variable>,
    warm_shell: Option<bool>,
    shell_idle_ms: Option<NonZeroU32>,
    cli_timeout_ms: Option<NonZeroU32>,
    grace_ms: Option<u32>,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(untagged, expecting = "a variable is a string, or true to pass on the gateway's own value")]
enum Variable {
    Value(String),
    PassOn(bool),
}

/// A relative path would mean a different file in each working directory, a project's among them.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(try_from = "PathBuf")]
struct AbsolutePath(PathBuf);

/// An absolute path, or a bare name to look for on `PATH`.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(try_from = "PathBuf")]
struct Program(PathBuf);

impl TryFrom<PathBuf> for AbsolutePath {
    type Error = &'static str;

    fn try_from(path: PathBuf) -> Result<Self, Self::Error> {
        if path.is_absolute() { Ok(Self(path)) } else { Err("give the folder's absolute path") }
    }
}

impl TryFrom<PathBuf> for Program {
    type Error = &'static str;

    fn try_from(path: PathBuf) -> Result<Self, Self::Error> {
        let is_usable = path.is_absolute() || path.file_name() == Some(path.as_os_str());
        if is_usable { Ok(Self(path)) } else { Err("give the program's absolute path, or its name on PATH") }
    }
}

impl Settings {
    /// Whether the program is configured, or found on `PATH`.
    pub fn is_available(&self) -> bool {
        self.bin.is_some() || self.program().is_ok()
    }

    /// The target of a call that names no project.
    pub fn project_path(&self) -> Option<&Path> {
        self.project_path.as_ref().map(|path| path.0.as_path())
    }

    pub(crate) fn keeps_shell(&self) -> bool {
        self.warm_shell.unwrap_or(true)
    }

    pub(crate) fn shell_idle(&self) -> Duration {
        millis(self.shell_idle_ms.map_or(300_000, NonZeroU32::get))
    }

    pub(crate) fn cli_timeout(&self) -> Duration {
        millis(self.cli_timeout_ms.map_or(600_000, NonZeroU32::get))
    }

    pub(crate) fn grace(&self) -> Duration {
        millis(self.grace_ms.unwrap_or(5_000))
    }

    /// `unity --non-interactive`, to run in its own folder, where it can read no project's files as settings.
    pub(crate) fn command(&self, project: Option<&Path>) -> Result<Command, Failure> {
        let program = self.program().map_err(|problem| Failure::new(Code::NoEditor, problem))?;
        let mut command = Command::new(&program);
        // First, because some commands hand the rest of their line to another program.
        command.arg("--non-interactive").current_dir(program.parent().unwrap_or(&program));
        command.env_clear().envs(env::vars_os().filter(|(name, value)| !is_credential(name, value)));
        command.env("PATH", search_path());
        for (name, variable) in &self.env {
            match variable {
                Variable::Value(value) => command.env(name, value),
                Variable::PassOn(true) => command.envs(env::var_os(name).map(|value| (name, value))),
                Variable::PassOn(false) => command.env_remove(name),
            };
        }
        command.envs(project.map(|project| ("UNITY_PROJECT_PATH", project)));
        Ok(command)
    }

    fn program(&self) -> Result<PathBuf, String> {
        let name = self.bin.as_ref().map_or(Path::new("unity"), |program| &program.0);
        let found = which::which_in_global(name, Some(search_path())).into_iter().flatten();
        let (editors, programs): (Vec<_>, Vec<_>) = found.partition(|program| is_editor(program));
        let program = programs.into_iter().next().ok_or_else(|| {
            let problem = match editors.first() {
                Some(editor) => format!("{} is the Unity Editor, not Unity's CLI. Install the CLI", editor.display()),
                None => format!("Unity's CLI, {}, was not found. Install it", name.display()),
            };
            format!("{problem}, or set bin under [unity_cli] in the config.")
        })?;
        if is_in_project(&program) {
            return Err(format!(
                "{} is inside a Unity project, so it is not run. Install it outside.",
                program.display()
            ));
        }
        let has_extension = |wanted| program.extension().is_some_and(|found| found.eq_ignore_ascii_case(wanted));
        if has_extension("cmd") || has_extension("bat") {
            return Err(format!(
                "{} is a batch file, whose arguments would pass through a shell. Set bin under [unity_cli] to unity.exe.",
                program.display()
            ));
        }
        Ok(program)
    }
}

fn millis(count: u32) -> Duration {
    Duration::from_millis(count.into())
}

/// The CLI runs `unity-<word>` programs from `PATH`, so no project may be on it.
fn search_path() -> OsString {
    let path = env::var_os("PATH").unwrap_or_default();
    let folders = env::split_paths(&path).filter(|folder| folder.is_absolute() && !is_in_project(folder));
    env::join_paths(folders).unwrap_or_default()
}

/// Windows and macOS ignore letter case, so `unity` also finds the Editor's `Unity`, which even a read would launch.
fn is_editor(program: &Path) -> bool {
    let program = dunce::canonicalize(program).unwrap_or_else(|_| program.to_owned());
    let Some(folder) = program.parent() else { return false };
    let is_in_bundle = folder.ends_with("Contents/MacOS") && program.file_name().is_some_and(|name| name == "Unity");
    is_in_bundle || folder.join("Data/Managed").is_dir()
}

fn is_in_project(path: &Path) -> bool {
    enclosing_project(path).or_else(|| enclosing_project(&dunce::canonicalize(path).ok()?)).is_some()
}

fn is_credential(name: &OsStr, value: &OsStr) -> bool {
    let name = name.to_string_lossy().to_ascii_uppercase();
    let value = value.to_string_lossy();
    let authority = value.split_once("://").and_then(|(_, rest)| rest.split('/').next());
    let has_login =
        authority.and_then(|authority| authority.split_once('@')).is_some_and(|(user, _)| user.contains(':'));
    has_login
        || CREDENTIAL_FRAGMENTS.iter().any(|fragment| name.contains(fragment))
        || CREDENTIAL_ENDINGS.iter().any(|ending| name.ends_with(ending))
}
