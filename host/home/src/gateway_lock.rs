//! Which process is a home's gateway, and the files by which it is found.

use std::fs;
use std::io::Write;
use std::path::PathBuf;
use std::time::Duration;

use scenegate_system::write::{self, Readers};
use scenegate_system::{FileContext, FileError, Lock, Secret, read};
use serde::{Deserialize, Serialize};

use crate::error::HomeError;
use crate::folder::{CALLER_TOKEN_FILE, Home, OPERATOR_TOKEN_FILE, create_private_folder, token_folder};

const ADDRESS_FILE: &str = "gateway.json";
const PORTS_FILE: &str = "gateway.ports";
const GATEWAY_LOCK: &str = "gateway.lock";
/// A client holds the lock for an instant to see whether anyone else does.
const LOCK_ATTEMPTS: usize = 5;
const LOCK_RETRY: Duration = Duration::from_millis(20);

/// The content of `gateway.json`.
#[derive(Clone, Deserialize, PartialEq, Serialize)]
pub struct Address {
    pub url: String,
    pub pid: u32,
    /// Release 0.1.0 does not say.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub host: Option<HostKind>,
}

/// The command whose process is the gateway.
#[derive(Clone, Copy, Deserialize, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum HostKind {
    Serve,
    Mcp,
}

/// The right to be this home's gateway. Dropping it removes what the gateway published.
pub struct GatewayLock {
    home: Home,
    tokens: Vec<(PathBuf, Secret)>,
    _lock: Lock,
}

impl Home {
    /// Whether a gateway runs, is starting or is stopping.
    pub fn is_occupied(&self) -> bool {
        Lock::is_held(&self.file(GATEWAY_LOCK))
    }

    /// The lock, not the file, says that a gateway runs: after a crash, the port may be anyone's.
    pub fn running_gateway(&self) -> Option<Address> {
        self.is_occupied().then(|| serde_json::from_slice(&fs::read(self.file(ADDRESS_FILE)).ok()?).ok())?
    }

    /// The running gateway notes each port before it serves it. A file tells commands with a gateway of their own too.
    pub fn note_gateway_port(&self, port: u16) -> Result<(), FileError> {
        let file = self.file(PORTS_FILE);
        let opened = fs::File::options().create(true).append(true).open(&file);
        opened.and_then(|mut ports| ports.write_all(format!("{port}\n").as_bytes())).cannot_be("written", &file)
    }

    /// Those of the running gateway, which no plugin may reach. One of release 0.1.0 has noted only its address.
    pub fn gateway_ports(&self) -> Result<Vec<u16>, FileError> {
        let noted = match read::text(&self.file(PORTS_FILE)) {
            Err(error) if error.is_not_found() => String::new(),
            noted => noted?,
        };
        let url = self.running_gateway().map(|address| address.url).unwrap_or_default();
        let ports = noted.lines().filter(|_| self.is_occupied()).chain(url.rsplit(':').next());
        Ok(ports.filter_map(|port| port.parse().ok()).collect())
    }

    /// Blocks until no gateway runs.
    pub fn await_vacancy(&self) -> Result<(), FileError> {
        Lock::shared(&self.file(GATEWAY_LOCK)).map(drop)
    }

    /// Blocks until this process is next in line to be the gateway. A `serve` holds this while an `mcp` makes way for
    /// it, so that no other `mcp` steps in between.
    pub fn be_next(&self) -> Result<Lock, FileError> {
        Lock::exclusive(&self.file("next-gateway.lock"))
    }

    /// Each `mcp` holds this for its life, once it has tried to be the gateway.
    pub fn enrol_mcp(&self) -> Result<Lock, FileError> {
        Lock::shared(&self.file("mcp.lock"))
    }

    /// Whether an `mcp` is enrolled. Only the process that is next in line can tell.
    pub fn has_mcp(&self, _next: &Lock) -> Result<bool, FileError> {
        Ok(Lock::if_free(&self.file("mcp.lock"))?.is_none())
    }

    /// `None` while another gateway runs, whose files stay as they are.
    pub fn occupy(&self, _next: &Lock) -> Result<Option<GatewayLock>, FileError> {
        for _ in 0..LOCK_ATTEMPTS {
            if let Some(lock) = Lock::if_free(&self.file(GATEWAY_LOCK))? {
                let _ = [ADDRESS_FILE, PORTS_FILE].map(|name| fs::remove_file(self.file(name)));
                [self.folder(), &self.plugins()].into_iter().for_each(write::remove_abandoned);
                return Ok(Some(GatewayLock { home: self.clone(), tokens: Vec::new(), _lock: lock }));
            }
            std::thread::sleep(LOCK_RETRY);
        }
        Ok(None)
    }
}

impl GatewayLock {
    /// Keeps the token of earlier launches, so that configured clients go on working.
    pub fn caller_token(&self) -> Result<Secret, FileError> {
        let token = match self.home.caller_token() {
            Ok(kept) if !kept.expose().is_empty() => kept,
            Err(error) if !error.is_not_found() => return Err(error),
            _ => Secret::generate(),
        };
        write::replace(&self.home.file(CALLER_TOKEN_FILE), token.expose().as_bytes(), Readers::OwnerOnly)?;
        Ok(token)
    }

    /// Writes a token of this launch to the folder in which OpenClaw's programs look for it.
    pub fn publish_token(&mut self, file_name: &str, token: &Secret) -> Result<(), HomeError> {
        let folder = token_folder()?;
        create_private_folder(&folder).cannot_be("created", &folder)?;
        Ok(self.publish(folder.join(file_name), token)?)
    }

    pub fn publish_operator_token(&mut self, token: &Secret) -> Result<(), FileError> {
        self.publish(self.home.file(OPERATOR_TOKEN_FILE), token)
    }

    fn publish(&mut self, file: PathBuf, token: &Secret) -> Result<(), FileError> {
        write::replace(&file, token.expose().as_bytes(), Readers::OwnerOnly)?;
        self.tokens.push((file, token.clone()));
        Ok(())
    }

    /// Call this last: the file tells Editors and callers that the gateway can answer.
    pub fn publish_address(&self, url: &str, host: HostKind) -> Result<(), FileError> {
        let address = serde_json::json!(Address { url: url.into(), pid: std::process::id(), host: Some(host) });
        write::replace(&self.home.file(ADDRESS_FILE), address.to_string().as_bytes(), Readers::OwnerOnly)
    }
}

impl Drop for GatewayLock {
    fn drop(&mut self) {
        let _ = [ADDRESS_FILE, PORTS_FILE].map(|name| fs::remove_file(self.home.file(name)));
        for (file, token) in &self.tokens {
            // OpenClaw's own programs write the same files, and may have done so since.
            if fs::read(file).is_ok_and(|content| token.matches(&content)) {
                let _ = fs::remove_file(file);
            }
        }
    }
}
