//! SSH signatures, as `ssh-keygen -Y sign` makes them, and what they mean under the operator's rules.

use std::fmt;
use std::path::{Path, PathBuf};

use scenegate_gate::names::quote;
use scenegate_gate::{Code, Failure};
use scenegate_home::{PublicKey, Publisher, Rules};
use scenegate_system::read::{self, BOM};
use ssh_key::{HashAlg, LineEnding, PrivateKey, SshSig};

use crate::invalid;

/// For a signature or a key.
pub const MAX_BYTES: usize = 1 << 20;

/// What a signature is for. One that was made for anything else counts as missing.
#[derive(Clone, Copy)]
pub enum Namespace {
    Plugin,
    Studio,
}

/// Not checked against anything yet.
#[derive(Clone, Debug, PartialEq)]
pub struct Signature(SshSig);

/// A signature, or else why there is none.
pub type Claim = Result<Signature, String>;

/// What a claim amounts to.
#[derive(Clone)]
pub enum Signed {
    By(Publisher),
    /// Why no known publisher vouches for the bytes.
    Missing(String),
    /// A known publisher's signature, of other bytes.
    Mismatch(Publisher),
}

pub struct SigningKey(PrivateKey);

impl Namespace {
    pub fn name(self) -> &'static str {
        match self {
            Self::Plugin => "scenegate-plugin",
            Self::Studio => "scenegate-studio",
        }
    }
}

impl Signature {
    pub fn parse(bytes: &[u8], namespace: Namespace) -> Claim {
        let signature = SshSig::from_pem(plain(&String::from_utf8_lossy(bytes)).trim())
            .map_err(|_| "its signature is not an SSH signature".to_owned())?;
        if signature.namespace() != namespace.name() {
            return Err(format!("its signature is for {}, not {}", quote(signature.namespace()), namespace.name()));
        }
        Ok(Self(signature))
    }

    /// From `FILE.sig`.
    pub fn beside(file: &Path, namespace: Namespace) -> Claim {
        match read::bytes(&file_beside(file), MAX_BYTES) {
            Ok(bytes) => Self::parse(&bytes, namespace),
            Err(error) if error.is_not_found() => none(),
            Err(error) => Err(error.to_string()),
        }
    }

    /// The key that it claims to be by.
    pub fn key(&self) -> PublicKey {
        self.0.public_key().into()
    }

    /// Whether [`Self::key`] made it of these bytes. That says nothing of whose key it is.
    pub fn matches(&self, bytes: &[u8]) -> bool {
        self.key().as_ssh().verify(self.0.namespace(), bytes, &self.0).is_ok()
    }

    pub fn to_text(&self) -> Result<String, Failure> {
        self.0.to_pem(LineEnding::LF).map_err(|error| invalid(format!("The signature cannot be written: {error}")))
    }
}

impl Signed {
    /// `matches` checks the signature against the bytes in question. It is asked only of a known publisher's.
    pub fn judge(claim: &Claim, rules: &Rules, matches: impl FnOnce(&Signature) -> bool) -> Self {
        let signature = match claim {
            Ok(signature) => signature,
            Err(why) => return Self::Missing(why.clone()),
        };
        let key = signature.key();
        let find = |publishers: &[Publisher]| publishers.iter().find(|publisher| publisher.key == key).cloned();
        let trusted = find(&rules.config.publishers);
        match trusted.clone().or_else(|| find(&rules.lapsed_publishers)) {
            Some(publisher) if !matches(signature) => Self::Mismatch(publisher),
            _ => trusted.map_or_else(|| Self::Missing(format!("its signature is by an unknown key, {key}")), Self::By),
        }
    }

    pub fn publisher(&self) -> Option<&Publisher> {
        if let Self::By(publisher) = self { Some(publisher) } else { None }
    }

    /// `what` begins the sentence.
    pub fn refuse_mismatch(&self, what: impl fmt::Display) -> Result<(), Failure> {
        let Self::Mismatch(publisher) = self else { return Ok(()) };
        let message = format!(
            "{what} does not match its signature by the publisher {}: it was changed after it was signed. It was not used.",
            publisher.name
        );
        Err(Failure::new(Code::Refused, message))
    }

    /// Fails unless a plugin that is signed like this may be installed and loaded.
    pub fn admit(&self, what: impl fmt::Display, rules: &Rules) -> Result<(), Failure> {
        match self {
            Self::Missing(why) if rules.config.require_signatures => {
                let message = format!(
                    "{what} was not used, because require_signatures is set and {why}. Its publisher signs it with \
                     `scenegate plugin sign`, and the operator names that publisher with `scenegate publisher add`."
                );
                Err(Failure::new(Code::Refused, message))
            }
            _ => self.refuse_mismatch(what),
        }
    }
}

impl fmt::Display for Signed {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::By(publisher) => write!(formatter, "by {} ({})", publisher.name, publisher.key),
            Self::Missing(why) => write!(formatter, "by no known publisher: {why}"),
            Self::Mismatch(publisher) => write!(formatter, "by {}, but it DOES NOT MATCH", publisher.name),
        }
    }
}

impl SigningKey {
    /// `passphrase` is asked only for a key that has one.
    pub fn open(file: &Path, passphrase: impl FnOnce() -> Result<String, String>) -> Result<Self, Failure> {
        let unusable = |why: String| invalid(format!("The key {} cannot be used: {why}", file.display()));
        let text = plain(&String::from_utf8_lossy(&read::bytes(file, MAX_BYTES).map_err(invalid)?));
        let key = PrivateKey::from_openssh(text.trim()).map_err(|_| {
            unusable(match PublicKey::try_from(text.clone()) {
                Ok(_) => "it is a public key. Give the private one, whose file's name lacks .pub".into(),
                Err(_) => "it is not a private key in OpenSSH's format. `ssh-keygen -t ed25519` makes one".into(),
            })
        })?;
        if !key.is_encrypted() {
            return Ok(Self(key));
        }
        let passphrase = passphrase().map_err(unusable)?;
        key.decrypt(passphrase).map(Self).map_err(|_| unusable("that is not its passphrase".into()))
    }

    pub fn sign(&self, namespace: Namespace, bytes: &[u8]) -> Result<Signature, Failure> {
        self.0.sign(namespace.name(), HashAlg::Sha512, bytes).map(Signature).map_err(|_| {
            let (kind, namespace) = (self.0.algorithm(), namespace.name());
            invalid(format!(
                "A key of type {kind} cannot sign here. Use `ssh-keygen -Y sign -n {namespace} -f KEY FILE`"
            ))
        })
    }
}

pub fn none() -> Claim {
    Err("it has no signature".into())
}

/// `FILE.sig`
pub fn file_beside(file: &Path) -> PathBuf {
    file.with_added_extension("sig")
}

/// Without the BOM and the line ends that an editor or git may have given it.
pub(crate) fn plain(text: &str) -> String {
    text.trim_start_matches(BOM).replace("\r\n", "\n")
}
