//! Write scenegate tools in Rust.
//!
//! A tool is a function from typed arguments to a typed result. Its schema comes from the argument type, and it
//! reaches the world only through a [`Context`], so it also runs natively in a test.
//!
//! ```
//! use scenegate_sdk::{Context, Plugin, Result, Tool, json};
//!
//! #[derive(serde::Deserialize, schemars::JsonSchema)]
//! struct Arguments {
//!     /// The tag to count.
//!     tag: String,
//! }
//!
//! fn count_tagged(context: &Context, arguments: Arguments) -> Result<usize> {
//!     let found: Vec<scenegate_sdk::Value> = context.call("gameobject.find", json!({"tag": arguments.tag}))?;
//!     Ok(found.len())
//! }
//!
//! fn plugin() -> Plugin {
//!     Plugin::new("census", "1.0.0", "Counts things in a scene")
//!         .tool(Tool::read_only("countTagged", "Count the objects with a tag.", count_tagged).calls(["gameobject.find"]))
//! }
//!
//! scenegate_sdk::export!(plugin);
//!
//! let context = Context::new("no-files", |_tool, _parameters| Ok(json!([{}, {}])));
//! assert_eq!(plugin().run(&context, "census.countTagged", r#"{"tag": "Enemy"}"#), Ok("2".into()));
//! ```

#![deny(missing_docs)]

#[cfg(target_family = "wasm")]
#[doc(hidden)]
pub mod component;
mod context;
#[cfg(target_family = "wasm")]
#[doc(hidden)]
pub mod host;
pub mod http;
mod plugin;
mod state;
pub mod tools;

pub use context::{Context, EditorError};
pub use plugin::{Plugin, Tool};
pub use serde_json::{Value, json};
pub use state::State;

/// A tool's result. Any error, or a string, converts into it; its text reaches the caller.
pub type Result<T, E = Box<dyn std::error::Error>> = std::result::Result<T, E>;

/// Makes the crate a scenegate plugin. It takes a `fn() -> Plugin`.
#[macro_export]
macro_rules! export {
    ($plugin:path) => {
        const _: fn() -> $crate::Plugin = $plugin;

        #[cfg(target_family = "wasm")]
        const _: () = {
            struct Exports;

            impl $crate::component::Guest for Exports {
                fn describe() -> $crate::component::Manifest {
                    $crate::component::describe(&$plugin())
                }

                fn run(tool: String, arguments: String) -> ::core::result::Result<String, String> {
                    $crate::component::run(&$plugin(), &tool, &arguments)
                }
            }

    $crate::component::bindings::export_world!(Exports with_types_in $crate::component::bindings);
        };
    };
}
