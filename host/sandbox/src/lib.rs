//! Loads plugins, and runs their tools in wasmtime.
//!
//! [`Sandbox::plugin`] compiles a plugin; [`Sandbox::run`] runs a tool that the gate allowed.

mod bindings;
mod cache;
mod compiler;
mod engine;
mod guest;
mod ledger;
mod library;
mod limiter;
mod loader;
mod origin;
mod run;
mod stderr;
mod supervisor;
mod ticker;

pub use compiler::{Compiler, compile_stdin_to_stdout};
pub use ledger::EditorPort;
pub use library::Sandbox;
pub use loader::Loaded;
pub use origin::{Bundled, Origin};
pub use run::Mount;
