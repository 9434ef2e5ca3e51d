//! Named caller tokens, each bound to a profile. Only their hashes are kept, in `tokens.json`.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::SystemTime;

use parking_lot::Mutex;
use scenegate_gate::names::{self, quote};
use scenegate_gate::{Digest, Failure};
use scenegate_system::write::{self, Readers};
use scenegate_system::{Lock, Secret, Stamp, read};
use serde::{Deserialize, Serialize};

use crate::folder::Home;
use crate::profiles::check_name;

/// Lets the audit log, and any scanner of secrets, tell such a token by its look.
const NAMED_TOKEN_PREFIX: &str = "sgt_";
const VERSION: u32 = 1;

/// The holder of a named token.
#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Agent {
    pub name: String,
    pub profile: String,
    /// Of the token. It tells this agent from a later one of the same name.
    pub sha256: Digest,
    pub created: String,
    /// A revoked token stays known, so that its holder can be told what has happened.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub revoked: Option<String>,
}

#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
struct Saved {
    version: u32,
    tokens: Vec<Agent>,
}

pub struct Tokens {
    file: PathBuf,
    /// The file is looked at for each request, so that a revocation holds at once.
    last_read: Mutex<Option<(Stamp, Arc<[Agent]>)>>,
}

impl Tokens {
    pub fn new(home: &Home) -> Self {
        Self { file: home.file("tokens.json"), last_read: Mutex::default() }
    }

    /// Those that are not revoked.
    pub fn list(&self) -> Result<Vec<Agent>, Failure> {
        Ok(self.all()?.iter().filter(|agent| agent.revoked.is_none()).cloned().collect())
    }

    /// The agent whose token has this digest. `Ok(None)` if there never was one.
    pub fn holder(&self, sha256: Digest) -> Result<Option<Agent>, Failure> {
        match self.all()?.iter().find(|agent| agent.sha256 == sha256) {
            Some(Agent { name, revoked: Some(time), .. }) => Err(Failure::new(
                scenegate_gate::Code::Refused,
                format!("The token {} was revoked at {time}. The operator can make a new one.", quote(name)),
            )),
            agent => Ok(agent.cloned()),
        }
    }

    pub fn create(&self, name: &str, profile: &str) -> Result<Secret, Failure> {
        let name = name.trim();
        check_name("token", name).map_err(|why| Failure::invalid(format!("{why}.")))?;
        let token = Secret::new(format!("{NAMED_TOKEN_PREFIX}{}", Secret::generate().expose()));
        self.edit(|agents| {
            if agents.iter().any(|agent| agent.is_live(name)) {
                let message =
                    format!("There is a token {} already. `scenegate token revoke {name}` ends it.", quote(name));
                return Err(Failure::invalid(message));
            }
            let (sha256, profile) = (Digest::of(token.expose().as_bytes()), names::fold(profile));
            agents.push(Agent { name: name.into(), profile, sha256, created: now(), revoked: None });
            Ok(token)
        })
    }

    pub fn revoke(&self, name: &str) -> Result<Agent, Failure> {
        self.edit(|agents| {
            let unknown =
                || Failure::invalid(format!("There is no token {}. `scenegate token list` shows them.", quote(name)));
            let agent = agents.iter_mut().find(|agent| agent.is_live(name)).ok_or_else(unknown)?;
            agent.revoked = Some(now());
            Ok(agent.clone())
        })
    }

    fn all(&self) -> Result<Arc<[Agent]>, Failure> {
        let stamp = Stamp::of(&self.file);
        let mut last_read = self.last_read.lock();
        if let Some((_, agents)) = last_read.as_ref().filter(|(seen, _)| Some(*seen) == stamp) {
            return Ok(agents.clone());
        }
        // Asked before reading, so that a change in between shows next time.
        let settled = stamp.filter(|stamp| stamp.is_settled());
        let agents: Arc<[Agent]> = self.read()?.into();
        *last_read = settled.map(|stamp| (stamp, agents.clone()));
        Ok(agents)
    }

    fn read(&self) -> Result<Vec<Agent>, Failure> {
        let unreadable = |why: &dyn std::fmt::Display| {
            Failure::invalid(format!("No named token works until {} is mended or removed: {why}.", self.file.display()))
        };
        let text = match read::text(&self.file) {
            Err(error) if error.is_not_found() => return Ok(Vec::new()),
            text => text.map_err(|error| unreadable(&error))?,
        };
        match serde_json::from_str(text.trim_start_matches(read::BOM)).map_err(|error| unreadable(&error))? {
            Saved { version: VERSION, tokens } => Ok(tokens),
            _ => Err(unreadable(&"a newer scenegate wrote it")),
        }
    }

    fn edit<T>(&self, change: impl FnOnce(&mut Vec<Agent>) -> Result<T, Failure>) -> Result<T, Failure> {
        let unsaved = |error| Failure::invalid(format!("Nothing was changed: {error}."));
        let _lock = Lock::exclusive(&self.file.with_extension("lock")).map_err(unsaved)?;
        let mut tokens = self.read()?;
        let outcome = change(&mut tokens)?;
        let text = format!("{:#}\n", serde_json::json!(Saved { version: VERSION, tokens }));
        write::replace(&self.file, text.as_bytes(), Readers::OwnerOnly).map_err(unsaved)?;
        Ok(outcome)
    }
}

impl Agent {
    fn is_live(&self, name: &str) -> bool {
        self.revoked.is_none() && names::fold(&self.name) == names::fold(name)
    }
}

/// The log does not have these tokens to look for.
pub(crate) fn conceal_named_tokens(text: String) -> String {
    const DIGITS: usize = 64;
    if !text.contains(NAMED_TOKEN_PREFIX) {
        return text;
    }
    let mut parts = text.split(NAMED_TOKEN_PREFIX);
    let start = parts.next().unwrap_or_default().to_owned();
    parts.fold(start, |text, part| match part.split_at_checked(DIGITS) {
        Some((digits, rest)) if digits.bytes().all(|byte| byte.is_ascii_hexdigit()) => text + "[token]" + rest,
        _ => text + NAMED_TOKEN_PREFIX + part,
    })
}

fn now() -> String {
    humantime::format_rfc3339_seconds(SystemTime::now()).to_string()
}
