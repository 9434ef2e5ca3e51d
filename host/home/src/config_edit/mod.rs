//! Changes the operator's config, and keeps its comments, BOM and line ends. Only a valid config is ever saved, and
//! each edit is recorded in the audit log.

mod list;

use std::path::Path;
use std::{fs, io};

use scenegate_gate::{AllowlistEntry, Approver, Digest, Object};
use scenegate_system::read::BOM;
use scenegate_system::write::{self, Readers};
use scenegate_system::{FileContext, Lock};
use serde::Serialize;
use serde_json::{Value, json};
use toml_edit::{DocumentMut, InlineTable, Item, Table, TableLike};

use crate::audit::AuditLog;
use crate::config::{self, Config};
use crate::error::HomeError;
use crate::outside_projects::ensure_outside_projects;
use crate::publishers::Publisher;
use list::{List, set_value};

const ALLOWLIST: List = List { table: "read_only", name_key: "tool", keys: &["sha256", "publisher", "asks"] };
const TRUSTED: List = List { table: "trusted", name_key: "plugin", keys: &["sha256"] };
const PUBLISHERS: List = List { table: "publishers", name_key: "name", keys: &["key", "studio"] };

#[derive(Clone, Copy)]
pub struct ConfigEditor<'a> {
    pub file: &'a Path,
    pub log: &'a AuditLog,
    pub by: Approver,
}

impl ConfigEditor<'_> {
    /// Replaces the entries that have these names.
    pub fn allow(self, entries: &[AllowlistEntry]) -> Result<(), HomeError> {
        let tables = entries.iter().map(|entry| self.fields(entry)).collect::<Result<Vec<_>, _>>()?;
        self.edit("allow.add", json!({"entries": entries}), |document| {
            entries.iter().zip(&tables).for_each(|(entry, fields)| ALLOWLIST.set(document, &entry.tool, fields));
        })
    }

    /// False if there is no such entry.
    pub fn revoke(self, tool: &str) -> Result<bool, HomeError> {
        self.edit("allow.remove", json!({"tool": tool}), |document| ALLOWLIST.remove(document, tool))
    }

    /// The bytes that were trusted under this name no longer are.
    pub fn trust(self, plugin: &str, digest: Digest) -> Result<(), HomeError> {
        let details = json!({"plugin": plugin, "sha256": digest});
        self.edit("plugin.trust", details, |document| TRUSTED.set(document, plugin, &pin(digest)))
    }

    /// For another project's or branch's plugin of the same name.
    pub fn trust_also(self, plugin: &str, digest: Digest) -> Result<(), HomeError> {
        let details = json!({"plugin": plugin, "sha256": digest, "keepEarlier": true});
        self.edit("plugin.trust", details, |document| TRUSTED.append(document, plugin, &pin(digest)))
    }

    /// False if nothing is trusted under this name.
    pub fn distrust(self, plugin: &str) -> Result<bool, HomeError> {
        self.edit("plugin.distrust", json!({"plugin": plugin}), |document| TRUSTED.remove(document, plugin))
    }

    /// Replaces the publisher that has this name.
    pub fn add_publisher(self, publisher: &Publisher) -> Result<(), HomeError> {
        let details = json!({"name": publisher.name, "key": publisher.key.to_string(), "studio": publisher.studio});
        let fields = self.fields(publisher)?;
        self.edit("publisher.add", details, |document| PUBLISHERS.set(document, &publisher.name, &fields))
    }

    /// Its allowlist entries go too, or they would pass to the next key that is given its name. False if there is no
    /// such publisher.
    pub fn remove_publisher(self, name: &str) -> Result<bool, HomeError> {
        self.edit("publisher.remove", json!({"name": name}), |document| {
            let was_there = PUBLISHERS.remove(document, name);
            if was_there {
                ALLOWLIST.remove_where(document, "publisher", name);
            }
            was_there
        })
    }

    /// The limits that the file sets, also those that it sets to their default.
    pub fn limits_set(self) -> Result<Object, HomeError> {
        let text = config::read(self.file)?;
        let document: DocumentMut =
            text.trim_start_matches(BOM).parse().map_err(|error| config::invalid(self.file, &error))?;
        let limits = document.get("limits").and_then(Item::as_table_like).into_iter().flat_map(TableLike::iter);
        Ok(limits.map(|(key, value)| (key.into(), json!(value.as_integer()))).collect())
    }

    /// `None` brings back the default.
    pub fn set_limit(self, key: &str, value: Option<i64>) -> Result<(), HomeError> {
        self.edit("limits.set", json!({"key": key, "value": value}), |document| match value {
            Some(value) => {
                if !document.contains_key("limits") {
                    let limits = list::table_at_end(document);
                    document.insert("limits", Item::Table(limits));
                }
                if let Some(limits) = document.get_mut("limits").and_then(Item::as_table_like_mut) {
                    set_value(limits, key, value.into());
                }
            }
            None => {
                let limits = document.get_mut("limits").and_then(Item::as_table_like_mut);
                let comments = limits.map(|limits| list::comment_out(limits, key)).unwrap_or_default();
                let position = document.get("limits").and_then(Item::as_table).and_then(Table::position);
                list::put_after(document, position, &comments);
            }
        })
    }

    fn fields(self, entry: &impl Serialize) -> Result<InlineTable, HomeError> {
        inline_table(entry).map_err(|why| config::invalid(self.file, &why))
    }

    fn edit<T>(
        self,
        action: &str,
        mut details: Value,
        change: impl FnOnce(&mut DocumentMut) -> T,
    ) -> Result<T, HomeError> {
        let (outcome, has_changed) = rewrite(self.file, change).map_err(|error| HomeError::NotEdited(error.into()))?;
        if let (true, Some(fields)) = (has_changed, details.as_object_mut()) {
            fields.insert("config".into(), json!(self.file.to_string_lossy()));
            self.log.record_edit(self.by, action, &details);
        }
        Ok(outcome)
    }
}

