//! MCP, the local bridge, and what puts scenegate into agents and projects.

pub mod client;
mod doctor;
mod doctor_editor;
mod field_reports;
mod first_minutes;
mod hosting;
pub mod local_bridge;
mod long_calls;
mod real_clients;
mod resources;
mod setup;
mod setup_deepseek;
mod setup_unity;
mod skill;
mod tools;
mod unity_cli;

use crate::support::Scratch;

/// With every agent's config folder under `user/`.
fn as_user(scratch: Scratch) -> Scratch {
    let home = scratch.text_path("user");
    let scratch = scratch.env("HOME", &home).env("USERPROFILE", &home);
    ["CLAUDE_CONFIG_DIR", "CODEX_HOME", "DSH_HOME", "XDG_CONFIG_HOME", "APPDATA"]
        .iter()
        .fold(scratch, |scratch, name| scratch.env(name, ""))
}
