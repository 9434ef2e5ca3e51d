//! scenegate's entry in the MCP config of each agent. It holds no token and no opt-in.

use std::env;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use clap::ValueEnum;
use scenegate_gate::Object;
use scenegate_home::HomeError;
use scenegate_home::environment::folder;
use serde_json::{Value, json};

use super::document::Document;
use super::{Edit, Place};
use crate::fields::{list, merged};
use crate::remote;

pub const ENTRY_NAME: &str = "scenegate";
pub const GRANT_ADVICE: &str = "Delete that there. If you want it, start `scenegate serve` with it yourself.";

/// The agent would not pass these on, and its `scenegate mcp` would then look for the gateway elsewhere.
const FOLDER_VARIABLES: [&str; 3] = ["SCENEGATE_HOME", "OPENCLAW_CONFIG_DIR", "OPENCLAW_HOME"];

pub const HANDLE_FLAG: &str = "--handle-after";

/// Above the default limits of the longest call and its approval together, so that the gateway's reply comes first.
const CODEX_TIMEOUT_SECONDS: u32 = 3600;

/// What `setup` can put scenegate into.
#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Target {
    Unity,
    ClaudeCode,
    Cursor,
    Vscode,
    Codex,
    Openclaw,
    Deepseek,
}

pub struct Agent {
    pub target: Target,
    /// As `setup` takes it.
    pub name: &'static str,
    project_file: &'static str,
    user_file: fn() -> Result<PathBuf, HomeError>,
    servers_key: &'static str,
    /// Seconds, short of when the agent gives up on a request. MCP's own libraries do so after 60.
    handle_after: u32,
}

pub const AGENTS: [Agent; 4] = [
    Agent {
        target: Target::ClaudeCode,
        name: "claude-code",
        project_file: ".mcp.json",
        user_file: || Ok(folder(&["CLAUDE_CONFIG_DIR"], "")?.join(".claude.json")),
        servers_key: "mcpServers",
        handle_after: 240,
    },
    Agent {
        target: Target::Cursor,
        name: "cursor",
        project_file: ".cursor/mcp.json",
        user_file: || folder(&[], ".cursor/mcp.json"),
        servers_key: "mcpServers",
        handle_after: 50,
    },
    Agent {
        target: Target::Vscode,
        name: "vscode",
        project_file: ".vscode/mcp.json",
        user_file: || Ok(application_settings()?.join("Code/User/mcp.json")),
        servers_key: "servers",
        handle_after: 50,
    },
    Agent {
        target: Target::Codex,
        name: "codex",
        project_file: ".codex/config.toml",
        user_file: || Ok(folder(&["CODEX_HOME"], ".codex")?.join("config.toml")),
        servers_key: "mcp_servers",
        handle_after: 240,
    },
];

fn application_settings() -> Result<PathBuf, HomeError> {
    match env::consts::OS {
        "windows" => folder(&["APPDATA"], "AppData/Roaming"),
        "macos" => folder(&[], "Library/Application Support"),
        _ => folder(&["XDG_CONFIG_HOME"], ".config"),
    }
}

/// The parts of an entry that set the gateway's policy, or choose code for it to load.
fn grants_in(entry: &Value) -> Vec<&str> {
    let is_grant = |name: &&str| {
        // Windows ignores a variable's case.
        let name = name.to_uppercase();
        let is_policy = name.starts_with("OPENCLAW_") && !FOLDER_VARIABLES.contains(&name.as_str());
        is_policy || name == "PATH" || name.starts_with("LD_") || name.starts_with("DYLD_")
    };
    let variables = entry.get("env").and_then(Value::as_object).into_iter().flat_map(Object::keys).map(String::as_str);
    let flags = list(entry, "args").iter().filter_map(|flag| flag.as_str()?.split('=').next());
    let flags = flags.filter(|flag| ["--plugins", "--config"].contains(flag));
    variables.filter(is_grant).chain(flags).chain(entry.get("envFile").map(|_| "envFile")).collect()
}

pub fn has_flag<'a>(mut args: impl Iterator<Item = &'a str>, flag: &str) -> bool {
    args.any(|word| word.split('=').next() == Some(flag))
}

/// Codex ends a call after 300 s. It also passes on no variable unless told to, and without its token an agent's
/// `mcp` would not be held to that token's profile.
fn codex_keys(earlier: &Value) -> Object {
    let mut variables = list(earlier, "env_vars").to_vec();
    let missing: Vec<Value> =
        remote::VARIABLES.into_iter().map(Value::from).filter(|name| !variables.contains(name)).collect();
    variables.extend(missing);
    let timeout = earlier.get("tool_timeout_sec").cloned().unwrap_or(CODEX_TIMEOUT_SECONDS.into());
    Object::from_iter([("tool_timeout_sec".into(), timeout), ("env_vars".into(), variables.into())])
}

