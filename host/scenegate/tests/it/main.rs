//! Drives the real binary, over real sockets, with real components.

#![expect(clippy::unwrap_used, clippy::indexing_slicing, clippy::panic, reason = "a test's helpers may panic")]

mod addon_protocol;
mod agents;
mod announced;
mod asset_store;
mod audit;
mod authoring;
mod bridge;
mod cache;
mod check;
mod cli;
mod console;
mod execute;
mod faults;
mod file_errors;
mod gate;
mod grants;
mod history;
mod hosts;
mod lifecycle;
mod live_config;
mod obstacles;
mod one_exit;
mod operators;
mod other_plugins;
mod plans;
mod plugins;
mod profiles;
mod released;
mod reloads;
mod results;
mod running;
mod runs;
mod sandbox;
mod saved_project;
#[cfg(target_os = "linux")]
mod scarcity;
mod support;
mod unity_cli;
