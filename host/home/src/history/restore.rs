//! Writes a revert's edits into the project, or takes back as many of them as were made.

use std::collections::BTreeMap;
use std::io::{self, ErrorKind};

use cap_std::fs::{Dir, OpenOptions};
use scenegate_system::{FileContext, FileError};

use super::change::Version;
use super::edit::{Edit, is_same};
use super::named::version_of;
use super::store::Store;
use super::tree::{Tree, ancestors, is_absent};

/// Unity ignores a name that starts with a dot.
const PARTIAL: &str = ".scenegate-partial-revert";

struct Step<'a> {
    path: &'a str,
    from: Option<&'a Version>,
    to: Option<&'a Version>,
}

/// `edits` are sorted by path. It stops at a file that is not as they expect.
pub fn apply(edits: &[Edit], tree: &Tree, store: &Store) -> Result<(), FileError> {
    let steps = edits.iter().map(|edit| Step { path: &edit.path, from: edit.before.as_ref(), to: edit.after.as_ref() });
    take(&steps.collect::<Vec<_>>(), tree, store, |_| false)
}

/// It can be cut off and run again. What someone has edited since, or has put into a folder, is left as it is.
pub fn roll_back(edits: &[Edit], tree: &Tree, store: &Store) -> Result<(), FileError> {
    for (folder, _) in edits.iter().filter_map(|edit| tree.parent(&edit.path).ok()) {
        let _ = folder.remove_file(PARTIAL);
    }
    let steps = edits.iter().map(|edit| Step { path: &edit.path, from: edit.after.as_ref(), to: edit.before.as_ref() });
    let is_someones = |error: &io::Error| {
        is_absent(error) || matches!(error.kind(), ErrorKind::AlreadyExists | ErrorKind::DirectoryNotEmpty)
    };
    take(&steps.collect::<Vec<_>>(), tree, store, is_someones)
}

fn take(steps: &[Step<'_>], tree: &Tree, store: &Store, excuses: impl Fn(&io::Error) -> bool) -> Result<(), FileError> {
    let check = |step: &Step<'_>, outcome: io::Result<()>| {
        outcome
            .or_else(|error| if excuses(&error) { Ok(()) } else { Err(error) })
            .cannot_be("restored", step.path.as_ref())
    };
    // A folder is emptied before it goes, and made before it is filled.
    steps.iter().rev().try_for_each(|step| check(step, step.clear(tree)))?;
    steps.iter().try_for_each(|step| check(step, step.make(tree, store)))?;
    let in_each_folder: BTreeMap<_, _> = steps.iter().map(|step| (ancestors(step.path).next(), step.path)).collect();
    for (folder, _) in in_each_folder.into_values().filter_map(|path| tree.parent(path).ok()) {
        // Windows cannot open a folder, and journals names itself.
        let _ = folder.open(".").and_then(|folder| folder.sync_all());
    }
    Ok(())
}

impl Step<'_> {
    /// One file takes another's place in one go. Anything else is removed first.
    fn replaces_file(&self) -> bool {
        matches!((self.from, self.to), (Some(Version::File { .. }), Some(Version::File { .. })))
    }

    fn present(&self, tree: &Tree) -> Option<Version> {
        tree.look(self.path).map(|seen| version_of(tree, self.path, &seen))
    }

    fn clear(&self, tree: &Tree) -> io::Result<()> {
        let Some(from) = self.from.filter(|_| !self.replaces_file()) else { return Ok(()) };
        match self.present(tree) {
            None => Ok(()),
            Some(now) if is_same(Some(&now), self.to) => Ok(()),
            Some(now) if !is_same(Some(&now), Some(from)) => Err(edited()),
            Some(now) => {
                let (folder, name) = tree.parent(self.path)?;
                if now == Version::Folder { folder.remove_dir(name) } else { folder.remove_file(name) }
            }
        }
    }

    fn make(&self, tree: &Tree, store: &Store) -> io::Result<()> {
        let Some(to) = self.to.filter(|_| !is_same(self.present(tree).as_ref(), self.to)) else { return Ok(()) };
        let (folder, name) = tree.parent(self.path)?;
        match to {
            Version::Folder => folder.create_dir(name),
            #[cfg(unix)]
            Version::Link { target } => folder.symlink_contents(target, name),
            Version::File { .. } => {
                // The look comes last, so that an edit has next to no time to slip in.
                let expected = self.from.filter(|_| self.replaces_file());
                let place = |()| match is_same(self.present(tree).as_ref(), expected) {
                    true => folder.rename(PARTIAL, &folder, name),
                    false => Err(edited()),
                };
                stage(&folder, to, store).and_then(place).inspect_err(|_| drop(folder.remove_file(PARTIAL)))
            }
            _ => Err(ErrorKind::Unsupported.into()),
        }
    }
}

fn stage(folder: &Dir, version: &Version, store: &Store) -> io::Result<()> {
    let _ = folder.remove_file(PARTIAL);
    let mut file = folder.open_with(PARTIAL, OpenOptions::new().write(true).create_new(true))?.into_std();
    #[cfg(unix)]
    if let Version::File { mode: Some(mode), .. } = version {
        // A file system without permissions refuses, and is none the worse.
        let _ = file.set_permissions(std::os::unix::fs::PermissionsExt::from_mode(*mode));
    }
    let digest = version.digest().ok_or(ErrorKind::Unsupported)?;
    // A copy that is missing must not pass for a folder that someone has removed.
    store.copy_out(digest, &mut file).map_err(io::Error::other)?;
    file.sync_all()
}

fn edited() -> io::Error {
    io::Error::new(ErrorKind::AlreadyExists, "it has just been edited")
}
