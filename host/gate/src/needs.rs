//! The rules for what a tool declares beyond the Editor and the files: other plugins' tools, hosts and secrets.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::hosts;
use crate::names::{self, quote};

/// A person must be able to read each list.
const MAX_ENTRIES: usize = 32;
/// They say where a request goes and where it ends, so only the host sets them.
pub const HOST_HEADERS: [&str; 9] = [
    "accept-encoding",
    "connection",
    "content-length",
    "expect",
    "host",
    "proxy-authorization",
    "te",
    "transfer-encoding",
    "upgrade",
];

/// A value that the host adds to each request for one host, as `<header>: <prefix><value>`.
#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
pub struct DeclaredSecret {
    pub name: String,
    pub host: String,
    pub header: String,
    pub prefix: String,
}

impl fmt::Display for DeclaredSecret {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { name, host, header, prefix } = self;
        write!(formatter, "{name} for {host}, as {header}: {prefix}…")
    }
}

/// An error completes "The tool lists …".
pub(crate) fn check(
    plugin: &str,
    plugin_tools: &[String],
    hosts: &[String],
    secrets: &[DeclaredSecret],
) -> Result<(), String> {
    if plugin_tools.len().max(hosts.len()).max(secrets.len()) > MAX_ENTRIES {
        return Err(format!("more than {MAX_ENTRIES} plugin tools, hosts or secrets"));
    }
    plugin_tools.iter().try_for_each(|other| check_plugin_tool(plugin, other))?;
    hosts.iter().try_for_each(|host| hosts::check_declared(host))?;
    secrets.iter().try_for_each(|secret| check_secret(secret, hosts))
}

/// Whether it can follow a plugin's name and a dot.
pub(crate) fn is_verb(verb: &str) -> bool {
    !verb.is_empty() && verb.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(&byte))
}

fn check_plugin_tool(plugin: &str, other: &str) -> Result<(), String> {
    let is_anothers = other.split_once('.').is_some_and(|(owner, verb)| {
        owner != plugin
            && names::check_plugin_name(owner).is_ok()
            && is_verb(verb)
            && names::check_tool_name(other).is_ok()
    });
    let advice = "give the exact name of another plugin's tool. A built-in one belongs among the Editor tools";
    is_anothers.then_some(()).ok_or_else(|| format!("the plugin tool {}: {advice}", quote(other)))
}

fn check_secret(
    DeclaredSecret { name, host, header, prefix }: &DeclaredSecret,
    hosts: &[String],
) -> Result<(), String> {
    check_secret_name(name)?;
    let advice = if !hosts.iter().any(|declared| declared.eq_ignore_ascii_case(host)) {
        format!("its host {} must be among the tool's hosts", quote(host))
    } else if !is_verb(header) || header.len() > 64 || HOST_HEADERS.contains(&names::fold(header).as_str()) {
        format!("it cannot go in a header named {}", quote(header))
    } else if prefix.len() > 64 || !prefix.bytes().all(|byte| matches!(byte, b' '..=b'~')) {
        "its prefix must be at most 64 printable ASCII characters".into()
    } else {
        return Ok(());
    };
    Err(format!("the secret {name}: {advice}"))
}

pub(crate) fn check_secret_name(name: &str) -> Result<(), String> {
    let is_plain =
        (1..=64).contains(&name.len()) && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
    is_plain.then_some(()).ok_or_else(|| format!("the secret {}: name it with letters, digits and `_`", quote(name)))
}
