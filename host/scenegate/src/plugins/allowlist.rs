//! What an allowlist entry should be, and whether those in force hold. Both are read from a gateway's listing.

use anyhow::{Result, bail, ensure};
use scenegate_gate::names::{self, quote};
use scenegate_gate::{AllowlistEntry, Digest};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::fields::{list, text};

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum State {
    Holds,
    /// Pinned to other bytes.
    Stale,
    /// No digest would make it hold.
    Ignored,
    Unmatched,
    /// A Pipeline command, which only a running Unity can list, or a tool of another project's plugin.
    Unchecked,
}

/// The state of one entry.
#[derive(Serialize)]
pub struct Finding {
    pub tool: String,
    pub sha256: Option<Digest>,
    pub state: State,
    pub message: String,
    /// Only an entry that is at fault has one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fix: Option<String>,
    /// False when the entry may be for an Editor that is closed.
    #[serde(rename = "certain")]
    pub is_certain: bool,
}

/// The entries for a tool, or for every tool of a plugin that can have one. A plugin's are pinned.
pub fn entries_for(name: &str, listing: &Value) -> Result<Vec<AllowlistEntry>> {
    let name = name.trim();
    let is_of_plugin = |tool: &&Value| {
        text(tool, "source") == "plugin" && names::family(text(tool, "name")) == Some(names::fold(name))
    };
    let tools: Vec<&Value> = list(listing, "tools").iter().filter(is_of_plugin).collect();
    if !tools.is_empty() {
        let entries: Vec<_> = tools.iter().filter_map(|tool| entry_for(text(tool, "name"), listing).ok()).collect();
        ensure!(!entries.is_empty(), "No tool of {name} can be allowed. `scenegate plugin inspect {name}` says why.");
        return Ok(entries);
    }
    if let Some(plugin) = plugin_named(&names::fold(name), listing).filter(|_| find_tool(name, listing).is_none()) {
        bail!("{} cannot be allowed: {}", quote(name), why_unserved(plugin, name));
    }
    Ok(vec![entry_for(name, listing)?])
}

fn entry_for(name: &str, listing: &Value) -> Result<AllowlistEntry> {
    names::check_tool_name(name).map_err(anyhow::Error::msg)?;
    let tool = find_tool(name, listing);
    let unserved = || Some(why_unserved(owner(name, listing).filter(|_| tool.is_none())?, name));
    if let Some(why) = why_ignored(name, listing).or_else(unserved) {
        bail!("{} cannot be allowed: {why}", quote(name));
    }
    Ok(AllowlistEntry { tool: tool.map_or(name, |tool| text(tool, "name")).into(), sha256: tool.and_then(digest_of) })
}

/// Every entry that a gateway was given, from its config and its environment.
pub fn check(status: &Value, listing: &Value) -> Vec<Finding> {
    let entries = [list(status, "allowlist"), list(status, "ignoredAllowlist")].into_iter().flatten();
    entries.map(|entry| check_entry(entry, list(status, "trustedDigests"), listing)).collect()
}

fn check_entry(entry: &Value, trusted_digests: &[Value], listing: &Value) -> Finding {
    let (name, pin) = (text(entry, "tool"), digest_of(entry));
    let finding = |state, message: &str, fix| Finding {
        tool: name.into(),
        sha256: pin,
        state,
        message: message.into(),
        fix,
        is_certain: true,
    };
    let remove = || Some("Correct it, or take it out with `scenegate allow remove`.".to_owned());
    if let Some(why) = why_ignored(name, listing) {
        return finding(State::Ignored, &format!("It is ignored: {why}"), remove());
    }
    let Some(tool) = find_tool(name, listing) else {
        return match owner(name, listing) {
            Some(plugin) => {
                finding(State::Unmatched, &format!("It matches nothing: {}", why_unserved(plugin, name)), remove())
            }
            None if entry.get("sha256").is_some_and(|pin| trusted_digests.contains(pin)) => {
                finding(State::Unchecked, "It is pinned to another project's trusted plugin.", None)
            }
            None if pin.is_some() => finding(State::Unmatched, "It is pinned, and no plugin has that tool.", remove()),
            None if is_pipeline(name) => finding(State::Unchecked, "It is for a command of Unity's Pipeline.", None),
            None => Finding {
                is_certain: false,
                ..finding(State::Unmatched, "No plugin and no connected Editor has that tool.", remove())
            },
        };
    };
    match (pin, digest_of(tool)) {
        (Some(pin), Some(present)) if pin != present => {
            let plugin = names::family(name).unwrap_or_default();
            let fix = format!("Read `scenegate plugin inspect {plugin}`, then run `scenegate allow add {name}`.");
            finding(State::Stale, &format!("It is pinned to other bytes: the plugin is now {present}."), Some(fix))
        }
        (Some(_), None) => finding(State::Stale, "It is pinned, and the tool is now an Editor's custom one.", remove()),
        _ if text(tool, "risk") != "read-only" => {
            finding(State::Ignored, "It is ignored: another tool's name differs from it only by case.", remove())
        }
        (Some(_), _) => finding(State::Holds, "It is pinned to the plugin's present bytes.", None),
        (None, Some(_)) => finding(State::Holds, "It is not pinned, so it holds for any bytes of that name.", None),
        (None, None) => finding(State::Holds, "It is for an Editor custom tool, which no sandbox covers.", None),
    }
}

fn why_ignored(name: &str, listing: &Value) -> Option<String> {
    if name.is_empty() || name.contains(['*', '?']) {
        return Some("entries are exact names, without wildcards.".into());
    }
    match find_tool(name, listing).map(|tool| (text(tool, "source"), text(tool, "declaredAccess"))) {
        Some(("script", _)) => Some("a script plugin runs through script.execute, and is never exempt.".into()),
        Some((_, "project-changing")) => Some("the tool declares project-changing.".into()),
        _ => names::never_exempt(name).map(|why| why + "."),
    }
}

fn why_unserved(plugin: &Value, name: &str) -> String {
    let owner = text(plugin, "name");
    match text(plugin, "error") {
        "" => format!("the plugin {owner} has no tool {}. `scenegate plugin inspect {owner}` lists them.", quote(name)),
        error => format!("the plugin {owner} is {}. {error}", text(plugin, "state")),
    }
}

pub fn is_pipeline(name: &str) -> bool {
    names::family(name).as_deref() == Some("pipeline")
}

pub fn find_tool<'a>(name: &str, listing: &'a Value) -> Option<&'a Value> {
    list(listing, "tools").iter().find(|tool| names::fold(text(tool, "name")) == names::fold(name))
}

fn owner<'a>(tool: &str, listing: &'a Value) -> Option<&'a Value> {
    plugin_named(&names::family(tool)?, listing)
}

fn plugin_named<'a>(name: &str, listing: &'a Value) -> Option<&'a Value> {
    list(listing, "plugins").iter().find(|plugin| text(plugin, "name") == name)
}

fn digest_of(object: &Value) -> Option<Digest> {
    Digest::deserialize(object.get("sha256")?).ok()
}
