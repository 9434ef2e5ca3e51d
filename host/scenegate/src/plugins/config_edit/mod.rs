//! Changes the operator's config, and keeps its comments, BOM and line ends. Only a valid config is ever saved.

mod list;

use std::fs;
use std::io::ErrorKind;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use scenegate_gate::{AllowlistEntry, Digest};
use toml_edit::{DocumentMut, Item, Table, TableLike, Value};

use super::files;
use crate::settings::config::Config;
use crate::settings::ensure_outside_projects;
use list::List;

const BOM: &str = "\u{feff}";
const ALLOWLIST: List = List { table: "read_only", name_key: "tool" };
const TRUSTED: List = List { table: "trusted", name_key: "plugin" };

/// Replaces the entries that have these names.
pub fn allow(file: &Path, entries: &[AllowlistEntry]) -> Result<()> {
    edit(file, |document| entries.iter().for_each(|entry| ALLOWLIST.set(document, &entry.tool, entry.sha256)))
}

/// False if there is no such entry.
pub fn revoke(file: &Path, tool: &str) -> Result<bool> {
    edit(file, |document| ALLOWLIST.remove(document, tool))
}

/// The bytes that were trusted under this name no longer are.
pub fn trust(file: &Path, plugin: &str, digest: Digest) -> Result<()> {
    edit(file, |document| TRUSTED.set(document, plugin, Some(digest)))
}

/// For another project's or branch's plugin of the same name.
pub fn trust_also(file: &Path, plugin: &str, digest: Digest) -> Result<()> {
    edit(file, |document| TRUSTED.append(document, plugin, Some(digest)))
}

/// False if nothing is trusted under this name.
pub fn distrust(file: &Path, plugin: &str) -> Result<bool> {
    edit(file, |document| TRUSTED.remove(document, plugin))
}

/// `None` brings back the default.
pub fn set_limit(file: &Path, key: &str, value: Option<i64>) -> Result<()> {
    edit(file, |document| match value {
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
            let comments = limits.map(|limits| list::remove_key(limits, key)).unwrap_or_default();
            let position = document.get("limits").and_then(Item::as_table).and_then(Table::position);
            list::put_after(document, position, &comments);
        }
    })
}

fn set_value(table: &mut dyn TableLike, key: &str, mut value: Value) {
    let slot = table.entry(key).or_insert(Item::None);
    if let Some(old) = slot.as_value() {
        // That holds the comment at the end of its line.
        *value.decor_mut() = old.decor().clone();
    }
    *slot = Item::Value(value);
}

fn edit<T>(file: &Path, change: impl FnOnce(&mut DocumentMut) -> T) -> Result<T> {
    ensure_outside_projects("The config", file)?;
    // The user's own link is followed: dotfiles are often kept elsewhere.
    let file = &dunce::canonicalize(file).or_else(|_| std::path::absolute(file))?;
    ensure!(file.is_file() || !file.exists(), "The config {} is not a regular file.", file.display());
    let _turn = files::take_turn(file).with_context(|| format!("The config {} cannot be locked", file.display()))?;
    let original = match fs::read_to_string(file) {
        Err(error) if error.kind() == ErrorKind::NotFound => String::new(),
        read => read.with_context(|| format!("The config {} cannot be read as UTF-8 text", file.display()))?,
    };
    Config::parse(&original, file).context("Nothing was changed")?;

    let mut document: DocumentMut = original.trim_start_matches(BOM).replace("\r\n", "\n").parse()?;
    let before = document.to_string();
    let outcome = change(&mut document);
    let mut text = document.to_string();
    if text == before {
        return Ok(outcome);
    }
    if original.contains("\r\n") {
        text = text.replace('\n', "\r\n");
    }
    if original.starts_with(BOM) {
        text.insert_str(0, BOM);
    }
    Config::parse(&text, file).context("Nothing was changed, because the result would be invalid")?;
    let is_read_only = fs::metadata(file).is_ok_and(|metadata| metadata.permissions().readonly());
    ensure!(!is_read_only, "The config {} is read-only, so nothing was changed.", file.display());
    files::replace(file, text.as_bytes())?;
    Ok(outcome)
}
