//! The user's own folder, and the files by which a running gateway is found.

use std::fs::{self, DirBuilder, File, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail};
use scenegate_bridge::Secret;
use serde::{Deserialize, Serialize};
use tempfile::NamedTempFile;

use super::{ensure_outside_projects, environment};

/// A client holds the lock for an instant to see whether anyone else does.
const LOCK_ATTEMPTS: usize = 5;
const LOCK_RETRY: Duration = Duration::from_millis(20);

#[derive(Clone)]
pub struct Home(PathBuf);

/// The content of `gateway.json`.
#[derive(Deserialize, Serialize)]
pub struct Address {
    pub url: String,
    pub pid: u32,
}

/// The right to be this home's gateway. Dropping it removes what the gateway published.
pub struct Tenancy {
    home: Home,
    bridge_token: Option<(PathBuf, Secret)>,
    _lock: File,
}

impl Home {
    pub fn locate() -> Result<Self> {
        let folder = environment::folder(&["SCENEGATE_HOME"], ".scenegate")?;
        ensure_outside_projects("SCENEGATE_HOME", &folder)?;
        Ok(Self(folder))
    }

    pub fn create(&self) -> Result<()> {
        create_private_folder(&self.0)
            .and_then(|()| restrict_to_owner(&self.0))
            .with_context(|| format!("SCENEGATE_HOME {} cannot be used", self.0.display()))
    }

    pub fn config(&self) -> PathBuf {
        self.0.join("config.toml")
    }

    pub fn plugins(&self) -> PathBuf {
        self.0.join("plugins")
    }

    pub fn cache(&self) -> PathBuf {
        self.0.join("cache")
    }

    /// The lock, not the file, says that a gateway runs: after a crash, the port may be anyone's.
    pub fn running_gateway(&self) -> Option<Address> {
        let is_held = matches!(File::open(self.lock_file()).ok()?.try_lock_shared(), Err(TryLockError::WouldBlock));
        is_held.then(|| serde_json::from_slice(&fs::read(self.address_file()).ok()?).ok())?
    }

    pub fn caller_token(&self) -> io::Result<Secret> {
        let text = fs::read_to_string(self.caller_token_file())?;
        Ok(Secret::new(text.trim_start_matches('\u{feff}').trim().into()))
    }

    /// Changes none of a running gateway's files.
    pub fn occupy(&self) -> Result<Tenancy> {
        let lock = File::options().create(true).append(true).read(true).open(self.lock_file())?;
        for _ in 0..LOCK_ATTEMPTS {
            match lock.try_lock() {
                Ok(()) => {
                    let _ = fs::remove_file(self.address_file());
                    return Ok(Tenancy { home: self.clone(), bridge_token: None, _lock: lock });
                }
                Err(TryLockError::WouldBlock) => std::thread::sleep(LOCK_RETRY),
                Err(TryLockError::Error(error)) => return Err(error).context("gateway.lock cannot be locked"),
            }
        }
        let place = self.running_gateway().map(|other| format!(" at {} (process {})", other.url, other.pid));
        bail!(
            "A gateway is already running{}. Use it, stop it, or give this one another SCENEGATE_HOME.",
            place.unwrap_or_default()
        )
    }

    fn lock_file(&self) -> PathBuf {
        self.0.join("gateway.lock")
    }

    fn address_file(&self) -> PathBuf {
        self.0.join("gateway.json")
    }

    fn caller_token_file(&self) -> PathBuf {
        self.0.join("caller.token")
    }
}

impl Tenancy {
    /// Keeps the token of earlier launches, so that configured clients go on working.
    pub fn caller_token(&self) -> Result<Secret> {
        let file = self.home.caller_token_file();
        let kept = if file.exists() { Some(self.home.caller_token()) } else { None };
        let kept = kept.transpose().with_context(|| format!("{} cannot be read. Delete it", file.display()))?;
        let token = kept.filter(|token| !token.expose().is_empty()).unwrap_or_else(Secret::generate);
        write_private(&file, token.expose())?;
        Ok(token)
    }

    /// Call this last: the files tell Editors and callers that the gateway can answer.
    pub fn publish(&mut self, url: &str, bridge_token: &Secret) -> Result<()> {
        let folder = environment::folder(&["OPENCLAW_CONFIG_DIR", "OPENCLAW_HOME"], ".openclaw")?;
        ensure_outside_projects("The bridge token's folder", &folder)?;
        create_private_folder(&folder).with_context(|| format!("{} cannot be created", folder.display()))?;
        let file = folder.join("unity-bridge.token");
        write_private(&file, bridge_token.expose())?;
        self.bridge_token = Some((file, bridge_token.clone()));
        let address = Address { url: url.into(), pid: std::process::id() };
        write_private(&self.home.address_file(), &serde_json::to_string(&address)?)
    }
}

impl Drop for Tenancy {
    fn drop(&mut self) {
        let _ = fs::remove_file(self.home.address_file());
        // OpenClaw's own gateway writes the same file, and may have done so since.
        if let Some((file, token)) = &self.bridge_token
            && fs::read(file).is_ok_and(|content| token.matches(&content))
        {
            let _ = fs::remove_file(file);
        }
    }
}

/// Atomic, and readable by the owner alone from the first byte.
fn write_private(file: &Path, text: &str) -> Result<()> {
    let write = || -> io::Result<()> {
        let mut temporary = NamedTempFile::new_in(file.parent().unwrap_or(file))?;
        temporary.write_all(text.as_bytes())?;
        temporary.as_file().sync_all()?;
        temporary.persist(file)?;
        Ok(())
    };
    write().with_context(|| format!("{} cannot be written", file.display()))
}

fn create_private_folder(folder: &Path) -> io::Result<()> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(folder)
}

#[cfg(unix)]
fn restrict_to_owner(folder: &Path) -> io::Result<()> {
    use std::os::unix::fs::PermissionsExt;

    const STICKY: u32 = 0o1000;
    match fs::metadata(folder)?.permissions().mode() {
        mode if mode & STICKY != 0 => Err(io::Error::other("it is shared with other users; name a folder of its own")),
        mode if mode & 0o077 != 0 => fs::set_permissions(folder, fs::Permissions::from_mode(0o700)),
        _ => Ok(()),
    }
}

/// A folder in the user's profile inherits owner-only rights.
#[cfg(not(unix))]
fn restrict_to_owner(_: &Path) -> io::Result<()> {
    Ok(())
}
