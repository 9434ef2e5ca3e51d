//! Changes someone else's file without ever leaving it half written.

use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use cap_std::ambient_authority;
use cap_std::fs::{Dir, OpenOptions, Permissions};

/// A file below a folder that no link may lead out of.
#[derive(Clone)]
pub struct Place {
    root: PathBuf,
    relative: PathBuf,
}

/// What a file should hold.
pub struct Edit {
    pub place: Place,
    pub text: String,
    /// What `--print` shows. The rest of a config can hold other programs' secrets.
    pub ours: String,
}

impl Place {
    pub fn in_project(project: &Path, relative: &str) -> Self {
        Self { root: project.into(), relative: relative.into() }
    }

    /// The user's own links are followed: dotfiles are often kept elsewhere.
    pub fn of_user(file: &Path) -> Self {
        let file = dunce::canonicalize(file).unwrap_or_else(|_| file.into());
        Self { root: file.parent().unwrap_or(&file).into(), relative: file.file_name().unwrap_or_default().into() }
    }

    pub fn path(&self) -> PathBuf {
        self.root.join(&self.relative)
    }

    /// `None` if there is no such file.
    pub fn read(&self) -> Result<Option<String>> {
        match Dir::open_ambient_dir(&self.root, ambient_authority())
            .and_then(|root| root.read_to_string(&self.relative))
        {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
            read => read.map(Some).with_context(|| format!("{} cannot be read as UTF-8 text", self.path().display())),
        }
    }

    fn write(&self, text: &str) -> io::Result<()> {
        std::fs::create_dir_all(&self.root)?;
        let root = Dir::open_ambient_dir(&self.root, ambient_authority())?;
        root.create_dir_all(self.relative.parent().unwrap_or(Path::new("")))?;
        let temporary = self.relative.with_added_extension("scenegate.tmp");
        let permissions = root.metadata(&self.relative).ok().map(|existing| existing.permissions());
        if permissions.as_ref().is_some_and(Permissions::readonly) {
            return Err(io::Error::other("it is read-only. Check it out, or make it writable"));
        }
        // A project could have a link of that name.
        let _ = root.remove_file(&temporary);
        let mut file = root.open_with(&temporary, OpenOptions::new().write(true).create_new(true))?;
        permissions.into_iter().try_for_each(|permissions| file.set_permissions(permissions))?;
        file.write_all(text.as_bytes())?;
        file.sync_all()?;
        root.rename(&temporary, &root, &self.relative)
    }
}

impl Edit {
    /// A file that is ours alone.
    pub fn whole(place: Place, text: String) -> Self {
        Self { place, ours: text.clone(), text }
    }

    /// Gives a sentence that says what happened.
    pub fn apply(&self) -> Result<String> {
        let path = self.place.path();
        if self.place.read().is_ok_and(|text| text.as_ref() == Some(&self.text)) {
            return Ok(format!("{} is up to date.", path.display()));
        }
        self.place.write(&self.text).with_context(|| format!("{} cannot be written", path.display()))?;
        Ok(format!("Wrote {}.", path.display()))
    }
}
