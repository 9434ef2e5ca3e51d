//! One plugin's bytes, wherever they lie.

use std::fmt;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use scenegate_gate::Digest;

use crate::Stamp;

#[derive(Clone, PartialEq)]
pub enum Origin {
    File(PathBuf),
    /// A project's file, which is loaded only while it has the digest that the operator trusted.
    Project(PathBuf, Digest),
    Bundled(Bundled),
}

/// A plugin inside the binary. Its bytes never change, so they are not compared.
#[derive(Clone, Copy)]
pub struct Bundled(pub(crate) &'static [u8]);

impl PartialEq for Bundled {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.0, other.0)
    }
}

impl Origin {
    pub fn file(&self) -> Option<&Path> {
        match self {
            Self::File(path) | Self::Project(path, _) => Some(path),
            Self::Bundled(_) => None,
        }
    }

    pub(crate) fn stamp(&self) -> Option<Stamp> {
        Stamp::of(self.file()?)
    }

    /// An error completes "The plugin cannot be loaded: …".
    pub fn read(&self, max_bytes: usize) -> Result<(Digest, Vec<u8>), String> {
        let bytes = match self {
            Self::Bundled(Bundled(bytes)) => bytes.to_vec(),
            Self::File(path) | Self::Project(path, _) => {
                read_file(path, max_bytes).map_err(|error| format!("it cannot be read: {error}"))?
            }
        };
        let digest = Digest::of(&bytes);
        match self {
            Self::Project(_, trusted) if *trusted != digest => Err("it has changed since it was trusted".into()),
            _ => Ok((digest, bytes)),
        }
    }
}

pub(crate) fn too_large(max_bytes: usize) -> String {
    format!("it is larger than {} MiB (max_component_mib)", max_bytes >> 20)
}

fn read_file(path: &Path, max_bytes: usize) -> io::Result<Vec<u8>> {
    let metadata = fs::metadata(path)?;
    // Opening a pipe would wait for ever.
    if !metadata.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    }
    if metadata.len() > max_bytes as u64 {
        return Err(io::Error::other(too_large(max_bytes)));
    }
    let mut bytes = Vec::with_capacity(metadata.len() as usize);
    File::open(path)?.take(max_bytes as u64).read_to_end(&mut bytes)?;
    Ok(bytes)
}

impl fmt::Display for Origin {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.file() {
            Some(path) => path.display().fmt(formatter),
            None => formatter.write_str("bundled"),
        }
    }
}
