//! Reads the system's credential store.

use std::collections::BTreeMap;
use std::io;

use crate::Secret;

/// A service's secrets, by account.
#[cfg(windows)]
pub fn of_service(service: &str) -> io::Result<BTreeMap<String, Secret>> {
    use keyring_core::api::CredentialStoreApi;

    // The library's own message for a damaged entry could quote it.
    let unreadable = |_| io::Error::other("Windows' Credential Manager cannot be read");
    let store = windows_native_keyring_store::Store::new().map_err(unreadable)?;
    let entries = store.search(&[("pattern", format!(r"\.{service}$").as_str())].into()).map_err(unreadable)?;
    let read = |entry: &keyring_core::Entry| {
        let target = entry.get_attributes().ok()?.remove("target_name")?;
        Some((target.strip_suffix(&format!(".{service}"))?.to_owned(), Secret::new(entry.get_password().ok()?)))
    };
    Ok(entries.iter().filter_map(read).collect())
}

/// A service's secrets, by account. The Keychain gives only the first, and without its account.
#[cfg(not(windows))]
pub fn of_service(service: &str) -> io::Result<BTreeMap<String, Secret>> {
    if !cfg!(target_os = "macos") {
        return Err(io::Error::other("no credential store is read on this system"));
    }
    let mut security = std::process::Command::new("/usr/bin/security");
    let output = security.args(["find-generic-password", "-s", service, "-w"]).output()?;
    let secret = output.status.success().then(|| Secret::new(String::from_utf8_lossy(&output.stdout).trim().into()));
    Ok(secret.map(|secret| (String::new(), secret)).into_iter().collect())
}
