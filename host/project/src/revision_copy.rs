//! Writes out an earlier revision of a project, so that any plugin can be run on it.

use std::collections::HashSet;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use cap_std::ambient_authority;
use cap_std::fs::{Dir, OpenOptions};
use rayon::prelude::*;
use scenegate_unity_files::{Hidden, Listing, paths};

use crate::disk::Disk;
use crate::git::{Commit, GitError, Repository, Stored};
use crate::project::{Project, VERSIONED_ROOTS};

/// A larger stored file is copied as an empty one.
const MAX_STORED_BYTES: u64 = 256 << 20;

#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum CopyError {
    #[error(transparent)]
    Git(#[from] GitError),
    #[error("{path} cannot be copied to {}, where the earlier revision is checked: {cause}.", .folder.display())]
    Unwritable { path: String, folder: PathBuf, cause: io::Error },
}

/// Fills an empty folder with the project as it was in a commit. What git does not track is taken as it is now.
///
/// Gives the submodules that have changed, which are among those.
pub fn copy_revision(
    project: &Project,
    (repository, commit): (&Repository, &Commit),
    folder: &Path,
) -> Result<Vec<String>, CopyError> {
    let unwritable = |path: &str, cause| CopyError::Unwritable { path: path.into(), folder: folder.into(), cause };
    let copy = Dir::open_ambient_dir(folder, ambient_authority()).map_err(|cause| unwritable("The project", cause))?;
    let changed = repository.changed_since(commit)?;
    let is_changed: HashSet<String> = changed.iter().map(|file| paths::fold(&file.path)).collect();

    let disk = Disk::open(&project.layout().roots);
    let listing = Listing::walk(&disk, &VERSIONED_ROOTS, Hidden::Include);
    VERSIONED_ROOTS.iter().try_for_each(|root| copy.create_dir(root).map_err(|cause| unwritable(root, cause)))?;
    listing.files.par_iter().filter(|path| !is_changed.contains(&paths::fold(path))).try_for_each(|path| {
        // A file that cannot be read is a finding of its own, and no reason to stop.
        let Ok(mut source) = disk.open_file(path) else { return Ok(()) };
        let linked = disk.host_path(path).filter(|_| paths::is_media(path)).is_some_and(|original| {
            // Art and sound are most of a project's bytes. Linking any other file would make the index read it again.
            copy.create_dir_all(paths::parent(path)).is_ok() && std::fs::hard_link(original, folder.join(path)).is_ok()
        });
        let copied =
            if linked { Ok(0) } else { create(&copy, path).and_then(|mut file| io::copy(&mut source, &mut file)) };
        copied.map(drop).map_err(|cause| unwritable(path, cause))
    })?;

    let mut submodules = Vec::new();
    for file in changed {
        let bytes = match &file.before {
            Some(Stored::File(id)) => match repository.read(id, MAX_STORED_BYTES) {
                Err(GitError::TooLarge { .. }) => Vec::new(),
                bytes => bytes?,
            },
            Some(Stored::Submodule) => {
                submodules.push(file.path);
                continue;
            }
            Some(Stored::Link(_)) | None => continue,
        };
        let written = create(&copy, &file.path).and_then(|mut new| new.write_all(&bytes));
        written.map_err(|cause| unwritable(&file.path, cause))?;
    }
    Ok(submodules)
}

/// Never opens a file that is there, since that may be a link to one of the project's.
fn create(folder: &Dir, path: &str) -> io::Result<cap_std::fs::File> {
    folder.create_dir_all(paths::parent(path))?;
    folder.open_with(path, OpenOptions::new().write(true).create_new(true))
}
