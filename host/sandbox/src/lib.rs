//! Loads plugins, and runs their tools in wasmtime.
//!
//! [`Sandbox::plugin`] finds and compiles a plugin; [`Sandbox::run`] runs a tool that the gate approved.

mod bindings;
mod cache;
mod compiler;
mod engine;
mod grant;
mod guest;
mod library;
mod limiter;
mod loader;
mod origin;
mod run;
mod sources;
mod stamp;
mod stderr;
mod supervisor;
mod ticker;

pub use compiler::{CompilerCommand, compile_stdin_to_stdout};
pub use grant::EditorPort;
pub use library::{Listed, Sandbox, Settings};
pub use loader::Loaded;
pub use origin::Origin;
pub use run::Mount;
pub use sources::{ProjectPlugins, Sources};
pub use stamp::Stamp;
pub use stderr::Progress;
