//! Makes a folder owner-only on Windows, through Windows' own programs: its API would need unsafe code.

use std::ffi::OsStr;
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

/// Everyone, Authenticated Users, Interactive, Users and Guests. Their names differ with the system's language.
const GROUPS: [&str; 5] = ["*S-1-1-0", "*S-1-5-11", "*S-1-5-4", "*S-1-5-32-545", "*S-1-5-32-546"];

/// The folder ceases to inherit rights, and passes this user's on to all that it holds. No step widens them.
pub fn restrict_to_owner(folder: &Path) -> io::Result<()> {
    let account = run("whoami.exe", ["/user", "/fo", "csv", "/nh"].map(OsStr::new))?;
    let user = security_id(&account).ok_or_else(|| io::Error::other("whoami.exe did not say who the user is"))?;
    let grant = format!("*{user}:(OI)(CI)F");
    let changes = ["/inheritance:r", "/grant:r", &grant, "/remove:g"].into_iter().chain(GROUPS).map(OsStr::new);
    run("icacls.exe", [folder.as_os_str()].into_iter().chain(changes)).map(drop).map_err(|error| {
        io::Error::other(format!("it cannot be made owner-only ({error}). Name a folder of your own on an NTFS drive"))
    })
}

/// By its absolute path, so that no program in a project or on PATH is taken for it.
fn run<'a>(program: &str, arguments: impl IntoIterator<Item = &'a OsStr>) -> io::Result<String> {
    let windows = std::env::var_os("SystemRoot").map(PathBuf::from).filter(|folder| folder.is_absolute());
    let windows = windows.ok_or_else(|| io::Error::other("SystemRoot must be set to the Windows folder"))?;
    let mut command = Command::new(windows.join("System32").join(program));
    #[cfg(windows)]
    {
        const CREATE_NO_WINDOW: u32 = 0x0800_0000;
        std::os::windows::process::CommandExt::creation_flags(&mut command, CREATE_NO_WINDOW);
    }
    let output = command.args(arguments).stdin(Stdio::null()).output()?;
    if !output.status.success() {
        return Err(io::Error::other(format!("{program}: {}", String::from_utf8_lossy(&output.stderr).trim())));
    }
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}

/// From a line such as `"pc\ann","S-1-5-21-…"`.
fn security_id(account: &str) -> Option<&str> {
    let id = account.trim().rsplit(',').next()?.trim_matches('"');
    let is_number = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
    id.strip_prefix("S-1-")?.split('-').all(is_number).then_some(id)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_well_formed_security_id_is_granted_anything() {
        assert_eq!(security_id("\"pc\\smith, ann\",\"S-1-5-21-1-2-1001\"\r\n"), Some("S-1-5-21-1-2-1001"));
        for account in ["", "ERROR: Access is denied.", "\"pc\\ann\",\"S-1-\"", "\"pc\\ann\",\"S-1-5:F\""] {
            assert_eq!(security_id(account), None);
        }
    }
}