pub(crate) fn inline_table(entry: &impl Serialize) -> Result<InlineTable, String> {
    let mut text = String::new();
    entry.serialize(toml::ser::ValueSerializer::new(&mut text)).map_err(|error| error.to_string())?;
    match text.parse() {
        Ok(toml_edit::Value::InlineTable(fields)) => Ok(fields),
        _ => Err(format!("{text} is not a table")),
    }
}

fn pin(digest: Digest) -> InlineTable {
    InlineTable::from_iter([("sha256", digest.to_string())])
}

/// Also says whether the file has changed.
fn rewrite<T>(file: &Path, change: impl FnOnce(&mut DocumentMut) -> T) -> Result<(T, bool), HomeError> {
    ensure_outside_projects("The config", file)?;
    // The user's own link is followed: dotfiles are often kept elsewhere.
    let file = &dunce::canonicalize(file).or_else(|_| std::path::absolute(file)).cannot_be("found", file)?;
    let refuse = |why: &str| Err(io::Error::other(why)).cannot_be("edited", file).map_err(HomeError::from);
    if file.exists() && !file.is_file() {
        return refuse("it is not a regular file");
    }
    let _lock = Lock::exclusive(&file.with_added_extension("lock"))?;
    let original = config::read(file)?;
    Config::parse(&original, file)?;

    let plain = original.trim_start_matches(BOM).replace("\r\n", "\n");
    let mut document: DocumentMut = plain.parse().map_err(|error| config::invalid(file, &error))?;
    let before = document.to_string();
    let outcome = change(&mut document);
    let mut text = document.to_string();
    if text == before {
        file.parent().into_iter().for_each(write::remove_abandoned);
        return Ok((outcome, false));
    }
    if original.contains("\r\n") {
        text = text.replace('\n', "\r\n");
    }
    if original.starts_with(BOM) {
        text.insert_str(0, BOM);
    }
    Config::parse(&text, file)?;
    if fs::metadata(file).is_ok_and(|metadata| metadata.permissions().readonly()) {
        return refuse("it is read-only");
    }
    write::replace(file, text.as_bytes(), Readers::AsBefore)?;
    Ok((outcome, true))
}
