//! The user's own folder, and the names of what lies in it.

use std::fs::DirBuilder;
use std::io;
use std::path::{Path, PathBuf};

use scenegate_system::read::{self, BOM};
use scenegate_system::{FileContext, FileError, Secret};

use crate::environment;
use crate::error::HomeError;
use crate::outside_projects::ensure_outside_projects;

pub const BRIDGE_TOKEN_FILE: &str = "unity-bridge.token";
pub(crate) const CALLER_TOKEN_FILE: &str = "caller.token";
pub(crate) const OPERATOR_TOKEN_FILE: &str = "operator.token";

#[derive(Clone)]
pub struct Home(PathBuf);

impl Home {
    /// The folder that `SCENEGATE_HOME` names, or its default.
    pub fn locate() -> Result<Self, HomeError> {
        Self::at(environment::folder(&["SCENEGATE_HOME"], ".scenegate")?)
    }

    pub fn at(folder: PathBuf) -> Result<Self, HomeError> {
        ensure_outside_projects("SCENEGATE_HOME", &folder).map(|()| Self(folder))
    }

    pub fn create(&self) -> Result<(), FileError> {
        create_private_folder(&self.0)
            .and_then(|()| restrict_to_owner(&self.0))
            .cannot_be("used as SCENEGATE_HOME", &self.0)
    }

    pub fn folder(&self) -> &Path {
        &self.0
    }

    pub fn config(&self) -> PathBuf {
        self.file("config.toml")
    }

    pub fn plugins(&self) -> PathBuf {
        self.file("plugins")
    }

    pub fn cache(&self) -> PathBuf {
        self.file("cache")
    }

    pub fn downloads(&self) -> PathBuf {
        self.file("downloads")
    }

    /// Where `.unitypackage` files may be read outside a project.
    pub fn package_folders(&self) -> Vec<PathBuf> {
        environment::asset_store_cache().into_iter().chain([self.downloads()]).collect()
    }

    pub fn caller_token(&self) -> Result<Secret, FileError> {
        read_token(&self.file(CALLER_TOKEN_FILE))
    }

    pub fn operator_token(&self) -> Result<Secret, FileError> {
        read_token(&self.file(OPERATOR_TOKEN_FILE))
    }

    pub(crate) fn file(&self, name: &str) -> PathBuf {
        self.0.join(name)
    }
}

/// Where OpenClaw's programs look for the bridge's tokens.
pub fn token_folder() -> Result<PathBuf, HomeError> {
    let folder = environment::folder(&["OPENCLAW_CONFIG_DIR", "OPENCLAW_HOME"], ".openclaw")?;
    ensure_outside_projects("The bridge token's folder", &folder)?;
    Ok(folder)
}

pub fn read_token(file: &Path) -> Result<Secret, FileError> {
    Ok(Secret::new(read::text(file)?.trim_start_matches(BOM).trim().into()))
}

pub(crate) fn create_private_folder(folder: &Path) -> io::Result<()> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(folder)
}

#[cfg(unix)]
fn restrict_to_owner(folder: &Path) -> io::Result<()> {
    use std::fs;
    use std::os::unix::fs::PermissionsExt;

    const STICKY: u32 = 0o1000;
    match fs::metadata(folder)?.permissions().mode() {
        mode if mode & STICKY != 0 => Err(io::Error::other("it is shared with other users; name a folder of its own")),
        mode if mode & 0o077 != 0 => fs::set_permissions(folder, fs::Permissions::from_mode(0o700)),
        _ => Ok(()),
    }
}

#[cfg(not(unix))]
fn restrict_to_owner(folder: &Path) -> io::Result<()> {
    scenegate_system::acl::restrict_to_owner(folder)
}
