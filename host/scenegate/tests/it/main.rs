//! Drives the real binary, over real sockets, with real components.

#![expect(clippy::unwrap_used, clippy::indexing_slicing, clippy::panic, reason = "a test's helpers may panic")]

mod addon_protocol;
mod bridge;
mod cli;
mod execute;
mod gate;
mod grants;
mod lifecycle;
mod plugins;
mod reloads;
mod results;
mod sandbox;
mod saved_project;
mod support;