/// How an agent starts `scenegate mcp`.
pub struct Launch {
    /// Absolute, because an agent that starts from a desktop has another PATH.
    command: String,
    args: Vec<String>,
    env: Object,
    /// Unless the user has chosen another time.
    handle_after: Option<u32>,
}

impl Launch {
    pub fn new(project: Option<&Path>, profile: Option<&str>) -> Result<Self> {
        let text =
            |path: &Path| path.to_str().map(str::to_owned).with_context(|| format!("{path:?} is not valid Unicode."));
        let mut args = vec!["mcp".to_owned()];
        if let Some(project) = project {
            args.extend(["--project".into(), text(project)?]);
        }
        args.extend(profile.into_iter().flat_map(|name| ["--profile".into(), name.into()]));
        let mut env = Object::new();
        for name in FOLDER_VARIABLES.into_iter().filter(|name| env::var_os(name).is_some_and(|value| !value.is_empty()))
        {
            env.insert(name.into(), json!(text(&folder(&[name], "")?)?));
        }
        Ok(Self { command: text(&env::current_exe()?)?, args, env, handle_after: None })
    }

    /// The flags that the user has added to an earlier entry stay.
    fn args_keeping(&self, earlier: Option<Value>) -> Vec<String> {
        let earlier: Vec<String> = earlier.and_then(|args| serde_json::from_value(args).ok()).unwrap_or_default();
        let Some(mut kept) = earlier.strip_prefix(&["mcp".to_owned()]).map(<[_]>::to_vec) else {
            return self.args.clone();
        };
        for ours in self.args.iter().skip(1).step_by(2) {
            kept.retain(|flag| !flag.starts_with(&format!("{ours}=")));
            if let Some(at) = kept.iter().position(|flag| flag == ours) {
                kept.drain(at..kept.len().min(at + 2));
            }
        }
        [self.args.clone(), kept].concat()
    }

    /// Sets our keys under `tables`, and gives them.
    pub(super) fn write(&self, document: &mut Document, tables: &[&str]) -> Result<Value> {
        let mut args = self.args_keeping(document.get(&[tables, &["args"]].concat()));
        if let Some(seconds) = self.handle_after.filter(|_| !has_flag(args.iter().map(String::as_str), HANDLE_FLAG)) {
            args.extend([HANDLE_FLAG.into(), seconds.to_string()]);
        }
        document.set(tables, "command", &json!(self.command))?;
        document.set(tables, "args", &json!(args))?;
        for (name, value) in &self.env {
            document.set(&[tables, &["env"]].concat(), name, value)?;
        }
        Ok(json!({"command": self.command, "args": args, "env": self.env}))
    }
}

impl Agent {
    /// The project's config, or without a project the user's.
    pub fn place(&self, project: Option<&Path>) -> Result<Place> {
        Ok(match project {
            Some(project) => Place::in_project(project, self.project_file),
            None => Place::of_user(&(self.user_file)()?),
        })
    }

    pub fn entry(&self, project: Option<&Path>) -> Result<Option<Value>> {
        Ok(Document::open(self.place(project)?)?.get(&[self.servers_key, ENTRY_NAME]))
    }

    /// An agent obeys a project's entry, so whoever can commit to the project could set policy there.
    pub fn grants_by(&self, project: &Path) -> Result<Option<String>> {
        let grants = self.entry(Some(project))?.as_ref().map(grants_in).unwrap_or_default().join(", ");
        let file = project.join(self.project_file);
        Ok((!grants.is_empty()).then(|| format!("{}, inside the project, sets {grants}.", file.display())))
    }

    pub fn with_entry(&self, project: Option<&Path>, profile: Option<&str>) -> Result<Edit> {
        if let Some(grants) = project.map(|project| self.grants_by(project)).transpose()?.flatten() {
            bail!("Nothing was changed. {grants} {GRANT_ADVICE}");
        }
        let mut document = Document::open(self.place(project)?)?;
        let tables = [self.servers_key, ENTRY_NAME];
        let launch = Launch { handle_after: Some(self.handle_after), ..Launch::new(project, profile)? };
        let entry = launch.write(&mut document, &tables)?;
        let further = match self.target {
            Target::Vscode => Object::from_iter([("type".into(), "stdio".into())]),
            Target::Codex => codex_keys(&document.get(&tables).unwrap_or_default()),
            _ => Object::new(),
        };
        for (key, value) in &further {
            document.set(&tables, key, value)?;
        }
        let entry = merged(entry, further.into());
        let ours = json!({self.servers_key: {ENTRY_NAME: entry}});
        Ok(document.into_edit(if self.target == Target::Codex { toml::to_string(&ours)? } else { format!("{ours:#}") }))
    }
}
