//! The Unix socket that a container mounts, and its file.

use std::fs::{self, DirBuilder, Permissions};
use std::io::{self, ErrorKind};
use std::net::{Ipv4Addr, SocketAddr};
use std::os::unix::fs::{DirBuilderExt, FileTypeExt, MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use scenegate_home::Home;
use scenegate_project::enclosing_project;
use tokio::net::{UnixListener, UnixStream};

use crate::listener::Listener;

/// A gateway that was killed can lose its lock an instant before its socket closes.
const CHECKS: usize = 25;
const CHECK_INTERVAL: Duration = Duration::from_millis(20);

/// Dropping it removes the file, unless another has taken its place.
pub struct SocketFile {
    pub path: PathBuf,
    identity: (u64, u64),
}

/// Only this user can connect. A missing folder is made.
pub fn listen(path: &Path, home: &Home) -> Result<(UnixListener, SocketFile)> {
    let bind = || {
        let folder = path.parent().context("it names no file")?;
        ensure!(enclosing_project(folder).is_none(), "it is inside a Unity project, whose writers could replace it");
        DirBuilder::new().recursive(true).mode(0o700).create(folder)?;
        ensure!(
            !fs::canonicalize(home.folder())?.starts_with(fs::canonicalize(folder)?),
            "mounting its folder would share SCENEGATE_HOME too, so give it a folder of its own"
        );
        remove_if_stale(path)?;
        let listener = UnixListener::bind(path)?;
        let file = SocketFile { path: path.into(), identity: identity(path)? };
        fs::set_permissions(path, Permissions::from_mode(0o600))?;
        Ok((listener, file))
    };
    bind().with_context(|| format!("The socket {} cannot be used. Change socket in the config", path.display()))
}

pub fn is_listening(path: &Path) -> io::Result<bool> {
    match std::os::unix::net::UnixStream::connect(path) {
        Err(error) if matches!(error.kind(), ErrorKind::ConnectionRefused | ErrorKind::NotFound) => Ok(false),
        connected => connected.map(|_| true),
    }
}

fn remove_if_stale(path: &Path) -> Result<()> {
    for _ in 0..CHECKS {
        match fs::symlink_metadata(path) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(()),
            found => ensure!(found?.file_type().is_socket(), "something that is not a socket is there"),
        }
        if !is_listening(path)? {
            return Ok(fs::remove_file(path)?);
        }
        std::thread::sleep(CHECK_INTERVAL);
    }
    bail!("another program listens on it")
}

fn identity(path: &Path) -> io::Result<(u64, u64)> {
    fs::symlink_metadata(path).map(|metadata| (metadata.dev(), metadata.ino()))
}

impl Drop for SocketFile {
    fn drop(&mut self) {
        // A new file can get a removed one's number, so one that answers is another's too.
        let is_ours = identity(&self.path).is_ok_and(|identity| identity == self.identity);
        if is_ours && is_listening(&self.path).is_ok_and(|is_listening| !is_listening) {
            let _ = fs::remove_file(&self.path);
        }
    }
}

impl Listener for UnixListener {
    type Stream = UnixStream;

    /// Whoever reaches the file is on this machine.
    async fn next_connection(&self) -> io::Result<(UnixStream, SocketAddr)> {
        Ok((self.accept().await?.0, (Ipv4Addr::LOCALHOST, 0).into()))
    }
}
