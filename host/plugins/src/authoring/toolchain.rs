//! Turns a plugin's source into a component, with its language's own tools.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{fs, io};

use scenegate_gate::{Code, Digest, Failure};
use scenegate_project::enclosing_project;
use scenegate_system::FileContext;
use serde_json::Value;

use super::embedded;
use super::source_code::{BUILD_FOLDER, Language, SDK_FOLDER, SourceCode, digest_of};
use crate::invalid;

type Result<T> = std::result::Result<T, Failure>;

const RUST_TARGET: &str = "wasm32-wasip2";

/// A program that the author installs, and how.
struct Prerequisite {
    program: &'static str,
    need: &'static str,
    windows: &'static str,
    macos: &'static str,
    linux: &'static str,
}

const RUSTUP_SCRIPT: &str = "curl --proto '=https' --tlsv1.2 -sSf https://sh.rustup.rs | sh";
const CARGO: Prerequisite = Prerequisite {
    program: "cargo",
    need: "Rust",
    windows: "winget install Rustlang.Rustup",
    macos: RUSTUP_SCRIPT,
    linux: RUSTUP_SCRIPT,
};
const NPM: Prerequisite = Prerequisite {
    program: "npm",
    need: "Node.js 20 or later",
    windows: "winget install OpenJS.NodeJS.LTS",
    macos: "brew install node",
    linux: "sudo apt install nodejs npm",
};
const PYTHON: Prerequisite = Prerequisite {
    program: if cfg!(windows) { "py" } else { "python3" },
    need: "Python 3 with venv",
    windows: "winget install Python.Python.3.13",
    macos: "brew install python",
    linux: "sudo apt install python3 python3-venv",
};

impl Prerequisite {
    fn find(&self) -> Result<PathBuf> {
        which::which(self.program)
            .map_err(|_| Failure::invalid(format!("{} is not on PATH. {}", self.program, self.advice())))
    }

    fn advice(&self) -> String {
        let command = match std::env::consts::OS {
            "windows" => self.windows,
            "macos" => self.macos,
            _ => self.linux,
        };
        format!("This plugin needs {}. To install it, run: {command}", self.need)
    }
}

/// Gives the component's file. `tell` hears of each slow step that prints nothing itself.
pub fn compile(source: &SourceCode, tell: fn(&str)) -> Result<PathBuf> {
    ensure_the_project_has_no_say(source)?;
    embedded::write_sdk(source).map_err(invalid)?;
    match source.language {
        Language::Rust => compile_rust(source),
        Language::Js => compile_js(source, tell),
        Language::Python => compile_python(source, tell),
    }
}

/// Toolchains also obey files in the folders above, so a cloned project could run code in the build of your own plugin.
fn ensure_the_project_has_no_say(source: &SourceCode) -> Result<()> {
    let Some(project) = enclosing_project(&source.folder) else { return Ok(()) };
    let obeyed: &[&str] = match source.language {
        Language::Rust => &[".cargo", "rust-toolchain", "rust-toolchain.toml"],
        Language::Js => &["node_modules"],
        Language::Python => &[],
    };
    let above = source.folder.ancestors().skip(1).take_while(|folder| folder.starts_with(&project));
    match above.flat_map(|folder| obeyed.iter().map(|name| folder.join(name))).find(|path| path.exists()) {
        Some(path) => Err(invalid(format!(
            "The build could run code from {}, which is the project's and not the plugin's. Move that, or keep the \
             plugin's source outside the project.",
            path.display()
        ))),
        None => Ok(()),
    }
}

fn compile_rust(source: &SourceCode) -> Result<PathBuf> {
    let cargo = CARGO.find()?;
    let mut rustc =
        command(source, &cargo.with_file_name("rustc"), &["--print", "target-libdir", "--target", RUST_TARGET]);
    if let Ok(answer) = rustc.output() {
        let is_missing = answer.status.success() && !Path::new(String::from_utf8_lossy(&answer.stdout).trim()).is_dir();
        if is_missing {
            let advice = format!("To install it, run: rustup target add {RUST_TARGET}");
            return Err(Failure::invalid(format!("Rust's WebAssembly target is missing. {advice}")));
        }
    }
    let arguments = ["build", "--release", "--target", RUST_TARGET, "--message-format=json-render-diagnostics"];
    let messages = run("cargo build", command(source, &cargo, &arguments).stdout(Stdio::piped()))?;
    // Only cargo knows where its target folder is. The plugin is the last thing that it builds.
    let component =
        messages.lines().rev().filter_map(|line| serde_json::from_str(line).ok()).find_map(|message: Value| {
            message
                .get("filenames")?
                .as_array()?
                .iter()
                .filter_map(Value::as_str)
                .find(|file| file.ends_with(".wasm"))
                .map(PathBuf::from)
        });
    component
        .ok_or_else(|| invalid("cargo built no .wasm file. Cargo.toml needs crate-type = [\"cdylib\"] under [lib]"))
}

