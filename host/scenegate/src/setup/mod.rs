//! Puts scenegate into other programs: the add-on into Unity, and an entry, extension or skill into an agent.

pub mod addon;
pub mod agents;
pub mod deepseek;
mod document;
mod file;
pub mod openclaw;
pub mod plugin_sections;
pub mod skill;
pub mod trust;

pub use file::{Edit, Place};

/// The MCP client in the OpenClaw extension and the DeepSeek Harness plugin: its file's name and text.
const CONNECTION: (&str, &str) = ("connection.js", include_str!("../../../integrations/shared/connection.js"));
