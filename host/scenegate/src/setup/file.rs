//! Changes someone else's file without ever leaving it half written.

use std::io;
use std::path::{Path, PathBuf};

use anyhow::Result;
use cap_std::ambient_authority;
use cap_std::fs::Dir;
use scenegate_system::write::{self, Readers};
use scenegate_system::{FileContext, read};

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
        let bytes = Dir::open_ambient_dir(&self.root, ambient_authority()).and_then(|root| root.read(&self.relative));
        match bytes.and_then(read::utf8).cannot_be("read", &self.path()) {
            Err(error) if error.is_not_found() => Ok(None),
            text => Ok(Some(text?)),
        }
    }

    fn write(&self, text: &str) -> io::Result<()> {
        std::fs::create_dir_all(&self.root)?;
        let root = Dir::open_ambient_dir(&self.root, ambient_authority())?;
        if root.metadata(&self.relative).is_ok_and(|existing| existing.permissions().readonly()) {
            return Err(io::Error::other("it is read-only. Check it out, or make it writable"));
        }
        let folder = Path::new(".").join(self.relative.parent().unwrap_or(Path::new("")));
        root.create_dir_all(&folder)?;
        let name = Path::new(self.relative.file_name().unwrap_or_default());
        write::replace_in(&root.open_dir(folder)?, name, text.as_bytes(), Readers::AsBeforeOrUsual)
    }
}

impl Edit {
    /// A file that is ours alone.
    pub fn whole(place: Place, text: String) -> Self {
        Self { place, ours: text.clone(), text }
    }

    /// One of the files that this program carries, which `--print` only names.
    pub fn unshown(file: &Path, text: &str) -> Self {
        Self { place: Place::of_user(file), text: text.into(), ours: String::new() }
    }

    pub fn is_done(&self) -> bool {
        self.place.read().is_ok_and(|text| text.as_ref() == Some(&self.text))
    }

    /// Gives a sentence that says what happened.
    pub fn apply(&self) -> Result<String> {
        let path = self.place.path();
        if self.is_done() {
            return Ok(format!("{} is up to date.", path.display()));
        }
        self.place.write(&self.text).cannot_be("written", &path)?;
        Ok(format!("Wrote {}.", path.display()))
    }
}
