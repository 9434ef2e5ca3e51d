//! The variables that OpenClaw's operators already know. They are read from this process alone.

use std::env;
use std::path::{Path, PathBuf};

use scenegate_system::FileContext;

use crate::error::HomeError;

const PREFIXES: [&str; 2] = ["OPENCLAW_UNITY_", "OPENCLAW_EDITOR_"];

/// The one spelling of yes and no, for variables and for a call's `confirm` and `dryRun`.
pub fn parse_switch(text: &str) -> Option<bool> {
    match text.trim().to_ascii_lowercase().as_str() {
        "1" | "true" | "yes" | "on" => Some(true),
        "0" | "false" | "no" | "off" => Some(false),
        _ => None,
    }
}

pub fn switch(name: &str) -> bool {
    variable_of_switch(name).is_some()
}

/// The whole name of the variable that turns a switch on.
pub fn variable_of_switch(name: &str) -> Option<String> {
    let is_on = |variable: &String| env::var(variable).is_ok_and(|value| parse_switch(&value) == Some(true));
    PREFIXES.iter().map(|prefix| format!("{prefix}{name}")).find(is_on)
}

pub fn read_only_tools() -> Vec<String> {
    let lists = under_both_prefixes("READONLY_CUSTOM_TOOLS").collect::<Vec<_>>().join(",");
    lists.replace(',', " ").split_whitespace().map(str::to_owned).collect()
}

pub fn bridge_token() -> Option<String> {
    env::var("OPENCLAW_BRIDGE_TOKEN").ok().map(|token| token.trim().to_owned()).filter(|token| !token.is_empty())
}

/// The folder that the first set variable names, else `default` in the user's home folder.
pub fn folder(variables: &[&str], default: impl AsRef<Path>) -> Result<PathBuf, HomeError> {
    let named = variables.iter().filter_map(env::var_os).find(|value| !value.is_empty()).map(PathBuf::from);
    let folder = named.or_else(|| Some(env::home_dir()?.join(default))).ok_or(HomeError::NoUserFolder)?;
    Ok(std::path::absolute(&folder).cannot_be("found", &folder)?)
}

/// Where Unity's Package Manager keeps Asset Store downloads.
pub fn asset_store_cache() -> Result<PathBuf, HomeError> {
    const MOVED: &str = "ASSETSTORE_CACHE_PATH";
    if env::var_os(MOVED).is_some_and(|value| !value.is_empty()) {
        return folder(&[MOVED], "");
    }
    let unity = match env::consts::OS {
        "windows" => folder(&["APPDATA"], "AppData/Roaming")?.join("Unity"),
        "macos" => folder(&[], "Library/Unity")?,
        _ => folder(&[], ".local/share/unity3d")?,
    };
    Ok(unity.join("Asset Store-5.x"))
}

fn under_both_prefixes(name: &str) -> impl Iterator<Item = String> {
    PREFIXES.iter().filter_map(move |prefix| env::var(format!("{prefix}{name}")).ok())
}
