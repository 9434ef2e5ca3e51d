//! Plugins as files: where they are found, how they are built and installed, and what is said of them.

pub mod allowlist;
pub mod authoring;
mod bundle;
pub mod executables;
mod finder;
mod found;
mod install;
mod listing;
mod needs;
pub mod notes;
pub mod reach;
pub mod registry;
pub mod replacement;
pub mod report;
pub mod scripts;
pub mod signature;
pub mod source;
pub mod studio;
pub mod third_party_text;
pub mod transfer;
mod verify;

use std::fmt::Display;

use scenegate_gate::Failure;

pub use bundle::Bundle;
pub use finder::{Finder, Search, component_files};
pub use found::{Found, Kind, Scope, project_plugins};
pub use install::{install, put, take_away};
pub use listing::{Listing, PluginEntry, PluginState, ToolEntry, ToolSource, WayOut};
pub use needs::{Given, Needs};
pub use verify::Verified;

/// For an error that the user can mend, such as a file that cannot be read.
fn invalid(error: impl Display) -> Failure {
    Failure::invalid(format!("{}.", error.to_string().trim_end_matches('.')))
}
