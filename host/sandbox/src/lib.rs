//! Loads plugins, and runs their tools in wasmtime.
//!
//! [`Sandbox::plugin`] compiles a plugin; [`Sandbox::run`] runs a tool that the gate allowed.

mod allowance;
mod bindings;
mod cache;
mod capabilities;
mod compiler;
mod engine;
mod errand;
mod guest;
mod launch;
mod ledger;
mod library;
mod limiter;
mod linking;
mod loader;
pub mod network;
mod origin;
mod run;
mod state_draft;
mod stderr;
mod supervisor;
mod ticker;

pub use allowance::Allowance;
pub use compiler::{Compiler, compile_stdin_to_stdout};
pub use launch::{Mount, Provisions};
pub use ledger::EditorPort;
pub use library::Sandbox;
pub use loader::Loaded;
pub use origin::{Bundled, Origin};
pub use state_draft::{StateAccess, StateDraft};
