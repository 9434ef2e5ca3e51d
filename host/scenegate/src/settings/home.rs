//! The user's own folder, and the files by which a running gateway is found.

use std::fs::{self, DirBuilder, File, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result};
use scenegate_bridge::Secret;
use serde::{Deserialize, Serialize};
use tempfile::NamedTempFile;

use super::{ensure_outside_projects, environment};

pub const BRIDGE_TOKEN_FILE: &str = "unity-bridge.token";
const OPERATOR_TOKEN_FILE: &str = "operator.token";

/// A client holds the lock for an instant to see whether anyone else does.
const LOCK_ATTEMPTS: usize = 5;
const LOCK_RETRY: Duration = Duration::from_millis(20);

#[derive(Clone)]
pub struct Home(PathBuf);

/// The content of `gateway.json`.
#[derive(Clone, Deserialize, Serialize)]
pub struct Address {
    pub url: String,
    pub pid: u32,
}

/// The right to be this home's gateway. Dropping it removes what the gateway published.
pub struct Tenancy {
    home: Home,
    tokens: Vec<(PathBuf, Secret)>,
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

    pub fn folder(&self) -> &Path {
        &self.0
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

    pub fn plans(&self) -> PathBuf {
        self.0.join("plans")
    }

    /// 0 is the file being written; higher numbers are older.
    pub fn audit_file(&self, age: usize) -> PathBuf {
        self.0.join(if age == 0 { "audit.jsonl".into() } else { format!("audit.{age}.jsonl") })
    }

    pub fn operator_token(&self) -> io::Result<Secret> {
        read_token(&self.0.join(OPERATOR_TOKEN_FILE))
    }

    /// The lock, not the file, says that a gateway runs: after a crash, the port may be anyone's.
    pub fn running_gateway(&self) -> Option<Address> {
        let is_held = matches!(File::open(self.lock_file()).ok()?.try_lock_shared(), Err(TryLockError::WouldBlock));
        is_held.then(|| serde_json::from_slice(&fs::read(self.address_file()).ok()?).ok())?
    }

    pub fn caller_token(&self) -> io::Result<Secret> {
        read_token(&self.caller_token_file())
    }

    /// `None` while another gateway runs, whose files stay as they are.
    pub fn occupy(&self) -> Result<Option<Tenancy>> {
        let lock = File::options().create(true).append(true).read(true).open(self.lock_file())?;
        for _ in 0..LOCK_ATTEMPTS {
            match lock.try_lock() {
                Ok(()) => {
                    let _ = fs::remove_file(self.address_file());
                    return Ok(Some(Tenancy { home: self.clone(), tokens: Vec::new(), _lock: lock }));
                }
                Err(TryLockError::WouldBlock) => std::thread::sleep(LOCK_RETRY),
                Err(TryLockError::Error(error)) => return Err(error).context("gateway.lock cannot be locked"),
            }
        }
        Ok(None)
    }

    /// Blocks until no gateway runs.
    pub fn await_vacancy(&self) -> io::Result<()> {
        File::open(self.lock_file())?.lock_shared()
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

    /// Writes a token of this launch to the folder in which OpenClaw's programs look for it.
    pub fn publish_token(&mut self, file_name: &str, token: &Secret) -> Result<()> {
        let folder = token_folder()?;
        create_private_folder(&folder).with_context(|| format!("{} cannot be created", folder.display()))?;
        self.publish(folder.join(file_name), token)
    }

    pub fn publish_operator_token(&mut self, token: &Secret) -> Result<()> {
        self.publish(self.home.0.join(OPERATOR_TOKEN_FILE), token)
    }

    fn publish(&mut self, file: PathBuf, token: &Secret) -> Result<()> {
        write_private(&file, token.expose())?;
        self.tokens.push((file, token.clone()));
        Ok(())
    }

    /// Call this last: the file tells Editors and callers that the gateway can answer.
    pub fn publish_address(&self, url: &str) -> Result<()> {
        let address = Address { url: url.into(), pid: std::process::id() };
        write_private(&self.home.address_file(), &serde_json::to_string(&address)?)
    }
}

impl Drop for Tenancy {
    fn drop(&mut self) {
        let _ = fs::remove_file(self.home.address_file());
        for (file, token) in &self.tokens {
            // OpenClaw's own programs write the same files, and may have done so since.
            if fs::read(file).is_ok_and(|content| token.matches(&content)) {
                let _ = fs::remove_file(file);
            }
        }
    }
}

pub fn token_folder() -> Result<PathBuf> {
    let folder = environment::folder(&["OPENCLAW_CONFIG_DIR", "OPENCLAW_HOME"], ".openclaw")?;
    ensure_outside_projects("The bridge token's folder", &folder)?;
    Ok(folder)
}

pub fn read_token(file: &Path) -> io::Result<Secret> {
    Ok(Secret::new(fs::read_to_string(file)?.trim_start_matches('\u{feff}').trim().into()))
}

/// Atomic, and readable by the owner alone from the first byte.
pub fn write_private(file: &Path, text: &str) -> Result<()> {
    let write = || -> io::Result<()> {
        let mut temporary = NamedTempFile::new_in(file.parent().unwrap_or(file))?;
        temporary.write_all(text.as_bytes())?;
        temporary.as_file().sync_all()?;
        put_in_place(temporary, file)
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

/// Windows refuses to replace a file while another process reads it, which is soon over.
pub fn put_in_place(mut temporary: NamedTempFile, file: &Path) -> io::Result<()> {
    let mut retries = if cfg!(windows) { 100 } else { 0 };
    loop {
        match temporary.persist(file) {
            Ok(_) => return Ok(()),
            Err(refusal) if retries > 0 && refusal.error.kind() == io::ErrorKind::PermissionDenied => {
                temporary = refusal.file
            }
            Err(refusal) => return Err(refusal.error),
        }
        retries -= 1;
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
}
