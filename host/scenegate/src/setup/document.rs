//! Edits a JSON or TOML config in place: its other keys, comments, BOM and line ends stay as they are.

use anyhow::{Context, Result, bail};
use jsonc_parser::ParseOptions;
use jsonc_parser::cst::{CstInputValue, CstObject, CstRootNode};
use scenegate_system::read::BOM;
use serde_json::Value;
use toml_edit::{DocumentMut, Item, Table};

use super::{Edit, Place};

pub struct Document {
    place: Place,
    original: String,
    syntax: Syntax,
}

enum Syntax {
    Json(CstRootNode),
    Toml(DocumentMut),
}

impl Document {
    /// A missing file is an empty document.
    pub fn open(place: Place) -> Result<Self> {
        let original = place.read()?.unwrap_or_default();
        let (text, path) = (original.trim_start_matches(BOM), place.path());
        let syntax = match path.extension().is_some_and(|extension| extension == "toml") {
            true => text.parse().map(Syntax::Toml).map_err(anyhow::Error::from),
            false => CstRootNode::parse(text, &ParseOptions::default()).map(Syntax::Json).map_err(anyhow::Error::from),
        };
        let syntax = syntax.with_context(|| format!("{} is not valid. Mend it, then try again", path.display()))?;
        Ok(Self { place, original, syntax })
    }

    pub fn get(&self, keys: &[&str]) -> Option<Value> {
        let whole: Value = match &self.syntax {
            Syntax::Json(root) => root.to_serde_value()?,
            Syntax::Toml(root) => toml::from_str(&root.to_string()).ok()?,
        };
        keys.iter().try_fold(&whole, |value, key| value.get(key)).cloned()
    }

    /// Creates the tables on the way.
    pub fn set(&mut self, tables: &[&str], key: &str, value: &Value) -> Result<()> {
        if self.get(&[tables, &[key]].concat()).as_ref() == Some(value) {
            return Ok(());
        }
        let done = match &mut self.syntax {
            Syntax::Json(root) => json_table(root, tables).map(|table| match table.get(key) {
                Some(property) => property.set_value(to_json_syntax(value)),
                None => drop(table.append(key, to_json_syntax(value))),
            }),
            Syntax::Toml(root) => set_in_toml(root.as_item_mut(), tables, key, value),
        };
        if done.is_none() {
            bail!(
                "In {}, {} must be an object. Mend it, then try again.",
                self.place.path().display(),
                tables.join(".")
            );
        }
        Ok(())
    }

    /// Adds to a list in a JSON document, unless the item is there.
    pub fn include(&mut self, tables: &[&str], key: &str, item: &Value) -> Result<()> {
        let present = self.get(&[tables, &[key]].concat());
        if present.as_ref().and_then(Value::as_array).is_some_and(|items| items.contains(item)) {
            return Ok(());
        }
        let list = self.json().and_then(|root| json_table(root, tables)?.array_value_or_create(key));
        let list = list.with_context(|| format!("In {}, {key} must be a list.", self.place.path().display()))?;
        list.append(to_json_syntax(item));
        Ok(())
    }

    /// From a JSON document.
    pub fn remove(&mut self, tables: &[&str], key: &str) {
        if let Some(property) = self.json().and_then(|root| json_table(root, tables)?.get(key)) {
            property.remove();
        }
    }

    /// `ours` is the part that may be shown.
    pub fn into_edit(self, ours: String) -> Edit {
        let mut text = match &self.syntax {
            Syntax::Json(root) => root.to_string(),
            Syntax::Toml(root) => root.to_string(),
        };
        if self.original.contains("\r\n") {
            text = text.replace("\r\n", "\n").replace('\n', "\r\n");
        }
        let bom = if self.original.starts_with(BOM) { BOM } else { "" };
        Edit { place: self.place, text: format!("{bom}{text}"), ours }
    }

    fn json(&self) -> Option<&CstRootNode> {
        match &self.syntax {
            Syntax::Json(root) => Some(root),
            Syntax::Toml(_) => None,
        }
    }
}

fn json_table(root: &CstRootNode, tables: &[&str]) -> Option<CstObject> {
    tables.iter().try_fold(root.object_value_or_create()?, |table, name| table.object_value_or_create(name))
}

fn to_json_syntax(value: &Value) -> CstInputValue {
    match value {
        Value::Null => CstInputValue::Null,
        Value::Bool(flag) => CstInputValue::Bool(*flag),
        Value::Number(number) => CstInputValue::Number(number.to_string()),
        Value::String(text) => CstInputValue::String(text.clone()),
        Value::Array(items) => CstInputValue::Array(items.iter().map(to_json_syntax).collect()),
        Value::Object(fields) => {
            CstInputValue::Object(fields.iter().map(|(key, value)| (key.clone(), to_json_syntax(value))).collect())
        }
    }
}

fn set_in_toml(mut item: &mut Item, tables: &[&str], key: &str, value: &Value) -> Option<()> {
    for name in tables {
        let mut table = Table::new();
        table.set_implicit(true);
        item = item.as_table_like_mut()?.entry(name).or_insert(Item::Table(table));
    }
    let mut value: toml_edit::Value = toml::Value::try_from(value).ok()?.to_string().parse().ok()?;
    let slot = item.as_table_like_mut()?.entry(key).or_insert(Item::None);
    if let Some(old) = slot.as_value() {
        // That holds the comment at the end of its line.
        *value.decor_mut() = old.decor().clone();
    }
    *slot = Item::Value(value);
    Some(())
}
