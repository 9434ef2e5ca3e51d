//! A user's machine: a home, an environment, and folders for projects.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::LazyLock;

use serde_json::Value;
use tempfile::TempDir;

pub const OPT_IN: &str = "OPENCLAW_UNITY_ALLOW_DESTRUCTIVE";

pub struct Scratch {
    root: PathBuf,
    program: PathBuf,
    variables: Vec<(String, String)>,
    _folder: TempDir,
}

pub struct Output {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

pub fn repository() -> PathBuf {
    dunce::canonicalize(Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")).unwrap()
}

/// The committed plugins, compiled once for all tests: each file's name and bytes.
static WARM_CACHE: LazyLock<Vec<(String, Vec<u8>)>> = LazyLock::new(|| {
    let scratch = Scratch::new();
    scratch.write("home/plugins/probe.wasm", Scratch::probe());
    scratch.compiled()
});

impl Scratch {
    /// Its path has a space and a non-ASCII letter, as users' do.
    pub fn new() -> Self {
        let folder = TempDir::with_prefix("scène gate ").unwrap();
        let (root, program) = (dunce::canonicalize(folder.path()).unwrap(), env!("CARGO_BIN_EXE_scenegate").into());
        Self { root, program, variables: Vec::new(), _folder: folder }
    }

    /// With the test plugin installed, its read-only tools allowlisted, and the committed plugins compiled.
    pub fn with_probe() -> Self {
        let scratch =
            Self::new().env("OPENCLAW_UNITY_READONLY_CUSTOM_TOOLS", "probe.echo,probe.attempt probe.files, probe.read");
        scratch.write("home/plugins/probe.wasm", Self::probe());
        for (name, bytes) in WARM_CACHE.iter() {
            scratch.write(&format!("home/cache/{name}"), bytes);
        }
        scratch
    }

    /// Compiles the installed plugins, and gives each file of the cache.
    pub fn compiled(&self) -> Vec<(String, Vec<u8>)> {
        assert_eq!(self.run(&["tools"]).code, 0);
        let entries = fs::read_dir(self.path("home/cache")).unwrap().map(Result::unwrap);
        entries.map(|entry| (entry.file_name().into_string().unwrap(), fs::read(entry.path()).unwrap())).collect()
    }

    pub fn probe() -> Vec<u8> {
        fs::read(repository().join("guest-tools/built/probe.wasm")).unwrap()
    }

    pub fn env(mut self, name: &str, value: &str) -> Self {
        self.variables.push((name.into(), value.into()));
        self
    }

    /// Commands run this file from now on.
    #[cfg(target_os = "linux")]
    pub fn installed_at(self, program: &Path) -> Self {
        Self { program: program.into(), ..self }
    }

    pub fn opted_in(self) -> Self {
        self.env(OPT_IN, "1")
    }

    pub fn config(self, text: &str) -> Self {
        self.write("home/config.toml", text);
        self
    }

    pub fn path(&self, relative: &str) -> PathBuf {
        self.root.join(relative)
    }

    /// The same, for a command line or a JSON body.
    pub fn text_path(&self, relative: &str) -> String {
        self.path(relative).to_str().unwrap().into()
    }

    pub fn write(&self, relative: &str, content: impl AsRef<[u8]>) {
        let file = self.path(relative);
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(file, content).unwrap();
    }

    pub fn read(&self, relative: &str) -> String {
        fs::read_to_string(self.path(relative)).unwrap()
    }

    /// Makes the least Unity project, whose one file `Assets/Note.txt` holds its name. Gives its folder.
    pub fn project(&self, name: &str) -> String {
        self.write(&format!("{name}/Assets/Note.txt"), name);
        self.write(&format!("{name}/ProjectSettings/ProjectVersion.txt"), "m_EditorVersion: 6000.0.1f1\n");
        self.text_path(name)
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(&self.program);
        for (name, _) in std::env::vars_os().filter(|(name, _)| name.to_string_lossy().starts_with("OPENCLAW_")) {
            command.env_remove(name);
        }
        command.env_remove("SCENEGATE_URL").env_remove("SCENEGATE_TOKEN");
        command.env("SCENEGATE_HOME", self.path("home")).env("OPENCLAW_CONFIG_DIR", self.path("openclaw"));
        command.env("HOME", self.path("user")).env("USERPROFILE", self.path("user"));
        command.envs(self.variables.iter().cloned()).args(arguments).current_dir(&self.root).stdin(Stdio::null());
        command
    }

    pub fn run(&self, arguments: &[&str]) -> Output {
        Output::of(&mut self.command(arguments))
    }
}

impl Output {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self { code: output.status.code().unwrap(), stdout: text(output.stdout), stderr: text(output.stderr) }
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|_| panic!("not JSON: {}{}", self.stdout, self.stderr))
    }

    #[track_caller]
    pub fn assert_stopped(&self, code: i32, words: &str) {
        assert_eq!(self.code, code, "{}{}", self.stdout, self.stderr);
        super::assert_mentions(&self.stderr, words);
    }
}
