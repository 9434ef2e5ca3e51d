//! Those whose signatures the operator knows.

use std::fmt;

use scenegate_gate::names::{self, quote};
use scenegate_system::read::BOM;
use serde::{Deserialize, Serialize};
use ssh_key::public::KeyData;
use ssh_key::{Algorithm, HashAlg};

use crate::profiles::check_name;

/// One `[[publishers]]` table.
#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Publisher {
    pub name: String,
    pub key: PublicKey,
    /// Whether it can also vouch for a studio file.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub studio: bool,
}

/// An SSH public key, without its comment.
#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
#[serde(try_from = "String", into = "String")]
pub struct PublicKey(ssh_key::PublicKey);

impl Publisher {
    pub fn is_named(&self, name: &str) -> bool {
        names::fold(&self.name) == names::fold(name)
    }

    /// A signature must name one publisher, and an allowlist entry one key.
    pub fn check_all(publishers: &[Self]) -> Result<(), String> {
        for (index, publisher) in publishers.iter().enumerate() {
            check_name("publisher", &publisher.name)?;
            for earlier in publishers.iter().take(index) {
                let name = quote(&earlier.name);
                if earlier.key == publisher.key {
                    return Err(format!("the key {} is already that of the publisher {name}", publisher.key));
                }
                if earlier.is_named(&publisher.name) {
                    return Err(format!("the publisher {name} already has another key, {}", earlier.key));
                }
            }
        }
        Ok(())
    }
}

impl PublicKey {
    pub fn as_ssh(&self) -> &ssh_key::PublicKey {
        &self.0
    }
}

impl From<&KeyData> for PublicKey {
    fn from(key: &KeyData) -> Self {
        Self(key.clone().into())
    }
}

impl TryFrom<String> for PublicKey {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let line = text.trim_start_matches(BOM).trim();
        if line.contains("PRIVATE KEY") {
            return Err("it is a private key. Give the public one, whose file's name ends in .pub".into());
        }
        if line.contains('\n') {
            return Err("it has several lines. Give one key, as in a .pub file".into());
        }
        let key = ssh_key::PublicKey::from_openssh(line)
            .map_err(|error| format!("it is not an SSH public key such as \"ssh-ed25519 AAAA…\" ({error})"))?;
        match key.algorithm() {
            Algorithm::Ed25519
            | Algorithm::Ecdsa { .. }
            | Algorithm::Rsa { .. }
            | Algorithm::SkEd25519
            | Algorithm::SkEcdsaSha2NistP256 => Ok(key.key_data().into()),
            other => Err(format!("its type is {}. Use an Ed25519, ECDSA or RSA key", quote(other.as_str()))),
        }
    }
}

impl From<PublicKey> for String {
    fn from(key: PublicKey) -> Self {
        key.0.to_openssh().unwrap_or_default()
    }
}

/// The fingerprint, as `ssh-keygen -l` prints it.
impl fmt::Display for PublicKey {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}", self.0.fingerprint(HashAlg::Sha256))
    }
}
