//! Programs named `scenegate-<name>` or `unityctl-<name>`. Only the command line runs them; no gateway does.

use std::env;
use std::ffi::OsString;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;

use scenegate_gate::{Code, Digest, Failure};
use scenegate_home::{Home, Rules};
use scenegate_project::enclosing_project;
use scenegate_system::write::{self, Readers};
use scenegate_system::{FileContext, FileError, read};

use crate::bundle::Bundle;
use crate::found::{Found, Kind, Scope};
use crate::invalid;

/// Ours first. Upper-cased, they also start the variables that a program is given.
pub const PREFIXES: [&str; 2] = ["scenegate", "unityctl"];
const WINDOWS_EXTENSIONS: [&str; 4] = ["exe", "cmd", "bat", "ps1"];
const MAX_PROGRAM_BYTES: usize = 256 << 20;

/// A program as it was read, with its companion skill.
pub struct Executable {
    pub digest: Digest,
    pub skill: Option<String>,
    pub files: Vec<String>,
    bytes: Vec<u8>,
}

/// `unityctl-foo.sh` claims `foo`.
pub(crate) fn claimed_name(entry: &Found) -> Option<String> {
    let rest = PREFIXES.iter().find_map(|prefix| entry.name.strip_prefix(prefix)?.strip_prefix('-'))?;
    let name = rest.split('.').next().filter(|name| is_command_name(name))?;
    let is_other_kind = [".md", ".wasm", ".source.json"].iter().any(|ending| rest.ends_with(ending));
    (!is_other_kind && is_program(&entry.path)).then(|| name.into())
}

fn is_command_name(name: &str) -> bool {
    name.starts_with(char::is_alphanumeric)
        && name.chars().all(|letter| letter.is_alphanumeric() || "-_".contains(letter))
}

fn is_program(file: &Path) -> bool {
    let Ok(metadata) = fs::metadata(file) else { return false };
    #[cfg(unix)]
    let may_run = std::os::unix::fs::PermissionsExt::mode(&metadata.permissions()) & 0o111 != 0;
    #[cfg(not(unix))]
    let may_run = WINDOWS_EXTENSIONS.iter().any(|extension| has_extension(file, extension));
    metadata.is_file() && may_run
}

fn has_extension(file: &Path, extension: &str) -> bool {
    file.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}

pub fn on_path(name: &str) -> Result<Option<Found>, Failure> {
    let endings =
        if cfg!(windows) { WINDOWS_EXTENSIONS.map(|each| format!(".{each}")).into() } else { vec![String::new()] };
    let file_names = PREFIXES.iter().flat_map(|prefix| endings.iter().map(move |end| format!("{prefix}-{name}{end}")));
    let Some(path) = file_names.filter(|_| is_command_name(name)).find_map(|file| which::which(file).ok()) else {
        return Ok(None);
    };
    // With `.` on PATH, a cloned project could otherwise do without trust.
    let advice = "is on PATH, but inside a Unity project. Move it to .scenegate/plugins, and trust it.";
    if enclosing_project(&path).is_some() {
        return Err(Failure::new(Code::Refused, format!("{} {advice}", path.display())));
    }
    Ok(Some(Found { name: name.into(), kind: Kind::Executable, scope: Scope::User, path, project: None }))
}

impl Executable {
    pub fn load(found: &Found) -> Result<Self, Failure> {
        Self::read(found).map_err(|why| found.unloadable(&why))
    }

    fn read(found: &Found) -> Result<Self, String> {
        // The user's own link is followed, and a project's is not.
        let path = if found.project.is_some() { Ok(found.path.clone()) } else { dunce::canonicalize(&found.path) };
        let path = path.map_err(|error| error.to_string())?;
        let mut bundle = Bundle::open(path.parent().unwrap_or(&path), found.project.as_deref())?;
        let file_name = path.file_name().unwrap_or_default().to_string_lossy();
        let bytes = bundle.read(&file_name, MAX_PROGRAM_BYTES)?;
        let skill_file = format!("{}.skill.md", file_name.split('.').next().unwrap_or_default());
        let skill = bundle.has(&skill_file).then(|| bundle.read_text(&skill_file)).transpose()?;
        Ok(Self { digest: bundle.digest(), skill, files: bundle.files(), bytes })
    }
}

