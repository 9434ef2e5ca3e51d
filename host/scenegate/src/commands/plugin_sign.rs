//! `scenegate plugin sign`

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::Args;
use scenegate_gate::Digest;
use scenegate_plugins::signature::{self, Namespace, SigningKey};
use scenegate_system::read;
use scenegate_system::write::{self, Readers};
use serde_json::json;

use super::flags::{AuthorFlags, Output};
use super::installation::Installation;
use crate::exit::Exit;
use crate::terminal::{inert, shell_word};

#[derive(Args)]
pub struct Sign {
    /// A .wasm file. Its signature is written beside it, as FILE.sig
    file: PathBuf,
    /// An SSH private key, such as ~/.ssh/id_ed25519
    #[arg(long, value_name = "PRIVATE_KEY_FILE")]
    key: PathBuf,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    flags: AuthorFlags,
}

pub fn run(Sign { file, key, output, flags }: &Sign) -> Result<Exit> {
    let installation = Installation::as_named(&flags.gateway())?;
    let bytes = read::bytes(file, installation.max_component_bytes())?;
    let report =
        installation.examine(None, &bytes).with_context(|| format!("{} is not a usable plugin", file.display()))?;
    let signature = open_key(key, Namespace::Plugin)?.sign(Namespace::Plugin, &bytes)?;
    let written = signature::file_beside(file);
    write::replace(&written, signature.to_text()?.as_bytes(), Readers::AsBeforeOrUsual)?;

    let (name, key) = (&report.plugin.name, signature.key().to_string());
    let outcome =
        json!({"name": name, "sha256": Digest::of(&bytes), "fingerprint": key, "signature": written.to_string_lossy()});
    output.print(&outcome, &[format!("Signed {name} with the key {key}."), format!("Wrote {}.", written.display())]);
    Ok(Exit::Done)
}

/// Asks a person for the key's passphrase, if it has one.
pub fn open_key(file: &Path, namespace: Namespace) -> Result<SigningKey> {
    let passphrase = || {
        if !io::stdin().is_terminal() {
            return Err(format!(
                "it has a passphrase, and there is no terminal to ask at. `ssh-keygen -Y sign -n {} -f {} FILE` signs \
                 through your SSH agent",
                namespace.name(),
                shell_word(&file.to_string_lossy())
            ));
        }
        rpassword::prompt_password(inert(&format!("Passphrase of {}: ", file.display())))
            .map_err(|error| error.to_string())
    };
    Ok(SigningKey::open(file, passphrase)?)
}