fn compile_js(source: &SourceCode, tell: fn(&str)) -> Result<PathBuf> {
    let manifests = || digest_of(["package.json", "package-lock.json"].map(|file| source.folder.join(file)));
    unless_done(&source.folder.join("node_modules/.scenegate"), manifests, || {
        tell("Installing the packages in package.json…");
        let arguments = ["install", "--include=dev", "--no-audit", "--no-fund"];
        run("npm install", command(source, &NPM.find()?, &arguments).stdout(io::stderr()))
    })?;
    componentize(source, || {
        run("npm run build", command(source, &NPM.find()?, &["run", "--silent", "build"]).stdout(io::stderr()))
    })
}

fn compile_python(source: &SourceCode, tell: fn(&str)) -> Result<PathBuf> {
    let environment = source.folder.join(".venv");
    let programs = environment.join(if cfg!(windows) { "Scripts" } else { "bin" });
    // The digest holds the file's path too, and so an environment that was moved is made anew, as it must be.
    let requirements = || digest_of([source.folder.join("requirements.txt")]);
    unless_done(&environment.join(".scenegate"), requirements, || {
        if environment.is_symlink() {
            let link = environment.display();
            return Err(invalid(format!("{link} is a link, and the build would empty it. Remove the link")));
        }
        let mut venv = command(source, &PYTHON.find()?, &["-m", "venv", "--clear", ".venv"]);
        run("python -m venv", venv.stdout(io::stderr()))
            .map_err(|failure| Failure::new(failure.code, format!("{failure} {}", PYTHON.advice())))?;
        tell("Installing the packages in requirements.txt…");
        let arguments = ["-m", "pip", "install", "--quiet", "--requirement", "requirements.txt"];
        run("pip install", command(source, &programs.join("python"), &arguments).stdout(io::stderr()))
    })?;
    componentize(source, || {
        let mut componentize = command(source, &programs.join("componentize-py"), &["--quiet", "--world", "plugin"]);
        componentize.arg("--wit-path").arg(Path::new(SDK_FOLDER).join("wit"));
        componentize.args(["componentize", "scenegate_component", "--python-path", ".", "--python-path", SDK_FOLDER]);
        componentize.arg("--output").arg(component_file(source)).env("VIRTUAL_ENV", &environment);
        run("componentize-py", componentize.stdout(io::stderr()))
    })
}

fn component_file(source: &SourceCode) -> PathBuf {
    source.folder.join(BUILD_FOLDER).join("plugin.wasm")
}

/// These compilers give new bytes each time, which would need trusting, allowlisting and compiling anew.
fn componentize(source: &SourceCode, build: impl FnOnce() -> Result<String>) -> Result<PathBuf> {
    let (component, sources) = (component_file(source), source.digest());
    let state = || Digest::of(format!("{sources} {}", digest_of([component.clone()])).as_bytes());
    unless_done(&component.with_extension("sources"), state, || {
        let folder = source.folder.join(BUILD_FOLDER);
        fs::create_dir_all(&folder).cannot_be("created", &folder).map_err(invalid)?;
        build()
    })?;
    Ok(component)
}

/// Skips a step while `state` is what the step last left behind.
fn unless_done(stamp: &Path, state: impl Fn() -> Digest, step: impl FnOnce() -> Result<String>) -> Result<()> {
    if fs::read_to_string(stamp).is_ok_and(|last| last == state().to_string()) {
        return Ok(());
    }
    step()?;
    let stamped =
        fs::create_dir_all(stamp.parent().unwrap_or(stamp)).and_then(|()| fs::write(stamp, state().to_string()));
    stamped.cannot_be("written", stamp).map_err(invalid)
}

fn command(source: &SourceCode, program: &Path, arguments: &[&str]) -> Command {
    let mut command = Command::new(program);
    command.args(arguments).current_dir(&source.folder).stdin(Stdio::null());
    command
}

/// The author sees the program's own messages as they come. Gives its standard output, if that is piped.
fn run(name: &str, command: &mut Command) -> Result<String> {
    let output = command.stderr(Stdio::inherit()).output();
    let output = output.map_err(|error| invalid(format!("{name} did not start: {error}")))?;
    if !output.status.success() {
        return Err(Failure::new(Code::ToolFailed, format!("{name} failed ({}).", output.status)));
    }
    Ok(String::from_utf8_lossy(&output.stdout).into())
}
