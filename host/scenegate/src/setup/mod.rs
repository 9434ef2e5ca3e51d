//! Puts scenegate into other programs: the add-on into Unity, and an entry, extension or skill into an agent.

pub mod addon;
pub mod agents;
mod document;
mod file;
pub mod openclaw;
pub mod plugin_sections;
pub mod skill;

pub use file::{Edit, Place};
