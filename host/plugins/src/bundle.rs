//! The files of a script or executable plugin: each is read once, and one digest covers them all.

use std::collections::BTreeMap;
use std::io;
use std::path::Path;

use cap_std::ambient_authority;
use cap_std::fs::Dir;
use scenegate_gate::Digest;
use scenegate_gate::names::quote;
use scenegate_system::read::{self, BOM};
use scenegate_system::{FileContext, relative_path};

const MAX_TEXT_BYTES: usize = 1 << 20;

/// An error completes "The plugin cannot be loaded: …".
pub struct Bundle {
    folder: Dir,
    digests: BTreeMap<String, Digest>,
}

impl Bundle {
    /// No path or link leads out of the folder, and a project's folder is really inside that project.
    pub fn open(folder: &Path, project: Option<&Path>) -> Result<Self, String> {
        let opened = open_folder(folder, project).cannot_be("opened", folder).map_err(|error| error.to_string())?;
        Ok(Self { folder: opened, digests: BTreeMap::new() })
    }

    pub fn read(&mut self, file: &str, max_bytes: usize) -> Result<Vec<u8>, String> {
        let bytes = self.read_inside(file, max_bytes).map_err(|error| {
            format!("its file {} cannot be read, and must be inside the plugin's folder: {error}", quote(file))
        })?;
        let digest = Digest::of(&bytes);
        let earlier = self.digests.insert(file.into(), digest);
        if earlier.is_some_and(|earlier| earlier != digest) {
            return Err(format!("its file {} is being changed", quote(file)));
        }
        Ok(bytes)
    }

    /// Takes a path with either slash, and gives the text without its BOM.
    pub fn read_text(&mut self, file: &str) -> Result<String, String> {
        let bytes = self.read(&file.replace('\\', "/"), MAX_TEXT_BYTES)?;
        let text = read::utf8(bytes).map_err(|error| format!("its file {} cannot be read: {error}", quote(file)))?;
        Ok(text.trim_start_matches(BOM).into())
    }

    pub fn has(&self, file: &str) -> bool {
        relative_path::check(file).is_ok() && self.folder.symlink_metadata(file).is_ok()
    }

    pub fn files(&self) -> Vec<String> {
        self.digests.keys().cloned().collect()
    }

    /// Of every file that was read, with its name.
    pub fn digest(&self) -> Digest {
        Digest::of(serde_json::json!(self.digests).to_string().as_bytes())
    }

    fn read_inside(&self, file: &str, max_bytes: usize) -> io::Result<Vec<u8>> {
        relative_path::check(file)?;
        let metadata = self.folder.metadata(file)?;
        read::check_readable(metadata.is_file(), metadata.len(), max_bytes)?;
        read::at_most(self.folder.open(file)?, max_bytes)
    }
}

pub fn open_folder(folder: &Path, project: Option<&Path>) -> io::Result<Dir> {
    match project {
        Some(project) => {
            let inside = folder.strip_prefix(project).map_err(io::Error::other)?;
            Dir::open_ambient_dir(project, ambient_authority())?.open_dir(inside)
        }
        None => Dir::open_ambient_dir(folder, ambient_authority()),
    }
}
