//! What one gateway's rules are made from, in a form that can be handed to the next.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use scenegate_gate::{Allowlist, AllowlistEntry, Grants, Policy};
use scenegate_system::read::BOM;
use serde::{Deserialize, Serialize};

use crate::config::{Approval, Config};
use crate::error::HomeError;
use crate::rules::Rules;
use crate::studio::{StudioStore, Studios};

/// Its paths are `OsString`s, since a `PathBuf` that is not Unicode cannot be saved.
#[derive(Clone, Default, Deserialize, PartialEq, Serialize)]
#[serde(deny_unknown_fields)]
pub struct RuleSource {
    pub allow_changes: bool,
    /// From the environment.
    pub read_only_tools: Vec<String>,
    pub is_legacy: bool,
    pub plugin_folders: Vec<OsString>,
    pub config_file: OsString,
    /// The folder of accepted studio files. `None` for a gateway that knew nothing of them.
    #[serde(default)]
    pub studios: Option<OsString>,
    pub last_good: LastGood,
}

/// The config, as it last was when it was valid.
#[derive(Clone, Default, Deserialize, PartialEq, Serialize)]
pub struct LastGood {
    text: String,
    /// The text is blank, and the one before it asked for approval.
    pub keeps_approval: bool,
    /// While the text is blank, the one before it, whose profiles, checks of signatures and closed stores still hold.
    #[serde(default)]
    before_blank: String,
}

impl LastGood {
    fn with_profiles(&self) -> &str {
        if is_blank(&self.text) { &self.before_blank } else { &self.text }
    }
}

impl RuleSource {
    pub fn config_file(&self) -> &Path {
        Path::new(&self.config_file)
    }

    pub fn studio_store(&self) -> Option<StudioStore> {
        self.studios.as_ref().map(|folder| StudioStore::at(folder.into()))
    }

    /// Makes `text` the last good config, if it is valid.
    pub fn take_up(&mut self, text: &str) -> Result<(), HomeError> {
        Config::parse(text, self.config_file())?;
        // Editors empty or remove a file for an instant while they save it, and a crash can leave it so.
        let keeps_approval = is_blank(text) && self.rules().asks_a_person();
        let before_blank = if is_blank(text) { self.last_good.with_profiles().into() } else { String::new() };
        self.last_good = LastGood { text: text.into(), keeps_approval, before_blank };
        Ok(())
    }

    /// A config that another version took up, and this one cannot read, allows nothing.
    pub fn rules(&self) -> Rules {
        let file = self.config_file();
        let (Ok(mut config), Ok(written)) =
            (Config::parse(&self.last_good.text, file), Config::parse(self.last_good.with_profiles(), file))
        else {
            return Rules::default();
        };
        let Ok(profiles) = written.profiles(file) else { return Rules::default() };
        if self.last_good.keeps_approval {
            config.approval = Approval::Ask;
        }
        config.require_signatures |= written.require_signatures;
        for (plugin, grant) in &written.plugins {
            config.plugins.entry(plugin.clone()).or_insert_with(|| grant.restrictions());
        }
        let lapsed_publishers = written.publishers.into_iter().filter(|known| !config.publishers.contains(known));
        let unpinned = self.read_only_tools.iter().map(|tool| AllowlistEntry::named(tool));
        let allowlist = Allowlist::new(config.read_only.iter().cloned().chain(unpinned));
        Rules {
            policy: Policy {
                allow_changes: self.allow_changes,
                allowlist,
                limits: config.limits,
                grants: Grants::default().with(&config.plugins),
                profiles: Vec::new(),
            },
            lapsed_publishers: lapsed_publishers.collect(),
            studios: self.studio_store().map(|store| Studios::load(&store, &config.publishers)).unwrap_or_default(),
            config,
            profiles,
            plugin_folders: self.plugin_folders.iter().map(PathBuf::from).collect(),
            is_legacy: self.is_legacy,
            ..Rules::default()
        }
    }
}

pub fn is_blank(text: &str) -> bool {
    text.trim_start_matches(BOM).trim().is_empty()
}
