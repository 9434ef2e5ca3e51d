//! The rules in force. The config is looked at for each call, so an edit applies at once and nothing polls.
//!
//! The running gateway also saves what its rules are made from. An `mcp` that takes over is held to those as well as
//! its own, until the operator edits the config or starts `serve`.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use scenegate_gate::Digest;
use scenegate_system::write::{self, Readers};
use scenegate_system::{FileError, Stamp};
use serde::{Deserialize, Serialize};

use crate::config;
use crate::error::HomeError;
use crate::rule_source::{RuleSource, is_blank};
use crate::rules::Rules;

/// The gateway that an `mcp` follows.
#[derive(Clone, Copy, PartialEq)]
pub enum Predecessor {
    /// None was running, and no other `mcp` waited to take over.
    None,
    /// One that saves its rules.
    Known,
    /// One that does not, so that nothing is known to have been allowed.
    Unknown,
}

/// The content of `rules.json`.
#[derive(Clone, Default, Deserialize, Serialize)]
struct Sources {
    own: RuleSource,
    /// Those of earlier gateways, which also bind this one.
    inherited: Vec<RuleSource>,
    /// The config's text when they were inherited. Any other valid text is the operator's edit.
    inherited_at: Option<Digest>,
}

pub struct LiveRules {
    sources: Sources,
    rules: Arc<Rules>,
    /// What vouches for `text` without reading the file again. `Some(None)`: there is no file.
    seen: Option<Option<Stamp>>,
    text: Option<String>,
    /// Of the accepted studio files: their record, and what vouches for the rules without reading it again.
    studio_record: Option<PathBuf>,
    studios_seen: Option<Option<Stamp>>,
    /// Set while this is the running gateway.
    saved_in: Option<PathBuf>,
}

impl Sources {
    fn load(file: &Path) -> Option<Self> {
        serde_json::from_slice(&fs::read(file).ok()?).ok()
    }

    /// Takes up the config's text. An edit frees the gateway from what it inherited.
    fn take_up(&mut self, text: &str) -> Result<(), HomeError> {
        self.own.take_up(text)?;
        if !is_blank(text) && self.inherited_at != Some(Digest::of(text.as_bytes())) {
            self.inherited.clear();
        }
        Ok(())
    }

    fn refresh(&mut self) -> Result<(), HomeError> {
        self.take_up(&config::read(self.own.config_file())?)
    }

    /// `own`, with the last good config of `earlier` if that is of the same file.
    fn following(mut own: RuleSource, earlier: Option<&Self>) -> Self {
        if let Some(earlier) = earlier.filter(|earlier| earlier.own.config_file == own.config_file) {
            own.last_good = earlier.own.last_good.clone();
        }
        Self { own, ..Self::default() }
    }

    fn rules(&self) -> Rules {
        let own = self.own.rules();
        let mut rules = own.clone();
        self.inherited.iter().for_each(|source| rules.narrow_to(&source.rules()));
        let file = self.own.config_file().display();
        rules.notice = match rules.stricter_than(&own).as_slice() {
            [] => self.own.last_good.keeps_approval.then(|| {
                format!("The config {file} is empty or gone, so changes wait for a person until it holds text again.")
            }),
            stricter => Some(format!(
                "This `scenegate mcp` took over from another gateway, and keeps the stricter of their rules: {}. That \
                 lasts until the operator edits {file} or starts `scenegate serve`.",
                stricter.join(", ")
            )),
        };
        rules
    }
}

impl LiveRules {
    /// For a gateway with no rules but its own. There is no last good config yet, so a fault is an error.
    pub fn start(own: RuleSource) -> Result<Self, HomeError> {
        let mut sources = Sources::following(own, None);
        sources.refresh()?;
        Ok(Self::of(sources))
    }

    /// For a command beside the running gateway, which goes on with its last good config when the file is invalid.
    pub fn beside_gateway(own: RuleSource, saved: &Path) -> Self {
        Self::of(Sources::following(own, Sources::load(saved).as_ref()))
    }

