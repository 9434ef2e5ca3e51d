//! One plugin's bytes, wherever they lie.

use std::fmt;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use scenegate_gate::Digest;
use scenegate_system::{Stamp, read};

#[derive(Clone, PartialEq)]
pub enum Origin {
    File(PathBuf),
    /// A project's, a studio's or a signed file, which is loaded only while it has the digest that was trusted.
    Project(PathBuf, Digest),
    Bundled(Bundled),
}

/// A plugin inside the binary.
#[derive(Clone, Copy)]
pub struct Bundled {
    pub bytes: &'static [u8],
    /// The digests of its released builds, one on each line. A pin on any of them holds for these bytes.
    pub builds: &'static str,
}

/// The bytes never change, so they are not compared.
impl PartialEq for Bundled {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.bytes, other.bytes)
    }
}

impl Origin {
    pub fn file(&self) -> Option<&Path> {
        match self {
            Self::File(path) | Self::Project(path, _) => Some(path),
            Self::Bundled(_) => None,
        }
    }

    pub fn earlier_builds(&self) -> Vec<Digest> {
        let Self::Bundled(bundled) = self else { return Vec::new() };
        bundled.builds.lines().filter_map(|line| Digest::try_from(line.to_owned()).ok()).collect()
    }

    pub(crate) fn stamp(&self) -> Option<Stamp> {
        Stamp::of(self.file()?)
    }

    /// An error completes "The plugin cannot be loaded: …".
    pub fn read(&self, max_bytes: usize) -> Result<(Digest, Vec<u8>), String> {
        let bytes = match self {
            Self::Bundled(bundled) => bundled.bytes.to_vec(),
            Self::File(path) | Self::Project(path, _) => {
                read::bytes(path, max_bytes).map_err(|error| match error.cause.kind() {
                    ErrorKind::FileTooLarge => too_large(max_bytes),
                    _ => format!("it cannot be read: {}", error.cause),
                })?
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

impl fmt::Display for Origin {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.file() {
            Some(path) => path.display().fmt(formatter),
            None => formatter.write_str("bundled"),
        }
    }
}
