//! The config's profiles, and which of them bind a caller.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use scenegate_gate::names::{self, quote};
use scenegate_gate::{BUILT_IN_PROFILES, Profile};
use serde::Deserialize;

/// Those of one config.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Profiles {
    /// For every caller without a named token.
    default: Option<String>,
    /// By folded name.
    defined: BTreeMap<String, Arc<Profile>>,
    /// Why the config's present profiles cannot be read. Whoever they bind is refused meanwhile.
    fault: Option<String>,
}

impl Profiles {
    /// `file` is the config, from whose folder a relative project is found.
    pub(crate) fn new(default: Option<&str>, tables: &BTreeMap<String, Profile>, file: &Path) -> Result<Self, String> {
        let mut defined = BTreeMap::new();
        for (name, table) in tables {
            check_name("profile", name)?;
            let mut profile = Profile { name: names::fold(name), ..table.clone() };
            for project in profile.projects.iter_mut().flatten() {
                let given = file.parent().unwrap_or(file).join(&project);
                *project = dunce::canonicalize(&given).unwrap_or(given);
            }
            if defined.insert(profile.name.clone(), Arc::new(profile)).is_some() {
                return Err(format!("the profile {} is defined twice (letter case is ignored)", quote(name)));
            }
        }
        Ok(Self { default: default.map(names::fold), defined, fault: None })
    }

    /// For a config that is no longer valid. The last good profiles hold only if the fault is surely elsewhere, since
    /// the operator may have been taking a right away.
    pub(crate) fn doubt(&mut self, text: &str, file: &Path, fault: &str) {
        #[derive(Deserialize)]
        struct Part {
            default_profile: Option<String>,
            #[serde(default)]
            profiles: BTreeMap<String, Profile>,
        }
        let part = toml::from_str::<Part>(text).ok();
        let now = part.and_then(|part| Self::new(part.default_profile.as_deref(), &part.profiles, file).ok());
        if now.as_ref() != Some(self) {
            let names_a_default = text.lines().any(|line| line.trim_start().starts_with("default_profile"));
            self.default = self.default.take().or(names_a_default.then(|| "default_profile".into()));
            self.fault = Some(format!("No profile can be used until the config is mended. {fault}"));
        }
    }

    pub fn default_name(&self) -> Option<&str> {
        self.default.as_deref()
    }

    pub fn defined(&self) -> impl Iterator<Item = &Arc<Profile>> {
        self.defined.values()
    }

    /// A table with a built-in profile's name adds to it. A name that cannot be used gives a profile that denies all.
    pub fn named(&self, name: &str) -> Vec<Arc<Profile>> {
        let folded = names::fold(name);
        let found: Vec<_> =
            Profile::built_in(&folded).map(Arc::new).into_iter().chain(self.defined.get(&folded).cloned()).collect();
        let why = match &self.fault {
            Some(fault) => fault.clone(),
            None if !found.is_empty() => return found,
            None => {
                let known: Vec<&str> =
                    BUILT_IN_PROFILES.into_iter().chain(self.defined.keys().map(String::as_str)).collect();
                let what = if folded.is_empty() {
                    "The profile's name is empty".into()
                } else {
                    format!("There is no profile {}", quote(name))
                };
                format!("{what}. The config has: {}.", known.join(", "))
            }
        };
        vec![Arc::new(Profile::unusable(&name.chars().take(MAX_NAME_CHARS).collect::<String>(), why))]
    }

    /// Whether these profiles can be read, and none has this name.
    pub(crate) fn lacks(&self, name: &str) -> bool {
        self.fault.is_none() && self.fault_of(name).is_some()
    }

    /// Why a name would refuse every call, if it would.
    pub fn fault_of(&self, name: &str) -> Option<String> {
        self.named(name).iter().find_map(|profile| profile.fault.clone())
    }
}

const MAX_NAME_CHARS: usize = 64;

/// `what` is "profile", "token" or "publisher". Names appear in logs and on command lines, so they are plain words.
pub(crate) fn check_name(what: &str, name: &str) -> Result<(), String> {
    let is_plain = |letter: char| letter.is_alphanumeric() || "-_.".contains(letter);
    if name.starts_with(char::is_alphanumeric) && name.chars().all(is_plain) && name.chars().count() <= MAX_NAME_CHARS {
        return Ok(());
    }
    Err(format!(
        "{} is not a {what}'s name: use up to {MAX_NAME_CHARS} letters, digits and inner `-`, `_` or `.`",
        quote(name)
    ))
}