    /// For an `mcp` that becomes the gateway. `is_sound` is false if its settings are at fault, and changes are then
    /// blocked.
    pub fn after(predecessor: Predecessor, own: RuleSource, is_sound: bool, saved: &Path) -> Self {
        let mut earlier = Sources::load(saved).filter(|_| predecessor != Predecessor::Unknown);
        // The file may have been edited since that gateway's last call. If it is invalid, the last good text stands.
        let _ = earlier.as_mut().map(Sources::refresh);
        let mut sources = Sources::following(own, earlier.as_ref());
        let _ = sources.refresh();

        let unknown = || RuleSource { config_file: sources.own.config_file.clone(), ..RuleSource::default() };
        let candidates = match (earlier, predecessor) {
            (None, Predecessor::None) => Vec::new(),
            (None, _) => vec![unknown()],
            // A restart is not the operator's act.
            (Some(earlier), Predecessor::None) => earlier.inherited,
            (Some(earlier), _) => [earlier.inherited, vec![earlier.own]].concat(),
        };
        let blocked = (!is_sound).then(|| RuleSource { allow_changes: false, ..sources.own.clone() });
        for candidate in candidates.into_iter().chain(blocked) {
            let before = sources.rules();
            sources.inherited.push(candidate);
            // What takes nothing away is not kept, so that the list stays short and says whether rules are held.
            if sources.rules().stricter_than(&before).is_empty() {
                sources.inherited.pop();
            }
        }
        sources.inherited_at = config::read(sources.own.config_file()).ok().map(|text| Digest::of(text.as_bytes()));
        Self::of(sources)
    }

    fn of(sources: Sources) -> Self {
        let studio_record = sources.own.studio_store().map(|store| store.record());
        let (rules, seen, text, studios_seen, saved_in) = Default::default();
        let mut live = Self { sources, rules, seen, text, studio_record, studios_seen, saved_in };
        live.apply(config::read(live.sources.own.config_file()));
        live
    }

    /// From now on, what the rules are made from is kept in `file`.
    pub fn publish(&mut self, file: PathBuf) -> Result<(), FileError> {
        self.saved_in = Some(file);
        self.save()
    }

    pub fn current(&mut self) -> Arc<Rules> {
        let stamp = Stamp::of(self.sources.own.config_file());
        if self.seen != Some(stamp) {
            // Asked before reading, so that a change in between shows at the next call.
            let is_settled = stamp.is_none_or(Stamp::is_settled);
            let text = config::read(self.sources.own.config_file());
            // A failed read may be a passing one, as while another program holds the file.
            self.seen = Some(stamp).filter(|_| is_settled && text.is_ok());
            if text.as_ref().ok() != self.text.as_ref() {
                self.apply(text);
            }
        }
        self.refresh_studios();
        self.rules.clone()
    }

    fn refresh_studios(&mut self) {
        let stamp = self.studio_record.as_deref().and_then(Stamp::of);
        if self.studios_seen == Some(stamp) {
            return;
        }
        let is_settled = stamp.is_none_or(Stamp::is_settled);
        let now = self.sources.rules();
        self.studios_seen = Some(stamp).filter(|_| is_settled && now.studios.fault.is_none());
        if now.studios != self.rules.studios {
            self.apply(config::read(self.sources.own.config_file()));
        }
    }

    fn apply(&mut self, text: Result<String, HomeError>) {
        self.text = text.as_ref().ok().cloned();
        let fault = text.and_then(|text| self.sources.take_up(&text)).err();
        let mut rules = self.sources.rules();
        if let Some(fault) = fault {
            rules.profiles.doubt(
                self.text.as_deref().unwrap_or_default(),
                self.sources.own.config_file(),
                &fault.to_string(),
            );
            rules.fault = Some(format!("{fault}\nThe last good config is still in force."));
        }
        let unsaved = self.save().err().map(|error| format!("{error}."));
        let warnings = [&rules.fault, &rules.notice, &unsaved].into_iter().flatten();
        warnings.chain(rules.policy.allowlist.ignored()).for_each(|warning| tracing::warn!("{warning}"));
        self.rules = Arc::new(rules);
    }

    fn save(&self) -> Result<(), FileError> {
        let Some(file) = &self.saved_in else { return Ok(()) };
        write::replace(file, serde_json::json!(self.sources).to_string().as_bytes(), Readers::OwnerOnly)
    }
}
