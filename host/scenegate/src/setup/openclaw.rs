//! The OpenClaw extension. Only an extension can give tools their bare names; OpenClaw prefixes an MCP server's.

use std::path::{Path, PathBuf};

use anyhow::Result;
use scenegate_home::environment::folder;
use serde_json::{Value, json};

use super::agents::{ENTRY_NAME, Launch};
use super::document::Document;
use super::{CONNECTION, Edit, Place};
use crate::mcp;

const FILES: [(&str, &str); 5] = [
    ("index.js", include_str!("../../../integrations/openclaw-extension/index.js")),
    CONNECTION,
    ("openclaw.plugin.json", include_str!("../../../integrations/openclaw-extension/openclaw.plugin.json")),
    ("package.json", include_str!("../../../integrations/openclaw-extension/package.json")),
    ("tools.json", mcp::DEFINITIONS),
];

const ENTRY: [&str; 3] = ["plugins", "entries", ENTRY_NAME];
const LAUNCH: [&str; 4] = ["plugins", "entries", ENTRY_NAME, "config"];

pub fn state_folder() -> Result<PathBuf> {
    let default = folder(&["OPENCLAW_HOME"], "")?.join(".openclaw");
    Ok(folder(&["OPENCLAW_STATE_DIR"], default)?)
}

pub fn config() -> Result<Place> {
    Ok(Place::of_user(&folder(&["OPENCLAW_CONFIG_PATH"], state_folder()?.join("openclaw.json"))?))
}

pub fn entry() -> Result<Option<Value>> {
    Ok(Document::open(config()?)?.get(&LAUNCH))
}

/// The original Unity extension has the same tool names, is not gated by us, and overwrites the bridge token.
pub fn original_extension() -> Result<Option<PathBuf>> {
    let is_off = Document::open(config()?)?.get(&["plugins", "entries", "unity", "enabled"]) == Some(json!(false));
    Ok(Some(state_folder()?.join("extensions/unity")).filter(|original| original.exists() && !is_off))
}

/// The extension's files, then the config that turns it on.
pub fn edits(project: Option<&Path>, profile: Option<&str>) -> Result<Vec<Edit>> {
    let mut document = Document::open(config()?)?;
    document.set(&ENTRY, "enabled", &json!(true))?;
    let launch = Launch::new(project, profile)?.write(&mut document, &LAUNCH)?;
    // Starting an allowlist would turn the user's other plugins off.
    if document.get(&["plugins", "allow"]).is_some_and(|allowed| allowed != json!([])) {
        document.include(&["plugins"], "allow", &json!(ENTRY_NAME))?;
    }
    let ours = json!({"plugins": {"entries": {ENTRY_NAME: {"enabled": true, "config": launch}}}});

    let extension = state_folder()?.join("extensions").join(ENTRY_NAME);
    let copy = |(name, text)| Edit::unshown(&extension.join(name), text);
    Ok(FILES.into_iter().map(copy).chain([document.into_edit(format!("{ours:#}"))]).collect())
}
