//! Packs all that a user needs into one archive.

use std::env::consts::{ARCH, EXE_SUFFIX, OS};
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use flate2::Compression;
use flate2::write::GzEncoder;
use tar::{Builder, Header};

use crate::workspace;

const VERSION: &str = env!("CARGO_PKG_VERSION");
/// With the docs and examples, every link and command of the README works in the unpacked folder.
const COPIED: [&str; 5] = ["LICENSE", "README.md", "docs", "examples", "wit"];
/// Each under the name that its shell looks for.
const COMPLETIONS: [(&str, &str); 5] = [
    ("bash", "scenegate.bash"),
    ("elvish", "scenegate.elv"),
    ("fish", "scenegate.fish"),
    ("powershell", "_scenegate.ps1"),
    ("zsh", "_scenegate"),
];

pub fn build_release() -> Result<PathBuf> {
    let target_folder = workspace().join("target");
    let mut cargo = Command::new(env!("CARGO"));
    cargo.current_dir(workspace()).args(["build", "--release", "--locked", "--package", "scenegate", "--target-dir"]);
    output_of(cargo.arg(&target_folder))?;
    Ok(target_folder.join(format!("release/scenegate{EXE_SUFFIX}")))
}

/// Prints the archive's path.
pub fn pack(binary: &Path) -> Result<()> {
    let binary = std::path::absolute(binary)?;
    let name = format!("scenegate-{VERSION}-{ARCH}-{OS}");
    let mut archive = Tarball::new(&name)?;
    for (shell, file) in COMPLETIONS {
        let script = output_of(Command::new(&binary).args(["completions", shell]))?;
        archive.add(&format!("completions/{file}"), 0o644, &script)?;
    }
    archive.add(&format!("scenegate{EXE_SUFFIX}"), 0o755, &fs::read(&binary)?)?;
    archive.add_tracked(workspace(), &COPIED)?;

    // Unity's Package Manager installs a tarball whose files are under `package`.
    let mut addon = Tarball::new("package")?;
    addon.add_tracked(&workspace().join("unity-addon"), &[".", ":!:Tests~"])?;
    archive.add(&format!("com.scenegate.editor-{VERSION}.tgz"), 0o644, &addon.finish()?)?;

    let folder = workspace().join("target/dist");
    let file = folder.join(format!("{name}.tar.gz"));
    fs::create_dir_all(&folder)?;
    fs::write(&file, archive.finish()?)?;
    Ok(writeln!(std::io::stdout(), "{}", file.display())?)
}

struct Tarball {
    root: String,
    /// The latest commit's, so that the same files give the same archive.
    time: u64,
    builder: Builder<GzEncoder<Vec<u8>>>,
}

impl Tarball {
    fn new(root: &str) -> Result<Self> {
        let time = git(workspace(), &["log", "-1", "--format=%ct"])?.trim().parse()?;
        Ok(Self { root: root.into(), time, builder: Builder::new(GzEncoder::new(Vec::new(), Compression::default())) })
    }

    fn add(&mut self, name: &str, mode: u32, bytes: &[u8]) -> Result<()> {
        let mut header = Header::new_gnu();
        header.set_size(bytes.len() as u64);
        header.set_mode(mode);
        header.set_mtime(self.time);
        Ok(self.builder.append_data(&mut header, format!("{}/{name}", self.root), bytes)?)
    }

    /// Only what git tracks, since building an example leaves much beside it.
    fn add_tracked(&mut self, folder: &Path, paths: &[&str]) -> Result<()> {
        for line in git(folder, &[&["ls-files", "--stage", "-z", "--"], paths].concat())?.split_terminator('\0') {
            let (facts, name) = line.split_once('\t').context("git listed a file without its name")?;
            let bytes = fs::read(folder.join(name)).with_context(|| format!("reading {name}"))?;
            self.add(name, if facts.starts_with("100755") { 0o755 } else { 0o644 }, &bytes)?;
        }
        Ok(())
    }

    fn finish(self) -> Result<Vec<u8>> {
        Ok(self.builder.into_inner()?.finish()?)
    }
}

fn git(folder: &Path, arguments: &[&str]) -> Result<String> {
    Ok(String::from_utf8(output_of(Command::new("git").current_dir(folder).args(arguments))?)?)
}

fn output_of(command: &mut Command) -> Result<Vec<u8>> {
    let output = command.stderr(Stdio::inherit()).output().with_context(|| format!("starting {command:?}"))?;
    ensure!(output.status.success(), "{command:?} failed ({})", output.status);
    Ok(output.stdout)
}