/// Ready for its arguments, with `scenegate` and `unityctl` on its PATH as this program.
pub fn command(found: &Found, home: &Home, rules: &Rules) -> Result<Command, Failure> {
    let folder = home.cache().join("programs");
    let program = if found.scope == Scope::Project { trusted_copy(found, rules, &folder)? } else { found.path.clone() };
    let mut command = if cfg!(windows) && has_extension(&program, "ps1") {
        let mut powershell = Command::new("powershell.exe");
        powershell.args(["-NoProfile", "-ExecutionPolicy", "Bypass", "-File"]).arg(program);
        powershell
    } else {
        Command::new(program)
    };
    if cfg!(windows) {
        // Otherwise cmd.exe would take a project's own `unityctl.bat` before ours.
        command.env("NoDefaultCurrentDirectoryInExePath", "1");
    }
    command.env("PATH", path_with_aliases(&folder).map_err(invalid)?);
    Ok(command)
}

/// The copy is what runs, so the project cannot swap the file after the check.
fn trusted_copy(found: &Found, rules: &Rules, folder: &Path) -> Result<PathBuf, Failure> {
    let executable = Executable::load(found)?;
    if !rules.trusts(&found.name, executable.digest) {
        return Err(Failure::new(Code::Refused, found.how_to_trust()));
    }
    let copy = folder.join(executable.digest.to_string()).join(found.path.file_name().unwrap_or_default());
    if !read::bytes(&copy, MAX_PROGRAM_BYTES).is_ok_and(|bytes| bytes == executable.bytes) {
        write::replace(&copy, &executable.bytes, Readers::OwnerOnly).map_err(invalid)?;
    }
    #[cfg(unix)]
    fs::set_permissions(&copy, std::os::unix::fs::PermissionsExt::from_mode(0o700))
        .cannot_be("made executable", &copy)
        .map_err(invalid)?;
    Ok(copy)
}

fn path_with_aliases(folder: &Path) -> Result<OsString, FileError> {
    let set_up = || {
        let own = env::current_exe()?;
        // Each build has a folder of its own, so an alias never needs replacing.
        let build = format!("{own:?} {:?}", own.metadata()?.modified()?);
        let aliases = folder.join(Digest::of(build.as_bytes()).to_string());
        fs::create_dir_all(&aliases)?;
        for name in PREFIXES {
            let alias = aliases.join(name).with_extension(env::consts::EXE_EXTENSION);
            if !alias.exists() {
                // Another process may get there first.
                link(&own, &alias).or_else(|error| if alias.exists() { Ok(()) } else { Err(error) })?;
            }
        }
        let inherited = env::var_os("PATH");
        env::join_paths([aliases].into_iter().chain(inherited.iter().flat_map(env::split_paths)))
            .map_err(io::Error::other)
    };
    set_up().cannot_be("put on the plugin's PATH", folder)
}

#[cfg(unix)]
fn link(program: &Path, alias: &Path) -> io::Result<()> {
    std::os::unix::fs::symlink(program, alias)
}

/// A symbolic link needs special rights on Windows.
#[cfg(not(unix))]
fn link(program: &Path, alias: &Path) -> io::Result<()> {
    write::replace(alias, &fs::read(program)?, Readers::OwnerOnly).map_err(io::Error::other)
}

/// Returns only if the program cannot start. It takes this process's place, so signals and the exit code are its own.
#[cfg(unix)]
pub fn hand_over(mut command: Command) -> io::Error {
    std::os::unix::process::CommandExt::exec(&mut command)
}

/// Returns only if the program cannot start.
#[cfg(not(unix))]
pub fn hand_over(mut command: Command) -> io::Error {
    match command.status() {
        Ok(status) => std::process::exit(status.code().unwrap_or(1)),
        Err(error) => error,
    }
}
