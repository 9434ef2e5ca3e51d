//! Edits of one `[plugins.NAME]` table, however it is written.

use std::fmt;

use scenegate_gate::names::{self, quote};
use scenegate_gate::{Grant, GrantedHost};
use serde::Serialize;
use toml_edit::{DocumentMut, InlineTable, Item, Table, TableLike, Value};

use super::list::{put_after, remove_key, set_value, table_at_end};

const PLUGINS: &str = "plugins";
/// They say which builds get the hosts and secrets.
const BUILD_KEYS: [&str; 3] = ["sha256", "publisher", "asks"];
const NETWORK_KEYS: [&str; 4] = ["hosts", "secrets", "in_plans", "any_method"];

/// Something that the operator takes back.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Revoked {
    Host(GrantedHost),
    Secret(String),
    Setting(String),
    InPlans,
    AnyMethod,
    /// Every host and secret, with the build that had them.
    Network,
}

impl Revoked {
    pub fn is_in(&self, grant: &Grant) -> bool {
        match self {
            Self::Host(host) => grant.hosts.iter().any(|granted| host.means(granted)),
            Self::Secret(name) => grant.secrets.contains_key(name),
            Self::Setting(name) => grant.settings.contains_key(name),
            Self::InPlans => grant.in_plans,
            Self::AnyMethod => grant.any_method,
            Self::Network => grant.concerns_network(),
        }
    }
}

impl fmt::Display for Revoked {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Host(host) => write!(formatter, "the host {host}"),
            Self::Secret(name) => write!(formatter, "the secret {}", quote(name)),
            Self::Setting(name) => write!(formatter, "the setting {}", quote(name)),
            Self::InPlans => formatter.write_str("in_plans"),
            Self::AnyMethod => formatter.write_str("any_method"),
            Self::Network => formatter.write_str("any host or secret"),
        }
    }
}

/// Adds the hosts, settings and secrets of `fields` to those that are there. Any other key is replaced.
pub fn give(document: &mut DocumentMut, plugin: &str, fields: &InlineTable) {
    create(document, plugin);
    let names_a_build = BUILD_KEYS.iter().any(|key| fields.contains_key(key));
    edit(document, plugin, |table| {
        let mut comments = String::new();
        for (key, value) in fields {
            match (table.get_mut(key), value) {
                (Some(Item::Value(Value::Array(hosts))), Value::Array(more)) => {
                    let new = more.iter().filter(|host| !hosts.iter().any(|old| parse_host(old) == parse_host(host)));
                    let new = Vec::from_iter(new.filter_map(Value::as_str));
                    new.into_iter().for_each(|host| hosts.push(host));
                }
                (Some(old), Value::InlineTable(more)) if key != "asks" && old.is_table_like() => {
                    if let Some(old) = old.as_table_like_mut() {
                        comments.extend(more.iter().map(|(name, value)| put(old, name, value)));
                    }
                }
                _ => comments += &put(table, key, value),
            }
        }
        let replaced = BUILD_KEYS.iter().filter(|key| names_a_build && !fields.contains_key(key));
        comments.extend(replaced.map(|key| remove_key(table, key)));
        comments
    });
}

pub fn take(document: &mut DocumentMut, plugin: &str, revoked: &Revoked) {
    edit(document, plugin, |table| {
        let mut remove_within = |key: &str, name: &str| {
            table
                .get_mut(key)
                .and_then(Item::as_table_like_mut)
                .map(|inner| remove_key(inner, name))
                .unwrap_or_default()
        };
        match revoked {
            Revoked::Secret(name) => remove_within("secrets", name),
            Revoked::Setting(name) => remove_within("settings", name),
            Revoked::Host(host) => {
                let hosts = table.get_mut("hosts").and_then(Item::as_array_mut).into_iter();
                hosts.for_each(|hosts| hosts.retain(|old| !parse_host(old).is_some_and(|old| host.means(&old))));
                String::new()
            }
            Revoked::InPlans => remove_key(table, "in_plans"),
            Revoked::AnyMethod => remove_key(table, "any_method"),
            Revoked::Network => BUILD_KEYS.iter().chain(&NETWORK_KEYS).map(|key| remove_key(table, key)).collect(),
        }
    });
}

/// Takes the network from every plugin that has it by this publisher's name.
pub fn end_publisher(document: &mut DocumentMut, publisher: &str) {
    let is_theirs =
        |table: &Item| table.get("publisher").and_then(Item::as_str).map(names::fold) == Some(names::fold(publisher));
    let tables = document.get(PLUGINS).and_then(Item::as_table_like).into_iter().flat_map(TableLike::iter);
    let plugins = Vec::from_iter(tables.filter(|(_, table)| is_theirs(table)).map(|(plugin, _)| plugin.to_owned()));
    plugins.iter().for_each(|plugin| take(document, plugin, &Revoked::Network));
}

fn create(document: &mut DocumentMut, plugin: &str) {
    let is_inline = document.get(PLUGINS).is_some_and(Item::is_value);
    if document.get(PLUGINS).and_then(|all| all.get(plugin)).is_some() {
        return;
    }
    let table = if is_inline { Item::Value(InlineTable::new().into()) } else { Item::Table(table_at_end(document)) };
    let mut all = Table::new();
    all.set_implicit(true);
    if let Some(all) = document.entry(PLUGINS).or_insert(Item::Table(all)).as_table_like_mut() {
        all.insert(plugin, table);
    }
}

/// `change` gives the comments of what it has removed.
fn edit(document: &mut DocumentMut, plugin: &str, change: impl FnOnce(&mut dyn TableLike) -> String) {
    // Indexing with `get_mut` alone would make the table.
    let all = document.get_mut(PLUGINS).and_then(Item::as_table_like_mut);
    let Some(item) = all.and_then(|all| all.get_mut(plugin)) else { return };
    let position = item.as_table().and_then(Table::position);
    let comments = item.as_table_like_mut().map(change).unwrap_or_default();
    put_after(document, position, &comments);
}

/// A `[table]` of that name gives way to the value. Gives its comments.
fn put(table: &mut dyn TableLike, key: &str, value: &Value) -> String {
    let comments = if table.get(key).is_some_and(Item::is_table) { remove_key(table, key) } else { String::new() };
    let mut value = value.clone();
    value.decor_mut().clear();
    set_value(table, key, value);
    comments
}

fn parse_host(entry: &Value) -> Option<GrantedHost> {
    GrantedHost::try_from(entry.as_str()?.to_owned()).ok()
}
