//! What a path from a project's or a plugin's own files must not hold.

use std::io;

/// On Windows a `:` names a drive or a hidden stream of a file, and cap-std lets the stream through.
pub fn check(path: &str) -> io::Result<()> {
    check_for(cfg!(windows), path)
}

fn check_for(is_windows: bool, path: &str) -> io::Result<()> {
    if is_windows && path.contains(':') {
        return Err(io::Error::new(io::ErrorKind::InvalidInput, "on Windows, a file's name cannot hold a colon"));
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_colon_is_refused_on_windows_alone() {
        for path in ["Scenes/Main.unity:hidden", "C:hello.cs", "hello.cs::$DATA"] {
            assert!(check_for(true, path).is_err() && check_for(false, path).is_ok(), "{path}");
        }
        assert!(check_for(true, "Scenes/Main.unity").is_ok());
    }
}
