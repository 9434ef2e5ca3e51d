//! A studio file as text.

use std::path::Path;

use scenegate_gate::{Profile, names};
use serde::Serialize;
use toml_edit::{ArrayOfTables, DocumentMut, Item, Table};

use super::file::StudioFile;
use crate::config_edit::inline_table;

/// One `[profiles.NAME]` table.
#[derive(Serialize)]
struct ProfileTable {
    changes: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    deny: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    ask: Vec<String>,
    write_paths: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    allow: Vec<String>,
    projects: Option<Vec<String>>,
}

impl StudioFile {
    pub fn to_text(&self) -> Result<String, String> {
        let mut document = DocumentMut::new();
        let serial = i64::try_from(self.serial).map_err(|_| "its serial is too large")?;
        document.insert("serial", toml_edit::value(serial));
        if let Some(name) = &self.default_profile {
            document.insert("default_profile", toml_edit::value(name));
        }
        document.insert("plugin", tables(&self.plugins)?);
        document.insert("read_only", tables(&self.read_only)?);
        document.insert("plugins", named_tables(self.grants.iter())?);
        let profiles = self.profiles.iter().map(|(name, profile)| (name, ProfileTable::of(profile)));
        document.insert("profiles", named_tables(profiles)?);
        Ok(document.to_string())
    }

    /// Takes one of the operator's profiles. A studio file binds only its own project, whose folder differs from
    /// machine to machine, so `projects` keeps only whether that one may be reached.
    pub fn adopt_profile(&mut self, profile: &Profile, project: &Path) {
        let only_this = |projects: &Vec<_>| Vec::from_iter(projects.contains(&project.to_owned()).then(|| ".".into()));
        let adopted = Profile { projects: profile.projects.as_ref().map(only_this), ..profile.clone() };
        self.profiles.insert(profile.name.clone(), adopted);
    }

    /// Each profile's name, with its rules on one line.
    pub fn profile_lines(&self) -> Result<Vec<(String, String)>, String> {
        let line =
            |(name, profile): (&String, _)| Ok((name.clone(), inline_table(&ProfileTable::of(profile))?.to_string()));
        self.profiles.iter().map(line).collect()
    }
}

impl ProfileTable {
    fn of(profile: &Profile) -> Self {
        let scenegate_gate::ProfileSummary { changes, deny, ask, write_paths, allow, projects, .. } = profile.summary();
        Self { changes: names::word(&changes), deny, ask, write_paths, allow, projects }
    }
}

fn tables(entries: &[impl Serialize]) -> Result<Item, String> {
    let tables = entries.iter().map(|entry| Ok(inline_table(entry)?.into_table()));
    tables.collect::<Result<ArrayOfTables, String>>().map(Item::ArrayOfTables)
}

fn named_tables<'a>(entries: impl Iterator<Item = (&'a String, impl Serialize)>) -> Result<Item, String> {
    let mut all = Table::new();
    all.set_implicit(true);
    for (name, entry) in entries {
        all.insert(name, Item::Table(inline_table(&entry)?.into_table()));
    }
    Ok(Item::Table(all))
}
