//! Starts `git` so that it runs no other program. A project may come from a stranger, with its `.git/config`.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use super::error::GitError;

/// The rest of what a config can name (editors, pagers, textconv, external diffs) is unused by the commands here.
const NO_PROGRAMS: [&str; 2] = ["core.fsmonitor=", "core.hooksPath=/dev/null"];

/// A hook that runs `scenegate` passes these on, and they may name another repository than the project's.
const INHERITED: [&str; 9] = [
    "GIT_DIR",
    "GIT_COMMON_DIR",
    "GIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_PREFIX",
    "GIT_CONFIG",
    "GIT_GLOB_PATHSPECS",
    "GIT_NOGLOB_PATHSPECS",
    "GIT_ICASE_PATHSPECS",
];

#[derive(Clone)]
pub(super) struct Git {
    folder: PathBuf,
    settings: Vec<String>,
}

impl Git {
    pub fn in_folder(folder: &Path) -> Self {
        Self { folder: folder.to_owned(), settings: NO_PROGRAMS.map(str::to_owned).into() }
    }

    /// For a command that looks at the disk: git passes a file through its filter when the timestamp cannot tell.
    pub fn without_filters(&self) -> Result<Self, GitError> {
        let keys = self.output(["config", "-z", "--name-only", "--get-regexp", r"^filter\."])?;
        let mut git = self.clone();
        for key in keys.split(|&byte| byte == 0).filter(|key| !key.is_empty()) {
            // `-c` ends the key at its first `=`.
            let usable = str::from_utf8(key).ok().filter(|key| !key.contains('='));
            let key = usable.ok_or_else(|| GitError::Filter(String::from_utf8_lossy(key).into_owned()))?;
            git.settings.push(format!("{key}="));
        }
        Ok(git)
    }

    pub fn command<'a>(&self, arguments: impl IntoIterator<Item = &'a str>) -> Command {
        let mut command = Command::new("git");
        // Not `current_dir`, with which a relative entry of the PATH would find a `git` in the project.
        command.arg("-C").arg(&self.folder).args(["--no-pager", "--no-optional-locks"]);
        command.args(self.settings.iter().flat_map(|setting| ["-c", setting])).args(arguments);
        // A partial clone fetches what it lacks, with programs that its config names. Older gits know only the second.
        command.env("GIT_NO_LAZY_FETCH", "1").env("GIT_ALLOW_PROTOCOL", "");
        command.env("LC_ALL", "C").stdin(Stdio::null());
        for name in INHERITED {
            command.env_remove(name);
        }
        command
    }

    /// What a command prints. One that finds nothing exits with 1 and says nothing, which is no failure.
    pub fn output<'a>(&self, arguments: impl IntoIterator<Item = &'a str>) -> Result<Vec<u8>, GitError> {
        let output = self.command(arguments).output().map_err(GitError::NotStarted)?;
        match output.status.code() {
            Some(0) => Ok(output.stdout),
            Some(1) if output.stderr.is_empty() => Ok(Vec::new()),
            _ if output.stderr.is_empty() => Err(GitError::Failed(output.status.to_string())),
            _ => Err(GitError::Failed(String::from_utf8_lossy(output.stderr.trim_ascii()).into_owned())),
        }
    }
}
