//! Turns a folder's path in a container, in WSL or on Windows into its path here.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::Deserialize;

/// Each key is a folder as another system names it, and its value is the same folder here.
#[derive(Clone, Debug, Default, Deserialize, PartialEq)]
#[serde(try_from = "BTreeMap<String, PathBuf>")]
pub struct PathMap(BTreeMap<String, PathBuf>);

/// An absolute path of either family. `C:\Games` and `/mnt/c/Games` give the same one.
struct Parts<'a> {
    root: Root,
    names: Vec<&'a str>,
}

#[derive(Clone, Copy, PartialEq)]
enum Root {
    Unix,
    /// In lower case.
    Drive(char),
    /// `\\server\share`
    Network,
}

impl TryFrom<BTreeMap<String, PathBuf>> for PathMap {
    type Error = String;

    fn try_from(entries: BTreeMap<String, PathBuf>) -> Result<Self, String> {
        for (theirs, ours) in &entries {
            if Parts::of(theirs).is_none_or(|parts| parts.names.contains(&"..")) {
                return Err(format!("the key {theirs:?} of path_map must be an absolute path, without `..`"));
            }
            if !ours.is_absolute() {
                return Err(format!("the value {ours:?} in path_map must be an absolute path on this machine"));
            }
            if let Some(twin) = entries.keys().find(|key| *key != theirs && holds(key, theirs) && holds(theirs, key)) {
                return Err(format!("the keys {theirs:?} and {twin:?} of path_map are one folder. Keep one of them"));
            }
        }
        Ok(Self(entries))
    }
}

impl PathMap {
    /// The longest key that holds the path wins. With none, a Windows drive gets this system's spelling.
    pub fn apply(&self, path: &Path) -> PathBuf {
        let Some(parts) = path.to_str().and_then(Parts::of) else { return path.into() };
        let matches = self.0.iter().filter_map(|(theirs, ours)| Some((ours, parts.below(&Parts::of(theirs)?)?)));
        match matches.min_by_key(|(_, rest)| rest.len()) {
            Some((ours, rest)) => rest.iter().fold(ours.clone(), |folder, name| folder.join(name)),
            None => parts.on_drive(cfg!(windows)).map_or_else(|| path.into(), PathBuf::from),
        }
    }

    /// Keeps the entries that both have. One that holds a disputed folder goes too, or it would send that elsewhere.
    pub fn narrow_to(&mut self, other: &Self) {
        let is_shared = |key: &String| self.0.get(key) == other.0.get(key);
        let disputed = Vec::from_iter(self.0.keys().chain(other.0.keys()).filter(|key| !is_shared(key)).cloned());
        self.0.retain(|key, _| !disputed.iter().any(|folder| holds(key, folder)));
    }
}

/// Whether the path is absolute on Unix or on Windows, whichever this is.
pub fn is_absolute_anywhere(path: &Path) -> bool {
    path.to_str().and_then(Parts::of).is_some()
}

fn holds(folder: &str, path: &str) -> bool {
    Parts::of(path).zip(Parts::of(folder)).is_some_and(|(path, folder)| path.below(&folder).is_some())
}

impl<'a> Parts<'a> {
    fn of(path: &'a str) -> Option<Self> {
        let split = |rest: &'a str, separators: &[char]| -> Vec<&'a str> {
            rest.split(separators).filter(|name| !matches!(*name, "" | ".")).collect()
        };
        if let Some((letter, rest)) = path.split_once(':')
            && let Some(drive) = drive(letter).filter(|_| rest.starts_with(['/', '\\']))
        {
            return Some(Self { root: drive, names: split(rest, &['/', '\\']) });
        }
        if path.starts_with(r"\\") || path.starts_with("//") {
            return Some(Self { root: Root::Network, names: split(path, &['/', '\\']) });
        }
        let names = split(path.strip_prefix('/')?, &['/']);
        Some(match names.as_slice() {
            ["mnt", letter, rest @ ..]
                if let Some(drive) = drive(letter).filter(|_| *letter == letter.to_lowercase()) =>
            {
                Self { root: drive, names: rest.into() }
            }
            _ => Self { root: Root::Unix, names },
        })
    }

    /// The names that follow `folder`. Windows ignores letter case.
    fn below(&self, folder: &Parts<'_>) -> Option<&[&'a str]> {
        let (start, rest) = self.names.split_at_checked(folder.names.len())?;
        let is_same = |(own, other): (&&str, &&str)| {
            own == other || (self.root != Root::Unix && own.to_lowercase() == other.to_lowercase())
        };
        (self.root == folder.root && start.iter().zip(&folder.names).all(is_same)).then_some(rest)
    }

    /// `None` unless it is on a drive.
    fn on_drive(&self, is_windows: bool) -> Option<String> {
        let Root::Drive(letter) = self.root else { return None };
        Some(match is_windows {
            true => format!("{}:\\{}", letter.to_ascii_uppercase(), self.names.join("\\")),
            false => format!("/mnt/{letter}/{}", self.names.join("/")),
        })
    }
}

fn drive(name: &str) -> Option<Root> {
    name.parse().ok().filter(char::is_ascii_alphabetic).map(|letter| Root::Drive(letter.to_ascii_lowercase()))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn here(path: &str) -> PathBuf {
        std::path::absolute(path).unwrap()
    }

    fn map(entries: &[(&str, &str)]) -> Result<PathMap, String> {
        PathMap::try_from(BTreeMap::from_iter(entries.iter().map(|(theirs, ours)| (theirs.to_string(), here(ours)))))
    }

    #[test]
    fn a_drive_has_one_spelling_on_each_system() {
        for path in [r"C:\Games\Demo", "c:/Games/Demo/", "/mnt/c/Games/Demo"] {
            let parts = Parts::of(path).unwrap();
            assert_eq!(parts.on_drive(true).unwrap(), r"C:\Games\Demo");
            assert_eq!(parts.on_drive(false).unwrap(), "/mnt/c/Games/Demo");
        }
        for path in ["/mnt/data/Demo", "/mnt/C/Demo", "C:Demo", "Demo", "", r"\\server\c\Demo"] {
            assert_eq!(PathMap::default().apply(Path::new(path)), Path::new(path));
        }
    }

    #[test]
    fn the_longest_key_wins_and_only_whole_names_match() {
        let map = map(&[("/work", "/all"), ("/work/Demo", "/one"), (r"D:\Games", "/games")]).unwrap();
        let cases =
            [("/work/Demo/Sub", "/one/Sub"), ("/work/Demo2", "/all/Demo2"), ("/mnt/d/GAMES/Demo", "/games/Demo")];
        for (theirs, ours) in cases {
            assert_eq!(map.apply(Path::new(theirs)), here(ours));
        }
        assert_eq!(map.apply(Path::new("/Work/Demo")), Path::new("/Work/Demo"));
    }

    #[test]
    fn two_spellings_of_one_key_are_refused() {
        assert!(map(&[("C:/Games", "/a"), ("/mnt/c/games/", "/b")]).unwrap_err().contains("are one folder"));
    }

    #[test]
    fn narrowing_never_sends_a_disputed_folder_to_a_third_place() {
        let mut own = map(&[("/work", "/all"), ("/kept", "/same")]).unwrap();
        own.narrow_to(&map(&[("/work", "/all"), ("/work/Demo", "/one"), ("/kept", "/same")]).unwrap());
        assert_eq!(own, map(&[("/kept", "/same")]).unwrap());
    }
}
